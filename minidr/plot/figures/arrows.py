"""Plots with a labelled arrow for each numeric column."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from ...base.protocols import HasCorrelations, HasLoadings, categories_of
from ...maths.notation import Matrix
from ...tables.names import row_names
from ..colors import RED, for_text, group_look, ink, paper, shade
from ..parts.coloring import coloring
from ..parts.groups import draw_points
from ..parts.labels import Label, draw_labels, furthest, in_turns, row_labels
from ..parts.style import (
    Components,
    chosen_plane,
    finish_plane,
    loadings_of,
    one_axes,
    require,
    scores_of,
    side_legend,
)
from .maps import category_names

FEW_ARROWS = 12  # where the columns are too many for an arrow each
MOST_CATEGORIES = 20  # labelled on a biplot, where they lie in the thick of the rows


def biplot(
    model: Any,
    X: Any,
    color: Any = None,
    *,
    components: Components = None,
    labels: Any = None,
    top: int = 60,
    palette: Any = None,
    ax: Any = None,
) -> Axes:
    """The rows' standardised scores, with an arrow for each column's loadings, as in R's `biplot`.

    Project a point on an arrow to see how high the model puts that row in that column. One factor, given in the
    title, stretches all the arrows. A network's latent variables are correlated, so its arrows are the weights of
    a regression on the two. With more than `top` columns, each is a small dot, and a few have arrows.

    If the model also has categories, a diamond marks the mean score of each category's rows. Up to 20 are labelled,
    starting with the furthest from the centre.
    """
    require(model, HasLoadings, "loadings")
    plane, categories = chosen_plane(model, components), categories_of(model)
    L = loadings_of(model, may_be_empty=True)[:, plane]
    centre, sd, Phi = _spread_of_scores(model, plane)
    Y, L = (scores_of(model, X)[:, plane] - centre) / sd, L @ np.linalg.pinv(Phi)
    groups = coloring(color, X, len(Y), palette)
    rows, totals = row_labels(Y, row_names(labels, X, len(Y)))
    radius, longest = np.nanquantile(np.hypot(*Y.T), 0.99), np.nanmax(np.hypot(*L.T), initial=0)
    stretch = float(f"{radius / (longest or 1):.2g}")

    width, height = (9, 7.8) if len(categories) > 10 else (7.5, 6.5)
    ax = one_axes(ax, width + groups.legend_width(), height)
    draw_points(ax, Y, groups)
    # The columns' labels are red if they could be taken for those of rows or categories.
    text_color = for_text(RED) if rows or categories else ink()
    named = _draw_arrows(ax, stretch * L, model.numeric_columns_, top, shade(0.6), text_color)
    title = "Standardised scores"
    if len(L):
        title += f", loadings × {stretch:g}" + " (small dots)" * (len(L) > top)
    if categories:
        means, names = (model.category_coordinates_[:, plane] - centre) / sd, category_names(categories)
        ax.plot(*means.T, "D", color=ink(), markeredgecolor=paper(), zorder=4)
        outer = furthest(means, min(top, MOST_CATEGORIES))
        named = in_turns(named, [Label(means[j], names[j], ink(), "categories") for j in outer])
        title += ", category means (◆)"
    draw_labels(ax, named + rows, {"columns": len(L), "categories": len(categories)} | totals, Y)
    return finish_plane(ax, model, plane, title, units=", standardised")


def _spread_of_scores(model: Any, plane: list[int]) -> tuple[Any, Any, Matrix]:
    """Their means and standard deviations in the training rows, and any correlation that the loadings ignore."""
    if hasattr(model, "history_"):  # a network
        (mean, unit, _, variances, _), turn = model.geometry_.space, model.geometry_.turn
        C = (turn.T * variances @ turn / unit**2)[plane][:, plane]
        sd = np.sqrt(C.diagonal())
        return mean[plane], sd, C / np.outer(sd, sd)
    if hasattr(model, "score_correlations") and not getattr(model.options_, "whiten", False):
        return 0, np.sqrt(model.explained_variance_[plane]), np.eye(2)
    if hasattr(model, "implied_covariance_"):  # a CFA, whose factors have the units of their first columns
        W = model.weights_[:, plane]
        return 0, np.sqrt(np.diag(W.T @ model.implied_covariance_ @ W)), np.eye(2)
    return 0, 1, np.eye(2)  # EFA's factors, and whitened scores, are standardised already


def correlation_circle(
    model: HasCorrelations, *, components: Components = None, top: int = 60, ax: Any = None
) -> Axes:
    """Each column's correlations with two principal components. They fully describe a column near the circle.

    With more than `top` columns, each is a dot, and the longest in each of 12 directions has an arrow. After an
    oblique rotation the components are correlated, and the circle is no limit, so it is not drawn.
    """
    require(model, HasCorrelations, "principal components")
    plane = chosen_plane(model, components)
    R = model.score_correlations()[:, plane]
    extra = model.supplementary_.correlations if model.supplementary_ else {}
    if not (len(R) or extra):
        raise ValueError("The model has no numeric columns to correlate. Use plot.category_map.")

    ax, blue = one_axes(ax, 8 if extra else 6.8, 6.8), group_look(0)["color"]
    title = "Correlations with two oblique components"
    if getattr(model.options_, "rotation", None) not in ("promax", "oblimin"):
        title = "Correlation circle"
        ax.add_patch(Circle((0, 0), 1, fill=False, color=shade(0.35)))
    labels = _draw_arrows(ax, R, model.numeric_columns_, top, blue, ink())
    if extra:
        tips = np.array(list(extra.values()))[:, plane]
        labels = _draw_arrows(ax, tips, list(extra), top, RED, for_text(RED)) + labels
        side_legend(ax, ["active", "supplementary"], [{"color": c, "linestyle": "-"} for c in (blue, RED)])
    draw_labels(ax, labels, {"columns": len(R) + len(extra)}, R)
    return finish_plane(ax, model, plane, title, (-1.2, 1.2))


def _draw_arrows(
    ax: Axes, tips: Matrix, names: list[str], top: int, color: str, text_color: str
) -> list[Label]:
    """An arrow to each tip, or with more than `top` a dot at each, and the longest arrow in each direction."""
    drawn: Any = furthest(tips)
    if len(tips) > top:
        by_angle = np.arctan2(*tips.T).argsort()
        drawn = [fan[furthest(tips[fan])[0]] for fan in np.array_split(by_angle, min(top, FEW_ARROWS) or 1)]
        alpha = np.clip(20 / np.sqrt(len(tips)), 0.15, 0.7)
        ax.plot(*tips.T, ".", color=color, markersize=4, markeredgewidth=0, alpha=alpha, zorder=0.5)
    origin = np.zeros((2, len(drawn)))
    ax.quiver(
        *origin,
        *tips[drawn].T,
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
    return [Label(tips[j], names[j], text_color, "columns", is_arrow=True) for j in drawn]
