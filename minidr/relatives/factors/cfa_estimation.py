"""Find a confirmatory factor model's parameters, or say why the data cannot give them."""

import numpy as np

from ...base.gaps import columns_where
from ...base.statistics.correlations import is_invertible
from ...maths.analysis.correlation import correlation
from ...maths.factors import cfa, cfa_search, cfa_start, factors_with_gaps, fiml
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.minimize import Minimum
from ...tables.cells import listed
from .cfa_syntax import Term

CURE = (
    "Give each factor three indicators, or two if it correlates with another factor. Also fix one of its"
    " loadings, or its variance."
)


def estimate(model: cfa.Model, terms: list[Term], S: Matrix) -> Minimum:
    facts, unknowns = model.p * (model.p + 1) // 2, model.K.shape[1]
    if unknowns > facts:
        raise ValueError(
            f"The model is not identified: it has {unknowns} free parameters, but the data have only "
            f"{facts} variances and covariances. {CURE}"
        )
    found = _search(model, terms, S)
    require_settled(model, terms, found.at.curvature, found.converged)
    return found


def estimate_with_gaps(
    model: cfa.Model, terms: list[Term], X: Matrix, saturated: fiml.Estimate
) -> tuple[Vector, fiml.Estimate]:
    """Climb from the fit to the saturated model's covariances, and from a rival peak if there is one."""
    first = estimate(model, terms, saturated.Sigma)
    x, found = factors_with_gaps.confirmatory(X, model, saturated.mean, first.x)
    rival = _rival_minimum(model, terms, X, saturated.Sigma)
    if rival is not None and not np.isclose(rival.at.value, first.at.value):
        other_x, other = factors_with_gaps.confirmatory(X, model, saturated.mean, rival.x)
        if other.converged and other.log_likelihood > found.log_likelihood:
            return other_x, other
    return x, found


def _rival_minimum(model: cfa.Model, terms: list[Term], X: Matrix, S: Matrix) -> Minimum | None:
    """The minimum for S that lies nearest to the complete rows' fit. The known values may prefer it to the lowest."""
    complete = X[~np.isnan(X).any(axis=1)]
    if len(complete) <= model.p or not np.ptp(complete, axis=0).all():
        return None
    C = np.cov(complete.T)
    if not is_invertible(correlation(C)):
        return None
    theirs = _search(model, terms, C)
    return cfa.estimate(model, S, theirs.x, steps=50) if theirs.converged else None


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
            f"The fit did not converge. The least certain terms are {loose}. The model may not suit the data,"
            " or may be barely identified. Drop weak indicators or factors, or try EFA."
        )
    if curvatures[0] < 1e-9:
        raise ValueError(
            f"The model is not identified: the data cannot determine the values of {loose}. {CURE}"
        )


def _search(model: cfa.Model, terms: list[Term], S: Matrix) -> Minimum:
    """Minimise the misfit. A written start(…) is only a hint, which is ignored if it implies an impossible Σ."""
    start = cfa_start.start(model, S)
    if start is None:
        raise ValueError(
            "The model's fixed values imply an impossible covariance matrix. Free some variances."
        )
    hinted = start.copy()
    for term, parameter in zip(terms, model.K):
        if not np.isnan(term.start):
            hinted[parameter == 1] = term.start
    return cfa_search.search(model, S, start if cfa.misfit(model, S, hinted) is None else hinted)
