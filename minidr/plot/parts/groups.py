"""Draw points by group or by number, with their legend."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import Formatter

from ...maths.notation import Matrix, Vector
from ...tables.categories import Level, factorize, level_name
from ...tables.cells import GroupNumbers, is_numeric, to_numbers
from ...tables.names import column_for, titled
from ..colors import group_look, is_dark, number_scale, shade
from .style import plain, side_legend

MOST_GROUPS = 20


class Coloring(NamedTuple):
    """Groups with their names, or else numbers for a colour scale."""

    title: str
    values: Vector  # group numbers, or the numbers themselves
    names: list[str] | None
    has_rest: bool = False  # whether the last is no true group: rows that have none, or the smallest pooled

    def look(self, g: int) -> dict[str, Any]:
        is_rest = self.has_rest and g == len(self.names or []) - 1
        return {"color": shade(0.45), "marker": "X"} if is_rest else group_look(g)


def coloring(color: Any, X: Any, n: int) -> Coloring:
    """What `color=` asks for X's n rows. The column's name, if it has one, titles the legend."""
    if color is None:
        return Coloring("", np.zeros(n, int), [])
    title, color = titled(column_for(color, X, "color"), n, "color")
    if is_numeric(color) and len(np.unique(values := to_numbers(color, "color"))) > 12:
        return Coloring(title, values, None)
    if isinstance(color, GroupNumbers):
        title = title or "group"
    levels, codes = factorize(color)
    if len(levels) <= MOST_GROUPS:
        names, has_gaps = [_group_name(level) for level in levels], levels[-1] is None
        if has_gaps and isinstance(color, GroupNumbers):
            names[-1] = "(none)"
        return Coloring(title, codes, names, has_gaps)
    largest = np.sort(np.argsort(-np.bincount(codes), kind="stable")[: MOST_GROUPS - 1])
    names = [*(_group_name(levels[g]) for g in largest), f"({len(levels) - len(largest):,} others)"]
    return Coloring(
        title, np.where(np.isin(codes, largest), np.searchsorted(largest, codes), len(largest)), names, True
    )


def draw_points(ax: Any, Y: Matrix, groups: Coloring, legend: bool = True, fade: float = 1.0) -> None:
    """Points shrink and fade as they grow many, so that density still shows."""
    n = len(Y)
    style = {"s": np.clip(700 / np.sqrt(n) - 3, 2, 24), "linewidths": 0, "rasterized": n > 5000}
    style["alpha"] = fade * float(np.clip(60 / np.sqrt(n), 0.4 if is_dark() else 0.25, 0.85))
    if ax.name == "3d":
        style["depthshade"] = False
    order = np.random.default_rng(0).permutation(n)
    if groups.names is None:
        dots = ax.scatter(
            *Y[order].T, c=groups.values[order], cmap=number_scale(), plotnonfinite=True, **style
        )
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
        if groups.has_rest and np.isnan(Y[groups.values == len(looks) - 1]).any(axis=1).all():
            groups = groups._replace(names=groups.names[:-1], has_rest=False)  # none of them is on the map
        draw_legend(ax, groups, of_figure=ax.name == "3d" and len(ax.figure.axes) == 1)


def draw_ellipses(ax: Any, Y: Matrix, groups: Coloring) -> None:
    """Each holds 95% of a normal cloud with its group's mean and covariance; in 3-D, three rings mark it."""
    k, t = Y.shape[1], np.linspace(0, 2 * np.pi, 100)
    radius = {2: 2.4477, 3: 2.7955}[k]  # √χ² at 95%, on k degrees of freedom
    for g in range(max(1, len(groups.names or [])) - groups.has_rest):
        rows = Y[((groups.values == g) | (groups.names is None)) & ~np.isnan(Y).any(axis=1)]
        if len(rows) > k:
            variances, V = np.linalg.eigh(np.cov(rows.T))
            half_axes = (radius * V * np.sqrt(variances.clip(0))).T
            for a in range(1 if k == 2 else 3):
                ring = np.outer(np.cos(t), half_axes[a]) + np.outer(np.sin(t), half_axes[a - 1])
                ax.plot(*(ring + rows.mean(axis=0)).T, color=group_look(g)["color"], linewidth=1.2)


def draw_histogram(ax: Any, x: Vector, groups: Coloring, stretch: bool = False) -> list[Any]:
    """One for each group. `stretch` spreads the heights over the range of x, to suit a pairs plot's scale."""
    known = np.isfinite(x)
    edges = _bin_edges(x[known])
    members = [groups.values == g for g in range(len(groups.names))] if groups.names else [known]
    heights, floor = np.array([np.histogram(x[known & rows], edges)[0] for rows in members]), 0
    if stretch:
        heights, floor = edges[0] + np.ptp(edges) * heights / max(1, heights.max()), edges[0]
        ax.use_sticky_edges = False
    style = {"baseline": floor, "fill": True, "alpha": 0.55}
    return [ax.stairs(bars, edges, color=groups.look(g)["color"], **style) for g, bars in enumerate(heights)]


def _bin_edges(x: Vector) -> Vector:
    """Twenty bins, or one for each step of a short scale: a bin that held two steps would be a false peak."""
    values, counts = np.unique(x.round(9), return_counts=True)
    commonest = np.sort(values[np.argsort(-counts, kind="stable")[:4]])  # prorated scores fall between steps
    for marks in (values, commonest):
        if len(marks) < 2 or np.ptp(values) > 40 * (step := np.diff(marks).min()):
            continue
        places = (x - marks[0]) / step
        if marks is values or np.mean(np.isclose(places, places.round(), atol=1e-6)) > 0.5:
            first, last = np.floor(places.min() + 0.5), np.floor(places.max() + 0.5)
            return marks[0] + step * np.arange(first - 0.5, last + 1)
    return np.histogram_bin_edges(x, 20)


def draw_legend(ax: Any, groups: Coloring, of_figure: bool) -> None:
    handles = [Line2D([], [], linestyle="", **groups.look(g)) for g in range(len(groups.names or []))]
    side_legend(ax, handles, groups.names or [], groups.title, of_figure)


def legend_width(groups: Coloring) -> float:
    """In inches."""
    return 0.5 + 0.07 * min(28, max(map(len, groups.names or [""])))


def _group_name(level: Level) -> str:
    return Formatter.fix_minus(str(level)) if isinstance(level, int | float) else level_name(level)
