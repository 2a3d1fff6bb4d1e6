"""The path diagram of a confirmatory factor model. Lengths are in rows, and the columns' boxes start at x = 0."""

from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from ...maths.notation import Vector
from ...relatives.factors.cfa import CFA
from ..colors import BLUE, GREY, RED, for_text, mix, paper, shade
from ..parts.style import number, one_axes, plain, require

LEVEL_GAP = 9  # between a factor and its indicators


def path_diagram(model: CFA, *, standardized: bool = True, ax: Any = None) -> Axes:
    """Factors in ovals and columns in boxes, with loadings on straight arrows and covariances on curved ones.

    A dashed arrow is a fixed parameter. Negative values are red. Beside each box is its residual variance.
    """
    require(model, CFA, "paths")
    table, columns, place = model.parameters_, model.columns_, _places(model)
    values = table["standardized" if standardized else "estimate"]
    p, left = len(columns), min(x for x, _ in place.values())
    right = 1.2 + 0.24 * max(len(plain(name, 22)) for name in columns)  # past the widest box

    def side_of(name: str) -> Vector:
        """Where a curved arrow ends: right of a column's residual, or left of a factor's oval."""
        return place[name] + (right + 1.3 if name in columns else -0.4 - 0.105 * len(plain(name, 22)), 0)

    ax = one_axes(ax, 5.5 - 0.36 * left, max(3, 1 + 0.42 * p))
    frames = {name: _draw_variable(ax, model, name, spot) for name, spot in place.items()}
    _write(ax, (right + 0.4, -0.6), "residual", color=shade(0.7))
    taken: list[Vector] = []  # the places of the numbers on the arrows
    for lhs, op, rhs, value, se in zip(table["lhs"], table["op"], table["rhs"], values, table["se"]):
        start, end = place[lhs], place[rhs]
        line: dict[str, Any] = {"color": shade(0.7), "linewidth": 0.9, "linestyle": "--" if se == 0 else "-"}
        if op == "=~":
            if rhs in columns:
                end = end - (0.15, 0)
            else:  # an arrow that is drawn after the ovals can stop at their edges
                line |= {"patchA": frames[lhs], "patchB": frames[rhs], "zorder": 5}
            ax.add_artist(FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=10, **line))
            _write_value(ax, value, [start + t * (end - start) for t in (0.72, 0.56, 0.86, 0.42)], taken)
        elif lhs == rhs and lhs in columns:
            _write(ax, (right, start[1]), number(value), ha="left", color=shade(0.7))
        elif lhs != rhs and not (se == 0 and value == 0):
            outward = 1 if lhs in columns and rhs in columns else -1
            bulge = np.array([outward * (0.4 + 5 * (abs(start[1] - end[1]) / p) ** 1.5), 0])
            peak = (side_of(lhs) + side_of(rhs)) / 2 + bulge
            curve = Path([side_of(lhs), peak + bulge, side_of(rhs)], [Path.MOVETO, Path.CURVE3, Path.CURVE3])
            ax.add_artist(FancyArrowPatch(path=curve, arrowstyle="<|-|>", mutation_scale=9, **line))
            _write_value(ax, value, [peak + (0, shift) for shift in (0, 0.6, -0.6)], taken)
    xs = [left - 3, right + 1.5, *(x for x, _ in taken)]
    title = "Standardised estimates" if standardized else "Estimates"
    ax.set(xlim=(min(xs) - 0.8, max(xs) + 0.8), ylim=(p - 0.3, -0.9), title=title)
    ax.set_axis_off()
    return ax


def _places(model: CFA) -> dict[str, Any]:
    """Columns in a list at x = 0, and each factor to the left of the middle one of its indicators."""
    table = model.parameters_
    arrows = [(lhs, rhs) for lhs, op, rhs in zip(table["lhs"], table["op"], table["rhs"]) if op == "=~"]
    place = {name: np.array([0.0, row]) for row, name in enumerate(model.columns_)}
    indicators = {factor: [rhs for lhs, rhs in arrows if lhs == factor] for factor in model.factors_}
    for factor in TopologicalSorter(indicators).static_order():
        if names := indicators.get(factor):
            xs, ys = np.transpose([place[name] for name in names])
            spot = np.array([xs.min() - LEVEL_GAP, np.median(ys)])
            while _is_near(spot, place.values(), 1):
                spot[1] += 0.5
            place[factor] = spot
    return place


def _is_near(spot: Vector, others: Any, reach: Any) -> bool:
    return any(np.all(np.abs(spot - other) < reach) for other in others)


def _draw_variable(ax: Axes, model: CFA, name: str, spot: Vector) -> Any:
    """A factor in an oval, or a column in a box. Returns that frame."""
    if name in model.factors_:
        side, shape, fill = "center", "ellipse,pad=0.5", mix(paper(), BLUE, 0.25)
    else:
        side, shape, fill = "left", "square,pad=0.35", paper()
    frame = {"boxstyle": shape, "facecolor": fill, "edgecolor": RED if name in model.improper_ else GREY}
    return _write(ax, spot, plain(name, 22), ha=side, fontsize=9, bbox=frame, zorder=4).get_bbox_patch()


def _write_value(ax: Axes, value: float, spots: list[Vector], taken: list[Vector]) -> None:
    """At the first of the spots that no other number has taken. A line can hide a minus, so negatives are red."""
    spot = next((spot for spot in spots if not _is_near(spot, taken, (1.2, 0.45))), spots[0])
    taken.append(spot)
    backing = {"facecolor": paper(), "edgecolor": "none", "pad": 1.5}
    text = _write(ax, spot, number(value), bbox=backing, zorder=6)
    if round(value, 2) < 0:
        text.set(color=for_text(RED), fontweight="bold")


def _write(ax: Any, spot: Any, text: str, ha: str = "center", fontsize: int = 8, **style: Any) -> Any:
    return ax.text(*spot, text, ha=ha, va="center", fontsize=fontsize, in_layout=False, **style)
