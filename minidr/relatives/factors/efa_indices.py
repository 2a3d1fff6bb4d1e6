"""How well an exploratory factor model fits, and whether its chi-square test can be trusted."""

from typing import Any, NamedTuple

import numpy as np

from ...base.rows import Rows
from ...base.statistics.correlations import Correlation, rows_in_pairs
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


def weigh_evidence(
    rows: Rows, kind: Correlation, scaling: Scaling, R: Matrix, was_changed: bool, found: efa.Factors
) -> Evidence:
    """The factors were fitted to R, which `was_changed` if the rows' own correlations contradicted each other."""
    if kind == "pearson" and not rows.has_gaps and rows.weights is None:
        return Evidence()
    p, k = found.L.shape
    untested = Evidence(_typical_pair(rows), has_p_value=False)
    if kind == "polychoric" or was_changed or efa.degrees_of_freedom(p, k) == 0:
        return untested
    if rows.unfilled:
        return untested._replace(note=IMPUTED)
    if p > MOST_TESTED:
        return untested._replace(note=TOO_WIDE)
    chi2 = scaled_chi2(scaling.apply(rows.X), rows.w, R, found.L, found.psi)
    return giving(chi2, rows, R, found)


def giving(chi2: float, rows: Rows, R: Matrix, found: efa.Factors) -> Evidence:
    """The n at which n·F is this chi-square. A perfect fit leaves that open."""
    F = _discrepancy(R, found)
    return Evidence(chi2 / F if min(chi2, F) > 1e-6 else _typical_pair(rows))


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


def _typical_pair(rows: Rows) -> float:
    """The harmonic mean of the numbers of rows behind the correlations, less what unequal weights cost (Kish)."""
    counts = rows_in_pairs(rows)[np.triu_indices(len(rows.numeric), 1)]
    typical = 1 / np.mean(1 / np.maximum(counts, 1))
    return float(typical * effective_rows(rows.w) / rows.n)
