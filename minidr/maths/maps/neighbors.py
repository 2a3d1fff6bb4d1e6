"""Nearest neighbours: which rows lie closest to each row?

Estimate the distances to all the rows (analysis/distances.py), and pick the m smallest. Where rounding error
could have changed the choice or its order, measure the contenders and pick again. Of equally near
rows the first wins, so the answer never depends on how the work was cut into blocks.

The search is exact. It takes time n²p, but at the speed of matrix products, and it holds only one
block of distances at a time, so memory grows like n.

Johnson, Douze and Jégou (2019), Billion-scale similarity search with GPUs.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..analysis.distances import estimates, measured, positions
from ..notation import Matrix, Vector

TIE = 1 + 1e-12  # distances within this factor are equal, as 0.3 − 0.2 equals 0.2 − 0.1


class Neighbors(NamedTuple):
    rows: Matrix  # (n, m): row numbers, nearest first
    squared_distance: Matrix  # (n, m)


def nearest(B: Matrix, m: int, A: Matrix | None = None, own: Vector | None = None) -> Neighbors:
    """The m rows of B nearest to each row of A; without A, to each other row of B.

    If A was taken from B, then `own` says from which rows, so that none is its own neighbour.
    """
    if A is None:
        A, own = B, np.arange(len(B))
    index, squared = np.empty((len(A), m), np.intp), np.empty((len(A), m))
    for rows, D, error in estimates(A, B):
        if own is not None:
            D[np.arange(len(D)), own[rows]] = np.inf
        index[rows], squared[rows] = closest(D, m, error, partial(measured, A[rows], B))
    return Neighbors(index, squared)


def closest(D: Matrix, m: int, error: Vector, measure: Callable[[Vector, Vector], Vector]) -> Neighbors:
    """Each row's m smallest distances, from estimates D. `measure(i, j)` gives the true values of D[i, j]."""
    found = smallest(D, min(m + 1, D.shape[1]))  # one more, to see how close the runner-up is
    found = pick(found, np.argsort(pick(D, found), axis=1))
    squared = pick(D, found)

    # A row is beyond doubt if each estimate is well clear of the one before it, and the first of zero.
    before = np.column_stack([np.zeros(len(D)), squared[:, :-1]])
    is_unclear = squared <= before * TIE + 1000 * error[:, None]
    doubtful = np.flatnonzero(is_unclear.any(axis=1))
    found, squared = found[:, :m], squared[:, :m]
    if len(doubtful):
        reach = np.abs(squared[doubtful, -1]) * TIE**2 + 2 * error[doubtful]
        D = D[doubtful]
        i, j = positions(reach[:, None] >= D)
        true = np.where(np.isinf(D[i, j]), np.inf, measure(doubtful[i], j))
        D[i, j] = true
        last = pick(D, smallest(D, m)).max(axis=1)
        is_close = true <= last[i] * TIE
        found[doubtful], squared[doubtful] = _first_of_each_row(i[is_close], j[is_close], true[is_close], m)
    return Neighbors(found, squared)


def _first_of_each_row(i: Vector, j: Vector, squared: Vector, m: int) -> Neighbors:
    """From pairs (i, j) listed in order of i, each i's m nearest. Ties go to the lower j."""
    order = np.lexsort((squared, i))
    j, squared = j[order], squared[order]
    is_new_row = np.diff(i, prepend=-1) > 0
    is_further = squared > TIE * np.roll(squared, 1)
    tied_group = np.cumsum(is_new_row | is_further)
    order = np.argsort(tied_group * (j.max() + 1) + j)
    chosen = order[np.flatnonzero(is_new_row)[:, None] + np.arange(m)]
    return Neighbors(j[chosen], squared[chosen])


def smallest(D: Matrix, m: int) -> Matrix:
    """The columns of each row's m smallest entries, in no order.

    Deal the columns into groups. The m smallest entries must lie in the m groups with the smallest
    minima. Minima are far cheaper to take than a selection, which is then left with few entries.
    """
    n = D.shape[1]
    size = int(np.sqrt(n / m))
    if size < 4:
        return np.argpartition(D, m - 1, axis=1)[:, :m]
    groups = n // size  # group g holds columns g, g + groups, g + 2·groups, …
    minima = D[:, : size * groups].reshape(len(D), size, groups).min(axis=1)
    best = np.argpartition(minima, m - 1, axis=1)[:, :m]
    members = (best[:, None, :] + groups * np.arange(size)[:, None]).reshape(len(D), -1)
    leftover = np.tile(np.arange(size * groups, n), (len(D), 1))
    candidates = np.hstack([members, leftover])
    winners = np.argpartition(pick(D, candidates), m - 1, axis=1)[:, :m]
    return pick(candidates, winners)


def pick(A: Matrix, columns: Matrix) -> Matrix:
    """A[i, columns[i]] for each row i."""
    return A.take(columns + A.shape[1] * np.arange(len(A))[:, None])  # take counts through A row by row
