"""Rotate principal axes, and find them again. The mathematics is in maths/factors/rotations.py."""

import numpy as np

from ...maths import pca
from ...maths.factors import rotations
from ...maths.notation import Matrix, Vector
from ...maths.numerics.spectrum import signs


def rotated(
    variances: Vector, V: Matrix, rotation: rotations.Rotation, notes: list[str]
) -> tuple[Vector, Matrix, Matrix]:
    """The variances and axes after the rotation, and the correlations Φ between their scores."""
    L, Phi, converged = rotations.rotate(pca.loadings(variances, V), rotation)
    if not converged:
        notes.append(f"The {rotation} rotation did not converge. Try fewer components.")
    variances = rotations.factor_variances(L, Phi)
    if variances.min() <= 0:
        raise ValueError(
            f"The {rotation} rotation made some components nearly the same. Keep fewer components,"
            ' or use rotation="varimax".'
        )
    return variances, L / np.sqrt(variances), Phi


def unrotated(L: Matrix, Phi: Matrix) -> Matrix:
    """The principal axes V behind rotated loadings. The covariances that were kept, LΦLᵀ, are still VΛVᵀ."""
    V = np.linalg.svd(L @ np.linalg.cholesky(Phi), full_matrices=False)[0]
    return V * signs(V)
