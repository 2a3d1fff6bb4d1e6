"""The figure that suits a model, chosen from the results that it has."""

from collections.abc import Callable
from typing import Any

from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from ..models.cleaning.feature_filter import FeatureFilter
from ..models.cleaning.imputer import Imputer
from ..models.core.protocols import (
    HasCategories,
    HasCorrelations,
    HasHistory,
    HasLoadings,
    HasVariance,
    Model,
)
from ..models.factors.cfa import CFA
from ..models.factors.efa import EFA
from ..models.factors.scale_score import ScaleScore
from ..models.linear.ca import CA
from ..models.linear.lda import LDA
from ..tables.columns import Columns
from .bars import items, loadings
from .curves import loss_curves, scree
from .grids import correlation_heatmap, heatmap, missing
from .maps import category_map, correlation_circle
from .path import path_diagram
from .points import scores
from .style import require


def overview(model: Model, X: Any, color: Any = None) -> Figure:
    """One figure with the main plots for any fitted model and its table, as the command line's --plot draws."""
    require(model, Model, "overview")
    k, p = model.n_components_, len(model.columns_)
    if isinstance(model, CFA):
        return _figure_of(path_diagram(model))
    if isinstance(model, Imputer):
        return _figure_of(missing(X))
    if isinstance(model, FeatureFilter):
        table = Columns(X)
        numeric = {name: table[name] for name in model.numeric_columns_}
        return _figure_of(correlation_heatmap(numeric) if numeric and table.is_named else missing(X))

    panels: list[Callable[[Any], object]] = [lambda ax: scores(model, X, color, ax=ax)]
    if isinstance(model, CA) and k > 1:
        panels.clear()  # the map below shows the rows, with their names
    if isinstance(model, HasVariance):
        panels.insert(0, lambda ax: scree(model, ax=ax))
    if isinstance(model, HasHistory):
        panels.insert(0, lambda ax: loss_curves(model, ax=ax))
    if isinstance(model, ScaleScore):
        panels.insert(0, lambda ax: items(model, ax=ax))
    if isinstance(model, EFA):
        factors = list(model.get_feature_names_out())
        panels.append(
            lambda ax: heatmap(model.loadings_, model.columns_, factors, label="loading", limit=1, ax=ax)
        )
    elif isinstance(model, HasCorrelations) and k > 1:
        panels.append(lambda ax: correlation_circle(model, top=30, ax=ax))
    elif isinstance(model, HasLoadings | LDA):
        panels.append(lambda ax: loadings(model, components=1, top=30, ax=ax))
    elif isinstance(model, HasCategories | CA) and k > 1:
        panels.append(lambda ax: category_map(model, ax=ax))

    if len(panels) == 3:  # the last has labels, and needs the most room
        figure, axes = plt.subplot_mosaic(
            "ac;bc", figsize=(15, 9.5), width_ratios=[2, 3], layout="constrained"
        )
    else:
        height = max(5.5, 0.18 * p) if isinstance(model, ScaleScore) else 5.5
        figure, axes = plt.subplot_mosaic(
            "ab"[: len(panels)], figsize=(6.5 * len(panels), height), layout="constrained"
        )
    for name, draw in zip("abc", panels):
        draw(axes[name])
    figure.suptitle(model.summary().title)
    return figure


def _figure_of(ax: Any) -> Figure:
    return ax.figure
