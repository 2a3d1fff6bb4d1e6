"""Early stopping: when has a network learned the pattern, and begun to memorise its rows?

The training loss goes on falling either way. The loss on validation rows, which training never sees,
falls only while the pattern is being learned. So measure it after every epoch, keep the weights from
the epoch where it was lowest, and stop once it has ceased to improve.

Prechelt (1998), Early stopping — but when?
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector
from .autoencoder import Autoencoder


class History(NamedTuple):
    training: list[float]  # each epoch's mean loss
    validation: list[float]  # the loss after each epoch
    best_epoch: int  # whose weights were kept; 0 is the start
    is_clear_gain: bool  # False if the validation rows cannot tell those weights from the start


def keep_best(
    network: Autoencoder, epochs: Iterable[float], Z: Matrix, T: Matrix, patience: int, long_patience: int
) -> History:
    """Train until the validation rows Z, with targets T, have shown no progress for `patience` epochs.

    `epochs` is a generator: asked for its next item, it trains for one epoch and gives the training loss.
    A network whose loss has halved may only be crossing a plateau, and gets `long_patience`.
    """
    training, validation = [], []
    at_start = row_losses(network, Z, T)
    best, best_epoch, best_weights = at_start, 0, network.weights.copy()
    last_progress = 0

    for epoch, training_loss in enumerate(epochs, start=1):
        losses = row_losses(network, Z, T)
        training.append(training_loss)
        validation.append(float(losses.mean()))
        if losses.mean() < 0.999 * best.mean():
            last_progress = epoch
        if losses.mean() < best.mean():
            best, best_epoch, best_weights = losses, epoch, network.weights.copy()
        has_halved = best.mean() < at_start.mean() / 2
        if epoch - last_progress >= (long_patience if has_halved else patience):
            break

    network.weights[:] = best_weights
    return History(training, validation, best_epoch, is_clear_gain(at_start, best))


def row_losses(network: Autoencoder, Z: Matrix, T: Matrix, batch_size: int = 1024) -> Vector:
    """Each row's loss, without dropout."""
    batches = [slice(start, start + batch_size) for start in range(0, len(Z), batch_size)]
    return np.concatenate([network.forward(Z[b], T[b]).mean(axis=1, dtype=float) for b in batches])


def is_clear_gain(before: Vector, after: Vector) -> bool:
    """Did the validation rows' losses fall by more than luck would explain?

    The best of many epochs always looks a little better than the start, the more so on few rows.
    So ask for a mean gain of 2.5 standard errors, or more from few rows; or else a fivefold fall.
    """
    gains = before - after
    standard_error = gains.std() / np.sqrt(max(len(gains) - 1, 1))
    is_significant = len(gains) > 2 and gains.mean() > (2.5 + 15 / len(gains)) * standard_error
    return bool(is_significant or after.mean() < before.mean() / 5)
