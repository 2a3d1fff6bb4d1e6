"""What EFA and CFA share under missing="fiml": its limits, and the means and covariances of incomplete rows."""

from ...base.checks import require_rows
from ...base.rows import Rows
from ...base.statistics.correlations import check_rows, require_invertible
from ...maths import em
from ...maths.analysis.correlation import correlation
from ...maths.factors import fiml
from ...maths.notation import Matrix

MAX_COLUMNS = 100
MAX_CELLS = 2_000_000
# A row with m missing values has m² pairs, and a pattern that recurs counts once.
MAX_PAIRS_OF_GAPS = 2_000_000
CURE = "Use fewer rows or columns, or another value for the option missing."


def saturated(rows: Rows) -> fiml.Estimate:
    """The maximum likelihood estimates of the means and covariances, with no factor model."""
    n, p = rows.X.shape
    if p > MAX_COLUMNS or n * p > MAX_CELLS:
        raise ValueError(
            f'missing="fiml" takes at most {MAX_COLUMNS} columns and {MAX_CELLS:,} cells. {CURE}'
        )
    X = rows.X.astype(float)
    if sum(group.patterns.size * group.patterns.shape[1] for group in em.group_gaps(X)) > MAX_PAIRS_OF_GAPS:
        raise ValueError(
            f'missing="fiml" would take too long with so many patterns of missing values. {CURE}'
        )
    require_rows(n, p + 1, f" for {p} columns")
    check_rows(rows)

    def unchanged(S: Matrix) -> Matrix:
        """With no model, Σ is S. A column that follows from the others would drive the likelihood up for ever."""
        require_invertible(correlation(S), rows.numeric)
        return S

    start = fiml.independent(X)
    estimate = fiml.likeliest(X, start.mean, start.Sigma, unchanged)
    if not estimate.converged:
        raise ValueError(
            'missing="fiml" did not converge: the known values say too little about some covariances. Leave out'
            " the columns with the most missing values, or use another value for the option missing."
        )
    return estimate


def is_feasible(rows: Rows) -> bool:
    """Whether the table is within the limits, and its known values determine every covariance."""
    try:
        saturated(rows)
    except ValueError:
        return False
    return True
