"""How many dimensions do the correlations R hold, and are they worth factoring at all?

Parallel analysis: even unrelated columns give some eigenvalues above 1, by chance. Keep components
while their eigenvalue beats that of 95% of random tables of the same size.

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


def chance_eigenvalues(n: int, p: int, draws: int, rng: np.random.Generator) -> Matrix:
    """The eigenvalues of the correlations of random normal tables, (draws, min(p, n − 1)), largest first.

    No n × p table is drawn. Its scatter would be TTᵀ for a triangular T with normal entries below the
    diagonal and √χ² entries on it (Bartlett's decomposition), so we draw T, whatever the size of n.
    """
    rank = min(p, n - 1)
    values = np.empty((draws, rank))
    for draw in range(draws):
        T = np.tril(rng.standard_normal((p, rank)), -1)
        np.fill_diagonal(T, np.sqrt(rng.chisquare(n - 1 - np.arange(rank))))
        T /= np.linalg.norm(T, axis=1, keepdims=True)  # unit rows make TTᵀ a correlation matrix
        values[draw] = np.linalg.eigvalsh(T.T @ T)[::-1]  # TᵀT has the same eigenvalues, and is no larger
    return values


def count_above(eigenvalues: Vector, thresholds: Vector) -> int:
    """How many eigenvalues come before the first that fails to beat its threshold."""
    return int(np.cumprod(eigenvalues > thresholds).sum())


def average_partials(R: Matrix) -> Vector:
    """Velicer's criterion with 0, 1, 2, … components removed, for as long as every column has variance left."""
    variances, V = eigen(R)
    L = loadings(variances.clip(0), V)
    p, left, averages = len(R), R.copy(), []
    for a in range(p - 1):
        if left.diagonal().min() < 1e-10:
            break
        weights = 1 / left.diagonal()  # a squared partial correlation is left²ⱼₗ / (leftⱼⱼ leftₗₗ)
        averages.append((weights @ left**2 @ weights - p) / (p * (p - 1)))
        left -= np.outer(L[:, a], L[:, a])
    return np.array(averages)


def sampling_adequacy(R: Matrix) -> tuple[float, Vector]:
    """KMO overall, and for each column. Partial correlations are the rescaled entries of −R⁻¹."""
    r2 = (R**2).sum(axis=0) - 1
    q2 = (correlation(np.linalg.inv(R)) ** 2).sum(axis=0) - 1
    return float(r2.sum() / (r2.sum() + q2.sum())), r2 / (r2 + q2)


def sphericity(R: Matrix, n: int) -> ChiSquareTest:
    """Bartlett's test."""
    p = len(R)
    return chi_square_test(-(n - 1 - (2 * p + 5) / 6) * np.linalg.slogdet(R)[1], p * (p - 1) // 2)
