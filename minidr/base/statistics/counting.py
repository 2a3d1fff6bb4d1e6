"""The rules by which an estimator chooses how many axes to keep. See maths/analysis/parallel.py."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ...maths import pca
from ...maths.analysis import dimensions, parallel
from ...maths.notation import Vector
from ..rows import Rows
from ..summary import Summary, displayed
from .chance import Kind, real_and_chance
from .correlations import (
    Correlation,
    Source,
    Summarised,
    correlations,
    is_pairwise,
    require_dense,
    require_width,
    varying,
)
from .incomplete_rows import rescaled_root


@displayed
class Advice(NamedTuple):
    """A rule's answer, and the numbers behind it."""

    n_components: int  # 0 if no component passes the rule
    values: Vector  # parallel analysis: the eigenvalue to beat at each place. MAP: the criterion at 1, 2, …
    eigenvalues: Vector  # of the correlation matrix
    rule: str = "parallel"  # or "map", or "cv", whose values are the errors on held-out cells

    def caveats(self) -> list[str]:
        """In a wide table, cross-validation can run out of rows while every axis still helps a little."""
        if self.rule == "cv" and self.n_components == len(self.values) < len(self.eigenvalues) - 1:
            return [
                f"The error of cross-validation is still falling at {self.n_components} components, the most that"
                ' these rows let it try, so it has found no best number. Try n_components="parallel".'
            ]
        return []

    def summary(self) -> Summary:
        """The answer, and the numbers up to a little past it."""
        shown = min(self.n_components + 3, len(self.values))
        table = {
            "component": np.arange(1, shown + 1),
            "eigenvalue": self.eigenvalues[:shown],
            "criterion": self.values[:shown],
        }
        return Summary(f"Components to keep: {self.n_components}", self.caveats(), {"": table})


def count_or_fraction(wanted: Any) -> tuple[int | None, float]:
    """n_components as a number of axes, or else as a fraction of the variance."""
    if wanted is None or isinstance(wanted, Integral):
        return None if wanted is None else int(wanted), 1.0
    if wanted > 1:
        raise ValueError(
            f"n_components={wanted} must be a whole number, or a fraction of the variance up to 1."
        )
    return None, float(wanted)


def count_by_rule(model: Any, source: Source) -> int:
    """How many axes the rule that a model's n_components names would keep. Its evidence goes in `advice_`."""
    model.advice_ = advise(model.n_components, source, model.random_state)
    return follow(model.advice_, model.notes_)


def count_for(wanted: Any, variances: Vector, total: float) -> int | None:
    """The number of axes that is wanted, or else the fewest that hold the fraction of the variance."""
    k, fraction = count_or_fraction(wanted)
    if fraction == 1:
        return k
    return min(pca.components_for_fraction(variances, total, fraction), max(int(np.sum(variances > 0)), 1))


def advise(
    rule: str, source: Source, seed: int | None, correlation: Correlation = "pearson"
) -> Advice | None:
    """Apply the rule "parallel" or "map". A single column leaves nothing to decide."""
    require_dense(source, rule)
    if isinstance(source, Rows) and source.categorical:
        rank = source.width - len(source.categorical)
        return by_parallel_analysis(source.unfilled or source, seed) if rank > 1 else None
    source = varying(source)
    if len(source.numeric) < 2:
        return None
    if rule == "map":
        return by_minimum_partial(source, correlation)
    return by_parallel_analysis(source, seed, correlation)


def follow(advice: Advice | None, notes: list[str]) -> int:
    """The number of axes to keep, which is at least one."""
    if advice and advice.n_components == 0:
        notes.append(f"The rule {advice.rule!r} finds no dimension worth keeping. One was kept anyway.")
    notes += advice.caveats() if advice else []
    return max(advice.n_components, 1) if advice else 1


def by_parallel_analysis(
    source: Source,
    seed: int | None,
    correlation: Correlation = "pearson",
    kind: Kind = "components",
    draws: int | None = None,
    quantile: float = 0.95,
) -> Advice:
    eigenvalues, by_chance = real_and_chance(source, correlation, kind, draws, seed)
    thresholds = parallel.thresholds(by_chance, quantile)
    return Advice(parallel.count_above(eigenvalues, thresholds), thresholds, eigenvalues)


def by_minimum_partial(source: Source, correlation: Correlation) -> Advice:
    require_width(len(source.numeric))
    if isinstance(source, Rows) and is_pairwise(source) and correlation == "pearson":
        root = rescaled_root(source)[1]
        source = Summarised(root.T @ root, source.numeric, source.n)
    R = correlations(source, correlation)
    averages = dimensions.average_partials(R)
    return Advice(int(averages.argmin()), averages[1:], np.linalg.eigvalsh(R)[::-1], "map")
