"""How many dimensions do the correlations R hold, and are they worth factoring at all?

The usual answer is parallel analysis (parallel.py). Here are a second rule, and two checks.

Minimum average partial (MAP): remove k components from R, and average the squares of the partial
correlations that are left. That falls while shared variance is being removed, and rises after.

Kaiser–Meyer–Olkin: if a few factors lie behind the columns, two columns' correlation r should shrink
to a small partial correlation q once the others are held fixed. KMO = Σr² / (Σr² + Σq²), off the diagonal.

Bartlett's test that R = I:   χ² = −(n − 1 − (2p + 5)/6) log |R|   on p(p − 1)/2 degrees of freedom.

Zwick and Velicer (1986), Comparison of five rules for determining the number of components to retain.
"""

import numpy as np

from ..notation import Matrix, Vector
from ..numerics.distributions import ChiSquareTest, chi_square_test
from ..numerics.spectrum import eigen
from ..pca import loadings
from .correlation import correlation


def average_partials(R: Matrix) -> Vector:
    """Velicer's criterion with 0, 1, 2, … components removed, until 100 past its lowest or a column is used up."""
    variances, V = eigen(R)
    L = loadings(variances.clip(0), V)
    p, left = len(R), R.copy()
    averages: list[float] = []
    for a in range(p - 1):
        if left.diagonal().min() < 1e-10:
            break
        weights = 1 / left.diagonal()  # a squared partial correlation is left²ⱼₗ / (leftⱼⱼ leftₗₗ)
        averages.append((weights @ left**2 @ weights - p) / (p * (p - 1)))
        if a == np.argmin(averages) + 100:
            break
        left -= np.outer(L[:, a], L[:, a])
    return np.array(averages)


def sampling_adequacy(R: Matrix) -> tuple[float, Vector]:
    """KMO overall, and for each column. Partial correlations are the rescaled entries of −R⁻¹."""
    r2 = (R**2).sum(axis=0) - 1
    q2 = (correlation(np.linalg.inv(R)) ** 2).sum(axis=0) - 1
    return float(r2.sum() / (r2.sum() + q2.sum())), r2 / (r2 + q2)


def sphericity(R: Matrix, n: float) -> ChiSquareTest:
    """Bartlett's test."""
    p = len(R)
    return chi_square_test(-(n - 1 - (2 * p + 5) / 6) * np.linalg.slogdet(R)[1], p * (p - 1) // 2)
