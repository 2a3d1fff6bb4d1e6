"""Drag the points, and watch the covariance matrix, the principal axes and the residuals follow."""

import numpy as np
from demo import BLUE, GREEN, GREY, RED, Demo, inside, number, segments, zoom_to_fit

from minidr.maths import pca

START_X = [-3.2, -2.6, -1.9, -1.4, -0.8, -0.3, 0.3, 0.8, 1.4, 1.9, 2.6, 3.2]
START_Y = [-1.6, -2.5, -0.4, -1.6, 0.5, -0.9, 1.1, -0.3, 1.9, 0.4, 1.2, 2.2]
STRETCHES = [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 5, 7, 10]
REACH = 0.35  # a click this near to a point takes hold of it


def prepare(X, stretch, standardise):
    """The table that PCA sees: x in its new unit, centred, and perhaps divided by the standard deviations."""
    Z = (X - X.mean(axis=0)) * [stretch, 1]
    if standardise:
        sd = Z.std(axis=0, ddof=1)
        Z = Z / np.where(sd > 1e-9, sd, np.inf)  # a constant variable stays at zero
    return Z


class DragPoints(Demo):
    title = "Drag the points"
    things_to_try = [
        "Drag one point into the top left corner. A single outlier turns the principal axes.",
        "Click to add a point, and right-click to remove one. Put them all on a line, and λ₂ falls to zero.",
        "Stretch x, as a change of unit would, and PC1 turns towards it. Standardise, and the unit does not matter.",
    ]

    def build(self):
        self.yours = self.panel(55, 115, 320, 320, "Your points", xlim=(-6, 6), ylim=(-6, 6))
        self.yours.set(xlabel="x", ylabel="y")
        self.points = self.line(self.yours, "o", color=BLUE, markersize=8, markeredgecolor="white")

        self.seen = self.panel(445, 115, 320, 320, "What PCA sees, after centring and scaling")
        self.seen.set(xlabel="x", ylabel="y")
        self.residuals = self.line(self.seen, color=GREY, linewidth=0.8, label="residuals")
        self.first_line = self.line(self.seen, color=RED, linewidth=0.6)
        self.first_axis = self.line(self.seen, color=RED, linewidth=2.5, label="PC1")
        self.second_axis = self.line(self.seen, color=GREEN, linewidth=2.5, label="PC2")
        self.prepared = self.line(self.seen, "o", color=BLUE, markersize=4)
        self.seen.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, frameon=False)

        self.covariances = self.table(425, "Covariance matrix", ["x", "y"], ["x", "y"])
        self.eigenvalues = self.table(320, "Eigenvalues", ["λ", "share"], ["PC1", "PC2"])
        self.loadings = self.table(215, "Loadings", ["x", "y"], ["PC1", "PC2"])
        self.text(790, 110, "Variance of the residuals", weight="bold")
        self.residual_variance = self.readout(905, 88, ha="right")
        self.message = self.readout(445, 20, color=RED)

        self.stretch = self.slider("Stretch x by", 135, 44, 195, STRETCHES, start=1)
        self.button("Standardise", 55, 10, 160, self.switch_standardising)
        self.switch_label = self.moving(self.widgets["Standardise"].label)
        self.button("Remove all", 255, 10, 120, self.remove_all)

    def table(self, top, title, rows, columns):
        """Headings for a 2 × 2 table, and its four cells, row by row."""
        self.text(790, top, title, weight="bold")
        for i in range(2):
            self.text(790, top - 42 - 20 * i, rows[i], color=GREY)
            self.text(905 + 75 * i, top - 22, columns[i], color=GREY, ha="right")
        return [self.readout(905 + 75 * j, top - 42 - 20 * i, ha="right") for i in range(2) for j in range(2)]

    def reset(self):
        self.X = np.column_stack([START_X, START_Y])
        self.chosen = None  # the row of X that the mouse holds
        self.standardise = False

    def switch_standardising(self):
        self.standardise = not self.standardise

    def remove_all(self):
        self.X = np.empty((0, 2))

    def press(self, ax, point, is_right_click):
        self.chosen = None
        if ax is not self.yours:
            return
        distances = np.linalg.norm(self.X - point, axis=1)
        is_on_a_point = np.any(distances < REACH)
        if is_right_click:
            if is_on_a_point:
                self.X = np.delete(self.X, distances.argmin(), axis=0)
        elif is_on_a_point:
            self.chosen = distances.argmin()
        else:
            self.X = np.vstack([self.X, point])
            self.chosen = len(self.X) - 1

    def drag(self, ax, point):
        if self.chosen is not None:
            self.X[self.chosen] = inside(ax, point)

    def update(self):
        self.switch_label.set_text("Standardise: on" if self.standardise else "Standardise: off")
        self.points.set_data(self.X.T)
        if len(self.X) < 2 or np.ptp(self.X, axis=0).max() < 1e-9:
            self.show_nothing()
            return

        Z = prepare(self.X, self.stretch(), self.standardise)
        mean, variances, V = pca.by_eigh(Z)
        V = V * np.where(V[[0, 1], [0, 1]] < 0, -1, 1)  # signs are arbitrary: point PC1 right and PC2 up
        L = pca.loadings(variances, V)
        on_first_axis = pca.reconstruct(pca.scores(Z, mean, V[:, :1]), mean, V[:, :1])

        zoom_to_fit(self.seen, 1.05 * Z, least=3)
        self.prepared.set_data(Z.T)
        self.residuals.set_data(segments(Z, on_first_axis))
        reach = 2 * self.seen.get_xlim()[1]  # right across the panel
        self.first_line.set_data(np.outer(V[:, 0], [-reach, reach]))
        self.first_axis.set_data(np.outer(L[:, 0], [-2, 2]))  # two standard deviations each way
        self.second_axis.set_data(np.outer(L[:, 1], [-2, 2]))
        shares = [f"{share:z.0%}" for share in variances / variances.sum()]
        fill(self.covariances, map(number, np.cov(Z.T).flat))
        fill(self.eigenvalues, [*map(number, variances), *shares])
        fill(self.loadings, map(number, L.flat))
        self.residual_variance.set_text(number(np.sum((Z - on_first_axis) ** 2) / (len(Z) - 1)))
        self.message.set_text("")

    def show_nothing(self):
        for line in (self.prepared, self.residuals, self.first_line, self.first_axis, self.second_axis):
            line.set_data([], [])
        for cell in (*self.covariances, *self.eigenvalues, *self.loadings, self.residual_variance):
            cell.set_text("–")
        self.message.set_text("There is no variance until two points differ. Click to add some.")


def fill(cells, texts):
    for cell, text in zip(cells, texts):
        cell.set_text(text)


if __name__ == "__main__":
    from server import serve

    serve([DragPoints])
