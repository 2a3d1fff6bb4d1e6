"""Gradient descent: given the gradient g of the loss, how far should the weights w move?

A mini-batch's gradient is noisy, so both rules here follow a running average m of it.

    SGD with momentum    m ← μm + g                w ← w − rate · m
    Adam                 m ← β₁m + (1 − β₁)g
                         v ← β₂v + (1 − β₂)g²      w ← w − rate · m̂ / (√v̂ + ε)

μ is the momentum, t counts the steps, and ε = 10⁻⁸ guards against dividing by zero.
Adam divides by each gradient's typical size, so every weight moves by about `rate`, however
steep its slope. m and v start at zero, which m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ) make up for.
All of a network's weights are one flat vector, and `step` changes it in place.

Kingma and Ba (2015), Adam: a method for stochastic optimization.
"""

import math

import numpy as np

from ..notation import Vector

PIECE = 2**15  # weights updated at a time, so that they stay in the cache from one line to the next


class SGD:
    def __init__(self, w: Vector, rate: float, momentum: float = 0.9) -> None:
        self.w, self.rate, self.momentum = w, rate, momentum
        self.m = np.zeros_like(w)

    def step(self, g: Vector) -> None:
        self.m *= self.momentum
        self.m += g
        self.w -= self.rate * self.m


class Adam:
    def __init__(self, w: Vector, rate: float, beta1: float = 0.9, beta2: float = 0.999) -> None:
        self.w, self.rate, self.beta1, self.beta2 = w, rate, beta1, beta2
        self.m, self.v, self.t = np.zeros_like(w), np.zeros_like(w), 0

    def step(self, g: Vector) -> None:
        self.t += 1
        # The corrections in m̂ and v̂ are plain numbers, so they go into the rate and ε, not the vectors.
        fix_m, fix_v = 1 - self.beta1**self.t, math.sqrt(1 - self.beta2**self.t)
        for start in range(0, len(g), PIECE):
            w, m, v, slope = (whole[start : start + PIECE] for whole in (self.w, self.m, self.v, g))
            m += (1 - self.beta1) * (slope - m)  # the same as β₁m + (1 − β₁)g
            v += (1 - self.beta2) * (slope * slope - v)
            w -= (self.rate * fix_v / fix_m) * m / (np.sqrt(v) + 1e-8 * fix_v)
        if self.t % 100 == 0:
            # A dead unit's m decays into the "subnormal" floats, on which processors are very slow.
            self.m[np.abs(self.m) < 1e-30] = 0
