"""The rules by which an estimator chooses how many axes to keep. See maths/analysis/parallel.py."""

from typing import Any, NamedTuple

import numpy as np

from ...maths.analysis import dimensions, parallel
from ...maths.analysis.correlation import correlation
from ...maths.notation import Matrix, Vector
from ..gaps import columns_where
from ..rows import Rows
from ..summary import Summary, displayed
from .chance import Kind, real_and_chance
from .correlations import Source, Summarised, require_width


@displayed
class Advice(NamedTuple):
    """A rule's answer, and the numbers behind it."""

    n_components: int  # 0 if no component passes the rule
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


def choose_count(model: Any, rule: str, source: Source) -> int:
    """Apply the rule "parallel" or "map" for a model."""
    if len(source.names) < 2:
        return 1
    advice = (
        by_parallel_analysis(source, model.random_state) if rule == "parallel" else by_minimum_partial(source)
    )
    return take_advice(model, advice)


def take_advice(model: Any, advice: Advice) -> int:
    """The model keeps the answer as `advice_`, and at least one dimension."""
    model.advice_ = advice
    if advice.n_components == 0:
        model.notes_.append(
            f"The rule {advice.rule!r} finds no dimension worth keeping. One was kept anyway."
        )
    return max(advice.n_components, 1)


def matrix_to_count(C: Matrix, names: list[str], n: int) -> Summarised:
    """For `choose_count`: the columns that vary, from the covariances of n rows."""
    varies = C.diagonal() > 0
    return Summarised(correlation(C[np.ix_(varies, varies)]), columns_where(varies, names), n)


def by_parallel_analysis(
    source: Source | Rows,
    seed: int | None,
    kind: Kind = "components",
    draws: int | None = None,
    quantile: float = 0.95,
) -> Advice:
    eigenvalues, by_chance = real_and_chance(source, kind, draws, seed)
    thresholds = parallel.thresholds(by_chance, quantile)
    return Advice(parallel.count_above(eigenvalues, thresholds), thresholds, eigenvalues)


def by_minimum_partial(source: Source) -> Advice:
    require_width(len(source.names))
    R = source.R
    averages = dimensions.average_partials(R)
    return Advice(int(averages.argmin()), averages[1:], np.linalg.eigvalsh(R)[::-1], "map")
