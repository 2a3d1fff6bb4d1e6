"""The scree plot: each component's variance, and what a rule says about how many to keep."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...maths.notation import Vector
from ...models.statistics.counting import Advice
from ...analysis.resampling import Intervals
from ...models.factors.efa import EFA
from ...models.protocols import HasSpectrum, HasVariance, advice_of
from ..colors import BLUE, RED, ink, is_dark, mix
from ..parts.intervals import percent, require_intervals
from ..parts.style import finish, one_axes, require


def scree(
    model: HasVariance | Advice,
    *,
    parallel: Advice | None = None,
    intervals: Intervals | None = None,
    top: int = 30,
    ax: Any = None,
) -> Axes:
    """Each component's variance, and their running total.

    `parallel` takes a rule's result, which can also stand in for the model. From `parallel_analysis`, the bars
    are the eigenvalues of the correlations, and a line shows those of random data. From
    `cross_validate_components` or `minimum_average_partial`, a curve with the chosen point replaces the
    running total. A model whose n_components is a rule brings its own.

    `intervals`, from `bootstrap`, marks the kept axes. The variances of factors and of rotated components
    are not eigenvalues, and so stand beside the bars as diamonds.
    """
    if isinstance(model, Advice):
        advice: Advice | None = model
    else:
        require(model, HasVariance, "scree", "variances")
        advice = _advice_for(model, parallel, needs_own_units=intervals is not None)
    require_intervals(intervals, model)
    variances, total = _bars(model, advice)
    variances = variances[:top]
    places = np.arange(1, len(variances) + 1)

    ax = one_axes(ax)
    has_criterion = advice is not None and advice.rule != "parallel"
    is_backdrop = has_criterion or intervals is not None
    color = mix(BLUE, "white", 0.45) if is_backdrop and not is_dark() else BLUE
    handles: list[Any] = [ax.bar(places, variances, color=color, label="eigenvalue")]
    if intervals is not None:
        handles += _draw_intervals(ax, intervals, variances)
    if advice is not None and advice.rule == "parallel":
        chance = advice.values[: len(places)]
        label = f"random data (keep {advice.n_components})"
        handles += ax.plot(places[: len(chance)], chance, "--", color=ink(), label=label)
    if advice is not None and has_criterion:
        handles += _draw_criterion(_second_scale(ax), advice, len(places))
    elif variances.min() > -1e-9 * total:  # common factors' eigenvalues go below 0, and are shares of nothing
        handles += _draw_running_total(_second_scale(ax), variances / (total or 1))
    columns = 3 if len(handles) == 3 and intervals is None else 2
    style = {"frameon": False, "fontsize": 9, "columnspacing": 1}
    ax.legend(handles=handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, **style)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set_xlim(0.4, len(variances) + 0.6)
    return finish(ax, "component", "variance (eigenvalue)")


def _advice_for(model: HasVariance, given: object, needs_own_units: bool) -> Advice | None:
    """The advice to draw. A rule may see the correlations, whose scale is not that of an unscaled model."""
    if given is not None and not isinstance(given, Advice):
        raise TypeError(
            f"parallel takes a result such as parallel_analysis(X), not a {type(given).__name__}."
        )
    advice = given or advice_of(model)
    if advice is None or not needs_own_units or isinstance(model, EFA):
        return advice
    if np.isclose(advice.eigenvalues.sum(), _bars(model, None)[1], rtol=0.01):
        return advice
    if given is not None:
        raise ValueError("parallel and intervals are on different scales for this model. Draw one at a time.")
    return None


def _bars(model: HasVariance | Advice, advice: Advice | None) -> tuple[Vector, float]:
    """All the variances that are known, and the total that they are shares of."""
    if advice is not None:
        return advice.eigenvalues, advice.eigenvalues.sum()
    assert not isinstance(model, Advice)
    kept, shares = model.explained_variance_, model.explained_variance_ratio_
    total = kept[0] / shares[0] if shares[0] else 0
    return model.spectrum() if isinstance(model, HasSpectrum) else kept, total


def _draw_intervals(ax: Axes, intervals: Intervals, bars: Vector) -> list[Any]:
    kept = intervals.estimate.variances[: len(bars)]
    places = np.arange(1, len(kept) + 1)
    low, high = intervals.explained_variance[: len(kept)].T
    label = f"{percent(intervals.level)} interval"
    handles: list[Any] = [
        ax.errorbar(
            places, (low + high) / 2, (high - low) / 2, fmt="none", color=ink(), capsize=3, label=label
        )
    ]
    if not np.allclose(kept, bars[: len(kept)], rtol=1e-3):
        handles += ax.plot(places, kept, "D", color=ink(), markersize=4, label="variance of each kept axis")
    return handles


def _second_scale(ax: Axes) -> Any:
    right = ax.twinx()
    right.spines["top"].set_visible(False)
    return right


def _draw_running_total(ax: Axes, shares: Vector) -> list[Any]:
    ax.set(ylim=(0, 105), ylabel="cumulative variance (%)")
    places = np.arange(1, len(shares) + 1)
    return ax.plot(places, 100 * np.cumsum(shares), "o-", color=RED, markersize=4, label="cumulative")


def _draw_criterion(ax: Axes, advice: Advice, most: int) -> list[Any]:
    """The curve whose first low point is the number to keep."""
    values, k = advice.values[:most], advice.n_components
    if advice.rule == "cv":
        name, axis_name = "held-out error", "held-out error (1 = guessing the means)"
    else:
        name, axis_name = "MAP criterion", "mean squared partial correlation"
    places = np.arange(1, len(values) + 1)
    handles = ax.plot(places, values, "o-", color=RED, markersize=4, label=name if k else f"{name} (keep 0)")
    if 0 < k <= len(values):
        ring: dict[str, Any] = {"markersize": 11, "fillstyle": "none", "color": ink()}
        handles += ax.plot(k, values[k - 1], "o", label=f"lowest (keep {k})", **ring)
    # With too many axes the curve soars, which would flatten the dip that matters.
    low, high = values.min(), min(values.max(), 2 * values[: k + 2].max())
    margin = 0.1 * ((high - low) or high or 1)
    ax.set(ylim=(low - margin, high + margin), ylabel=axis_name)
    return handles
