"""Plots with a point for each row."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...base.protocols import Model
from ...maths.notation import Matrix, Vector
from ...tables.cells import is_categorical, to_array
from ...tables.columns import Columns
from ...tables.index import aligned
from ...tables.names import are_text, column_for, row_names
from ..colors import is_dark, shade
from ..parts.coloring import Coloring, coloring
from ..parts.groups import draw_ellipses, draw_histogram, draw_points, note_gaps
from ..parts.labels import draw_labels, row_labels
from ..parts.style import (
    Components,
    axis_names,
    chosen,
    distinct,
    equal_scales,
    finish,
    one_axes,
    plain,
    require,
    scores_of,
    several_axes,
    side_legend,
)

MOST_PAIRED = 12
THINNEST = 0.25  # an axis whose range is less than this share of another's is stretched


def embedding(
    Y: Any,
    color: Any = None,
    *,
    components: Components = None,
    names: Sequence[str] | None = None,
    labels: Any = None,
    ellipses: bool = False,
    legend: bool = True,
    palette: Any = None,
    ax: Any = None,
) -> Any:
    """A scatter plot of two or three columns of Y. One column gives a histogram, or a ranking if rows are labelled.

    `names` has a name for every numeric column of Y. Other columns may colour or label the rows.
    With `ellipses`, each group gets an ellipse that holds about 95% of it.
    A unit is equally long on every axis, unless one would span under a quarter of another. Then its name says so.
    """
    table = Columns(Y)
    columns = _coordinates(table)
    is_cube = ax is not None and ax.name == "3d"
    shown = chosen(components, len(columns), 3 if is_cube else 2)
    if len(shown) > 3 or (ax is not None and (len(shown) == 3) != is_cube):
        raise ValueError('Draw one or two components on plain axes, or three on axes with projection="3d".')
    if names is None:
        names = [plain(name) if table.is_named else f"Dim{a + 1}" for a, name in enumerate(columns)]
    names = [names[a] for a in shown]
    points = table.matrix([columns[a] for a in shown]).astype(float)
    groups, called = coloring(color, Y, table.n_rows, palette), row_names(labels, Y, table.n_rows)

    width, height = (6.4, 5) if called is None else (7.5, 6.2)
    ax = one_axes(ax, width + groups.legend_width(), height, projection="3d" if len(shown) == 3 else None)
    if len(shown) == 1:
        return finish(ax, names[0], _draw_one_axis(ax, points[:, 0], groups, called, legend))
    draw_points(ax, points, groups, legend)
    draw_labels(ax, *row_labels(points, called), points)
    if ellipses:
        draw_ellipses(ax, points, groups)
    if len(shown) == 3:
        # A grid would cross the labels, or outshine the points.
        _style_cube(ax, has_grid=called is None and not is_dark())
    else:
        ax.margins(0.05 if called is None else 0.09)
        ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    spans = np.fmax.reduce(points) - np.fmin.reduce(points)  # ignoring NaN
    if 0 < spans.min() < THINNEST * spans.max():
        names = [name + ", stretched" * int(span < spans.max()) for name, span in zip(names, spans)]
    else:
        equal_scales(ax)
    if len(shown) == 3:
        ax.set_zlabel(names[2])
    return finish(ax, names[0], names[1])


def _coordinates(table: Columns) -> list[str]:
    """All but the columns of text or categories. If none would be left, all, so that reading them says why."""
    if not table.is_named:
        return table.names
    numeric = [
        name for name in table.names if not (is_categorical(table[name]) or are_text(to_array(table[name])))
    ]
    return numeric or table.names


def _draw_one_axis(ax: Any, x: Vector, groups: Coloring, called: Vector | None, legend: bool) -> str:
    """A histogram; or, since a bin has no name, labelled rows in order. Returns the name of the other axis."""
    ax.locator_params("y", nbins=6, integer=True)
    if called is None:
        draw_histogram(ax, x, groups)
        note_gaps(ax, x[:, None])
        if legend and groups.names:
            side_legend(ax, groups.names, groups.looks, groups.title)
        return "rows"
    points = np.column_stack([x, 1 + x.argsort().argsort()])
    draw_points(ax, points, groups, legend)
    draw_labels(ax, *row_labels(points, called, k=1), points)
    ax.margins(0.15, 0.05)
    return "rank"


def _style_cube(ax: Any, has_grid: bool) -> None:
    ax.set_box_aspect((1, 1, 1), zoom=0.84)
    ax.locator_params(nbins=4)
    ax.tick_params(labelsize=8)
    ax.grid(has_grid)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_pane_color(shade(0.05))


def scores(
    model: Model,
    X: Any = None,
    color: Any = None,
    *,
    components: Components = None,
    labels: Any = None,
    ellipses: bool = False,
    legend: bool = True,
    palette: Any = None,
    ax: Any = None,
) -> Any:
    """The rows of X on a model's axes. Without X, it draws the training rows of a model that has `embedding_`."""
    require(model, Model)
    Y = model.embedding_ if X is None and hasattr(model, "embedding_") else scores_of(model, X)
    return embedding(
        Y,
        column_for(color, X, "color"),
        components=components,
        names=axis_names(model),
        labels=row_names(labels, X, len(Y)),
        ellipses=ellipses,
        legend=legend,
        palette=palette,
        ax=ax,
    )


def embeddings(
    maps: Mapping[str, Any],
    color: Any = None,
    *,
    X: Any = None,
    labels: Any = None,
    palette: Any = None,
    ax: Any = None,
) -> Vector:
    """Maps of the same rows, side by side. `maps` gives for each title an array, or a fitted model to apply to X."""
    if not isinstance(maps, Mapping) or not maps:
        raise TypeError('Pass a dict of maps by title, such as {"PCA": scores, "t-SNE": embedding}.')
    if X is not None:
        color = column_for(color, X, "color")
        if labels is not False:
            labels = row_names(labels, X, Columns(X).n_rows)
    axes = several_axes(ax, len(maps), 3, 4.2, 3.9, margin=1.2)
    for panel, (title, source) in zip(axes, maps.items()):
        if hasattr(source, "fit"):
            draw = partial(scores, source, X)
        else:
            draw = partial(embedding, aligned(source, X, f"the map {title!r}"))
        draw(color, labels=labels, legend=panel is axes[-1], palette=palette, ax=panel)
        panel.set_title(plain(title, 48), fontsize=11)
    return axes


def pairs(X: Any, color: Any = None, *, palette: Any = None, ax: Any = None) -> Matrix:
    """Every numeric column against every other, with histograms on the diagonal. It takes at most 12 columns."""
    table = Columns(X)
    columns = _coordinates(table)
    p = len(columns)
    if not 2 <= p <= MOST_PAIRED:
        raise ValueError(
            f"A pairs plot takes 2 to {MOST_PAIRED} columns, not {p}. Choose some, or use correlation_heatmap."
        )
    values, groups = table.matrix(columns).astype(float), coloring(color, X, table.n_rows, palette)
    side, names = max(5 / p, 1.7), [textwrap.fill(name, 18) for name in distinct(columns, 34)]
    axes = several_axes(ax, p * p, p, side, side, groups.legend_width()).reshape(p, p)
    for (i, j), panel in np.ndenumerate(axes):
        if i == j:
            draw_histogram(panel, values[:, j], groups, stretch=True)
        else:
            draw_points(panel, values[:, [j, i]], groups, legend=panel is axes[0, -1] and not groups.names)
        finish(panel, names[j], names[i]).label_outer()
        panel.locator_params(nbins=3)
        panel.tick_params(labelsize=8)
    if groups.names:
        side_legend(axes[0, -1], groups.names, groups.looks, groups.title, of_figure=True)
    return axes
