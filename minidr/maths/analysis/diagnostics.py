"""How well do k axes show a row, and is it an odd one?

A row's squared distance from the centre splits into a part along the kept axes and a residual:

    d² = Σ yₐ² + residual          cos²ₐ = yₐ² / d²           the share of the row that axis a shows
    T² = Σ yₐ² / λₐ                contributionₐ = mass · yₐ² / λₐ     the row's share of axis a

A row can be odd in two ways. A large T² (Hotelling's) is the usual pattern, taken to an extreme. A large
residual breaks the pattern. For normal rows T² is χ² on k degrees of freedom, and the residual is a sum
Σ λχ² over the dropped axes, which is close to a multiple of one χ² with the same mean and variance.
The cube root of a χ² is nearly normal (Wilson and Hilferty), which gives each a limit.

Jackson and Mudholkar (1979), Control procedures for residuals associated with principal component analysis.
"""

from typing import NamedTuple

import numpy as np

from ..mca import sum_by_question
from ..notation import Matrix, Vector, ratio

Z_995, Z_90 = 2.5758, 1.2816  # normal quantiles. Two limits at 99.5% leave about 1% of rows beyond either


class Limits(NamedTuple):
    t2: float
    residual: float


def hotelling(Y: Matrix, covariance: Matrix) -> Vector:
    """T². Rotated scores are correlated, so in general it is y · covariance⁻¹ · y."""
    sd = np.sqrt(covariance.diagonal())
    standard = Y / sd
    return (standard @ np.linalg.inv(covariance / np.outer(sd, sd)) * standard).sum(axis=1)


def normal_limits(k: int, dropped: Vector) -> Limits:
    """For normal rows, from the number of kept axes and the variances of the dropped ones."""
    return Limits(_limit(k, 2 * k), _limit(dropped.sum(), 2 * np.sum(dropped**2)))


def _limit(mean: float, variance: float) -> float:
    """The 99.5th percentile of a multiple of χ² that has this mean and variance."""
    spread = np.sqrt(variance) / (3 * mean) if mean > 0 else 0  # of the cube root, as a share of its size
    return float(mean * (1 - spread**2 + Z_995 * spread) ** 3)


def observed_limits(t2: Vector, residual: Vector) -> Limits:
    """For rows that are far from normal, as categories are: extend the line through two of their own quantiles.

    The odd rows that we are looking for lie beyond the 90th percentile, and so cannot hide themselves.
    """
    ordered = np.cbrt(np.sort([t2, residual], axis=1))
    middle, high = ordered[:, len(t2) // 2], ordered[:, int(0.9 * len(t2))]
    return Limits(*((middle + (high - middle) * Z_995 / Z_90) ** 3).tolist())


def profile_distances(N: Matrix, c: Vector) -> Vector:
    """d² for rows of counts: the chi-square distance from the average profile, c."""
    profiles = ratio(N, N.sum(axis=1, keepdims=True))
    return ratio((profiles - c) ** 2, c).sum(axis=1)


def answer_distances(shares: Vector, active: Vector, question: Vector) -> Vector:
    """What each answer adds to Σ (z − share)² / share, over a row's active categories. With all, 1/share − 1."""
    if_none_chosen = sum_by_question(active * shares, question)[question]
    return if_none_chosen + active * (1 / shares - 2)
