"""Run a network's training as the options ask: with progress, early stopping, and an error if it diverges."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...maths.neural import early_stopping, training
from ...maths.neural.autoencoder import Autoencoder
from ...maths.neural.early_stopping import History
from ...maths.neural.economies import InPieces
from ...maths.neural.optimizers import SGD, Adam
from ...maths.notation import Matrix
from ..core.progress import progress
from .assembly import Schedule


class Rows(NamedTuple):
    Z: Matrix  # what the encoder reads
    targets: Matrix  # what the decoder should give

    def part(self, rows: slice) -> "Rows":
        return Rows(self.Z[rows], self.targets[rows])

    def sample(self, least: int) -> "Rows":
        """At least this many evenly spaced rows, or all of them."""
        return self.part(slice(None, None, max(1, len(self.Z) // least)))


@np.errstate(over="ignore", invalid="ignore")  # divergence is noticed below, and said once
def train(
    network: Autoencoder,
    rows: Rows,
    held_out: Rows | None,
    optimizer_name: str,
    rate: float,
    schedule: Schedule,
    rng: np.random.Generator,
) -> History:
    """Change the network's weights in place. Without held-out rows, the last epoch is judged on its own rows."""
    optimizer = InPieces(Adam if optimizer_name == "adam" else SGD, network.weights, rate)
    at_start = early_stopping.row_losses(network, *rows.sample(500)).mean()
    ceiling = 1000 * (1 + at_start)  # on data of unit variance, far worse than no network at all

    def epochs() -> Iterator[float]:
        for epoch in progress("Epoch")(range(1, schedule.epochs + 1)):
            loss = training.one_epoch(network, optimizer, *rows, schedule.batch_size, rng)
            if not (loss < ceiling and np.isfinite(network.weights).all()):
                raise ValueError(
                    f"Training diverged: the loss reached {loss:.3g} in epoch {epoch}. "
                    f"Use a learning_rate below {rate:g}."
                )
            yield loss

    if held_out is None:
        losses = list(epochs())
        is_no_worse = early_stopping.row_losses(network, *rows.sample(500)).mean() <= 1.1 * at_start
        return History(losses, [], schedule.epochs, is_clear_gain=bool(is_no_worse))
    return early_stopping.keep_best(network, epochs(), *held_out, schedule.patience, schedule.long_patience)
