"""The path diagram of a confirmatory factor model."""

from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from ...maths.notation import Vector
from ...models.factors.cfa import CFA
from ..colors import BLUE, GREY, RED, for_text, ink, mix, paper, shade
from ..parts.style import number, one_axes, plain, require

LEVEL_GAP = 9  # between a factor and its indicators, in rows


def path_diagram(model: CFA, *, standardized: bool = True, ax: Any = None) -> Axes:
    """Factors in ovals and columns in boxes, with loadings on straight arrows and covariances on curved ones.

    A dashed arrow is fixed by the model. Negative values are red. Beside each box is its residual variance.
    """
    require(model, CFA, "path_diagram", "paths")
    table = model.parameters_
    values = table["standardized" if standardized else "estimate"]
    terms = list(
        zip(table["lhs"].tolist(), table["op"].tolist(), table["rhs"].tolist(), values, table["se"] == 0)
    )
    place = _places(model.columns_, [(lhs, rhs) for lhs, op, rhs, *_ in terms if op == "=~"])
    p, left = len(model.columns_), min(x for x, _ in place.values())
    ax = one_axes(ax, 5.5 - 0.36 * left, max(3, 1 + 0.42 * p))
    nodes = {}
    for name, (x, y) in place.items():
        shape, fill = (
            ("ellipse,pad=0.5", mix(paper(), BLUE, 0.25))
            if name in model.factors_
            else ("square,pad=0.35", paper())
        )
        frame = {"boxstyle": shape, "facecolor": fill, "edgecolor": RED if name in model.improper_ else GREY}
        side = "center" if name in model.factors_ else "left"
        nodes[name] = ax.text(
            x, y, plain(name, 22), ha=side, va="center", fontsize=9, bbox=frame, zorder=4, in_layout=False
        )
    right = 1.2 + 0.24 * max(len(plain(name, 22)) for name in model.columns_)  # past the widest box
    ax.text(right + 0.4, -0.6, "residual", ha="center", va="center", fontsize=8, color=shade(0.7))
    taken: list[Vector] = []
    for lhs, op, rhs, value, is_fixed in terms:
        start, end, text = place[lhs], place[rhs], number(value)
        if op == "=~":
            end = end - (0.15, 0) if rhs in model.columns_ else end
            tips = {"patchA": nodes[lhs].get_bbox_patch(), "patchB": nodes[rhs].get_bbox_patch()}
            ax.annotate(
                "",
                end,
                start,
                arrowprops=_arrow("-|>", is_fixed) | tips,
                zorder=5 if rhs in model.factors_ else 2,
                in_layout=False,
            )
            _write(ax, value, [start + t * (end - start) for t in (0.72, 0.56, 0.86, 0.42)], taken)
        elif lhs == rhs and lhs in model.columns_:
            ax.text(right, start[1], text, ha="left", va="center", fontsize=8, color=shade(0.7))
        elif lhs != rhs and not (is_fixed and value == 0):
            ends = [
                np.array([right + 1.3, place[name][1]])
                if name in model.columns_
                else place[name] - (0.4 + 0.105 * len(plain(name, 22)), 0)
                for name in (lhs, rhs)
            ]
            outward = 1 if lhs in model.columns_ and rhs in model.columns_ else -1
            middle, bulge = (
                np.mean(ends, axis=0),
                np.array([outward * (0.4 + 5 * (abs(start[1] - end[1]) / p) ** 1.5), 0]),
            )
            curve = Path([ends[0], middle + 2 * bulge, ends[1]], [Path.MOVETO, Path.CURVE3, Path.CURVE3])
            ax.add_patch(FancyArrowPatch(path=curve, mutation_scale=9, **_arrow("<|-|>", is_fixed)))
            _write(ax, value, [middle + bulge + (0, shift) for shift in (0, 0.6, -0.6)], taken)
    xs = [left - 3, right + 1.5, *(x for x, _ in taken)]
    ax.set(xlim=(min(xs) - 0.8, max(xs) + 0.8), ylim=(p - 0.3, -0.9))
    ax.set_title("Standardised estimates" if standardized else "Estimates")
    ax.set_axis_off()
    return ax


def _places(columns: list[str], arrows: list[tuple[str, str]]) -> dict[str, Vector]:
    """Columns in a list at x = 0, and each factor to the left of the indicators that it was first to claim."""
    place = {name: np.array([0.0, row]) for row, name in enumerate(columns)}
    indicators = {factor: [rhs for lhs, rhs in arrows if lhs == factor] for factor, _ in arrows}
    first_cause = {rhs: lhs for lhs, rhs in reversed(arrows)}
    for factor in TopologicalSorter(indicators).static_order():
        if factor in indicators:
            own = [name for name in indicators[factor] if first_cause[name] == factor] or indicators[factor]
            x = min(place[name][0] for name in indicators[factor]) - LEVEL_GAP
            spot = np.array([x, np.mean([place[name][1] for name in own])])
            while any(np.all(np.abs(spot - other) < 1) for other in place.values()):
                spot[1] += 0.5
            place[factor] = spot
    return place


def _arrow(style: str, is_fixed: bool) -> dict[str, Any]:
    return {
        "arrowstyle": style,
        "color": shade(0.7),
        "linewidth": 0.9,
        "linestyle": "--" if is_fixed else "-",
    }


def _write(ax: Axes, value: float, spots: list[Vector], taken: list[Vector]) -> None:
    """At the first of the spots that no other number has taken. A line can hide a minus, so negatives are red."""
    spot = next(
        (s for s in spots if not any(np.all(np.abs(s - other) < (1.2, 0.45)) for other in taken)), spots[0]
    )
    taken.append(spot)
    text = ax.text(spot[0], spot[1], number(value), ha="center", va="center", fontsize=8, color=ink())
    text.set(bbox={"facecolor": paper(), "edgecolor": "none", "pad": 1.5}, zorder=6, in_layout=False)
    if round(value, 2) < 0:
        text.set(color=for_text(RED), fontweight="bold")
