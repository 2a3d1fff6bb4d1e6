"""Which rows are unusual, and which column is to blame?

A row can be unusual in two ways: far out along the axes, or far from them (space.py). Outliers inflate a
standard deviation and so hide themselves. The first distance therefore measures each score from its median, in
a unit that comes from the middle three quarters of the rows:

    robust T² = Σₐ ((yₐ − medianₐ) / unitₐ)²          residual = ‖z − yVᵀ‖²

The axes lean towards the training rows, each by its leverage h = mass · (1 + T²). As in a regression, dividing
its two distances by 1 − h and (1 − h)² shows what they would have been for a new row.

Both are sums of squares, so their cube roots are nearly normal (Wilson and Hilferty), and lie on a line when drawn
against normal quantiles. We draw that line through the 50th and 80th percentiles, and follow it out to the level
that was asked for. How far out the worst fifth of the rows lie makes no difference. How many outliers there are
does: each pushes the percentiles up a little, and as they near a fifth of the rows, the limits triple.

A model can also bend towards one gross error, until that row fits well. So a third distance uses no model: how
far a value lies outside the middle range of its column, in lengths of that range.

Wilson and Hilferty (1931), The distribution of chi-square; Alcala and Qin (2009), for the column to blame.
"""

from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector, ratio
from ..numerics.distributions import normal_quantile
from ..numerics.weighting import effective_rows, quantiles

Z_80, Z_875 = 0.8416, 1.1503  # normal quantiles. Three quarters of normal values lie within ±1.1503
MOST_EXCESS = 4  # in a normal column, that is 11.5 standard deviations from the mean


class Limits(NamedTuple):
    t2: float  # for the robust T²
    residual: float


class Ordinary(NamedTuple):
    """What ordinary rows are like."""

    medians: Vector  # of the scores, (k,)
    units: Vector  # (k,): for normal scores, their standard deviations
    roots: Matrix  # (2, 2): the cube roots of the two distances (columns), at the two percentiles (rows)
    least: Vector  # (2,): no limit is lower than this
    n: float  # the effective sample size
    ranges: Matrix | None = None  # (2, p): the low and high ends of each numeric column's middle range
    is_category: Vector | None = None  # which coded columns are left out of the two distances

    def excess(self, X: Matrix) -> Matrix:
        """(n, p): how far each value lies outside its column's middle range, in lengths of that range."""
        low, high = np.zeros(2) if self.ranges is None else self.ranges
        return ratio(np.fmax(0, np.fmax(low - X, X - high)), high - low)  # fmax gives 0 for a missing value

    def robust_t2(self, Y: Matrix) -> Vector:
        return (((Y - self.medians) / self.units) ** 2).sum(axis=1)

    def limits(self, level: float) -> Limits:
        """The limits that this share of ordinary rows stays within. The two distances share the false alarms."""
        middle, high = self.roots
        z = normal_quantile(np.array(1 - (1 - level) / max(int(np.count_nonzero(high)), 1)))
        z *= 1 + 1.5 / np.sqrt(self.n)  # the line is uncertain, so go about one standard error further
        return Limits(*np.maximum((middle + (high - middle) * z / Z_80) ** 3, self.least).tolist())


def ordinary_rows(
    Y: Matrix, residual: Vector, leverage: Vector, weights: Vector, is_discrete: bool
) -> Ordinary:
    """From the training rows."""
    medians = quantiles(Y, weights, 0.5)
    units = quantiles(np.abs(Y - medians), weights, 0.75) / Z_875
    sd = np.sqrt(weights @ Y**2 / weights.sum())
    # If most rows have the same score, only the rest show its scale.
    units = np.where(units > 1e-9 * sd, units, sd)
    found = Ordinary(medians, units, np.zeros((2, 2)), np.zeros(2), effective_rows(weights))
    if leverage.min() > 1 - 1e-6:  # the axes pass through every row, so the rows say nothing about new ones
        return found._replace(least=np.full(2, np.inf))

    free = np.maximum(1 - leverage, 1e-6)
    distances = np.column_stack([found.robust_t2(Y) / free, residual / free**2])
    roots = np.cbrt([quantiles(distances, weights, 0.5), quantiles(distances, weights, 0.8)])
    least = np.array([_furthest_common(d, weights) if is_discrete else 0 for d in distances.T])
    return found._replace(roots=roots, least=least)


def normal_rows(eigenvalues: Vector, k: int, total: float, n: float) -> Ordinary:
    """Without the training rows, take them to be normal. Each distance is then a weighted sum of χ² variables."""
    left, unfound = max(total - eigenvalues[:k].sum(), 0), max(total - eigenvalues.sum(), 0)
    means = np.array([k, left])
    variances = 2 * np.array([k, np.sum(eigenvalues[k:] ** 2) + unfound * eigenvalues[-1]])
    spreads = ratio(np.sqrt(variances), 3 * means)  # of the cube roots, as shares of their means
    free = max(1 - (k + 1) / n, 1e-6)  # 1 − the mean leverage
    roots = np.cbrt(means / [free, free**2]) * (1 - spreads**2 + np.outer([0, Z_80], spreads))
    least = np.full(2, 0 if n > k + 1 else np.inf)
    return Ordinary(np.zeros(k), np.sqrt(eigenvalues[:k]), roots, least, n)


def middle_range(x: Vector) -> tuple[float, float]:
    """From the 10th to the 90th percentile of the values, or of the distinct values where those reach further.

    Without the distinct values, a column that is mostly zeros would have almost no range.
    """
    ends = []
    for values in (np.sort(x), np.unique(x)):
        tenth = round((len(values) - 1) / 10)
        ends += [values[tenth], values[-1 - tenth]]
    return min(ends), max(ends)


def _furthest_common(distances: Vector, weights: Vector) -> float:
    """Categories allow only some distances, and a line may fall between two. One that many rows share is ordinary."""
    values, which, counts = np.unique(distances.astype(np.float32), return_inverse=True, return_counts=True)
    is_common = (counts > 2) & (np.bincount(which, weights) > 0.02 * weights.sum())
    return float(values[is_common].max(initial=0))


def blame(Y: Matrix, E: Matrix, V: Matrix, ordinary: Ordinary, limits: Limits) -> Matrix:
    """For each cell, (n, p): how far its row's oddness would fall if that cell alone were corrected.

    The oddness, robust T² / its limit + residual / its limit, is a parabola in each cell zⱼ. A parabola
    falls by slope² / (2 · curvature) on the way to its lowest point.
    """
    t2_limit, residual_limit = np.minimum(limits, 1e100)
    along = 1 / (ordinary.units**2 * t2_limit)  # (k,)
    half_slopes = (Y - ordinary.medians) * along @ V.T + E / residual_limit
    half_curvatures = V**2 @ along + (1 - (V**2).sum(axis=1)).clip(0) / residual_limit
    return ratio(half_slopes**2, half_curvatures)
