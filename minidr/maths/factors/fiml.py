"""Full information maximum likelihood (FIML): how can every known cell count, and no missing one?

If rows are normal, with mean μ and covariance Σ, then so are the known cells (o) of any one row. The
likelihood is the product of those cells' densities. Its maximum is right even if the chance of a gap
depends on the row's other answers, which is not so for dropping rows, or for pairwise correlations.

With d = x − μ and K = Σ⁻¹, the missing cells (m) of a row, given the rest, have

    mean  −Kₘₘ⁻¹ Kₘₒ dₒ        covariance  Kₘₘ⁻¹        and also  log|Σₒₒ| = log|Σ| + log|Kₘₘ|

The EM algorithm repeats two steps, and each round raises the likelihood:

    Expect     fill each gap with its mean. S is the filled rows' covariance, plus that of the gaps.
    Maximise   fit the model to S, as if the table were complete. With no model, Σ is simply S.

The likelihood's slope is that of the complete table's, taken at this S. But its curvature is less, since
the fills move with the parameters. So standard errors come from differences of the slope.

Dempster, Laird and Rubin (1977), Maximum likelihood from incomplete data via the EM algorithm.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Vector


class Gaps(NamedTuple):
    """Rows that all lack the same number of cells, m, so that their small systems can be solved together."""

    rows: Vector
    patterns: Matrix  # (patterns, m): the different sets of columns that they lack
    which: Vector  # each row's pattern


class Expected(NamedTuple):
    """What the complete table would be like, if μ and Σ were true."""

    filled: Matrix
    mean: Vector
    S: Matrix  # about that mean, and divided by n
    log_likelihood: float  # of the known cells


class Estimate(NamedTuple):
    mean: Vector
    Sigma: Matrix
    log_likelihood: float
    converged: bool


def group_gaps(X: Matrix) -> list[Gaps]:
    is_missing = np.isnan(X)
    counts, groups = is_missing.sum(axis=1), []
    for m in np.unique(counts[counts > 0]):
        with_m = np.flatnonzero(counts == m)
        for block in blocks(len(with_m), m * m):
            rows = with_m[block]
            columns = np.nonzero(is_missing[rows])[1].reshape(-1, m)
            patterns, which = np.unique(columns, axis=0, return_inverse=True)
            groups.append(Gaps(rows, patterns, which.ravel()))
    return groups


def expect(X: Matrix, groups: list[Gaps], mean: Vector, Sigma: Matrix) -> Expected:
    n, p = X.shape
    K, D = np.linalg.inv(Sigma), np.where(np.isnan(X), 0, X - mean)
    pull = D @ K  # in a row's missing columns this is Kₘₒ dₒ, since its gaps hold zeros
    uncertainty, log_determinants = np.zeros((p, p)), n * np.linalg.slogdet(Sigma)[1]
    for rows, patterns, which in groups:
        corner = patterns[:, :, None], patterns[:, None, :]
        covariances, counts = np.linalg.inv(K[corner]), np.bincount(which)  # (patterns, m, m)
        gaps = rows[:, None], patterns[which]
        D[gaps] = -np.einsum("rab,rb->ra", covariances[which], pull[gaps])
        np.add.at(uncertainty, corner, counts[:, None, None] * covariances)
        log_determinants += counts @ np.linalg.slogdet(K[corner])[1]

    scatter, shift = D.T @ D, D.mean(axis=0)
    distances = np.vdot(scatter, K)  # once it is filled, a row's dᵀKd is that of its known cells alone
    n_known = np.count_nonzero(~np.isnan(X))
    log_likelihood = -(n_known * np.log(2 * np.pi) + log_determinants + distances) / 2
    S = (scatter + uncertainty) / n - np.outer(shift, shift)
    return Expected(D + mean, mean + shift, S, float(log_likelihood))


def em(X: Matrix, mean: Vector, Sigma: Matrix, fit: Callable[[Matrix], Matrix]) -> Estimate:
    """From this start. `fit` takes S to the model's Σ."""
    groups = group_gaps(X)
    for _ in range(int(np.clip(5e8 / X.size, 200, 5000))):
        _, new_mean, S, log_likelihood = expect(X, groups, mean, Sigma)
        new_Sigma, sd = fit(S), np.sqrt(S.diagonal())
        moved = max(
            np.abs((new_mean - mean) / sd).max(), np.abs((new_Sigma - Sigma) / np.outer(sd, sd)).max()
        )
        mean, Sigma = new_mean, new_Sigma
        if moved < 1e-7:
            return Estimate(mean, Sigma, log_likelihood, True)
    return Estimate(mean, Sigma, log_likelihood, False)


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
