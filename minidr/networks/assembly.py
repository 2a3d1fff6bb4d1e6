"""Put a network's two halves together from the options."""

from itertools import pairwise
from typing import Any, NamedTuple

from ..maths.neural.autoencoder import Autoencoder, stack
from ..maths.neural.economies import InputDense
from ..maths.neural.layers import ACTIVATIONS, Chain, Dense, Layer
from ..maths.neural.losses import LOSSES
from ..maths.neural.pca_start import Shortcut
from ..maths.neural.softmax import mixed
from ..maths.neural.vae import VariationalAutoencoder
from .preparation import Prepared
from .units import Units

MAX_WEIGHTS = 200_000_000


class Design(NamedTuple):
    hidden: tuple[int, ...]  # the encoder's widths; the decoder mirrors them
    activation: str
    dropout: float
    shortcut: bool  # whether a linear map runs beside each half
    is_double: bool = False  # whether the weights are float64
    code_activation: str = "linear"
    kl_weight: float | None = None  # None unless it is a VAE

    def network(self, units: Units, k: int) -> Autoencoder:
        """A network with k latent variables, whose weights are all 0."""
        p, loss = units.p + len(units.shares), LOSSES[units.loss]
        if len(units.shares):
            loss = mixed(loss, units.p, units.question, units.shares)
        if self.kl_weight is not None:  # the encoder gives a mean and a spread for each
            return VariationalAutoencoder(self.encoder(p, 2 * k), self.decoder(k, p), loss, self.kl_weight)
        encoder = Chain(self.encoder(p, k), ACTIVATIONS[self.code_activation]())
        return Autoencoder(encoder, self.decoder(k, p), loss)

    def encoder(self, p: int, outputs: int) -> Layer:
        return self._half([p, *self.hidden, outputs], InputDense)

    def decoder(self, k: int, p: int) -> Layer:
        return self._half([k, *reversed(self.hidden), p], Dense)

    def _half(self, widths: list[int], first: type[Dense]) -> Layer:
        curved = stack(widths, ACTIVATIONS[self.activation], self.dropout)
        curved.layers[0] = first(widths[0], widths[1])
        half = Shortcut(first(widths[0], widths[-1]), curved) if self.shortcut else curved
        if self.is_double:
            for layer in half.dense_layers():
                layer.W, layer.b = layer.W.astype(float), layer.b.astype(float)
        return half


def design_for(options: Any, data: Prepared) -> Design:
    p, k = data.axes.V.shape
    usual = (max(k, min(max(2 * p, 64), 256)), max(k, 64))
    hidden = usual if options.hidden is None else tuple(map(int, options.hidden))
    if 2 * sum(a * b for a, b in pairwise([p, *hidden, k])) > MAX_WEIGHTS:
        raise ValueError(
            f"hidden={hidden} needs more than {MAX_WEIGHTS:,} weights, the limit. Use narrower layers."
        )
    return Design(
        hidden, options.activation, float(options.dropout), options.start == "pca", data.Z.dtype == float
    )
