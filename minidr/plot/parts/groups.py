"""Draw points by group or by number, with their legend."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import Formatter

from ...maths import pca
from ...maths.notation import Matrix, Vector
from ...tables.categories import Level, factorize
from ...tables.cells import GroupNumbers, is_numeric, to_numbers
from ...tables.names import column_for, titled
from ..colors import group_look, is_dark, number_scale, shade
from .style import largest, plain, side_legend

MOST_GROUPS = 20


class Coloring(NamedTuple):
    """Each row's group. Without names there is one group, which `numbers` may colour on a scale."""

    codes: Vector
    title: str = ""
    names: Sequence[str] = ()
    has_rest: bool = False  # whether the last is no true group: rows that have none, or the smallest pooled
    numbers: Vector | None = None

    def looks(self) -> list[dict[str, Any]]:
        """Each group's colour and marker."""
        looks = [group_look(g) for g in range(len(self.names) or 1)]
        if self.has_rest:
            looks[-1] = {"color": shade(0.45), "marker": "X"}
        return looks

    def legend_width(self) -> float:
        """In inches."""
        return 0.5 + 0.07 * min(28, max(map(len, self.names), default=0))


def coloring(color: Any, X: Any, n: int) -> Coloring:
    """What `color=` asks for X's n rows. The column's name, if it has one, titles the legend."""
    if color is None:
        return Coloring(np.zeros(n))
    title, color = titled(column_for(color, X, "color"), n, "color")
    if is_numeric(color) and len(np.unique(numbers := to_numbers(color, "color"))) > 12:
        return Coloring(np.zeros(n), title, numbers=numbers)
    levels, codes = factorize(color)
    missing = "(missing)"
    if isinstance(color, GroupNumbers):  # from `cluster`
        title, missing = title or "group", "(none)"

    def name(level: Level) -> str:
        if level is None:
            return missing
        return level if isinstance(level, str) else Formatter.fix_minus(str(level))

    if len(levels) <= MOST_GROUPS:
        return Coloring(codes, title, [name(level) for level in levels], None in levels)
    kept = np.sort(largest(np.bincount(codes), MOST_GROUPS - 1))
    names = [name(levels[g]) for g in kept] + [f"({len(levels) - len(kept):,} others)"]
    return Coloring(np.where(np.isin(codes, kept), kept.searchsorted(codes), len(kept)), title, names, True)


def draw_points(ax: Any, Y: Matrix, groups: Coloring, legend: bool = True, fade: float = 1.0) -> None:
    """Points shrink and fade as they grow many, so that density still shows."""
    n, is_cube = len(Y), ax.name == "3d"
    style = {"s": np.clip(700 / np.sqrt(n) - 3, 2, 24), "linewidths": 0, "rasterized": n > 5000}
    style["alpha"] = fade * np.clip(60 / np.sqrt(n), 0.4 if is_dark() else 0.25, 0.85)
    if is_cube:
        style["depthshade"] = False
    order = np.random.default_rng(0).permutation(n)
    if groups.numbers is not None:
        dots = ax.scatter(
            *Y[order].T, c=groups.numbers[order], cmap=number_scale(), plotnonfinite=True, **style
        )
        if legend:
            bar = ax.figure.colorbar(dots, label=plain(groups.title), pad=0.12 if is_cube else 0.03)
            bar.solids.set_alpha(1)
        return
    for layer in np.array_split(order, min(8, 1 + n // 2000)):  # in turns, so that no group buries the rest
        for g, look in enumerate(groups.looks()):
            ax.scatter(*Y[layer[groups.codes[layer] == g]].T, **look, **style)
    if legend and groups.names:
        if groups.has_rest and np.isnan(Y[groups.codes == len(groups.names) - 1]).any(axis=1).all():
            groups = groups._replace(names=groups.names[:-1], has_rest=False)  # none of them is on the map
        draw_legend(ax, groups, of_figure=is_cube and len(ax.figure.axes) == 1)


def draw_legend(ax: Any, groups: Coloring, of_figure: bool) -> None:
    handles = [Line2D([], [], linestyle="", **look) for look in groups.looks()]
    side_legend(ax, handles, groups.names, groups.title, of_figure)


def draw_ellipses(ax: Any, Y: Matrix, groups: Coloring) -> None:
    """Each holds 95% of a normal cloud with its group's mean and covariance; in 3-D, three rings mark it."""
    k, t = Y.shape[1], np.linspace(0, 2 * np.pi, 100)
    radius = {2: 2.4477, 3: 2.7955}[k]  # √χ² at 95%, on k degrees of freedom
    for g in range(len(groups.looks()) - groups.has_rest):
        rows = Y[(groups.codes == g) & ~np.isnan(Y).any(axis=1)]
        if len(rows) > k:
            centre, variances, V = pca.by_eigh(rows)
            half_axes = radius * pca.loadings(variances, V).T
            for a in range(1 if k == 2 else 3):
                ring = np.outer(np.cos(t), half_axes[a]) + np.outer(np.sin(t), half_axes[a - 1])
                ax.plot(*(ring + centre).T, color=group_look(g)["color"], linewidth=1.2)


def draw_histogram(ax: Any, x: Vector, groups: Coloring, stretch: bool = False) -> list[Any]:
    """One for each group. `stretch` spreads the heights over the range of x, to suit a pairs plot's scale."""
    edges, looks = _bin_edges(x[np.isfinite(x)]), groups.looks()
    heights, floor = np.array([np.histogram(x[groups.codes == g], edges)[0] for g in range(len(looks))]), 0
    if stretch:
        heights, floor = edges[0] + np.ptp(edges) * heights / max(1, heights.max()), edges[0]
        ax.use_sticky_edges = False
    return [
        ax.stairs(bars, edges, color=look["color"], baseline=floor, fill=True, alpha=0.55)
        for bars, look in zip(heights, looks)
    ]


def _bin_edges(x: Vector) -> Vector:
    """Twenty bins, or one for each step of a short scale: a bin that held two steps would be a false peak."""
    values, counts = np.unique(x.round(9), return_counts=True)
    commonest = np.sort(values[largest(counts, 4)])  # prorated scores fall between the steps
    for marks in (values, commonest):
        if len(marks) < 2 or np.ptp(values) > 40 * (step := np.diff(marks).min()):
            continue
        places = (x - marks[0]) / step
        nearest = np.floor(places + 0.5)
        if marks is values or np.isclose(places, nearest, atol=1e-6).mean() > 0.5:
            return marks[0] + step * np.arange(nearest.min() - 0.5, nearest.max() + 1)
    return np.histogram_bin_edges(x, 20)
