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
