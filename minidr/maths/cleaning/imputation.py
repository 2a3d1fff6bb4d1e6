"""Imputation by nearest neighbours: what do the most similar rows hold where this one has a gap?

Two rows are compared over the standardised columns that both have, by their mean squared difference. A missing
cell then gets the average of the nearest rows that have it. em.py fills from a model instead.

Troyanskaya and others (2001), Missing value estimation methods for DNA microarrays.
"""

from functools import partial

import numpy as np

from ..analysis.distances import rounding_error
from ..incomplete import known_scaling
from ..large.blocks import blocks
from ..maps.neighbors import closest
from ..notation import Matrix, Vector, ratio
from ..numerics.scaling import Scaling, is_constant


def fill_from_neighbors(X: Matrix, donors: Matrix, count: int) -> Matrix:
    """X, with each NaN replaced by the mean of the `count` nearest donors that have that cell."""
    mean, sd = known_scaling(donors, np.ones(len(donors)))
    unit = np.where(is_constant(mean, sd), 1.0, sd)
    to_Z = Scaling(known_medians(donors), unit)  # no outlier can drag this origin away from the rows
    in_B = ~np.isnan(donors)
    B = np.where(in_B, to_Z.apply(donors), 0)
    # Over the columns that both rows have, Σ(a − b)² = Σa² + Σb² − 2Σab. The 0/1 masks pick those columns.
    B_terms = np.hstack([in_B, B**2, -2 * B]).T
    penalty = np.where(in_B.T, 0, np.inf)  # (p, donors): rules out a donor that lacks the cell
    filled = X.astype(float)
    gappy = np.flatnonzero(np.isnan(X).any(axis=1))
    for block in blocks(len(gappy), len(B)):
        rows = gappy[block]
        in_A = ~np.isnan(X[rows])
        A = np.where(in_A, to_Z.apply(X[rows]), 0)
        shared = in_A.astype(np.float32) @ in_B.T.astype(np.float32)
        D = np.hstack([A**2, in_A, A]) @ B_terms
        D /= np.maximum(shared, 1)
        D[shared == 0] = np.inf
        error = rounding_error(A)
        for j in np.flatnonzero(~in_A.all(axis=0)):
            lacks = ~in_A[:, j]
            measure = partial(_mean_squared_differences, X[rows[lacks]], donors, unit)
            nearest, distance = closest(D[lacks] + penalty[j], min(count, len(B)), error[lacks], measure)
            is_usable = np.isfinite(distance)
            total = np.sum(donors[nearest, j], axis=1, where=is_usable)
            n_usable = is_usable.sum(axis=1)
            filled[rows[lacks], j] = np.where(n_usable > 0, ratio(total, n_usable), mean[j])
    return filled


def _mean_squared_differences(A: Matrix, B: Matrix, unit: Vector, i: Vector, j: Vector) -> Vector:
    """The distances between rows A[i] and B[j], measured directly over the columns that both have."""
    means = np.empty(len(i))
    for pairs in blocks(len(i), len(unit), cells=2**16):
        squares = ((A[i[pairs]] - B[j[pairs]]) / unit) ** 2
        means[pairs] = ratio(np.nansum(squares, axis=1), np.sum(~np.isnan(squares), axis=1))
    return means


def known_medians(X: Matrix) -> Vector:
    """Each column's median over the cells that it has."""
    return np.array([np.median(column[~np.isnan(column)]) for column in X.T])
