"""The square in which numeric and categorical columns are compared."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...maths.notation import Vector
from ...models.linear.famd import FAMD
from ...models.linear.mca import MCA
from ..colors import for_text, group_look
from ..parts.labels import Label, draw_labels, furthest
from ..parts.planes import chosen_plane
from ..parts.style import axis_names, finish, one_axes, require, side_legend

MOST_IN_CORNER = 5  # columns that have little to do with either axis. More than this go unnamed


def associations(
    model: FAMD | MCA, *, components: Sequence[int] | None = None, top: int = 30, ax: Any = None
) -> Axes:
    """How much of each of two axes each column explains: r² for a number, and η² for categories.

    Supplementary columns are hollow. The `top` furthest from the corner are labelled, but not a crowd inside it.
    """
    require(model, FAMD | MCA, "associations", "categories")
    plane = chosen_plane(model, components)
    ax = one_axes(ax, 8.2, 6.4)
    handles, titles, labels = [], [], []
    for title, columns, look in _sets(model):
        if columns:
            squares = np.array(list(columns.values()))[:, plane]
            handles.append(ax.scatter(*squares.T, s=30, zorder=3, clip_on=False, **look))
            titles.append(title)
            color = for_text(look["color"])
            labels += [Label(point, name, color, "columns") for name, point in zip(columns, squares)]
    points = np.array([label.point for label in labels])
    side_legend(ax, handles, titles)
    side = min(1.08, 1.2 * np.nanmax(points))
    wanted = furthest(points)[:top]
    is_in_corner = points[wanted].max(axis=1) < 0.1 * side
    if is_in_corner.sum() > MOST_IN_CORNER:
        wanted = wanted[~is_in_corner]
    draw_labels(ax, [labels[j] for j in wanted], {"columns": len(labels)}, points)
    ax.set(xlim=(-0.04 * side, side), ylim=(-0.04 * side, side), aspect="equal")
    names = axis_names(model)
    return finish(ax, names[plane[0]], names[plane[1]], "Each column's association with the axes")


def _sets(model: FAMD | MCA) -> list[tuple[str, dict[str, Vector], dict[str, Any]]]:
    """Each line of the legend, with its columns' squares and its look."""
    active = dict(zip(model.columns_, model.eta2_ if isinstance(model, MCA) else model.associations_))
    numeric = {name: active.pop(name) for name in model.numeric_columns_}
    sets = [("numeric (r²)", numeric, group_look(0)), ("categorical (η²)", active, group_look(2))]
    if extra := model.supplementary_:
        hollow = {"facecolors": "none"}
        squares = {name: r**2 for name, r in extra.correlations.items()}
        sets.append(("supplementary (r²)", squares, group_look(5) | hollow | {"marker": "o"}))
        sets.append(("supplementary (η²)", extra.eta2, group_look(5) | hollow | {"marker": "s"}))
    return sets
