"""Plots with a labelled arrow for each numeric column."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from ..maths.notation import Matrix
from ..models.protocols import HasCorrelations, HasLoadings, numeric_columns, supplementary_of
from ..tables.names import row_names
from .colors import BLUE, RED, for_text, ink, shade
from .groups import coloring, draw_points, legend_width
from .labels import Label, draw_labels, furthest
from .planes import chosen_plane, finish_plane
from .rows import row_labels
from .style import one_axes, require, side_legend


def biplot(
    model: HasLoadings,
    X: Any,
    color: Any = None,
    *,
    components: Sequence[int] | None = None,
    labels: Any = None,
    top: int = 60,
    ax: Any = None,
) -> Axes:
    """The rows' scores, with the `top` longest loadings as arrows, all stretched alike to match the cloud."""
    require(model, HasLoadings, "biplot", "loadings")
    plane, columns = chosen_plane(model, components), numeric_columns(model)
    Y, L = np.asarray(model.transform(X))[:, plane], model.loadings_[:, plane]
    groups = coloring(color, X, len(Y))
    rows, totals = row_labels(Y, row_names(labels, X, len(Y)))
    radius = np.nanquantile(np.linalg.norm(Y, axis=1), 0.99)
    tips = L * radius / (np.linalg.norm(L, axis=1).max(initial=0) or 1)
    longest = furthest(tips)[:top]

    ax = one_axes(ax, 7.5 + legend_width(groups), 6.5)
    draw_points(ax, Y, groups, fade=0.8)
    _draw_arrows(ax, tips[longest], for_text(RED) if rows and not groups.names else shade(0.6))
    text_color = for_text(RED) if rows else ink()  # so that columns are not taken for rows
    arrows = [Label(tips[j], columns[j], text_color, "columns") for j in longest]
    draw_labels(ax, arrows + rows, {"columns": len(L)} | totals, Y)
    return finish_plane(ax, model, plane, "Scores and loadings")


def correlation_circle(
    model: HasCorrelations, *, components: Sequence[int] | None = None, top: int = 60, ax: Any = None
) -> Axes:
    """Each column's correlations with two principal components. Near the circle, they describe it fully."""
    require(model, HasCorrelations, "correlation_circle", "principal components")
    plane, columns = chosen_plane(model, components), numeric_columns(model)
    R, supplementary = model.score_correlations()[:, plane], supplementary_of(model)
    extra = supplementary.correlations if supplementary else {}
    longest = furthest(R)[:top]
    labels = [Label(r[plane], name, for_text(RED), "columns") for name, r in extra.items()]
    labels += [Label(R[j], columns[j], ink(), "columns") for j in longest]

    ax = one_axes(ax, 8 if extra else 6.8, 6.8)
    ax.add_patch(Circle((0, 0), 1, fill=False, color=shade(0.35)))
    _draw_arrows(ax, R[longest], BLUE)
    if extra:
        _draw_arrows(ax, np.array(list(extra.values()))[:, plane], RED)
        side_legend(ax, [Line2D([], [], color=color) for color in (BLUE, RED)], ["active", "supplementary"])
    draw_labels(ax, labels, {"columns": len(R) + len(extra)}, R[longest])
    finish_plane(ax, model, plane, "Correlation circle")
    ax.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), adjustable="box")
    return ax


def _draw_arrows(ax: Axes, tips: Matrix, color: str) -> None:
    origin = np.zeros(len(tips))
    ax.quiver(
        origin,
        origin,
        *tips.T,
        color=color,
        angles="xy",
        scale_units="xy",
        scale=1,
        width=0.002,
        headwidth=6,
        headlength=8,
        headaxislength=7,
        zorder=3,
    )
    ax.update_datalim(tips)
