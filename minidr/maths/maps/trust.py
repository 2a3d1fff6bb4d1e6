"""Trustworthiness: how many of a map's neighbours are false?

If row j is among i's m nearest on the map, but only r(i, j)-th nearest in the data, then

    T = 1 − 2 Σ max(0, r(i, j) − m) / (n m (2n − 3m − 1))

which is 1 for a faithful map, and about 1/2 for a random one. The order of the rows must not settle
ties. So rows that tie on the map for the last of the m places share those places. Rows that tie in
the data all count as true neighbours if one of them does, and otherwise get their mean rank.

Venna and Kaski (2001), Neighborhood preservation in nonlinear projection methods.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..analysis.distances import estimates, mend, positions
from ..notation import Matrix, Vector
from .neighbors import TIE

PRECISION = 1e-9  # no squared distance is out by more than this share of itself


class Distances(NamedTuple):
    """From a block of rows to all the rows."""

    squared: Matrix
    error: Vector  # for each row of the block, of the distances that were only estimated

    def ties(self, i: Vector | slice, squared: Vector) -> tuple[Vector, Vector]:
        """The least and the greatest distances from the rows i that tie with these."""
        slack = np.minimum(self.error[i], PRECISION * squared) + (TIE - 1) * squared
        return squared - slack, squared + slack


def trustworthiness(X: Matrix, Y: Matrix, m: int, every: int = 1) -> float:
    """T for the map Y of the data X. It takes time n², so for a huge map judge only `every` so many rows."""
    n, penalty = len(X), 0.0
    for in_data, on_map in zip(_distances(X, every), _distances(Y, every)):
        i, j, shares = _neighbors_with_ties(on_map, m)
        penalty += shares @ _excess_ranks(in_data, i, j, m)
    return float(1 - 2 * penalty / (len(X[::every]) * m * (2 * n - 3 * m - 1)))


def _distances(X: Matrix, every: int) -> Iterator[Distances]:
    judged = X[::every]
    for rows, D, error in estimates(judged, X):
        np.fill_diagonal(D[:, ::every][:, rows], np.inf)
        mend(D, judged[rows], X, below=error / PRECISION)
        yield Distances(D, error)


def _neighbors_with_ties(distances: Distances, m: int) -> tuple[Vector, Vector, Vector]:
    """The pairs (i, j) in which j is among i's m nearest, or ties with the last; and each one's share of a place."""
    low, high = distances.ties(slice(None), np.partition(distances.squared, m - 1, axis=1)[:, m - 1])
    i, j = positions(distances.squared <= high[:, None])
    is_tied = distances.squared[i, j] >= low[i]
    places_left = m - np.bincount(i, ~is_tied)
    return i, j, np.where(is_tied, (places_left / np.bincount(i, is_tied))[i], 1.0)


def _excess_ranks(distances: Distances, i: Vector, j: Vector, m: int) -> Vector:
    """max(0, r(i, j) − m) for each pair. The pairs are in the order of i."""
    low, high = distances.ties(i, distances.squared[i, j])
    starts = np.searchsorted(i, np.arange(len(distances.squared) + 1))
    reaches = np.maximum.reduceat(high, starts[:-1])  # rows beyond these change no rank
    best_rank, worst_rank = np.empty((2, len(i)))
    for squared, reach, (a, b) in zip(distances.squared, reaches, pairwise(starts.tolist())):
        ladder = np.sort(squared.compress(squared <= reach))
        best_rank[a:b] = ladder.searchsorted(low[a:b], "left") + 1
        worst_rank[a:b] = ladder.searchsorted(high[a:b], "right")
    return np.where(best_rank <= m, 0, (best_rank + worst_rank) / 2 - m)
