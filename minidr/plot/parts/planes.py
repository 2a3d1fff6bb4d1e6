"""What the maps of two components share."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from ...models.protocols import Model
from ..colors import shade
from .style import axis_names, chosen, finish


def chosen_plane(model: Model, components: Sequence[int] | None) -> list[int]:
    plane = chosen(components, model.n_components_, 2)
    if len(plane) != 2:
        raise ValueError(
            f"This plot needs two components, not {len(plane)}. Fit at least two, and choose two."
        )
    return plane


def equal_scales(ax: Any) -> None:
    """A map is read by its distances and angles, so a unit must be as long on one axis as on another."""
    is_shared = ax.get_shared_x_axes().joined(ax, ax) or ax.get_shared_y_axes().joined(ax, ax)
    # Shared limits are not ours to widen.
    ax.set_aspect("equal", adjustable="box" if is_shared else "datalim")


def finish_plane(ax: Axes, model: Model, plane: list[int], title: str) -> Axes:
    for line in (ax.axhline, ax.axvline):
        line(0, color=shade(0.22), linewidth=0.8, zorder=0)
    ax.margins(0.09)
    equal_scales(ax)
    names = axis_names(model)
    return finish(ax, names[plane[0]], names[plane[1]], title)
