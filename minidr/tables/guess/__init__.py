"""What a column seems to be: an identifier, a date, a survey weight, a code for no answer, or a total.

Commands act on these guesses. An estimator may use them only to refuse what cannot be meant.
"""
