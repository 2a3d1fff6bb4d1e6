"""What becomes of a factor model's test and standard errors when the columns are not normal?

The estimates (cfa.py) are still right on average. But S is the mean of the rows' products zzᵀ, and with heavy
tails these vary more than normal theory supposes. So we measure how much they vary. With W = Σ⁻¹, a centred
row z pulls on the parameter a, whose slope is ∂Σ/∂a = uvᵀ + vuᵀ, with the force

    gₐ = 2 (uᵀWz)(vᵀWz)

Let B be the covariance of these pulls over the rows. For normal rows it is 2H. In general,

    the estimates' covariance = H⁻¹ B H⁻¹ / n                       the "sandwich"
    the mean of χ²            = ½ mean trace (W(zzᵀ − S))² − ½ trace(H⁻¹B)

The last is all the noise in S, less what the parameters absorb. For normal rows it comes to df. So χ² is
divided by c = that mean / df, which gives it the right mean again.

Satorra and Bentler (1994), Corrections to test statistics and standard errors in covariance structure analysis.
"""

from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Vector
from . import cfa


class Correction(NamedTuple):
    se: Vector  # for each cell
    mean_chi2: float  # if the model is true


def correct(model: cfa.Model, Z: Matrix, S: Matrix, x: Vector, H: Matrix) -> Correction:
    """For the centred rows Z, with covariance S, at the estimate x, where the curvature is H."""
    n, p = Z.shape
    at = cfa.implied(model, x)
    W, (U, V) = np.linalg.inv(at.Omega[:p, :p]), cfa.slopes(model.cells, at, p)
    mean_pull = 2 * (U * (W @ S @ W @ V)).sum(axis=0)
    B = np.zeros_like(H)
    for rows in blocks(n, len(mean_pull)):
        ZW = Z[rows] @ W
        pulls = (2 * (ZW @ U) * (ZW @ V) - mean_pull) @ model.K  # (rows, parameters)
        B += pulls.T @ pulls / n

    bread = cfa.inverse_curvature(H)
    variances = (bread @ B @ bread).diagonal() / n
    return Correction(np.sqrt(model.K @ variances), noise(Z, S, W) - np.vdot(bread, B) / 2)


def noise(Z: Matrix, S: Matrix, W: Matrix) -> float:
    """½ mean trace (W(zzᵀ − S))², which multiplies out to ½ (mean (zᵀWz)² − trace (WS)²)."""
    distances = ((Z @ W) * Z).sum(axis=1)
    return float(np.mean(distances**2) - np.trace(W @ S @ W @ S)) / 2


def mean_null_chi2(Z: Matrix, S: Matrix) -> float:
    """For the model with no correlations, whose parameters absorb the noise on the diagonal of S."""
    on_diagonal = np.sum(np.mean((Z**2 / S.diagonal()) ** 2, axis=0) - 1) / 2
    return noise(Z, S, np.diag(1 / S.diagonal())) - float(on_diagonal)
