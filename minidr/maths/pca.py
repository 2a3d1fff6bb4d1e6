"""Principal component analysis: along which directions, at right angles, do the data vary most?

Centre the table X, (n, p), to get Z. Its variance along a unit vector v is vᵀCv, where C = ZᵀZ / (n − 1).
Tipping v towards Cv gains variance, so at the maximum Cv can only point along v itself:

    Cv = λv,   and the variance along v is vᵀCv = λ

The axes are the eigenvectors V of C. The first k give scores Y = ZV, from which Z ≈ YVᵀ. No other
k directions lose less, and what is lost is the sum of the other λ.

Jolliffe (2002), Principal Component Analysis.
"""

from typing import NamedTuple

import numpy as np

Matrix = np.ndarray
Vector = np.ndarray


class Components(NamedTuple):
    mean: Vector  # (p,)
    variances: Vector  # λ, largest first
    V: Matrix  # an axis in each column


def by_eigh(X: Matrix) -> Components:
    """The axes are the eigenvectors of the covariance matrix: Cv = λv."""
    mean = X.mean(axis=0)
    Z = X - mean  # (n, p)
    C = Z.T @ Z / (len(X) - 1)  # (p, p)
    variances, V = np.linalg.eigh(C)  # smallest first
    return Components(mean, variances[::-1], V[:, ::-1])


def by_svd(X: Matrix) -> Components:
    """If Z = U diag(σ) Vᵀ, then C = V diag(σ² / (n − 1)) Vᵀ: the same axes, without forming C."""
    mean = X.mean(axis=0)
    _, sigma, Vt = np.linalg.svd(X - mean, full_matrices=False)
    return Components(mean, sigma**2 / (len(X) - 1), Vt.T)


def scores(X: Matrix, mean: Vector, V: Matrix) -> Matrix:
    """How far each row lies along each of the k axes in V. Pass V[:, :k] to keep the first k."""
    return (X - mean) @ V  # (n, k)


def reconstruct(Y: Matrix, mean: Vector, V: Matrix) -> Matrix:
    """Walk that far along each axis from the mean: the nearest that k axes come to each row."""
    return mean + Y @ V.T  # (n, p)


# That is all of PCA. The rest helps to read its result.


def loadings(variances: Vector, V: Matrix) -> Matrix:
    """Each axis stretched by the standard deviation along it: L = V√λ, so that C ≈ LLᵀ.

    For standardised data, Lⱼₐ is column j's correlation with score a.
    """
    return V * np.sqrt(variances.clip(0))  # eigh can round a λ of 0 to just below it


def contributions(L: Matrix) -> Matrix:
    """Each column's share of an axis, (p, k): the squared weights, which sum to 1 down an axis."""
    return L**2 / (L**2).sum(axis=0)


def squared_cosines(L: Matrix, column_variances: Vector) -> Matrix:
    """Each axis's share of a column, (p, k). Over all the axes these sum to 1, or for a constant column to 0."""
    return L**2 / np.where(column_variances > 0, column_variances, np.inf)[:, None]


def components_for_fraction(variances: Vector, total: float, fraction: float) -> int:
    """The fewest axes that hold this fraction of the total variance, give or take rounding."""
    falls_short = np.cumsum(variances) < (fraction - 1e-12) * total
    return int(falls_short.sum()) + 1
