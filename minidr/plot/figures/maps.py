"""Maps with a labelled point for each category, or for each column."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ...analysis.resampling import Intervals
from ...maths.notation import Matrix
from ...models.core.rows import Category
from ...models.linear.ca import CA
from ...models.linear.famd import FAMD
from ...models.linear.mca import MCA
from ...models.protocols import HasCategories, categories_of
from ...tables.categories import level_name
from ..colors import BLUE, GREEN, GREY, RED, for_text, group_look
from ..parts.intervals import draw_regions, percent, require_intervals
from ..parts.labels import Label, draw_labels, furthest, in_turns
from ..parts.style import chosen_plane, distinct, finish_plane, one_axes, require, side_legend

MOST_IN_LEGEND = 30
MOST_IN_CORNER = 5  # columns that have little to do with either axis. More than this go unnamed
HOLLOW = {"facecolors": "none"}


class Layer(NamedTuple):
    """Points that share a look, and a line of the legend."""

    title: str
    names: list[str]
    coordinates: Matrix  # on all k components
    look: dict[str, Any]
    is_second_set: bool = False  # supplementary questions, or a CA's rows
    n_ordered: int = 0  # a line joins this many, from the first


def category_map(
    model: HasCategories | CA,
    *,
    components: Sequence[int] | None = None,
    intervals: Intervals | None = None,
    top: int = 30,
    ax: Any = None,
) -> Axes:
    """A map of the categories, coloured by their column, or of the rows and columns of a CA.

    A line joins the categories of each ordered column, in their order. A column is ordered if its type declares an
    order, or if its categories are three or more numbers, as ratings are. A missing answer is not on the line.

    Supplementary categories are hollow. The `top` points furthest from the centre are labelled, if there is room.
    So are `top` of a CA's rows, or a third as many supplementary categories.
    `intervals`, from `bootstrap`, adds confidence ellipses for the 10 categories that contribute most to the map.
    """
    require(model, HasCategories | CA, "category_map", "categories")
    require_intervals(intervals, model)
    plane = chosen_plane(model, components)
    layers = _rows_and_columns(model) if isinstance(model, CA) else _questions(model)
    points = _points(layers, plane)
    owners = [layer for layer in layers for _ in layer.names]
    first = [j for j in furthest(points) if not owners[j].is_second_set]
    second = [j for j in furthest(points) if owners[j].is_second_set]
    most_second = top if isinstance(model, CA) else max(top // 3, top - len(first))
    wanted = in_turns(first[:top], second[:most_second])

    ax = one_axes(ax, *((10.5, 8.5) if len(points) > 25 else (8, 6)))
    title = "Category map"
    if intervals:
        circled = draw_regions(ax, intervals, plane, [layer.look["color"] for layer in owners])
        wanted = list(dict.fromkeys([*circled, *wanted]))  # an ellipse needs a name
        title += f", with {percent(intervals.level)} ellipses"
        if len(circled) < len(first):
            title += f" for the {len(circled)} main contributors"
    _draw_layers(ax, layers, plane, wanted, "categories")
    return finish_plane(ax, model, plane, title)


def associations(
    model: FAMD | MCA, *, components: Sequence[int] | None = None, top: int = 30, ax: Any = None
) -> Axes:
    """How much of each of two axes each column explains: r² for a numeric column, and η² for a categorical one.

    Supplementary columns are hollow. The `top` columns furthest from the origin are labelled, except for a crowd
    close to it.
    """
    require(model, FAMD | MCA, "associations", "categories")
    plane, layers = chosen_plane(model, components), _kinds_of_column(model)
    points = _points(layers, plane)
    side = min(1.08, 1.2 * np.nanmax(points))
    wanted = furthest(points, top)
    is_in_corner = points[wanted].max(axis=1) < 0.1 * side
    if is_in_corner.sum() > MOST_IN_CORNER:
        wanted = wanted[~is_in_corner]

    ax = one_axes(ax, 8.2, 6.4)
    _draw_layers(ax, layers, plane, list(wanted), "columns")
    title, limits = "Each column's association with the axes", (-0.04 * side, side)
    return finish_plane(ax, model, plane, title, xlim=limits, ylim=limits, adjustable="box")


def _points(layers: list[Layer], plane: list[int]) -> Matrix:
    return np.vstack([layer.coordinates for layer in layers])[:, plane]


def _draw_layers(ax: Any, layers: list[Layer], plane: list[int], wanted: list[int], kind: str) -> None:
    """The points, their legend, and labels for the `wanted` ones, which are numbered through all the layers."""
    labels: list[Label] = []
    for layer in layers:
        G, look = layer.coordinates[:, plane], layer.look
        is_named = np.isin(len(labels) + np.arange(len(G)), wanted)
        # Points that get no label are small and faint, so that a label is not taken for theirs.
        ax.scatter(*G[~is_named].T, s=9, alpha=0.5, linewidths=0.6, zorder=2, **look)
        ax.scatter(*G[is_named].T, s=28, zorder=3, **look)
        if layer.n_ordered:
            ax.plot(*G[: layer.n_ordered].T, color=look["color"], linewidth=0.9, alpha=0.5, zorder=1)
        labels += [Label(point, name, for_text(look["color"]), kind) for point, name in zip(G, layer.names)]
    draw_labels(ax, [labels[j] for j in wanted], {kind: len(labels)}, _points(layers, plane))

    keys = {layer.title: layer.look for layer in layers}
    if len(keys) > MOST_IN_LEGEND:  # the labels name their columns in any case
        if not layers[-1].is_second_set:
            return
        keys = {"active": {"color": GREY}, "supplementary": {"color": GREY, **HOLLOW}}
    side_legend(ax, [ax.scatter([], [], s=28, **look) for look in keys.values()], list(keys))


def _rows_and_columns(model: CA) -> list[Layer]:
    layers = [
        Layer("columns", model.columns_, model.column_coordinates_, {"color": BLUE, "marker": "o"}),
        Layer("rows", model.row_names_, model.row_coordinates_, {"color": RED, "marker": "^"}, True),
    ]
    if extra := model.supplementary_:
        names = [level_name(level) for _, level in extra.categories]
        layers.append(Layer("supplementary", names, extra.coordinates, {"color": GREEN, "marker": "s"}))
    return layers


def _questions(model: HasCategories) -> list[Layer]:
    """A layer for each categorical column, with the supplementary ones last."""
    categories, G = categories_of(model), model.category_coordinates_
    if extra := getattr(model, "supplementary_", None):
        categories, G = categories + extra.categories, np.vstack([G, extra.coordinates])
    if not categories:
        raise ValueError("The model has no categorical columns, so there are no categories to map.")
    names, columns = category_names(categories), np.array([column for column, _ in categories], object)
    layers = []
    for q, column in enumerate(dict(categories)):
        own, title, look = np.flatnonzero(columns == column), column, group_look(q)
        if is_extra := column not in model.columns_:
            title, look = f"{column} (suppl.)", look | HOLLOW
        levels = [
            categories[j][1] for j in own if categories[j][1] is not None
        ]  # a missing answer comes last
        is_rating = len(levels) >= 3 and not any(isinstance(level, str) for level in levels)
        n_ordered = len(levels) if is_rating or column in model.ordered_ else 0
        layers.append(Layer(title, [names[j] for j in own], G[own], look, is_extra, n_ordered))
    return layers


def _kinds_of_column(model: FAMD | MCA) -> list[Layer]:
    """A layer for each kind of column that the model has, with r² or η² as its coordinates."""
    active = dict(zip(model.columns_, model.eta2_ if isinstance(model, MCA) else model.associations_))
    numeric = {name: active.pop(name) for name in model.numeric_columns_}
    kinds = [("numeric (r²)", numeric, group_look(0)), ("categorical (η²)", active, group_look(2))]
    if extra := model.supplementary_:
        squares = {name: r**2 for name, r in extra.correlations.items()}
        kinds.append(("supplementary (r²)", squares, {"color": RED, "marker": "o", **HOLLOW}))
        kinds.append(("supplementary (η²)", extra.eta2, {"color": RED, "marker": "s", **HOLLOW}))
    return [Layer(title, list(own), np.array(list(own.values())), look) for title, own, look in kinds if own]


def category_names(categories: Sequence[Category]) -> list[str]:
    """`column: value`; or the value alone if it names its column, as "no sugar" does, and no other has it."""
    uses = Counter(level_name(level) for _, level in categories)
    columns = list(dict(categories))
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
