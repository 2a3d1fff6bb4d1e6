"""Rotation: of all the loadings that fit equally well, which are the easiest to read?

If the factors have correlations Φ, the model's correlations are LΦLᵀ. For any T with unit columns,

    L = A T⁻ᵀ,  Φ = TᵀT        gives        LΦLᵀ = AAᵀ

so the unrotated A can be swapped for L at no cost. We choose T so that each variable loads on few factors:

    varimax    maximise the variance of L² down each column, with T orthogonal, so that Φ = I
    promax     start from varimax, then fit a target in which the small loadings are smaller still
    oblimin    minimise ¼ Σⱼ Σ_{a≠b} L²ⱼₐ L²ⱼb, the overlap of factors on each variable

As in the psych package, the first two give every row unit length while they rotate (Kaiser's normalisation).

Browne (2001), An overview of analytic rotation in exploratory factor analysis.
"""

from typing import Literal, NamedTuple

import numpy as np

from ..notation import Matrix, Vector, ratio

Rotation = Literal["varimax", "promax", "oblimin"] | None


class Rotated(NamedTuple):
    L: Matrix
    Phi: Matrix
    converged: bool


def varimax(A: Matrix) -> tuple[Matrix, bool]:
    """T, and whether it converged. Each step takes the orthogonal matrix nearest to the gradient, by SVD."""
    T = np.eye(A.shape[1])
    for _ in range(100_000):
        L = A @ T
        gradient = A.T @ (L**3 - L * (L**2).mean(axis=0))
        # Adding some of T damps the step, which could otherwise flip between two rotations for ever.
        U, _, Vt = np.linalg.svd(gradient + len(A) / (2 * len(T) ** 2) * T)
        T, before = U @ Vt, T
        if np.abs(T - before).max() < 1e-9:
            return T, True
    return T, False


def promax(A: Matrix) -> tuple[Matrix, bool]:
    """Regress the varimax loadings' signed fourth powers on A. The coefficients are T⁻ᵀ, up to scale."""
    T, converged = varimax(A)
    L = A @ T
    T = np.linalg.inv(np.linalg.lstsq(A, L * np.abs(L) ** 3, rcond=None)[0]).T
    return _unit_columns(T), converged


def overlap(A: Matrix, T: Matrix) -> tuple[float, Matrix]:
    """Oblimin's criterion, and its gradient in T along directions that keep the columns' lengths."""
    inverse = np.linalg.inv(T)
    L = A @ inverse.T
    squares = L * L
    dL = L * (squares.sum(axis=1, keepdims=True) - squares)  # each loading times its row's other squares
    dT = -(L.T @ dL @ inverse).T
    return float(np.vdot(L, dL)) / 4, dT - T * (T * dT).sum(axis=0)


def oblimin(A: Matrix) -> tuple[Matrix, bool]:
    """Step downhill and rescale the columns, halving any step that does not help."""
    A = A / np.sqrt((A**2).sum(axis=1).mean())  # so that the tolerance means the same in any units
    T, step = _tilted(A.shape[1]), 1 / len(A)
    value, dT = overlap(A, T)
    for _ in range(10_000):
        if np.vdot(dT, dT) < 1e-14 * len(A) ** 2:
            return T, True
        trial = _unit_columns(T - step * dT)
        trial_value, trial_dT = overlap(A, trial)
        if trial_value >= value:
            step /= 2
            continue
        moved, turned = trial - T, trial_dT - dT  # their ratio estimates 1 / curvature, the ideal step
        step = abs(np.vdot(moved, turned)) / np.vdot(turned, turned)
        T, value, dT = trial, trial_value, trial_dT
    return T, False


def rotate(A: Matrix, method: Rotation) -> Rotated:
    """L and Φ, with the factors in order of variance, and each one's loadings summing to a positive number."""
    T, converged = np.eye(A.shape[1]), True
    if method == "oblimin":
        T, converged = oblimin(A)
    elif method is not None:
        unit_rows = ratio(A, np.linalg.norm(A, axis=1, keepdims=True))
        start = _tilted(A.shape[1])
        T, converged = (varimax if method == "varimax" else promax)(unit_rows @ start)
        T = start @ T
    L = A @ np.linalg.inv(T).T
    order = np.argsort(-factor_variances(L, T.T @ T), kind="stable")
    flips = np.where(L.sum(axis=0) < 0, -1, 1)
    L, T = (L * flips)[:, order], (T * flips)[:, order]
    return Rotated(L, T.T @ T, converged)


def factor_variances(L: Matrix, Phi: Matrix) -> Vector:
    """Each factor's part of the common variance, trace(LΦLᵀ), with shared parts split evenly."""
    return np.diag(Phi @ L.T @ L).copy()


def _tilted(k: int) -> Matrix:
    """The identity, up to signs, slightly turned. For symmetric loadings the identity is a flat hilltop."""
    return np.linalg.qr(np.eye(k) + 0.001 * np.tri(k, k, -1))[0]


def _unit_columns(T: Matrix) -> Matrix:
    return T / np.sqrt((T * T).sum(axis=0))
