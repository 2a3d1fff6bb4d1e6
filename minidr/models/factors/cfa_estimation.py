"""Find a confirmatory factor model's parameters, or say why the data cannot give them."""

import numpy as np

from ...maths.factors import cfa, cfa_search, cfa_start
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.minimize import Minimum
from ...tables.cells import listed
from ..core.gaps import columns_where
from .cfa_syntax import Term

CURE = (
    "Give each factor three indicators, or two and a correlated factor, and fix one loading or its variance."
)


def estimate(model: cfa.Model, terms: list[Term], S: Matrix) -> Minimum:
    facts, unknowns = model.p * (model.p + 1) // 2, model.K.shape[1]
    if unknowns > facts:
        raise ValueError(
            f"The model is not identified: it has {unknowns} free parameters, but the data have only "
            f"{facts} variances and covariances. {CURE}"
        )
    found = cfa_search.search(model, S, _start(model, terms, S))
    require_settled(model, terms, found.at.curvature, found.converged)
    return found


def require_settled(model: cfa.Model, terms: list[Term], H: Matrix, converged: bool) -> None:
    """If anything is wrong, the direction of least curvature shows where."""
    if not len(H):
        return
    units = np.sqrt(np.abs(H.diagonal()))
    curvatures, V = np.linalg.eigh(ratio(H, np.outer(units, units)))
    flattest = model.K @ np.abs(V[:, 0])
    names = [f"{term.lhs} {term.op} {term.rhs}" for term in terms]
    loose = listed(columns_where(flattest > 0.2 * flattest.max(), names))
    if not converged:
        raise ValueError(
            f"The fit did not converge; least settled are {loose}. The model may not suit the data,"
            " or be barely identified. Drop weak indicators or factors, or try EFA."
        )
    if curvatures[0] < 1e-9:
        raise ValueError(f"The model is not identified: the data cannot tell the values of {loose}. {CURE}")


def _start(model: cfa.Model, terms: list[Term], S: Matrix) -> Vector:
    """A written start(…) is only a hint, so it is passed over if it implies an impossible covariance matrix."""
    start = cfa_start.start(model, S)
    if start is None:
        raise ValueError(
            "The model's fixed values imply an impossible covariance matrix. Free some variances."
        )
    hinted = start.copy()
    for term, parameter in zip(terms, model.K):
        if not np.isnan(term.start):
            hinted[parameter == 1] = term.start
    return start if cfa.misfit(model, S, hinted) is None else hinted
