"""The plot of how unusual each row is."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from ...maths.notation import Matrix, Vector
from ...analysis.diagnostics import Diagnosis, diagnose
from ...tables.names import row_names
from ..colors import RED, shade
from ..parts.groups import coloring, draw_points, legend_width
from ..parts.labels import Label, draw_labels
from ..parts.rows import MOST_OUTLYING, label_text
from ..parts.style import finish, one_axes

FAR_OUT = 4  # a row this many times the limit would squeeze the rest into a corner


def diagnostics(model: Any, X: Any = None, color: Any = None, *, labels: Any = None, ax: Any = None) -> Axes:
    """Each row's robust T² against its residual, with the limits beyond which it is unusual.

    Takes any model that `diagnose` takes and a table, or the result of `diagnose`. The 20 oddest of the unusual
    rows are named. If no row has a residual, as when every axis was kept, T² is drawn in row order.
    """
    if not isinstance(model, Diagnosis) and X is None:
        raise TypeError("plot.diagnostics takes a model and its table, X; or the result of diagnose.")
    found = model if isinstance(model, Diagnosis) else diagnose(model, X)
    n, k = found.scores.shape
    groups, names = coloring(color, X, n), _names(found, X, labels)
    has_residuals = np.any(found.residual > 0)
    points = np.column_stack(
        [found.robust_t2, found.residual] if has_residuals else [np.arange(1, n + 1), found.robust_t2]
    )

    ax = one_axes(ax, 6.8 + legend_width(groups), 5.6)
    draw_points(ax, points, groups)
    t2_name = f"robust T², within the {k} axes" if k > 1 else "robust T², along the one axis"
    if has_residuals:
        across = t2_name + _draw_limit(ax.xaxis, found.robust_t2, found.limits.t2)
        up = "residual, off the axes" + _draw_limit(ax.yaxis, found.residual, found.limits.residual)
    else:
        across = "row (none has a residual)"
        up = t2_name + _draw_limit(ax.yaxis, found.robust_t2, found.limits.t2)
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    count = int(found.unusual.sum())
    oddest = found.oddest_first()[: min(count, MOST_OUTLYING)]
    named = [Label(points[i], names[i], shade(0.8), "unusual rows") for i in oddest if names[i]]
    draw_labels(ax, named, {"unusual rows": count}, np.vstack([points, *_along_lines(ax)]))
    title = f"{count:,} of {np.isfinite(found.robust_t2).sum():,} rows beyond a dashed limit"
    return finish(ax, across, up, title)


def _names(found: Diagnosis, X: Any, labels: Any) -> list[str]:
    """Empty for a row that gets no label."""
    n = len(found.robust_t2)
    if labels is None or labels is True:
        return found.names or [str(i + 1) for i in range(n)]
    given = row_names(labels, X, n)
    return [""] * n if given is None else [label_text(name) for name in given]


def _along_lines(ax: Axes) -> list[Matrix]:
    """Points along each limit, for the labels to keep off."""
    ax.autoscale_view()
    on_screen = [line.get_transform().transform(line.get_xydata()) for line in ax.lines]
    return [ax.transData.inverted().transform(np.linspace(start, end, 60)) for start, end in on_screen]


def _draw_limit(axis: Axis, values: Vector, limit: float) -> str:
    """Mark the limit, and scale the axis to show it and every row. Returns what the axis's name must add."""
    ax: Any = axis.axes
    if np.isinf(limit):
        return " (no limit)"
    if axis is ax.xaxis:
        line, set_scale, set_range = ax.axvline, ax.set_xscale, ax.set_xlim
    else:
        line, set_scale, set_range = ax.axhline, ax.set_yscale, ax.set_ylim
    line(limit, color=RED, linestyle="--", linewidth=1, zorder=1)
    highest = float(np.nanmax(values, initial=limit))
    if highest <= FAR_OUT * limit:
        set_range(-0.02 * highest, 1.12 * highest)
        return ""
    unit = max(limit, highest / 1e9)

    def squeeze(x: Any) -> Any:
        """Nearly linear up to the limit. A kink, as between a linear and a log scale, would look like a cluster."""
        return np.arcsinh(np.arcsinh(x / unit))

    set_scale("function", functions=(squeeze, lambda place: unit * np.sinh(np.sinh(place))))
    ticks = _round_ticks(unit, highest, squeeze)
    axis.set_ticks(ticks, [_tick_text(tick) for tick in ticks])
    set_range(-0.05 * unit, unit * np.sinh(np.sinh(1.07 * squeeze(highest))))
    return " (compressed scale)"


def _round_ticks(unit: float, highest: float, squeeze: Callable[[Any], Any]) -> list[float]:
    """0, and as many round numbers as stay well apart on the axis; powers of ten first, from the top."""
    powers = 10 ** np.arange(np.floor(np.log10(highest)), np.log10(unit) - 2, -1)
    ticks = [0.0]
    for tick in np.concatenate([powers, 5 * powers, 2 * powers]):
        gap = np.abs(squeeze(tick) - squeeze(np.array(ticks))).min()
        if tick <= highest and gap > 0.1 * squeeze(highest):
            ticks.append(float(tick))
    return sorted(ticks)


def _tick_text(tick: float) -> str:
    if tick == 0 or 1e-3 <= tick < 1e6:
        return f"{tick:,g}"
    return f"${ScalarFormatter(useMathText=True).format_data(tick)}$"
