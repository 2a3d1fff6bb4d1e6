"""What estimators need during a fit: correlations, rules for the number of axes, and supplementary columns."""
