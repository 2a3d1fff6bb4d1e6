"""Which route to the principal axes suits a table?

A table of ordinary size goes to maths/pca.py: to `by_eigh`, and then to `by_svd` only if an axis that
was asked for is too small for eigh (numerics/rounding.py). A larger one goes to maths/large/.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ...maths import eigen, pca
from ...maths.large import principal, streaming
from ...maths.large.moments import extremes, mean_and_sd
from ...maths.large.streaming import Digest
from ...maths.notation import Matrix, Vector
from ...maths.numerics.rounding import EIGH_FLOOR, Decomposition, real_axes, storage_noise, svd_floor
from ...maths.numerics.scaling import Scale, Scaling, centring, scaling
from ...maths.numerics.spectrum import Axes
from ...maths.numerics.weighting import equivalent_rows

Solver = Literal["auto", "eigh", "svd", "power", "jacobi", "randomized"]
ORDINARY_CELLS = 1_000_000  # beyond this, copying the table costs more than multiplying it
MAX_SIDE_BY_HAND = 300  # for "power" and "jacobi", whose time grows with its square


class Solution(NamedTuple):
    to_Z: Scaling  # centres and scales rows
    column_variances: Vector  # of Z
    axes: Axes  # only those that stand clear of rounding error
    route: str
    digest: Digest | None  # lets more rows be added later, where the route leaves one behind


def solve(
    X: Matrix,
    k: int | None,
    scale: Scale = None,
    solver: Solver = "auto",
    fraction: float = 1.0,
    seed: int | None = 0,
    weights: Vector | None = None,
) -> Solution:
    """The first k principal axes of X, or enough to hold a fraction of the variance, or all there are."""
    if weights is not None:
        return _weighted(
            X[:], weights, scale, partial(solve, k=k, solver=solver, fraction=fraction, seed=seed)
        )
    if solver == "auto":
        quick = _by_eigh(X, k, scale, may_skip_C=True)
        return quick if _has_enough(quick, len(X), k, fraction) else _by_svd(X, scale)
    if solver == "eigh":
        return _by_eigh(X, k, scale)
    if solver == "svd":
        return _by_svd(X, scale)
    if solver == "randomized":
        if k is None:
            raise ValueError('solver="randomized" needs a whole number for n_components.')
        found = principal.by_random_projection(X, k, scale, np.random.default_rng(seed))
        return _solution(X, found, scale, solver)
    _require_small(X, solver)
    svd = partial(eigen.svd_by_power, k=k) if solver == "power" else eigen.svd_by_jacobi
    return _ordinary(X, scale, partial(eigen.pca, svd=svd), solver)


def from_digest(rows: Digest, scale: Scale) -> Solution:
    """For rows that came in batches, or that were too many for the SVD."""
    if scale == "minmax" and np.isnan(rows.extremes).any():
        raise ValueError('The earlier rows were not fitted with scale="minmax". Start a new model.')
    found = principal.by_digest(rows, scale)
    return without_rounding(found, svd_floor(rows.n, len(rows.origin)), rows.noise, "svd", rows)


def _weighted(X: Matrix, weights: Vector, scale: Scale, solve_plain: Callable[..., Solution]) -> Solution:
    """Solve a plain table that has the same mean and covariance."""
    if scale != "minmax":
        return solve_plain(equivalent_rows(X, weights), scale=scale)._replace(digest=None)
    to_range = scaling(scale, X, *mean_and_sd(X))  # the plain table would have other extremes
    solution = _weighted(to_range.apply(X), weights, None, solve_plain)
    return solution._replace(to_Z=Scaling(to_range.undo(solution.to_Z.origin), to_range.unit))


def _by_eigh(X: Matrix, k: int | None, scale: Scale, may_skip_C: bool = False) -> Solution:
    n, p = X.shape
    if n * p <= ORDINARY_CELLS and p <= max(n, 100):  # C is p × p, which is too large for a wide table
        return _ordinary(X, scale, pca.by_eigh, "eigh")
    if may_skip_C and k and (found := principal.by_krylov(X, k, scale)):
        return _solution(X, found, scale, "krylov")
    return _solution(X, principal.by_eigh(X, k, scale), scale, "eigh")


def _by_svd(X: Matrix, scale: Scale) -> Solution:
    if len(X) * X.shape[1] <= ORDINARY_CELLS:
        return _ordinary(X, scale, pca.by_svd, "svd")
    return from_digest(streaming.digest(X), scale)


def _ordinary(X: Matrix, scale: Scale, method: Callable[[Matrix], pca.Components], route: str) -> Solution:
    """Scale the table, and hand it to the textbook."""
    X = X[:]
    first = X[0].astype(float)  # measuring from a real row keeps a constant exact, and a huge offset harmless
    Z = X - first
    shift = np.ones(len(Z)) @ Z / len(Z)
    Z -= shift
    mean, sd = first + shift, np.sqrt(np.einsum("ij,ij->j", Z, Z) / (len(Z) - 1))
    to_Z, column_variances = centring(scale, X, mean, sd)
    Z *= 1 / to_Z.unit
    _, variances, V = method(Z)
    lost_digits = shift - (mean - first)
    return _solution(X, Decomposition(to_Z, column_variances, Axes(variances, V)), scale, route, lost_digits)


def _solution(
    X: Matrix, found: Decomposition, scale: Scale, route: str, shift: Vector | None = None
) -> Solution:
    """Judge the axes against rounding error, and if all are in hand, keep a digest."""
    (n, p), (variances, V) = X.shape, found.axes
    mean, unit = found.to_Z.origin, np.where(found.column_variances > 0, found.to_Z.unit, 0)
    noise = storage_noise(X, mean, found.column_variances * unit**2)
    floor = svd_floor(n, p) if route in ("svd", "power", "jacobi") else EIGH_FLOOR
    digest = None
    if n > p and V.shape[1] == p:
        root = np.sqrt(n - 1) * pca.loadings(variances, V).T * unit  # since C = LLᵀ
        bounds = extremes(X) if scale == "minmax" else np.full((2, p), np.nan)
        blur = floor * variances[0] * unit**2  # what this route could not see, later batches cannot either
        digest = Digest(n, mean, np.zeros(p) if shift is None else shift, root, bounds, noise + blur)
    return without_rounding(found, floor, noise, route, digest)


def without_rounding(
    found: Decomposition, floor: float, noise: Vector, route: str, digest: Digest | None
) -> Solution:
    mean, unit = found.to_Z
    axes = real_axes(found.axes, floor, noise / unit**2)
    undoable = Scaling(mean, np.where(np.isinf(unit), 1.0, unit))
    return Solution(undoable, found.column_variances, axes, route, digest)


def _has_enough(solution: Solution, n: int, k: int | None, fraction: float) -> bool:
    found = solution.axes.variances
    possible = min(n - 1, int(np.count_nonzero(solution.column_variances)))
    has_k = len(found) >= min(k or possible, possible)
    return has_k or (fraction < 1 and found.sum() >= fraction * solution.column_variances.sum())


def _require_small(X: Matrix, solver: str) -> None:
    n, p = X.shape
    if n * p > ORDINARY_CELLS or min(n, p) > MAX_SIDE_BY_HAND:
        raise ValueError(
            f'solver="{solver}" is written to be read, and a table of {n:,} × {p:,} is too large for it. The limit'
            f" is {ORDINARY_CELLS:,} cells, with at most {MAX_SIDE_BY_HAND} rows or at most {MAX_SIDE_BY_HAND}"
            ' columns. Use solver="auto".'
        )
