"""PCA, CA, MCA and FAMD are one method: how do they differ, and what do they share?

Each codes a table as numbers T, takes off a centre, and weights each column by a metric:

    Z = (T − centre) · metric

    method    T                        centre                 metric
    PCA       the numbers              their means            1, or 1 / standard deviation
    CA        the rows' profiles       the average profile    1 / √mass
    MCA       the indicator matrix     each answer's share    1 / √(Q · share), for Q questions
    FAMD      numbers and indicators   means and shares       1 / standard deviation, and 1 / √share

From there on they are the same. The axes V are the eigenvectors of Z's covariance matrix, a row's scores
are Y = ZV, and Pythagoras splits its squared distance from the centre into two parts:

    ‖z‖² = Σₐ yₐ² + residual

Dray and Dufour (2007), The ade4 package: implementing the duality diagram for ecologists.
"""

from typing import NamedTuple

import numpy as np

from .notation import Matrix, Vector, ratio


class Space(NamedTuple):
    centre: Vector  # (p,)
    metric: Vector  # (p,); 0 for a column that has no part in the analysis
    V: Matrix  # (p, k), with orthogonal columns of length 1
    variances: Vector  # λ, (k,)
    total: float  # the variance of Z, over all the axes

    def weighted(self, T: Matrix) -> Matrix:
        """Z, (n, p)."""
        return (T - self.centre) * self.metric

    def place(self, T: Matrix) -> tuple[Matrix, Matrix]:
        """The scores Y, (n, k), and the errors E = Z − YVᵀ, (n, p), which the axes leave unexplained."""
        Z = self.weighted(T)
        Y = Z @ self.V
        return Y, Z - Y @ self.V.T

    def rebuild(self, Y: Matrix) -> Matrix:
        """Back from scores to T, as nearly as k axes allow."""
        return self.centre + ratio(Y @ self.V.T, self.metric)

    def hotelling(self, Y: Matrix) -> Vector:
        """Hotelling's T² = Σₐ yₐ² / λₐ: a row's squared distance along the axes, in their standard deviations."""
        return Y**2 @ (1 / self.variances)


def residuals(E: Matrix) -> Vector:
    """Each row's squared distance from the axes."""
    return np.einsum("ij,ij->i", E, E)  # Σⱼ Eᵢⱼ², without storing the squares


def row_cosines(along: Matrix, Y: Matrix, residual: Vector) -> Matrix:
    """cos², (n, k): the share of each row's ‖z‖² that lies along each axis. Without rotation, `along` is Y."""
    squared_distances = (Y**2).sum(axis=1) + residual
    return ratio(along**2, squared_distances[:, None])


def row_contributions(Y: Matrix, masses: Vector, variances: Vector) -> Matrix:
    """Each row's share of each axis, (n, k), since λₐ = Σᵢ massᵢ yᵢₐ²."""
    return masses[:, None] * Y**2 / variances
