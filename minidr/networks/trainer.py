"""Run a network's training as the options ask, and choose what they leave open.

The loop itself is `train`, in maths/neural/training.py.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..base.progress import progress
from ..maths.neural import early_stopping, training
from ..maths.neural.autoencoder import Autoencoder
from ..maths.neural.early_stopping import History
from ..maths.neural.economies import InPieces
from ..maths.neural.optimizers import SGD, Adam
from ..maths.neural.regularisation import with_noise
from ..maths.neural.training import Plan
from ..maths.notation import Matrix, Vector

# A round has so many epochs, unless that makes fewer or more steps than these.
EPOCHS, STEPS = 15, (1_000, 5_000)
# A unit sums the steps of all its weights, so beyond this many inputs the rate is less.
RATE, WIDTH = 0.005, 100
NOISE_PER_ERROR, PLENTY = 0.9, 20_000  # the noise dwindles with more rows, and so many need none
DECAY = 17  # for one row and one latent variable. More rows need less, and a surface of more dimensions needs more


class Examples(NamedTuple):
    Z: Matrix  # what the encoder reads
    targets: Matrix  # what the decoder should give

    def part(self, rows: slice) -> "Examples":
        return Examples(self.Z[rows], self.targets[rows])


@np.errstate(over="ignore", invalid="ignore")  # divergence is noticed below, and said once
def train(
    network: Autoencoder,
    examples: Examples,
    held: int,
    options: Any,
    denoises: bool,
    rng: np.random.Generator,
) -> History:
    """One round of training, on all but the first `held` examples. It changes the network's weights in place."""
    validation, examples = examples.part(slice(held)), examples.part(slice(held, None))
    n = len(examples.Z)
    batch_size = options.batch_size or int(np.clip(n // 32, 32, 256))
    fewest, most = (math.ceil(steps / math.ceil(n / batch_size)) for steps in STEPS)  # in epochs
    plan = Plan(int(np.clip(EPOCHS, fewest, most)) if options.epochs is None else options.epochs, batch_size)

    at_start = early_stopping.mean_loss(network, *examples.part(slice(500)))
    rate = options.learning_rate or _usual_rate(network, examples.part(slice(500)), options.n_components)
    if options.learning_rate is None:
        plan = plan._replace(rate_falls=True)
        has_hidden_layers = len(network.dense) > 4  # without any, each half has a shortcut and one layer
        if options.start == "pca" and options.activation != "linear" and has_hidden_layers:
            per_error = NOISE_PER_ERROR * max(0, 1 - n / PLENTY) if denoises else 0
            decay = min(DECAY * min(options.n_components, 8) ** 2 / n, 0.1 / RATE) * _decayed(network)
            plan = plan._replace(
                noise=per_error * at_start**0.5, noise_per_error=per_error, weight_decay=decay
            )
    if options.noise is not None:
        plan = plan._replace(noise=float(options.noise), noise_per_error=0)
    optimizer = InPieces(Adam if options.optimizer == "adam" else SGD, network.weights, float(rate))

    def epochs() -> Iterator[float]:
        for loss in training.train(network, optimizer, *examples, plan, rng, progress("Epoch")):
            # On data of unit variance, this is far worse than no network at all.
            if not (loss < 1000 * (1 + at_start) and np.isfinite(network.weights).all()):
                raise ValueError(
                    f"Training diverged: the loss reached {loss:.3g}. Use a learning_rate below {rate:g}."
                )
            yield loss

    if not held:
        return History(list(epochs()), [], plan.epochs)
    # The validation rows get a chosen noise too, but only once, so that epochs compare fairly.
    Z = with_noise(validation.Z, float(options.noise or 0), rng)
    return early_stopping.keep_best(
        network, epochs(), Z, validation.targets, options.patience or max(fewest, EPOCHS)
    )


def _usual_rate(network: Autoencoder, examples: Examples, k: int) -> float:
    """Less for a wide table, and less where the start is nearly exact, since the usual steps would only spoil it."""
    rebuilt = network.decoder.forward(network.encoder.forward(examples.Z)[:, :k])
    error = float(np.sqrt(np.nanmean((rebuilt - examples.targets) ** 2)))
    return RATE * min(1, 3 * error) ** 1.5 * min(1, WIDTH / examples.Z.shape[1]) ** 0.5


def _decayed(network: Autoencoder) -> Vector:
    """Each weight's share of the decay. The shortcuts have none, so that decay leads back towards PCA.

    The encoder has half, since the noise on its inputs already restrains it.
    """
    shares = []
    for half, share in ((network.encoder, 0.5), (network.decoder, 1)):
        shortcut, *curved = (layer.W.size + layer.b.size for layer in half.dense_layers())
        shares += [np.zeros(shortcut, np.float32), np.full(sum(curved), share, np.float32)]
    return np.concatenate(shares)
