"""Put a network's two halves together from the options, and choose the widths that were left open."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..maths.neural.autoencoder import Autoencoder, stack
from ..maths.neural.economies import InputDense
from ..maths.neural.layers import ACTIVATIONS, Chain, Dense, Layer
from ..maths.neural.losses import Loss
from ..maths.neural.pca_start import Shortcut
from ..maths.neural.vae import VariationalAutoencoder

MAX_WEIGHTS = 200_000_000
WIDE = 100  # with more columns than this, the gradient of the data is worth skipping


class Design(NamedTuple):
    hidden: tuple[int, ...]  # the encoder's widths; the decoder mirrors them
    activation: str
    dropout: float
    shortcut: bool  # whether a linear map runs beside each half
    is_double: bool = False  # whether the weights are float64
    code_activation: str = "linear"
    kl_weight: float | None = None  # None unless it is a VAE

    def network(self, p: int, k: int, loss: Loss) -> Autoencoder:
        """An untrained network, for p coded columns and k latent variables."""
        if self.kl_weight is not None:  # the encoder gives a mean and a spread for each
            return VariationalAutoencoder(self.encoder(p, 2 * k), self.decoder(k, p), loss, self.kl_weight)
        encoder = Chain(self.encoder(p, k), ACTIVATIONS[self.code_activation]())
        return Autoencoder(encoder, self.decoder(k, p), loss)

    def encoder(self, p: int, outputs: int) -> Layer:
        return self._half([p, *self.hidden, outputs], InputDense if p > WIDE else Dense)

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


def hidden_widths(hidden: Sequence[int] | None, p: int, k: int) -> tuple[int, ...]:
    usual = (max(k, min(max(2 * p, 64), 256)), max(k, 64))
    widths = usual if hidden is None else tuple(map(int, hidden))
    if 2 * sum(a * b for a, b in pairwise([p, *widths, k])) > MAX_WEIGHTS:
        raise ValueError(
            f"hidden={widths} needs more than {MAX_WEIGHTS:,} weights, the limit. Use narrower layers."
        )
    return widths
