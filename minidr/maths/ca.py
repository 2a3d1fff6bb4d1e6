"""Correspondence analysis: how does a table of counts depart from independence?

Divide the table N by its total to get proportions P, with row sums r and column sums c (the
masses). If rows and columns were independent, P would be rcᵀ. The standardised residuals

    Sᵢⱼ = (Pᵢⱼ − rᵢcⱼ) / √(rᵢcⱼ)

have Σ Sᵢⱼ² = χ² / total, which is called the inertia. The SVD S = U diag(σ) Vᵀ splits it among
axes, λ = σ² each, as PCA splits variance. Rows and columns are then drawn at

    F = Uσ / √r = SV / √r        G = Vσ / √c = SᵀU / √c

so that the distance between two rows is the chi-square distance between their profiles (each
row divided by its sum), and likewise for two columns.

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
    """S, and the column masses c. An empty row or column has no residuals."""
    P = N / N.sum()
    r, c = P.sum(axis=1), P.sum(axis=0)
    expected = np.outer(r, c)
    return ratio(P - expected, np.sqrt(expected)), c


def correspondence_analysis(N: Matrix, active: Vector) -> ColumnMap:
    """Map the columns of N. Only those marked `active` shape the axes, but all count in the masses."""
    S, c = standardised_residuals(N)
    U, sigma, Vt = np.linalg.svd(S[:, active], full_matrices=False)
    k = np.sum(sigma > 1e-11)  # σ is a correlation, at most 1, so rounding error has a fixed size
    StU = S.T @ U[:, :k]  # this places every column
    StU[active] = Vt[:k].T * sigma[:k]  # the same for the active ones, but accurate however small σ is
    G = ratio(StU, np.sqrt(c)[:, None])
    G[c > 0] -= c @ G  # zero but for rounding error, which the transition formula would magnify by 1/σ
    return ColumnMap(sigma[:k] ** 2, G, c)


def row_coordinates(N: Matrix, columns: ColumnMap) -> Matrix:
    """The transition formula, F = profiles · G / √λ.

    A row sits at the average of the columns, weighted by its counts and stretched by 1/√λ.
    It works for new rows too. An empty row has no profile, and is left at the origin.
    """
    profiles = ratio(N, N.sum(axis=1, keepdims=True))
    return profiles @ columns.G / np.sqrt(columns.inertias)


def contributions(columns: ColumnMap) -> Matrix:
    """Each column's share of an axis's inertia, since λ = Σⱼ cⱼGⱼ²."""
    return columns.c[:, None] * columns.G**2 / columns.inertias
