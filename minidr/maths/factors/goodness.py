"""How well does a model's covariance matrix Σ fit the observed one, S?

S is C, but divided by n. For normal data, the likelihood is highest where this number is lowest:

    F = log|Σ| − log|S| + trace(SΣ⁻¹) − p          0 when Σ = S, and positive otherwise

If the model is true, about n·F is a χ² whose degrees of freedom, df, are the distinct cells of S
less the model's parameters. With many rows even a trifling misfit fails that test, so we also ask
how large the excess χ² − df is: per row, and beside that of a null model with no correlations.

    RMSEA = √(excess / (df · n))                           root mean square error of approximation
    CFI   = 1 − excess / null excess                       comparative fit index
    TLI   = 1 − (excess / df) / (null excess / null df)    Tucker–Lewis index, which rewards a simple model
    SRMR  = the standardised root mean square residual, over the distinct cells of S − Σ

A good fit has RMSEA below 0.06, CFI and TLI above 0.95, and SRMR below 0.08.

Hu and Bentler (1999), Cutoff criteria for fit indexes in covariance structure analysis.
"""

import numpy as np

from ..notation import Matrix
from ..numerics.distributions import ChiSquareTest, noncentrality


def discrepancy(S: Matrix, Sigma: Matrix) -> tuple[float, Matrix]:
    """F, and Σ⁻¹. Raises LinAlgError if Σ could not be a covariance matrix."""
    root = np.linalg.cholesky(Sigma)  # triangular, so its determinant is the product of its diagonal
    inverse_root = np.linalg.inv(root)
    W = inverse_root.T @ inverse_root
    log_ratio = 2 * np.log(root.diagonal() / np.linalg.cholesky(S).diagonal()).sum()
    return float(log_ratio + np.vdot(S, W) - len(S)), W


def null_discrepancy(S: Matrix) -> float:
    """F for the null model, whose Σ is the diagonal of S."""
    return discrepancy(S, np.diag(S.diagonal()))[0]


def rmsea(test: ChiSquareTest, n: float) -> float:
    return float(np.sqrt(max(test.chi2 - test.df, 0) / (test.df * n))) if test.df else 0.0


def rmsea_interval(test: ChiSquareTest, n: int) -> tuple[float, float]:
    """90% limits: the true excesses that would put the observed χ² at their 95th and 5th percentiles."""
    if not test.df:
        return 0.0, 0.0
    low, high = np.sqrt(noncentrality(test.chi2, test.df, np.array([0.95, 0.05])) / (test.df * n))
    return float(low), float(high)


def cfi(excess: float, null_excess: float) -> float:
    return 1 - excess / max(excess, null_excess) if excess > 1e-9 else 1.0


def tli(test: ChiSquareTest, null: ChiSquareTest) -> float:
    return 1 - (test.chi2 / test.df - 1) / (null.chi2 / null.df - 1) if test.df and null.df else 1.0


def srmr(S: Matrix, Sigma: Matrix) -> float:
    sd = np.sqrt(S.diagonal())
    residuals = (S - Sigma) / np.outer(sd, sd)
    return float(np.sqrt(np.mean(residuals[np.tri(len(S), dtype=bool)] ** 2)))


def log_likelihood(S: Matrix, F: float, n: int) -> float:
    """Of n normal rows, where S divides by n."""
    return float(-n / 2 * (F + np.linalg.slogdet(S)[1] + len(S) * (1 + np.log(2 * np.pi))))
