"""Missing values: what are the means and covariances of a table with gaps, and what belongs in the gaps?

Filling the gaps with means weakens every correlation. Filling them with predictions makes the correlations too
strong, since a prediction has no scatter of its own. The cure is to count that scatter too.

Suppose that the rows are normal, with mean μ and covariance Σ. Let d = x − μ and K = Σ⁻¹. Given a row's
observed values (o), its missing ones (m) have

    mean  μₘ − Kₘₘ⁻¹ Kₘₒ dₒ        covariance  Kₘₘ⁻¹

where Kₘₒ is the block of K with the rows m and the columns o. For one row x, that is:

    m, o = np.isnan(x), ~np.isnan(x)
    covariance = np.linalg.inv(K[m][:, m])
    x[m] = mean[m] - covariance @ K[m][:, o] @ (x - mean)[o]

`expect` does the same for many rows at once.

The EM algorithm repeats two steps until they settle:

    Expect     fill each gap with its mean. S is the filled rows' covariance, plus that of the gaps.
    Maximise   fit a model to S, as if the table were complete. With no model, Σ is simply S.

The result is right even if the chance of a gap depends on the row's observed values. That is not so for dropping
rows, or for taking each covariance from the rows that have both columns.

The first half of this file is that algorithm. incomplete.py runs it for PCA, MCA and FAMD, and factors/fiml.py for
factor analysis. The second half completes a row from a fitted model, which may keep only k axes of Σ.

Dempster, Laird and Rubin (1977), Maximum likelihood from incomplete data via the EM algorithm.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .large.blocks import blocks
from .notation import Matrix, Vector, ratio
from .numerics.scaling import Scaling
from .space import Space


class Normal(NamedTuple):
    """A normal distribution of rows."""

    mean: Vector
    Sigma: Matrix
    ridge: float = 0  # added to Σ's diagonal before it is inverted, which draws each guess towards the mean


class Gaps(NamedTuple):
    """Rows that all lack the same number of values, m, so that their small systems can be solved together."""

    rows: Vector
    patterns: Matrix  # (patterns, m): the different sets of columns that they lack
    which: Vector  # each row's pattern


def group_gaps(X: Matrix, k: int = 0) -> list[Gaps]:
    """All the rows, in groups that are small enough to hold an m × (m + k) matrix for each row."""
    is_missing, p = np.isnan(X), X.shape[1]
    counts, groups = is_missing.sum(axis=1), []
    for m in np.unique(counts):
        with_m = np.flatnonzero(counts == m)
        for block in blocks(len(with_m), p + m * (m + k)):
            rows = with_m[block]
            as_bytes = np.packbits(is_missing[rows], axis=1)  # so that a whole pattern sorts as one value
            keys = as_bytes.view(f"V{as_bytes.shape[1]}").ravel()
            _, first, which = np.unique(keys, return_index=True, return_inverse=True)
            columns = np.flatnonzero(is_missing[rows[first]]) % p
            groups.append(Gaps(rows, columns.reshape(len(first), m), which))
    return groups


def expect(X: Matrix, groups: list[Gaps], w: Vector, model: Normal) -> tuple[Vector, Matrix]:
    """The E step: the mean and the covariance S that the complete rows would have, with weights w."""
    (mean, Sigma, ridge), p = model, X.shape[1]
    K = np.linalg.inv(Sigma + ridge * np.eye(p))
    total, scatter = np.zeros(p), np.zeros((p, p))
    for rows, patterns, which in groups:
        corner = p * patterns[:, :, None] + patterns[:, None, :]  # where Kₘₘ lies in a flattened K
        covariances = np.linalg.inv(K.take(corner))  # (patterns, m, m)

        # Fill the gaps with their means. While they hold zeros, DK has Kₘₒ dₒ in their places.
        D, gaps = X[rows] - mean, (np.arange(len(rows))[:, None], patterns[which])
        D[gaps] = 0
        D[gaps] = -np.einsum("rab,rb->ra", covariances[which], (D @ K)[gaps])
        total += w[rows] @ D
        D *= np.sqrt(w[rows])[:, None]
        scatter += D.T @ D

        # Add the gaps' own covariances. The ridge is no part of the table's variance, so it comes off again.
        covariances -= ridge * np.eye(patterns.shape[1])
        covariances *= np.bincount(which, w[rows])[:, None, None]
        np.add.at(scatter.ravel(), corner.ravel(), covariances.ravel())

    shift = total / w.sum()
    return mean + shift, scatter / w.sum() - np.outer(shift, shift)


def estimate(
    X: Matrix,
    w: Vector,
    model: Normal,
    maximise: Callable[[Vector, Matrix], Normal],
    tolerance: float = 1e-3,
    rounds: int = 200,
) -> tuple[Normal, bool]:
    """EM from this model. `maximise` fits a new one to a mean and S. Also says whether it settled."""
    X, groups = np.ascontiguousarray(X), group_gaps(X)
    for _ in range(rounds):
        before, model = model, maximise(*expect(X, groups, w, model))
        sd = np.sqrt(model.Sigma.diagonal())
        moves = np.vstack([model.mean - before.mean, (model.Sigma - before.Sigma) / sd[:, None]]) / sd
        if np.abs(moves).max() < tolerance:
            return model, True
    return model, False


def ridge_for(eigenvalues: Vector, n: float, least: float = 1) -> float:
    """Few rows for their columns give noisy regressions. So act as if 2p more rows had been seen, of pure noise.

    The middle eigenvalue says how much noise there is. `least` keeps the ridge above 0 where there is none.
    """
    p = len(eigenvalues)
    return float(least + 2 * p * np.sort(eigenvalues)[p // 2]) / n


# Filling from k axes. Probabilistic PCA says that a row is Ly plus noise, for k hidden scores y ~ N(0, I). In units
# of each column's noise, Σ = LLᵀ + I, and so K = I − WWᵀ with W = L(I + LᵀL)^(−1/2). The gaps' mean becomes
#
#     (I − WₘWₘᵀ)⁻¹ Wₘ Wₒᵀdₒ   =   Wₘ (I − WₘᵀWₘ)⁻¹ Wₒᵀdₒ          an m × m system, or a k × k one


class GapModel(NamedTuple):
    to_Z: Scaling  # centres each column, and divides it by the standard deviation of its noise
    L: Matrix  # (p, k), in those units


def fill(X: Matrix, model: GapModel) -> Matrix:
    """X, with each NaN replaced by its mean given the rest of its row."""
    # With L = U diag(σ) Vᵀ, this is the W above without its last factor Vᵀ, which cancels in WWᵀ.
    U, sigma, _ = np.linalg.svd(model.L, full_matrices=False)
    W, (origin, unit), k = U * sigma / np.sqrt(1 + sigma**2), model.to_Z, len(sigma)
    filled = X.astype(float)
    for rows, patterns, which in group_gaps(X, k):
        Wm, m, columns = W[patterns], patterns.shape[1], patterns[which]  # Wm is (patterns, m, k)
        if m < k:
            slopes = np.linalg.inv(np.eye(m) - Wm @ Wm.swapaxes(1, 2)) @ Wm
        else:
            slopes = Wm @ np.linalg.inv(np.eye(k) - Wm.swapaxes(1, 2) @ Wm)
        D = model.to_Z.apply(X[rows])
        guesses = np.einsum("rmk,rk->rm", slopes[which], np.where(np.isnan(D), 0, D) @ W)
        filled[rows[:, None], columns] = origin[columns] + unit[columns] * guesses
    return filled


def gap_model(space: Space, column_variances: Vector, n: int) -> GapModel:
    """From k axes of n rows, and the variances of Z's columns. What the axes leave of a column is its noise."""
    p, k = max(int(np.count_nonzero(column_variances)), 1), len(space.variances)
    dropped = max(space.total - space.variances.sum(), 0) / max(p - k, 1)
    L = space.V * np.sqrt((space.variances - dropped).clip(0))  # each axis holds some of the noise too

    eigenvalues = np.linalg.svd(ratio(L, np.sqrt(column_variances)[:, None]), compute_uv=False) ** 2
    ridge = ridge_for(np.append(eigenvalues, np.zeros(p - k)), n, least=0.01)
    noise_sd = np.sqrt((column_variances - (L**2).sum(axis=1)).clip(0) + ridge * column_variances)
    return in_units_of_noise(space, L, noise_sd)


def in_units_of_noise(space: Space, L: Matrix, noise_sd: Vector) -> GapModel:
    """From Z's loadings and noise. A column that has no part in the analysis has L = 0, and so any unit will do."""
    unit = ratio(noise_sd, space.metric)
    return GapModel(Scaling(space.centre, np.where(unit > 0, unit, 1.0)), ratio(L, noise_sd[:, None]))


def with_every_axis(model: Normal) -> GapModel:
    """Any Σ is of that form, if the noise is taken to be its smallest eigenvalue."""
    Sigma = model.Sigma + model.ridge * np.eye(len(model.mean))
    sd = np.sqrt(Sigma.diagonal())
    variances, V = np.linalg.eigh(Sigma / np.outer(sd, sd))
    noise = variances[0]
    return GapModel(Scaling(model.mean, sd * np.sqrt(noise)), V * np.sqrt(variances / noise - 1))
