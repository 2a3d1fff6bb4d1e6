"""How many axes predict what they have not seen?

Rebuilding held-out rows is no test: each row's scores are read from the very cells that they rebuild, so
the error falls with every axis. Instead hide one cell zⱼ, find the row's scores from its other cells by
least squares, and predict zⱼ from those. As in any regression, that need not be done cell by cell:

    error when cell j is hidden = (z − zVVᵀ)ⱼ / (1 − hⱼ),      where hⱼ = Σₐ Vⱼₐ² is its leverage

A real axis lowers this error. An axis of noise raises it, so the best k is where it is least.

Probabilistic PCA gives another score for held-out rows: their likelihood, if rows are normal with the
kept variances λ along V, and the mean s² of the dropped ones in every other direction.

Bro and others (2008), Cross-validation of component models; Tipping and Bishop (1999), Probabilistic PCA.
"""

from collections.abc import Iterator

import numpy as np

from ..notation import Matrix, Vector


def hidden_cell_errors(Z: Matrix, V: Matrix, known: Matrix) -> Iterator[float]:
    """The sum of squared errors in the `known` cells of the held-out rows Z, with 0, 1, 2, … of the axes V."""
    Z, leverage = Z.copy(), np.zeros(Z.shape[1])
    yield float(np.sum(Z**2, where=known))
    for v in V.T:
        Z -= np.outer(Z @ v, v)  # what the axes so far leave
        leverage += v**2
        sums = np.sum(Z**2, axis=0, where=known)
        yield float(sums @ (1 / np.maximum(1 - leverage, 1e-12) ** 2))


def log_likelihoods(t2: Vector, residual: Vector, variances: Vector, s2: float, p: int) -> Vector:
    """Each row's, from its T² and its residual (space.py)."""
    k = len(variances)
    log_determinant = np.log(variances).sum() + (p - k) * np.log(s2)
    return -(p * np.log(2 * np.pi) + log_determinant + t2 + (residual / s2 if k < p else 0)) / 2
