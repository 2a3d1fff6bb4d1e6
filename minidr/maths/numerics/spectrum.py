"""Eigenvalues and eigenvectors in the order, and with the signs, that every method here uses.

An eigenvector has no sign of its own, so each solver may return either. One rule for all makes their results agree.

Bro, Acar and Kolda (2008), Resolving the sign ambiguity in the singular value decomposition, on the problem.
"""

from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector


class Axes(NamedTuple):
    """Eigenvalues, largest first, and unit eigenvectors for at least the first of them."""

    variances: Vector
    V: Matrix

    def first(self, k: int) -> "Axes":
        return Axes(self.variances[:k], self.V[:, :k])


def eigen(A: Matrix) -> Axes:
    """Every eigenvalue and eigenvector of a symmetric matrix."""
    values, V = np.linalg.eigh(A)  # ascending
    return Axes(values[::-1], V[:, ::-1].copy())


def signs(V: Matrix) -> Vector:
    """v and −v are the same axis. Choose the one whose largest weight, or first in a near tie, is positive."""
    size = np.abs(V)
    largest = np.argmax(size >= (1 - 1e-6) * size.max(axis=0), axis=0)  # argmax finds the first True
    return np.where(V[largest, np.arange(V.shape[1])] < 0, -1.0, 1.0)
