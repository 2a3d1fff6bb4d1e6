"""Worked solutions for lessons 7 to 9. Try each exercise first: `check` will give you hints."""

import numpy as np

from minidr.exercises import check


def component_regression(X, y, k):
    """Fit y on the first k components of X, and return the function that predicts it for new rows."""
    mean = X.mean(axis=0)
    V = np.linalg.svd(X - mean, full_matrices=False)[2][:k].T  # (p, k)
    Y = (X - mean) @ V  # (n, k)
    # The scores average zero, so the intercept is the mean of y.
    weights = np.linalg.lstsq(Y, y - y.mean(), rcond=None)[0]  # (k,)

    def predict(new_rows):
        return y.mean() + (new_rows - mean) @ V @ weights  # the training rows' mean and axes, never their own

    return predict


def expected_row(x, mean, C):
    """x, with each NaN replaced by its mean among rows that have the same known values."""
    missing, known = np.isnan(x), ~np.isnan(x)
    # The weights of the regression of the missing columns on the known ones, (known, missing).
    weights = np.linalg.solve(C[np.ix_(known, known)], C[np.ix_(known, missing)])
    row = x.copy()
    row[missing] = mean[missing] + (x - mean)[known] @ weights
    return row


def cronbach_alpha(X):
    """The reliability of the sum of p items, for a table with a row for each person."""
    p = X.shape[1]
    own_variances = X.var(axis=0, ddof=1).sum()  # all that the sum would have, if the items were unrelated
    total_variance = X.sum(axis=1).var(ddof=1)  # that, and all the covariances between items
    return p / (p - 1) * (1 - own_variances / total_variance)  # the factor lets copies of one item reach 1


if __name__ == "__main__":
    for solution in (component_regression, expected_row, cronbach_alpha):
        check(solution)
