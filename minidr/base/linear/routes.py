"""The routes to the principal axes that `principal_axes`, in minidr/pca.py, chooses between.

All give the same axes, except that "randomized" approximates them.
Those for large and sparse tables are in maths/large/.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from ...maths import eigen, pca
from ...maths.large import principal, sparse, streaming
from ...maths.large.moments import extremes, mean_and_sd
from ...maths.large.streaming import Digest
from ...maths.large.weighted import equivalent_rows
from ...maths.notation import Matrix, Vector
from ...maths.numerics.rounding import EIGH_FLOOR, Decomposition, real_axes, storage_noise, svd_floor
from ...maths.numerics.scaling import Scale, Scaling, centring, scaling
from ...maths.numerics.spectrum import Axes
from ...maths.pca import Components
from ..rows import Rows, plain_rows
from ..statistics.incomplete_rows import moments_of

Solver = Literal["auto", "eigh", "svd", "power", "jacobi", "randomized"]
ORDINARY_CELLS = 65_000  # beyond this, copies of the table no longer fit in the processor's cache
MAX_CELLS_BY_HAND, MAX_SIDE_BY_HAND = 1_000_000, 300  # for "power" and "jacobi"


class Centred(NamedTuple):
    """An ordinary table, ready for the textbook."""

    Z: Matrix  # centred and scaled
    X: Matrix  # as it was given
    scale: Scale
    to_Z: Scaling
    column_variances: Vector  # of Z
    lost_digits: Vector  # what rounding took off the mean

    def without_rounding(self, components: Components, route: str) -> Decomposition:
        """What a route found in Z, without the axes that are only rounding error."""
        found = Decomposition(
            self.to_Z, self.column_variances, Axes(components.variances, components.V), route
        )
        return _real_part(self.X, found, self.scale, self.lost_digits)


def by_hand(Z: Matrix, k: int | None, solver: Solver) -> Components:
    """With one of the solvers in maths/eigen.py, which show what eigh and the SVD do inside."""
    svd = (
        partial(eigen.svd_by_power, k=k and min(k, Z.shape[1])) if solver == "power" else eigen.svd_by_jacobi
    )
    return eigen.pca(Z, svd)


def of_digest(rows: Digest, scale: Scale) -> Decomposition:
    """For rows that came in batches, or that were too many for the SVD."""
    if scale == "minmax" and np.isnan(rows.extremes).any():
        raise ValueError('The earlier rows were not fitted with scale="minmax". Start a new model.')
    return real_axes(principal.by_digest(rows, scale), svd_floor(rows.n, len(rows.origin)), rows.noise)


def require_axes_kept(rows: Digest, scale: Scale, n_components: Any) -> None:
    """Raise an error if some of the axes that are now asked for are there, but too blurred by rounding to be used."""
    clear, exact = (of_digest(d, scale).axes.V.shape[1] for d in (rows, rows._replace(noise=0 * rows.noise)))
    if clear < (min(n_components, exact) if isinstance(n_components, int | np.integer) else exact):
        raise ValueError(
            "The earlier fit lost, to rounding, some axes that the new options need. Start a new model, and give"
            " it every batch through partial_fit."
        )


def of_incomplete(rows: Rows, scale: Scale) -> Decomposition:
    """For rows with missing values: EM estimates the digest that the complete table would have had."""
    mean, root = moments_of(rows)
    noise = storage_noise(rows.numbers, mean, np.sum(root**2, axis=0))
    digest = Digest(rows.n, mean, 0 * mean, np.sqrt(rows.n) * root, extremes(rows.numbers), noise)
    return of_digest(digest, scale)._replace(digest=None)


def is_ordinary(X: Matrix, solver: Solver) -> bool:
    n, p = X.shape
    if solver not in ("power", "jacobi"):
        fits_C = p <= max(n, 100) or solver == "svd"  # C is p × p, which is too large for a wide table
        return n * p <= ORDINARY_CELLS and fits_C and solver != "randomized"
    if n * p > MAX_CELLS_BY_HAND or min(n, p) > MAX_SIDE_BY_HAND:
        raise ValueError(
            f'solver="{solver}" is written to be read, and a table of {n:,} × {p:,} is too large for it. The limit'
            f" is {MAX_CELLS_BY_HAND:,} cells, with at most {MAX_SIDE_BY_HAND} rows or at most {MAX_SIDE_BY_HAND}"
            ' columns. Use solver="auto".'
        )
    return True


def centred(X: Matrix, scale: Scale) -> Centred:
    first = X[0].astype(float)  # measuring from a real row keeps a constant exact, and a huge offset harmless
    Z = X - first
    shift = np.ones(len(Z)) @ Z / len(Z)
    Z -= shift
    mean, sd = first + shift, np.sqrt(np.einsum("ij,ij->j", Z, Z) / (len(Z) - 1))
    to_Z, column_variances = centring(scale, X, mean, sd)
    Z *= 1 / to_Z.unit
    return Centred(Z, X, scale, to_Z, column_variances, shift - (mean - first))


def of_large(
    X: Matrix, k: int | None, scale: Scale, solver: Solver, fraction: float, seed: int | None
) -> Decomposition:
    """For a table that is too large for the processor's cache, and so is read a block at a time."""
    k = k and min(k, *X.shape)
    if solver == "randomized":
        if k is None:
            raise ValueError('solver="randomized" needs a whole number for n_components.')
        return _real_part(X, principal.by_random_projection(X, k, scale, np.random.default_rng(seed)), scale)
    if solver != "svd":
        quick = principal.by_krylov(X, k, scale) if solver == "auto" and k else None
        found = _real_part(X, quick or principal.by_eigh(X, k, scale), scale)
        if solver == "eigh" or has_enough(found, len(X), k, fraction):
            return found
    return of_digest(streaming.digest(X), scale)


def of_sparse(rows: Rows, k: int | None, scale: Scale, solver: Solver, fraction: float) -> Decomposition:
    if solver in ("svd", "power", "jacobi"):
        raise ValueError(f"solver={solver!r} needs a dense table. Leave it out, or pass X.toarray().")
    X = rows.numbers
    found = sparse.by_pca(X, k or (8 if fraction < 1 else None), scale, rows.w)
    asked = found.axes.V.shape[1]
    are_too_few = found.axes.variances[:asked].sum() < fraction * found.column_variances.sum()
    if fraction < 1 and asked < min(X.shape) and are_too_few:
        # Twice as many, until they hold it.
        return of_sparse(rows, 2 * asked, scale, solver, fraction)
    return _real_part(X, found, None)._replace(digest=None)


def of_weighted(
    X: Matrix, weights: Vector, scale: Scale, solve_plain: Callable[..., Decomposition]
) -> Decomposition:
    """Solve a plain table that has the same mean and covariance."""
    if scale != "minmax":
        return solve_plain(plain_rows(equivalent_rows(X, weights)), scale=scale)._replace(digest=None)
    to_range = scaling(scale, X[:], *mean_and_sd(X))  # the plain table would have other extremes
    found = of_weighted(to_range.apply(X[:]), weights, None, solve_plain)
    return found._replace(to_Z=Scaling(to_range.undo(found.to_Z.origin), to_range.unit))


def _real_part(
    X: Matrix, found: Decomposition, scale: Scale, lost_digits: Vector | float = 0
) -> Decomposition:
    """Without the axes that are only rounding error. If all the axes are in hand, it keeps a digest."""
    (n, p), (variances, V), mean = X.shape, found.axes, found.to_Z.origin
    unit = np.where(found.column_variances > 0, found.to_Z.unit, 0)
    noise = storage_noise(X, mean, found.column_variances * unit**2)
    floor = svd_floor(n, p) if found.route in ("svd", "power", "jacobi") else EIGH_FLOOR
    if n > p and V.shape[1] == p:
        root = np.sqrt(n - 1) * pca.loadings(variances, V).T * unit  # since C = LLᵀ
        bounds = extremes(X) if scale == "minmax" else np.full((2, p), np.nan)
        blur = floor * variances[0] * unit**2  # what this route could not see, later batches cannot either
        found = found._replace(digest=Digest(n, mean, np.zeros(p) + lost_digits, root, bounds, noise + blur))
    return real_axes(found, floor, noise)


def has_enough(found: Decomposition, n: int, k: int | None, fraction: float) -> bool:
    variances = found.axes.variances
    possible = min(n - 1, int(np.count_nonzero(found.column_variances)))
    has_k = len(variances) >= min(k or possible, possible)
    return has_k or (fraction < 1 and variances.sum() >= fraction * found.column_variances.sum())
