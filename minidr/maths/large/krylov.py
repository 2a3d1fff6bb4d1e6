"""Eigenvectors of a symmetric matrix: the directions v that it only stretches, Av = λv.

Nearly every method here ends by asking for the few largest λ. `np.linalg.eigh` finds all of
them, in time size³. When few are wanted from a large A, it is enough to look among

    B, AB, A²B, A³B, …    (a Krylov space, from a thin random block B)

because each multiplication by A favours its largest eigenvalues. If the columns of Q are an
orthonormal basis of that space, then each eigenvector w of the small matrix QᵀAQ gives v ≈ Qw.

Musco and Musco (2015), Randomized block Krylov methods.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ..notation import Matrix, Vector
from ..numerics.spectrum import Axes, eigen

SPARE = 5  # columns of B beyond the k that are wanted; they speed up the last of those


def krylov_estimates(
    times_A: Callable[[Matrix], Matrix], size: int, k: int, rng: np.random.Generator
) -> Iterator[tuple[Axes, Vector]]:
    """Ever better estimates of A's k leading axes, each with its errors ‖Av − λv‖."""
    Q = AQ = np.empty((size, 0))
    QtAQ = np.empty((0, 0))
    B = rng.standard_normal((size, k + SPARE))
    while Q.shape[1] < size:
        B = B[:, : size - Q.shape[1]]
        for _ in range(2):  # keep what is new in B; the second pass removes the first's rounding errors
            B = np.linalg.qr(B - Q @ (Q.T @ B))[0]
        AB = times_A(B)
        Q, AQ = np.hstack([Q, B]), np.hstack([AQ, AB])
        QtAQ = np.pad(QtAQ, (0, B.shape[1]))
        QtAQ[-B.shape[1] :] = AB.T @ Q  # only the new rows, since eigh reads only the lower triangle
        values, W = eigen(QtAQ)
        values, W = values[:k], W[:, :k]
        V = Q @ W
        yield Axes(values, V), np.linalg.norm(AQ @ W - V * values, axis=0)
        B = AB


def exact_by_krylov(times_A: Callable[[Matrix], Matrix], size: int, k: int, tries: int) -> Axes | None:
    """The k leading axes if one of the first few estimates is right to rounding error, and otherwise None."""
    # The random start leaves no trace in a converged answer, so any seed will do.
    for axes, errors in islice(krylov_estimates(times_A, size, k, np.random.default_rng(0)), tries):
        if np.all(errors <= 1e-10 * axes.variances + 1e-14 * axes.variances[0]):
            return axes
    return None


def leading_eigen(A: Matrix, k: int | None) -> Axes:
    """At least the k leading axes of A, exactly, by the quicker way. A has no negative eigenvalues."""
    size = len(A)
    if k is None or size <= 1000 or k > size / 40:
        return eigen(A)
    # A is symmetric, so AB = (BᵀA)ᵀ, which reads A in the quicker order.
    return exact_by_krylov(lambda B: (B.T @ A).T, size, k, tries=size // (3 * (k + SPARE))) or eigen(A)
