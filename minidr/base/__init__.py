"""What all estimators share: the base class, reading tables, summaries and model files.

Read estimator.py first, and then coding.py.
"""
