"""Weighted rows: how can every method for plain tables serve a weighted one, unchanged?

Let the weights w average 1. The weighted mean and covariance are

    x̄ = Σ wᵢxᵢ / n        C = Σ wᵢ(xᵢ − x̄)(xᵢ − x̄)ᵀ / (n − 1)

PCA and factor analysis see a table only through these, so any plain table that has them will do. The rows
Aᵢ = √wᵢ (xᵢ − x̄) have the right AᵀA, but A's columns are at right angles to √w, where centred columns
are at right angles to the vector of ones. A mirror that takes the one direction to the other puts that
right, and like any reflection it leaves AᵀA alone.

Kish (1965), Survey Sampling, for the effective number of rows.
"""

import numpy as np

from ..notation import Matrix, Vector


def weighted_mean(X: Matrix, weights: Vector) -> Vector:
    first = X[0].astype(float)  # measuring from a real row keeps a constant exact
    return first + weights @ (X - first) / weights.sum()


def equivalent_rows(X: Matrix, weights: Vector) -> Matrix:
    """A table of X's shape, whose plain mean and covariance are X's weighted ones."""
    root_w, mean = np.sqrt(weights / weights.mean()), weighted_mean(X, weights)
    A = X - mean
    A *= root_w[:, None]
    normal = (root_w + 1) / np.linalg.norm(root_w + 1)  # of the mirror that takes √w to minus the ones
    A -= np.outer(2 * normal, normal @ A)
    A += mean
    return A.astype(X.dtype, copy=False) if X.dtype.kind == "f" else A


def effective_rows(weights: Vector) -> float:
    """How many equal rows would give as precise a mean: (Σw)² / Σw²."""
    shares = weights / weights.sum()
    return float(1 / (shares @ shares))


def quantiles(X: Matrix, weights: Vector, share: float) -> Vector:
    """In each column, the value with this share of the weight below it, or the mean of two such values."""
    order = np.argsort(X, axis=0)
    below = np.cumsum(weights[order], axis=0) / weights.sum()
    places = np.array([(below < share - 1e-12).sum(axis=0), (below < share + 1e-12).sum(axis=0)])
    return np.take_along_axis(X, np.take_along_axis(order, places, axis=0), axis=0).mean(axis=0)
