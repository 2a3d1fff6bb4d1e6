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
from .neighbors import Neighbors, nearest

RECALL = 0.99


class Cells(NamedTuple):
    centres: Matrix  # (cells, p)
    home: Vector  # each row's cell
    n_visits: int


def cut_into_cells(B: Matrix, m: int, rng: np.random.Generator) -> Cells | None:
    """Cells in which to find nearly all of each row's m nearest neighbours, or None if they would save nothing."""
    n_cells = int(2 * np.sqrt(len(B)))
    shuffled = rng.permutation(len(B))
    sample = B[shuffled[: 30 * n_cells]]
    centres = kmeans.lloyd(sample, sample[:n_cells], steps=3).centres  # rough cells will do
    home = kmeans.assign(B, centres).labels

    tested = shuffled[-1000:]
    true = nearest(B, m, B[tested], own=tested).rows
    turn = np.argsort(nearest(centres, n_cells, B[tested]).rows, axis=1)  # when each row would visit each cell
    turns_needed = np.take_along_axis(turn, home[true], axis=1)
    n_visits = 1 + int(np.quantile(turns_needed, RECALL, method="higher"))
    return Cells(centres, home, n_visits) if n_visits < n_cells / 5 else None


def nearest_by_cells(cells: Cells, B: Matrix, m: int, A: Matrix | None = None) -> Neighbors:
    """As `nearest`. What a row finds depends on that row alone, and not on the rest of A."""
    queries = B if A is None else A
    n_cells = len(cells.centres)
    visits = nearest(cells.centres, cells.n_visits, queries).rows
    best = _packed(np.full((len(queries), m), np.inf), np.zeros(m, int))  # each row's nearest so far
    for members, visitors in zip(_by_cell(cells.home[:, None], n_cells), _by_cell(visits, n_cells)):
        if len(members) == 0:
            continue
        guests, hosts = queries.take(visitors, axis=0), B[members]
        for block, D, error in estimates(guests, hosts):
            rows = visitors[block]
            mend(D, guests[block], hosts, below=1e7 * error)
            if A is None:
                is_home = cells.home[rows] == cells.home[members[0]]
                D[is_home, members.searchsorted(rows[is_home])] = np.inf  # no row is its own neighbour
            contenders = np.hstack([best[rows], _packed(D, members)])
            contenders.partition(m - 1, axis=1)
            best[rows] = contenders[:, :m]

    best.sort(axis=1)
    index, squared = _unpacked(best)
    short = np.flatnonzero(np.isinf(squared[:, -1]))  # their cells held too few rows
    if len(short):
        index[short], squared[short] = nearest(B, m, queries[short], own=short if A is None else None)
    return Neighbors(index, squared)


def _by_cell(listed: Matrix, n_cells: int) -> list[Vector]:
    """For each cell, the rows that list it."""
    rows = np.argsort(listed.astype(np.uint16), axis=None, kind="stable") // listed.shape[1]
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
