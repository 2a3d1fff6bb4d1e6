"""Gradient descent: given the gradient g of the loss, how far should the weights w move?

Stochastic gradient descent (SGD) takes g from a few random rows at a time. That g is noisy, so both
rules here follow m, a fading total or average of the gradients so far.

    SGD with momentum    m ← μm + g                w ← w − rate · m
    Adam                 m ← β₁m + (1 − β₁)g
                         v ← β₂v + (1 − β₂)g²      w ← w − rate · m̂ / (√v̂ + ε)

The momentum μ, β₁ and β₂ set how slowly the past fades. t counts the steps, and ε = 10⁻⁸ guards
against dividing by zero.
Adam divides by each gradient's typical size, so every weight moves by about `rate`, however
steep its slope. m and v start at zero, which m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ) make up for.

Kingma and Ba (2015), Adam: a method for stochastic optimization.
"""

from typing import Protocol

import numpy as np

from ..notation import Vector

BETA1, BETA2 = 0.9, 0.999


class Optimizer(Protocol):
    rate: float

    def step(self, g: Vector) -> None:
        """Move the weights, in place, so that the network which holds them sees the change."""


class SGD:
    def __init__(self, w: Vector, rate: float, momentum: float = 0.9) -> None:
        self.w, self.rate, self.momentum = w, rate, momentum
        self.m = np.zeros_like(w)

    def step(self, g: Vector) -> None:
        self.m = self.momentum * self.m + g
        self.w -= self.rate * self.m


class Adam:
    def __init__(self, w: Vector, rate: float) -> None:
        self.w, self.rate = w, rate
        self.m, self.v, self.t = np.zeros_like(w), np.zeros_like(w), 0

    def step(self, g: Vector) -> None:
        self.t += 1
        self.m = BETA1 * self.m + (1 - BETA1) * g
        self.v = BETA2 * self.v + (1 - BETA2) * g**2
        m_hat = self.m / (1 - BETA1**self.t)
        v_hat = self.v / (1 - BETA2**self.t)
        self.w -= self.rate * m_hat / (np.sqrt(v_hat) + 1e-8)
