"""Correlation: how closely do two columns follow a straight line, whatever their units?

    Rⱼₗ = Cⱼₗ / (sdⱼ sdₗ)        from −1 to 1

Where cells are missing, each pair of columns can use the rows that have both.

Rodgers and Nicewander (1988), Thirteen ways to look at the correlation coefficient.
"""

import numpy as np

from ..large.blocks import blocks
from ..large.moments import mean_and_covariance
from ..notation import Matrix, Vector, ratio


def correlation(C: Matrix) -> Matrix:
    """Rⱼₗ = Cⱼₗ / (sdⱼ sdₗ). A constant column correlates with nothing."""
    sd = np.sqrt(np.diag(C))
    return ratio(C, np.outer(sd, sd))


def rescaled(R: Matrix, factors: Matrix) -> Matrix:
    """R, with each correlation off the diagonal multiplied by its factor."""
    return np.where(np.eye(len(R), dtype=bool), R, R * factors)


def unit_columns(X: Matrix, weights: Vector | None = None) -> Matrix:
    """Z, centred and with columns of length 1, so that R = ZᵀZ. A gap is filled with its column's mean."""
    Z, seen = _centred_with_mask(X)
    if weights is not None:
        Z -= seen * (weights @ Z) / (weights @ seen)
        Z *= np.sqrt(weights)[:, None]
    return ratio(Z, np.linalg.norm(Z, axis=0))


def pairwise_correlation(A: Matrix, B: Matrix, weights: Vector | None = None) -> Matrix:
    """Correlate each column of A with each of B, over the rows in which neither is NaN.

    With the gaps set to zero, a product with the other side's 0/1 mask sums over just those rows.
    """
    if A is B and len(A) > 1 and weights is None and not np.isnan(A).any():
        return correlation(mean_and_covariance(A)[1]).clip(-1, 1)
    (A, in_A), (B, in_B) = _centred_with_mask(A), _centred_with_mask(B)
    squares_A = A**2
    if weights is not None:  # each sum below has one factor from A's side, which can carry the weights
        A, squares_A, in_A = (part * weights[:, None] for part in (A, squares_A, in_A))
    n = in_A.T @ in_B
    mean_A, mean_B = ratio(A.T @ in_B, n), ratio(in_A.T @ B, n)
    variance_A = ratio(squares_A.T @ in_B, n) - mean_A**2
    variance_B = ratio(in_A.T @ B**2, n) - mean_B**2
    covariance = ratio(A.T @ B, n) - mean_A * mean_B
    return ratio(covariance, np.sqrt(variance_A.clip(0)) * np.sqrt(variance_B.clip(0))).clip(-1, 1)


def pair_counts(X: Matrix) -> Matrix:
    """How many rows have both of two columns, (p, p)."""
    n, p = X.shape
    if not np.isnan(X.min()):
        return np.broadcast_to(float(n), (p, p))
    known = ((~np.isnan(X[rows])).astype(np.float32) for rows in blocks(n, p))
    return sum((block.T @ block for block in known), np.zeros((p, p)))


def _centred_with_mask(X: Matrix) -> tuple[Matrix, Matrix]:
    seen = ~np.isnan(X)
    first = X[seen.argmax(axis=0), np.arange(X.shape[1])].astype(float)
    D = np.where(seen, X - first, 0.0)
    return (D - ratio(D.sum(axis=0), seen.sum(axis=0))) * seen, seen.astype(float)
