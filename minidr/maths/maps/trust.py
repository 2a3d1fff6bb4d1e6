"""Trustworthiness: how many of a map's neighbours are false?

If row j is among i's m nearest on the map, but only r(i, j)-th nearest in the data, then

    T = 1 − 2 Σ max(0, r(i, j) − m) / (n m (2n − 3m − 1))

which is 1 for a faithful map, and about 1/2 for a random one. The order of the rows must not settle
ties. So rows that tie on the map for the last of the m places share those places. Rows that tie in
the data all count as true neighbours if one of them does, and otherwise get their mean rank.

Venna and Kaski (2001), Neighborhood preservation in nonlinear projection methods.
"""

from collections.abc import Iterator

import numpy as np

from ..notation import Matrix, Vector
from .distances import estimates, mend

PRECISION = 1e-9  # squared distances are found to this share of themselves, and any closer are tied


def trustworthiness(X: Matrix, Y: Matrix, m: int) -> float:
    """T for the map Y of the data X."""
    n = len(X)
    penalty = 0.0
    for in_data, on_map in zip(_distances_from_each_row(X), _distances_from_each_row(Y)):
        neighbors, shares = _neighbors_with_ties(on_map, m)
        penalty += shares @ _excess_ranks(in_data, neighbors, m)
    return float(1 - 2 * penalty / (n * m * (2 * n - 3 * m - 1)))


def _distances_from_each_row(X: Matrix) -> Iterator[Vector]:
    for rows, D, error in estimates(X, X):
        mend(D, X[rows], X, below=error / PRECISION)
        np.fill_diagonal(D[:, rows], np.inf)
        yield from D


def _neighbors_with_ties(distance: Vector, m: int) -> tuple[Vector, Vector]:
    """The m nearest rows and any that tie with the last, with each one's share of a place."""
    last = np.partition(distance, m - 1)[m - 1]
    neighbors = np.flatnonzero(distance <= last * (1 + PRECISION))
    is_tied = distance[neighbors] >= last * (1 - PRECISION)
    places_left = m - np.count_nonzero(~is_tied)
    return neighbors, np.where(is_tied, places_left / np.count_nonzero(is_tied), 1.0)


def _excess_ranks(distance: Vector, rows: Vector, m: int) -> Vector:
    """max(0, r − m) for each of these rows."""
    theirs = distance[rows]
    ladder = np.sort(distance[distance <= theirs.max() * (1 + PRECISION)])  # further rows change no rank
    best_rank = np.searchsorted(ladder, theirs * (1 - PRECISION), "left") + 1
    worst_rank = np.searchsorted(ladder, theirs * (1 + PRECISION), "right")
    return np.where(best_rank <= m, 0, (best_rank + worst_rank) / 2 - m)
