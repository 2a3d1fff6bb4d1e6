"""All that the report finds: the answers of `minidr.analysis`, with no words or figures."""

from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..analysis.description import describe
from ..analysis.diagnostics import Diagnosis, diagnose
from ..analysis.dimensions import parallel_analysis
from ..analysis.resampling import Intervals, bootstrap
from ..analysis.traits import Grouping, find_groups, restating_columns
from ..maths.notation import Vector
from ..models.linear.famd import FAMD
from ..models.linear.mca import MCA
from ..models.linear.pca import PCA
from ..models.statistics.counting import Advice
from ..models.statistics.description import Description
from ..tables.columns import Table
from ..tables.guess.labels import is_text

MOST_AXES = 8
FEWEST_ROWS = 20  # resamples of fewer say little about other samples


class Study(NamedTuple):
    """What the report is about. Text columns are categorical."""

    title: str
    X: Table
    related: Table  # columns that do not shape the axes, but are compared with them
    names: Vector  # of the rows
    weights: Vector | None
    missing: Any  # as the estimators' option
    remarks: list[str]  # on how the table should be analysed
    notes: list[str]  # on how it was read

    @property
    def numbers(self) -> Table:
        return {name: column for name, column in self.X.items() if not is_text(column)}

    def fit(self, k: int | None) -> Any:
        """PCA of numbers, MCA of categories, or FAMD of both."""
        model: Any = FAMD(k) if self.numbers else MCA(k)
        if len(self.numbers) == len(self.X):
            model = PCA(k, scale="standard")
        return model.set_params(missing=self.missing).fit(self.X, sample_weight=self.weights)


class Findings(NamedTuple):
    study: Study
    advice: Advice
    k: int  # how many axes beat chance and are read
    model: Any  # with up to MOST_AXES axes, since groups may differ along a small one
    intervals: Intervals | None
    relations: Description | None
    diagnosis: Diagnosis
    groups: Grouping | None
    restated: list[str]  # input columns that already tell those groups apart

    def runs(self) -> list[range]:
        """The axes that are read. Those whose variances overlap share a run, and mean something only together."""
        ends = [
            a + 1 for a in range(self.k - 1) if not (self.intervals and self.intervals.is_tied_with_next[a])
        ]
        return [range(*pair) for pair in pairwise([0, *ends, self.k])]


def analyse(study: Study) -> Findings:
    X, weights = study.X, study.weights
    advice = parallel_analysis(X, sample_weight=weights)
    k = min(advice.n_components, MOST_AXES)
    model = study.fit(min(MOST_AXES, len(advice.eigenvalues)))
    intervals = relations = None
    if k and model.n_rows_ >= FEWEST_ROWS:
        draws = int(np.clip(2e9 / (model.n_rows_ * len(model.owners_) ** 2), 20, 100))
        with suppress(ValueError):  # nearly all rows are alike, or means were filled in
            intervals = bootstrap(model, X, n_draws=draws, sample_weight=weights)
    if study.related:
        scores = dict(zip(model.get_feature_names_out(), model.transform(X).T))
        relations = describe(scores, study.related, weights=weights)
    diagnosis = diagnose(study.fit(max(k, 1)), X, labels=study.names, weights=weights)
    groups = _groups(study, advice) if k and len(study.numbers) > 1 else None
    restated = restating_columns(groups.clusters.labels, study.related | X) if groups else []
    return Findings(study, advice, k, model, intervals, relations, diagnosis, groups, restated)


def _groups(study: Study, advice: Advice) -> Grouping | None:
    """Among the numbers alone, since categories cut any cloud into clumps of their own."""
    numeric = study._replace(X=study.numbers)
    if len(numeric.X) < len(study.X):
        advice = parallel_analysis(numeric.X, sample_weight=study.weights)
    if not advice.n_components:
        return None
    scores = numeric.fit(min(advice.n_components, MOST_AXES)).transform(numeric.X)
    found = find_groups(scores, study.X | study.related, study.weights)
    return found if found.clusters.n_clusters > 1 else None
