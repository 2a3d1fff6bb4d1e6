"""Reliability: how much of the sum of p questionnaire items is the trait that they share, and not noise?

The variance of the sum is the sum of all the cells of the items' covariance matrix C. Noise that is
independent between items shows only on the diagonal. If each item holds the trait equally, then
the mean cell off the diagonal is the trait's variance, and the sum holds p² times that. So

    α = p² · (mean covariance) / (variance of the sum) = p / (p − 1) · (1 − trace C / Σ C)

In a sample of n normal rows, (1 − true α) / (1 − α) has the F distribution on n − 1 and (n − 1)(p − 1)
degrees of freedom, which gives Feldt's interval.

An item worded the other way round covaries negatively, and must be reversed before it is added.

Cronbach (1951), Coefficient alpha and the internal structure of tests.
"""

from typing import Any

import numpy as np

from ..analysis.correlation import correlation
from ..notation import Matrix, Vector, ratio
from ..numerics.distributions import share_upper_tail
from ..numerics.minimize import bisect
from ..numerics.spectrum import eigen


def alpha(C: Matrix) -> float:
    """Cronbach's α, or NaN if there is one item, or their sum never varies."""
    return float(_alpha(len(C), np.trace(C), C.sum()))


def alpha_interval(alpha: float, n: int, p: int) -> tuple[float, float]:
    """95% limits. F is found from the share s that its numerator has of the two χ² variables behind it."""
    if np.isnan(alpha):
        return np.nan, np.nan

    def upper_tails(shares: Vector) -> Vector:
        return np.array([share_upper_tail(s, n - 1, (n - 1) * (p - 1)) for s in shares])

    shares = bisect(lambda s: np.array([0.025, 0.975]) - upper_tails(s), np.zeros(2), np.ones(2), halvings=40)
    low, high = 1 - (1 - alpha) * (p - 1) * shares / (1 - shares)
    return float(low), float(high)


def alpha_if_dropped(C: Matrix) -> Vector:
    """α without each item in turn."""
    return _alpha(len(C) - 1, np.trace(C) - C.diagonal(), _variance_of_rest(C))


def item_rest_correlations(C: Matrix) -> Vector:
    """Each item's correlation with the sum of the others."""
    return ratio(C.sum(axis=0) - C.diagonal(), np.sqrt(C.diagonal() * _variance_of_rest(C).clip(0)))


def runs_backwards(C: Matrix) -> Vector:
    """Which items oppose the majority on the first principal component of the correlations."""
    v = eigen(correlation(C)).V[:, 0].round(9)
    majority = np.sign(v).sum() or v.sum() or v[0]  # by count; in a tie, by weight; then by the first item
    return v * majority < 0


def _variance_of_rest(C: Matrix) -> Vector:
    """Leaving an item out takes its row and its column from C, which share one cell."""
    return C.sum() - 2 * C.sum(axis=0) + C.diagonal()


def _alpha(p: int, trace: Any, total: Any) -> Vector:
    is_defined = (p > 1) & (total > 1e-12 * trace)
    return np.where(is_defined, p / max(p - 1, 1) * (1 - ratio(trace, total)), np.nan)
