"""How well an exploratory factor model fits, and whether its chi-square test can be trusted."""

from typing import Any, NamedTuple

import numpy as np

from ...base.statistics.correlations import Sample
from ...maths.analysis.dimensions import sphericity
from ...maths.factors import efa, goodness
from ...maths.factors.scaled_test import scaled_chi2
from ...maths.notation import Matrix
from ...maths.numerics.distributions import chi_square_test
from ...maths.numerics.scaling import Scaling
from ...maths.numerics.weighting import effective_rows

MOST_TESTED = 100  # columns. With more, the scaled test is slow, and rejects too often
IMPUTED = 'There is no p-value, because missing values were replaced by means. Use missing="fiml".'
TOO_WIDE = (
    f"There is no p-value: with missing values or weights, the test takes at most {MOST_TESTED} columns."
)


class Evidence(NamedTuple):
    """The effective sample size for the chi-square test, and whether its p-value can be trusted."""

    effective_rows: float | None = None  # None for Pearson correlations of complete, unweighted rows
    has_p_value: bool = True
    note: str = ""


def weigh_evidence(sample: Sample, scaling: Scaling, R: Matrix, found: efa.Factors) -> Evidence:
    """R is what the factors were fitted to: the sample's own, unless those contradicted each other."""
    if sample.kind == "pearson" and not sample.has_gaps and sample.weights is None:
        return Evidence()
    p, k = found.L.shape
    untested = Evidence(_typical_pair(sample), has_p_value=False)
    if sample.kind == "polychoric" or R is not sample.R or efa.degrees_of_freedom(p, k) == 0:
        return untested
    if sample.has_gaps and sample.is_imputed:
        return untested._replace(note=IMPUTED)
    if p > MOST_TESTED:
        return untested._replace(note=TOO_WIDE)
    weights = np.ones(sample.n) if sample.weights is None else sample.weights
    chi2 = scaled_chi2(scaling.apply(sample.X), weights, R, found.L, found.psi)
    return giving(chi2, sample, R, found)


def giving(chi2: float, sample: Sample, R: Matrix, found: efa.Factors) -> Evidence:
    """The n at which n·F is this chi-square. A perfect fit leaves that open."""
    F = _discrepancy(R, found)
    return Evidence(chi2 / F if min(chi2, F) > 1e-6 else _typical_pair(sample))


def fit_indices(R: Matrix, found: efa.Factors, n: int, evidence: Evidence) -> dict[str, Any]:
    (p, k), effective = found.L.shape, evidence.effective_rows or n
    F = _discrepancy(R, found)
    # Bartlett's multiplier, a little below n, brings the statistic nearer to χ² when rows are few.
    multiplier = n - 1 - (2 * p + 5) / 6 - 2 * k / 3
    test = chi_square_test(multiplier * F * effective / n, efa.degrees_of_freedom(p, k))
    null = sphericity(R, n)
    null = null._replace(chi2=null.chi2 * effective / n)
    return test._asdict() | {
        "p_value": test.p_value if evidence.has_p_value else np.nan,
        "tli": goodness.tli(test, null),
        "rmsea": goodness.rmsea(test, (n - 1) * effective / n),
        "bic": float(test.chi2 - test.df * np.log(effective)),
    }


def _discrepancy(R: Matrix, found: efa.Factors) -> float:
    return goodness.discrepancy(R, found.L @ found.L.T + np.diag(found.psi))[0]


def _typical_pair(sample: Sample) -> float:
    """The harmonic mean of the numbers of rows behind the correlations, less what unequal weights cost (Kish)."""
    counts = sample.pair_counts[np.triu_indices(len(sample.names), 1)]
    rows = 1 / np.mean(1 / np.maximum(counts, 1))
    if sample.weights is None:
        return float(rows)
    return float(rows * effective_rows(sample.weights) / sample.n)
