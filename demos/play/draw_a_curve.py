"""Draw a curve, and watch an autoencoder with one latent variable settle on it, tear it, or overfit."""

import numpy as np
from demo import BLUE, GREEN, RED, Demo, inside, segments

from minidr.maths import pca
from minidr.maths.neural.autoencoder import Autoencoder, stack, start_at_random
from minidr.maths.neural.layers import Tanh
from minidr.maths.neural.losses import mse
from minidr.maths.neural.optimizers import Adam
from minidr.maths.neural.training import one_step

WIDTHS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48]
NOISES = [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
SIZES = [10, 15, 20, 30, 50, 100, 200]
HELD_OUT_POINTS = 200
STEPS_PER_TICK, LAST_STEP = 25, 8000
ERROR_LIMITS = 1e-5, 100


def points_along(stroke, n, noise, rng):
    """n points at equal distances along the stroke, with Gaussian noise added."""
    lengths = np.linalg.norm(np.diff(stroke, axis=0), axis=1)
    distances = np.concatenate([[0], lengths.cumsum()])
    wanted = np.linspace(0, distances[-1], n)
    on_stroke = np.column_stack([np.interp(wanted, distances, column) for column in stroke.T])
    return on_stroke + noise * rng.standard_normal((n, 2))


class DrawACurve(Demo):
    title = "Draw a curve"
    things_to_try = [
        "Draw a curve on the left. Then draw a loop: one latent variable cannot go round it without a tear.",
        "Try 20 points and more noise. The training error falls far below the held-out error: that is overfitting.",
        "Click once, with much noise, for a round cloud. The network can beat PCA even here: "
        "a lower error is no evidence of a curve.",
        "Set the width, which is the number of units in each hidden layer, to 1. Then try a learning rate of 3.",
    ]

    def build(self):
        self.paper = self.panel(60, 75, 390, 390, xlim=(-2, 2), ylim=(-2, 2), xlabel="x", ylabel="y")
        self.paper.locator_params(nbins=4)
        self.drawn = self.line(self.paper, color="0.9", linewidth=5)
        self.held_out_dots = self.line(self.paper, ".", color=GREEN, markersize=3, label="held out")
        self.residuals = self.line(self.paper, color="0.65", linewidth=0.6, label="residual")
        self.pca_line = self.line(self.paper, "--", color="black", linewidth=1, label="PCA")
        self.curve = self.line(self.paper, color=RED, linewidth=2, label="decoder")
        self.training_dots = self.line(self.paper, "o", color=BLUE, markersize=4, label="training")
        self.paper.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, -0.1),
            ncols=5,
            frameon=False,
            columnspacing=0.8,
            handlelength=1.3,
            handletextpad=0.4,
        )

        chart = self.panel(560, 295, 410, 170, yscale="log", xlim=(0, LAST_STEP), ylim=ERROR_LIMITS)
        chart.set(xlabel="Steps of training", ylabel="Mean squared error")
        chart.locator_params(axis="x", nbins=4)
        chart.set_yticks([1e-4, 0.01, 1, 100], ["0.0001", "0.01", "1", "100"])
        chart.minorticks_off()
        self.pca_level = self.line(chart, "--", color="black", linewidth=1, label="PCA, held out")
        chart.legend(loc="upper right", frameon=False, fontsize=9)
        self.training_history = self.line(chart, color=BLUE, linewidth=2.5)
        self.held_out_history = self.line(chart, color=GREEN, linewidth=1.2)

        self.text(790, 232, "training", color=BLUE, ha="right")
        self.text(880, 232, "held out", color=GREEN, ha="right")
        self.text(560, 212, "Autoencoder's error")
        self.text(560, 192, "PCA's error")
        self.error_texts = [self.readout(x, y, ha="right") for y in (212, 192) for x in (790, 880)]
        self.message = self.readout(560, 164, color=RED)

        self.size = self.slider("Training points", 670, 124, 240, SIZES, 100, self.start_training)
        self.noise = self.slider("Noise", 670, 98, 240, NOISES, 0.1, self.start_training)
        self.width = self.slider("Width", 670, 72, 240, WIDTHS, 16, self.start_training)
        self.rate = self.slider("Learning rate", 670, 46, 240, RATES, 0.01, self.start_training)
        self.button("New random weights", 700, 10, 180, self.change_seed)
        self.timer.add_callback(self.tick)

    def reset(self):
        x = np.linspace(-1.5, 1.5, 50)
        self.stroke = np.column_stack([x, 0.9 * np.sin(2.2 * x)])
        self.seed = 0
        self.start_training()

    def change_seed(self):
        self.seed += 1
        self.start_training()

    def press(self, ax, point, is_right_click):
        if ax is self.paper:
            self.stroke = np.array([point])
            self.start_training()

    def drag(self, ax, point):
        if ax is self.paper:
            self.stroke = np.vstack([self.stroke, inside(ax, point)])
            self.start_training()

    def start_training(self):
        """Take points from the stroke, fit PCA to them, and make an untrained network."""
        rng = np.random.default_rng(1)
        self.training = points_along(self.stroke, self.size(), self.noise(), rng)
        self.held_out = points_along(self.stroke, HELD_OUT_POINTS, self.noise(), rng)
        self.mean, _, V = pca.by_eigh(self.training)
        self.first_axis = V[:, :1]

        w = self.width()
        self.network = Autoencoder(stack([2, w, w, 1], Tanh), stack([1, w, w, 2], Tanh), mse)
        self.rng = np.random.default_rng(self.seed)
        start_at_random(self.network, self.rng)
        self.optimizer = Adam(self.network.weights, self.rate())
        self.history = [self.errors(self.by_network)]

    def tick(self):
        """Train a little. The timer calls this many times a second."""
        if self.optimizer.t < LAST_STEP and self.held is not self.paper:
            Z = (self.training - self.mean).astype(np.float32)
            for _ in range(STEPS_PER_TICK):
                one_step(self.network, self.optimizer, Z, Z, self.rng)
            self.history.append(self.errors(self.by_network))
            self.refresh()

    def encode(self, X):
        return self.network.encoder.forward(X - self.mean)

    def decode(self, Y):
        return self.mean + self.network.decoder.forward(Y)

    def by_network(self, X):
        return self.decode(self.encode(X))

    def by_pca(self, X):
        return pca.reconstruct(pca.scores(X, self.mean, self.first_axis), self.mean, self.first_axis)

    def errors(self, rebuild):
        """The mean squared error on the training points, and on the held-out points."""
        return [np.mean((X - rebuild(X)) ** 2) for X in (self.training, self.held_out)]

    def update(self):
        if self.optimizer.t == 0:  # an untrained network would only scribble over the drawing
            self.curve.set_data([], [])
            self.residuals.set_data([], [])
        else:
            latent = self.encode(self.training)
            self.curve.set_data(self.decode(np.linspace(latent.min(axis=0), latent.max(axis=0), 300)).T)
            self.residuals.set_data(segments(self.held_out, self.by_network(self.held_out)))
        self.pca_line.set_data(pca.reconstruct(np.array([[-6], [6]]), self.mean, self.first_axis).T)
        self.drawn.set_data(self.stroke.T)
        self.training_dots.set_data(self.training.T)
        self.held_out_dots.set_data(self.held_out.T)

        pca_errors = self.errors(self.by_pca)
        steps = STEPS_PER_TICK * np.arange(len(self.history))
        history = np.clip(self.history, *ERROR_LIMITS)
        self.training_history.set_data(steps, history[:, 0])
        self.held_out_history.set_data(steps, history[:, 1])
        self.pca_level.set_data([0, LAST_STEP], np.clip([pca_errors[1]] * 2, *ERROR_LIMITS))
        for text, error in zip(self.error_texts, [*self.history[-1], *pca_errors]):
            text.set_text(f"{error:.4f}" if error < 100 else f"{error:.0f}")
        self.message.set_text(self.remark())

    def remark(self):
        if np.ptp(self.training, axis=0).max() == 0:
            return "The points are identical. Draw a curve, or add noise."
        training_errors = np.array(self.history)[:, 0]
        if training_errors.max() > 1 + training_errors[0]:
            return "The error has shot up. Lower the learning rate."
        return ""


if __name__ == "__main__":
    from server import serve

    serve([DrawACurve])
