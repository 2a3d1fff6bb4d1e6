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
from ..base.statistics.counting import Advice
from ..base.statistics.description import Description
from ..maths.analysis.correlation import pairwise_correlation
from ..maths.analysis.parallel import count_above
from ..maths.notation import Matrix, Vector
from ..mca import MCA
from ..pca import PCA
from ..relatives.famd import FAMD
from ..tables.columns import Table
from ..tables.guess.labels import is_text

MOST_AXES = 8
FEWEST_ROWS = 20  # resamples of fewer say little about other samples
MOST_TESTED = 20_000  # rows with missing values, since each shuffle and each resample needs a run of EM
CLEAR_GAIN = 0.2  # a small axis is read if it lowers the error of cross-validation by this share
SERIAL = 0.2  # with this much autocorrelation, the variance of a chance correlation is about 8% above normal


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
    date_order: Vector | None = None  # the rows' numbers in the order of their dates, if they have any

    @property
    def numbers(self) -> Table:
        return {name: column for name, column in self.X.items() if not is_text(column)}

    def sample(self) -> "Study":
        """The rows that are shuffled and resampled. Fewer rows find fewer axes, and call fewer of them stable."""
        if self.missing != "em" or len(self.names) <= MOST_TESTED:
            return self
        rows = np.random.default_rng(0).choice(len(self.names), MOST_TESTED, replace=False)
        X = {name: column[rows] for name, column in self.X.items()}
        return self._replace(X=X, weights=None if self.weights is None else self.weights[rows])

    def count_axes(self) -> Advice:
        tested = self.sample()
        return parallel_analysis(tested.X, sample_weight=tested.weights)

    def fit(self, k: int | str) -> Any:
        """PCA of numbers, MCA of categories, or FAMD of both."""
        model: Any = FAMD() if self.numbers else MCA()
        if len(self.numbers) == len(self.X):
            model = PCA(scale="standard")
        return model.set_params(n_components=k, missing=self.missing).fit(self.X, sample_weight=self.weights)


class Findings(NamedTuple):
    study: Study
    advice: Advice
    errors: Vector | None  # of cross-validation, if it supports more axes than `advice` does
    k: int  # how many axes are read
    model: Any  # with up to MOST_AXES axes, since groups may differ along a small one
    autocorrelations: Vector | None  # of each axis, if the rows are a time series
    intervals: Intervals | None
    relations: Description | None
    diagnosis: Diagnosis
    groups: Grouping | None
    restated: list[str]  # input columns that already tell those groups apart

    @property
    def is_series(self) -> bool:
        """Shuffling and resampling assume independent rows, so they say nothing about a time series."""
        return self.autocorrelations is not None

    def links(self) -> dict[str, list[int]]:
        """For each related column, the axes that it is clearly linked to, strongest first."""
        if (relations := self.relations) is None or self.is_series:
            return {}
        return {
            column: [a for a in np.argsort(-relations.shares(column)).tolist() if is_clear[a]]
            for column, is_clear in relations.is_clear.items()
        }

    def n_named(self) -> int:
        """How many axes there are, up to the last one that a finding names."""
        return max([self.k, *(a + 1 for axes in self.links().values() for a in axes)])

    def runs(self) -> list[range]:
        """The axes that are read. Those whose variances overlap share a run, and mean something only together."""
        ends = [
            a + 1 for a in range(self.k - 1) if not (self.intervals and self.intervals.is_tied_with_next[a])
        ]
        return [range(*pair) for pair in pairwise([0, *ends, self.k])]


def analyse(study: Study) -> Findings:
    X, weights, tested = study.X, study.weights, study.sample()
    advice = study.count_axes()
    model = study.fit(min(MOST_AXES, len(advice.eigenvalues)))
    Y = model.transform(X)
    autocorrelations = _autocorrelations(Y, study.date_order)
    k, errors = min(advice.n_components, model.n_components_), None
    if 0 < k < model.n_components_ and isinstance(model, PCA) and model.n_rows_ >= FEWEST_ROWS:
        # One large axis leaves the others less variance than chance gives them, though they may be real.
        values = tested.fit("cv").advice_.values[: model.n_components_]
        if more := count_above((1 - CLEAR_GAIN) * values[k - 1 : -1], values[k:]):
            k, errors = k + more, values

    intervals = relations = groups = None
    if k and autocorrelations is None:
        groups = _groups(study, advice) if len(study.numbers) > 1 else None
        if model.n_rows_ >= FEWEST_ROWS:
            draws = int(np.clip(2e9 / (model.n_rows_ * len(model.coding_.owners) ** 2), 20, 100))
            with suppress(ValueError):  # nearly all rows are alike, or means were filled in
                fitted = model if tested is study else tested.fit(model.n_components_)
                intervals = bootstrap(fitted, tested.X, n_draws=draws, sample_weight=tested.weights)
    if study.related:
        relations = describe(dict(zip(model.get_feature_names_out(), Y.T)), study.related, weights=weights)
    diagnosis = diagnose(study.fit(max(k, 1)), X, labels=study.names, weights=weights)
    restated = restating_columns(groups.clusters.labels, study.related | X) if groups else []
    return Findings(
        study, advice, errors, k, model, autocorrelations, intervals, relations, diagnosis, groups, restated
    )


def _autocorrelations(Y: Matrix, order: Vector | None) -> Vector | None:
    """Each score's correlation with that of the date before, if any is large and three standard errors above 0."""
    if order is None:
        return None
    r = pairwise_correlation(Y[order[1:]], Y[order[:-1]]).diagonal()
    return r if r.max() > max(SERIAL, min(3 / np.sqrt(len(Y)), 0.8)) else None


def _groups(study: Study, advice: Advice) -> Grouping | None:
    """Among the numbers alone, since categories cut any cloud into clumps of their own."""
    numeric = study._replace(X=study.numbers)
    if len(numeric.X) < len(study.X):
        advice = numeric.count_axes()
    if not advice.n_components:
        return None
    scores = numeric.fit(min(advice.n_components, MOST_AXES)).transform(numeric.X)
    found = find_groups(scores, study.X | study.related, study.weights)
    return found if found.clusters.n_clusters > 1 else None
