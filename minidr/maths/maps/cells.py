"""Neighbours in a large table: must each row really be compared with all the others?

Cut the rows into 2√n cells by k-means. A row's neighbours nearly all lie in the few cells whose centres
are nearest to it, so it need visit only those. That takes time about n√n, where neighbors.py takes n².

How many visits are enough? That depends on the data, so we measure it: find the true neighbours of a
sample of rows, and count the visits that would have reached 99% of them. Images need a dozen or so.
Noise in many dimensions needs so many that the exact search is quicker, and gets that.

Jégou, Douze and Schmid (2011), Product quantization for nearest neighbor search, on inverted files.
"""

from typing import NamedTuple

import numpy as np

from ..analysis import kmeans
from ..analysis.distances import estimates, mend
from ..notation import Matrix, Vector
from .neighbors import Neighbors, nearest, pick

RECALL = 0.99


class Cells(NamedTuple):
    centres: Matrix  # (cells, p)
    visits: Matrix  # (n, visits): each row's nearest cells, from its own outwards

    @property
    def home(self) -> Vector:
        return self.visits[:, 0]


def cut_into_cells(B: Matrix, m: int, rng: np.random.Generator) -> Cells | None:
    """Cells in which to find nearly all of each row's m nearest neighbours, or None if they would save nothing."""
    n_cells = int(2 * np.sqrt(len(B)))
    shuffled = rng.permutation(len(B))
    sample = B[shuffled[: 30 * n_cells]]
    centres = kmeans.lloyd(sample, sample[:n_cells], steps=3).centres  # rough cells will do

    tested = shuffled[-1000:]
    true = nearest(B, m, B[tested], own=tested).rows
    wanted, places = np.unique(true, return_inverse=True)
    true_cells = kmeans.assign(B[wanted], centres).labels[places].reshape(true.shape)
    # When each row would visit each cell.
    turn = np.argsort(nearest(centres, n_cells, B[tested]).rows, axis=1)
    n_visits = 1 + int(np.quantile(pick(turn, true_cells), RECALL, method="higher"))
    if n_visits > n_cells / 5:
        return None
    return Cells(centres, _visits(B, centres, n_visits))


def nearest_by_cells(cells: Cells, B: Matrix, m: int, A: Matrix | None = None) -> Neighbors:
    """As `nearest`. What a row finds depends on that row alone, and not on the rest of A."""
    n_cells, n_visits = len(cells.centres), cells.visits.shape[1]
    queries = B if A is None else A
    visits = cells.visits if A is None else _visits(A, cells.centres, n_visits)

    best = _packed(np.full((len(queries), m), np.inf), np.zeros(m, int))  # each row's nearest so far
    members_of = _by_cell(cells.visits[:, :1], n_cells)
    # Home comes first, since most other visits then find nothing better.
    for turns, meets_itself in [(visits[:, :1], A is None), (visits[:, 1:], False)]:
        for members, visitors in zip(members_of, _by_cell(turns, n_cells)):
            if len(members) and len(visitors):
                _improve(best, queries, visitors, B, members, meets_itself)

    best.sort(axis=1)
    index, squared = _unpacked(best)
    short = np.flatnonzero(np.isinf(squared[:, -1]))  # their cells held too few rows
    if len(short):
        index[short], squared[short] = nearest(B, m, queries[short], own=short if A is None else None)
    return Neighbors(index, squared)


def _improve(
    best: Matrix, A: Matrix, visitors: Vector, B: Matrix, members: Vector, meets_itself: bool
) -> None:
    """Update `best` in place, for these rows of A, with these rows of B. Each row's worst is kept last."""
    m, hosts = best.shape[1], B[members]
    for block, D, error in estimates(A.take(visitors, axis=0), hosts):
        worst = _unpacked(best[visitors[block], -1]).squared_distance
        may_gain = D.min(axis=1) <= 1.00001 * worst + error
        rows, D = visitors[block][may_gain], D[may_gain]
        mend(D, A[rows], hosts, below=1e7 * error[may_gain])
        if meets_itself:
            D[rows[:, None] == members] = np.inf
        contenders = np.hstack([best[rows], _packed(D, members)])
        contenders.partition(m - 1, axis=1)
        best[rows] = contenders[:, :m]


def _visits(A: Matrix, centres: Matrix, n_visits: int) -> Matrix:
    return nearest(centres, n_visits, A).rows.astype(np.uint16)


def _by_cell(listed: Matrix, n_cells: int) -> list[Vector]:
    """For each cell, the rows that list it."""
    rows = np.argsort(listed, axis=None, kind="stable") // max(listed.shape[1], 1)
    return np.split(rows, np.bincount(listed.ravel(), minlength=n_cells).cumsum()[:-1])


def _packed(squared: Matrix, rows: Vector) -> Matrix:
    """Round each distance to the first 32 of its 64 bits (six digits), and put its row's number in the rest.

    Positive floats sort as their bits do. So one sort of these orders by distance, and settles ties by row.
    """
    keys = squared.view(np.int64) + 2**31
    keys &= -(2**32)
    keys |= rows
    return keys


def _unpacked(keys: Matrix) -> Neighbors:
    rows = keys % 2**32
    return Neighbors(rows, (keys - rows).view(float))
