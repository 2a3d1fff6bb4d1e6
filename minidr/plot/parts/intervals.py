"""What the plots that take the result of `bootstrap` share."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import Ellipse

from ...analysis.resampling import Intervals
from ...maths import pca
from ...maths.notation import ratio
from ..colors import is_dark
from .style import largest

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


def draw_regions(ax: Any, intervals: Intervals, plane: list[int], colors: dict[int, Any]) -> list[int]:
    """Ellipses for the categories in `colors` that hold the most of the plane's variance. Returns their numbers."""
    estimate, p = intervals.estimate, len(intervals.estimate.columns)
    held = estimate.directions[p:, plane] ** 2 @ estimate.variances[plane]
    circled = [j for j in largest(held) if j in colors][:MOST_ELLIPSES]
    centres = estimate.values[p:, plane]
    reach = MOST_WIDENING * np.abs(centres).max()
    for j in circled:
        draws = intervals.category_draws[:, j, plane]
        draws = draws[~np.isnan(draws).any(axis=1)]
        if len(draws) < 3:
            continue
        # The ellipse has the shape of the draws, and is just large enough to hold `level` of them.
        mean, variances, V = pca.by_eigh(draws)
        sd = np.sqrt(variances.clip(0))
        distances = np.linalg.norm(ratio(pca.scores(draws, mean, V), sd), axis=1)
        half_axes = np.quantile(distances, intervals.level) * sd
        angle = np.degrees(np.arctan2(V[1, 0], V[0, 0]))
        ellipse = Ellipse(centres[j], *2 * half_axes, angle=angle, linewidth=0.7, zorder=1)
        fill = to_rgba(colors[j], 0.09 if is_dark() else 0.05)
        ellipse.set(facecolor=fill, edgecolor=to_rgba(colors[j], 0.6))
        ax.add_artist(ellipse)
        extent = np.linalg.norm(V * half_axes, axis=1)
        ax.update_datalim(np.clip(centres[j] + [-extent, extent], -reach, reach))
    return circled
