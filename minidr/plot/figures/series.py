"""Plots with a line along the columns or along the rows, for tables in which these have an order."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter

from ...base.coding import matched
from ...base.protocols import HasLoadings, Model
from ...maths.notation import Vector, ratio
from ...tables.index import index_of
from ...tables.names import column_for, titled
from ..colors import BLUE, RED, group_look
from ..parts.coloring import quantities
from ..parts.style import (
    Components,
    axis_names,
    chosen,
    finish,
    loadings_of,
    name_ticks,
    one_axes,
    plain,
    require,
    scores_of,
    several_axes,
    side_legend,
    zero_line,
)


def loading_curves(
    model: HasLoadings, x: Any = None, *, components: Components = None, ax: Any = None
) -> Axes:
    """Each component's loadings as a line along the columns, such as maturities or wavelengths.

    `x` gives the place of each numeric column. By default they are evenly spaced, in the table's order. Every line
    is scaled to unit length, so that the shape of a small component shows as well as that of the first.
    """
    require(model, HasLoadings, "loadings")
    shown = chosen(components, model.n_components_, 3)
    L = loadings_of(model)[:, shown]
    ax = one_axes(ax, 8)
    looks = [group_look(a) | {"linestyle": "-", "markersize": 4} for a in shown]
    _draw_lines(ax, x, model.numeric_columns_, "column", ratio(L, np.linalg.norm(L, axis=0)), looks)
    side_legend(ax, np.take(axis_names(model), shown), looks)
    zero_line(ax.axhline)
    ax.set_ylabel("loading, scaled to unit length")
    return ax


def score_curves(
    model: Model, X: Any, x: Any = None, *, components: Components = None, ax: Any = None
) -> Vector:
    """Each component's scores as a line along the rows, in a panel with its own scale.

    `x` gives a date or a number for each row, or names a column of X. By default it is X's index, or the row number.
    """
    require(model, Model)
    Y, shown = scores_of(model, X), chosen(components, model.n_components_, 3)
    x = column_for(x, X, "x")
    if x is None and (index := index_of(X)) is not None and index.nlevels == 1:
        x = index
    axes = several_axes(ax, len(shown), 1, 6, 2.2)
    for panel, a in zip(axes, shown):
        _draw_lines(panel, x, 1 + np.arange(len(Y)), "row", Y[:, [a]], [group_look(a) | {"marker": ""}])
        zero_line(panel.axhline)
        panel.set_ylabel(axis_names(model)[a])
    return axes


def reconstructions(model: Any, X: Any, rows: Any, x: Any = None, *, ax: Any = None) -> Vector:
    """Each of these rows as a line along the numeric columns, with the line that the model rebuilds from its scores.

    `rows` holds up to 12 positions, counted from 0, or names from X's index. `x` is as in `loading_curves`.
    For pictures, use `images`.
    """
    require(model, Model)
    if not (hasattr(model, "inverse_transform") and (columns := model.numeric_columns_)):
        raise TypeError("plot.reconstructions needs a model that rebuilds numeric columns, such as PCA.")
    Y = scores_of(model, X)
    table = matched(model, X)
    names = [name.removesuffix(" 00:00:00") for name in table.row_names() or map(str, range(len(Y)))]
    places = [names.index(row) if row in names else row for row in np.ravel(rows).tolist()]
    if not 0 < len(places) <= 12 or not all(type(i) is int and -len(Y) <= i < len(Y) for i in places):
        raise ValueError(f"rows takes 1 to 12 names, or positions from 0 to {len(Y) - 1}, not {rows!r}.")
    real = model.coding_.with_logarithms(table).matrix(columns)[places]
    rebuilt = np.asarray(model.inverse_transform(Y[places]))[:, np.isin(model.columns_, columns)]

    axes = several_axes(ax, len(places), 3, 4, 3.2, margin=0)
    looks = [{"color": BLUE, "marker": "."}, {"color": RED, "linestyle": "--"}]
    for panel, i, pair in zip(axes, places, np.dstack([real, rebuilt]).astype(float)):
        _draw_lines(panel, x, columns, "column", pair, looks)
        panel.set(ylabel="value", title=plain(f"row {names[i]}"))
    axes[0].legend(["original", f"rebuilt, k = {model.n_components_}"], fontsize=9)
    return axes


def is_smooth(model: Any) -> bool:
    """Whether each of five or more columns loads almost as the next does. Then curves show more than arrows."""
    L = loadings_of(model)
    return len(L) >= 5 and np.sum(np.diff(L, axis=0) ** 2) < 0.02 * np.sum(L**2)


def _draw_lines(ax: Any, x: Any, names: Any, kind: str, curves: Any, looks: list[Any]) -> None:
    """A line for each column of `curves`, along x. Text, or else the `names`, is spaced evenly in its own order."""
    title, x = titled(names if x is None else x, len(curves), "x", kind)
    places = quantities(x)
    if places is None:
        places = np.arange(len(curves))
        name_ticks(ax.xaxis, np.asarray(x), 12, rotation=45, ha="right")
    elif places.dtype.kind == "M":
        ax.xaxis_date()
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    finish(ax, plain(title or kind), "")
    order = np.argsort(places, kind="stable")
    for y, look in zip(curves.T, looks):
        ax.plot(places[order], y[order], markevery=1 + len(y) // 30, **look)
