"""How many components or factors to keep, and whether a table suits factor analysis at all."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ..base.answers import check_answers
from ..base.covariance import read_matrix, refuse_matrix_as_rows
from ..base.linear.cross_validation import cross_validate
from ..base.options import check_value
from ..base.rows import Rows, read_rows
from ..base.statistics.chance import Kind
from ..base.statistics.chi_square import ChiSquareTest
from ..base.statistics.correlations import (
    Correlation,
    Source,
    Summarised,
    correlations,
    made_possible,
    require_invertible,
    rows_in_pairs,
    varying,
)
from ..base.statistics.counting import Advice, by_minimum_partial, by_parallel_analysis
from ..base.summary import Summary, displayed
from ..base.weights import require_some_weight
from ..maths.analysis import dimensions
from ..maths.analysis.correlation import rescaled
from ..maths.numerics.scaling import Scale
from ..tables.cells import is_quantity
from ..tables.columns import Columns


@displayed
class Adequacy(NamedTuple):
    """The Kaiser–Meyer–Olkin measure. Below 0.5 is unfit for factoring, and above 0.8 is good."""

    overall: float
    by_column: dict[str, float]

    def summary(self) -> Summary:
        table = {"column": np.array(list(self.by_column)), "KMO": np.array(list(self.by_column.values()))}
        guide = "Below 0.5 is unfit for factoring, and above 0.8 is good."
        return Summary(f"Kaiser-Meyer-Olkin measure: {self.overall:.3f}", [guide], {"": table})


def parallel_analysis(
    X: Any,
    *,
    n_rows: int | None = None,
    sample_weight: Any = None,
    kind: Kind = "components",
    n_draws: int | None = None,
    quantile: float = 0.95,
    correlation: Correlation = "pearson",
    random_state: int | None = 0,
) -> Advice:
    """Count the eigenvalues of the correlations that beat those of the same columns, each shuffled.

    If a column holds text or declared categories, the eigenvalues are those of FAMD, or of MCA if all do.
    With `n_rows`, X is the covariance or correlation matrix of that many rows, which are taken to be normal.
    `kind="factors"` first puts one factor's communalities on the diagonal, as psych's `fa.parallel` does.
    Missing values are handled by EM, or pair by pair for common factors and polychoric correlations.
    `n_draws` is 100, or as few as 20 for a large table, unless it is
    given. `plot.scree(model, parallel=advice)` draws the result.

    >>> from minidr import datasets
    >>> parallel_analysis(datasets.load("holzinger_swineford").data).n_components
    4
    """
    check_value("n_draws", n_draws, int | None, above=0)
    check_value("quantile", quantile, float, at_least=0, at_most=1)
    check_value("kind", kind, Kind)
    source: Source
    is_like_pca = n_rows is None and (kind, correlation) == ("components", "pearson")
    if is_like_pca and (categorical := _categorical(X)):
        source = _usable_rows(X, sample_weight, categorical).with_own_categories()
        check_answers(source, categorical, categorical)
    else:
        source = _read_source(X, n_rows, correlation, sample_weight)
    return by_parallel_analysis(source, random_state, correlation, kind, n_draws, quantile)


def minimum_average_partial(
    X: Any, *, n_rows: int | None = None, correlation: Correlation = "pearson"
) -> Advice:
    """Velicer's MAP: the number of components whose removal leaves the smallest partial correlations.

    With `n_rows`, X is a covariance or correlation matrix. The same goes for `kmo` and `bartlett`.
    """
    return by_minimum_partial(_read_source(X, n_rows, correlation), correlation)


def kmo(X: Any, *, n_rows: int | None = None) -> Adequacy:
    """The Kaiser–Meyer–Olkin measure of how well the columns suit factor analysis."""
    source = _read_source(X, n_rows)
    R = made_possible(correlations(source))
    require_invertible(R, source.numeric)
    overall, by_column = dimensions.sampling_adequacy(R)
    return Adequacy(overall, dict(zip(source.numeric, by_column.tolist())))


def bartlett(X: Any, *, n_rows: int | None = None) -> ChiSquareTest:
    """Bartlett's test that no two columns correlate. Factoring makes sense only if it is rejected.

    With missing values, each correlation uses its own number of rows.
    """
    source = _read_source(X, n_rows)
    R, counts = correlations(source), rows_in_pairs(source)
    n = int(counts.max())
    # Shrink each correlation until chance moves it no more than it would move one from all n rows.
    shrunk = rescaled(R, np.sqrt((counts - 1) / (n - 1)))
    possible = made_possible(shrunk)
    require_invertible(possible, source.numeric)
    test = ChiSquareTest(*dimensions.sphericity(possible, n))
    return test if possible is shrunk else test._replace(p_value=np.nan)


def cross_validate_components(
    X: Any, *, scale: Scale = "standard", n_folds: int = 5, random_state: int | None = 0
) -> Advice:
    """The number of principal components that best predicts hidden cells of held-out rows from their other cells.

    `values` holds that error with 1, 2, … components, as a share of the error of guessing each column's mean.
    Components are kept for as long as each clearly lowers it, so `n_components` may be 0.
    Missing values are estimated by EM from the rows that are not held out, and are not counted in the error.

    >>> rng = np.random.default_rng(0)
    >>> X = rng.standard_normal((200, 3)) @ rng.standard_normal((3, 12)) + 0.5 * rng.standard_normal((200, 12))
    >>> cross_validate_components(X).n_components
    3
    """
    check_value("scale", scale, Scale)
    check_value("n_folds", n_folds, int, at_least=2)
    return cross_validate(_usable_rows(X), scale, random_state, n_folds)


def _read_source(
    X: Any, n_rows: int | None, kind: Correlation = "pearson", sample_weight: Any = None
) -> Source:
    """The columns of a table that vary, and its rows that count. Or, with n_rows, a published matrix."""
    check_value("correlation", kind, Correlation)
    if n_rows is None:
        return varying(_usable_rows(X, sample_weight))
    if kind != "pearson" or sample_weight is not None:
        raise ValueError("A matrix holds no rows, which weights and polychoric correlations need.")
    coding, C = read_matrix(X, n_rows)
    return Summarised(C, coding.columns, int(n_rows))


def _categorical(X: Any) -> list[str]:
    table = Columns(X)
    return [
        name
        for name in table.names
        if not is_quantity(table[name]) and getattr(table[name], "dtype", None) != np.dtype(bool)
    ]


def _usable_rows(X: Any, sample_weight: Any = None, categorical: Collection[str] = ()) -> Rows:
    table = Columns(X)
    refuse_matrix_as_rows(table)
    rows = read_rows(table, None, categorical, sample_weight)
    require_some_weight(rows.w)
    return rows.usable("em")
