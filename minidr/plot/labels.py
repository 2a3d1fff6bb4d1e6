"""Label points so that no two labels overlap, whatever size the figure ends up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import IdentityTransform

from ..maths.notation import Matrix
from .style import distinct

MOST_LABELS = 80
# From a point to its label, in points.
GAPS = np.array([4, 9, 15, 22, 30, 40, 52, 66, 82, 100, 125, 155, 190])
ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def free_places(points: Matrix, sizes: Matrix, outward: Matrix, marks: Matrix, frame: Matrix) -> Matrix:
    """A centre for each label in turn: near its point, inside the frame, and clear of those before it.

    A place that covers any of the `marks` is a last resort. A label with no free place gets NaN.
    """
    centres = np.full_like(points, np.nan)
    to_edge = np.clip(2 * DIRECTIONS, -1, 1)  # from a label's nearest edge to its centre, in half sizes
    for i, (point, size) in enumerate(zip(points, sizes)):
        tries = (point + GAPS[:, None, None] * DIRECTIONS + to_edge * size / 2).reshape(-1, 2)
        is_inside = np.all((tries - size / 2 >= frame[0]) & (tries + size / 2 <= frame[1]), axis=1)
        is_free = is_inside & ~_touches(tries, centres[:i], (size + sizes[:i]) / 2 + 0.5).any(axis=1)
        if is_free.any():
            costs = (GAPS[:, None] - 4 * DIRECTIONS @ outward[i]).ravel()
            reach = np.broadcast_to(size / 2 + 2.5, marks.shape)
            costs = costs + 30 * _touches(tries, marks, reach).sum(axis=1)
            centres[i] = tries[np.argmin(np.where(is_free, costs, np.inf))]
    return centres


def _touches(a: Matrix, b: Matrix, reach: Matrix) -> Matrix:
    return (np.abs(a[:, :1] - b[:, 0]) < reach[:, 0]) & (np.abs(a[:, 1:] - b[:, 1]) < reach[:, 1])


class Labels(Artist):
    """Text has a size only at drawing time. This artist is drawn before its labels, and moves them then."""

    def __init__(
        self,
        ax: Axes,
        points: Matrix,
        names: Sequence[object],
        colors: Sequence[str],
        are_arrows: bool = False,
    ) -> None:
        """The most important points come first, since they get first choice, and only MOST_LABELS get any."""
        super().__init__()
        self.ax, self.points = ax, points[:MOST_LABELS]
        along = np.linspace(1, 0.2, 9) if are_arrows else [1]
        self.marks = np.vstack([share * self.points for share in along])
        style: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "fontsize": 8,
            "in_layout": False,
            "zorder": 5,
        }
        if are_arrows:
            style["bbox"] = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0}
        self.texts = [
            ax.annotate(name, tuple(point), (0, 0), textcoords="offset points", color=color, **style)
            for point, name, color in zip(self.points, distinct(names[:MOST_LABELS], 44), colors)
        ]
        self.set(zorder=1.5, in_layout=False)
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        pixels = renderer.points_to_pixels(1)
        points = self.ax.transData.transform(self.points) / pixels
        rays = points - self.ax.transData.transform((0, 0)) / pixels
        outward = rays / (np.linalg.norm(rays, axis=1, keepdims=True) + 1e-9)
        for text in self.texts:
            text.set_visible(True)
        sizes = np.array([text.get_window_extent(renderer).size for text in self.texts]) / pixels
        marks = self.ax.transData.transform(self.marks) / pixels
        centres = free_places(points, sizes, outward, marks, self.ax.bbox.get_points() / pixels)
        for text, offset in zip(self.texts, centres - points):
            text.set_visible(not np.isnan(offset[0]))
            text.xyann = tuple(np.nan_to_num(offset))
        ends = np.clip(points, centres - sizes / 2, centres + sizes / 2)
        leaders = np.stack([points, ends], axis=1)[np.linalg.norm(ends - points, axis=1) > 6]
        lines = LineCollection(
            list(leaders * pixels), colors="#999999", linewidths=0.5, transform=IdentityTransform()
        )
        lines.set_figure(self.ax.figure)
        lines.draw(renderer)
