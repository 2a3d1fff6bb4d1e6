"""Turn a three-dimensional cloud, and try to make its shadow keep as much variance as PCA's does."""

import numpy as np
from demo import BLUE, GREY, RED, Demo, segments

from minidr.maths import pca

FLOOR = -6  # the height of the floor, below the cloud's centre
RADIANS_PER_UNIT = 0.3  # how far the cloud turns as the mouse moves


def rotation(right, up):
    """The rotation that rolls the near side of a ball to the right and up, by these angles (Rodrigues' formula)."""
    angle = np.hypot(right, up)
    if angle == 0:
        return np.eye(3)
    K = np.array([[0, 0, right], [0, 0, up], [-right, -up, 0]]) / angle
    return np.eye(3) + np.sin(angle) * K + (1 - np.cos(angle)) * K @ K


# The rows are the directions of the screen's right, its top and the reader, who looks down at a slant.
CAMERA = rotation(0, 1.15)


def on_screen(points):
    return points @ CAMERA[:2].T  # (n, 2)


def make_cloud(n=160):
    """A thick oval ring, centred, and tilted so that it lies along none of the three variables."""
    rng = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, n, endpoint=False)
    ring = np.column_stack([3.2 * np.cos(angles), 2 * np.sin(angles), np.zeros(n)])
    X = (ring + rng.normal(0, [0.2, 0.2, 0.35], (n, 3))) @ rotation(1.4, 0.5)
    return X - X.mean(axis=0)


class TurnACloud(Demo):
    title = "Turn a cloud"
    things_to_try = [
        "Drag the cloud, or its shadow, to turn it. The shadow is a projection from three dimensions to two.",
        "Make the shadow keep as much variance as you can. What shape is the cloud? Can you beat PCA?",
        "Now find the worst shadow. You are looking along the first principal axis, and its variance is lost.",
    ]

    def build(self):
        self.X = make_cloud()
        self.components = pca.by_eigh(self.X)
        self.total = self.components.variances.sum()
        best = self.components.variances[:2].sum() / self.total

        self.room = self.panel(20, 60, 400, 400, "The cloud, lit from above", xlim=(-6, 6), ylim=(-7.7, 4.3))
        self.room.set(xticks=[], yticks=[])
        corners = [[-5.5, -4, FLOOR], [5.5, -4, FLOOR], [4.5, 4, FLOOR], [-4.5, 4, FLOOR]]
        self.room.fill(*on_screen(np.array(corners)).T, color="0.92")
        self.on_floor = self.line(self.room, "o", color=GREY, markersize=3, alpha=0.5)
        self.variables = self.line(self.room, color="black", linewidth=0.8)
        self.far_half = self.line(self.room, "o", color="#8FC1DD", markersize=4)
        self.near_half = self.line(self.room, "o", color=BLUE, markersize=5)
        self.names = [self.moving(self.room.text(0, 0, name, ha="center", va="center")) for name in "xyz"]

        self.floor = self.panel(485, 130, 330, 330, "Its shadow, from above", xlim=(-4, 4), ylim=(-4, 4))
        self.floor.set(xlabel="First direction on the floor", ylabel="Second direction on the floor")
        self.shadow = self.line(self.floor, "o", color=GREY, markersize=4)

        meter = self.panel(880, 130, 100, 330, "Variance kept", xlim=(-0.6, 1.6), ylim=(0, 108))
        meter.set_xticks([0, 1], ["Yours", "PCA"])
        meter.set_ylabel("Per cent of the total", labelpad=0)
        meter.spines[["top", "right"]].set_visible(False)
        meter.bar(1, 100 * best, color=RED)
        meter.text(1, 100 * best + 1, f"{100 * best:.1f}", ha="center", va="bottom")
        self.bar = self.moving(meter.bar(0, 0, color=GREY)[0])
        self.kept = self.moving(meter.text(0, 0, "", ha="center", va="bottom"))

        self.button("Turn to PCA's best", 565, 40, 170, self.turn_to_best)

    def reset(self):
        # The rows are the floor's two directions and the vertical, in terms of x, y and z.
        self.R = np.array([[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]])

    def turn_to_best(self):
        V = self.components.V
        self.R = V.T * np.sign(np.linalg.det(V))  # a determinant of −1 would mirror the cloud

    def press(self, ax, point, is_right_click):
        self.last_point = point

    def drag(self, ax, point):
        turn = rotation(*RADIANS_PER_UNIT * (point - self.last_point))
        self.last_point = point
        if ax is self.room:
            self.R = CAMERA.T @ turn @ CAMERA @ self.R  # the turn is as the camera sees it
        elif ax is self.floor:
            self.R = turn @ self.R

    def update(self):
        # Any two orthogonal directions give scores.
        Y = pca.scores(self.X, self.components.mean, self.R[:2].T)
        percent = 100 * Y.var(axis=0, ddof=1).sum() / self.total
        self.shadow.set_data(Y.T)
        self.bar.set_height(percent)
        self.kept.set(text=f"{percent:.1f}", y=percent + 1)

        turned = self.X @ self.R.T
        is_near = turned @ CAMERA[2] > 0
        self.near_half.set_data(on_screen(turned[is_near]).T)
        self.far_half.set_data(on_screen(turned[~is_near]).T)
        self.on_floor.set_data(on_screen(np.column_stack([Y, np.full(len(Y), FLOOR)])).T)
        directions = on_screen(self.R.T)  # of x, y and z
        self.variables.set_data(segments([0, 0], 3.6 * directions))
        for name, direction in zip(self.names, directions):
            name.set_position(3.95 * direction)


if __name__ == "__main__":
    from server import serve

    serve([TurnACloud])
