"""Plots with a bar for each column, category or item."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...maths.notation import Vector
from ...analysis.resampling import Intervals
from ...models.factors.scale_score import ScaleScore
from ...models.linear.lda import LDA
from ...models.protocols import HasCategories, HasContributions, HasLoadings
from ..colors import BLUE, GREY, RED, ink
from ..parts.intervals import percent, require_intervals
from .maps import category_names
from ..parts.style import (
    axis_names,
    chosen,
    distinct,
    finish,
    number,
    one_axes,
    require,
    require_panels,
    several_axes,
)


def loadings(
    model: HasLoadings | LDA,
    *,
    components: Sequence[int] | int | None = None,
    intervals: Intervals | None = None,
    top: int = 60,
    ax: Any = None,
) -> Vector:
    """Signed loadings, a panel for each component, for the `top` columns. For LDA, the standardised weights.

    `intervals`, from `bootstrap`, adds a line across the end of each bar.
    """
    require(model, HasLoadings | LDA, "loadings", "loadings")
    if isinstance(model, LDA):
        L, measure = model.standardized_weights(), "standardised weight"
    else:
        L, measure = model.loadings_, "loading"
    names = model.numeric_columns_
    if not names:
        raise ValueError("The model has no numeric columns, and so no loadings. Use plot.category_map.")
    require_intervals(intervals, model)
    shown = chosen(components, L.shape[1], 3)
    # Each column's best, in any panel.
    ranks = (-np.abs(L[:, shown])).argsort(axis=0).argsort(axis=0).min(axis=1)
    rows = np.sort(np.argsort(ranks, kind="stable")[:top])
    axes = several_axes(ax, 1, len(shown), 2 + 2.6 * len(shown), _height(len(rows)))
    require_panels(axes, len(shown))
    reach = 1.08 * np.nanmax(np.abs(L[:, shown]))
    if intervals is not None:
        reach = max(reach, 1.04 * np.abs(intervals.loadings[rows][:, shown]).max())
        measure += f", with {percent(intervals.level)} interval"
    which = "" if len(rows) == len(L) else f"the largest {len(rows)} of {len(L):,} columns"
    for panel, a in zip(axes, shown):
        _draw_bars(panel, L[rows, a], [names[j] for j in rows] if panel is axes[0] else [])
        if intervals is not None:
            panel.hlines(range(len(rows)), *intervals.loadings[rows, a].T, color=ink(), linewidth=1.2)
        panel.set_xlim(-reach, reach)
        panel.locator_params(axis="x", nbins=4, prune="both")
        finish(panel, measure, which if panel is axes[0] else "", axis_names(model)[a])
    return axes


def contributions(model: HasContributions, *, component: int = 1, top: int = 10, ax: Any = None) -> Axes:
    """The columns or categories that shape one axis most, against the line where all would contribute equally."""
    require(model, HasContributions, "contributions", "contributions")
    shares = 100 * model.contributions_
    [a] = chosen(component, model.n_components_, 1)
    names = model.columns_
    if isinstance(model, HasCategories) and not isinstance(model, HasLoadings):
        names = category_names(model.categories_)
    rows = np.argsort(-shares[:, a], kind="stable")[:top]
    ax = one_axes(ax, 6.4, _height(len(rows)))
    _draw_bars(ax, shares[rows, a], [names[j] for j in rows])
    ax.axvline(100 / len(shares), color=RED, linestyle="--", label="average")
    ax.legend(loc="lower right", fontsize=9)
    return finish(ax, "contribution (%)", "", f"Contributions to {axis_names(model)[a]}")


def items(model: ScaleScore, *, ax: Any = None) -> Axes:
    """How well each item of a ScaleScore agrees with the rest. A negative bar runs the wrong way."""
    require(model, ScaleScore, "items", "a scale's items")
    correlations = model.item_rest_correlations_
    ax = one_axes(ax, 6.4, _height(len(correlations)))
    _draw_bars(
        ax,
        correlations,
        [f"{name} (reversed)" if name in model.reversed_ else name for name in model.columns_],
    )
    return finish(
        ax, "correlation with the sum of the other items", "", f"Cronbach's alpha {number(model.alpha_, 3)}"
    )


def _height(bars: int) -> float:
    return max(3, 1.2 + 0.2 * bars)


def _draw_bars(ax: Axes, values: Vector, names: Sequence[str]) -> None:
    ax.barh(range(len(values)), values, color=[RED if value < 0 else BLUE for value in values])
    ax.set_yticks(range(len(names)), distinct(names, 44), fontsize=9)
    ax.set_ylim(len(values) - 0.4, -0.6)
    ax.axvline(0, color=GREY, linewidth=0.8)
