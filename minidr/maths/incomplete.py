"""What means and covariances would a table have had, if none of its values were missing?

PCA, MCA and FAMD need nothing more, and EM (em.py) estimates both. It runs on the standardised columns Z.

    A tall table    Its rows are draws from a normal distribution, whose covariance is ZᵀZ / n.
    A wide table    It says too little about those p × p covariances. But the n × n Gram matrix ZZᵀ has the same
                    eigenvalues as ZᵀZ, so the same EM runs on Zᵀ, with the columns as the draws.

Either way, the covariances are returned as a root R, with RᵀR = C. Its SVD gives the principal axes.

Schneider (2001), Analysis of incomplete climate data, on EM with ridge regressions.
"""

from typing import NamedTuple

import numpy as np

from . import em
from .notation import Matrix, Vector, ratio
from .numerics.scaling import Scaling, is_constant
from .space import Space


class Moments(NamedTuple):
    """The means and covariances that the complete table would have. The covariances divide by n."""

    mean: Vector
    root: Matrix  # R, with RᵀR = the covariance matrix. A wide table's R has fewer rows than columns.


def moments(X: Matrix, w: Vector) -> Moments:
    """Each weight says how many rows its row counts for. The columns' units do not matter."""
    mean, sd = known_scaling(X, w)
    varies = ~is_constant(mean, sd)
    if not varies.any():
        return Moments(mean, np.zeros((1, len(mean))))
    Z = Scaling(mean[varies], sd[varies]).apply(X.compress(varies, axis=1))

    # From p = 2n/3 to p = n, one estimate gives way to the other, so that one more row never changes much.
    wide = np.clip(3 * Z.shape[1] / max(len(Z), w.sum()) - 2, 0, 1)
    routes = (1 - wide, of_tall_table), (wide, of_wide_table)
    parts = [(share, route(Z, w)) for share, route in routes if share]
    mixed_root = np.vstack([np.sqrt(share) * part.root for share, part in parts])

    mean[varies] += sd[varies] * sum(share * part.mean for share, part in parts)
    root = np.zeros((len(mixed_root), len(mean)))
    root[:, varies] = sd[varies] * mixed_root
    return Moments(mean, root)


def of_tall_table(Z: Matrix, w: Vector) -> Moments:
    """From standardised columns. Each row is a draw from one normal distribution."""

    def maximise(mean: Vector, S: Matrix) -> em.Normal:
        return em.Normal(mean, S, em.ridge_for(np.linalg.eigvalsh(S), w.sum()))

    model, _ = em.estimate(Z, w, maximise(*_as_if_unrelated(Z, w)), maximise)
    return Moments(model.mean, _root(model.Sigma))


def of_wide_table(Z: Matrix, w: Vector) -> Moments:
    """From standardised columns. Each column is a draw, and their covariance is the Gram matrix, ZZᵀ / p."""
    n, p = Z.shape
    centring = np.eye(n) - 1 / n

    def maximise(mean: Vector, S: Matrix) -> em.Normal:
        # A column's sign means nothing, so the mean is 0. Adding 1 everywhere lets a column find its own level.
        gram = centring @ (S + np.outer(mean, mean)) @ centring
        return em.Normal(np.zeros(n), gram + 1, em.ridge_for(np.linalg.eigvalsh(gram), p))

    model, _ = em.estimate(Z.T, np.ones(p), maximise(*_as_if_unrelated(Z.T, np.ones(p))), maximise)
    filled = em.fill(Z.T, em.with_every_axis(model)).T

    # Of all the tables with that Gram matrix, take the one nearest to the filled table, as Procrustes analysis does.
    shares = w / w.sum()
    weighting = np.sqrt(shares)[:, None] * (np.eye(n) - shares)  # centres the rows, and weights them
    gram_root = _root(weighting @ model.Sigma @ weighting.T)
    U, _, Vt = np.linalg.svd(gram_root @ weighting @ filled, full_matrices=False)
    root = np.linalg.norm(gram_root, axis=1)[:, None] * U @ Vt

    # Each column keeps the variance of its known values, corrected for there being fewer than n of them.
    n_known = np.sum(~np.isnan(Z), axis=0)
    sd = np.sqrt((1 - 1 / n) / (1 - 1 / n_known))
    return Moments(shares @ filled, root * sd / np.linalg.norm(root, axis=0))


def known_scaling(X: Matrix, w: Vector) -> Scaling:
    """The mean and the standard deviation of each column's known values."""
    origin = np.nan_to_num(np.fmax.reduce(X).astype(float))  # from a real value, a constant stays exact
    is_known = ~np.isnan(X)
    D, weight = np.where(is_known, X - origin, 0), w @ is_known
    shift = ratio(w @ D, weight)
    D -= shift
    D *= is_known
    return Scaling(origin + shift, np.sqrt(ratio(w @ D**2, weight)))


def fit_gap_model(X: Matrix, k: int) -> em.GapModel:
    """From the first k axes of a table with gaps, once it is standardised."""
    mean, root = moments(X, np.ones(len(X)))
    metric = ratio(np.ones(len(mean)), np.linalg.norm(root, axis=0))
    _, sigma, Vt = np.linalg.svd(root * metric, full_matrices=False)
    k = min(k, int(np.count_nonzero(metric)))
    space = Space(mean, metric, Vt[:k].T, sigma[:k] ** 2, np.sum(sigma**2))
    return em.gap_model(space, np.sign(metric), len(X))


def rescaled_answers(answers: Moments, least: Vector) -> Moments:
    """From the moments of one question's indicator columns: its shares, and the root for FAMD's Z (famd.py).

    EM does not know that the columns hold only 0 and 1. So no share may fall below the `least` that the known answers
    prove. And in a complete table a question's J columns of Z have J − 1 eigenvalues, all 1, which are restored here.
    """
    shares = np.maximum(answers.mean, least)
    shares /= shares.sum()
    centred = answers.root - np.outer(answers.root.sum(axis=1), shares)  # the indicators always add up to 1
    U, _, Vt = np.linalg.svd(centred / np.sqrt(shares), full_matrices=False)
    rank = len(shares) - 1
    return Moments(shares, U[:, :rank] @ Vt[:rank])


def _as_if_unrelated(Z: Matrix, w: Vector) -> tuple[Vector, Matrix]:
    """The E step from Σ = I, which needs no regressions: each gap has mean 0 and variance 1."""
    is_missing, shares = np.isnan(Z), w / w.sum()
    weighted = np.where(is_missing, 0, Z)
    weighted *= np.sqrt(shares)[:, None]
    return np.zeros(Z.shape[1]), weighted.T @ weighted + np.diag(shares @ is_missing)


def _root(S: Matrix) -> Matrix:
    variances, V = np.linalg.eigh(S)
    is_real = variances > 1e-12 * len(S)
    return (V[:, is_real] * np.sqrt(variances[is_real])).T
