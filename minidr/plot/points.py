"""Plots with a point for each row."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from ..maths.notation import Matrix, Vector
from ..models.core.estimator import Estimator
from ..models.core.protocols import (
    KeepsRows,
    Model,
)
from ..tables.columns import Columns
from .groups import Coloring, coloring, draw_legend, draw_points, group_look, legend_width
from .style import (
    axis_names,
    chosen,
    distinct,
    finish,
    one_axes,
    plain,
    require,
    require_panels,
    several_axes,
    side_legend,
)

MOST_PAIRED = 12


def _draw_ellipses(ax: Any, Y: Matrix, groups: Coloring) -> None:
    """Each holds 95% of a normal cloud with its group's mean and covariance; in 3-D, three rings mark it."""
    k, t = Y.shape[1], np.linspace(0, 2 * np.pi, 100)
    radius = {2: 2.4477, 3: 2.7955}[k]  # √χ² at 95%, on k degrees of freedom
    for g in range(max(1, len(groups.names or [])) - groups.has_others):
        rows = Y[((groups.values == g) | (groups.names is None)) & ~np.isnan(Y).any(axis=1)]
        if len(rows) > k:
            variances, V = np.linalg.eigh(np.cov(rows.T))
            half_axes = (radius * V * np.sqrt(variances.clip(0))).T
            for a in range(1 if k == 2 else 3):
                ring = np.outer(np.cos(t), half_axes[a]) + np.outer(np.sin(t), half_axes[a - 1])
                ax.plot(*(ring + rows.mean(axis=0)).T, color=group_look(g)["color"], linewidth=1.2)


def embedding(
    Y: Any,
    color: Any = None,
    *,
    components: Sequence[int] | None = None,
    names: Sequence[str] | None = None,
    ellipses: bool = False,
    legend: bool = True,
    ax: Any = None,
) -> Any:
    """Scatter two or three columns of Y, or bin one.

    `names` label all of Y's columns. With `ellipses`, each group gets one that holds about 95% of it.
    """
    table = Columns(Y)
    shown = chosen(components, len(table.names), 3 if getattr(ax, "name", "") == "3d" else 2)
    if len(shown) > 3 or (ax is not None and (len(shown) == 3) != (ax.name == "3d")):
        raise ValueError('Draw one or two components on plain axes, or three on axes with projection="3d".')
    names = names or [plain(name) if table.is_named else f"Dim{a + 1}" for a, name in enumerate(table.names)]
    points, groups = (
        table.matrix([table.names[a] for a in shown]).astype(float),
        coloring(color, table.n_rows),
    )
    ax = one_axes(ax, 6.4 + legend_width(groups), 5, projection="3d" if len(shown) == 3 else None)
    if len(shown) == 1:
        bars = _draw_histogram(ax, points[:, 0], groups)
        if legend and groups.names:
            side_legend(ax, bars, groups.names, groups.title)
        return finish(ax, names[shown[0]], "rows")
    draw_points(ax, points, groups, legend)
    if ellipses:
        _draw_ellipses(ax, points, groups)
    if len(shown) == 3:
        ax.set_zlabel(names[shown[2]])
        ax.set_box_aspect(None, zoom=0.84)
        ax.tick_params(labelsize=8)
        ax.xaxis.labelpad = ax.yaxis.labelpad = ax.zaxis.labelpad = 9
    ax.locator_params(nbins=4 if len(shown) == 3 else 6)
    return finish(ax, names[shown[0]], names[shown[1]])


def scores(
    model: Model,
    X: Any = None,
    color: Any = None,
    *,
    components: Sequence[int] | None = None,
    ellipses: bool = False,
    legend: bool = True,
    ax: Any = None,
) -> Any:
    """The rows of X on a model's axes. Without X, the training rows of a model that has an `embedding_`."""
    require(model, Model, "scores")
    if X is not None:
        Y = np.asarray(model.transform(X))
    elif isinstance(model, KeepsRows):
        Y = model.embedding_
    else:
        raise TypeError(f"{type(model).__name__} does not keep its rows. Pass the table as X.")
    names = axis_names(model)
    return embedding(Y, color, components=components, names=names, ellipses=ellipses, legend=legend, ax=ax)


def embeddings(maps: Mapping[str, Any], color: Any = None, *, X: Any = None, ax: Any = None) -> Vector:
    """Maps of the same rows side by side, by title. Each is an array, or a fitted model to apply to X."""
    if not isinstance(maps, Mapping) or not maps:
        raise TypeError('Pass a dict of maps by title, such as {"PCA": scores, "t-SNE": embedding}.')
    rows = -(-len(maps) // 3)
    columns = -(-len(maps) // rows)
    axes = several_axes(ax, rows, columns, 4.2 * columns + 1.2, 3.9 * rows)
    require_panels(axes, len(maps))
    for place, (panel, (title, source)) in enumerate(zip(axes, maps.items())):
        has_legend = place == columns - 1
        if isinstance(source, Estimator):
            scores(source, X, color, legend=has_legend, ax=panel)
        else:
            embedding(source, color, legend=has_legend, ax=panel)
        panel.set_title(plain(title, 48), fontsize=11)
    for spare in axes[len(maps) :] if ax is None else []:
        spare.remove()
    return axes[: len(maps)]


def pairs(X: Any, color: Any = None, *, ax: Any = None) -> Matrix:
    """Every numeric column against every other, with histograms on the diagonal. At most 12 columns."""
    table = Columns(X)
    p = len(table.names)
    if not 2 <= p <= MOST_PAIRED:
        raise ValueError(
            f"A pairs plot takes 2 to {MOST_PAIRED} columns, not {p}. Choose some, or use"
            " correlation_heatmap."
        )
    values, groups = table.matrix().astype(float), coloring(color, table.n_rows)
    side, names = max(5, 1.7 * p), [textwrap.fill(name, 18) for name in distinct(table.names, 34)]
    axes = several_axes(ax, p, p, side + legend_width(groups), side)
    require_panels(axes, p * p)
    axes = axes[: p * p].reshape(p, p)
    for (i, j), panel in np.ndenumerate(axes):
        if i == j:
            _draw_histogram(panel, values[:, j], groups, stretch=True)
        else:
            draw_points(
                panel, values[:, [j, i]], groups, legend=(i, j) == (0, p - 1) and groups.names is None
            )
        finish(panel, names[j] if i == p - 1 else "", names[i] if j == 0 else "")
        panel.tick_params(labelbottom=i == p - 1, labelleft=j == 0, labelsize=8)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(MaxNLocator(3))
            axis.label.set_fontsize(9)
    if groups.names:
        draw_legend(axes[0, -1], groups, of_figure=True)
    return axes


def _draw_histogram(ax: Any, x: Vector, groups: Coloring, stretch: bool = False) -> list[Any]:
    """One for each group. `stretch` spreads the heights over the range of x, to suit a pairs plot's scale."""
    known = np.isfinite(x)
    edges = np.histogram_bin_edges(x[known], 20)
    members = [groups.values == g for g in range(len(groups.names))] if groups.names else [known]
    heights, floor = np.array([np.histogram(x[known & rows], edges)[0] for rows in members]), 0
    if stretch:
        heights, floor = edges[0] + np.ptp(edges) * heights / max(1, heights.max()), edges[0]
        ax.use_sticky_edges = False
    style = {"baseline": floor, "fill": True, "alpha": 0.55}
    return [ax.stairs(bars, edges, color=groups.look(g)["color"], **style) for g, bars in enumerate(heights)]
