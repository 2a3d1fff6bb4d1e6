"""Plots of a model's error, against the number of epochs or of dimensions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ...maths.notation import Vector
from ...models.protocols import HasHistory
from ..colors import BLUE, GREY, RED, group_look
from ..parts.style import finish, one_axes, require, side_legend


def loss_curves(model: HasHistory, *, ax: Any = None) -> Axes:
    """A network's training and validation loss by epoch, with the epoch whose weights were kept."""
    require(model, HasHistory, "loss_curves", "a history of training")
    ax = one_axes(ax)
    for name, label, color in (("loss", "training", BLUE), ("validation_loss", "validation", RED)):
        if len(curve := model.history_[name]):
            ax.plot(
                np.arange(1, len(curve) + 1),
                curve,
                color=color,
                label=label,
                marker="o" if len(curve) < 20 else "",
            )
            if curve.min() > 0 and curve.max() > 20 * curve.min():
                ax.set_yscale("log")
    kept = (
        f"kept (epoch {model.best_epoch_})" if model.best_epoch_ else "kept the start: no gain beyond chance"
    )
    ax.axvline(model.best_epoch_, color=GREY, linestyle=":", label=kept)
    ax.legend(fontsize=9)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return finish(ax, "epoch", f"loss ({model.options_.loss})")


def error_curves(comparison: Mapping[str, Vector], *, measure: str = "error", ax: Any = None) -> Axes:
    """A table from `compare`: a line for each model against k, of its "error" or its "trustworthiness"."""
    labels = {"error": "mean squared error", "trustworthiness": "trustworthiness of held-out rows"}
    if measure not in labels:
        raise ValueError(f"measure must be 'error' or 'trustworthiness', not {measure!r}.")
    ax = one_axes(ax, 7.5, 4.8)
    handles, names = [], []
    for g, name in enumerate(dict.fromkeys(comparison["model"])):
        rows = (comparison["model"] == name) & ~np.isnan(comparison[measure])
        if rows.any():
            # Ties stay visible.
            look = group_look(g) | {"markersize": max(5, 11 - 3 * g), "fillstyle": "none"}
            handles += ax.plot(comparison["k"][rows], comparison[measure][rows], **look)
            names.append(name)
            if measure == "error":
                ax.plot(
                    comparison["k"][rows],
                    comparison["training_error"][rows],
                    ":",
                    color=group_look(g)["color"],
                )
    if measure == "error":
        handles += [Line2D([], [], color=GREY), Line2D([], [], color=GREY, linestyle=":")]
        names += ["held-out rows", "training rows"]
        ax.set_ylim(bottom=0)
    side_legend(ax, handles, names)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return finish(ax, "dimensions kept, k", labels[measure])
