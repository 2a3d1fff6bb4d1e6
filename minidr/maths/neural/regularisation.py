"""How can a network with thousands of weights learn from a few hundred rows, and not just memorise them?

Three habits help, and none of them changes the loop in training.py.

Denoising is a layer. It adds noise to the inputs, while the clean rows stay the targets. On average that adds
noise² · ‖∂o/∂z‖² to the squared error, so the network pays for every steep slope, and prefers a smooth surface to a
crumpled one (Bishop, 1995).

Weight decay comes between the epochs. It shrinks the weights a little, so that a weight stays large only if the data
keep pushing it up. This is the "decoupled" decay of AdamW, which is kept out of the gradient. With plain gradient
descent it would equal a ridge penalty. With Adam, which rescales each gradient, it does not.

A falling learning rate wraps the optimiser. Each mini-batch pulls its own way, so at a fixed rate the weights jitter
about the minimum, with a variance in proportion to the rate. Lowering the rate to 0 lets them settle.

Loshchilov and Hutter (2019), Decoupled weight decay regularization.
"""

import math

import numpy as np

from ..notation import Matrix, Vector
from .layers import Dense, Layer, Rng
from .optimizers import Optimizer


class Noise(Layer):
    """In training, add normal noise with the standard deviation `size` to every cell."""

    def __init__(self, size: float) -> None:
        self.size = size

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        return X + self.size * rng.standard_normal(X.shape, np.float32) if rng and self.size else X


def decay(layers: list[Dense], amount: float) -> None:
    """Many small steps w ← (1 − rate · strength) w multiply w by exp(−amount), where amount = Σ rate · strength."""
    for layer in layers:
        layer.W *= math.exp(-amount)


class FallingRate:
    """An optimiser whose rate falls in a straight line, to reach 0 after so many steps."""

    def __init__(self, optimizer: Optimizer, steps: int) -> None:
        self.optimizer, self.rate = optimizer, optimizer.rate
        self.fall = self.rate / max(steps, 1)

    def step(self, g: Vector) -> None:
        self.optimizer.rate = self.rate
        self.optimizer.step(g)
        self.rate -= self.fall
