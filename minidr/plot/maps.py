"""Plots with a labelled point or arrow for each column or category."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from ..maths.notation import Matrix
from ..models.core.protocols import (
    HasCategories,
    HasCorrelations,
    HasLoadings,
    Model,
    numeric_columns,
    supplementary_of,
)
from ..models.linear.ca import CA
from ..tables.categories import Level, level_name
from .groups import coloring, draw_points
from .labels import MOST_LABELS, Labels
from .style import BLUE, RED, axis_names, chosen, distinct, finish, one_axes, require, side_legend


def biplot(
    model: HasLoadings,
    X: Any,
    color: Any = None,
    *,
    components: Sequence[int] | None = None,
    top: int = 60,
    ax: Any = None,
) -> Axes:
    """The rows' scores, with the `top` longest loadings as arrows, all stretched alike to match the cloud."""
    require(model, HasLoadings, "biplot", "loadings")
    L, plane, columns = model.loadings_, _plane(model, components), numeric_columns(model)
    Y = np.asarray(model.transform(X))[:, plane]
    longest = _furthest(L[:, plane])[:top]
    arrows = L[longest][:, plane]
    arrows = arrows * np.nanquantile(np.linalg.norm(Y, axis=1), 0.99) / (np.linalg.norm(arrows[0]) or 1)
    ax = one_axes(ax, 8.5, 6.5)
    draw_points(ax, Y, coloring(color, len(Y)), fade=0.6)
    _draw_arrows(ax, arrows, "#666666")
    Labels(ax, arrows, [columns[j] for j in longest], ["black"] * len(arrows), are_arrows=True)
    return _finish_plane(ax, model, plane, _counted("Scores and loadings", len(arrows), len(L), "columns"))


def correlation_circle(
    model: HasCorrelations, *, components: Sequence[int] | None = None, top: int = 60, ax: Any = None
) -> Axes:
    """Each column's correlations with two principal components. Near the circle, they describe it fully."""
    require(model, HasCorrelations, "correlation_circle", "principal components")
    plane = _plane(model, components)
    R, columns = model.score_correlations()[:, plane], numeric_columns(model)
    supplementary = supplementary_of(model)
    longest = _furthest(R)[:top]
    extra = supplementary.correlations if supplementary else {}
    extra_R = np.array([values[plane] for values in extra.values()]).reshape(-1, 2)
    ax = one_axes(ax, 7, 6.5)
    ax.add_patch(Circle((0, 0), 1, fill=False, color="#BBBBBB"))
    _draw_arrows(ax, R[longest], BLUE)
    if extra:
        _draw_arrows(ax, extra_R, RED)
        side_legend(ax, [Line2D([], [], color=color) for color in (BLUE, RED)], ["active", "supplementary"])
    names = [*extra, *(columns[j] for j in longest)]
    Labels(
        ax,
        np.vstack([extra_R, R[longest]]),
        names,
        [RED] * len(extra) + ["black"] * len(longest),
        are_arrows=True,
    )
    _finish_plane(ax, model, plane, _counted("Correlation circle", len(longest), len(R), "columns"))
    ax.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), adjustable="box")
    return ax


def category_map(
    model: HasCategories | CA, *, components: Sequence[int] | None = None, ax: Any = None
) -> Axes:
    """The categories of an MCA, with any supplementary ones; or the rows and columns of a CA."""
    require(model, HasCategories | CA, "category_map", "categories")
    plane = _plane(model, components)
    if isinstance(model, CA):
        layers = {"columns": model.column_coordinates_, "rows": model.row_coordinates_}
        names = [*model.columns_, *model.row_names_]
        if model.supplementary_:
            layers["supplementary"] = model.supplementary_.coordinates
            names += [level_name(level) for _, level in model.supplementary_.categories]
    else:
        layers, categories = {"active": model.category_coordinates_}, model.categories_
        if supplementary := supplementary_of(model):
            layers["supplementary"] = supplementary.coordinates
            categories = categories + supplementary.categories
        names = category_names(categories)
    ax = one_axes(ax, 10, 8.5)
    dots = [
        ax.scatter(*G[:, plane].T, s=22, color=color, marker=marker, zorder=3)
        for G, color, marker in zip(layers.values(), (BLUE, RED, "#009E73"), "o^s")
    ]
    if len(layers) > 1:
        side_legend(ax, dots, list(layers))
    points = np.vstack(list(layers.values()))[:, plane]
    colors = np.repeat(["#004A75", "#9C4400", "#00634A"][: len(layers)], [len(G) for G in layers.values()])
    # The furthest points say most, so they are the ones labelled; but the crowded middle chooses places first.
    order = _furthest(points)[:MOST_LABELS][::-1]
    Labels(ax, points[order], [names[j] for j in order], colors[order].tolist())
    return _finish_plane(ax, model, plane, _counted("Category map", len(order), len(points), "labels"))


def category_names(categories: Sequence[tuple[str, Level]]) -> list[str]:
    """A value alone if it speaks for itself, and `column: value` if it is short, a number, or found twice."""
    uses = Counter(level for _, level in categories)
    unclear = {name for name, v in categories if uses[v] > 1 or not isinstance(v, str) or len(v) < 3}
    # The answer matters more.
    short = dict(zip(unclear, (name.replace(r"\$", "$") for name in distinct(list(unclear), 24))))
    return [f"{short[name]}: {level_name(v)}" if name in unclear else level_name(v) for name, v in categories]


def _plane(model: Model, components: Sequence[int] | None) -> list[int]:
    plane = chosen(components, model.n_components_, 2)
    if len(plane) != 2:
        raise ValueError(
            f"This plot needs two components, not {len(plane)}. Fit at least two, and choose two."
        )
    return plane


def _furthest(points: Matrix) -> Matrix:
    return np.argsort(-np.linalg.norm(points, axis=1), kind="stable")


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


def _counted(title: str, shown: int, total: int, what: str) -> str:
    return title if shown == total else f"{title} (the furthest {shown} of {total:,} {what})"


def _finish_plane(ax: Axes, model: Model, plane: list[int], title: str) -> Axes:
    """Equal units on both axes, since these maps are read by distances and angles."""
    for line in (ax.axhline, ax.axvline):
        line(0, color="#DDDDDD", linewidth=0.8, zorder=0)
    ax.margins(0.07)
    ax.set_aspect("equal", adjustable="datalim")
    names = axis_names(model)
    return finish(ax, names[plane[0]], names[plane[1]], title)
