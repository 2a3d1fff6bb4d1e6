"""The figure that suits a model, chosen from the results that it has."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...analysis.resampling import Intervals
from ...base.protocols import HasContributions, HasCorrelations, HasHistory, HasVariance, Model, categories_of
from ...relatives.ca import CA
from ...relatives.cleaning.feature_filter import FeatureFilter
from ...relatives.cleaning.imputer import Imputer
from ...relatives.factors.cfa import CFA
from ...relatives.factors.efa import EFA
from ...relatives.factors.scale_score import ScaleScore
from ...relatives.famd import FAMD
from ...relatives.lda import LDA
from ...tables.columns import Columns
from ..parts.style import new_figure, require, require_table
from .arrows import biplot, correlation_circle
from .bars import contributions, items, loadings
from .curves import loss_curves, scree
from .grids import correlation_heatmap, heatmap, missing
from .maps import associations, category_map
from .path import path_diagram
from .points import scores
from .series import is_smooth, loading_curves

Panel = Callable[..., object]  # draws on the axes given as ax

# For each number of panels, their places and the figure's height. The right side is the wider one.
LAYOUTS = {1: ("0", 5.5), 2: ("01", 7.5), 3: ("02;12", 9.5), 4: ("01;23", 13)}


def overview(
    model: Model,
    X: Any = None,
    color: Any = None,
    *,
    labels: Any = None,
    intervals: Intervals | None = None,
    palette: Any = None,
) -> Figure:
    """One figure with the main plots for any fitted model and its table. The command line's --plot draws this.

    A model from `fit_covariance` has no rows to draw, and needs no X. `intervals`, from `bootstrap`, adds
    confidence intervals to the variances, the first loadings and the categories. Where each column loads almost as
    the next does, as in a spectrum, the loadings are drawn as curves.
    """
    require(model, Model, intervals=intervals)
    if (alone := _single_plot(model, X)) is not None:
        return alone.figure

    panels = _panels_of_fit(model, intervals)
    has_plane = model.n_components_ > 1
    shows_plane = has_plane and not intervals
    if isinstance(model, FAMD) and model.numeric_columns_ and model.categories_ and shows_plane:
        panels += [
            partial(associations, model, top=20),
            partial(biplot, model, X, color, labels=labels, top=25, palette=palette),
        ]
    else:
        panels += _panels_of_rows(model, X, color, labels, palette) + _panels_of_columns(model, intervals)

    layout, height = LAYOUTS[len(panels)]
    if isinstance(model, ScaleScore | EFA):  # they list all their columns
        height = max(height, min(1.5 + 0.18 * len(model.columns_), 12))
    widths = [6, 9] if len(panels) > 1 else [6.5]
    figure = new_figure(sum(widths), height)
    axes = figure.subplot_mosaic(layout, width_ratios=widths)
    for place, draw in enumerate(panels):
        draw(ax=axes[str(place)])
    figure.suptitle(model.summary().title)
    return figure


def _single_plot(model: Model, X: Any) -> Any:
    """The axes of the one plot that suits this model, or None if it needs several."""
    if isinstance(model, CFA):
        return path_diagram(model)
    if not isinstance(model, Imputer | FeatureFilter):
        return None
    require_table(model, X)
    if isinstance(model, FeatureFilter) and model.numeric_columns_ and (table := Columns(X)).is_named:
        return correlation_heatmap({name: table[name] for name in model.numeric_columns_})
    return missing(X)


def _panels_of_fit(model: Model, intervals: Intervals | None) -> list[Panel]:
    """How well the model does."""
    if isinstance(model, ScaleScore):
        return [partial(items, model)]
    if isinstance(model, HasHistory):
        return [partial(loss_curves, model)]
    return [partial(scree, model, intervals=intervals)] if isinstance(model, HasVariance) else []


def _panels_of_rows(model: Any, X: Any, color: Any, labels: Any, palette: Any) -> list[Panel]:
    """Their scores, unless there are none, or a CA's own map shows all that was asked for."""
    is_plain = color is None and (labels is None or labels is False)
    if is_plain and (model.coding_.from_matrix or (isinstance(model, CA) and model.n_components_ > 1)):
        return []
    if model.coding_.from_matrix:
        raise ValueError("This model was fitted to a matrix, so it has no rows to colour or label.")
    return [partial(scores, model, X, color, labels=labels, palette=palette)]


def _panels_of_columns(model: Any, intervals: Intervals | None) -> list[Panel]:
    """What its axes mean, in at most two panels. With both numbers and categories, each kind gets one."""
    has_plane = model.n_components_ > 1
    has_categories = isinstance(model, CA) or categories_of(model)
    has_loadings = isinstance(model, LDA) or getattr(model, "loadings_", None) is not None
    panels: list[Panel] = []
    if isinstance(model, EFA) and not intervals:
        factors, by_factor = list(model.get_feature_names_out()), model.sorted_loadings(cutoff=0)
        L = np.column_stack([by_factor[factor] for factor in factors])
        panels = [partial(heatmap, L, list(by_factor["column"]), factors, label="loading", limit=1)]
    elif has_loadings and model.numeric_columns_:
        has_circle = isinstance(model, HasCorrelations) and has_plane and not intervals
        if not (isinstance(model, LDA) or intervals) and is_smooth(model):
            panels = [partial(loading_curves, model)]
        if has_circle and (model.supplementary_ or not panels):
            panels.append(partial(correlation_circle, model, top=30))
        elif not panels:
            shown = [1, 2] if has_plane and not has_categories else [1]
            panels = [partial(loadings, model, components=a, intervals=intervals, top=30) for a in shown]
    if has_categories and has_plane:
        panels.append(partial(category_map, model, intervals=intervals))
    elif has_categories and isinstance(model, HasContributions):
        panels.append(partial(contributions, model))
    return panels
