"""Principal component analysis: along which orthogonal directions do the data vary most?

For centred data Z (n rows, p columns), the variance along a unit vector v is vᵀCv, where
C = ZᵀZ / (n − 1). At a maximum its gradient, 2Cv, has no part along the sphere ‖v‖ = 1, so

    Cv = λv, and the variance along v is vᵀCv = λ.

The axes are therefore the eigenvectors V of C, and the scores are Y = ZV. If Z = U diag(σ) Vᵀ, then
C = V diag(σ² / (n − 1)) Vᵀ. So the SVD finds the same axes without forming C, in which small
variances drown in rounding error.

Keeping k axes, Z ≈ YVᵀ. No k directions lose less, and what is lost is the sum of the other λ.

Jolliffe (2002), Principal Component Analysis. pca_solver.py chooses among the routes below.
"""

from collections.abc import Iterator

import numpy as np

from .large.blocks import blocks
from .large.krylov import leading_eigen
from .notation import Matrix, Vector, ratio
from .numerics.scaling import Scaling
from .numerics.spectrum import Axes


def axes_by_eigh(C: Matrix, k: int | None = None) -> Axes:
    """Solve Cv = λv. Costs p³ however many rows there are, so it suits tall data."""
    return leading_eigen(C, k)


def axes_by_svd(Z: Matrix, n: int) -> Axes:
    """Factor Z itself. Slower, but variances far below the largest stay accurate.

    n is passed in because any shorter matrix with the same ZᵀZ can stand in for Z (streaming.py).
    """
    _, sigma, Vt = np.linalg.svd(Z, full_matrices=False)
    return Axes(sigma**2 / (n - 1), Vt.T)


def axes_by_gram(X: Matrix, to_Z: Scaling, k: int | None = None) -> Axes:
    """Solve the n × n problem in place of the p × p one, which suits wide data.

    If ZZᵀu = σ²u, then ZᵀZ(Zᵀu) = σ²(Zᵀu): the same eigenvalue, with v along Zᵀu.
    Z is made from X a slab of columns at a time, so the data are never copied whole.
    """
    n, p = X.shape

    def slabs() -> Iterator[Matrix]:
        for columns in blocks(p, n):
            yield Scaling(to_Z.origin[columns], to_Z.unit[columns]).apply(X[:, columns])

    gram = np.zeros((n, n))
    for Z in slabs():
        gram += Z @ Z.T
    variances, U = leading_eigen(gram / (n - 1), k)
    V = np.hstack([U[:, :k].T @ Z for Z in slabs()]).T  # ZᵀU, (p, k)
    return Axes(variances, ratio(V, np.linalg.norm(V, axis=0)))


def loadings(axes: Axes) -> Matrix:
    """L = V√λ, so that C ≈ LLᵀ. For standardised data, Lⱼₐ is column j's correlation with score a."""
    return axes.V * np.sqrt(axes.variances)


def contributions(L: Matrix) -> Matrix:
    """Each column's share of an axis, (p, k): the squared weights, which sum to 1 down an axis."""
    return L**2 / (L**2).sum(axis=0)


def squared_cosines(L: Matrix, column_variances: Vector) -> Matrix:
    """Each axis's share of a column, (p, k). Over all the axes these sum to 1."""
    return ratio(L**2, column_variances[:, None])


def components_for_fraction(variances: Vector, total: float, fraction: float) -> int:
    """The fewest axes that hold this fraction of the total variance."""
    falls_short = np.cumsum(variances) < (fraction - 1e-12) * total
    return int(falls_short.sum()) + 1
