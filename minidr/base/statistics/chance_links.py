"""Check the links between scores and columns against shuffled rows.

The F-test assumes normal scores. If they are skewed, one far row that falls in a rare category, or on a
column's own far value, passes it by luck. Shuffling shows how often that happens with these very values.
"""

from typing import NamedTuple

import numpy as np

from ...maths.analysis.association import compare_groups
from ...maths.analysis.shuffling import stand_out
from ...maths.notation import Matrix, Vector, ratio

SHUFFLES = 199
MOST_ROWS = 1_000  # luck plays a larger part in fewer rows, so a sample errs on the safe side


class Tested(NamedTuple):
    values: Vector  # floats for a measurement, and integers for groups
    is_known: Vector
    strengths: Vector  # for each axis, the share of variance explained over that expected by chance


def beat_shuffles(Y: Matrix, columns: list[Tested], w: Vector, is_scored: Vector, level: float) -> Matrix:
    """For each column and axis, whether the link is stronger than any that shuffled scores are likely to give."""
    rng = np.random.default_rng(0)
    sample = rng.permutation(np.flatnonzero(is_scored))[:MOST_ROWS]
    orders = np.column_stack([rng.permutation(sample) for _ in range(SHUFFLES)])
    draws = np.zeros((SHUFFLES, len(columns), Y.shape[1]))
    w = w[sample] / w[sample].sum()
    present = {j: column for j, column in enumerate(columns) if column.is_known[sample].any()}
    numbers = [j for j, column in present.items() if column.values.dtype.kind == "f"]
    contrasts = np.reshape([_contrast(columns[j].values[sample], w) for j in numbers], (-1, len(sample)))
    for a, y in enumerate(Y.T):
        D = y[orders] - w @ y[orders]  # (rows, shuffles)
        draws[:, numbers, a] = ratio((contrasts @ D) ** 2, w @ D**2).T
        for j in present.keys() - numbers:
            known = columns[j].is_known[sample]
            _, codes = np.unique(columns[j].values[sample[known]], return_inverse=True)
            groups = compare_groups(D[known], codes, w[known], w[known] ** 2)
            draws[:, j, a] = ratio(groups.eta2, groups.expected)
    real = np.array([column.strengths for column in columns])
    return stand_out(real.ravel(), draws.reshape(SHUFFLES, -1), level).reshape(real.shape)


def _contrast(x: Vector, w: Vector) -> Vector:
    """The vector c for which (c·y)² / var(y) is r² over the r² expected by chance. A gap counts for nothing."""
    known = ~np.isnan(x)
    c = w * np.where(known, x - np.average(x[known], weights=w[known]), 0)
    return ratio(c, np.sqrt(c @ c)) * np.sqrt(1 - w @ w)
