"""Neighbours in a large table: must each row really be compared with all the others?

Cut the rows into about 2√n cells by k-means. A row's neighbours nearly all lie in its own cell or in the
cells close to it, so search exactly (neighbors.py) among those alone. That takes time about n√n, not n².

How far must the search reach? That depends on the data, so we measure it. Find the true neighbours of a
sample of rows. For each, count the rows that a search would cover, cell by cell outwards, on its way
there. The reach is the count that would have found 99% of them. Images need a twentieth of the table or
less. Noise in many dimensions needs nearly all of it, and gets it.

Jégou, Douze and Schmid (2011), Product quantization for nearest neighbor search, on inverted files.
"""

from typing import NamedTuple

import numpy as np

from ..analysis import kmeans
from ..notation import Matrix, Vector
from .neighbors import Neighbors, nearest

RECALL = 0.99


class Cells(NamedTuple):
    centres: Matrix  # (cells, p)
    home: Vector  # each row's cell
    is_searched: Matrix  # (cells, cells): where to look for the neighbours of each cell's rows


def cut_into_cells(B: Matrix, m: int, rng: np.random.Generator) -> Cells:
    """Cells in which a search finds nearly all of each row's m nearest neighbours."""
    n_cells = int(2 * np.sqrt(len(B)))
    shuffled = rng.permutation(len(B))
    sample = B[shuffled[: 30 * n_cells]]
    centres = kmeans.lloyd(sample, sample[:n_cells], steps=5).centres  # rough cells will do
    home = kmeans.assign(B, centres).labels

    outwards = nearest(centres, n_cells, centres).rows
    sizes = np.bincount(home, minlength=n_cells)[outwards]
    rows_before = np.empty_like(outwards)  # [c, d]: how many rows a search from cell c covers before cell d
    np.put_along_axis(rows_before, outwards, sizes.cumsum(axis=1) - sizes, axis=1)

    tested = shuffled[-1000:]
    true = nearest(B, m, B[tested], own=tested).rows
    reach = np.quantile(rows_before[home[tested, None], home[true]], RECALL)
    return Cells(centres, home, rows_before <= max(reach, 4 * m))


def nearest_by_cells(cells: Cells, B: Matrix, m: int, A: Matrix | None = None) -> Neighbors:
    """As `nearest`. Where a row is searched for depends on that row alone, and not on the rest of A."""
    queries = B if A is None else A
    start = cells.home if A is None else kmeans.assign(A, cells.centres).labels
    index, squared = np.empty((len(queries), m), np.intp), np.empty((len(queries), m))
    for cell in np.unique(start):
        rows = np.flatnonzero(start == cell)
        candidates = np.flatnonzero(cells.is_searched[cell].take(cells.home))
        own = candidates.searchsorted(rows) if A is None else None
        found = nearest(B.take(candidates, axis=0), m, queries[rows], own)
        index[rows], squared[rows] = candidates[found.rows], found.squared_distance
    return Neighbors(index, squared)
