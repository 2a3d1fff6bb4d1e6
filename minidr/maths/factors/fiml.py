"""Full information maximum likelihood (FIML): how can every known cell count, and no missing one?

If rows are normal, with mean μ and covariance Σ, then so are the known cells (o) of any one row. The
likelihood is the product of those cells' densities. Its maximum is right even if the chance of a gap
depends on the row's other answers, which is not so for dropping rows, or for pairwise correlations.

The EM algorithm (em.py) finds that maximum, since each of its rounds raises the likelihood. With K = Σ⁻¹,
a row's missing cells (m), and d = x − μ for the row once it is filled,

    dₒᵀ Σₒₒ⁻¹ dₒ = dᵀKd        and        log|Σₒₒ| = log|Σ| + log|Kₘₘ|

The likelihood's slope is that of the complete table's, taken at EM's S. But its curvature is less, since
the fills move with the parameters. So standard errors come from differences of the slope.

Dempster, Laird and Rubin (1977), Maximum likelihood from incomplete data via the EM algorithm.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import em
from ..notation import Matrix, Vector


class Estimate(NamedTuple):
    mean: Vector
    Sigma: Matrix
    log_likelihood: float
    converged: bool


def log_likelihood(X: Matrix, model: em.Normal) -> float:
    """Of the known cells."""
    K, D = np.linalg.inv(model.Sigma), em.fill(X, em.with_every_axis(model)) - model.mean
    log_determinants = len(X) * np.linalg.slogdet(model.Sigma)[1]
    for _, patterns, which in em.group_gaps(X):
        log_determinants += np.linalg.slogdet(K[patterns[:, :, None], patterns[:, None, :]])[1][which].sum()
    n_known = np.count_nonzero(~np.isnan(X))
    return float(-(n_known * np.log(2 * np.pi) + log_determinants + np.vdot(D.T @ D, K)) / 2)


def likeliest(X: Matrix, mean: Vector, Sigma: Matrix, fit: Callable[[Matrix], Matrix]) -> Estimate:
    """From this start. `fit` takes S to the model's Σ."""

    def maximise(mean: Vector, S: Matrix) -> em.Normal:
        return em.Normal(mean, fit(S))

    rounds = int(np.clip(5e8 / X.size, 200, 5000))
    model, converged = em.estimate(X, np.ones(len(X)), em.Normal(mean, Sigma), maximise, 1e-7, rounds)
    return Estimate(model.mean, model.Sigma, log_likelihood(X, model), converged)


def independent(X: Matrix) -> Estimate:
    """The null model, with no correlations. Each column then stands alone, with its known cells."""
    mean, variances = np.nanmean(X, axis=0), np.nanvar(X, axis=0)
    counts = np.sum(~np.isnan(X), axis=0)
    return Estimate(mean, np.diag(variances), -counts @ (np.log(2 * np.pi * variances) + 1) / 2, True)


def observed_curvature(gradient: Callable[[Vector], Vector], x: Vector, units: Vector) -> Matrix:
    """H at x, from how the gradient changes when each parameter moves by a millionth of its unit."""
    steps, here = 1e-6 * units, gradient(x)
    H = np.array([gradient(x + nudge) - here for nudge in np.diag(steps)]) / steps[:, None]
    return (H + H.T) / 2
