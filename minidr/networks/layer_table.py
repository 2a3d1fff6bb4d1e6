"""List a network's layers, for its summary."""

from collections.abc import Iterator

import numpy as np

from ..maths.neural.autoencoder import Autoencoder
from ..maths.neural.layers import Chain, Dense, Dropout, Layer
from ..maths.neural.pca_start import Shortcut
from ..tables.columns import Table


def layer_table(network: Autoencoder) -> Table:
    rows = [*_rows(network.encoder, "encoder"), *_rows(network.decoder, "decoder")]
    return dict(zip(("part", "layer", "parameters"), map(np.array, zip(*rows))))


def _rows(layer: Layer, part: str) -> Iterator[tuple[str, str, int]]:
    if isinstance(layer, Chain):
        for inner in layer.layers:
            yield from _rows(inner, part)
    elif isinstance(layer, Shortcut):
        yield from _rows(layer.curved, part)
        yield from _rows(layer.linear, f"{part} shortcut")
    elif isinstance(layer, Dense):
        yield part, "dense {} to {}".format(*layer.W.shape), layer.W.size + layer.b.size
    elif isinstance(layer, Dropout):
        yield part, f"dropout {layer.rate:g}", 0
    elif type(layer) is not Layer:
        yield part, type(layer).__name__.lower(), 0
