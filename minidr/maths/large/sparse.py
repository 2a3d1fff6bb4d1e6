"""PCA and CA of a sparse table, such as counts of words: how, when centring it would fill in every zero?

Both need the SVD of a table that is X but for a shift m and two scalings, a for rows and b for columns:

    Z = diag(a) (X − 1mᵀ) diag(b)

    PCA    m is the mean, a the root of each row's weight, and b one over each column's unit
    CA     X holds the rows' profiles, m their average c, a = √r and b = 1/√c

The Krylov method (krylov.py) needs only products with Z, and a product can be centred afterwards:
(X − 1mᵀ)B = XB − 1(mᵀB). So only the stored entries are ever read. X is in SciPy's compressed rows:
`data` holds the entries, `indices` their columns, and `indptr` where each row begins.

Berry (1992), Large-scale sparse singular value computations.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import ca
from ..ca import ColumnMap
from ..notation import Matrix, Vector, ratio
from ..numerics.rounding import Decomposition
from ..numerics.scaling import Scale, centring
from ..numerics.spectrum import Axes, eigen
from .blocks import blocks
from .krylov import exact_by_krylov

Sparse = Any
MAX_SIDE = 5_000  # for more than a few axes, which need the whole product of the shorter side
MAX_VALUES = 200_000_000  # in the axes
BLOCK = 4  # sparse products are slow, so a narrow block wastes least
TOLERANCE = 1e-8  # for ‖Av − λv‖ / λ. The error in λ is about its square


class Centred:
    """Z, known by its products."""

    def __init__(self, X: Sparse, m: Vector, a: Vector, b: Vector) -> None:
        self.X, self.m = without_offsets(X, m)
        self.by_columns = self.X  # see `leading_axes`
        self.a, self.b, self.shape = a[:, None], b[:, None], X.shape

    def times(self, B: Matrix) -> Matrix:
        B = np.ascontiguousarray(self.b * B)
        return self.a * (self.by_columns @ B - self.m @ B)

    def transposed_times(self, U: Matrix) -> Matrix:
        U = self.a * U
        return self.b * (self.X.T @ U - np.outer(self.m, np.ones(len(U)) @ U))


def by_pca(X: Sparse, k: int | None, scale: Scale, weights: Vector) -> Decomposition:
    """At least k principal axes."""
    X, n, w = X.astype(float, copy=False), len(weights), weights / weights.mean()
    mean, squares = mean_and_squares(X, w)
    ends = np.vstack([X.min(axis=0).toarray(), X.max(axis=0).toarray()]) if scale == "minmax" else mean
    to_Z, variances = centring(scale, ends, mean, np.sqrt(squares / (n - 1)))
    axes = leading_axes(Centred(X, mean, np.sqrt(w / (n - 1)), 1 / to_Z.unit), k)
    return Decomposition(to_Z, variances, axes, "eigh" if len(axes.variances) == min(X.shape) else "krylov")


def by_ca(N: Sparse, k: int | None) -> tuple[ColumnMap, Vector]:
    """At least k axes of a table of counts, and each column's squared distance from the origin."""
    X, totals = profiles(N)
    r = totals / totals.sum()
    c, squares = mean_and_squares(X, r)
    inertias, V = leading_axes(Centred(X, c, np.sqrt(r), ratio(np.ones_like(c), np.sqrt(c))), k)
    found = Axes(inertias, V).first(min(V.shape[1], int(np.sum(inertias > 1e-12))))
    sigma = np.sqrt(found.variances)
    return ca.column_map(sigma, found.V * sigma, c), ratio(squares, c**2)


def scores(X: Sparse, mean: Vector, V: Matrix) -> Matrix:
    """Y = (X − mean)V, centred after the product."""
    return Centred(X, mean, np.ones(X.shape[0]), np.ones(X.shape[1])).times(V)


def leading_axes(Z: Centred, k: int | None) -> Axes:
    """At least k of Z's σ², and k columns of V; or all. The work is done on Z's shorter side (principal.py)."""
    n, p = Z.shape
    most = min(min(n, p) if min(n, p) <= MAX_SIDE else MAX_SIDE // 10, MAX_VALUES // p)
    if min(k or p, n, p) > most:
        raise ValueError(
            f"So many axes of a sparse {n:,} × {p:,} matrix would be as large as a dense table."
            f" Pass a whole number for n_components, of at most {most}."
        )
    Z.by_columns = Z.X.tocsc()  # XB is twice as quick from this layout, and many products follow
    if n >= p:
        return _leading(lambda B: Z.transposed_times(Z.times(B)), p, n, k)
    squares, U = _leading(lambda B: Z.times(Z.transposed_times(B)), n, p, k)
    V = Z.transposed_times(U[:, :k])
    return Axes(squares, ratio(V, np.linalg.norm(V, axis=0)))


def _leading(times_A: Callable[[Matrix], Matrix], size: int, other_side: int, k: int | None) -> Axes:
    if k is None or size <= max(200, 10 * k):  # form A itself, a slab of its columns at a time
        identity = np.eye(size)
        return eigen(np.hstack([times_A(identity[:, columns]) for columns in blocks(size, other_side)]))
    axes = exact_by_krylov(times_A, size, k, 2000, BLOCK, TOLERANCE)
    # A block finds no more copies of one eigenvalue than it has columns. If it found that many, use a full one.
    if axes is None or np.any(axes.variances[BLOCK - 1 :] > (1 - 1e-8) * axes.variances[: 1 - BLOCK]):
        axes = exact_by_krylov(times_A, size, k, 2000, tolerance=TOLERANCE)
    if axes is None:
        raise np.linalg.LinAlgError("The axes did not converge: too many have nearly the same variance.")
    return axes


def without_offsets(X: Sparse, m: Vector) -> tuple[Sparse, Vector]:
    """The same X − 1mᵀ. A column with no zeros may be far from zero, and can be centred now, losing no digits."""
    is_full = np.bincount(X.indices, minlength=X.shape[1]) == X.shape[0]
    if not is_full.any():
        return X, m
    return with_entries(X, X.data - (m * is_full)[X.indices]), m * ~is_full


def mean_and_squares(X: Sparse, w: Vector) -> tuple[Vector, Vector]:
    """Each column's weighted mean, and its Σ w(x − mean)²: over its entries, and then over its zeros."""
    mean = X.T @ w / w.sum()
    deviations = mean[X.indices]
    np.subtract(X.data, deviations, out=deviations)
    is_stored = with_entries(X, np.ones(X.nnz, bool))
    stored_weight = is_stored.T @ w
    zeros_weight = np.where(stored_weight > (1 - 1e-12) * w.sum(), 0, w.sum() - stored_weight)
    shift = (with_entries(X, deviations).T @ w - zeros_weight * mean) / w.sum()  # lost to rounding
    deviations **= 2
    squares = with_entries(X, deviations).T @ w + zeros_weight * mean**2
    return mean + shift, (squares - w.sum() * shift**2).clip(0)


def profiles(N: Sparse) -> tuple[Sparse, Vector]:
    """Each row of counts divided by its total, and those totals."""
    totals = N @ np.ones(N.shape[1])
    return with_entries(N, ratio(N.data, np.repeat(totals, np.diff(N.indptr)))), totals


def with_entries(X: Sparse, data: Vector) -> Sparse:
    """A matrix with other values in the same places."""
    return type(X)((data, X.indices, X.indptr), shape=X.shape)
