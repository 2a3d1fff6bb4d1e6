"""Training: how does a network walk downhill?

The loss is a mean over rows, so a few rows chosen at random (a mini-batch) give a rough gradient at a
fraction of the cost. Many rough steps go further than one exact one. An epoch uses each row once:

    for each mini-batch of the shuffled rows:    forward, backward, step

To train a network on the rows Z, with themselves as targets:

    optimizer = Adam(network.weights, rate=0.002)
    for loss in train(network, optimizer, Z, Z, epochs=100, batch_size=32, rng=rng):
        print(loss)

Robbins and Monro (1951), A stochastic approximation method.
"""

from collections.abc import Iterator

import numpy as np

from ..notation import Matrix, Progress
from .autoencoder import Autoencoder
from .optimizers import Optimizer


def one_step(
    network: Autoencoder, optimizer: Optimizer, Z: Matrix, T: Matrix, rng: np.random.Generator
) -> Matrix:
    """Move the weights once, for the rows Z with targets T. Returns each cell's loss from before the move."""
    losses = network.forward(Z, T, rng)
    network.backward()
    optimizer.step(network.gradient())
    return losses


def train(
    network: Autoencoder,
    optimizer: Optimizer,
    Z: Matrix,
    T: Matrix,
    epochs: int,
    batch_size: int,
    rng: np.random.Generator,
    progress: Progress = iter,
) -> Iterator[float]:
    """This generator pauses after each epoch, and gives its mean loss."""
    for _ in progress(range(epochs)):
        order, total = rng.permutation(len(Z)), 0.0
        for start in range(0, len(Z), batch_size):
            batch = order[start : start + batch_size]
            total += float(one_step(network, optimizer, Z[batch], T[batch], rng).sum())
        yield total / T.size
