"""Missing values: how can PCA, MCA and FAMD find their axes from the known values alone?

Filling in means and then analysing them as data weakens every correlation. Filling in predictions makes them too
strong. But the axes need only the covariance matrix of Z (space.py), and each covariance needs only two columns:

    Cⱼₗ = the covariance of columns j and l, over the rows that have both

This is right on average if the values are missing completely at random. Since each Cⱼₗ comes from other rows, C
may have negative eigenvalues, which no real table has. We then take the nearest matrix without any.

A row is scored from the values that it has: its missing values zₘ are set to those that make it likeliest under
probabilistic PCA. With noise s² and D = diag(1 − s²/λ), they minimise ‖z‖² − zVDVᵀzᵀ, and so solve

    (I − VₘDVₘᵀ) zₘ = VₘDVₒᵀ zₒ          where m are the missing columns, and o the observed ones

cleaning/imputation.py gets the same values from a k × k system. This one is the smaller when many axes are kept.

Little and Rubin (2002), Statistical Analysis with Missing Data, section 3.4, on available-case analysis.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .large.blocks import blocks
from .notation import Matrix, Vector, ratio
from .space import Space


def covariance(parts: Iterable[tuple[Matrix, Vector]], ddof: int) -> tuple[Matrix, Matrix]:
    """C, and how many rows are behind each entry, from blocks of Z and their weights. C divides by that less ddof.

    With each missing value set to 0, a product with the 0/1 matrix `known` sums over just the rows that have both.
    """
    sums: Any = 0
    for Z, w in parts:
        known = (~np.isnan(Z)).astype(float)
        Z = np.where(known, Z, 0)
        wZt = w * Z.T
        sums += np.array([wZt @ Z, wZt @ known, w * known.T @ known, known.T @ known])
    products, totals, weight, n = sums
    means = ratio(totals, weight)  # of column j, over the rows that also have l
    return (ratio(products, weight) - means * means.T) * ratio(n, n - ddof), n


def nearest_possible(C: Matrix, column: Vector) -> Matrix:
    """A matrix near C with no negative eigenvalue, and with C's variance for each `column` of the original table."""
    variances = np.bincount(column, C.diagonal())
    unit = np.sqrt(variances / np.bincount(column))[column]  # so that the columns' units do not matter
    values, V = np.linalg.eigh(ratio(C, np.outer(unit, unit)))
    if values[0] > -1e-10:
        return C
    # Raising the negative eigenvalues to 0 adds variance. Take it back from all the others in equal parts.
    excess = (np.cumsum(values[::-1]) - values.sum()) / np.arange(1, len(C) + 1)
    L = unit[:, None] * V * np.sqrt((values - excess.max()).clip(0))
    L *= np.sqrt(ratio(variances, np.bincount(column, (L**2).sum(axis=1))))[column, None]
    return L @ L.T


def completed(T: Matrix, space: Space, s2: float) -> Matrix:
    """T, with the likeliest values in place of NaN."""
    is_missing = np.isnan(T)
    Z = np.where(is_missing, 0, space.weighted(T))
    L = space.V * np.sqrt((1 - s2 / space.variances).clip(0))  # so that LLᵀ = VDVᵀ
    counts = is_missing.sum(axis=1)
    for m in np.unique(counts[counts > 0]):  # rows that lack equally many values are solved together
        with_m = np.flatnonzero(counts == m)
        for block in blocks(len(with_m), m * (m + L.shape[1])):
            rows = with_m[block]
            columns = np.nonzero(is_missing[rows])[1].reshape(-1, m)
            Lm = L[columns]  # (rows, m, k)
            left, right = np.eye(m) - Lm @ Lm.transpose(0, 2, 1), Lm @ (Z[rows] @ L)[:, :, None]
            Z[rows[:, None], columns] = np.linalg.solve(left, right)[:, :, 0]
    return np.where(is_missing, space.centre + ratio(Z, space.metric), T)
