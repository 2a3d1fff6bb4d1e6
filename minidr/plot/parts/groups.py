"""Draw points by group or by number, with their legend."""

from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num

from ...maths import pca
from ...maths.notation import Matrix, Vector
from ..colors import is_dark
from .coloring import Coloring
from .style import largest, plain, side_legend


def draw_points(ax: Any, Y: Matrix, groups: Coloring, legend: bool = True) -> None:
    """Points shrink and fade as they grow many, so that density still shows."""
    n, is_cube = len(Y), ax.name == "3d"
    style = {"s": np.clip(700 / np.sqrt(n) - 3, 2, 24), "linewidths": 0, "rasterized": n > 5000}
    style["alpha"] = np.clip(60 / np.sqrt(n), 0.4 if is_dark() else 0.25, 0.85)
    if is_cube:
        style["depthshade"] = False
    note_gaps(ax, Y)
    order = np.random.default_rng(0).permutation(n)
    if (values := groups.values) is not None:
        ticks = {}
        if values.dtype.kind == "M":
            values, dates = date2num(values), AutoDateLocator()
            ticks = {"ticks": dates, "format": ConciseDateFormatter(dates)}
        dots = ax.scatter(*Y[order].T, c=values[order], cmap=groups.scale, plotnonfinite=True, **style)
        if legend:
            bar = ax.figure.colorbar(dots, label=plain(groups.title), pad=0.12 if is_cube else 0.03, **ticks)
            bar.solids.set_alpha(1)
        return
    for layer in np.array_split(order, min(8, 1 + n // 2000)):  # in turns, so that no group buries the rest
        for g, look in enumerate(groups.looks):
            ax.scatter(*Y[layer[groups.codes[layer] == g]].T, **look, **style)
    if legend and groups.names:
        count = int(groups.codes[~np.isnan(Y[:, 0])].max(initial=0)) + 1  # the rest may have no scores
        side_legend(
            ax, groups.names[:count], groups.looks[:count], groups.title, is_cube and len(ax.figure.axes) == 1
        )


def note_gaps(ax: Any, Y: Matrix) -> None:
    """Say how many rows cannot be drawn, because they lack a value."""
    if count := np.isnan(Y).any(axis=1).sum():
        ax.annotate(f"rows not drawn: {count:,}", (1, 1.005), xycoords=ax, ha="right", fontsize=7.5)


def rings(Y: Matrix) -> list[Matrix]:
    """The ellipse that lies one standard deviation from the mean of these points, about 0. In 3-D, three mark it."""
    _, variances, V = pca.by_eigh(Y)
    half_axes, t = pca.loadings(variances, V).T, np.linspace(0, 2 * np.pi, 361)
    return [np.outer(np.cos(t), u) + np.outer(np.sin(t), v) for u, v in combinations(half_axes, 2)]


def draw_ellipses(ax: Any, Y: Matrix, groups: Coloring) -> None:
    """Each holds 95% of a normal cloud with its group's mean and covariance. From group 11 on, they are dashed."""
    k = Y.shape[1]
    radius = 2.4477 if k == 2 else 2.7955  # √χ² at 95%, on k degrees of freedom
    for g in range(len(groups.looks) - groups.has_rest):
        rows = Y[(groups.codes == g) & ~np.isnan(Y).any(axis=1)]
        for ring in rings(rows) if len(rows) > k else []:
            outline = rows.mean(axis=0) + radius * ring
            ax.plot(*outline.T, "-" if g < 10 else "--", color=groups.looks[g]["color"], linewidth=1.2)


def draw_histogram(ax: Any, x: Vector, groups: Coloring, stretch: bool = False) -> None:
    """One for each group. `stretch` spreads the heights over the range of x, to suit a pairs plot's scale."""
    edges, floor = _bin_edges(x[np.isfinite(x)]), 0
    heights = np.array([np.histogram(x[groups.codes == g], edges)[0] for g in range(len(groups.looks))])
    if stretch:
        heights, floor = edges[0] + np.ptp(edges) * heights / max(1, heights.max()), edges[0]
        ax.use_sticky_edges = False
    for bars, look in zip(heights, groups.looks):
        ax.stairs(bars, edges, color=look["color"], baseline=floor, fill=True, alpha=0.55)


def _bin_edges(x: Vector) -> Vector:
    """Twenty bins, or one for each step of a short scale: a bin that held two steps would be a false peak."""
    values, counts = np.unique(x.round(9), return_counts=True)
    marks = np.sort(values[largest(counts, 4)])  # the commonest, since prorated scores fall between the steps
    if len(marks) > 1 and np.ptp(values) <= 40 * (step := np.diff(marks).min()):
        places = (x - marks[0]) / step
        return marks[0] + step * np.arange(places.min().round() - 0.5, places.max().round() + 1)
    return np.histogram_bin_edges(x, 20)
