"""How many components or factors to keep. The mathematics is in maths/analysis/dimensions.py."""

from typing import Any, NamedTuple

import numpy as np

from ...maths.analysis import dimensions
from ...maths.analysis.correlation import correlation
from ...maths.notation import Matrix, Vector
from ..core.summary import Summary, displayed
from .chi_square import ChiSquareTest
from .correlations import Correlation, require_invertible, table_correlations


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
    n_draws: int = 100,
    quantile: float = 0.95,
    correlation: Correlation = "pearson",
    random_state: int | None = 0,
) -> Advice:
    """Count the principal components of the correlations that beat those of random data of the same size.

    Missing cells are handled pair by pair. `plot.scree(model, parallel=advice)` draws the result.

    >>> from minidr import datasets
    >>> parallel_analysis(datasets.load("holzinger_swineford").data).n_components
    4
    """
    if not (isinstance(n_draws, int | np.integer) and n_draws > 0 and 0 <= quantile <= 1):
        raise ValueError(
            f"n_draws must be a whole number above 0 and quantile from 0 to 1, not {n_draws} and {quantile}."
        )
    R, _, n = table_correlations(X, correlation)
    return _parallel(R, n, random_state, n_draws, quantile)


def minimum_average_partial(X: Any, *, correlation: Correlation = "pearson") -> Advice:
    """Velicer's MAP: the number of components whose removal leaves the smallest partial correlations."""
    return _minimum_partial(table_correlations(X, correlation)[0])


def kmo(X: Any) -> Adequacy:
    """The Kaiser–Meyer–Olkin measure of how well the columns suit factor analysis."""
    R, names, _ = _invertible_correlations(X)
    overall, by_column = dimensions.sampling_adequacy(R)
    return Adequacy(overall, dict(zip(names, by_column.tolist())))


def bartlett(X: Any) -> ChiSquareTest:
    """Bartlett's test that no two columns correlate. Factoring makes sense only if it is rejected."""
    R, _, n = _invertible_correlations(X)
    return ChiSquareTest(*dimensions.sphericity(R, n))


def choose_count(model: Any, rule: str, C: Matrix, n: int) -> int:
    """Apply the rule "parallel" or "map" to a covariance matrix for a model, which keeps it as `advice_`."""
    varies = C.diagonal() > 0
    if varies.sum() < 2:
        return 1
    R = correlation(C[np.ix_(varies, varies)])
    model.advice_ = _parallel(R, n, model.random_state) if rule == "parallel" else _minimum_partial(R)
    if model.advice_.n_components == 0:
        model.notes_.append(
            f"By the rule {rule!r}, the columns have nothing in common. One dimension was kept anyway."
        )
    return max(model.advice_.n_components, 1)


def _parallel(R: Matrix, n: int, seed: int | None, draws: int = 100, quantile: float = 0.95) -> Advice:
    thresholds = np.quantile(
        dimensions.chance_eigenvalues(n, len(R), draws, np.random.default_rng(seed)), quantile, axis=0
    )
    eigenvalues = np.linalg.eigvalsh(R)[::-1][: len(thresholds)]
    return Advice(dimensions.count_above(eigenvalues, thresholds), thresholds, eigenvalues)


def _minimum_partial(R: Matrix) -> Advice:
    averages = dimensions.average_partials(R)
    return Advice(int(averages.argmin()), averages[1:], np.linalg.eigvalsh(R)[::-1], "map")


def _invertible_correlations(X: Any) -> tuple[Matrix, list[str], int]:
    R, names, n = table_correlations(X, "pearson")
    require_invertible(R, names)
    return R, names, n
