"""With gaps or weights, how many complete and equal rows is a table worth to the test of a factor model?

The test takes n·F for a χ² on df degrees of freedom (goodness.py), so it expects F to be df / n on average.
Correlations from different sets of rows, or from unequal rows, are noisier. So we measure what F should
be on average, and call df / mean F the effective number of rows.

To first order, the error in R is a sum of independent parts Dᵢ, one from each standardised row z:

    Dᵢⱼₗ = (row i's share of the weight behind rⱼₗ) · (zⱼzₗ − rⱼₗ (zⱼ² + zₗ²) / 2)

The fit absorbs whatever a change in L or ψ can mimic. With W = Σ⁻¹, what the loadings cannot mimic is picked
out by M = W − WL(LᵀWL)⁻¹LᵀW. Then ψ takes its part, through d = diag(MDM), and that leaves

    mean F = ½ Σᵢ [ trace(MDᵢMDᵢ) − dᵢᵀ (M²)⁻¹ dᵢ ]        with M² taken cell by cell

Satorra and Bentler (1994), Corrections to test statistics and standard errors in covariance structure analysis.
"""

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Vector

ENOUGH_ROWS = 20_000  # a mean over this many evenly spaced rows is as good as one over them all


def mean_discrepancy(Z: Matrix, weights: Vector, R: Matrix, L: Matrix, psi: Vector) -> float:
    """The F to expect if the model is true. Z is standardised, with NaN in its gaps."""
    n, p = Z.shape
    W = np.linalg.inv(L @ L.T + np.diag(psi))
    M = W - W @ L @ np.linalg.pinv(L.T @ W @ L) @ L.T @ W
    absorbed = np.linalg.pinv(M**2, hermitian=True)
    known = ~np.isnan(Z)
    totals = (known.T * weights) @ known  # the weight behind each correlation

    chosen = np.linspace(0, n - 1, min(n, ENOUGH_ROWS)).round().astype(int)
    total = 0.0
    for block in blocks(len(chosen), p * p, cells=2**16):
        z, w = Z[chosen[block], :, None], weights[chosen[block], None, None]
        z_across = z.transpose(0, 2, 1)
        D = w / totals * (z * z_across - R * (z**2 + z_across**2) / 2)  # (rows, p, p)
        D[np.isnan(D)] = 0  # a row has no part in a pair that it lacks
        DM = D @ M
        d = (M * DM).sum(axis=1)
        total += np.vdot(DM, DM.transpose(0, 2, 1)) - np.vdot(d @ absorbed, d)
    return total / 2 * n / len(chosen)
