"""Plots of a model's variance or error, against the number of components or of epochs."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from ...analysis.resampling import Intervals
from ...base.options import check_value
from ...base.protocols import HasContributions, HasHistory, HasVariance, categories_of
from ...base.statistics.counting import Advice
from ...maths.notation import Vector
from ...relatives.factors.efa import EFA
from ..colors import BLUE, GREY, RED, group_look, ink, mix, paper
from ..parts.style import finish, one_axes, require, side_legend

Measure = Literal["error", "hidden_error", "trustworthiness"]
MEASURES = {
    "error": "mean squared error",
    "hidden_error": "error on hidden values (1 = a blind guess)",
    "trustworthiness": "trustworthiness of held-out rows",
}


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
        require(model, HasVariance, "variances", intervals)
        advice = _advice_for(model, parallel, needs_own_units=intervals is not None)
    variances, total = _bars(advice or model)
    across = f"component (the first {top} of {len(variances):,})" if top < len(variances) else "component"
    variances = variances[:top]

    ax = one_axes(ax)
    # The bars are pale, so that lines show against them.
    handles = [ax.bar(*_numbered(variances), color=mix(BLUE, paper(), 0.3), label="eigenvalue")]
    if intervals:
        places, kept = _numbered(intervals.estimate.variances[:top])
        label = f"{100 * intervals.level:g}% interval"
        handles.append(ax.vlines(places, *intervals.explained_variance[:top].T, color=ink(), label=label))
        if not np.allclose(kept, variances[: len(kept)], rtol=1e-3):
            handles += ax.plot(
                places, kept, "D", color=ink(), markersize=4, label="variance of each kept axis"
            )
    if advice and advice.rule != "parallel":
        handles += _draw_criterion(ax, advice.values[:top], advice.n_components, advice.rule)
    else:
        if advice:
            label = f"random data (keep {advice.n_components})"
            handles += ax.plot(*_numbered(advice.values[:top]), "--", color=ink(), label=label)
        # Common factors' eigenvalues go below 0, and are shares of nothing.
        if variances.min() > -1e-9 * total:
            cumulative = 100 * np.cumsum(variances / (total or 1))
            handles += _draw_curve(
                ax, cumulative, "cumulative", ylim=(0, 105), ylabel="cumulative variance (%)"
            )
    ax.legend(
        handles=handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize=9
    )
    ax.set_xlim(0.4, len(variances) + 0.6)
    return _finish_counted(ax, across, "variance (eigenvalue)")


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
    return source.spectrum() if isinstance(source, HasContributions | EFA) else kept, total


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
    require(model, HasHistory, "a history of training")
    ax = one_axes(ax)
    for name, label, color in (("loss", "training", BLUE), ("validation_loss", "validation", RED)):
        if len(curve := model.history_[name]):
            ax.plot(*_numbered(curve), "o-" if len(curve) < 20 else "-", color=color, label=label)
            if 0 < 20 * curve.min() < curve.max():
                ax.set_yscale("log")
    if 0 < (first_round := len(model.history_["validation_loss"])) < len(model.history_["loss"]):
        ax.axvspan(
            first_round,
            len(model.history_["loss"]),
            color=GREY,
            alpha=0.15,
            label="second round, on all rows",
        )
    kept = f"kept (epoch {model.best_epoch_})" if model.best_epoch_ else "kept (the start)"
    ax.axvline(model.best_epoch_, color=GREY, linestyle=":", label=kept)
    ax.legend(fontsize=9)
    # Categories have a loss of their own, whatever the option says.
    return _finish_counted(ax, "epoch", "loss" if categories_of(model) else f"loss ({model.options_.loss})")


def error_curves(comparison: Mapping[str, Vector], *, measure: Measure = "error", ax: Any = None) -> Axes:
    """The result of `compare`: one of its measures for each model, against the number of dimensions.

    `measure` is "error", "hidden_error" or "trustworthiness". With "error", dotted lines show the training rows. With
    "hidden_error", a bar reaches one standard error each way. The legend names any model that lacks the measure.
    """
    check_value("measure", measure, Measure)
    ax, keys = one_axes(ax, 7.5), {}
    for g, name in enumerate(dict.fromkeys(comparison["model"])):
        own = {heading: column[comparison["model"] == name] for heading, column in comparison.items()}
        # Hollow markers of different sizes keep ties visible.
        look = group_look(g) | {"markersize": max(5, 11 - 3 * g), "fillstyle": "none"}
        keys[f"{name} (has none)" if np.isnan(own[measure]).all() else name] = look
        ax.errorbar(own["k"], own[measure], own.get(f"{measure}_se"), **look)
        if measure == "error":
            ax.plot(own["k"], own["training_error"], ":", color=look["color"])
    if measure == "error":
        keys["held-out rows"] = {"color": GREY, "linestyle": "-"}
        keys["training rows"] = {"color": GREY, "linestyle": ":"}
    if measure != "trustworthiness":
        ax.set_ylim(bottom=0)
    side_legend(ax, keys, keys.values(), "± 1 standard error" * (measure == "hidden_error"))
    return _finish_counted(ax, "dimensions kept, k", MEASURES[measure])


def _numbered(values: Vector) -> tuple[Vector, Vector]:
    """The x and y of a curve, where x counts from 1."""
    return np.arange(1, len(values) + 1), values


def _finish_counted(ax: Axes, x: str, y: str) -> Axes:
    """`finish`, for an x that takes only whole numbers."""
    ax.locator_params("x", integer=True, min_n_ticks=1)
    return finish(ax, x, y)
