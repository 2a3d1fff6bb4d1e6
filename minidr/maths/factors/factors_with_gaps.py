"""How are the factor models fitted to a table with gaps?

By EM (em.py, fiml.py), whose second step is the ordinary fit to S (efa.py, cfa.py), begun from where the last
one ended. The means are free. Twice the log-likelihood that the model loses, beside the saturated one,
takes the place of n·F (goodness.py). For complete rows the two are the same.

The standard errors need the gradient of F = −2 log-likelihood / n in the means too. With W = Σ⁻¹, and the
filled table's mean x̄ and covariance S,

    ∂F/∂μ = −2 W (x̄ − μ)        and the other parameters' is as in cfa.py, at S + (x̄ − μ)(x̄ − μ)ᵀ

Arbuckle (1996), Full information estimation in the presence of incomplete data.
"""

import numpy as np

from .. import em
from ..analysis.correlation import correlation
from ..notation import Matrix, Vector
from ..numerics.minimize import minimize
from . import cfa, efa, fiml


def exploratory(X: Matrix, saturated: fiml.Estimate, start: efa.Factors) -> tuple[efa.Factors, fiml.Estimate]:
    """From the factors of the saturated model's correlations."""
    found, k = start, start.L.shape[1]

    def implied(S: Matrix) -> Matrix:
        sd = np.sqrt(S.diagonal())
        return (found.L @ found.L.T + np.diag(found.psi)) * np.outer(sd, sd)

    def fit(S: Matrix) -> Matrix:
        nonlocal found
        R = correlation(S)
        best = minimize(lambda psi: efa.maximum_likelihood(R, psi, k)[1], found.psi, efa.LEAST_UNIQUENESS)
        found = efa.Factors(efa.maximum_likelihood(R, best.x, k)[0], best.x, best.converged)
        return implied(S)

    estimate = fiml.likeliest(X, saturated.mean, implied(saturated.Sigma), fit)
    return found._replace(converged=found.converged and estimate.converged), estimate


def confirmatory(X: Matrix, model: cfa.Model, mean: Vector, x: Vector) -> tuple[Vector, fiml.Estimate]:
    """From these means and parameters."""
    has_settled = False

    def fit(S: Matrix) -> Matrix:
        nonlocal x, has_settled
        x, _, has_settled = cfa.estimate(model, S, x, steps=50)
        return cfa.implied_covariance(model, x)

    estimate = fiml.likeliest(X, mean, cfa.implied_covariance(model, x), fit)
    return x, estimate._replace(converged=estimate.converged and has_settled)


def observed_curvature(X: Matrix, model: cfa.Model, mean: Vector, x: Vector) -> Matrix:
    """H for the parameters x, once the means have adjusted too."""
    p, groups = model.p, em.group_gaps(X)
    centred = X - mean  # so that a large mean does not swallow a small step

    def gradient(both: Vector) -> Vector:
        mu, at = both[:p], cfa.implied(model, both[p:])
        Sigma = at.Omega[:p, :p]
        filled_mean, S = em.expect(centred, groups, np.ones(len(X)), em.Normal(mu, Sigma))
        W, shift = np.linalg.inv(Sigma), filled_mean - mu
        in_cells = cfa.gradient(S + np.outer(shift, shift), W, *cfa.slopes(model.cells, at, p))
        return np.concatenate([-2 * W @ shift, in_cells @ model.K])

    Sigma = cfa.implied_covariance(model, x)
    if_complete = cfa.misfit(model, Sigma, x)
    assert if_complete is not None
    units = np.concatenate([np.sqrt(Sigma.diagonal()), if_complete.curvature.diagonal() ** -0.5])
    H = fiml.observed_curvature(gradient, np.concatenate([np.zeros(p), x]), units)
    return H[p:, p:] - H[p:, :p] @ cfa.inverse_curvature(H[:p, :p]) @ H[:p, p:]
