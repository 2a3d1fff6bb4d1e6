"""Weighted rows: how can every method for plain tables serve a weighted one, unchanged?

Let the weights w average 1. The weighted mean and covariance are

    x̄ = Σ wᵢxᵢ / n        C = Σ wᵢ(xᵢ − x̄)(xᵢ − x̄)ᵀ / (n − 1)

PCA and factor analysis see a table only through these, so any plain table that has them will do. The rows
Aᵢ = √wᵢ (xᵢ − x̄) have the right AᵀA, but A's columns are at right angles to √w, where centred columns
are at right angles to the vector of ones. A mirror that takes the one direction to the other puts that
right, and like any reflection it leaves AᵀA alone.

Golub and Van Loan (2013), Matrix Computations, section 5.1, on Householder reflections.
"""

import numpy as np

from ..notation import Matrix, Vector
from .blocks import blocks, rows_on_demand


def equivalent_rows(X: Matrix, weights: Vector) -> Matrix:
    """A table of X's shape, whose plain mean and covariance are X's weighted ones. Its rows are made on demand."""
    first, root_w = (
        X[:1][0].astype(float),
        np.sqrt(weights / weights.mean()),
    )  # a real row keeps a constant exact
    normal = (root_w + 1) / np.linalg.norm(root_w + 1)  # of the mirror that takes √w to minus the ones
    factors = np.array([weights / weights.sum(), normal * root_w])
    shift, along = np.sum(
        [factors[:, rows] @ (X[rows] - first) for rows in blocks(*X.shape, cells=2**16)], axis=0
    )
    along -= factors[1].sum() * shift  # normal · A
    dtype = X.dtype if X.dtype.kind == "f" else np.dtype(float)

    def read(rows: slice) -> Matrix:
        A = (X[rows] - first - shift) * root_w[rows, None]
        return (A - np.outer(2 * normal[rows], along) + (first + shift)).astype(dtype, copy=False)

    return rows_on_demand(read, X.shape, dtype)
