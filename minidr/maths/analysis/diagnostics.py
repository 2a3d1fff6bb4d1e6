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

from ..notation import Vector

Z_995, Z_90 = 2.5758, 1.2816  # normal quantiles. Two limits at 99.5% leave about 1% of rows beyond either


class Limits(NamedTuple):
    t2: float
    residual: float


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
