"""Plots with a bar for each column, category or item."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...analysis.resampling import Intervals
from ...maths.notation import Matrix, Vector
from ...models.factors.scale_score import ScaleScore
from ...models.linear.base import Linear
from ...models.linear.lda import LDA
from ...models.linear.mca import MCA
from ...models.protocols import HasLoadings
from ..colors import BLUE, GREY, RED, ink
from ..parts.intervals import percent, require_intervals
from ..parts.style import (
    axis_names,
    chosen,
    distinct,
    finish,
    largest,
    number,
    one_axes,
    require,
    several_axes,
)
from .maps import category_names


def loadings(
    model: HasLoadings | LDA,
    *,
    components: Sequence[int] | int | None = None,
    intervals: Intervals | None = None,
    top: int = 60,
    ax: Any = None,
) -> Vector:
    """The loadings of the `top` columns, with a panel for each component. For LDA, the standardised weights.

    A network's loadings are the correlations of its columns with its latent variables.
    `intervals`, from `bootstrap`, adds a confidence interval at the end of each bar.
    """
    require(model, HasLoadings | LDA, "loadings", "loadings")
    if isinstance(model, LDA):
        L, measure = model.standardized_weights(), "standardised weight"
    else:
        L, measure = loadings_of(model), "loading"
    if not len(L):
        raise ValueError("The model has no numeric columns, and so no loadings. Use plot.category_map.")
    require_intervals(intervals, model)
    shown = chosen(components, model.n_components_, 3)
    sizes = np.abs(L[:, shown])
    best_ranks = (-sizes).argsort(axis=0).argsort(axis=0).min(axis=1)  # each column's, in any panel
    rows = np.sort(largest(-best_ranks, top))
    reach = 1.08 * np.nanmax(sizes)
    if intervals is not None:
        reach = max(reach, 1.04 * np.abs(intervals.loadings[rows][:, shown]).max())
        measure += f", with {percent(intervals.level)} interval"

    axes = several_axes(ax, len(shown), 1, 2 + 2.6 * len(shown), _height(len(rows)))
    for panel, a in zip(axes, shown):
        _draw_bars(panel, L[rows, a], [model.numeric_columns_[j] for j in rows if panel is axes[0]])
        if intervals is not None:
            panel.hlines(range(len(rows)), *intervals.loadings[rows, a].T, color=ink(), linewidth=1.2)
        panel.set_xlim(-reach, reach)
        panel.locator_params(axis="x", nbins=4, prune="both")
        finish(panel, measure, "", axis_names(model)[a])
    if len(rows) < len(L):
        axes[0].set_ylabel(f"the largest {len(rows)} of {len(L):,} columns")
    return axes


def loadings_of(model: HasLoadings) -> Matrix:
    if model.loadings_ is None:
        raise ValueError("This network was saved by an older version, which kept no loadings. Fit it again.")
    return model.loadings_


def contributions(model: Linear, *, component: int = 1, top: int = 10, ax: Any = None) -> Axes:
    """The columns or categories that contribute most to one axis. A line marks the average contribution."""
    require(model, Linear, "contributions", "contributions")
    [a] = chosen(component, model.n_components_, 1)
    shares = 100 * model.contributions_[:, a]
    names = category_names(model.categories_) if isinstance(model, MCA) else model.columns_
    rows = largest(shares, top)
    ax = _draw_bars(ax, shares[rows], [names[j] for j in rows])
    ax.axvline(100 / len(shares), color=RED, linestyle="--", label="average")
    ax.legend(loc="lower right", fontsize=9)
    return finish(ax, "contribution (%)", "", f"Contributions to {axis_names(model)[a]}")


def items(model: ScaleScore, *, ax: Any = None) -> Axes:
    """Each item's correlation with the other items of a ScaleScore. A negative one may need to be reversed."""
    require(model, ScaleScore, "items", "a scale's items")
    names = [f"{name} (reversed)" if name in model.reversed_ else name for name in model.columns_]
    ax = _draw_bars(ax, model.item_rest_correlations_, names)
    return finish(
        ax, "correlation with the sum of the other items", "", f"Cronbach's alpha {number(model.alpha_, 3)}"
    )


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
