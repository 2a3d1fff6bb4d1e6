"""The plot of every column against every other."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from ...maths.notation import Matrix
from ...tables.columns import Columns
from ..parts.groups import coloring, draw_histogram, draw_legend, draw_points, legend_width
from ..parts.rows import coordinates
from ..parts.style import distinct, finish, require_panels, several_axes

MOST_PAIRED = 12


def pairs(X: Any, color: Any = None, *, ax: Any = None) -> Matrix:
    """Every numeric column against every other, with histograms on the diagonal. At most 12 columns."""
    table = Columns(X)
    columns = coordinates(table)
    p = len(columns)
    if not 2 <= p <= MOST_PAIRED:
        raise ValueError(
            f"A pairs plot takes 2 to {MOST_PAIRED} columns, not {p}. Choose some, or use"
            " correlation_heatmap."
        )
    values, groups = table.matrix(columns).astype(float), coloring(color, X, table.n_rows)
    side, names = max(5, 1.7 * p), [textwrap.fill(name, 18) for name in distinct(columns, 34)]
    axes = several_axes(ax, p, p, side + legend_width(groups), side)
    require_panels(axes, p * p)
    axes = axes[: p * p].reshape(p, p)
    for (i, j), panel in np.ndenumerate(axes):
        if i == j:
            draw_histogram(panel, values[:, j], groups, stretch=True)
        else:
            draw_points(
                panel, values[:, [j, i]], groups, legend=(i, j) == (0, p - 1) and groups.names is None
            )
        finish(panel, names[j] if i == p - 1 else "", names[i] if j == 0 else "")
        panel.tick_params(labelbottom=i == p - 1, labelleft=j == 0, labelsize=8)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(MaxNLocator(3))
            axis.label.set_fontsize(9)
    if groups.names:
        draw_legend(axes[0, -1], groups, of_figure=True)
    return axes
