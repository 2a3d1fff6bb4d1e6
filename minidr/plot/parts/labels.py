"""Choose the points to label, and label them so that no two labels overlap, whatever size the figure ends up."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke

from ...maths.notation import Matrix, Vector
from ...tables.categories import level_of
from ...tables.names import SMALL_TABLE
from ..colors import paper, shade
from .placing import free_places, nearest_edges
from .style import distinct, largest

MOST_LABELS = 80
MOST_OUTLYING = 20  # every row of a small table may be labelled, and this many of a longer one
MOST_COVERED = 0.15  # the share of a map that its labels may take up
MOST_AVOIDED = 1000  # of a larger cloud, a sample shows where the labels should not go


class Label(NamedTuple):
    point: Vector
    name: str
    color: str
    kind: str  # what the line under the map counts it among, as "rows"
    is_arrow: bool = False  # whether its point is the tip of one


def furthest(points: Matrix, most: int | None = None) -> Vector:
    """The positions of the `most` points that are furthest from the origin, the furthest first."""
    return largest(np.linalg.norm(points, axis=1), most)


def in_turns(first: Iterable[Any], second: Iterable[Any]) -> list[Any]:
    """One from each set, alternately, so that the labels of neither take all the room."""
    return [item for pair in zip_longest(first, second) for item in pair if item is not None]


def row_labels(
    points: Matrix, names: Vector | None, k: int | None = None
) -> tuple[list[Label], dict[str, int]]:
    """Labels for the rows that have a name and a place, the furthest from the middle first; and their total.

    With `k`, only that many of the coordinates count towards the distance.
    """
    if names is None:
        return [], {}
    placed = np.flatnonzero(np.isfinite(points).all(axis=1))
    order = placed[furthest(points[placed, :k] - np.nanmean(points[:, :k], axis=0))]
    labels = named_rows(points, names, order, "rows", SMALL_TABLE + 1)
    if len(labels) > SMALL_TABLE:
        return labels[:MOST_OUTLYING], {"rows": len(order)}
    return labels, {"rows": len(labels)}


def named_rows(points: Matrix, names: Any, order: Vector, kind: str, most: int) -> list[Label]:
    """Labels for the first `most` rows in this order that have a name."""
    named = (i for i in order if level_of(names[i]) not in (None, ""))
    return [Label(points[i], str(level_of(names[i])), shade(0.8), kind) for i in islice(named, most)]


def draw_labels(ax: Any, labels: list[Label], totals: dict[str, int], cloud: Matrix) -> None:
    """Label as many points as fit, the first ones first, and say so if that is fewer than their kind's total.

    Labels keep off the points of the `cloud` where they can.
    """
    if labels:
        ax.add_artist(Labels(ax, labels[:MOST_LABELS], totals, cloud))


class Labels(Artist):
    """Text has a size only at drawing time. This artist is drawn before its labels, and moves them then."""

    def __init__(self, ax: Any, labels: list[Label], totals: dict[str, int], cloud: Matrix) -> None:
        super().__init__()
        self.set(zorder=1.5, in_layout=False)
        self.ax, self.totals = ax, totals
        self.points, names, self.colors, self.kinds, is_arrow = map(np.array, zip(*labels))
        shafts = [share * self.points[is_arrow] for share in np.linspace(0.1, 0.95, 18)]
        sample = np.random.default_rng(0).permutation(len(cloud))[:MOST_AVOIDED]
        # What the labels avoid. A labelled point counts double.
        self.marks = np.vstack([self.points, self.points, *shafts, cloud[sample]])
        if len(cloud) > MOST_AVOIDED:  # among so many, a point's own mark is too faint to see
            ax.plot(*self.points[~is_arrow].T, "o", color=shade(0.8), markersize=3.5, fillstyle="none")
        # The labels have no places yet. A thin halo keeps one clear of arrows, and hides less than a box.
        self.texts = []
        for name, label in zip(distinct(names.tolist(), 44), labels):
            lines = textwrap.fill(name, 30, break_long_words=False, break_on_hyphens=False)
            text = ax.annotate(
                lines, label.point[:2], (0, 0), textcoords="axes points", annotation_clip=False
            )
            text.set(ha="center", va="center", fontsize=8, color=label.color, in_layout=False, zorder=1000)
            if label.is_arrow:
                text.set_path_effects([withStroke(linewidth=1.5, foreground=paper())])
            self.texts.append(text)
        # A line under the map. Its space keeps room for it in the layout.
        above = ax if ax.name == "3d" else ax.xaxis.label
        self.remark = ax.annotate(" ", (0.5, 0), (0, -4), xycoords=above, textcoords="offset points")
        self.remark.set(ha="center", va="top", fontsize=8, color=shade(0.7), zorder=1000)

    def draw(self, renderer: Any) -> None:
        pixels = renderer.points_to_pixels(1)  # lengths below are in printers' points
        points, marks = (self._on_screen(data) / pixels for data in (self.points, self.marks))
        frame = self.ax.bbox.get_points() / pixels
        # A cube's axes run inside its frame.
        inset = (0.14 if self.ax.name == "3d" else 0.005) * (frame[1] - frame[0])
        room = frame + [inset, -inset]
        for text in self.texts:
            text.set_visible(True)  # a hidden text has no size
        sizes = np.array([text.get_window_extent(renderer).size for text in self.texts]) / pixels

        is_in_view = np.all((points >= frame[0] - 1) & (points <= frame[1] + 1), axis=1)
        covered = np.cumsum(sizes.prod(axis=1) * is_in_view) / np.prod(room[1] - room[0])
        wanted = is_in_view & (covered <= MOST_COVERED)
        centres = np.full_like(points, np.nan)
        centres[wanted] = free_places(points[wanted], sizes[wanted], marks, room)

        is_placed = ~np.isnan(centres[:, 0])
        for text, place, is_shown in zip(self.texts, centres, is_placed):
            text.set(visible=is_shown, position=np.nan_to_num(place) - frame[0])
        shown = Counter(self.kinds[is_placed])
        cut = [f"{shown[kind]} of {n:,} {kind}" for kind, n in self.totals.items() if shown[kind] < n]
        self.remark.set_text(f"Labelled: {', '.join(cut)}" if cut else " ")

        # A thin line leads from a point to its label, unless they touch.
        ends = nearest_edges(points, centres, sizes)
        is_far = np.linalg.norm(ends - points, axis=1) > 6
        leaders = np.stack([points, ends], axis=1)[is_far] * pixels
        LineCollection(
            list(leaders), colors=self.colors[is_far], linewidths=0.4, alpha=0.7, figure=self.ax.figure
        ).draw(renderer)

    def _on_screen(self, data: Matrix) -> Matrix:
        if self.ax.name == "3d":
            projected = np.column_stack([data, np.ones(len(data))]) @ self.ax.get_proj().T
            data = projected[:, :2] / projected[:, 3:]
        return self.ax.transData.transform(data)
