"""Move through a two-dimensional latent space of digits, and compare the decoder's digit with PCA's."""

from functools import cache

import one_thread  # noqa: F401

# isort: split
import numpy as np
from demo import Demo, inside

from minidr import datasets
from minidr.maths import pca
from minidr.maths.neural.autoencoder import Autoencoder, stack, start_at_random
from minidr.maths.neural.layers import ReLU, Tanh, sigmoid
from minidr.maths.neural.losses import bce
from minidr.maths.neural.optimizers import Adam
from minidr.maths.neural.training import one_step

SHOWN = 500  # this many of the digits appear on the maps


class ByNetwork:
    """From 784 pixels to two latent variables and back, by an autoencoder."""

    def __init__(self, X, steps):
        self.mean = X.mean(axis=0)
        self.network = Autoencoder(stack([784, 64, 32, 2], Tanh), stack([2, 32, 64, 784], ReLU), bce)
        rng = np.random.default_rng(0)
        start_at_random(self.network, rng)
        optimizer = Adam(self.network.weights, rate=0.005)
        for _ in range(steps):
            batch = X[rng.integers(len(X), size=64)]
            one_step(self.network, optimizer, batch - self.mean, batch, rng)

    def encode(self, X):
        return self.network.encoder.forward(X - self.mean)

    def decode(self, Y):
        return sigmoid(self.network.decoder.forward(Y))  # each pixel's probability of ink


class ByPCA:
    """From 784 pixels to two principal components and back."""

    def __init__(self, X):
        self.mean, _, V = pca.by_eigh(X)
        self.V = V[:, :2]

    def encode(self, X):
        return pca.scores(X, self.mean, self.V)

    def decode(self, Y):
        return pca.reconstruct(Y, self.mean, self.V)


@cache
def learn(steps):
    """The digits, their labels, and both methods fitted to them."""
    mnist = datasets.load("mnist")
    X = (mnist.data / 255).astype(np.float32)
    return X[:SHOWN], mnist.labels["digit"][:SHOWN], [ByNetwork(X, steps), ByPCA(X)]


class LatentDigits(Demo):
    title = "Explore a latent space"
    things_to_try = [
        "Drag the ring on either map. The digit decoded there is encoded by the other method, whose ring follows.",
        "Go from the 1s to the 0s. PCA can only add two fixed images to the mean. The decoder moves the strokes.",
        "Visit an empty corner, where no training digit lies. Then see which digits both methods confuse.",
    ]
    steps = 2000

    def build(self):
        self.X, self.digits, self.methods = learn(self.steps)
        self.maps = [
            self.panel(65, 110, 340, 340, "The autoencoder's latent space"),
            self.panel(470, 110, 340, 340, "PCA's scores"),
        ]
        self.maps[0].set(xlabel="Latent variable 1", ylabel="Latent variable 2")
        self.maps[1].set(xlabel="PC1", ylabel="PC2")
        for ax, method in zip(self.maps, self.methods):
            self.draw_map(ax, method.encode(self.X))
        ring = {"color": "black", "markersize": 16, "markerfacecolor": "none", "markeredgewidth": 2.5}
        self.rings = [self.line(ax, "o", clip_on=False, **ring) for ax in self.maps]
        self.images = [self.image(310, "Decoder's digit"), self.image(110, "PCA's digit")]
        self.text(
            65,
            30,
            "Each numeral marks one handwritten digit from MNIST. Neither method was told which digit is which.",
        )

    def draw_map(self, ax, Y):
        for digit in range(10):
            ax.plot(*Y[self.digits == digit].T, linestyle="", marker=f"${digit}$", markersize=6, mew=0.2)
        ax.locator_params(integer=True)

    def image(self, bottom, title):
        ax = self.panel(840, bottom, 140, 140, title, xticks=[], yticks=[])
        ax.imshow(np.zeros((28, 28)), cmap="gray_r", vmin=0, vmax=1)
        return self.moving(ax).images[0]

    def reset(self):
        self.move_to(0, np.median(self.methods[0].encode(self.X[self.digits == 0]), axis=0))

    def press(self, ax, point, is_right_click):
        self.drag(ax, point)

    def drag(self, ax, point):
        if ax in self.maps:
            self.move_to(self.maps.index(ax), inside(ax, point))

    def move_to(self, leader, point):
        """Put one method at this point, and the other wherever it encodes the digit that is decoded there."""
        digit = self.methods[leader].decode(point).clip(0, 1)
        self.places = [method.encode(digit) for method in self.methods]
        self.places[leader] = point

    def update(self):
        for ax, ring, image, method, place in zip(
            self.maps, self.rings, self.images, self.methods, self.places
        ):
            ring.set_data(inside(ax, place)[:, None])
            image.set_data(method.decode(place).reshape(28, 28))


if __name__ == "__main__":
    from server import serve

    serve([LatentDigits])
