"""Would these axes hold in another sample?

We have no other sample, so we make some: draw n of our n rows, with replacement, and fit again. How those
fits scatter about ours shows how ours would scatter about the truth.

A refitted axis may come back negated, or in another place in the order, which means nothing. So first pair
each of our axes u with the refitted axis v that is most like it, by the cosine u·v / ‖u‖‖v‖, and turn v to
agree. The median of that cosine's square is the axis's stability: 1 if it always comes back, and less if it
mixes with a neighbour of nearly equal variance.

Timmerman, Kiers and Smilde (2007), Estimating confidence intervals for principal component loadings.
"""

import numpy as np

from ..notation import Matrix, Vector, ratio


def pair_axes(ours: Matrix, refitted: Matrix) -> tuple[Vector, Vector]:
    """For each of our axes, the number of its partner, and their cosine. `refitted` may have spare axes.

    The most alike are paired first, then the most alike of the rest, and so on.
    """
    lengths = np.outer(np.linalg.norm(ours, axis=0), np.linalg.norm(refitted, axis=0))
    cosines = ratio(ours.T @ refitted, lengths)
    likeness, k = np.abs(cosines), ours.shape[1]
    partner = np.zeros(k, int)
    for _ in range(k):
        a, b = divmod(likeness.argmax(), likeness.shape[1])
        partner[a] = b
        likeness[a, :] = likeness[:, b] = -1  # both are taken
    return partner, cosines[np.arange(k), partner]


def interval(estimate: Matrix, draws: Matrix, level: float) -> Matrix:
    """Low and high, in a last axis of 2, from draws (first axis) in which NaN marks a value that was absent.

    Large variances come out too large in any sample, and again so in its resamples, by the bias: the draws'
    median less the estimate. Plain percentiles would carry that bias twice. So take the draws' scatter about
    their median, and lay it round both the estimate and the estimate less the bias.
    """
    quantiles = np.nanquantile if np.isnan(draws).any() else np.quantile
    low, median, high = quantiles(draws, [(1 - level) / 2, 0.5, (1 + level) / 2], axis=0)
    unbiased = estimate - (median - estimate)
    lowest, highest = np.minimum(estimate, unbiased), np.maximum(estimate, unbiased)
    return np.stack([lowest - (median - low), highest + (high - median)], axis=-1)


def variance_interval(estimate: Vector, draws: Matrix, level: float) -> Matrix:
    """The same on the cube roots, whose scatter is nearly symmetric."""
    return interval(np.cbrt(estimate), np.cbrt(draws), level).clip(0) ** 3
