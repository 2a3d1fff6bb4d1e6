"""Confirmatory factor analysis: do the covariances fit the factors that a theory names in advance?

List all the variables z: the p observed ones, then the factors. Each is a weighted sum of its causes
plus a part e of its own, z = Az + e. So A holds the loadings, and P = cov(e) the variances and
covariances. Solving for z gives z = Te, with T = (I − A)⁻¹, and so the covariances of everything:

    Ω = TPTᵀ        of which the observed corner is Σ = Ω[:p, :p]

A model says which cells of A and P are free. We choose them to minimise F(S, Σ) (goodness.py).
The slope of Σ in the cell (i, j) is uvᵀ + vuᵀ. Here u = T[:p, i], and v is Ω[:p, j] for a loading and
T[:p, j] for a covariance, halved for a variance. So with W = Σ⁻¹, for any cells a and b,

    gradient     ∂F/∂a = trace((W − WSW) ∂Σ/∂a)         = 2 uₐᵀ(W − WSW)vₐ
    curvature    Hₐb   = trace(W ∂Σ/∂a W ∂Σ/∂b)         = 2 (uₐᵀWu_b · vₐᵀWv_b + uₐᵀWv_b · vₐᵀWu_b)

Newton's method with this H, the expected curvature, is Fisher scoring. nH/2 is the information,
whose inverse holds the estimates' variances.

McArdle and McDonald (1984), Some algebraic properties of the reticular action model.
"""

from typing import NamedTuple

import numpy as np

from ..analysis.correlation import correlation
from ..notation import Matrix, Vector
from ..numerics.minimize import Local, Minimum, minimize
from .goodness import discrepancy


class Cells(NamedTuple):
    """Places in the model: A[i, j], the loading of i on j, or else P[i, j] and its mirror image."""

    is_loading: Vector
    i: Vector
    j: Vector


class Model(NamedTuple):
    """The cells hold `fixed + K @ x`, for free parameters x. Cells that must be equal share a column of K."""

    p: int
    size: int  # p, and the number of factors
    cells: Cells
    fixed: Vector
    K: Matrix  # (cells, parameters), zeros and ones


class Implied(NamedTuple):
    P: Matrix
    effects: Matrix  # T
    Omega: Matrix


def matrices(model: Model, x: Vector) -> tuple[Matrix, Matrix]:
    """A and P."""
    values, (is_loading, i, j) = model.fixed + model.K @ x, model.cells
    A, P = np.zeros((2, model.size, model.size))
    A[i[is_loading], j[is_loading]] = values[is_loading]
    P[i[~is_loading], j[~is_loading]] = P[j[~is_loading], i[~is_loading]] = values[~is_loading]
    return A, P


def implied(model: Model, x: Vector) -> Implied:
    """What the parameters x say about all the variables."""
    A, P = matrices(model, x)
    T = np.linalg.inv(np.eye(model.size) - A)
    return Implied(P, T, T @ P @ T.T)


def implied_covariance(model: Model, x: Vector) -> Matrix:
    """Σ."""
    return implied(model, x).Omega[: model.p, : model.p]


def slopes(cells: Cells, at: Implied, p: int) -> tuple[Matrix, Matrix]:
    """U and V, (p, cells), whose columns give ∂Σ/∂cell = uvᵀ + vuᵀ."""
    is_loading, i, j = cells
    V = np.where(is_loading, at.Omega[:p, j], at.effects[:p, j])
    return at.effects[:p, i], V * np.where(i == j, 0.5, 1)  # a variance has no mirror image


def gradient(S: Matrix, W: Matrix, U: Matrix, V: Matrix) -> Vector:
    return 2 * (U * ((W - W @ S @ W) @ V)).sum(axis=0)


def curvature(W: Matrix, Ua: Matrix, Va: Matrix, Ub: Matrix, Vb: Matrix) -> Matrix:
    """H between the cells a and the cells b."""
    UW, VW = Ua.T @ W, Va.T @ W
    return 2 * ((UW @ Ub) * (VW @ Vb) + (UW @ Vb) * (VW @ Ub))


def misfit(model: Model, S: Matrix, x: Vector) -> Local | None:
    """F near x, or None if x implies an impossible Σ."""
    p, K = model.p, model.K
    try:
        at = implied(model, x)
        F, W = discrepancy(S, at.Omega[:p, :p])
    except np.linalg.LinAlgError:
        return None
    U, V = slopes(model.cells, at, p)
    return Local(F, gradient(S, W, U, V) @ K, K.T @ curvature(W, U, V, U, V) @ K)


def estimate(model: Model, S: Matrix, start: Vector, steps: int = 500) -> Minimum:
    """Maximum likelihood. Variances are not bounded, so that an impossible one shows itself."""
    return minimize(lambda x: misfit(model, S, x), start, steps=steps)


def is_proper(model: Model, x: Vector) -> bool:
    """Whether real variables could have the variances and covariances in P."""
    _, P = matrices(model, x)
    return bool(P.diagonal().min() >= 0 and np.linalg.eigvalsh(correlation(P))[0] >= -1e-8)


def inverse_curvature(H: Matrix) -> Matrix:
    """H⁻¹, found with a unit diagonal so that the columns' units cost no digits."""
    units = np.sqrt(np.outer(H.diagonal(), H.diagonal()))
    return np.linalg.inv(H / units) / units


def standard_errors(model: Model, H: Matrix, n: int) -> Vector:
    """For each cell; 0 for a fixed one."""
    return np.sqrt(model.K @ inverse_curvature(H).diagonal() * 2 / n)


def standardised(model: Model, x: Vector) -> Vector:
    """Each cell as if every variable had variance 1. A covariance becomes the correlation of two own parts e."""
    (is_loading, i, j), at = model.cells, implied(model, x)
    total, own = (np.sqrt(np.where(M.diagonal() > 0, M.diagonal(), np.nan)) for M in (at.Omega, at.P))
    scale = np.select([is_loading, i == j], [total[j] / total[i], total[i] ** -2.0], 1 / (own[i] * own[j]))
    return (model.fixed + model.K @ x) * scale


def modification_indices(model: Model, S: Matrix, x: Vector, extra: Cells) -> tuple[Vector, Vector]:
    """For each extra cell, how much F would fall if it were freed, and how far it would move.

    One Newton step gives g²/2h and −g/h, where h is the cell's curvature once the free parameters
    have adjusted too. If they can mimic the cell entirely, then h is 0, and the answer is NaN.
    """
    at = implied(model, x)
    _, W = discrepancy(S, at.Omega[: model.p, : model.p])
    (U, V), (Ue, Ve) = slopes(model.cells, at, model.p), slopes(extra, at, model.p)
    H = model.K.T @ curvature(W, U, V, U, V) @ model.K
    cross = model.K.T @ curvature(W, U, V, Ue, Ve)  # (parameters, extra)
    uu, vv, uv = ((a * (W @ b)).sum(axis=0) for a, b in ((Ue, Ue), (Ve, Ve), (Ue, Ve)))
    alone = 2 * (uu * vv + uv**2)  # the diagonal of the extra cells' own H
    h = alone - (cross * (inverse_curvature(H) @ cross)).sum(axis=0)
    h = np.where(h > 1e-8 * alone, h, np.nan)
    g = gradient(S, W, Ue, Ve)
    return g**2 / (2 * h), -g / h
