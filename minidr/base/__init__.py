"""What all estimators share: options, input, gaps, summaries, scikit-learn's protocol and model files.

Read estimator.py first, then options.py.
"""
