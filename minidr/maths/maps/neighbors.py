"""Nearest neighbours: which rows lie closest to each row?

Expanding the square turns all the distances from a block of rows into one matrix product:

    ‖a − b‖² = ‖a‖² − 2a·b + ‖b‖²

The search is exact. It takes time n²p, but at the speed of matrix products, and it holds only one
block of distances at a time, so memory grows like n.

Trustworthiness asks how many of a map's neighbours are false. If row j is among i's m nearest on
the map, but only r(i, j)-th nearest in the data, then

    T = 1 − 2 Σ max(0, r(i, j) − m) / (n m (2n − 3m − 1))

which is 1 for a faithful map, and about 1/2 for a random one. Venna and Kaski (2001),
Neighborhood preservation in nonlinear projection methods.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Vector


class Neighbors(NamedTuple):
    rows: Matrix  # (n, m): row numbers, nearest first
    squared_distance: Matrix  # (n, m)


def distance_blocks(B: Matrix, A: Matrix | None = None) -> Iterator[tuple[slice, Matrix]]:
    """Squared distances from blocks of A's rows to all of B's. Without A, from B's own rows to the others."""
    centre = B.mean(axis=0, dtype=float)  # far from the origin, the three terms would cancel and lose digits
    right = np.ones((len(B), B.shape[1] + 2))  # rows [b, ‖b‖², 1]
    centred = np.subtract(B, centre, out=right[:, :-2])
    lengths = np.einsum("ij,ij->i", centred, centred)
    right[:, -2] = lengths + np.median(lengths) * tie_breaker(len(B))
    queries = B if A is None else A
    for rows in blocks(len(queries), len(B), cells=max(2**21, 200 * len(B))):
        a = queries[rows] - centre
        D = np.column_stack([-2 * a, np.ones(len(a)), np.einsum("ij,ij->i", a, a)]) @ right.T
        if A is None:
            np.fill_diagonal(D[:, rows], np.inf)
        yield rows, D


def tie_breaker(n: int) -> Vector:
    """Tiny rising amounts, just above rounding error, so that of equally near rows the first always wins."""
    return 1e-13 * np.arange(n)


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
    winners = np.argpartition(_pick(D, candidates), m - 1, axis=1)[:, :m]
    return _pick(candidates, winners)


def nearest(B: Matrix, m: int, A: Matrix | None = None) -> Neighbors:
    """The m rows of B nearest to each row of A; without A, to each other row of B."""
    n = len(B if A is None else A)
    index, squared = np.empty((n, m), np.intp), np.empty((n, m))
    for rows, D in distance_blocks(B, A):
        found = smallest(D, m)
        index[rows] = _pick(found, np.argsort(_pick(D, found), axis=1))
        squared[rows] = _pick(D, index[rows]).clip(0)
    return Neighbors(index, squared)


def trustworthiness(X: Matrix, Y: Matrix, m: int) -> float:
    """T for the map Y of the data X."""
    n = len(X)
    on_map, penalty = nearest(Y, m).rows, 0
    for rows, D in distance_blocks(X):
        for distance in _pick(D, on_map[rows]).T:
            ranks = np.array([np.count_nonzero(nearer) for nearer in distance[:, None] >= D])
            penalty += np.maximum(ranks - m, 0).sum()
    return float(1 - 2 * penalty / (n * m * (2 * n - 3 * m - 1)))


def _pick(A: Matrix, columns: Matrix) -> Matrix:
    """A[i, columns[i]] for each row i."""
    return A.take(columns + A.shape[1] * np.arange(len(A))[:, None])  # take counts through A row by row
