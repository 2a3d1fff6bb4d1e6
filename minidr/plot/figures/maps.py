"""The map with a labelled point for each category."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ...maths.notation import Matrix, Vector
from ...analysis.resampling import Intervals
from ...models.linear.ca import CA
from ...models.protocols import HasCategories, supplementary_of
from ...tables.categories import Level, level_name
from ..colors import BLUE, GREEN, GREY, RED, for_text, group_look
from ..parts.groups import MOST_GROUPS
from ..parts.intervals import draw_regions, main_contributors, require_intervals
from ..parts.labels import Label, draw_labels, furthest
from ..parts.planes import chosen_plane, finish_plane
from ..parts.style import distinct, one_axes, require, side_legend


class Layer(NamedTuple):
    """Points that share a look, and a line of the legend."""

    title: str
    names: list[str]
    coordinates: Matrix
    look: dict[str, Any]
    is_second_set: bool = False  # supplementary questions, or a CA's rows


def category_map(
    model: HasCategories | CA,
    *,
    components: Sequence[int] | None = None,
    intervals: Intervals | None = None,
    top: int = 30,
    ax: Any = None,
) -> Axes:
    """Categories, coloured by their column, with supplementary ones hollow; or the rows and columns of a CA.

    The `top` furthest from the centre are labelled, as far as there is room; and as many of a CA's rows, or a
    third as many supplementary categories.
    `intervals`, from `bootstrap`, adds confidence ellipses, for the 10 that contribute most to the plane.
    """
    require(model, HasCategories | CA, "category_map", "categories")
    require_intervals(intervals, model)
    plane = chosen_plane(model, components)
    layers = _rows_and_columns(model) if isinstance(model, CA) else _questions(model)
    labels = [
        Label(point, name, for_text(layer.look["color"]), "categories")
        for layer in layers
        for name, point in zip(layer.names, layer.coordinates[:, plane])
    ]
    points = np.array([label.point for label in labels])
    is_second = np.array([layer.is_second_set for layer in layers for _ in layer.names])
    most_second = top if isinstance(model, CA) else max(top // 3, top - np.sum(~is_second))
    wanted = _in_turns(points, is_second, top, most_second)
    if intervals is not None:  # an ellipse needs a name
        circled = main_contributors(intervals, plane)
        wanted = np.concatenate([circled, wanted[~np.isin(wanted, circled)]])

    ax = one_axes(ax, *((10.5, 8.5) if len(points) > 25 else (8, 6)))
    _draw_layers(ax, layers, plane, np.isin(np.arange(len(points)), wanted))
    draw_labels(ax, [labels[j] for j in wanted], {"categories": len(points)}, points)
    title = "Category map"
    if intervals is not None:
        colors = [layer.look["color"] for layer in layers for _ in layer.names]
        title += f", with {draw_regions(ax, intervals, plane, colors)}"
    return finish_plane(ax, model, plane, title)


def _in_turns(points: Matrix, is_second: Vector, most_first: int, most_second: int) -> Vector:
    """The furthest of each set, alternately, so that neither takes all the room."""
    order = furthest(points)
    is_second = is_second[order]
    place_in_set = np.where(is_second, np.cumsum(is_second), np.cumsum(~is_second))
    is_wanted = place_in_set <= np.where(is_second, most_second, most_first)
    return order[is_wanted][np.argsort(place_in_set[is_wanted], kind="stable")]


def _draw_layers(ax: Axes, layers: list[Layer], plane: list[int], is_named: Vector) -> None:
    """Points that get no label are small and faint, so that a label is not taken for theirs."""
    starts = np.cumsum([len(layer.names) for layer in layers])[:-1]
    for layer, named in zip(layers, np.split(is_named, starts)):
        G = layer.coordinates[:, plane]
        ax.scatter(G[~named, 0], G[~named, 1], s=9, alpha=0.5, linewidths=0.6, zorder=2, **layer.look)
        ax.scatter(G[named, 0], G[named, 1], s=28, zorder=3, **layer.look)
    keys = {layer.title: layer.look for layer in layers}
    if len(keys) > 1.5 * MOST_GROUPS:  # the labels name their columns in any case
        keys = {}
        if any(layer.is_second_set for layer in layers):
            keys = {"active": {"color": GREY}, "supplementary": {"color": GREY, "facecolors": "none"}}
    if keys:
        side_legend(ax, [ax.scatter([], [], s=28, **look) for look in keys.values()], list(keys))


def _rows_and_columns(model: CA) -> list[Layer]:
    layers = [
        Layer("columns", model.columns_, model.column_coordinates_, {"color": BLUE, "marker": "o"}),
        Layer("rows", model.row_names_, model.row_coordinates_, {"color": RED, "marker": "^"}, True),
    ]
    if extra := supplementary_of(model):
        names = [level_name(level) for _, level in extra.categories]
        layers.append(Layer("supplementary", names, extra.coordinates, {"color": GREEN, "marker": "s"}))
    return layers


def _questions(model: HasCategories) -> list[Layer]:
    categories, G = model.categories_, model.category_coordinates_
    if supplementary := supplementary_of(model):
        categories, G = categories + supplementary.categories, np.vstack([G, supplementary.coordinates])
    if not categories:
        raise ValueError("The model has no categorical columns, so there are no categories to map.")
    names, columns = category_names(categories), np.array([column for column, _ in categories], object)
    layers = []
    for q, column in enumerate(dict.fromkeys(columns)):
        own, title, look = np.flatnonzero(columns == column), column, group_look(q)
        if column not in model.columns_:
            title, look = f"{column} (suppl.)", look | {"facecolors": "none"}
        layers.append(Layer(title, [names[j] for j in own], G[own], look, column not in model.columns_))
    return layers


def category_names(categories: Sequence[tuple[str, Level]]) -> list[str]:
    """`column: value`; or the value alone if it names its column, as "no sugar" does, and no other has it."""
    uses = Counter(level_name(level) for _, level in categories)
    columns = list(dict.fromkeys(column for column, _ in categories))
    short = dict(zip(columns, (name.replace(r"\$", "$") for name in distinct(columns, 24))))
    names = []
    for column, level in categories:
        value = level_name(level)
        names_column = isinstance(level, str) and _words(column) in _words(value)
        names.append(value if names_column and uses[value] == 1 else f"{short[column]}: {value}")
    return names


def _words(name: str) -> str:
    """With one space round each word, so that tea_time is found in "Not.tea time", and not in "tea timer"."""
    return " " + re.sub(r"[\s_.-]+", " ", name) + " "
