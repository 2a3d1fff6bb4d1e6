"""Means, spreads and covariances, in one pass and without losing digits.

    C = Σ (xᵢ − x̄)(xᵢ − x̄)ᵀ / (n − 1)

The shortcut Σ xᵢxᵢᵀ − n x̄x̄ᵀ needs no centred copy of the data, but it subtracts two huge numbers
when the mean is far from zero: for Unix times a few seconds apart, no correct digit is left. The
cure is to measure from an origin a that is only roughly the mean. With dᵢ = xᵢ − a,

    x̄ = a + d̄        C = (Σ dᵢdᵢᵀ − n d̄d̄ᵀ) / (n − 1)

and the correction is now small. Chan, Golub and LeVeque (1983), Algorithms for computing the sample variance.
"""

from collections.abc import Iterator

import numpy as np

from ..notation import Matrix, Vector
from .blocks import blocks
from .weighted import equivalent_rows


def rough_origin(X: Matrix) -> Vector:
    """a: the mean of some evenly spaced rows. A large table whose mean is near zero uses a = 0, to save a copy."""
    first = X[:1][0].astype(float)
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


def mean_and_covariance(X: Matrix, weights: Vector | None = None) -> tuple[Vector, Matrix]:
    """x̄ (p,) and C (p, p)."""
    if weights is not None:
        X = equivalent_rows(X, weights)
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
    """The smallest and largest known value in each column, (2, p)."""
    low, high = np.full(X.shape[1], np.inf), np.full(X.shape[1], -np.inf)
    for rows in blocks(*X.shape, cells=2**17):
        block = X[rows]
        low, high = np.fmin(low, np.fmin.reduce(block)), np.fmax(high, np.fmax.reduce(block))
    return np.array([low, high])
