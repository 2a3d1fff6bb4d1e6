"""Where should the search for a confirmatory factor model's parameters (cfa.py) begin?

Let the first principal component of a factor's standardised indicators stand in for that factor.
Every variable is then a known weighted sum of the observed ones, z ≈ Bx, with covariances BSBᵀ, and
each parameter can be read off by regression. Such a start gets the signs right, and changes with
the columns' units just as the answer does, so the search takes the same steps in any units.

Hägglund (1982), Factor analysis by instrumental variables methods, is a more exact relative.
"""

from graphlib import TopologicalSorter

import numpy as np

from ..analysis.correlation import correlation
from ..notation import Matrix, Vector, ratio
from ..numerics.spectrum import eigen
from .cfa import Model, misfit

SIGNAL = 0.7  # about this share of a stand-in's variance is its factor's; the rest is its indicators' noise


def stand_ins(model: Model, S: Matrix, attempt: int = 0) -> Matrix:
    """B, (size, p), with each factor in the units that the model's fixed cells give it.

    Later attempts put a random mix in the principal component's place, led by each indicator in turn.
    """
    (is_loading, i, j), B = model.cells, np.eye(model.size, model.p)
    is_set, rng = model.fixed != 0, np.random.default_rng(attempt)
    indicators = {f: i[is_loading & (j == f)].tolist() for f in range(model.p, model.size)}
    for f in TopologicalSorter(indicators).static_order():  # a factor of factors comes after them
        if f < model.p:
            continue
        parts = B[indicators[f]]
        C = parts @ S @ parts.T
        R = correlation(C)
        v = eigen(R).V[:, 0]
        if attempt > 0:
            v = rng.standard_normal(len(R)) / len(R)
            v[attempt % len(R)] = 1
        v = v if v.sum() >= 0 else -v
        B[f] = (v / np.sqrt(C.diagonal() * (v @ R @ v))) @ parts  # with variance 1
        marker = np.flatnonzero(is_set & is_loading & (j == f))
        variance = np.flatnonzero(is_set & ~is_loading & (i == f) & (j == f))
        if len(marker):  # stretch it until the regression of that indicator on it is the fixed loading
            B[f] *= (B[i[marker[0]]] @ S @ B[f] or 1) / model.fixed[marker[0]]
        elif len(variance):
            B[f] *= np.sqrt(abs(model.fixed[variance[0]]) / SIGNAL)
    return B


def start(model: Model, S: Matrix, attempt: int = 0) -> Vector | None:
    """Parameters that imply a possible Σ, or None if the fixed cells seem to allow none."""
    (is_loading, i, j), B = model.cells, stand_ins(model, S, attempt)
    C = B @ S @ B.T
    n_causes = np.bincount(i[is_loading], minlength=model.size)
    loadings = ratio(C[i, j] / C[j, j], n_causes[i])
    explained = np.bincount(i[is_loading], (loadings * C[i, j])[is_loading], model.size) / C.diagonal()
    unexplained = 0.5 if attempt == 0 else 1.05 - explained[i]  # the leading indicator then holds its factor
    variances = C[i, i] * np.select([n_causes[i] > 0, i < model.p], [unexplained, 1], SIGNAL)
    covariances = np.where(n_causes[i] + n_causes[j] == 0, SIGNAL * C[i, j], 0)
    for caution in 4.0 ** np.arange(12):  # larger variances make room for any covariances that are fixed
        values = np.select([is_loading, i == j], [loadings, caution * variances], covariances)
        x = nearest_parameters(model, values)
        if misfit(model, S, x) is not None:
            return x
    return None


def nearest_parameters(model: Model, values: Vector) -> Vector:
    """From a value for each cell. Cells that must be equal get their mean."""
    return values @ model.K / model.K.sum(axis=0)
