"""Training: how does a network walk downhill?

The loss is a mean over rows, so a few rows chosen at random (a mini-batch) give a rough gradient at a
fraction of the cost. Many rough steps go further than one exact one. An epoch uses each row once:

    for each mini-batch of the shuffled rows:    forward, backward, step

To train a network on the rows Z, with themselves as targets:

    optimizer = Adam(network.weights, rate=0.002)
    for loss in train(network, optimizer, Z, Z, Plan(epochs=100, batch_size=32), rng):
        print(loss)

Robbins and Monro (1951), A stochastic approximation method.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Progress, Vector
from .autoencoder import Autoencoder
from .optimizers import Optimizer
from .regularisation import decay, falling_rate, with_noise


class Plan(NamedTuple):
    """With its defaults, this is plain mini-batch descent. regularisation.py explains the rest."""

    epochs: int
    batch_size: int
    noise: float = 0.0  # the standard deviation of the noise on the inputs, in the first epoch
    # If not 0, the noise then follows the root of the last epoch's loss, and so fades.
    noise_per_error: float = 0.0
    weight_decay: Vector | float = 0.0
    rate_falls: bool = False


def train(
    network: Autoencoder,
    optimizer: Optimizer,
    Z: Matrix,
    T: Matrix,
    plan: Plan,
    rng: np.random.Generator,
    progress: Progress = iter,
) -> Iterator[float]:
    """Train on the rows Z, with targets T. This generator pauses after each epoch, and gives its mean loss."""
    n, first_rate, noise = len(Z), optimizer.rate, plan.noise
    starts = range(0, n, plan.batch_size)
    for epoch in progress(range(plan.epochs)):
        order, total = rng.permutation(n), 0.0
        for start in starts:
            batch = order[start : start + plan.batch_size]
            if plan.rate_falls:
                optimizer.rate = falling_rate(first_rate, done=(epoch + start / n) / plan.epochs)

            losses = network.forward(with_noise(Z[batch], noise, rng), T[batch], rng)
            network.backward()
            optimizer.step(network.gradient())

            total += float(losses.sum())
        # Shrink the weights for all of the epoch's steps at once.
        decay(network.weights, plan.weight_decay, optimizer.rate, len(starts))
        loss = total / T.size
        if plan.noise_per_error:
            noise = plan.noise_per_error * loss**0.5
        yield loss


def one_step(
    network: Autoencoder, optimizer: Optimizer, Z: Matrix, T: Matrix, rng: np.random.Generator
) -> Matrix:
    """The heart of that loop, for a loop of your own: move the weights once, and return the losses from before."""
    losses = network.forward(Z, T, rng)
    network.backward()
    optimizer.step(network.gradient())
    return losses


def one_epoch(
    network: Autoencoder,
    optimizer: Optimizer,
    Z: Matrix,
    T: Matrix,
    batch_size: int,
    rng: np.random.Generator,
) -> float:
    """Take a plain step for each mini-batch, and return the mean loss along the way."""
    return next(train(network, optimizer, Z, T, Plan(1, batch_size), rng))
