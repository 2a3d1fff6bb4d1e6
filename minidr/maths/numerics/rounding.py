"""Which principal axes are real, and which are only rounding error?

Computers keep about 16 digits: ε ≈ 10⁻¹⁶. If λ₁ is the largest variance, then a variance λ is found

    by eigh, from ZᵀZ or ZZᵀ,   with relative error about ε λ₁/λ
    by the SVD, from Z,         with relative error about ε √(λ₁/λ)

So eigh, which is several times faster, has six correct digits, and some to spare, down to λ = 10⁻⁸ λ₁.
The data were rounded too, when they were stored, and no axis can be trusted below that noise.

Trefethen and Bau (1997), Numerical Linear Algebra, lecture 31.
"""

from typing import Any, NamedTuple

import numpy as np

from ..notation import EPSILON, Matrix, Vector
from .scaling import Scaling
from .spectrum import Axes, signs

EIGH_FLOOR = 1e-8


class Decomposition(NamedTuple):
    """PCA of a scaled table, by any route."""

    to_Z: Scaling  # centres and scales rows
    column_variances: Vector  # of Z
    axes: Axes
    route: str
    # Lets more rows be added later (large/streaming.py), where the route leaves one behind.
    digest: Any = None


def svd_floor(n: int, p: int) -> float:
    """The SVD's counterpart of EIGH_FLOOR. Errors in a sum of n terms grow like √n."""
    return (100 * EPSILON) ** 2 * max(n, p)


def storage_noise(X: Matrix, mean: Vector, variances: Vector) -> Vector:
    """The most variance that rounding can have added to each column of X: float32 has 7 digits, float64 16."""
    precision = float(np.finfo(X.dtype).eps) if X.dtype.kind == "f" else EPSILON
    return (precision / 2) ** 2 * (mean**2 + variances)  # a stored x is off by up to precision · |x| / 2


def real_axes(found: Decomposition, floor: float, noise: Vector) -> Decomposition:
    """With only the axes above floor · λ₁ and above the noise in X's columns, and with their signs settled."""
    (variances, V), (mean, unit) = found.axes, found.to_Z
    k = V.shape[1]  # there may be more variances than vectors
    is_real = variances > floor * variances[0]
    is_real[:k] &= variances[:k] > (noise / unit**2) @ V**2  # along v, noise has variance Σⱼ noiseⱼ vⱼ²
    V = V[:, is_real[:k]]
    undoable = Scaling(mean, np.where(np.isinf(unit), 1.0, unit))
    return found._replace(to_Z=undoable, axes=Axes(variances[is_real], V * signs(V)))
