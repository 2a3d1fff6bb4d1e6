"""Correspondence analysis: how does a table of counts depart from independence?

Divide the table N by its total to get proportions P, with row sums r and column sums c (the
masses). If rows and columns were independent, P would be rcᵀ. The standardised residuals

    Sᵢⱼ = (Pᵢⱼ − rᵢcⱼ) / √(rᵢcⱼ)

have Σ Sᵢⱼ² = χ² / total, which is called the inertia. The SVD S = U diag(σ) Vᵀ splits it among
axes, λ = σ² each, as PCA splits variance. Rows are then drawn at F, and columns at G:

    Fᵢₐ = Uᵢₐσₐ / √rᵢ        Gⱼₐ = Vⱼₐσₐ / √cⱼ

On that map two rows are as far apart as their profiles (each row divided by its sum) are by the
chi-square distance, which divides each squared difference by the column's mass. So are two columns.

Greenacre (2017), Correspondence Analysis in Practice.
"""

from typing import NamedTuple

import numpy as np

from .notation import Matrix, Vector, ratio


class ColumnMap(NamedTuple):
    inertias: Vector  # λ, (k,)
    G: Matrix  # the columns' coordinates, (columns, k)
    c: Vector  # the columns' masses


def standardised_residuals(N: Matrix) -> tuple[Matrix, Vector]:
    """S, and the column masses c. `ratio` divides, but gives 0 for an empty row or column."""
    P = N / N.sum()
    r, c = P.sum(axis=1), P.sum(axis=0)
    expected = np.outer(r, c)
    return ratio(P - expected, np.sqrt(expected)), c


def by_svd(N: Matrix) -> ColumnMap:
    """The columns' map, from the SVD of S. `row_coordinates` then places the rows on it."""
    S, c = standardised_residuals(N)
    _, sigma, Vt = np.linalg.svd(S, full_matrices=False)
    return column_map(sigma, Vt.T * sigma, c)


def column_map(sigma: Vector, V_sigma: Matrix, c: Vector) -> ColumnMap:
    """G = Vσ / √c, on the axes that hold any inertia."""
    k = np.sum(sigma > 1e-11)  # σ is at most 1, so anything smaller than this is rounding error
    G = ratio(V_sigma[:, :k], np.sqrt(c)[:, None])
    G[c > 0] -= c @ G  # the average column is at 0 but for rounding error, which F would magnify by 1/σ
    return ColumnMap(sigma[:k] ** 2, G, c)


def row_coordinates(N: Matrix, columns: ColumnMap) -> Matrix:
    """F, by the transition formula: put U = SV / σ into its definition, and F = profiles · G / √λ.

    A row sits at the average of the columns, weighted by its counts and stretched by 1/√λ.
    That places new rows too. An empty row has no profile, and is left at the origin.
    """
    profiles = ratio(N, N.sum(axis=1, keepdims=True))
    return profiles @ columns.G / np.sqrt(columns.inertias)  # (rows, k)


def reconstruct(F: Matrix, columns: ColumnMap) -> Matrix:
    """The rows' profiles from k axes: the average profile c, corrected by each axis. All the axes make it exact."""
    return columns.c * (1 + F @ (columns.G / np.sqrt(columns.inertias)).T)  # (rows, columns)


def contributions(columns: ColumnMap) -> Matrix:
    """Each column's share of an axis's inertia, since λ = Σⱼ cⱼGⱼ²."""
    return columns.c[:, None] * columns.G**2 / columns.inertias
