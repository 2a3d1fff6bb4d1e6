"""The options that the autoencoder and the VAE share, and what None stands for in each."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from ...maths.neural.autoencoder import Design
from ...maths.neural.training import Schedule
from ..core.numeric import MISSING_HELP, Reconstructing
from ..core.options import option

Activation = Literal["relu", "tanh", "sigmoid", "linear"]
MAX_WEIGHTS = 200_000_000


@dataclass(eq=False, repr=False)
class NetworkOptions(Reconstructing):
    n_components: int = option(2, "How many numbers in a row's code.", above=0)
    _: KW_ONLY
    hidden: Sequence[int] | None = option(
        None,
        "The encoder's hidden widths, which the decoder mirrors. None chooses two from the table's width.",
        above=0,
    )
    activation: Activation = option("relu", "The hidden layers' activation.")
    dropout: float = option(0.0, "The share of hidden units silenced at each step.", at_least=0, below=1)
    noise: float = option(
        0.0, "Learn to remove Gaussian noise of this many typical standard deviations.", at_least=0
    )
    loss: Literal["mse", "mae", "huber", "bce", "cosine"] = option(
        "mse", "How a rebuilt row is compared with the real one."
    )
    start: Literal["pca", "random"] = option(
        "pca", 'Begin as PCA and learn what it misses, or from "random" weights.'
    )
    optimizer: Literal["adam", "sgd"] = option(
        "adam", "Adam, or stochastic gradient descent with momentum 0.9."
    )
    epochs: int | None = option(
        None, "The most passes over the rows. None allows about 10,000 steps.", at_least=0
    )
    batch_size: int | None = option(
        None, "Rows in each step. None gives 32 to 256, by the number of rows.", above=0
    )
    learning_rate: float = option(0.002, "The size of each step.", above=0)
    validation_fraction: float = option(
        0.1,
        "The share of rows held out to decide when to stop. 0 turns early stopping off.",
        at_least=0,
        below=1,
    )
    patience: int | None = option(
        None, "Epochs without progress before stopping. None waits 500 to 2,000 steps.", above=0
    )
    missing: Literal["error", "drop", "impute", "mask"] = option(  # type: ignore[assignment]
        "error", MISSING_HELP + ' "mask" trains on the known cells, and can then `fill` the others.'
    )
    random_state: int | None = option(0, "The seed for the start, the split and the batches.", at_least=0)

    _choices = (
        '"drop" to fit on the complete rows, "impute" to fill in means, or "mask" to train on the known cells'
    )

    def _design(self, p: int) -> Design:
        k = int(self.n_components)
        usual = (max(k, min(max(2 * p, 64), 256)), max(k, 64))
        hidden = usual if self.hidden is None else tuple(map(int, self.hidden))
        if 2 * sum(a * b for a, b in pairwise([p, *hidden, k])) > MAX_WEIGHTS:
            raise ValueError(
                f"hidden={hidden} needs more than {MAX_WEIGHTS:,} weights, the limit. Use narrower layers."
            )
        return Design(hidden, self.activation, float(self.dropout), shortcut=self.start == "pca")

    def _schedule(self, n: int) -> Schedule:
        batch_size = self.batch_size or int(np.clip(n // 32, 32, 256))
        steps = -(-n // batch_size)  # in one epoch
        epochs = int(np.clip(10_000 // steps, 10, 2000)) if self.epochs is None else self.epochs
        patience = int(np.clip(500 // steps, 3, 100))
        return Schedule(epochs, batch_size, self.patience or patience, self.patience or 4 * patience)
