"""Draw points by group or by number, with their legend."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.lines import Line2D

from ..maths.notation import Matrix, Vector
from ..tables.categories import factorize, level_name
from ..tables.cells import is_numeric, to_numbers
from .style import COLORS, MARKERS, plain, side_legend

MOST_GROUPS = 20


class Coloring(NamedTuple):
    """Groups with their names, or else numbers for a colour scale."""

    title: str
    values: Vector  # group numbers, or the numbers themselves
    names: list[str] | None
    has_others: bool = False  # whether the last group pools the smallest ones

    def look(self, g: int) -> dict[str, Any]:
        is_others = self.has_others and g == MOST_GROUPS - 1
        return {"color": "#BBBBBB", "marker": "."} if is_others else group_look(g)


def coloring(color: Any, n: int) -> Coloring:
    """`color` is a column, or a dict of one column, whose name then titles the legend."""
    if color is None:
        return Coloring("", np.zeros(n, int), [])
    title = str(getattr(color, "name", "") or "")
    if isinstance(color, Mapping) and len(color) == 1:
        [(title, color)] = color.items()
    if isinstance(color, str | Mapping) or len(color) != n:
        raise ValueError(f"color must be a column with one value for each of the {n:,} rows.")
    if is_numeric(color) and len(np.unique(values := to_numbers(color, "color"))) > 12:
        return Coloring(title, values, None)
    levels, codes = factorize(color)
    if len(levels) <= MOST_GROUPS:
        return Coloring(title, codes, [level_name(level) for level in levels])
    largest = np.sort(np.argsort(-np.bincount(codes), kind="stable")[: MOST_GROUPS - 1])
    names = [*(level_name(levels[g]) for g in largest), f"({len(levels) - len(largest):,} others)"]
    return Coloring(
        title, np.where(np.isin(codes, largest), np.searchsorted(largest, codes), len(largest)), names, True
    )


def draw_points(ax: Any, Y: Matrix, groups: Coloring, legend: bool = True, fade: float = 1.0) -> None:
    """Points shrink and fade as they grow many, so that density still shows."""
    n = len(Y)
    style = {"s": np.clip(700 / np.sqrt(n) - 3, 1, 24), "linewidths": 0, "rasterized": n > 5000}
    style |= {
        "alpha": fade * float(np.clip(60 / np.sqrt(n), 0.2, 0.8)),
        **({"depthshade": False} if ax.name == "3d" else {}),
    }
    order = np.random.default_rng(0).permutation(n)
    if groups.names is None:
        dots = ax.scatter(*Y[order].T, c=groups.values[order], cmap="viridis", **style)
        if legend:
            bar = ax.figure.colorbar(
                dots, ax=ax, label=plain(groups.title), pad=0.12 if ax.name == "3d" else 0.03
            )
            bar.solids.set_alpha(1)
        return
    looks = [groups.look(g) for g in range(max(1, len(groups.names)))]
    for layer in np.array_split(order, min(8, 1 + n // 2000)):  # in turns, so that no group buries the rest
        for g, look in enumerate(looks):
            ax.scatter(*Y[layer[groups.values[layer] == g]].T, **look, **style)
    if legend and groups.names:
        draw_legend(ax, groups, of_figure=ax.name == "3d" and len(ax.figure.axes) == 1)


def draw_legend(ax: Any, groups: Coloring, of_figure: bool) -> None:
    handles = [Line2D([], [], linestyle="", **groups.look(g)) for g in range(len(groups.names or []))]
    side_legend(ax, handles, groups.names or [], groups.title, of_figure)


def legend_width(groups: Coloring) -> float:
    """In inches."""
    return 0.5 + 0.07 * min(28, max(map(len, groups.names or [""])))


def group_look(g: int) -> dict[str, Any]:
    return {"color": COLORS[g % len(COLORS)], "marker": MARKERS[g % len(MARKERS)]}
