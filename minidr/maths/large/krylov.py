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
    times_A: Callable[[Matrix], Matrix], size: int, k: int, rng: np.random.Generator, block: int | None = None
) -> Iterator[tuple[Axes, Vector]]:
    """Ever better estimates of A's k leading axes, each with its errors ‖Av − λv‖.

    B has `block` columns. When Q is full it is cut back to its best estimates, so that memory stays bounded.
    """
    B = np.linalg.qr(rng.standard_normal((size, min(block or k + SPARE, size))))[0]
    most = min(size, max(12 * B.shape[1], 4 * k + 60))
    Q, QtAQ, used = np.empty((size, most), order="F"), np.zeros((most, most)), 0
    while True:
        new = slice(used, used + B.shape[1])
        Q[:, new], used = B, new.stop
        basis, AB = Q[:, :used], times_A(B)
        QtAQ[new, :used] = AB.T @ basis  # only the new rows, since eigh reads only the lower triangle
        beyond = AB - basis @ QtAQ[new, :used].T  # A keeps all the earlier blocks within Q
        values, W = eigen(QtAQ[:used, :used])
        if used >= k:
            yield Axes(values[:k], basis @ W[:, :k]), np.linalg.norm(beyond @ W[new, :k], axis=0)
        if used == size:
            return
        B = np.linalg.qr(beyond)[0][:, : size - used]
        B = np.linalg.qr(B - basis @ (basis.T @ B))[0]  # a second pass removes the first's rounding errors
        if used + B.shape[1] > most:
            used = most // 2
            Q[:, :used], QtAQ[:used, :used] = basis @ W[:, :used], np.diag(values[:used])


def exact_by_krylov(
    times_A: Callable[[Matrix], Matrix],
    size: int,
    k: int,
    tries: int,
    block: int | None = None,
    tolerance: float = 1e-10,
) -> Axes | None:
    """The k leading axes if one of the first few estimates is right to rounding error, and otherwise None."""
    # The random start leaves no trace in a converged answer, so any seed will do.
    rng = np.random.default_rng(0)
    for axes, errors in islice(krylov_estimates(times_A, size, k, rng, block), tries):
        if np.all(errors <= tolerance * axes.variances + 1e-14 * axes.variances[0]):
            return axes
    return None


def leading_eigen(A: Matrix, k: int | None, tolerance: float = 1e-10) -> Axes:
    """At least the k leading axes of A, exactly, by the quicker way. A has no negative eigenvalues."""
    size = len(A)
    if k is None or size <= 1000 or k > size / 40:
        return eigen(A)
    # A is symmetric, so AB = (BᵀA)ᵀ, which reads A in the quicker order.
    tries = size // (3 * (k + SPARE))
    return exact_by_krylov(lambda B: (B.T @ A).T, size, k, tries, tolerance=tolerance) or eigen(A)
