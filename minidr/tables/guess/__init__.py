"""Guess whether a column is an identifier, a date, a survey weight or a total, or has codes for missing values.

Commands act on these guesses. An estimator may use them only to refuse input that must be a mistake.
"""
