"""Plots of a model's variance or error, against the number of components or of epochs."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from ...analysis.resampling import Intervals
from ...base.linear.base import Linear
from ...base.options import check_value
from ...base.protocols import HasHistory, HasVariance, categories_of
from ...base.statistics.counting import Advice
from ...maths.notation import Vector
from ...relatives.factors.efa import EFA
from ..colors import BLUE, GREY, RED, group_look, ink, is_dark, mix
from ..parts.intervals import percent, require_intervals
from ..parts.style import finish, one_axes, require, side_legend


def scree(
    model: HasVariance | Advice,
    *,
    parallel: Advice | None = None,
    intervals: Intervals | None = None,
    top: int = 30,
    ax: Any = None,
) -> Axes:
    """Each component's variance, and the cumulative percentage.

    `parallel` takes the result of a rule for the number of components, which can also be passed as the model. With
    `parallel_analysis`, the bars are the eigenvalues of the correlation matrix, and a line shows those of random
    data. With `cross_validate_components` or `minimum_average_partial`, the rule's curve and its chosen point
    replace the cumulative percentage. If the model's n_components is a rule, that rule is drawn.

    `intervals`, from `bootstrap`, adds confidence intervals to the kept axes. The variances of factors and of
    rotated components are not eigenvalues, so they are drawn as diamonds beside the bars.
    """
    if isinstance(model, Advice):
        advice: Advice | None = model
    else:
        require(model, HasVariance, "scree", "variances")
        advice = _advice_for(model, parallel, needs_own_units=intervals is not None)
    require_intervals(intervals, model)
    variances, total = _bars(advice or model)
    variances = variances[:top]

    ax = one_axes(ax)
    has_criterion = advice and advice.rule != "parallel"
    color = mix(BLUE, "white", 0.45) if (has_criterion or intervals) and not is_dark() else BLUE
    handles = [ax.bar(*_numbered(variances), color=color, label="eigenvalue")]
    if intervals:
        handles += _draw_intervals(ax, intervals, variances)
    if advice and not has_criterion:
        label = f"random data (keep {advice.n_components})"
        handles += ax.plot(*_numbered(advice.values[:top]), "--", color=ink(), label=label)
    if advice and has_criterion:
        handles += _draw_criterion(ax, advice.values[:top], advice.n_components, advice.rule)
    elif variances.min() > -1e-9 * total:  # common factors' eigenvalues go below 0, and are shares of nothing
        cumulative = 100 * np.cumsum(variances / (total or 1))
        handles += _draw_curve(ax, cumulative, "cumulative", ylim=(0, 105), ylabel="cumulative variance (%)")
    ax.legend(
        handles=handles,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=3 if len(handles) == 3 and not intervals else 2,
        frameon=False,
        fontsize=9,
        columnspacing=1,
    )
    ax.set_xlim(0.4, len(variances) + 0.6)
    return _finish_counted(ax, "component", "variance (eigenvalue)")


def _advice_for(model: HasVariance, given: object, needs_own_units: bool) -> Advice | None:
    """The advice to draw. A rule may see the correlations, whose scale is not that of an unscaled model."""
    if not isinstance(given, Advice | None):
        raise TypeError(
            f"parallel takes a result such as parallel_analysis(X), not a {type(given).__name__}."
        )
    advice = given or getattr(model, "advice_", None)
    if advice is None or not needs_own_units or isinstance(model, EFA):
        return advice
    if np.isclose(advice.eigenvalues.sum(), _bars(model)[1], rtol=0.01):
        return advice
    if given:
        raise ValueError("parallel and intervals are on different scales for this model. Draw one at a time.")
    return None


def _bars(source: HasVariance | Advice) -> tuple[Vector, float]:
    """All the variances that are known, and the total that they are shares of."""
    if isinstance(source, Advice):
        return source.eigenvalues, source.eigenvalues.sum()
    kept, shares = source.explained_variance_, source.explained_variance_ratio_
    total = kept[0] / shares[0] if shares[0] else 0
    return source.spectrum() if isinstance(source, Linear | EFA) else kept, total


def _draw_intervals(ax: Any, intervals: Intervals, bars: Vector) -> list[Any]:
    places, kept = _numbered(intervals.estimate.variances[: len(bars)])
    low, high = intervals.explained_variance[: len(kept)].T
    label = f"{percent(intervals.level)} interval"
    handles = [
        ax.errorbar(
            places, (low + high) / 2, (high - low) / 2, fmt="none", color=ink(), capsize=3, label=label
        )
    ]
    if not np.allclose(kept, bars[: len(kept)], rtol=1e-3):
        handles += ax.plot(places, kept, "D", color=ink(), markersize=4, label="variance of each kept axis")
    return handles


def _draw_criterion(ax: Axes, values: Vector, k: int, rule: str) -> list[Any]:
    """The curve whose first low point, k, is the number to keep."""
    if rule == "cv":
        name, axis_name = "held-out error", "held-out error (1 = guessing the means)"
    else:
        name, axis_name = "MAP criterion", "mean squared partial correlation"
    # With too many axes the curve soars, which would flatten the dip that matters.
    low, high = values.min(), min(values.max(), 2 * values[: k + 2].max())
    margin = 0.1 * ((high - low) or high or 1)
    label = name if k else f"{name} (keep 0)"
    handles = _draw_curve(ax, values, label, ylim=(low - margin, high + margin), ylabel=axis_name)
    if 0 < k <= len(values):
        handles += handles[0].axes.plot(
            k, values[k - 1], "o", color=ink(), markersize=11, fillstyle="none", label=f"lowest (keep {k})"
        )
    return handles


def _draw_curve(ax: Any, values: Vector, label: str, **settings: Any) -> list[Any]:
    """A curve over the bars, with its own scale on the right."""
    right = ax.twinx()
    right.set(**settings)
    right.spines["top"].set_visible(False)
    return right.plot(*_numbered(values), "o-", color=RED, markersize=4, label=label)


def loss_curves(model: HasHistory, *, ax: Any = None) -> Axes:
    """A network's training and validation loss by epoch. A line marks the epoch whose weights were kept."""
    require(model, HasHistory, "loss_curves", "a history of training")
    ax = one_axes(ax)
    for name, label, color in (("loss", "training", BLUE), ("validation_loss", "validation", RED)):
        if len(curve := model.history_[name]):
            ax.plot(*_numbered(curve), "o-" if len(curve) < 20 else "-", color=color, label=label)
            if 0 < 20 * curve.min() < curve.max():
                ax.set_yscale("log")
    kept = f"kept (epoch {model.best_epoch_})" if model.best_epoch_ else "kept (the start)"
    ax.axvline(model.best_epoch_, color=GREY, linestyle=":", label=kept)
    ax.legend(fontsize=9)
    # Categories have a loss of their own, whatever the option says.
    return _finish_counted(ax, "epoch", "loss" if categories_of(model) else f"loss ({model.options_.loss})")


def error_curves(comparison: Mapping[str, Vector], *, measure: str = "error", ax: Any = None) -> Axes:
    """The result of `compare`: each model's "error" or "trustworthiness", against the number of dimensions."""
    labels = {"error": "mean squared error", "trustworthiness": "trustworthiness of held-out rows"}
    check_value("measure", measure, Literal["error", "trustworthiness"])
    ax = one_axes(ax, 7.5)
    keys = {}
    for g, name in enumerate(dict.fromkeys(comparison["model"])):
        rows = (comparison["model"] == name) & ~np.isnan(comparison[measure])
        if rows.any():
            # Hollow markers of different sizes keep ties visible.
            look = keys[name] = group_look(g) | {"markersize": max(5, 11 - 3 * g), "fillstyle": "none"}
            k = comparison["k"][rows]
            ax.plot(k, comparison[measure][rows], **look)
            if measure == "error":
                ax.plot(k, comparison["training_error"][rows], ":", color=look["color"])
    if measure == "error":
        keys["held-out rows"] = {"color": GREY, "linestyle": "-"}
        keys["training rows"] = {"color": GREY, "linestyle": ":"}
        ax.set_ylim(bottom=0)
    side_legend(ax, list(keys), keys.values())
    return _finish_counted(ax, "dimensions kept, k", labels[measure])


def _numbered(values: Vector) -> tuple[Vector, Vector]:
    """The x and y of a curve, where x counts from 1."""
    return np.arange(1, len(values) + 1), values


def _finish_counted(ax: Axes, x: str, y: str) -> Axes:
    """`finish`, for an x that takes only whole numbers."""
    ax.locator_params("x", integer=True, min_n_ticks=1)
    return finish(ax, x, y)
