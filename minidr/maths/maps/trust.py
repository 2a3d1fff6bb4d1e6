"""Trustworthiness: how many of a map's neighbours are false?

If row j is among i's m nearest on the map, but only r(i, j)-th nearest in the data, then

    T = 1 − 2 Σ max(0, r(i, j) − m) / (n m (2n − 3m − 1))

which is 1 for a faithful map, and about 1/2 for a random one. The order of the rows must not settle
ties. So rows that tie on the map for the last of the m places share those places. Rows that tie in
the data all count as true neighbours if one of them does, and otherwise get their mean rank.

Venna and Kaski (2001), Neighborhood preservation in nonlinear projection methods.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..analysis.distances import estimates, mend
from ..notation import Matrix, Vector
from .neighbors import TIE

PRECISION = 1e-9  # no squared distance is out by more than this share of itself


class Distances(NamedTuple):
    """From one row to all the others."""

    squared: Vector
    error: float  # of those that were only estimated

    def slack(self, squared: Vector) -> Vector:
        """How far from these values another may be, and still tie with them."""
        return np.minimum(self.error, PRECISION * squared) + (TIE - 1) * squared


def trustworthiness(X: Matrix, Y: Matrix, m: int, every: int = 1) -> float:
    """T for the map Y of the data X. It takes time n², so for a huge map judge only `every` so many rows."""
    n = len(X)
    penalties = []
    for in_data, on_map in zip(_distances_from_rows(X, every), _distances_from_rows(Y, every)):
        neighbors, shares = _neighbors_with_ties(on_map, m)
        penalties.append(shares @ _excess_ranks(in_data, neighbors, m))
    return float(1 - 2 * np.mean(penalties) / (m * (2 * n - 3 * m - 1)))


def _distances_from_rows(X: Matrix, every: int) -> Iterator[Distances]:
    judged = X[::every]
    for rows, D, error in estimates(judged, X):
        mend(D, judged[rows], X, below=error / PRECISION)
        np.fill_diagonal(D[:, ::every][:, rows], np.inf)
        yield from map(Distances, D, error)


def _neighbors_with_ties(distances: Distances, m: int) -> tuple[Vector, Vector]:
    """The m nearest rows and any that tie with the last, with each one's share of a place."""
    last = np.partition(distances.squared, m - 1)[m - 1]
    slack = distances.slack(last)
    neighbors = np.flatnonzero(distances.squared <= last + slack)
    is_tied = distances.squared[neighbors] >= last - slack
    places_left = m - np.count_nonzero(~is_tied)
    return neighbors, np.where(is_tied, places_left / np.count_nonzero(is_tied), 1.0)


def _excess_ranks(distances: Distances, rows: Vector, m: int) -> Vector:
    """max(0, r − m) for each of these rows."""
    theirs = distances.squared[rows]
    slack = distances.slack(theirs)
    is_in_reach = distances.squared <= (theirs + slack).max()  # rows beyond that change no rank
    ladder = np.sort(distances.squared[is_in_reach])
    best_rank = ladder.searchsorted(theirs - slack, "left") + 1
    worst_rank = ladder.searchsorted(theirs + slack, "right")
    return np.where(best_rank <= m, 0, (best_rank + worst_rank) / 2 - m)
