"""Selection: which columns can be dropped because the others already say the same?

Regress standardised column j on all the rest. With P = R⁻¹,

    the share of its variance left unexplained = 1 / Pⱼⱼ

so the largest Pⱼⱼ marks the most redundant column. Backward selection drops it and asks again.
There is no need to invert again: without column j, the inverse is P − P·ⱼ Pⱼ· / Pⱼⱼ.

Jolliffe (1972), Discarding variables in a principal component analysis.
"""

import numpy as np

from ..notation import Matrix
from ..numerics.spectrum import eigen


def is_evidence(R: Matrix, shared: Matrix, n: int) -> Matrix:
    """Which correlations rest on enough of the n rows? `shared` counts the rows that each pair has.

    Any two rows lie on a line. Over m rows, unrelated normal columns reach a correlation of ±r with a
    chance below (1 − r²)^((m − 2)/2). Under 20 rows that chance must be small, allowing for the number
    of pairs. Under 10 even a perfect match is common among ratings, so they must be most of the table.
    """
    evident = shared >= 20
    is_borderline = ~evident & (shared >= min(10, 0.75 * n))
    chance = (1 - R[is_borderline] ** 2) ** (np.maximum(shared[is_borderline] - 2, 0) / 2)
    n_pairs = len(R) * (len(R) - 1) / 2
    evident[is_borderline] = chance * n_pairs < 0.05
    return evident


def near_copies(R: Matrix, threshold: float) -> dict[int, int]:
    """Map each column that correlates beyond the threshold with an earlier, kept column to that column."""
    twins: dict[int, int] = {}
    is_kept = np.zeros(len(R), bool)
    for j, correlations in enumerate(np.abs(R).clip(max=1)):
        twin = int(np.argmax(correlations * is_kept))
        if is_kept[twin] and correlations[twin] > threshold:
            twins[j] = twin
        else:
            is_kept[j] = True
    return twins


def backward_selection(R: Matrix, count: int) -> list[tuple[int, float]]:
    """The first `count` columns to drop, each with the share of it that the remaining ones explained."""
    variances, V = eigen(R)
    P = V / np.maximum(variances, 1e-8) @ V.T  # the floor lets exactly dependent columns through
    dropped = []
    for _ in range(count):
        # In a tie, drop the later column.
        j = int(np.flatnonzero(P.diagonal() >= (1 - 1e-6) * P.diagonal().max())[-1])
        dropped.append((j, max(0.0, 1 - 1 / float(P[j, j]))))
        P -= np.outer(P[:, j], P[j] / P[j, j])
    return dropped
