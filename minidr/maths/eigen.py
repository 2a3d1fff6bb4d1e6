"""What do `eigh` and `svd` do inside? Here are two ways to the principal axes that call neither.

Power iteration. Write any v as a mix of C's eigenvectors, Σ aᵢvᵢ. Each multiplication by C scales the
i-th part by λᵢ, so that

    Cᵗv = λ₁ᵗ (a₁v₁ + a₂(λ₂/λ₁)ᵗ v₂ + …)

and v swings onto v₁, its error shrinking by λ₂/λ₁ at each step. To find the next axis, take this one
out of the data (deflation): Z − Zvvᵀ has covariance C − λvvᵀ, in which λ₂ is the largest.

Jacobi rotations. Z = U diag(σ) Vᵀ says that the columns of ZV have lengths σ and are orthogonal:
at right angles, with dot products of zero. These are lesson 4's turns, made on Z in place of C. Turn two
columns a and b in their own plane, to a cos θ + b sin θ and b cos θ − a sin θ. The new pair's dot product
is a·b cos 2θ − ½(a·a − b·b) sin 2θ, which is zero when

    tan 2θ = 2 a·b / (a·a − b·b)

Turning other pairs spoils that a little, but every turn lowers the sum of all the squared dot products.
After a few sweeps over all the pairs none is left, and the turns multiply up to V.

Golub and Van Loan (2013), Matrix Computations, sections 8.2 and 8.5.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .notation import EPSILON, Matrix, Vector
from .pca import Components


def power_iteration(C: Matrix, steps: int = 2000, seed: int = 0) -> tuple[float, Vector]:
    """The largest eigenvalue of a covariance matrix, and its unit eigenvector."""
    v = np.random.default_rng(seed).standard_normal(len(C))  # at random, so that a₁ is not zero
    power = C
    for step in range(1, steps + 1):
        v = power @ v
        v = v / np.linalg.norm(v)
        value = v @ C @ v
        if np.linalg.norm(C @ v - value * v) <= 1e-12 * value:
            return float(value), v
        # With λ₂ close to λ₁ this would take for ever. A step by C² counts double, by C⁴ fourfold, and so on.
        if step % 20 == 0:
            power = power @ power / np.trace(power) ** 2  # scaled, so that it cannot overflow
    raise np.linalg.LinAlgError(f"Power iteration did not converge in {steps:,} steps.")


def svd_by_power(Z: Matrix, k: int | None = None) -> tuple[Vector, Matrix]:
    """The k largest σ, and their columns of V, one at a time."""
    k = min(k or Z.shape[1], Z.shape[1])
    sigma, V = np.zeros(k), np.zeros((Z.shape[1], k))
    rounding = 100 * EPSILON * np.linalg.norm(Z)
    for a in range(k):
        size = np.linalg.norm(Z)
        if size <= rounding:  # nothing is left
            break
        unit_Z = Z / size  # so that no power of it overflows
        # Start afresh each time. If λ is tied, deflation has removed all that the last start had of it.
        share, v = power_iteration(unit_Z.T @ unit_Z, seed=a)  # share = σ² / size²
        v = v - V @ (V.T @ v)  # rounding leaves a trace of the earlier axes, which would swamp a faint one
        sigma[a], V[:, a] = size * np.sqrt(share), v
        Z = Z - np.outer(Z @ v, v)  # deflation
    return sigma, V


def svd_by_jacobi(Z: Matrix, sweeps: int = 60) -> tuple[Vector, Matrix]:
    """Every σ, and V. Z's columns are held as the rows of A, where they are quicker to reach."""
    A, Vt = Z.T.copy(), np.eye(Z.shape[1])
    rounding = (EPSILON * np.linalg.norm(Z)) ** 2
    for _ in range(sweeps):
        is_orthogonal = True
        for i, j in rounds(len(A)):  # many pairs at once, no two of which share a column
            a, b = A[i], A[j]
            aa, bb, ab = (a * a).sum(axis=1), (b * b).sum(axis=1), (a * b).sum(axis=1)
            # A pair that is orthogonal but for rounding error is not turned.
            is_skew = np.abs(ab) > 1e-14 * np.sqrt(aa) * np.sqrt(bb) + rounding
            is_orthogonal &= not is_skew.any()
            side = np.where(aa < bb, -1, 1)  # of the angles that would do, take the one within 45°
            theta = is_skew * np.arctan2(side * 2 * ab, side * (aa - bb)) / 2
            cos, sin = np.cos(theta)[:, None], np.sin(theta)[:, None]
            A[i], A[j] = cos * a + sin * b, cos * b - sin * a
            Vt[i], Vt[j] = cos * Vt[i] + sin * Vt[j], cos * Vt[j] - sin * Vt[i]
        if is_orthogonal:
            sigma = np.linalg.norm(A, axis=1)
            order = np.argsort(-sigma)
            return sigma[order], Vt[order].T
    raise np.linalg.LinAlgError(f"Jacobi's rotations did not converge in {sweeps} sweeps.")


def rounds(p: int) -> Iterator[tuple[Vector, Vector]]:
    """Every pair of p columns once, as in a tournament: in round t, i meets the j that makes i + j = t, mod p."""
    i = np.arange(p)
    for t in range(p):
        j = (t - i) % p
        yield i[i < j], j[i < j]


def pca(X: Matrix, svd: Callable[[Matrix], tuple[Vector, Matrix]]) -> Components:
    """`by_svd` of pca.py, with either function above in place of numpy's."""
    mean = X.mean(axis=0)
    Z = X - mean
    n, p = Z.shape
    if n >= p:
        sigma, V = svd(Z)
    else:  # Zᵀ = V diag(σ) Uᵀ has fewer columns to work on, and then V = ZᵀU / σ
        sigma, U = svd(Z.T)
        # `qr` gives unit columns at right angles. That divides by σ, and also undoes what rounding did.
        V = np.linalg.qr(Z.T @ U)[0]
    return Components(mean, sigma**2 / (n - 1), V)
