"""How many components or factors to keep. The mathematics is in maths/analysis/parallel.py and dimensions.py."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np

from ...maths.analysis import dimensions, parallel
from ...maths.analysis.correlation import correlation, rescaled, unit_columns
from ...maths.analysis.shuffling import shuffled
from ...maths.factors import efa
from ...maths.notation import Matrix, Vector
from ..core.checks import require_rows
from ..core.progress import progress
from ..core.summary import Summary, displayed
from .chi_square import ChiSquareTest
from .correlations import (
    MAX_COLUMNS,
    Correlation,
    Sample,
    made_possible,
    read_sample,
    require_invertible,
    require_width,
    varying_columns,
)

Kind = Literal["components", "factors"]
MAX_SLOW_COLUMNS = 200  # where each draw is itself a search: for polychoric correlations, or common factors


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


class Summarised(NamedTuple):
    """Correlations whose rows are not at hand."""

    R: Matrix
    n: int


def parallel_analysis(
    X: Any,
    *,
    kind: Kind = "components",
    n_draws: int | None = None,
    quantile: float = 0.95,
    correlation: Correlation = "pearson",
    random_state: int | None = 0,
) -> Advice:
    """Count the eigenvalues of the correlations that beat those of the same columns, each shuffled.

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
    return _parallel(read_sample(X, correlation), random_state, kind, n_draws, quantile)


def minimum_average_partial(X: Any, *, correlation: Correlation = "pearson") -> Advice:
    """Velicer's MAP: the number of components whose removal leaves the smallest partial correlations."""
    return _minimum_partial(read_sample(X, correlation).R)


def kmo(X: Any) -> Adequacy:
    """The Kaiser–Meyer–Olkin measure of how well the columns suit factor analysis."""
    sample = read_sample(X, "pearson")
    R = made_possible(sample.R)
    require_invertible(R, sample.names)
    overall, by_column = dimensions.sampling_adequacy(R)
    return Adequacy(overall, dict(zip(sample.names, by_column.tolist())))


def bartlett(X: Any) -> ChiSquareTest:
    """Bartlett's test that no two columns correlate. Factoring makes sense only if it is rejected.

    Where cells are missing, each correlation counts only for the rows behind it.
    """
    sample = read_sample(X, "pearson")
    R, n = sample.R, int(sample.pair_counts.max())
    # Shrink each correlation until chance moves it no more than it would move one from all n rows.
    shrunk = rescaled(R, np.sqrt((sample.pair_counts - 1) / (n - 1)))
    possible = made_possible(shrunk)
    require_invertible(possible, sample.names)
    test = ChiSquareTest(*dimensions.sphericity(possible, n))
    return test if possible is shrunk else test._replace(p_value=np.nan)


def choose_count(model: Any, rule: str, source: Sample | Summarised) -> int:
    """Apply the rule "parallel" or "map" for a model."""
    if min(_shape(source)) < 2:
        return 1
    advice = _parallel(source, model.random_state) if rule == "parallel" else _minimum_partial(source.R)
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


def matrix_to_count(C: Matrix, n: int) -> Summarised:
    """For `choose_count`: the columns that vary, from the covariances of n rows."""
    varies = C.diagonal() > 0
    return Summarised(correlation(C[np.ix_(varies, varies)]), n)


def _parallel(
    source: Sample | Summarised,
    seed: int | None,
    kind: Kind = "components",
    draws: int | None = None,
    quantile: float = 0.95,
) -> Advice:
    n, p = _shape(source)
    is_slow = kind == "factors" or (isinstance(source, Sample) and source.kind == "polychoric")
    require_countable(n, p, is_slow)
    rng = np.random.default_rng(seed)

    if isinstance(source, Sample) and not _is_like_normal(source):
        numbers, spectrum = _statistic(source, kind)
        observed, cells = spectrum(numbers), n * p
        chance: Iterator[Vector] = (spectrum(shuffled(numbers, rng)) for _ in count())
    else:
        observed, cells = _spectrum(source.R, kind), min(n, p) * p
        chance = _normal_spectra(source, kind, rng)
    steps = range(draws or _affordable_draws(cells, len(observed), is_slow))
    rank = min(p, n - 1)
    by_chance = np.array([next(chance)[:rank] for _ in progress("Parallel analysis, draw")(steps)])

    thresholds = parallel.thresholds(by_chance, quantile)
    return Advice(parallel.count_above(observed[:rank], thresholds), thresholds, observed[:rank])


def _shape(source: Sample | Summarised) -> tuple[int, int]:
    return (len(source.X), len(source.names)) if isinstance(source, Sample) else (source.n, len(source.R))


def require_countable(n: int, p: int, is_slow: bool) -> None:
    """Refuse a table that parallel analysis cannot take."""
    require_rows(n, 2)
    if p < 2:
        require_width(p)
    if is_slow and p > MAX_SLOW_COLUMNS:
        raise ValueError(
            f"Parallel analysis of polychoric correlations, or of common factors, takes at most"
            f" {MAX_SLOW_COLUMNS} columns, but there are {p:,}. Count with its defaults, and pass that number."
        )
    if min(n, p) > MAX_COLUMNS:
        raise ValueError(
            f"Parallel analysis takes at most {MAX_COLUMNS:,} rows or at most {MAX_COLUMNS:,} columns, but"
            f" the table is {n:,} by {p:,}. Give the number of components, or a fraction of the variance."
        )


def _affordable_draws(cells: int, size: int, is_slow: bool) -> int:
    """What a few seconds allow, from 20 to 100. Fewer draws leave the rate of false alarms as it is."""
    operations = cells * (400 + size) + 5 * size**3  # to shuffle, to correlate, and to find the eigenvalues
    if is_slow:
        operations *= 50
    return int(np.clip(1e11 / operations, 20, 100))


def _spectrum(R: Matrix, kind: Kind) -> Vector:
    return efa.common_eigenvalues(R) if kind == "factors" else np.linalg.eigvalsh(R)[::-1]


def _statistic(sample: Sample, kind: Kind) -> tuple[Matrix, Callable[[Matrix], Vector]]:
    """The table to shuffle, and the quickest way from it to the eigenvalues."""
    if kind == "factors" or sample.kind == "polychoric" or sample.is_pairwise:
        sample.check()
        return sample.numbers, lambda X: _spectrum(sample.correlate(X), kind)
    if sample.has_gaps or sample.weights is not None:
        return sample.X, lambda X: parallel.eigenvalues_of_columns(unit_columns(X, sample.weights))
    Z = np.asfortranarray(unit_columns(sample.X))  # shuffling leaves these columns centred, and of length 1
    return Z, parallel.eigenvalues_of_columns


def _is_like_normal(sample: Sample) -> bool:
    """Whether random normal tables can stand in for shuffled ones."""
    is_filled = sample.has_gaps and sample.is_imputed
    n, p = sample.X.shape
    if sample.kind != "pearson" or is_filled or sample.weights is not None or n <= p:
        return False
    return parallel.are_rows_plenty(sample.X, max(sample.pair_counts.min(), 1))


def _normal_spectra(source: Sample | Summarised, kind: Kind, rng: np.random.Generator) -> Iterator[Vector]:
    n, p = _shape(source)
    counts = source.pair_counts if isinstance(source, Sample) else n
    spread = np.sqrt((n - 1) / (counts - 1))  # chance moves a correlation further if fewer rows are behind it
    while True:
        Z = parallel.normal_columns(n, p, rng)
        if kind == "components" and np.all(spread == 1):
            yield parallel.eigenvalues_of_columns(Z)
        else:
            yield _spectrum(rescaled(Z.T @ Z, spread), kind)


def _minimum_partial(R: Matrix) -> Advice:
    require_width(len(R))
    averages = dimensions.average_partials(R)
    return Advice(int(averages.argmin()), averages[1:], np.linalg.eigvalsh(R)[::-1], "map")
