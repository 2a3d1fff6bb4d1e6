"""Training: how does a network walk downhill?

The loss is a mean over rows, so a few rows chosen at random (a mini-batch) give a rough gradient at a
fraction of the cost. Many rough steps go further than one exact one. An epoch uses each row once:

    for each mini-batch of the shuffled rows:    forward, backward, step

To train a network on the rows Z, with themselves as targets:

    optimizer = Adam(network.weights, rate=0.002)
    for _ in range(100):
        print(one_epoch(network, optimizer, Z, Z, 32, rng))

Robbins and Monro (1951), A stochastic approximation method.
"""

import numpy as np

from ..notation import Matrix
from .autoencoder import Autoencoder
from .optimizers import Optimizer


def one_step(
    network: Autoencoder, optimizer: Optimizer, Z: Matrix, T: Matrix, rng: np.random.Generator
) -> Matrix:
    """Move the weights once, and return the losses from before the move."""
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
    """Take a step for each mini-batch, and return the mean loss along the way."""
    order = rng.permutation(len(Z))
    total = 0.0
    for start in range(0, len(Z), batch_size):
        batch = order[start : start + batch_size]
        total += float(one_step(network, optimizer, Z[batch], T[batch], rng).sum())
    return total / T.size
