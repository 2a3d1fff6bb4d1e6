"""How can PCA be exact when the rows arrive in batches, or sit on different machines?

PCA needs only n, the mean and the scatter ZᵀZ, and these merge. For two batches a and b whose
means differ by g, the scatter is that within each batch plus that between them:

    ZᵀZ = ZₐᵀZₐ + Z_bᵀZ_b + (nₐ n_b / n) ggᵀ

Here each Z is centred on its own mean. Forming ZᵀZ would lose the small variances to rounding, so
we keep a root T with TᵀT = ZᵀZ instead. The right side above is AᵀA for the stack
A = [Tₐ; T_b; √(nₐ n_b / n) gᵀ]. Factor A = QT, with Q orthonormal and T triangular. Then AᵀA = TᵀT,
so T is the new root, and it never has more than p rows.

Demmel, Grigori, Hoemmen and Langou (2012), Communication-optimal parallel and sequential QR.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector
from ..numerics.rounding import storage_noise
from .blocks import blocks
from .moments import extremes


class Digest(NamedTuple):
    """All that PCA needs to know about some rows."""

    n: int
    origin: Vector  # the mean is origin + shift, kept apart so that a huge offset costs no digits
    shift: Vector
    root: Matrix  # T, (at most p, p)
    extremes: Matrix  # (2, p): the columns' minima and maxima; NaN if they were not looked for
    noise: Vector  # each column's variance that may be only rounding error (numerics/rounding.py)


def merge(a: Digest, b: Digest) -> Digest:
    """The digest of a's rows and b's rows together."""
    n = a.n + b.n
    gap = (b.origin - a.origin) + (b.shift - a.shift)
    T = _shorten(np.vstack([a.root, b.root, np.sqrt(a.n * b.n / n) * gap]))
    shift = a.shift + gap * b.n / n
    origin = a.origin + shift  # the mean, but rounded
    bounds = np.array([np.minimum(a.extremes[0], b.extremes[0]), np.maximum(a.extremes[1], b.extremes[1])])
    noise = (a.n * a.noise + b.n * b.noise) / n
    return Digest(n, origin, shift - (origin - a.origin), T, bounds, noise)


def digest(X: Matrix) -> Digest:
    """Digest any number of rows, a block at a time."""
    whole = reduce(merge, (_digest_block(X[rows]) for rows in blocks(*X.shape, cells=2**23)))
    return whole._replace(root=_shorten(whole.root))


def of_covariance(C: Matrix, n: int) -> Digest:
    """The digest of n rows with covariance C and mean 0. The root comes from R, so that units cost no digits."""
    p, sd = len(C), np.sqrt(C.diagonal())
    values, V = np.linalg.eigh(C / np.outer(sd, sd))
    is_real = values > 1e-12 * p
    T = np.sqrt(n - 1) * (V[:, is_real] * np.sqrt(values[is_real])).T * sd
    return Digest(n, np.zeros(p), np.zeros(p), T, np.full((2, p), np.nan), np.zeros(p))


def _digest_block(X: Matrix) -> Digest:
    # By way of a real row, so that a constant stays exact.
    origin = X[0] + (X - X[0].astype(float)).mean(axis=0)
    D = X - origin
    shift = D.mean(axis=0)
    Z = D - shift  # centred rows are their own root
    noise = storage_noise(X, origin, np.einsum("ij,ij->j", Z, Z) / len(Z))
    return Digest(len(X), origin, shift, Z, extremes(X), noise)


def _shorten(A: Matrix) -> Matrix:
    return np.asarray(np.linalg.qr(A, mode="r")) if len(A) > A.shape[1] else A
