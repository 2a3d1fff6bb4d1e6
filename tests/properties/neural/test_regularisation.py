"""Denoising, weight decay and the falling learning rate, each against its theory."""

import numpy as np
from hypothesis import given, settings

from minidr.maths.neural.layers import Dense
from minidr.maths.neural.optimizers import SGD
from minidr.maths.neural.regularisation import FallingRate, Noise, decay

from ...helpers import close, rngs

few = settings(max_examples=settings().max_examples // 5)


@few
@given(rngs)
def test_noise_on_the_inputs_costs_the_squared_slopes_of_a_linear_map(rng):
    W, z, size = rng.standard_normal((3, 3)), rng.standard_normal(3), rng.uniform(0.3, 1)
    noisy = Noise(size).forward(np.tile(z, (100_000, 1)), rng)
    close(Noise(size).forward(W), W, 0)  # outside training
    close(((noisy @ W - z) ** 2).sum(axis=1).mean(), ((z @ W - z) ** 2).sum() + size**2 * (W**2).sum(), 0.02)


@few
@given(rngs)
def test_with_plain_gradient_descent_weight_decay_gives_ridge_regression(rng):
    X, y, layer, rate = rng.standard_normal((20, 3)), rng.standard_normal((20, 1)), Dense(3, 1), 0.02
    layer.W = np.zeros((3, 1))
    for _ in range(2000):
        gradient = X.T @ (X @ layer.W - y) / 20
        decay([layer], -np.log(1 - rate * 0.5))
        layer.W -= rate * gradient
    close(layer.W, np.linalg.solve(X.T @ X / 20 + 0.5 * np.eye(3), X.T @ y / 20))


@few
@given(rngs)
def test_a_falling_rate_lets_noisy_steps_settle_where_a_steady_one_keeps_them_jittering(rng):
    """400 walkers descend w² / 2 with noise in the gradient. At rate r they jitter with variance r / (2 − r)."""
    steady, falling = np.ones((2, 400))
    optimizer = FallingRate(SGD(falling, 0.2, momentum=0), steps=1000)
    for _ in range(1000):
        noise = rng.standard_normal(400)
        steady -= 0.2 * (steady + noise)
        optimizer.step(falling + noise)
    close(np.mean(steady**2), 0.2 / 1.8, 0.3)
    assert np.mean(falling**2) < 0.15 * np.mean(steady**2)
    close(optimizer.rate, 0)
