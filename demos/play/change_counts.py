"""Raise and lower the counts of a contingency table, and watch its residuals, inertia and CA map move."""

import numpy as np
from demo import BLUE, GREY, RED, Demo, number, segments, zoom_to_fit
from matplotlib import colormaps

from minidr.maths import ca

# An invented survey. A table of three columns has at most two axes, so its map loses nothing.
ROWS = ["Arts", "Law", "Music", "Physics"]
COLUMNS = ["Tea", "Coffee", "Juice"]
COUNTS = [[40, 15, 10], [12, 45, 8], [14, 12, 30], [22, 30, 18]]
COUNTS_PER_CELL = 25  # dragging by the height of a cell changes its count by this much
LARGEST = 999


def analyse(N):
    """The residuals S, two inertias, and the rows' and columns' coordinates on two axes.

    An axis that holds no inertia is filled with zeros. An empty row or column has no place, and gets NaN.
    """
    S, inertias = np.zeros(N.shape), np.zeros(2)
    F, G = np.zeros((len(ROWS), 2)), np.zeros((len(COLUMNS), 2))
    if N.any():
        S, _ = ca.standardised_residuals(N)
        columns = ca.by_svd(N)
        k = len(columns.inertias)
        inertias[:k], G[:, :k], F[:, :k] = columns.inertias, columns.G, ca.row_coordinates(N, columns)
    F[N.sum(axis=1) == 0] = np.nan
    G[N.sum(axis=0) == 0] = np.nan
    return S, inertias, np.vstack([F, G])


def label_places(points, reach):
    """For each point, the nearest place above or below it that is on the map, and clear of marks and labels."""
    size = reach * np.array([0.3, 0.09])  # a label's width and height
    offsets = np.outer([sign * lines for lines in range(1, 15) for sign in (1, -1)], [0, 1.01 * size[1]])
    taken = points
    for point in points:
        places = point + offsets
        is_covered = (np.abs(places[:, None] - taken) < size).all(axis=2).any(axis=1)
        is_on_map = np.abs(places[:, 1]) < reach - size[1] / 2
        taken = np.vstack([taken, places[np.argmax(is_on_map & ~is_covered)]])
    return taken[len(points) :]


class ChangeCounts(Demo):
    title = "Change the counts"
    things_to_try = [
        "Drag a count up or down. Give Law more tea, and watch that residual change sign as Law moves towards Tea.",
        "Give two rows the same proportions. Their profiles are then equal, and they meet on the map.",
        "Right-click a count to make it zero. Empty a whole column, and only one axis is left.",
    ]

    def build(self):
        self.table, self.count_cells, self.count_texts = self.grid(75, "Counts (drag these)")
        self.table.set_yticks(np.arange(len(ROWS)) + 0.5, ROWS)
        _, self.residual_cells, self.residual_texts = self.grid(290, "Standardised residuals")
        self.text(
            290, 205, "Blue: more than expected\nRed: fewer than expected", size=9, color=GREY, va="top"
        )

        names = [
            "Inertia, the sum of squared residuals",
            "on axis 1",
            "on axis 2",
            "χ², the inertia × the total",
        ]
        for line, name in enumerate(names):
            self.text(400, 135 - 23 * line, name, ha="right")
        self.totals = [self.readout(485, 135 - 23 * line, ha="right") for line in range(len(names))]
        self.message = self.readout(20, 20, color=RED)

        self.map = self.panel(580, 60, 400, 400, "The CA map", xlabel="Axis 1", ylabel="Axis 2")
        self.map.axhline(0, color="0.85", linewidth=0.8)
        self.map.axvline(0, color="0.85", linewidth=0.8)
        self.map.locator_params(nbins=4)
        self.leaders = self.line(self.map, color="0.6", linewidth=0.6)
        self.row_marks = self.line(self.map, "o", color=BLUE)
        self.column_marks = self.line(self.map, "^", color=RED)
        self.labels = [
            self.moving(
                self.map.text(0, 0, name, color=BLUE if name in ROWS else RED, ha="center", va="center")
            )
            for name in ROWS + COLUMNS
        ]

    def grid(self, left, title):
        """A panel in which cell (i, j) is the unit square at x = j and y = i, with its cells and their texts."""
        ax = self.panel(left, 215, 195, 220, xlim=(0, len(COLUMNS)), ylim=(len(ROWS), 0), frame_on=False)
        ax.set_title(title, size=11, pad=8)
        ax.set_xticks(np.arange(len(COLUMNS)) + 0.5, COLUMNS)
        ax.set_yticks([])
        ax.tick_params(length=0, labelsize=10, labeltop=True, labelbottom=False)
        shape = len(ROWS), len(COLUMNS)
        cells = self.moving(ax.pcolormesh(np.zeros((*shape, 4)), edgecolor="white", linewidth=2))
        texts = [ax.text(j + 0.5, i + 0.5, "", ha="center", va="center") for i, j in np.ndindex(shape)]
        return ax, cells, [self.moving(text) for text in texts]

    def reset(self):
        self.N = np.array(COUNTS)
        self.cell = None  # the (row, column) that the mouse holds
        self.points = np.ones((len(ROWS) + len(COLUMNS), 2))

    def press(self, ax, point, is_right_click):
        self.cell = None
        if ax is self.table:
            self.cell = min(int(point[1]), len(ROWS) - 1), min(int(point[0]), len(COLUMNS) - 1)
            if is_right_click:
                self.N[self.cell] = 0
            self.count_at_press, self.y_at_press = self.N[self.cell], point[1]

    def drag(self, ax, point):
        if self.cell is not None:
            change = round(COUNTS_PER_CELL * (self.y_at_press - point[1]))
            self.N[self.cell] = np.clip(self.count_at_press + change, 0, LARGEST)

    def update(self):
        S, inertias, points = analyse(self.N)
        # An axis's sign is arbitrary. Choose the one that agrees with the last map, so that it does not flip.
        self.points = points * np.where(np.nansum(points * self.points, axis=0) < 0, -1, 1)

        self.count_cells.set_array(colormaps["Greys"](0.12 + 0.3 * self.N / max(self.N.max(), 1)))
        self.residual_cells.set_array(colormaps["RdBu"](0.5 + 0.3 * np.tanh(3 * S)))
        for text, count in zip(self.count_texts, self.N.flat):
            text.set_text(count)
        for text, residual in zip(self.residual_texts, S.flat):
            text.set_text(number(residual))
        totals = [number(inertia, 3) for inertia in (inertias.sum(), *inertias)]
        for text, total in zip(self.totals, [*totals, number(inertias.sum() * self.N.sum(), 1)]):
            text.set_text(total)
        self.message.set_text(self.remark(inertias))
        self.update_map()

    def update_map(self):
        zoom_to_fit(self.map, 1.2 * np.nan_to_num(self.points), least=1)
        places = label_places(self.points, reach=self.map.get_xlim()[1])
        self.row_marks.set_data(self.points[: len(ROWS)].T)
        self.column_marks.set_data(self.points[len(ROWS) :].T)
        self.leaders.set_data(segments(self.points, 0.3 * self.points + 0.7 * places))
        for label, name, place in zip(self.labels, ROWS + COLUMNS, places):
            label.set(text="" if np.isnan(place[0]) else name, position=np.nan_to_num(place))

    def remark(self, inertias):
        if not self.N.any():
            return "The table is empty. Drag a count upwards."
        if not inertias.any():
            return "Rows and columns are independent, so there is no inertia."
        if np.isnan(self.points).any():
            return "An empty row or column has no profile, and leaves the map."
        return ""


if __name__ == "__main__":
    from server import serve

    serve([ChangeCounts])
