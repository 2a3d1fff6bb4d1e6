"""Omega: how reliable is a sum of items that hold their trait in unequal amounts?

Alpha (reliability.py) supposes that all the items have the same loading, and understates the reliability
if they do not. A factor model estimates each loading λⱼ, for a trait of variance 1, and the covariances Θ
of what is left. The sum then holds Σλ times the trait, so the trait's share of the sum's variance is

    ω = (Σλ)² / ((Σλ)² + ΣΘ)

Longer scales have higher ω, however weak their items. The average variance extracted does not grow so:

    AVE = Σλ² / (the sum of the items' variances)        above 0.5, the items are more trait than noise

McDonald (1999), Test Theory: A Unified Treatment.
"""

import numpy as np

from ..analysis.correlation import correlation
from ..notation import Matrix, Vector
from . import cfa, efa


def omega(loadings: Vector, Theta: Matrix) -> float:
    trait = loadings.sum() ** 2
    return float(trait / (trait + Theta.sum()))


def of_covariances(C: Matrix) -> float:
    """ω from one factor, fitted by maximum likelihood, with its loadings put back in the items' own units."""
    L, psi, converged = efa.extract(correlation(C), 1, "ml")
    loadings = L.sum(axis=1) * np.sqrt(C.diagonal())  # all zero if there is no factor at all
    return omega(loadings, np.diag(psi * C.diagonal())) if converged else np.nan


def of_factor(model: cfa.Model, x: Vector, factor: int) -> tuple[float, float]:
    """ω and AVE for the columns that load on a factor, with those that load negatively reversed."""
    A, P = cfa.matrices(model, x)
    variances = cfa.implied(model, x).Omega.diagonal()
    items = np.flatnonzero(A[: model.p, factor])
    if not len(items) or variances[factor] <= 0:
        return np.nan, np.nan
    loadings = A[items, factor] * np.sqrt(variances[factor])
    signs = np.sign(loadings)
    Theta = P[np.ix_(items, items)] * np.outer(signs, signs)
    return omega(loadings * signs, Theta), float(loadings @ loadings / variances[items].sum())
