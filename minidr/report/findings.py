"""All that the report finds: numbers and decisions, with no words or figures."""

from typing import NamedTuple

from ..analysis.description import describe
from ..analysis.traits import Grouping
from ..cli.reporting import Chosen
from ..maths.notation import Matrix
from ..models.statistics.description import Description
from . import curves
from .axes import Axes, find_axes
from .rows import Oddness, find_real_groups, find_unusual
from .study import Model


class Findings(NamedTuple):
    chosen: Chosen
    axes: Axes
    model: Model  # of all the rows, with as many axes as that of `axes`
    scores: Matrix
    relations: Description | None  # of the axes that are read, or else of those drawn, to the related columns
    groups: Grouping | None
    oddness: Oddness
    sample: curves.Sample | None  # of the numeric columns, if they are enough to look for a curve in
    curvature: curves.Curvature | None

    @property
    def axis_names(self) -> list[str]:
        return list(self.model.get_feature_names_out())


def analyse(chosen: Chosen) -> Findings:
    study, names, related, _, _ = chosen
    axes = find_axes(study)
    model = axes.model if axes.model.n_rows_ == study.n_rows else study.fit(axes.model.n_components_)
    Y, k = model.transform(study.X), axes.n_read

    relations = None
    if related:
        shown = dict(zip(model.get_feature_names_out()[: k or 2], Y.T))
        relations = describe(shown, related, weights=study.weights)
    groups = find_real_groups(study, Y[:, :k], related) if k else None
    oddness = find_unusual(study, max(k, 1), names)
    sample = curves.sample_of(study.numbers, study.weights) if len(study.numbers) > 1 else None
    curvature = None if sample is None else curves.curvature(sample.Z, k)
    return Findings(chosen, axes, model, Y, relations, groups, oddness, sample, curvature)
