"""What EFA and CFA share under missing="fiml": its limits, and the means and covariances of a table with gaps."""

import numpy as np

from ...maths.analysis.correlation import correlation
from ...maths.factors import efa, factors_with_gaps, fiml
from ...maths.notation import Matrix
from ...maths.numerics.scaling import Scaling
from ..core.checks import require_rows
from ..statistics.correlations import Sample, require_invertible
from .efa_indices import Evidence, giving

MAX_COLUMNS = 100
MAX_CELLS = 2_000_000
MAX_PAIRS_OF_GAPS = 2_000_000  # a row with m gaps has m² of them, and a pattern that recurs counts once


def saturated(sample: Sample) -> fiml.Estimate:
    """The likeliest means and covariances, with no model."""
    _require_size(sample.X)
    X = sample.X.astype(float)
    n, p = X.shape
    require_rows(n, p + 1, f" for {p} columns")
    sample.check()
    start = fiml.independent(X)
    estimate = fiml.em(X, start.mean, start.Sigma, lambda S: _invertible(S, sample.names))
    if not estimate.converged:
        raise ValueError(
            'missing="fiml" did not converge: the known cells say too little about some covariances. Leave out'
            " the columns with the most gaps, or use another way with gaps."
        )
    return estimate


def is_feasible(sample: Sample) -> bool:
    """Whether the table is within the limits, and its known cells settle every covariance."""
    try:
        saturated(sample)
    except ValueError:
        return False
    return True


def refine(
    sample: Sample, saturated: fiml.Estimate, found: efa.Factors, method: efa.Method
) -> tuple[efa.Factors, Scaling, Evidence]:
    """Take the factors of the saturated model's correlations on to the likeliest, and test those.

    Only "ml" keeps them. The other methods have a misfit of their own, which they have already minimised.
    """
    R, n = correlation(saturated.Sigma), sample.n
    start = found if method == "ml" else efa.extract(R, found.L.shape[1], "ml")
    likeliest, estimate = factors_with_gaps.exploratory(sample.X.astype(float), saturated, start)
    chi2 = 2 * (saturated.log_likelihood - estimate.log_likelihood)
    if method == "ml":
        found, moments = likeliest, estimate
    else:
        found, moments = found._replace(converged=found.converged and likeliest.converged), saturated
    sd = np.sqrt(moments.Sigma.diagonal() * n / (n - 1))
    return found, Scaling(moments.mean, sd), giving(chi2, sample, R, found)


def _require_size(X: Matrix) -> None:
    cure = "Use fewer rows or columns, or another way with gaps."
    if X.shape[1] > MAX_COLUMNS or X.size > MAX_CELLS:
        raise ValueError(
            f'missing="fiml" takes at most {MAX_COLUMNS} columns and {MAX_CELLS:,} cells. {cure}'
        )
    shapes = [group.patterns.shape for group in fiml.group_gaps(X)]
    if sum(patterns * m**2 for patterns, m in shapes) > MAX_PAIRS_OF_GAPS:
        raise ValueError(f'missing="fiml" would take too long with so many patterns of gaps. {cure}')


def _invertible(S: Matrix, names: list[str]) -> Matrix:
    """With no model, Σ is S. A column that follows from the others would drive the likelihood up for ever."""
    require_invertible(correlation(S), names)
    return S
