"""How can a network with thousands of weights learn from a few hundred rows, and not just memorise them?

Three habits each take a line, and training.py uses them all.

Denoising. Add noise to the inputs, and keep the clean rows as targets. On average that adds noise² · ‖∂o/∂z‖² to
the squared error, so the network pays for every steep slope, and prefers a smooth surface to a crumpled one.

Weight decay. Shrink the weights a little at every step. That is gradient descent on the penalty decay · ‖w‖² / 2,
so a weight stays large only if the data keep pushing it up. For a linear model it gives ridge regression.

A falling learning rate. Each mini-batch pulls its own way, so at a fixed rate the weights never come to rest: they
jitter about the minimum, with a variance in proportion to the rate. Lowering the rate to 0 lets them settle.

Bishop (1995), Training with noise is equivalent to Tikhonov regularization.
"""

import numpy as np

from ..notation import Matrix, Vector


def with_noise(Z: Matrix, size: float, rng: np.random.Generator) -> Matrix:
    """The rows, with normal noise of this standard deviation in every cell."""
    return Z + size * rng.standard_normal(Z.shape, np.float32) if size else Z


def decay(w: Vector, strength: Vector | float, rate: float, steps: int = 1) -> None:
    """Take some steps down the penalty's gradient, strength · w, in place."""
    w *= (1 - rate * strength) ** steps


def falling_rate(rate: float, done: float) -> float:
    """Steady for the first half of the training, and then down in a straight line. `done` runs from 0 to 1."""
    return rate * min(1, 2 * (1 - done))
