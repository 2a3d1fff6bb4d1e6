"""How many components or factors to keep. The mathematics is in maths/analysis/parallel.py and dimensions.py."""

from typing import Any, NamedTuple

import numpy as np

from ...maths.analysis import dimensions, parallel
from ...maths.analysis.correlation import correlation, rescaled
from ...maths.notation import Matrix, Vector
from ..core.gaps import columns_where
from ..core.summary import Summary, displayed
from .chance import Kind, real_and_chance
from .chi_square import ChiSquareTest
from .correlations import (
    Correlation,
    Sample,
    Source,
    Summarised,
    made_possible,
    read_source,
    require_invertible,
    require_width,
    varying_columns,
)


@displayed
class Advice(NamedTuple):
    """A rule's answer, and the numbers behind it."""

    n_components: int  # 0 if the columns have nothing in common
    values: Vector  # parallel analysis: the eigenvalue to beat at each place. MAP: the criterion at 1, 2, …
    eigenvalues: Vector  # of the correlation matrix
    rule: str = "parallel"  # or "map", or "cv", whose values are the errors on held-out cells

    def summary(self) -> Summary:
        """The answer, and the numbers up to a little past it."""
        shown = min(self.n_components + 3, len(self.values))
        table = {
            "component": np.arange(1, shown + 1),
            "eigenvalue": self.eigenvalues[:shown],
            "criterion": self.values[:shown],
        }
        return Summary(f"Components to keep: {self.n_components}", [], {"": table})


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

    With `n_rows`, X is the covariance or correlation matrix of that many rows, which are taken to be normal.
    `kind="factors"` first puts one factor's communalities on the diagonal, as psych's `fa.parallel` does.
    Missing cells are handled pair by pair. `n_draws` is 100, or as few as 20 for a large table, unless it is
    given. `plot.scree(model, parallel=advice)` draws the result.

    >>> from minidr import datasets
    >>> parallel_analysis(datasets.load("holzinger_swineford").data).n_components
    4
    """
    if n_draws is not None and not (isinstance(n_draws, int | np.integer) and n_draws > 0):
        raise ValueError(f"n_draws must be a whole number above 0, not {n_draws}.")
    if not 0 <= quantile <= 1:
        raise ValueError(f"quantile must be from 0 to 1, not {quantile}.")
    if kind not in ("components", "factors"):
        raise ValueError(f"kind must be 'components' or 'factors', not {kind!r}.")
    source = read_source(X, n_rows, correlation, sample_weight)
    return _parallel(source, random_state, kind, n_draws, quantile)


def minimum_average_partial(
    X: Any, *, n_rows: int | None = None, correlation: Correlation = "pearson"
) -> Advice:
    """Velicer's MAP: the number of components whose removal leaves the smallest partial correlations.

    With `n_rows`, X is a covariance or correlation matrix. The same goes for `kmo` and `bartlett`.
    """
    return _minimum_partial(read_source(X, n_rows, correlation))


def kmo(X: Any, *, n_rows: int | None = None) -> Adequacy:
    """The Kaiser–Meyer–Olkin measure of how well the columns suit factor analysis."""
    sample = read_source(X, n_rows)
    R = made_possible(sample.R)
    require_invertible(R, sample.names)
    overall, by_column = dimensions.sampling_adequacy(R)
    return Adequacy(overall, dict(zip(sample.names, by_column.tolist())))


def bartlett(X: Any, *, n_rows: int | None = None) -> ChiSquareTest:
    """Bartlett's test that no two columns correlate. Factoring makes sense only if it is rejected.

    Where cells are missing, each correlation counts only for the rows behind it.
    """
    sample = read_source(X, n_rows)
    R, n = sample.R, int(sample.pair_counts.max())
    # Shrink each correlation until chance moves it no more than it would move one from all n rows.
    shrunk = rescaled(R, np.sqrt((sample.pair_counts - 1) / (n - 1)))
    possible = made_possible(shrunk)
    require_invertible(possible, sample.names)
    test = ChiSquareTest(*dimensions.sphericity(possible, n))
    return test if possible is shrunk else test._replace(p_value=np.nan)


def choose_count(model: Any, rule: str, source: Source) -> int:
    """Apply the rule "parallel" or "map" for a model."""
    if len(source.names) < 2:
        return 1
    advice = _parallel(source, model.random_state) if rule == "parallel" else _minimum_partial(source)
    return take_advice(model, rule, advice)


def take_advice(model: Any, rule: str, advice: Advice) -> int:
    """The model keeps the answer as `advice_`, and at least one dimension."""
    model.advice_ = advice
    if advice.n_components == 0:
        model.notes_.append(
            f"By the rule {rule!r}, the columns have nothing in common. One dimension was kept anyway."
        )
    return max(advice.n_components, 1)


def rows_to_count(X: Matrix, names: list[str], weights: Vector | None = None) -> Sample:
    """For `choose_count`: the columns that vary, from rows whose gaps, if any, are to be filled with means."""
    return Sample(*varying_columns(X, names), is_imputed=True, weights=weights)


def matrix_to_count(C: Matrix, names: list[str], n: int) -> Summarised:
    """For `choose_count`: the columns that vary, from the covariances of n rows."""
    varies = C.diagonal() > 0
    return Summarised(correlation(C[np.ix_(varies, varies)]), columns_where(varies, names), n)


def _parallel(
    source: Source,
    seed: int | None,
    kind: Kind = "components",
    draws: int | None = None,
    quantile: float = 0.95,
) -> Advice:
    eigenvalues, by_chance = real_and_chance(source, kind, draws, seed)
    thresholds = parallel.thresholds(by_chance, quantile)
    return Advice(parallel.count_above(eigenvalues, thresholds), thresholds, eigenvalues)


def _minimum_partial(source: Source) -> Advice:
    require_width(len(source.names))
    R = source.R
    averages = dimensions.average_partials(R)
    return Advice(int(averages.argmin()), averages[1:], np.linalg.eigvalsh(R)[::-1], "map")
