"""Denoising, weight decay, the falling learning rate, and the loop that uses them."""

import numpy as np
from hypothesis import given, settings

from minidr.maths.neural import training
from minidr.maths.neural.autoencoder import Autoencoder, stack, start_at_random
from minidr.maths.neural.layers import Tanh
from minidr.maths.neural.losses import mse
from minidr.maths.neural.optimizers import SGD, Adam
from minidr.maths.neural.regularisation import decay, falling_rate, with_noise
from minidr.maths.neural.training import Plan

from ...helpers import close, rngs

few = settings(max_examples=settings().max_examples // 5)


@few
@given(rngs)
def test_noise_on_the_inputs_costs_the_squared_slopes_of_a_linear_map(rng):
    W, z, size = rng.standard_normal((3, 3)), rng.standard_normal(3), rng.uniform(0.3, 1)
    noisy = with_noise(np.tile(z, (100_000, 1)), size, rng)
    close(((noisy @ W - z) ** 2).sum(axis=1).mean(), ((z @ W - z) ** 2).sum() + size**2 * (W**2).sum(), 0.02)


@few
@given(rngs)
def test_weight_decay_makes_a_linear_model_ridge_regression(rng):
    X, y, w, rate = rng.standard_normal((20, 3)), rng.standard_normal(20), np.zeros(3), 0.02
    for _ in range(2000):
        gradient = X.T @ (X @ w - y) / 20
        decay(w, 0.5, rate)
        w -= rate * gradient
    close(w, np.linalg.solve(X.T @ X / 20 + 0.5 * np.eye(3), X.T @ y / 20))


@few
@given(rngs)
def test_a_falling_rate_lets_noisy_steps_settle_where_a_steady_one_keeps_them_jittering(rng):
    """400 walkers descend w² / 2 with noise in the gradient. At rate r they jitter with variance r / (2 − r)."""
    steady, falling = np.ones((2, 400))
    for step in range(1000):
        noise = rng.standard_normal(400)
        steady -= 0.2 * (steady + noise)
        falling -= falling_rate(0.2, step / 1000) * (falling + noise)
    close(np.mean(steady**2), 0.2 / 1.8, 0.3)
    assert np.mean(falling**2) < 0.15 * np.mean(steady**2)
    close([falling_rate(4, done) for done in (0, 0.5, 0.75, 1)], [4, 4, 2, 0])


def new_network():
    network = Autoencoder(stack([3, 4, 1], Tanh), stack([1, 4, 3], Tanh), mse)
    start_at_random(network, np.random.default_rng(0))
    return network


@few
@given(rngs)
def test_a_plain_plan_is_one_step_for_each_mini_batch_of_the_shuffled_rows(rng):
    Z, planned, by_hand = rng.standard_normal((10, 3)), new_network(), new_network()
    losses = list(
        training.train(planned, Adam(planned.weights, 0.01), Z, Z, Plan(2, 4), np.random.default_rng(1))
    )
    optimizer, shuffler, expected = Adam(by_hand.weights, 0.01), np.random.default_rng(1), []
    for _ in range(2):
        batches = np.split(Z[shuffler.permutation(10)], [4, 8])
        expected.append(np.vstack([training.one_step(by_hand, optimizer, B, B, rng) for B in batches]).mean())
    close(planned.weights, by_hand.weights, 0)
    close(losses, expected)


@few
@given(rngs)
def test_a_full_plan_adds_fading_noise_lowers_the_rate_and_decays_the_weights(rng):
    Z, planned, by_hand = rng.standard_normal((8, 3)), new_network(), new_network()
    plan = Plan(2, 4, noise=0.3, noise_per_error=0.5, weight_decay=2.0, rate_falls=True)
    list(training.train(planned, SGD(planned.weights, 0.1), Z, Z, plan, np.random.default_rng(1)))
    optimizer, draws, noise = SGD(by_hand.weights, 0.1), np.random.default_rng(1), 0.3
    for rates in ([0.1, 0.1], [0.1, 0.05]):
        losses = []
        for B, optimizer.rate in zip(np.split(Z[draws.permutation(8)], 2), rates):
            noisy = B + noise * draws.standard_normal(B.shape, np.float32)
            losses.append(training.one_step(by_hand, optimizer, noisy, B, draws))
        by_hand.weights *= (1 - 2 * rates[-1]) ** 2
        noise = 0.5 * float(np.sqrt(np.mean(losses)))
    close(planned.weights, by_hand.weights, 1e-6)
