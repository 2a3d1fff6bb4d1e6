"""Plots with a bar for each column, category or item."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...analysis.resampling import Intervals
from ...base.protocols import HasContributions, HasLoadings, axis_set
from ...maths.notation import Vector
from ...relatives.ca import CA
from ...relatives.factors.scale_score import ScaleScore
from ...relatives.lda import LDA
from ..colors import BLUE, GREY, RED, ink
from ..parts.style import (
    Components,
    axis_names,
    chosen,
    distinct,
    finish,
    largest,
    loadings_of,
    number,
    one_axes,
    require,
    several_axes,
)
from .maps import category_names


def loadings(
    model: HasLoadings | LDA,
    *,
    components: Components = None,
    intervals: Intervals | None = None,
    top: int = 60,
    ax: Any = None,
) -> Vector:
    """The columns' loadings, with a panel for each component. For LDA, the standardised weights.

    With more than `top` columns, each panel has its own scale and its own `top` largest, sorted by value.
    A network's loadings are the correlations of its columns with its latent variables.
    `intervals`, from `bootstrap`, adds a confidence interval at the end of each bar.
    """
    require(model, HasLoadings | LDA, "loadings", intervals)
    if isinstance(model, LDA):
        L, measure = model.standardized_weights(), "standardised weight"
    else:
        L, measure = loadings_of(model), "loading"
    shown = chosen(components, model.n_components_, 3)
    is_wide = len(L) > top
    if intervals is not None:
        measure += f", with {100 * intervals.level:g}% interval"

    axes = several_axes(ax, len(shown), len(shown), 3.4 if is_wide else 2.6, _height(min(len(L), top)))
    for panel, a in zip(axes, shown):
        rows = _largest_sorted(L[:, a], top) if is_wide else range(len(L))
        _draw_bars(
            panel, L[rows, a], [model.numeric_columns_[j] for j in rows if is_wide or panel is axes[0]]
        )
        if intervals is not None:
            panel.hlines(range(len(rows)), *intervals.loadings[rows, a].T, color=ink(), linewidth=1.2)
        panel.locator_params(axis="x", nbins=4)
        finish(panel, measure, _cut(top, len(L)), axis_names(model)[a])
    if not is_wide:
        reach = np.abs([panel.get_xlim() for panel in axes]).max()
        for panel in axes:
            panel.set_xlim(-reach, reach)
    return axes


def contributions(model: Any, *, component: int = 1, top: int = 10, ax: Any = None) -> Axes:
    """The `top` columns or categories that contribute most to one axis, each on its own side of that axis.

    Dashed lines mark the average contribution.
    """
    require(model, HasContributions, "contributions")
    [a] = chosen(component, model.n_components_, 1)
    if isinstance(model, CA):
        names, signed = model.columns_, np.copysign(model.contributions_, model.column_coordinates_)[:, a]
    else:
        axes = axis_set(model)
        names, direction = [*axes.columns, *category_names(axes.categories)], axes.directions[:, a]
        signed = direction * np.abs(direction) / (direction @ direction)
    rows = _largest_sorted(signed, top)
    ax = _draw_bars(ax, 100 * signed[rows], [names[j] for j in rows])
    for side in np.unique(np.sign(signed[rows])):
        line = ax.axvline(side * 100 / len(names), color=ink(), linestyle="--", linewidth=1)
    ax.legend([line], ["average"], fontsize=9)
    ax.xaxis.set_major_formatter(lambda share, _: f"{abs(share):g}")
    across = "contribution (%): negative side ← 0 → positive side"
    return finish(ax, across, _cut(top, len(names)), f"Contributions to {axis_names(model)[a]}")


def items(model: ScaleScore, *, ax: Any = None) -> Axes:
    """Each item's correlation with the other items of a ScaleScore. A negative one may need to be reversed."""
    require(model, ScaleScore, "a scale's items")
    names = [f"{name} (reversed)" if name in model.reversed_ else name for name in model.columns_]
    ax = _draw_bars(ax, model.item_rest_correlations_, names)
    return finish(
        ax, "correlation with the sum of the other items", "", f"Cronbach's alpha {number(model.alpha_, 3)}"
    )


def _largest_sorted(values: Vector, top: int) -> Any:
    """The positions of the `top` that are largest in size, from the most positive to the most negative."""
    rows = largest(np.abs(values), top)
    return rows[largest(values[rows])]


def _cut(top: int, total: int) -> str:
    return f"the largest {top} of {total:,}" if top < total else ""


def _height(bars: int) -> float:
    return max(3, 1.2 + 0.2 * bars)


def _draw_bars(ax: Any, values: Vector, names: list[str]) -> Axes:
    """On `ax`, or else on new axes."""
    ax = one_axes(ax, height=_height(len(values)))
    ax.barh(range(len(values)), values, color=np.where(values < 0, RED, BLUE))
    ax.set_yticks(range(len(names)), distinct(names, 44), fontsize=9)
    ax.set_ylim(len(values) - 0.4, -0.6)
    ax.axvline(0, color=GREY, linewidth=0.8)
    return ax
