"""Rotation: of all the loadings that fit equally well, which are the easiest to read?

If the factors have correlations Φ, the model's correlations are LΦLᵀ. For any T with unit columns,

    L = A T⁻ᵀ,  Φ = TᵀT        gives        LΦLᵀ = AAᵀ

so the unrotated A can be swapped for L at no cost. We choose T so that each variable loads on few factors:

    varimax    maximise the variance of L² down each column, with T orthogonal, so that Φ = I
    promax     start from varimax, then fit a target in which the small loadings are smaller still
    oblimin    minimise ¼ Σⱼ Σ_{a≠b} L²ⱼₐ L²ⱼb, the overlap of factors on each variable

As in the psych package, the first two give every row unit length while they rotate (Kaiser's normalisation).

A criterion can have several optima, so each search is run from several starts, and the best is kept.

Browne (2001), An overview of analytic rotation in exploratory factor analysis.
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from ..notation import Matrix, Vector, ratio
from ..numerics.minimize import lowest

Rotation = Literal["varimax", "promax", "oblimin"] | None


class Rotated(NamedTuple):
    L: Matrix
    Phi: Matrix
    converged: bool


class Turn(NamedTuple):
    T: Matrix
    criterion: float  # lower is better
    converged: bool


def varimax(A: Matrix, T: Matrix) -> Turn:
    """From the start T. Each step takes the orthogonal matrix nearest to the gradient, by SVD."""
    for _ in range(10_000):
        L = A @ T
        squares = L * L
        sizes = squares.mean(axis=0)
        gradient = A.T @ (L * (squares - sizes))
        # Adding some of T damps the step, which could otherwise flip between two rotations for ever.
        # Each factor gets damping to suit its size, or faint ones would hardly move.
        U, _, Vt = np.linalg.svd(gradient + T * (len(A) * sizes**2 / 2))
        T, before = U @ Vt, T
        if has_settled := bool(np.abs(T - before).max() < 1e-9):
            break
    return Turn(T, -squares.var(axis=0).sum(), has_settled)


def promax(A: Matrix, by_varimax: Matrix) -> Matrix:
    """T. Regress the varimax loadings' signed fourth powers on A: the coefficients are T⁻ᵀ, up to scale."""
    L = A @ by_varimax
    coefficients = np.linalg.lstsq(A, L * np.abs(L) ** 3, rcond=None)[0]
    return _unit_columns(np.linalg.inv(coefficients).T)


def overlap(A: Matrix, T: Matrix) -> tuple[float, Matrix]:
    """Oblimin's criterion, and its gradient in T along directions that keep the columns' lengths."""
    inverse = np.linalg.inv(T)
    L = A @ inverse.T
    squares = L * L
    dL = L * (squares.sum(axis=1, keepdims=True) - squares)  # each loading times its row's other squares
    dT = -(L.T @ dL @ inverse).T
    return float(np.vdot(L, dL)) / 4, dT - T * (T * dT).sum(axis=0)


def oblimin(A: Matrix, T: Matrix) -> Turn:
    """From the start T, step downhill and rescale the columns, halving any step that does not help."""
    A = A / np.sqrt((A**2).sum(axis=1).mean())  # so that the tolerance means the same in any units
    step = 1 / len(A)
    value, dT = overlap(A, T)
    for _ in range(10_000):
        if np.vdot(dT, dT) < 1e-14 * len(A) ** 2:
            return Turn(T, value, True)
        trial = _unit_columns(T - step * dT)
        trial_value, trial_dT = overlap(A, trial)
        if trial_value >= value:
            step /= 2
            continue
        moved, turned = trial - T, trial_dT - dT  # their ratio estimates 1 / curvature, the ideal step
        step = abs(np.vdot(moved, turned)) / np.vdot(turned, turned)
        T, value, dT = trial, trial_value, trial_dT
    return Turn(T, value, False)


def best_turn(search: Callable[[Matrix, Matrix], Turn], A: Matrix) -> Turn:
    """The more factors there are, the more optima, and the more starts must agree."""
    p, k = A.shape
    affordable = int(np.clip(2e6 / (p * k * k), 1, 40))
    turns = (search(A, start) for start in _starts(k, affordable))
    return lowest(turns, lambda turn: turn.criterion, patience=max(3, 3 * k - 12))


def rotate(A: Matrix, method: Rotation) -> Rotated:
    """L and Φ, with the factors in order of variance, and each one's loadings summing to a positive number."""
    T, converged = np.eye(A.shape[1]), True
    if method == "oblimin":
        T, _, converged = best_turn(oblimin, A)
    elif method is not None:
        unit_rows = ratio(A, np.linalg.norm(A, axis=1, keepdims=True))
        T, _, converged = best_turn(varimax, unit_rows)
        if method == "promax":
            T = promax(unit_rows, T)
    L = A @ np.linalg.inv(T).T
    order = np.argsort(-factor_variances(L, T.T @ T), kind="stable")
    flips = np.where(L.sum(axis=0) < 0, -1, 1)
    L, T = (L * flips)[:, order], (T * flips)[:, order]
    return Rotated(L, T.T @ T, converged)


def factor_variances(L: Matrix, Phi: Matrix) -> Vector:
    """Each factor's part of the common variance, trace(LΦLᵀ), with shared parts split evenly."""
    return np.diag(Phi @ L.T @ L).copy()


def _starts(k: int, count: int) -> Iterator[Matrix]:
    """Orthogonal matrices. The first is the identity, tilted: for symmetric loadings that is a flat hilltop."""
    yield np.linalg.qr(np.eye(k) + 0.001 * np.tri(k, k, -1))[0]
    rng = np.random.default_rng(0)
    for _ in range(count - 1):
        yield np.linalg.qr(rng.standard_normal((k, k)))[0]


def _unit_columns(T: Matrix) -> Matrix:
    return T / np.sqrt((T * T).sum(axis=0))
