"""The default training: the loop of maths/neural/training.py, and what is put around it.

docs/performance.md gives the measured gain of each ingredient.
"""

import math
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from ..base.progress import progress
from ..maths.neural.autoencoder import Autoencoder
from ..maths.neural.early_stopping import History, keep_best, mean_loss
from ..maths.neural.economies import InPieces
from ..maths.neural.layers import Chain
from ..maths.neural.losses import masked
from ..maths.neural.optimizers import SGD, Adam, Optimizer
from ..maths.neural.regularisation import FallingRate, Noise, decay
from ..maths.neural.training import train
from .preparation import Prepared


class Recipe(NamedTuple):
    """Every constant of the default training."""

    epochs: int = 15  # in each round
    steps: tuple[int, int] = 1_000, 5_000  # the epochs are changed, to make a number of steps in this range
    batch_sizes: tuple[int, int] = 32, 256  # within this range, an epoch has 32 batches
    rate: float = 0.01
    wide: int = 100  # a unit sums the steps of all its weights, so with more columns the rate is lower
    wide_power: float = 0.5  # by this power of their number
    nearly_exact: float = 0.1  # if PCA leaves less of the variance, a full rate would spoil the start
    exact_power: float = 0.75  # so the rate falls with this power of what is left
    noise: float = 0.9  # times the root of the last epoch's loss, so that it fades as the network learns
    plenty: int = 20_000  # more rows need less noise, and so many need none
    decay: float = 10  # times k² / n: a surface of more dimensions needs more, and more rows need less
    largest_k: int = 8  # beyond this k, the decay grows no further


RECIPE = Recipe()


def trains_twice(options: Any) -> bool:
    """A small table cannot spare the validation rows for good, so by default a second round uses every row."""
    return options.epochs is None and options.learning_rate is None and options.patience is None


def train_network(
    network: Autoencoder, data: Prepared, options: Any, rng: np.random.Generator, denoises: bool
) -> History:
    """One round, which changes the weights in place. The recipe chooses whatever the options leave open."""
    network = copy(network)  # it shares the weights, but not the mask and the noise that are added here
    if data.rows.has_gaps:
        network.loss = masked(network.loss)
    Z, targets = data.Z[data.n_held :], data.targets[data.n_held :]
    (n, p), at_start = Z.shape, mean_loss(network, Z[:500], targets[:500])

    # How long to train.
    batch_size = options.batch_size or int(np.clip(n // 32, *RECIPE.batch_sizes))
    batches = math.ceil(n / batch_size)  # in an epoch
    usual_epochs = math.ceil(np.clip(RECIPE.epochs * batches, *RECIPE.steps) / batches)
    epochs = usual_epochs if options.epochs is None else options.epochs
    patience = options.patience or (usual_epochs if options.learning_rate else None)

    # How far to step.
    left = data.residual if options.start == "pca" else 1
    caution = min(1, left / RECIPE.nearly_exact) ** RECIPE.exact_power
    caution *= min(1, RECIPE.wide / p) ** RECIPE.wide_power
    rate = options.learning_rate or RECIPE.rate * caution
    kind = Adam if options.optimizer == "adam" else SGD
    optimizer: Optimizer = InPieces(kind, network.weights, float(rate))
    if options.learning_rate is None:
        optimizer = FallingRate(optimizer, epochs * batches)

    # How to keep the surface smooth. Each half's first layer is its shortcut, which does not decay, so that
    # decay leads back towards PCA.
    curved = network.encoder.dense_layers()[1:] + network.decoder.dense_layers()[1:]
    can_bend = options.activation != "linear" and len(curved) > 2
    is_restrained = can_bend and options.start == "pca" and options.learning_rate is None
    strength = RECIPE.decay * min(options.n_components, RECIPE.largest_k) ** 2 / n
    has_usual_noise = is_restrained and denoises and options.noise is None
    noise_per_error = RECIPE.noise * max(0, 1 - n / RECIPE.plenty)
    noise = Noise(float(options.noise or 0))
    # The validation rows get a noise that the user chose too, but only once, so that epochs compare fairly.
    Z_held = noise.forward(data.Z[: data.n_held], rng)
    network.encoder = Chain(noise, network.encoder)
    if has_usual_noise:
        noise.size = noise_per_error * at_start**0.5

    def after_epoch(loss: float) -> float:
        # On data of unit variance, such a loss is far worse than no network at all.
        if not (loss < 1000 * (1 + at_start) and np.isfinite(network.weights).all()):
            raise ValueError(
                f"Training diverged: the loss reached {loss:.3g}. Use a learning_rate below {rate:g}."
            )
        if is_restrained:
            decay(curved, batches * optimizer.rate * strength)
        if has_usual_noise:
            noise.size = noise_per_error * loss**0.5
        return loss

    # Both lines below are lazy. An epoch is trained each time that `keep_best`, or `list`, asks for its loss.
    losses = train(network, optimizer, Z, targets, epochs, batch_size, rng, progress("Epoch"))
    losses = map(after_epoch, losses)
    with np.errstate(over="ignore", invalid="ignore"):  # after_epoch notices divergence, and says it once
        if data.n_held:  # with no patience, this records the validation losses, and keeps the last epoch
            return keep_best(network, losses, Z_held, data.targets[: data.n_held], patience)
        return History(list(losses), [], epochs)
