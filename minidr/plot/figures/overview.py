"""The figure that suits a model, chosen from the results that it has."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from ...models.protocols import HasNumbers
from matplotlib.figure import Figure

from ...analysis.resampling import Intervals
from ...models.cleaning.feature_filter import FeatureFilter
from ...models.cleaning.imputer import Imputer
from ...models.core.estimator import Estimator
from ...models.factors.cfa import CFA
from ...models.factors.efa import EFA
from ...models.factors.scale_score import ScaleScore
from ...models.linear.ca import CA
from ...models.linear.famd import FAMD
from ...models.linear.lda import LDA
from ...models.protocols import (
    HasCategories,
    HasContributions,
    HasCorrelations,
    HasHistory,
    HasLoadings,
    HasVariance,
    Model,
)
from ...tables.columns import Columns
from .arrows import biplot, correlation_circle
from .bars import contributions, items, loadings
from .curves import loss_curves
from .grids import correlation_heatmap, heatmap, missing
from .maps import category_map
from .path import path_diagram
from .points import scores
from .spectrum import scree
from .squares import associations
from ..parts.style import new_figure, require, require_table

Panel = Callable[..., object]  # draws on the axes given as ax


def overview(
    model: Model, X: Any = None, color: Any = None, *, labels: Any = None, intervals: Intervals | None = None
) -> Figure:
    """One figure with the main plots for any fitted model and its table, as the command line's --plot draws.

    A model from `fit_covariance` has no rows to draw, and needs no X. `intervals`, from `bootstrap`, are drawn
    on the variances, the leading loadings and the categories.
    """
    require(model, Model, "overview")
    if (alone := _single_plot(model, X)) is not None:
        return alone.figure

    panels = _panels_of_fit(model)
    if intervals is not None:
        panels = _panels_with_intervals(model, _panels_of_rows(model, X, color, labels), intervals)
    elif isinstance(model, FAMD) and model.numeric_columns_ and model.categories_ and model.n_components_ > 1:
        panels += [
            partial(associations, model, top=20),
            partial(biplot, model, X, color, labels=labels, top=25),
        ]
    else:
        panels += _panels_of_rows(model, X, color, labels) + _panels_of_columns(model)

    layout: Any
    if len(panels) == 4:
        layout, size, widths = [[0, 1], [2, 3]], (15.0, 13.0), [2, 3]
    elif len(panels) == 3:  # the last has labels, and needs the most room
        layout, size, widths = [[0, 2], [1, 2]], (15.0, 9.5), [2, 3]
    elif isinstance(model, CA) and model.n_components_ > 1:
        layout, size, widths = [[0, 1]], (15.0, 7.5), [1, 2]
    else:
        lists_columns = isinstance(model, ScaleScore | HasLoadings)
        height = np.clip(1.5 + 0.18 * len(model.columns_), 5.5, 12) if lists_columns else 5.5
        layout, size, widths = [list(range(len(panels)))], (6.5 * len(panels), height), None
    figure = new_figure(*size)
    axes: Any = figure.subplot_mosaic(layout, width_ratios=widths)
    for place, draw in enumerate(panels):
        draw(ax=axes[place])
    figure.suptitle(model.summary().title)
    return figure


def _single_plot(model: Model, X: Any) -> Any:
    """The axes of the one plot that suits this model, or None if it needs several."""
    if isinstance(model, CFA):
        return path_diagram(model)
    if isinstance(model, Imputer | FeatureFilter):
        require_table(model, X)
    if isinstance(model, FeatureFilter) and model.numeric_columns_ and (table := Columns(X)).is_named:
        return correlation_heatmap({name: table[name] for name in model.numeric_columns_})
    return missing(X) if isinstance(model, Imputer | FeatureFilter) else None


def _panels_of_fit(model: Model) -> list[Panel]:
    """How well the model does."""
    if isinstance(model, ScaleScore):
        return [partial(items, model)]
    if isinstance(model, HasHistory):
        return [partial(loss_curves, model)]
    return [partial(scree, model)] if isinstance(model, HasVariance) else []


def _panels_of_rows(model: Model, X: Any, color: Any, labels: Any) -> list[Panel]:
    """Their scores, unless there are none, or a CA's own map shows all that was asked for."""
    is_plain = color is None and (labels is None or labels is False)
    if isinstance(model, Estimator) and model.from_matrix_:
        if not is_plain:
            raise ValueError("This model was fitted to a matrix, so it has no rows to colour or label.")
        return []
    if isinstance(model, CA) and model.n_components_ > 1 and is_plain:
        return []
    return [partial(scores, model, X, color, labels=labels)]


def _panels_with_intervals(model: Any, of_rows: list[Panel], intervals: Intervals) -> list[Panel]:
    """At most four, so a map of categories takes the place of the second axis's loadings."""
    has_plane = model.n_components_ > 1
    has_map = has_plane and isinstance(model, HasCategories) and bool(model.categories_)
    panels: list[Panel] = [partial(scree, model, intervals=intervals), *of_rows]
    if model.numeric_columns_:
        shown = [1, 2] if has_plane and not has_map else [1]
        panels += [partial(loadings, model, components=a, intervals=intervals, top=30) for a in shown]
    if has_map:
        panels.append(partial(category_map, model, intervals=intervals))
    return panels


def _panels_of_columns(model: Model) -> list[Panel]:
    """What its axes mean. A model of both numbers and categories gets a panel for each."""
    panels: list[Panel] = []
    has_plane, has_numbers = (
        model.n_components_ > 1,
        isinstance(model, HasNumbers) and bool(model.numeric_columns_),
    )
    if isinstance(model, EFA):
        factors = list(model.get_feature_names_out())
        by_factor = model.sorted_loadings(cutoff=0)
        L = np.column_stack([by_factor[factor] for factor in factors])
        panels.append(partial(heatmap, L, list(by_factor["column"]), factors, label="loading", limit=1))
    elif isinstance(model, HasCorrelations) and has_plane and has_numbers:
        panels.append(partial(correlation_circle, model, top=30))
    elif isinstance(model, HasLoadings | LDA) and has_numbers:
        panels.append(partial(loadings, model, components=1, top=30))
    if isinstance(model, CA) or (isinstance(model, HasCategories) and model.categories_):
        if has_plane:
            panels.append(partial(category_map, model))
        elif isinstance(model, HasContributions):
            panels.append(partial(contributions, model))
    return panels
