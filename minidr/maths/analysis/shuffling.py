"""Is there anything here, or would chance have given as much?

Shuffle each column on its own. Every column keeps its values, however skewed, rare or gappy they are,
but whatever linked one column to another is gone. So a statistic of the shuffled table shows what chance
alone gives on columns like these. A real one that beats 95% of such draws is unlikely to be chance.

Buja and Eyuboglu (1992), Remarks on parallel analysis.
"""

import numpy as np

from ..notation import Matrix, Vector, ratio


def shuffled(X: Matrix, rng: np.random.Generator) -> Matrix:
    """A copy with each column's known cells in a new order. Gaps (NaN) stay where they are."""
    mixed = rng.permuted(X, axis=0)
    gaps = np.isnan(X)
    if gaps.any():
        known_cells = mixed.T[~np.isnan(mixed.T)]  # column by column
        mixed[gaps] = np.nan
        mixed.T[~gaps.T] = known_cells
    return mixed


def stand_out(real: Vector, draws: Matrix, level: float) -> Vector:
    """Which of many statistics beat chance, so that any does by luck in only `level` of tables.

    `draws` has a row for each shuffle. Each statistic is put in units of its own spread, and must then
    beat the largest of them in nearly every draw (Westfall and Young's max-T).
    """
    everything = np.vstack([real, draws])  # if nothing is there, the real row is one draw like the others
    z = ratio(everything - everything.mean(axis=0), everything.std(axis=0))
    return (z.max(axis=1)[:, None] >= z[0]).mean(axis=0) <= level
