"""How can an exploratory factor model be tested, if its correlations come from gappy or weighted rows?

Such correlations are noisier than those of n plain rows, so n·F (goodness.py) would reject true models.
Instead we measure the noise, and ask how the misfit compares with it.

The fit absorbs any error E in R that a change in L or ψ can mimic. With W = Σ⁻¹, what the loadings cannot
mimic is picked out by M = W − WL(LᵀWL)⁻¹LᵀW. Then ψ takes its part, through d = diag(MEM), which leaves

    q(E) = ½ [ trace(MEME) − dᵀ (M²)⁻¹ d ]        with M² taken cell by cell

For a small error, q is F. The error is nearly a sum of independent parts Dᵢ, one from each standardised row z:

    Dᵢⱼₗ = (row i's share of the weight behind rⱼₗ) · (zⱼzₗ − rⱼₗ (zⱼ² + zₗ²) / 2)

If the model is true, then the mean of q(R − Σ) is the sum of the q(Dᵢ). So this has a χ²'s mean, df:

    χ² = df · q(R − Σ) / Σᵢ q(Dᵢ)

Satorra and Bentler (1994), Corrections to test statistics and standard errors in covariance structure analysis.
"""

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Vector
from .efa import degrees_of_freedom

ENOUGH_ROWS = 20_000  # a mean over this many evenly spaced rows is as good as one over them all


def scaled_chi2(Z: Matrix, weights: Vector, R: Matrix, L: Matrix, psi: Vector) -> float:
    """Z is standardised, with NaN in its gaps."""
    n, p = Z.shape
    Sigma = L @ L.T + np.diag(psi)
    W = np.linalg.inv(Sigma)
    M = W - W @ L @ np.linalg.pinv(L.T @ W @ L) @ L.T @ W
    absorbed = np.linalg.pinv(M**2, hermitian=True)

    def q(E: Matrix) -> float:
        """Summed over a stack of errors, (errors, p, p)."""
        EM = E @ M
        d = (M * EM).sum(axis=1)
        return float(np.vdot(EM, EM.transpose(0, 2, 1)) - np.vdot(d @ absorbed, d)) / 2

    known = ~np.isnan(Z)
    totals = (known.T * weights) @ known  # the weight behind each correlation
    chosen = np.linspace(0, n - 1, min(n, ENOUGH_ROWS)).round().astype(int)
    noise = 0.0
    for block in blocks(len(chosen), p * p, cells=2**16):
        z, w = Z[chosen[block], :, None], weights[chosen[block], None, None]
        z_across = z.transpose(0, 2, 1)
        D = w / totals * (z * z_across - R * (z**2 + z_across**2) / 2)  # (rows, p, p)
        D[np.isnan(D)] = 0  # a row has no part in a pair that it lacks
        noise += q(D) * n / len(chosen)
    return degrees_of_freedom(*L.shape) * q((R - Sigma)[None]) / noise
