"""What every figure shares: new axes, legends, and names that stay plain text."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import Formatter

from ...maths.notation import Vector
from ...models.core.estimator import Estimator
from ...models.core.summary import printable
from ...models.protocols import HasVariance, Model
from .notebook import Panels, ShownOnce


def plain(name: object, most: int = 36) -> str:
    """A user's text, shortened in the middle if it is long, with no `$` left to start mathematics."""
    text = printable(str(name))
    text = text if len(text) <= most else f"{text[: most - 12]}…{text[-11:]}"
    return text.replace("$", r"\$")


def distinct(names: Sequence[object], most: int = 36) -> list[str]:
    """`plain` for each. Names that would then look alike keep the stretch in which they differ."""
    texts = [str(name) for name in names]
    short = [plain(text, most) for text in texts]
    for label, count in Counter(short).items():
        if count > 1:
            alike = [j for j, other in enumerate(short) if other == label]
            shared = "".join(
                c[0] for c in takewhile(lambda c: len(set(c)) == 1, zip(*(texts[j] for j in alike)))
            )
            start = max(0, shared[:-1].rfind(" ") + 1, len(shared) - 8)  # the start of a word, if one is near
            for j in alike if start > 8 else []:
                rest = texts[j][start:]
                short[j] = plain(
                    f"{texts[j][:8]}…{rest if len(rest) <= most - 9 else rest[: most - 10] + '…'}", most
                )
    return short


def number(value: float, decimals: int = 2) -> str:
    """With a true minus sign, which is far easier to see than a hyphen."""
    return "?" if np.isnan(value) else Formatter.fix_minus(f"{value:z.{decimals}f}")


def new_figure(width: float, height: float) -> Figure:
    return plt.figure(figsize=(width, height), layout="constrained", FigureClass=ShownOnce)


def one_axes(ax: Any, width: float = 6.4, height: float = 4.8, **options: Any) -> Any:
    """`ax`, or else the axes of a new figure of this many inches."""
    if ax is None:
        ax = new_figure(width, height).add_subplot(**options)
    return ax


def several_axes(ax: Any, rows: int, columns: int, width: float, height: float) -> Vector:
    """`ax` as a flat array, or else the axes of a new figure."""
    if ax is None:
        ax = new_figure(width, height).subplots(rows, columns)
    return np.array(ax, object).ravel().view(Panels)


def require_panels(axes: Vector, count: int) -> None:
    if len(axes) < count:
        raise ValueError(f"This plot has {count} panels, so ax must hold {count} axes, not {len(axes)}.")


def finish(ax: Axes, x: str, y: str, title: str = "") -> Axes:
    """Label the axes, and drop the frame's top and right."""
    ax.set(xlabel=x, ylabel=y)
    if title:
        ax.set_title(title)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def side_legend(
    ax: Axes, handles: Sequence[Any], names: Sequence[object], title: str = "", of_figure: bool = False
) -> None:
    """A legend to the right of the axes, or of the whole figure, where it covers nothing."""
    style: dict[str, Any] = {"frameon": False, "fontsize": 9, "handletextpad": 0.4}
    blanks = ["."] * len(names)
    if of_figure and ax.figure.get_constrained_layout():
        legend = ax.figure.legend(handles, blanks, loc="outside right upper", **style)
    else:
        legend = ax.legend(
            handles, blanks, loc="upper left", bbox_to_anchor=(1.12 if ax.name == "3d" else 1, 1), **style
        )
    legend.set_title(plain(title, 24), prop=FontProperties(size=9))
    for text, name in zip(legend.get_texts(), distinct(names, 28)):
        text.set_text(name)  # afterwards, since matplotlib would skip a name that starts with _


def require(model: object, offer: Any, plot: str, what: str = "scores") -> None:
    """Raise an error that says why, unless this is a fitted model with `what` the plot draws."""
    if not isinstance(model, Estimator):
        raise TypeError(f"plot.{plot} takes a fitted minidr model, not a {type(model).__name__}.")
    model.require_fit()
    if not isinstance(model, offer):
        raise TypeError(f"plot.{plot} needs a model with {what}, and {type(model).__name__} has none.")


def require_table(model: object, X: object) -> None:
    if X is None:
        raise TypeError(f"{type(model).__name__} does not keep its rows. Pass the table as X.")


def chosen(components: Sequence[int] | int | None, k: int, usual: int) -> list[int]:
    """Positions from 0, for components numbered from 1. None means the first `usual`, or all k if fewer."""
    if components is None:
        return list(range(min(k, usual)))
    numbers = np.atleast_1d(components).tolist()
    if not numbers or not all(isinstance(a, int) and 1 <= a <= k for a in numbers):
        raise ValueError(f"Components are numbered from 1 to {k} here, so {components!r} cannot be drawn.")
    return [a - 1 for a in numbers]


def axis_names(model: Model) -> list[str]:
    """PC1 (30.3%), …, with percentages where the model has them."""
    names = [plain(name) for name in model.get_feature_names_out()]
    if not isinstance(model, HasVariance):
        return names
    return [f"{name} ({share:.1%})" for name, share in zip(names, model.explained_variance_ratio_)]
