"""Early stopping: when has a network learned the pattern, and begun to memorise its rows?

The training loss goes on falling either way. The loss on validation rows, which training never sees,
falls only while the pattern is being learned. So measure it after every epoch. Once it has ceased to
improve, stop, and go back to the weights from the epoch where it was lowest.

Prechelt (1998), Early stopping — but when?
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..notation import Matrix
from .autoencoder import Autoencoder


class History(NamedTuple):
    training: list[float]  # each epoch's mean loss
    validation: list[float]  # the loss after each epoch
    best_epoch: int  # whose weights were kept; 0 is the start


def keep_best(
    network: Autoencoder, epochs: Iterable[float], Z: Matrix, T: Matrix, patience: int | None
) -> History:
    """Train until the validation rows Z, with targets T, have shown no progress for `patience` epochs.

    `epochs` is a generator: asked for its next item, it trains for one epoch and gives the training loss.
    If patience is None, the validation loss is only recorded, and the last weights are kept.
    """
    training: list[float] = []
    validation: list[float] = []
    best_epoch, best_weights = 0, network.weights.copy()
    for epoch, training_loss in enumerate(epochs, start=1):
        training.append(training_loss)
        validation.append(mean_loss(network, Z, T))
        if patience is None or validation[-1] == min(validation):
            best_epoch, best_weights = epoch, network.weights.copy()
        elif epoch - best_epoch >= patience:
            break
    network.weights[:] = best_weights
    return History(training, validation, best_epoch)


def mean_loss(network: Autoencoder, Z: Matrix, T: Matrix, batch_size: int = 1024) -> float:
    """Without dropout or noise."""
    batches = [slice(start, start + batch_size) for start in range(0, len(Z), batch_size)]
    return sum(float(network.forward(Z[b], T[b]).sum()) for b in batches) / T.size
