"""Plots with a labelled arrow for each numeric column."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from ...maths.notation import Matrix
from ...models.protocols import HasCategories, HasCorrelations, HasLoadings, supplementary_of
from ...tables.names import row_names
from ..colors import BLUE, RED, for_text, ink, paper, shade
from ..parts.groups import coloring, draw_points, legend_width
from ..parts.labels import Label, draw_labels, furthest
from .maps import category_names
from ..parts.planes import chosen_plane, finish_plane
from ..parts.rows import row_labels
from ..parts.style import one_axes, require, require_table, side_legend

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
    """The rows' scores, with the `top` longest loadings as arrows, all stretched alike to match the cloud.

    For FAMD, a diamond marks the mean score of each category's rows, and up to 20, furthest out first, are labelled.
    """
    require(model, HasLoadings, "biplot", "loadings")
    require_table(model, X)
    plane, columns = chosen_plane(model, components), model.numeric_columns_
    Y, L = np.asarray(model.transform(X))[:, plane], model.loadings_[:, plane]
    groups = coloring(color, X, len(Y))
    rows, totals = row_labels(Y, row_names(labels, X, len(Y)))
    radius = np.nanquantile(np.linalg.norm(Y, axis=1), 0.99)
    tips = L * radius / (np.linalg.norm(L, axis=1).max(initial=0) or 1)
    longest = furthest(tips)[:top]

    categories, named = _category_labels(model, plane), min(top, MOST_CATEGORIES)

    width, height = (9, 7.8) if len(categories) > 10 else (7.5, 6.5)
    ax = one_axes(ax, width + legend_width(groups), height)
    draw_points(ax, Y, groups, fade=0.65 if categories else 0.8)
    has_other_labels = bool(rows or categories)  # which columns must not be taken for
    _draw_arrows(ax, tips[longest], for_text(RED) if has_other_labels and not groups.names else shade(0.6))
    text_color = for_text(RED) if has_other_labels else ink()
    arrows = [Label(tips[j], columns[j], text_color, "columns", is_arrow=True) for j in longest]
    title = "Scores and loadings"
    if categories:
        means = np.array([label.point for label in categories])
        sizes = np.where(np.arange(len(means)) < named, 32, 10)
        ax.scatter(*means.T, marker="D", s=sizes, color=ink(), edgecolors=paper(), linewidths=0.7, zorder=4)
        title = "Scores, loadings and category means (◆)" if columns else "Scores and category means (◆)"
    in_turns = [label for pair in zip_longest(arrows, categories[:named]) for label in pair if label]
    draw_labels(ax, in_turns + rows, {"columns": len(L), "categories": len(categories)} | totals, Y)
    return finish_plane(ax, model, plane, title)


def _category_labels(model: HasLoadings, plane: list[int]) -> list[Label]:
    """From the furthest out to the nearest."""
    if not isinstance(model, HasCategories):
        return []
    names, means = category_names(model.categories_), model.category_coordinates_[:, plane]
    return [Label(means[j], names[j], ink(), "categories", is_bold=True) for j in furthest(means)]


def correlation_circle(
    model: HasCorrelations, *, components: Sequence[int] | None = None, top: int = 60, ax: Any = None
) -> Axes:
    """Each column's correlations with two principal components. Near the circle, they describe it fully."""
    require(model, HasCorrelations, "correlation_circle", "principal components")
    plane, columns = chosen_plane(model, components), model.numeric_columns_
    R, supplementary = model.score_correlations()[:, plane], supplementary_of(model)
    extra = supplementary.correlations if supplementary else {}
    if not (columns or extra):
        raise ValueError("The model has no numeric columns to correlate. Use plot.category_map.")
    longest = furthest(R)[:top]
    labels = [Label(r[plane], name, for_text(RED), "columns", is_arrow=True) for name, r in extra.items()]
    labels += [Label(R[j], columns[j], ink(), "columns", is_arrow=True) for j in longest]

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
    if not len(tips):
        return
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
