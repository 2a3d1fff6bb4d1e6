"""Exploratory factor analysis: could a few hidden causes account for all the correlations?

Suppose that a standardised row is z = Ly + e, with k uncorrelated factors y of variance 1, and noise
e that is independent from column to column, with variances ψ (the uniquenesses). Then

    R = LLᵀ + Ψ,    where Ψ = diag(ψ)

PCA reproduces all of R. Factors need reproduce only what the columns share, R − Ψ. Given ψ, the best
L comes from k eigenvectors, and the misfit from the eigenvalues that are left over:

    minimum residual      eigenvalues λ of R − Ψ            L = V√λ             misfit ½ Σ λ²
    maximum likelihood    eigenvalues θ of Ψ^−½ R Ψ^−½      L = Ψ^½ V√(θ − 1)   misfit Σ (θ − 1 − log θ)

So the search is over the p numbers ψ alone. When diagonal entry j of a matrix rises by a small δ, an
eigenvalue rises by δvⱼ², where v is its eigenvector. So if U holds the left-over eigenvectors, the first
misfit has gradient −U²λ, and curvature about (UUᵀ)², where both squares are taken cell by cell.

The misfit can have several minima, as when two clusters of columns compete for one factor, or a factor
settles on a single column. So the search is run from several starts.

Jöreskog (1967), Some contributions to maximum likelihood factor analysis.
"""

from collections.abc import Iterator
from itertools import chain, cycle, islice
from typing import Literal, NamedTuple

import numpy as np

from ..notation import Matrix, Vector
from ..numerics.minimize import Local, Minimum, lowest, minimize
from ..numerics.spectrum import eigen

Method = Literal["minres", "ml", "paf"]
LEAST_UNIQUENESS = 0.005  # as in psych. A column that ends here wanted no noise, or less: a Heywood case


class Factors(NamedTuple):
    L: Matrix  # (p, k), unrotated
    psi: Vector
    converged: bool


def minimum_residual(R: Matrix, psi: Vector, k: int) -> tuple[Matrix, Local]:
    """The best L for this ψ, and the misfit ½‖R − LLᵀ − Ψ‖² as a function of ψ."""
    values, V = eigen(R - np.diag(psi))
    k = int(np.sum(values[:k] > 0))
    rest, U = values[k:], V[:, k:]
    # The curvature is exact where the model fits perfectly, and near enough elsewhere.
    misfit = Local(rest @ rest / 2, gradient=-(U**2) @ rest, curvature=(U @ U.T) ** 2)
    return V[:, :k] * np.sqrt(values[:k]), misfit


def maximum_likelihood(R: Matrix, psi: Vector, k: int) -> tuple[Matrix, Local]:
    """The best L for this ψ, and the discrepancy F (goodness.py) as a function of ψ."""
    noise = np.sqrt(psi)[:, None]
    values, V = eigen(R / noise / noise.T)  # in these units, noise alone would make every θ equal 1
    k = int(np.sum(values[:k] > 1))
    rest, U = values[k:], V[:, k:] / noise
    misfit = Local(np.sum(rest - 1 - np.log(rest)), gradient=-(U**2) @ (rest - 1), curvature=(U @ U.T) ** 2)
    return noise * V[:, :k] * np.sqrt(values[:k] - 1), misfit


def principal_axes(R: Matrix, psi: Vector, k: int) -> Factors:
    """The oldest way to the minimum residual: find L, call what it leaves of each variance ψ, and repeat."""
    for _ in range(_affordable(len(R), 20, 2000)):
        L, _ = minimum_residual(R, psi, k)
        psi, before = np.maximum(1 - communalities(L), LEAST_UNIQUENESS), psi
        if np.abs(psi - before).max() < 1e-8:
            return Factors(L, psi, True)
    return Factors(L, psi, False)


def extract(R: Matrix, k: int, method: Method) -> Factors:
    """Up to k factors, at the lowest minimum that the search finds."""
    best_for = maximum_likelihood if method == "ml" else minimum_residual
    p = len(R)

    def descend(psi: Vector) -> Minimum:
        start = np.maximum(psi, LEAST_UNIQUENESS)
        steps = _affordable(p, 20, 500)
        return minimize(lambda psi: best_for(R, psi, k)[1], start, LEAST_UNIQUENESS, steps)

    unpredicted = 1 / np.linalg.inv(R).diagonal()  # the share of each column that the others cannot predict
    usual_start = (1 - k / (2 * p)) * unpredicted
    first = descend(usual_start)

    # Rival minima are rare if the factors account for nearly everything, and leave each column some noise.
    without_factors = best_for(R, np.ones(p), 0)[1].value
    is_clear = first.converged and first.x.min() > 0.1 and first.at.value < 0.1 * without_factors
    starts = islice(other_starts(unpredicted, k), _affordable(p, 0, 6000) // 100)
    best = lowest(chain([first], map(descend, starts)), lambda found: found.at.value, 2 if is_clear else 16)

    # Principal axis factoring has the same minima. If it misses the lowest, or creeps, it is started from there.
    if method == "paf":
        found = principal_axes(R, np.maximum(usual_start, LEAST_UNIQUENESS), k)
        is_lowest = minimum_residual(R, found.psi, k)[1].value < best.at.value + 1e-9
        return found if found.converged and is_lowest else principal_axes(R, best.x, k)
    return Factors(best_for(R, best.x, k)[0], best.x, best.converged)


def other_starts(unpredicted: Vector, k: int) -> Iterator[Vector]:
    """Values of ψ that draw the factors to different columns: a column with little noise attracts one."""
    rng, p = np.random.default_rng(0), len(unpredicted)
    for favourite in cycle(np.argsort(unpredicted, kind="stable")):
        psi = rng.uniform(unpredicted, 1)
        psi[favourite] = 0
        psi[rng.choice(p, rng.integers(k), replace=False)] = 0
        yield psi


def common_eigenvalues(R: Matrix) -> Vector:
    """Those of R − Ψ, where Ψ is what one factor leaves, for the common-factor version of parallel analysis."""
    start = np.full(len(R), 0.5)
    psi = minimize(lambda psi: minimum_residual(R, psi, 1)[1], start, LEAST_UNIQUENESS).x
    L, _ = minimum_residual(R, psi, 1)
    return np.linalg.eigvalsh(R - np.diag(1 - communalities(L)))[::-1]


def communalities(L: Matrix) -> Vector:
    """The share of each column's variance that the factors explain. L must be unrotated, or orthogonal."""
    return (L**2).sum(axis=1)


def degrees_of_freedom(p: int, k: int) -> int:
    """R has p(p − 1)/2 correlations. L has pk numbers, of which k(k − 1)/2 only choose a rotation."""
    return p * (p - 1) // 2 - p * k + k * (k - 1) // 2


def complexity(L: Matrix) -> Vector:
    """Hofmann's count of the factors behind each column: 1 if it loads on one, 2 if equally on two."""
    return (L**2).sum(axis=1) ** 2 / np.maximum((L**4).sum(axis=1), 1e-300)


def score_weights(R: Matrix, L: Matrix, Phi: Matrix) -> Matrix:
    """Regress the factors on the columns, with which they have covariances LΦ. Then Y = Z · weights."""
    return np.linalg.solve(R, L @ Phi)


def _affordable(p: int, least: int, most: int) -> int:
    """How many eigendecompositions of a p × p matrix take about half a minute, within these bounds."""
    return int(np.clip(5e10 / p**3, least, most))
