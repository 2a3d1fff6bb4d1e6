"""Which route to the principal axes is fast, and still right for every axis that it returns?

Computers keep about 16 digits: ε ≈ 10⁻¹⁶. If λ₁ is the largest variance, then a variance λ is found

    by eigh, from ZᵀZ or ZZᵀ,   with relative error about ε λ₁/λ
    by the SVD, from Z,         with relative error about ε √(λ₁/λ)

So eigh, which is several times faster, has six correct digits, and some to spare, down to λ = 10⁻⁸ λ₁.
We try it first, and turn to the SVD only if an axis that was asked for lies below that line. For a few
axes of a table that is large both ways, a Krylov method (linalg.py) is as accurate as eigh, and goes first.

Trefethen and Bau (1997), Numerical Linear Algebra, lecture 31.
"""

from collections.abc import Callable
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from .. import pca
from ..notation import EPSILON, Matrix, Vector, precision_of
from ..numerics.scaling import Scale, Scaling, is_constant, scaling
from ..numerics.spectrum import Axes, signs
from .krylov import exact_by_krylov, krylov_estimates
from .moments import deviations, extremes, mean_and_covariance, mean_and_sd
from .streaming import Digest, digest

Solver = Literal["auto", "eigh", "svd", "randomized"]
EIGH_FLOOR = 1e-8


class Solution(NamedTuple):
    to_Z: Scaling  # centres and scales rows
    column_variances: Vector  # of Z
    axes: Axes  # only those that stand clear of rounding error
    route: str
    digest: Digest | None = None  # lets more rows be added later, where the route leaves one behind

    def first(self, k: int) -> Axes:
        return Axes(self.axes.variances[:k], self.axes.V[:, :k])


def solve(X: Matrix, k: int | None = None, scale: Scale = None, fraction: float = 1.0) -> Solution:
    """The first k principal axes of X, or enough to hold a fraction of the variance, or all there are."""
    tries = min(X.shape) // (10 * (k + 10)) if k else 0  # the Krylov steps that cost less than forming C
    quick = by_krylov(X, k, scale, tries) if k and tries >= 8 else None
    if quick is None:
        quick = by_eigh(X, k, scale)
    found = quick.axes.variances
    possible = min(len(X) - 1, int(np.count_nonzero(quick.column_variances)))
    has_k = len(found) >= min(k or possible, possible)
    has_fraction = fraction < 1 and found.sum() >= fraction * quick.column_variances.sum()
    return quick if has_k or has_fraction else by_svd(digest(X), scale)


def by_eigh(X: Matrix, k: int | None, scale: Scale) -> Solution:
    """Decompose the smaller of ZᵀZ and ZZᵀ."""
    n, p = X.shape
    if n >= p:
        mean, C = mean_and_covariance(X)
        to_Z, variances = _centring(scale, X, mean, np.sqrt(np.diag(C)))
        C /= np.outer(to_Z.unit, to_Z.unit)  # scaling C costs p²; scaling X would cost n·p
        axes = pca.axes_by_eigh(C, k)
    else:
        to_Z, variances = _centring(scale, X, *mean_and_sd(X))
        axes = pca.axes_by_gram(X, to_Z, k)
    solution = _tidy(Solution(to_Z, variances, axes, "eigh"), EIGH_FLOOR, precision_of(X))
    if n > p and axes.V.shape[1] == p:  # every axis is in hand
        return solution._replace(digest=_digest_of(X, solution, scale))
    return solution


def by_svd(rows: Digest, scale: Scale) -> Solution:
    """Take the SVD of the digest's root T, which has the same axes as the centred rows."""
    sd = np.linalg.norm(rows.root, axis=0) / np.sqrt(rows.n - 1)
    to_Z, variances = _centring(scale, rows.extremes, rows.origin + rows.shift, sd)
    axes = pca.axes_by_svd(rows.root / to_Z.unit, rows.n)
    floor = (100 * EPSILON) ** 2 * max(rows.n, len(sd))  # errors in a sum of n terms grow like √n
    return _tidy(Solution(to_Z, variances, axes, "svd", rows), floor, rows.precision)


def by_krylov(X: Matrix, k: int, scale: Scale, tries: int) -> Solution | None:
    """k exact axes from a few products with C (linalg.py), or None if those were not enough."""
    to_Z, variances = _centring(scale, X, *mean_and_sd(X))
    axes = exact_by_krylov(_times_C(X, to_Z, variances), X.shape[1], k, tries)
    if axes is None:
        return None
    return _tidy(Solution(to_Z, variances, axes, "krylov"), EIGH_FLOOR, precision_of(X))


def by_random_projection(X: Matrix, k: int, scale: Scale, rng: np.random.Generator) -> Solution:
    """The same, but take the seventh estimate, exact or not."""
    to_Z, variances = _centring(scale, X, *mean_and_sd(X))
    estimates = krylov_estimates(_times_C(X, to_Z, variances), X.shape[1], k, rng)
    axes, _ = list(islice(estimates, 7))[-1]
    return _tidy(Solution(to_Z, variances, axes, "randomized"), EIGH_FLOOR, precision_of(X))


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


def _digest_of(X: Matrix, solution: Solution, scale: Scale) -> Digest:
    """With every axis in hand, C = LLᵀ, so √(n − 1) Lᵀ is a root of ZᵀZ that costs nothing more."""
    n, p = X.shape
    mean, unit = solution.to_Z
    T = np.sqrt(n - 1) * pca.loadings(solution.axes).T * unit
    bounds = extremes(X) if scale == "minmax" else np.zeros((2, p))
    return Digest(n, mean, np.zeros(p), T, bounds, precision_of(X))


def _centring(scale: Scale, X: Matrix, mean: Vector, sd: Vector) -> tuple[Scaling, Vector]:
    """The map from X to Z, and the variances of Z's columns. An infinite unit silences a constant column."""
    unit = np.where(
        is_constant(mean, sd), np.inf, scaling(scale, extremes(X) if scale == "minmax" else X, mean, sd).unit
    )
    return Scaling(mean, unit), (sd / unit) ** 2


def _tidy(solution: Solution, floor: float, precision: float) -> Solution:
    """Fix the signs, and drop axes that hold only rounding error: the solver's, or the stored data's."""
    to_Z, column_variances, (variances, V), *_ = solution
    found = V.shape[1]
    # A stored x is off by up to precision · |x| / 2. Along v, such errors have variance up to Σⱼ noiseⱼ vⱼ².
    cell_noise = precision**2 / 4 * ((to_Z.origin / to_Z.unit) ** 2 + column_variances)  # (p,)
    is_real = variances > floor * variances[0]
    is_real[:found] &= variances[:found] > cell_noise @ V**2
    V = V[:, is_real[:found]]
    undoable = Scaling(to_Z.origin, np.where(np.isinf(to_Z.unit), 1.0, to_Z.unit))
    return solution._replace(to_Z=undoable, axes=Axes(variances[is_real], V * signs(V)))
