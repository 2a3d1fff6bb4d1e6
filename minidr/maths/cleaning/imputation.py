"""Imputation: what would a missing cell most likely have held?

Nearest neighbours: average the cell over the rows that are most alike in the columns that both have.

Iterative PCA: suppose that a row is z = Ly + e, with k hidden scores y ~ N(0, I) and noise e of
variance s² in each cell. Given only its known cells (o), the expected scores are a ridge regression,

    y = (LₒᵀLₒ + s²I)⁻¹ Lₒᵀ zₒ

and each missing cell is then read off Ly. The s² shrinks a guess towards the mean when the row says
little. L is unknown, so we alternate: fill the gaps, do PCA, fill again, until the fills settle.

Josse and Husson (2012), Handling missing values in exploratory multivariate data analysis methods.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..analysis.distances import rounding_error
from ..large import principal
from ..large.blocks import blocks
from ..maps.neighbors import closest
from ..notation import Matrix, Vector, ratio
from ..numerics.scaling import Scaling, is_constant


class GapModel(NamedTuple):
    to_Z: Scaling  # centres, and divides each column by its noise, so that s² = 1
    L: Matrix  # (p, k)


def fill_from_model(X: Matrix, model: GapModel) -> Matrix:
    """X, with each NaN replaced by its expected value given the rest of its row."""
    (p, k), L = model.L.shape, model.L
    outer_products = (L[:, :, None] * L[:, None, :]).reshape(p, k * k)  # LₒᵀLₒ is the sum of these over o
    X = X.astype(float)
    gappy = np.flatnonzero(np.isnan(X).any(axis=1))
    for block in blocks(len(gappy), p + k * k, cells=2**18):
        rows = X[gappy[block]]
        known = ~np.isnan(rows)
        Z = np.where(known, model.to_Z.apply(rows), 0)
        A = (known @ outer_products).reshape(len(Z), k, k) + np.eye(k)  # one small system for each row
        Y = np.linalg.solve(A, (Z @ L)[:, :, None])[:, :, 0]
        X[gappy[block]] = np.where(known, rows, model.to_Z.undo(Y @ L.T))
    return X


def iterative_pca(X: Matrix, k: int, standardise: bool) -> GapModel:
    """Learn the model from rows with gaps."""
    n, p = X.shape
    mean, unit = _known_scaling(X)
    unit = unit if standardise else np.full(p, np.sqrt(np.mean(unit**2)))
    k = min(k, p - 1, n - 2)  # leave at least one direction from which to measure the noise
    model = GapModel(Scaling(mean, unit), np.zeros((p, 0)))
    filled = fill_from_model(X, model)  # with no axes yet, this fills in the means
    n_gaps = np.isnan(X).sum()
    for _ in range(200 if k > 0 else 0):
        solution = principal.by_eigh(filled / unit, k)
        variances, V = solution.axes.first(k)
        # A filled cell leaves no residual, so the noise is measured on fewer cells than it seems.
        free_cells = max(p - k - n_gaps / n, (p - k) / 4)  # in each row
        s2 = max((solution.column_variances.sum() - variances.sum()) / free_cells, 1e-8)
        L = V * np.sqrt(np.maximum(variances - s2, 0))
        model = GapModel(Scaling(solution.to_Z.origin * unit, unit * np.sqrt(s2)), L / np.sqrt(s2))
        before, filled = filled, fill_from_model(X, model)
        if np.sum(((filled - before) / unit) ** 2) <= 1e-5 * s2 * n_gaps:
            break
    return model


def fill_from_neighbors(X: Matrix, donors: Matrix, count: int) -> Matrix:
    """X, with each NaN replaced by the mean of the `count` nearest donors that have that cell."""
    mean, unit = _known_scaling(donors)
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


def _known_scaling(X: Matrix) -> Scaling:
    highest = np.nanmax(X, axis=0).astype(float)  # measuring from a real value keeps a constant column exact
    mean, sd = highest + np.nanmean(X - highest, axis=0), np.nanstd(X - highest, axis=0)
    return Scaling(mean, np.where(is_constant(mean, sd), 1.0, sd))
