"""PCA of a table that is too large for a centred copy: the axes of pca.py, by other routes.

    tall             add up C a block of rows at a time (moments.py)
    wide             solve the n × n problem: if ZZᵀu = σ²u, then ZᵀZ(Zᵀu) = σ²(Zᵀu), so v lies along Zᵀu
    large both ways  find a few axes from products with C, which is never formed (krylov.py)
    in batches       take the SVD of a short matrix that has the same ZᵀZ (streaming.py)

Halko, Martinsson and Tropp (2011), Finding structure with randomness.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ..notation import Matrix, Vector, ratio
from ..numerics.rounding import Decomposition
from ..numerics.scaling import Scale, Scaling, centring
from ..numerics.spectrum import Axes
from .blocks import blocks
from .krylov import exact_by_krylov, krylov_estimates, leading_eigen
from .moments import deviations, extremes, mean_and_covariance, mean_and_sd
from .streaming import Digest


def by_eigh(X: Matrix, k: int | None, scale: Scale = None) -> Decomposition:
    """At least k axes, from the smaller of ZᵀZ and ZZᵀ."""
    return by_blocks(X, k, scale) if len(X) >= X.shape[1] else by_gram(X, k, scale)


def by_blocks(X: Matrix, k: int | None, scale: Scale) -> Decomposition:
    """From C, in one pass over the rows."""
    mean, C = mean_and_covariance(X)
    to_Z, variances = _centring(scale, X, mean, np.sqrt(np.diag(C)))
    C /= np.outer(to_Z.unit, to_Z.unit)  # scaling C costs p²; scaling X would cost n·p
    return Decomposition(to_Z, variances, leading_eigen(C, k), "eigh")


def by_gram(X: Matrix, k: int | None, scale: Scale) -> Decomposition:
    """From the Gram matrix ZZᵀ. Z is made a slab of columns at a time."""
    n, p = X.shape
    to_Z, column_variances = _centring(scale, X, *mean_and_sd(X))

    def slabs() -> Iterator[Matrix]:
        for columns in blocks(p, n):
            yield Scaling(to_Z.origin[columns], to_Z.unit[columns]).apply(X[:, columns])

    gram = np.zeros((n, n))
    for Z in slabs():
        gram += Z @ Z.T
    variances, U = leading_eigen(gram / (n - 1), k)
    V = np.hstack([U[:, :k].T @ Z for Z in slabs()]).T  # ZᵀU, (p, k)
    return Decomposition(to_Z, column_variances, Axes(variances, ratio(V, np.linalg.norm(V, axis=0))), "eigh")


def by_krylov(X: Matrix, k: int, scale: Scale) -> Decomposition | None:
    """k exact axes from a few products with C, or None if that is no quicker than forming C."""
    tries = min(X.shape) // (10 * (k + 10))
    if tries < 8:
        return None
    to_Z, variances = _centring(scale, X, *mean_and_sd(X))
    axes = exact_by_krylov(_times_C(X, to_Z, variances), X.shape[1], k, tries)
    return None if axes is None else Decomposition(to_Z, variances, axes, "krylov")


def by_random_projection(X: Matrix, k: int, scale: Scale, rng: np.random.Generator) -> Decomposition:
    """The same, but take the seventh estimate, exact or not."""
    to_Z, variances = _centring(scale, X, *mean_and_sd(X))
    estimates = krylov_estimates(_times_C(X, to_Z, variances), X.shape[1], k, rng)
    axes, _ = list(islice(estimates, 7))[-1]
    return Decomposition(to_Z, variances, axes, "randomized")


def by_digest(rows: Digest, scale: Scale) -> Decomposition:
    """From the SVD of the digest's root, which has the same σ and V as the centred rows."""
    sd = np.linalg.norm(rows.root, axis=0) / np.sqrt(rows.n - 1)
    to_Z, variances = centring(scale, rows.extremes, rows.origin + rows.shift, sd)
    _, sigma, Vt = np.linalg.svd(rows.root / to_Z.unit, full_matrices=False)
    return Decomposition(to_Z, variances, Axes(sigma**2 / (rows.n - 1), Vt.T), "svd", rows)


def _centring(scale: Scale, X: Matrix, mean: Vector, sd: Vector) -> tuple[Scaling, Vector]:
    return centring(scale, extremes(X) if scale == "minmax" else X, mean, sd)


def _times_C(X: Matrix, to_Z: Scaling, variances: Vector) -> Callable[[Matrix], Matrix]:
    """B ↦ CB = Zᵀ(ZB) / (n − 1), without forming C, or Z."""
    mean, unit = to_Z.origin, to_Z.unit[:, None]
    # Centring can wait until after each product, at the cost of two digits, unless the mean dwarfs the spread.
    origin = 0 * mean if np.all(np.abs(mean / to_Z.unit) <= 100 * np.sqrt(variances)) else mean
    shift = mean - origin

    def times_C(B: Matrix) -> Matrix:
        Bt, total = (B / unit).T, np.zeros(B.T.shape)  # scaling the thin B is cheaper than scaling X
        for D in deviations(X, origin, cells=2**21):
            Yt = Bt @ D.T - (Bt @ shift)[:, None]
            total += Yt @ D - np.outer(Yt.sum(axis=1), shift)
        return total.T / unit / (len(X) - 1)

    return times_C
