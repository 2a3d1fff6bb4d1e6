"""Plots with a point for each row."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from ...maths.notation import Vector
from ...models.core.estimator import Estimator
from ...models.protocols import KeepsRows, Model
from ...tables.columns import Columns
from ...tables.names import column_for, row_names
from ...tables.index import aligned
from ..colors import is_dark, shade
from ..parts.groups import Coloring, coloring, draw_ellipses, draw_histogram, draw_points, legend_width
from ..parts.labels import draw_labels
from ..parts.planes import equal_scales
from ..parts.rows import coordinates, row_labels
from ..parts.style import (
    axis_names,
    chosen,
    finish,
    one_axes,
    plain,
    require,
    require_panels,
    require_table,
    several_axes,
    side_legend,
)


def embedding(
    Y: Any,
    color: Any = None,
    *,
    components: Sequence[int] | None = None,
    names: Sequence[str] | None = None,
    labels: Any = None,
    ellipses: bool = False,
    legend: bool = True,
    ax: Any = None,
) -> Any:
    """Scatter two or three columns of Y, or bin one (or rank it, if the rows are labelled).

    `names` are for all of Y's numeric columns; the others may colour or label the rows.
    With `ellipses`, each group gets one that holds about 95% of it.
    """
    table = Columns(Y)
    columns = coordinates(table)
    shown = chosen(components, len(columns), 3 if ax is not None and ax.name == "3d" else 2)
    if len(shown) > 3 or (ax is not None and (len(shown) == 3) != (ax.name == "3d")):
        raise ValueError('Draw one or two components on plain axes, or three on axes with projection="3d".')
    if names is None:
        names = [plain(name) if table.is_named else f"Dim{a + 1}" for a, name in enumerate(columns)]
    points = table.matrix([columns[a] for a in shown]).astype(float)
    groups, called = coloring(color, Y, table.n_rows), row_names(labels, Y, table.n_rows)

    width, height = (6.4, 5) if called is None else (7.5, 6.2)
    ax = one_axes(ax, width + legend_width(groups), height, projection="3d" if len(shown) == 3 else None)
    if len(shown) == 1:
        upright = _draw_one_axis(ax, points[:, 0], groups, called, legend)
        return finish(ax, names[shown[0]], upright)
    draw_points(ax, points, groups, legend)
    draw_labels(ax, *row_labels(points, called), points)
    if ellipses:
        draw_ellipses(ax, points, groups)
    if len(shown) == 3:
        _finish_cube(ax, names[shown[2]])
        ax.grid(called is None and not is_dark())  # it would cross the labels, or outshine the points
    else:
        ax.margins(0.05 if called is None else 0.09)
        ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
        equal_scales(ax)
    return finish(ax, names[shown[0]], names[shown[1]])


def _draw_one_axis(ax: Any, x: Vector, groups: Coloring, called: Vector | None, legend: bool) -> str:
    """A histogram; or, since a bin has no name, labelled rows in order. Returns the name of the other axis."""
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    if called is None:
        bars = draw_histogram(ax, x, groups)
        if legend and groups.names:
            side_legend(ax, bars, groups.names, groups.title)
        return "rows"
    points = np.column_stack([x, 1 + x.argsort().argsort()])
    draw_points(ax, points, groups, legend)
    draw_labels(ax, *row_labels(points, called, k=1), points)
    ax.margins(0.15, 0.05)
    return "rank"


def _finish_cube(ax: Any, z_name: str) -> None:
    """Equal scales in three dimensions: a cube whose sides span the same range."""
    limits = np.array([ax.get_xlim(), ax.get_ylim(), ax.get_zlim()])
    half_side = np.ptp(limits, axis=1).max() / 2
    x, y, z = limits.mean(axis=1, keepdims=True) + (-half_side, half_side)
    ax.set(xlim=x, ylim=y, zlim=z, zlabel=z_name)
    ax.set_box_aspect((1, 1, 1), zoom=0.84)
    ax.locator_params(nbins=4)
    ax.tick_params(labelsize=8)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.labelpad = 6
        axis.set_pane_color(shade(0.05))


def scores(
    model: Model,
    X: Any = None,
    color: Any = None,
    *,
    components: Sequence[int] | None = None,
    labels: Any = None,
    ellipses: bool = False,
    legend: bool = True,
    ax: Any = None,
) -> Any:
    """The rows of X on a model's axes. Without X, the training rows of a model that has an `embedding_`."""
    require(model, Model, "scores")
    if X is None and isinstance(model, KeepsRows):
        Y = model.embedding_
    else:
        require_table(model, X)
        Y = np.asarray(model.transform(X))
    return embedding(
        Y,
        column_for(color, X, "color"),
        components=components,
        names=axis_names(model),
        labels=row_names(labels, X, len(Y)),
        ellipses=ellipses,
        legend=legend,
        ax=ax,
    )


def embeddings(
    maps: Mapping[str, Any], color: Any = None, *, X: Any = None, labels: Any = None, ax: Any = None
) -> Vector:
    """Maps of the same rows side by side, by title. Each is an array, or a fitted model to apply to X."""
    if not isinstance(maps, Mapping) or not maps:
        raise TypeError('Pass a dict of maps by title, such as {"PCA": scores, "t-SNE": embedding}.')
    if X is not None:
        color = column_for(color, X, "color")
        if labels is not False:
            labels = row_names(labels, X, Columns(X).n_rows)
    rows = -(-len(maps) // 3)
    columns = -(-len(maps) // rows)
    axes = several_axes(ax, rows, columns, 4.2 * columns + 1.2, 3.9 * rows)
    require_panels(axes, len(maps))
    for place, (panel, (title, source)) in enumerate(zip(axes, maps.items())):
        has_legend = place == columns - 1
        if isinstance(source, Estimator):
            scores(source, X, color, labels=labels, legend=has_legend, ax=panel)
        else:
            embedding(
                aligned(source, X, f"the map {title!r}"), color, labels=labels, legend=has_legend, ax=panel
            )
        panel.set_title(plain(title, 48), fontsize=11)
    for spare in axes[len(maps) :] if ax is None else []:
        spare.remove()
    return axes[: len(maps)]
