"""Kernel PCA: what would PCA find after bending the data into a much larger space?

PCA needs only the rows' inner products (large/principal.py). A kernel K(a, b) = φ(a)·φ(b) gives the
inner products of some features φ without ever computing φ, so PCA of φ(X) needs only the n × n K.

    centre the features:    K̃ᵢⱼ = Kᵢⱼ − (mean of row i) − (mean of column j) + (mean of K)
    find the axes:          K̃u = σ²u,   and the variance is λ = σ² / (n − 1)
    score any row x:        y = K̃(x, training rows) · u / σ

    linear   a·b        poly   (γ a·b + 1)^degree        rbf   exp(−γ‖a − b‖²)        cosine   a·b / ‖a‖‖b‖

A point in feature space is usually φ of no row at all, so there is no exact way back. We learn
an approximate one, by regressing the training rows on smooth functions of their scores.

Schölkopf, Smola and Müller (1998), Nonlinear component analysis as a kernel eigenvalue problem.
"""

from typing import NamedTuple

import numpy as np

from ..analysis.distances import mend, rounding_error, squared_lengths
from ..large.blocks import blocks
from ..large.krylov import leading_eigen
from ..notation import Matrix, Vector, ratio


class Kernel(NamedTuple):
    name: str
    gamma: float
    degree: int = 1

    def between(self, A: Matrix, B: Matrix) -> Matrix:
        """K(a, b) for every row of A and of B. K is large, so it is changed in place, a block at a time."""
        K = A @ B.T
        a2, b2 = squared_lengths(A)[:, None], squared_lengths(B)
        error = rounding_error(A)
        must_measure = self.name == "rbf" and self.gamma * error.max() > 1e-10  # see analysis/distances.py
        for rows in blocks(*K.shape, cells=2**15):
            dots = K[rows]
            if self.name == "rbf":
                D = a2[rows] - 2 * dots + b2
                if must_measure:  # beyond 40/γ, K is under e⁻⁴⁰ however D is rounded
                    mend(D, A[rows], B, below=40 / self.gamma + error[rows])
                np.exp(-self.gamma * D, out=K[rows])
            elif self.name == "poly":
                K[rows] = (self.gamma * dots + 1) ** self.degree
            elif self.name == "cosine":
                K[rows] = ratio(dots, np.sqrt(a2[rows] * b2))
        return K


def typical_gamma(Z: Matrix) -> float:
    """1 / (2 × mean squared length). For centred rows, that is 1 / (mean squared distance between two)."""
    return float(len(Z) / (2 * np.sum(Z**2)))


class KernelAxes(NamedTuple):
    variances: Vector  # λ, (k,)
    total: float  # the variance of all the features
    weights: Matrix  # u / σ, (n, k)
    column_means: Vector  # of K


def centre(K: Matrix, column_means: Vector) -> None:
    """Turn K into K̃ in place. Once the columns' means are out, the rows' means take the rest with them."""
    for rows in blocks(*K.shape, cells=2**16):
        K[rows] -= column_means
        K[rows] -= K[rows].mean(axis=1, keepdims=True)


def kernel_axes(Z: Matrix, kernel: Kernel, k: int | None) -> KernelAxes:
    """Up to k axes of the rows Z in the kernel's feature space."""
    n = len(Z)
    K = kernel.between(Z, Z)
    column_means, rounding = K.mean(axis=0), 1e-13 * np.trace(K)
    centre(K, column_means)
    sigma2, U = leading_eigen(K, k, tolerance=1e-8)  # σ² is then right to about its square
    k = int(np.sum(sigma2[:k] > rounding))
    return KernelAxes(
        sigma2[:k] / (n - 1), np.trace(K) / (n - 1), U[:, :k] / np.sqrt(sigma2[:k]), column_means
    )


def scores(new: Matrix, Z: Matrix, kernel: Kernel, axes: KernelAxes) -> Matrix:
    """Score new rows, from their kernel with the training rows Z."""
    K = kernel.between(new, Z)
    centre(K, axes.column_means)
    return K @ axes.weights


class WayBack(NamedTuple):
    """z ≈ [1, y, a bump around each landmark] · coefficients."""

    landmarks: Matrix  # (m, k); with none, the way back is linear
    gamma: float
    coefficients: Matrix

    def features(self, Y: Matrix) -> Matrix:
        return np.column_stack([np.ones(len(Y)), Y, Kernel("rbf", self.gamma).between(Y, self.landmarks)])


def learn_way_back(Y: Matrix, Z: Matrix, m: int) -> WayBack:
    """Ridge regression of rows on scores, with m landmarks. Only the bumps are penalised."""
    k, chosen = Y.shape[1], np.linspace(0, len(Y) - 1, m).astype(int)
    way = WayBack(Y[chosen], 4 * typical_gamma(Y), np.empty(0))
    F = way.features(Y)
    penalty = np.diag(np.r_[np.zeros(1 + k), np.full(m, 1e-3)])
    return way._replace(coefficients=np.linalg.solve(F.T @ F + penalty, F.T @ Z))
