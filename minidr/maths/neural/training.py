"""Training: how to walk a network downhill, and when to stop.

    for each epoch:
        for each mini-batch of the shuffled rows:    forward, backward, step
        measure the loss on validation rows, which training never sees

Training loss goes on falling while a network memorises its rows. Validation loss does not, so
we keep the weights from the epoch where it was lowest, and stop once it has ceased to improve.

Prechelt (1998), Early stopping — but when?
"""

from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Progress, Vector
from .autoencoder import Network
from .optimizers import SGD, Adam


class Rows(NamedTuple):
    Z: Matrix  # what the encoder reads
    targets: Matrix  # T: what the decoder should give


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    patience: int  # epochs without progress before stopping
    long_patience: int  # the same once the loss has halved: such a network may only be crossing a plateau


class History(NamedTuple):
    training: list[float]  # each epoch's mean loss
    validation: list[float]  # the loss after each epoch; empty without validation rows
    best_epoch: int  # whose weights were kept; 0 is the start
    is_clear_gain: bool  # False if the validation rows cannot tell those weights from the start


def one_epoch(
    network: Network, optimizer: SGD | Adam, rows: Rows, size: int, rng: np.random.Generator
) -> float:
    """Take a step for each mini-batch of `size` rows, and return the mean loss."""
    order, total = rng.permutation(len(rows.Z)), 0.0
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        total += float(network.forward(rows.Z[batch], rows.targets[batch], rng, training=True).sum())
        network.backward()
        optimizer.step(network.gradient)
    return total / rows.targets.size


def row_losses(network: Network, rows: Rows) -> Vector:
    """Each row's loss, without dropout. Any noise is the same on every call, so that epochs compare fairly."""
    rng = np.random.default_rng(0)
    parts = (
        network.forward(rows.Z[b], rows.targets[b], rng, training=False)
        for b in blocks(*rows.Z.shape, cells=2**18)
    )
    return np.concatenate([losses.mean(axis=1, dtype=float) for losses in parts])


def train(
    network: Network,
    optimizer: SGD | Adam,
    rows: Rows,
    held_out: Rows | None,
    schedule: Schedule,
    rng: np.random.Generator,
    progress: Progress = iter,
) -> History:
    """Change the network's weights in place. Raises FloatingPointError if the loss explodes."""
    training: list[float] = []
    validation: list[float] = []
    at_start = row_losses(network, held_out or Rows(rows.Z[:1000], rows.targets[:1000]))
    best, best_epoch, best_weights = at_start, 0, network.weights.copy()
    ceiling = 1000 * (1 + at_start.mean())  # on data of unit variance, far worse than no network at all
    last_progress = 0

    for epoch in progress(range(1, schedule.epochs + 1)):
        training.append(one_epoch(network, optimizer, rows, schedule.batch_size, rng))
        if not (training[-1] < ceiling and np.isfinite(network.weights).all()):
            raise FloatingPointError(f"the loss reached {training[-1]:.3g} in epoch {epoch}")
        if held_out is None:
            continue
        losses = row_losses(network, held_out)
        validation.append(float(losses.mean()))
        if losses.mean() < 0.999 * best.mean():
            last_progress = epoch
        if losses.mean() < best.mean():
            best, best_epoch, best_weights = losses, epoch, network.weights.copy()
        has_halved = best.mean() < at_start.mean() / 2
        if epoch - last_progress >= (schedule.long_patience if has_halved else schedule.patience):
            break

    if held_out is None:
        return History(training, validation, len(training), is_clear_gain=True)
    network.weights[:] = best_weights
    return History(training, validation, best_epoch, is_clear_gain(at_start, best))


def is_clear_gain(before: Vector, after: Vector) -> bool:
    """Did the validation rows' losses fall by more than luck would explain?

    The best of many epochs always looks a little better than the start, the more so on few rows.
    So ask for a mean gain of 2.5 standard errors, or more from few rows; or else a fivefold fall.
    """
    gains = before - after
    standard_error = gains.std() / np.sqrt(max(len(gains) - 1, 1))
    is_significant = len(gains) > 2 and gains.mean() > (2.5 + 15 / len(gains)) * standard_error
    return bool(is_significant or after.mean() < before.mean() / 5)
