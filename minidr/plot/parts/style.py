"""What every figure shares: checks of its arguments, new axes, legends, and names that stay plain text."""

from collections.abc import Sequence
from math import ceil
from os.path import commonprefix
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import Formatter

from ...analysis.resampling import Intervals
from ...base.estimator import Estimator
from ...base.protocols import HasLoadings, HasVariance, Model
from ...base.scikit_learn import require_fit
from ...base.summary import printable
from ...maths.notation import Matrix, Vector
from ...tables.columns import repeated
from ..colors import shade
from .notebook import Panels, ShownOnce

Components = Sequence[int] | int | None  # numbered from 1

# Checking the arguments.


def require(model: object, offer: Any, what: str = "scores", intervals: object = None) -> None:
    """Raise an error unless this is a fitted model with `what` the plot draws, and any intervals are its own."""
    if not isinstance(model, Estimator):
        raise TypeError(f"This plot takes a fitted minidr model, not a {type(model).__name__}.")
    require_fit(model)
    if not isinstance(model, offer):
        raise TypeError(f"This plot needs a model with {what}, and {type(model).__name__} has none.")
    if isinstance(intervals, Intervals):
        intervals.require_for(model)
    elif intervals is not None:
        raise TypeError(
            f"intervals takes the result of bootstrap(model, X), not a {type(intervals).__name__}."
        )


def require_table(model: object, X: object) -> None:
    if X is None:
        raise TypeError(f"{type(model).__name__} does not keep its rows. Pass the table as X.")


def scores_of(model: Model, X: Any) -> Matrix:
    require_table(model, X)
    return np.asarray(model.transform(X))


def loadings_of(model: HasLoadings, may_be_empty: bool = False) -> Matrix:
    if model.loadings_ is None:
        raise ValueError("This network was saved by an older version, which kept no loadings. Fit it again.")
    if not (len(model.loadings_) or may_be_empty):
        raise ValueError("The model has no numeric columns, and so no loadings. Use plot.category_map.")
    return model.loadings_


def chosen(components: Components, k: int, usual: int) -> list[int]:
    """Positions from 0, for components numbered from 1. None means the first `usual`, or all k if fewer."""
    if components is None:
        return list(range(min(k, usual)))
    numbers = np.atleast_1d(components).tolist()
    if not numbers or not all(isinstance(a, int) and 1 <= a <= k for a in numbers):
        raise ValueError(f"Components are numbered from 1 to {k} here, so {components!r} cannot be drawn.")
    return [a - 1 for a in numbers]


def chosen_plane(model: Model, components: Components) -> list[int]:
    plane = chosen(components, model.n_components_, 2)
    if len(plane) != 2:
        raise ValueError(
            f"This plot needs two components, not {len(plane)}. Fit at least two, and choose two."
        )
    return plane


def largest(values: Vector, most: int | None = None) -> Vector:
    """The positions of the `most` largest values, from the largest down. NaN comes last."""
    return np.argsort(-values, kind="stable")[:most]


# Text.


def plain(name: object, most: int = 36) -> str:
    """A user's text, shortened in the middle if it is long, with no `$` left to start mathematics."""
    text = printable(str(name))
    text = text if len(text) <= most else f"{text[: most - 12]}…{text[-11:]}"
    return text.replace("$", r"\$")


def distinct(names: Any, most: int = 36) -> list[str]:
    """`plain` for each. Names that would then look alike keep the part in which they differ."""
    short = [plain(name, most) for name in names]
    for label in repeated(short):
        alike = {j: str(name) for j, name in enumerate(names) if short[j] == label}
        start = len(commonprefix(list(alike.values()))) - 8
        for j, text in alike.items():
            if start > 8:
                short[j] = plain(f"{text[:8]}…{text[start : start + most - 9]}", most)
    return short


def number(value: float, decimals: int = 2) -> str:
    """With a true minus sign, which is far easier to see than a hyphen."""
    return "?" if np.isnan(value) else Formatter.fix_minus(f"{value:z.{decimals}f}")


def axis_names(model: Model) -> list[str]:
    """PC1 (30.3%), …, with percentages where the model has them."""
    names = [plain(name) for name in model.get_feature_names_out()]
    if not isinstance(model, HasVariance):
        return names
    return [f"{name} ({share:.1%})" for name, share in zip(names, model.explained_variance_ratio_)]


# Axes.


def new_figure(width: float, height: float) -> Figure:
    return plt.figure(figsize=(width, height), layout="constrained", FigureClass=ShownOnce)


def one_axes(ax: Any, width: float = 6.4, height: float = 4.8, **options: Any) -> Any:
    """`ax`, or else the axes of a new figure of this many inches."""
    return new_figure(width, height).add_subplot(**options) if ax is None else ax


def several_axes(ax: Any, count: int, across: int, width: float, height: float, margin: float = 2) -> Vector:
    """A flat array of `count` axes: the first in `ax`, or else new panels of this size, at most `across` in a row."""
    if ax is None:
        rows = ceil(count / across)
        columns = ceil(count / rows)
        figure = new_figure(margin + columns * width, rows * height)
        ax = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    axes = np.ravel(ax).view(Panels)
    if len(axes) < count:
        raise ValueError(f"This plot has {count} panels, so ax must hold {count} axes, not {len(axes)}.")
    return axes[:count]


def name_ticks(axis: Any, names: Any, most: int, **style: Any) -> None:
    """Every name, or evenly spaced ones if there are more than `most`."""
    step = ceil(len(names) / most)
    axis.set_ticks(range(0, len(names), step), distinct(names[::step], 28), fontsize=8, **style)


def zero_line(draw: Any) -> None:
    """A faint line at 0. `draw` is `ax.axhline` or `ax.axvline`."""
    draw(0, color=shade(0.22), linewidth=0.8, zorder=0)


def equal_scales(ax: Any) -> None:
    """A map is read by its distances and angles, so a unit must be as long on one axis as on another."""
    is_shared = ax.get_shared_x_axes().joined(ax, ax) or ax.get_shared_y_axes().joined(ax, ax)
    # Shared limits are not ours to widen.
    ax.set_aspect("equal", adjustable="box" if is_shared else "datalim")


def finish(ax: Any, x: str, y: str, title: str = "") -> Axes:
    """Label the axes, and drop the frame's top and right."""
    ax.set(xlabel=x, ylabel=y)
    if title:
        ax.set_title(title)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def finish_plane(
    ax: Axes, model: Model, plane: list[int], title: str, limits: Any = None, units: str = ""
) -> Axes:
    """The same for a map of two components, with lines through its origin. With `limits`, it is a square."""
    zero_line(ax.axhline)
    zero_line(ax.axvline)
    ax.margins(0.09)
    equal_scales(ax)
    if limits:
        ax.set(xlim=limits, ylim=limits, adjustable="box")
    x, y = np.take(axis_names(model), plane)
    return finish(ax, x + units, y + units, title)


def side_legend(ax: Any, names: Any, looks: Any, title: str = "", of_figure: bool = False) -> None:
    """A legend to the right of the axes, or of the whole figure, where it covers nothing.

    Each name has a look: the options of a marker, which has no line unless they give a `linestyle`.
    """
    handles = [Line2D([], [], **{"linestyle": ""} | look) for look in looks]
    owner, place = ax, {"loc": "upper left", "bbox_to_anchor": (1.12 if ax.name == "3d" else 1, 1)}
    if of_figure and ax.figure.get_constrained_layout():
        owner, place = ax.figure, {"loc": "outside right upper"}
    legend = owner.legend(handles, ["."] * len(names), frameon=False, fontsize=9, handletextpad=0.4, **place)
    legend.set_title(plain(title, 24), {"size": 9})
    for text, name in zip(legend.get_texts(), distinct(names, 28)):
        text.set_text(name)  # afterwards, since matplotlib would skip a name that starts with _
