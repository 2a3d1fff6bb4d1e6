"""Three savings that change no result, kept here so that the formulas can stay plain.

For a network of 784 inputs, together they save about a quarter of the time.

Lam, Rothberg and Wolf (1991), The cache performance and optimizations of blocked algorithms.
"""

import numpy as np

from ..notation import Matrix, Vector
from .layers import Dense
from .optimizers import SGD, Adam


class InputDense(Dense):
    """A first layer. Nothing needs the gradient of the data, which would be the largest product of all."""

    def backward(self, dY: Matrix) -> Matrix:
        self.dW = self.X.T @ dY
        self.db = dY.sum(axis=0)
        return np.zeros((), dY.dtype)


class InPieces:
    """One optimiser for each piece of w, small enough to stay in the processor's cache throughout its step."""

    def __init__(self, kind: type[SGD | Adam], w: Vector, rate: float, size: int = 2**15) -> None:
        self.pieces = [slice(start, start + size) for start in range(0, len(w), size)]
        self.optimizers = [kind(w[piece], rate) for piece in self.pieces]
        self.rate, self.t = rate, 0

    def step(self, g: Vector) -> None:
        self.t += 1
        for piece, optimizer in zip(self.pieces, self.optimizers):
            optimizer.rate = self.rate
            optimizer.step(g[piece])
            if self.t % 100 == 0:
                # A dead unit's m decays into the "subnormal" floats, on which processors are very slow.
                optimizer.m[np.abs(optimizer.m) < 1e-30] = 0
