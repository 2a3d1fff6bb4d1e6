"""The options that the autoencoder and the VAE share."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Literal

from ..base.options import declared, option
from ..base.reducer import Mixed, missing_option, scale_option
from ..maths.numerics.scaling import Scale

Activation = Literal["relu", "tanh", "sigmoid", "linear"]


@declared
class NetworkOptions(Mixed):
    n_components: int = option(2, "How many latent variables: the width of the bottleneck.", above=0)
    _: KW_ONLY
    scale: Scale = scale_option()
    hidden: Sequence[int] | None = option(
        None,
        "The encoder's hidden widths, which the decoder mirrors. None chooses two from the table's width.",
        above=0,
    )
    activation: Activation = option("relu", "The hidden layers' activation.")
    dropout: float = option(
        0.0, "The share of hidden units that are set to 0 at each step.", at_least=0, below=1
    )
    noise: float | None = option(
        None,
        "Add normal noise of this many typical standard deviations to the inputs, and learn to remove it."
        " None leaves it to learning_rate.",
        at_least=0,
    )
    loss: Literal["mse", "mae", "huber", "bce", "cosine"] = option(
        "mse", "How rebuilt numbers are compared with the real ones. Categories use cross-entropy."
    )
    start: Literal["pca", "random"] = option(
        "pca", 'Begin as PCA and learn what it misses, or from "random" weights.'
    )
    optimizer: Literal["adam", "sgd"] = option(
        "adam", "Adam, or stochastic gradient descent with momentum 0.9."
    )
    epochs: int | None = option(
        None,
        "The most passes over the rows. None gives 15, or as many as make 1,000 to 5,000 steps.",
        at_least=0,
    )
    batch_size: int | None = option(
        None, "Rows in each step. None gives 32 to 256, by the number of rows.", above=0
    )
    learning_rate: float | None = option(
        None,
        "The size of each step. A number gives plain training at that rate. None starts at 0.005 or less and falls to"
        ' 0. After a PCA start it also brings weight decay, and for an Autoencoder with loss="mse", denoising.',
        above=0,
    )
    validation_fraction: float = option(
        0.1,
        "The share of rows held out, to compare the network with PCA and to stop early. If epochs,"
        " learning_rate and patience are all None, a second round of training then uses every row.",
        at_least=0,
        below=1,
    )
    patience: int | None = option(
        None,
        "Stop after this many epochs without progress, and keep the best. None waits 15, or 1,000"
        " steps if that is longer.",
        above=0,
    )
    missing: Literal["error", "drop", "impute", "mask"] = missing_option("mask")  # type: ignore[assignment]
    random_state: int | None = option(0, "The seed for the start, the split and the batches.", at_least=0)
