"""The plot of how unusual each row is."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...analysis.diagnostics import Diagnosis, diagnose
from ...maths.notation import Vector
from ...tables.names import row_names
from ..colors import RED
from ..parts.coloring import coloring
from ..parts.groups import draw_points
from ..parts.labels import MOST_OUTLYING, draw_labels, named_rows
from ..parts.style import finish, one_axes

FAR_OUT = 4  # a row this many times the limit would squeeze the rest into a corner


def diagnostics(
    model: Any, X: Any = None, color: Any = None, *, labels: Any = None, palette: Any = None, ax: Any = None
) -> Axes:
    """Each row's robust T² against its residual, with the limits beyond which a row is unusual.

    Pass a model and a table, as for `diagnose`, or pass the result of `diagnose`. The 20 most unusual rows are
    labelled. A row within the limits can still be unusual, for one value far outside its column's range.
    If no row has a residual, as when every axis was kept, T² is drawn against the row number.
    """
    if not isinstance(model, Diagnosis) and X is None:
        raise TypeError("plot.diagnostics takes a model and its table X, or the result of diagnose.")
    found = model if isinstance(model, Diagnosis) else diagnose(model, X)
    (n, k), t2 = found.scores.shape, found.robust_t2
    groups, numbers = coloring(color, X, n, palette), np.arange(1, n + 1)
    names = (found.names or numbers) if labels is None or labels is True else row_names(labels, X, n)

    ax = one_axes(ax, 6.8 + groups.legend_width(), 5.6)
    t2_name = f"robust T², within the {k} axes" if k > 1 else "robust T², along the one axis"
    if np.any(found.residual > 0):
        points = np.column_stack([t2, found.residual])
        across = t2_name + _draw_limit(ax, "x", t2, found.limits.t2)
        up = "residual, off the axes" + _draw_limit(ax, "y", found.residual, found.limits.residual)
    else:
        points = np.column_stack([numbers, t2])
        across, up = "row (none has a residual)", t2_name + _draw_limit(ax, "y", t2, found.limits.t2)
        ax.locator_params("x", nbins=6, integer=True)
    draw_points(ax, points, groups)
    count = found.unusual.sum()
    if names is not None:
        named = named_rows(points, names, found.oddest_first(), "unusual rows", MOST_OUTLYING)
        draw_labels(ax, named, {"unusual rows": count}, points)
    return finish(ax, across, up, f"{count:,} of {np.isfinite(t2).sum():,} rows are unusual")


def _draw_limit(ax: Any, side: str, values: Vector, limit: float) -> str:
    """Mark the limit on axis "x" or "y", and scale it to show every row. Returns what the axis's name must add."""
    if np.isinf(limit):
        return " (no limit)"
    if side == "x":
        axis, line, set_scale, set_range = ax.xaxis, ax.axvline, ax.set_xscale, ax.set_xlim
    else:
        axis, line, set_scale, set_range = ax.yaxis, ax.axhline, ax.set_yscale, ax.set_ylim
    line(limit, color=RED, linestyle="--", linewidth=1, zorder=1.2)
    highest = np.nanmax(values, initial=limit)
    if highest <= FAR_OUT * limit:
        set_range(-0.02 * highest, 1.12 * highest)
        return ""
    unit = max(limit, highest / 1e9)

    def squeeze(x: Any) -> Any:
        """Nearly linear up to the limit. A kink, as between a linear and a log scale, would look like a cluster."""
        return np.arcsinh(np.arcsinh(x / unit))

    def stretch(place: Any) -> Any:
        return unit * np.sinh(np.sinh(place))

    set_scale("function", functions=(squeeze, stretch))
    # Evenly spaced ticks, each rounded to one digit.
    ticks = [float(f"{tick:.1g}") for tick in stretch(np.linspace(0, squeeze(highest), 6))]
    axis.set_ticks(ticks, [f"{tick:,g}" for tick in ticks])
    set_range(-0.05 * unit, stretch(1.07 * squeeze(highest)))
    return " (compressed scale)"
