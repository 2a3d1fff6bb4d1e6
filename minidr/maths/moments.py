"""Means, spreads and covariances, in one pass and without losing digits.

    C = Σ (xᵢ − x̄)(xᵢ − x̄)ᵀ / (n − 1)

The shortcut Σ xᵢxᵢᵀ − n x̄x̄ᵀ needs no centred copy of the data, but it subtracts two huge numbers
when the mean is far from zero: for Unix times a few seconds apart, no correct digit is left. The
cure is to measure from an origin a that is only roughly the mean. With dᵢ = xᵢ − a,

    x̄ = a + d̄        C = (Σ dᵢdᵢᵀ − n d̄d̄ᵀ) / (n − 1)

and the correction is now small. Chan, Golub and LeVeque (1983), Algorithms for computing the sample variance.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from .arrays import EPSILON, Matrix, Vector, blocks, ratio

Scale = Literal["standard", "minmax"] | None


def rough_origin(X: Matrix) -> Vector:
    """a: the mean of some evenly spaced rows. A large table whose mean is near zero uses a = 0, to save a copy."""
    first = X[0].astype(float)
    sample = X[:: max(1, len(X) // 32)] - first  # measuring from a real row keeps a constant column exact
    mean = first + sample.mean(axis=0)
    is_large = len(X) * len(mean) > 10**5
    if is_large and np.all(np.abs(mean) <= 4 * sample.std(axis=0)):
        return np.zeros_like(mean)
    return mean


def deviations(X: Matrix, origin: Vector, cells: int) -> Iterator[Matrix]:
    """D = X − a, a block of rows at a time. With a = 0, blocks of X itself serve, and can be longer."""
    if not origin.any() and isinstance(X, np.ndarray) and X.dtype == float and X.flags.forc:
        return (X[rows] for rows in blocks(*X.shape, cells=2**26, most_rows=2**14))
    return (X[rows] - origin for rows in blocks(*X.shape, cells=cells))


def mean_and_covariance(X: Matrix) -> tuple[Vector, Matrix]:
    """x̄ (p,) and C (p, p)."""
    (n, p), origin = X.shape, rough_origin(X)
    sums, products = np.zeros(p), np.zeros((p, p))
    for D in deviations(X, origin, cells=max(2**22, p * p)):  # a block may as well be the size of C
        sums += np.ones(len(D)) @ D
        products += D.T @ D  # numpy sees that this is symmetric, and computes only half
    shift = sums / n
    products -= np.outer(n * shift, shift)
    return origin + shift, products / (n - 1)


def mean_and_sd(X: Matrix) -> tuple[Vector, Vector]:
    """x̄ and the standard deviations: only the diagonal of C, for a p-th of the work."""
    (n, p), origin = X.shape, rough_origin(X)
    sums, squares = np.zeros(p), np.zeros(p)
    for D in deviations(X, origin, cells=2**18):
        sums += np.ones(len(D)) @ D
        squares += np.einsum("ij,ij->j", D, D)  # Σᵢ Dᵢⱼ², without storing the squares
    shift = sums / n
    return origin + shift, np.sqrt((squares - n * shift**2) / (n - 1))


def extremes(X: Matrix) -> Matrix:
    """The smallest and largest value in each column, (2, p)."""
    low, high = np.full(X.shape[1], np.inf), np.full(X.shape[1], -np.inf)
    for rows in blocks(*X.shape, cells=2**17):
        block = X[rows]
        low, high = np.minimum(low, block.min(axis=0)), np.maximum(high, block.max(axis=0))
    return np.array([low, high])


def is_constant(mean: Vector, sd: Vector) -> Vector:
    """Columns that vary by no more than rounding, as 0.1 + 0.2 differs from 0.3."""
    return sd <= 2 * EPSILON * np.abs(mean)


class Scaling(NamedTuple):
    """z = (x − origin) / unit, column by column."""

    origin: Vector
    unit: Vector

    def apply(self, X: Matrix) -> Matrix:
        Z = X - self.origin
        return Z if np.all(self.unit == 1) else np.divide(Z, self.unit, out=Z)

    def undo(self, Z: Matrix, out: Matrix | None = None) -> Matrix:
        X = np.multiply(Z, self.unit, out=out)
        X += self.origin
        return X


def scaling(scale: Scale, X: Matrix, mean: Vector, sd: Vector) -> Scaling:
    """Mean 0 and variance 1 ("standard"), from 0 to 1 ("minmax"), or unchanged (None)."""
    if scale == "standard":
        origin, unit = mean, sd
    elif scale == "minmax":
        origin, highest = extremes(X)
        unit = highest - origin
    else:
        origin, unit = np.zeros_like(mean), np.ones_like(mean)
    return Scaling(origin, np.where(is_constant(mean, sd), 1.0, unit))


def correlation(C: Matrix) -> Matrix:
    """Rⱼₗ = Cⱼₗ / (sdⱼ sdₗ). A constant column correlates with nothing."""
    sd = np.sqrt(np.diag(C))
    return ratio(C, np.outer(sd, sd))


def pairwise_correlation(A: Matrix, B: Matrix) -> Matrix:
    """Correlate each column of A with each of B, over the rows in which neither is NaN.

    With the gaps set to zero, a product with the other side's 0/1 mask sums over just those rows.
    """
    if A is B and len(A) > 1 and not np.isnan(A).any():
        return correlation(mean_and_covariance(A)[1]).clip(-1, 1)
    (A, in_A), (B, in_B) = _centred_with_mask(A), _centred_with_mask(B)
    n = in_A.T @ in_B
    mean_A, mean_B = ratio(A.T @ in_B, n), ratio(in_A.T @ B, n)
    variance_A = ratio((A**2).T @ in_B, n) - mean_A**2
    variance_B = ratio(in_A.T @ B**2, n) - mean_B**2
    covariance = ratio(A.T @ B, n) - mean_A * mean_B
    return ratio(covariance, np.sqrt(variance_A.clip(0)) * np.sqrt(variance_B.clip(0))).clip(-1, 1)


def _centred_with_mask(X: Matrix) -> tuple[Matrix, Matrix]:
    seen = ~np.isnan(X)
    first = X[seen.argmax(axis=0), np.arange(X.shape[1])].astype(float)
    D = np.where(seen, X - first, 0.0)
    return (D - ratio(D.sum(axis=0), seen.sum(axis=0))) * seen, seen.astype(float)
