"""Plots with a labelled arrow for each numeric column."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from ...maths.notation import Matrix
from ...models.protocols import HasCorrelations, HasLoadings, categories_of
from ...tables.names import row_names
from ..colors import BLUE, RED, for_text, ink, paper, shade
from ..parts.groups import coloring, draw_points
from ..parts.labels import Label, draw_labels, furthest, in_turns, row_labels
from ..parts.style import chosen_plane, finish_plane, one_axes, require, require_table, side_legend
from .bars import loadings_of
from .maps import category_names

MOST_CATEGORIES = 20  # labelled on a biplot, where they lie in the thick of the rows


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
    """The rows' scores, with the `top` longest loadings as arrows. One factor scales all the arrows to the scores.

    If the model also has categories, a diamond marks the mean score of each category's rows. Up to 20 are labelled,
    starting with the furthest from the centre.
    """
    require(model, HasLoadings, "biplot", "loadings")
    require_table(model, X)
    plane, categories = chosen_plane(model, components), categories_of(model)
    Y, L = np.asarray(model.transform(X))[:, plane], loadings_of(model)[:, plane]
    groups = coloring(color, X, len(Y))
    rows, totals = row_labels(Y, row_names(labels, X, len(Y)))
    radius = np.nanquantile(np.linalg.norm(Y, axis=1), 0.99)
    tips = L * radius / (np.linalg.norm(L, axis=1).max(initial=0) or 1)

    width, height = (9, 7.8) if len(categories) > 10 else (7.5, 6.5)
    ax = one_axes(ax, width + groups.legend_width(), height)
    draw_points(ax, Y, groups, fade=0.65 if categories else 0.8)
    # The columns' labels are red if they could be taken for those of rows or categories.
    text_color = for_text(RED) if rows or categories else ink()
    arrow_color = text_color if (rows or categories) and not groups.names else shade(0.6)
    named = _draw_arrows(ax, tips, model.numeric_columns_, top, arrow_color, text_color)
    title = "Scores and loadings"
    if categories:
        named = in_turns(named, _draw_category_means(ax, model, plane, min(top, MOST_CATEGORIES)))
        title = "Scores, loadings and category means (◆)" if len(L) else "Scores and category means (◆)"
    draw_labels(ax, named + rows, {"columns": len(L), "categories": len(categories)} | totals, Y)
    return finish_plane(ax, model, plane, title)


def correlation_circle(
    model: HasCorrelations, *, components: Sequence[int] | None = None, top: int = 60, ax: Any = None
) -> Axes:
    """Each column's correlations with two principal components. They fully describe a column near the circle."""
    require(model, HasCorrelations, "correlation_circle", "principal components")
    plane = chosen_plane(model, components)
    R = model.score_correlations()[:, plane]
    extra = model.supplementary_.correlations if model.supplementary_ else {}
    if not (len(R) or extra):
        raise ValueError("The model has no numeric columns to correlate. Use plot.category_map.")

    ax = one_axes(ax, 8 if extra else 6.8, 6.8)
    ax.add_patch(Circle((0, 0), 1, fill=False, color=shade(0.35)))
    labels = _draw_arrows(ax, R, model.numeric_columns_, top, BLUE, ink())
    if extra:
        tips = np.array(list(extra.values()))[:, plane]
        labels = _draw_arrows(ax, tips, list(extra), len(extra), RED, for_text(RED)) + labels
        side_legend(ax, [Line2D([], [], color=color) for color in (BLUE, RED)], ["active", "supplementary"])
    draw_labels(ax, labels, {"columns": len(R) + len(extra)}, R[furthest(R, top)])
    limits = -1.2, 1.2
    return finish_plane(ax, model, plane, "Correlation circle", xlim=limits, ylim=limits, adjustable="box")


def _draw_arrows(
    ax: Axes, tips: Matrix, names: list[str], top: int, color: str, text_color: str
) -> list[Label]:
    """The `top` longest, from the origin. Returns their labels."""
    longest = furthest(tips, top)
    origin = np.zeros(len(longest))
    ax.quiver(
        origin,
        origin,
        *tips[longest].T,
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
    ax.update_datalim(tips[longest])
    return [Label(tips[j], names[j], text_color, "columns", is_arrow=True) for j in longest]


def _draw_category_means(ax: Any, model: Any, plane: list[int], top: int) -> list[Label]:
    """A diamond for each. Returns the labels of the `top` furthest out, whose diamonds are larger."""
    names, means = category_names(model.categories_), model.category_coordinates_[:, plane]
    order = furthest(means)
    sizes = np.where(np.arange(len(means)) < top, 32, 10)
    ax.scatter(
        *means[order].T, marker="D", s=sizes, color=ink(), edgecolors=paper(), linewidths=0.7, zorder=4
    )
    return [Label(means[j], names[j], ink(), "categories", is_bold=True) for j in order[:top]]
