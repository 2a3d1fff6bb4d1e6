"""Parallel analysis: how many eigenvalues of the correlations R are larger than chance would make them?

Even unrelated columns give some eigenvalues above 1. So draw many tables that are like the real one,
but whose columns are unrelated, and keep axes for as long as

    λₐ  >  the 95th percentile of the a-th eigenvalue of those tables

Shuffling each column (shuffling.py) gives such tables, whatever their skew and their gaps. With plenty of
rows the columns' shapes no longer matter: a chance correlation is then normal, with variance one over the
number of rows behind it. Normal tables serve as well, and they can be drawn without making any rows.

Horn (1965), A rationale and test for the number of factors in factor analysis.
"""

import numpy as np

from ..notation import Matrix, Vector


def thresholds(by_chance: Matrix, quantile: float) -> Vector:
    """From (draws, eigenvalues). By Weibull's rule, one more draw is below them with just this probability."""
    return np.quantile(by_chance, quantile, axis=0, method="weibull")


def count_above(eigenvalues: Vector, thresholds: Vector) -> int:
    """How many eigenvalues come before the first that fails to beat its threshold, by more than rounding."""
    return int(np.cumprod(eigenvalues > thresholds + 1e-10).sum())


def eigenvalues_of_columns(Z: Matrix) -> Vector:
    """Those of R = ZᵀZ, largest first. ZZᵀ has the same ones, so a wide table needs no p × p matrix."""
    n, p = Z.shape
    return np.linalg.eigvalsh(Z.T @ Z if p <= n else Z @ Z.T)[::-1]


def normal_columns(n: int, p: int, rng: np.random.Generator) -> Matrix:
    """Z, with at most p rows, such that ZᵀZ is the correlation matrix of a random normal n × p table.

    That table's scatter is TᵀT for a triangular T, with normal entries above the diagonal and √χ² entries
    on it (Bartlett's decomposition). So we draw T, whatever the size of n.
    """
    rank = min(p, n - 1)
    T = np.triu(rng.standard_normal((rank, p)), 1)
    np.fill_diagonal(T, np.sqrt(rng.chisquare(n - 1 - np.arange(rank))))
    return T / np.linalg.norm(T, axis=0)


def are_rows_plenty(X: Matrix, n: float) -> bool:
    """Whether chance correlations over n of these rows are as good as normal.

    Their excess kurtosis is about the product of the two columns' kurtoses, divided by n.
    """
    for column in X.T:
        known = column[~np.isnan(column)].astype(float)
        squares = ((known - known.mean()) / known.std()) ** 2
        kurtosis = np.mean(squares**2)
        if kurtosis**2 / n > 0.02:
            return False
    return True
