"""What the plots that take the result of `bootstrap` share."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Ellipse

from ...analysis.resampling import Intervals
from ...maths.notation import Matrix, Vector, ratio
from ..colors import is_dark

MOST_ELLIPSES = 10  # more would bury the map
MOST_WIDENING = 1.5  # of the map, to hold its ellipses. A rare category's could dwarf it


def require_intervals(intervals: object, model: object) -> None:
    """Raise an error unless they are None, or this model's."""
    if isinstance(intervals, Intervals):
        intervals.require_for(model)
    elif intervals is not None:
        raise TypeError(
            f"intervals takes the result of bootstrap(model, X), not a {type(intervals).__name__}."
        )


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def main_contributors(intervals: Intervals, plane: list[int]) -> Vector:
    """The numbers of the categories that hold the most of the plane's variance."""
    estimate, p = intervals.estimate, len(intervals.estimate.columns)
    contributions = estimate.directions[p:, plane] ** 2 @ estimate.variances[plane]
    return np.argsort(-contributions, kind="stable")[:MOST_ELLIPSES]


def draw_regions(ax: Axes, intervals: Intervals, plane: list[int], colors: Sequence[str]) -> str:
    """An ellipse round each of the main contributors. Returns what to call them."""
    estimate, p = intervals.estimate, len(intervals.estimate.columns)
    centres = estimate.values[p:, plane]
    reach = MOST_WIDENING * np.abs(centres).max()
    for j in main_contributors(intervals, plane):
        draws = intervals.category_draws[:, j, plane]
        draws = draws[~np.isnan(draws).any(axis=1)]
        if len(draws) < 3:
            continue
        half_axes, V = _region(draws, intervals.level)
        angle = np.degrees(np.arctan2(V[1, 0], V[0, 0]))
        ellipse = Ellipse(centres[j], 2 * half_axes[0], 2 * half_axes[1], angle=angle, linewidth=0.7)
        fill = to_rgba(colors[j], 0.09 if is_dark() else 0.05)
        ellipse.set(facecolor=fill, edgecolor=to_rgba(colors[j], 0.6), zorder=1)
        ax.add_artist(ellipse)
        extent = np.linalg.norm(V * half_axes, axis=1)
        ax.update_datalim(np.clip([centres[j] - extent, centres[j] + extent], -reach, reach))
    which = f" for the {MOST_ELLIPSES} main contributors" if len(centres) > MOST_ELLIPSES else ""
    return f"{percent(intervals.level)} ellipses{which}"


def _region(draws: Matrix, level: float) -> tuple[Vector, Matrix]:
    """The half-axes, and their directions, of an ellipse that has the draws' shape and holds `level` of them."""
    variances, V = np.linalg.eigh(np.cov(draws.T))
    sd = np.sqrt(variances.clip(0))
    distances = np.linalg.norm(ratio((draws - draws.mean(axis=0)) @ V, sd), axis=1)
    return np.quantile(distances, level) * sd, V
