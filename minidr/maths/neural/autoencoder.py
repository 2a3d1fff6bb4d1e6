"""The autoencoder: what is the best k-number summary of a row, if it may be a curved function?

An encoder squeezes each row z into a code y of k numbers, and a decoder rebuilds the row from it.
Both are chains of layers, trained together to make the output o resemble a target t, usually z itself:

    y = encoder(z)        o = decoder(y)        minimise the mean of loss(o, t)

If both are linear and the loss is squared error, the best they can do is PCA's subspace. With
activations between the layers, the decoder can draw a curved surface through the rows.

    network = Autoencoder(stack([p, 16, k], Tanh), stack([k, 16, p], Tanh), mse)
    start_at_random(network, rng)

Hinton and Salakhutdinov (2006), Reducing the dimensionality of data with neural networks.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..notation import Matrix, Vector
from .layers import Chain, Dense, Dropout, Layer, Rng
from .losses import Loss


class Autoencoder:
    """The bare network. `minidr.Autoencoder` builds one of these, and trains it on a table."""

    def __init__(self, encoder: Layer, decoder: Layer, loss: Loss) -> None:
        self.encoder, self.decoder, self.loss = encoder, decoder, loss
        self.dense = encoder.dense_layers() + decoder.dense_layers()
        self.weights = gather(self.dense)

    def forward(self, Z: Matrix, T: Matrix, rng: Rng = None) -> Matrix:
        """The loss in each cell, (n, p), when rows Z are rebuilt and compared with targets T."""
        Y = self.encoder.forward(Z, rng)  # (n, k)
        O = self.decoder.forward(Y, rng)  # (n, p)
        losses, self.dO = self.loss(O, T)
        return losses

    def backward(self) -> None:
        """Give every dense layer its dW and db, for the mean of the last `forward`."""
        dY = self.decoder.backward(self.dO / self.dO.size)
        self.encoder.backward(dY)

    def gradient(self) -> Vector:
        """Every dW and db as one flat vector, in the order of `weights`."""
        return np.concatenate([part.ravel() for layer in self.dense for part in (layer.dW, layer.db)])


def stack(widths: Sequence[int], activation: type[Layer], dropout: float = 0.0) -> Chain:
    """Dense layers from each width to the next, with an activation, and any dropout, between each two."""
    layers: list[Layer] = [Dense(widths[0], widths[1])]
    for inputs, outputs in pairwise(widths[1:]):
        layers.append(activation())
        if dropout:
            layers.append(Dropout(dropout))
        layers.append(Dense(inputs, outputs))
    return Chain(*layers)


def start_at_random(network: Autoencoder, rng: np.random.Generator, gain: float = 1.0) -> None:
    """Draw weights with variance gain / inputs, so that a wide layer's sums are no larger than a narrow one's.

    Equal weights would get equal gradients, and stay equal. A gain of 2 carries a signal through ReLUs
    at full strength (He and others, 2015).
    """
    for layer in network.dense:
        limit = np.sqrt(3 * gain / len(layer.W))  # uniform on ±limit has variance limit² / 3
        layer.W[:] = rng.uniform(-limit, limit, layer.W.shape)


def gather(layers: list[Dense]) -> Vector:
    """Move every W and b into one flat vector, and leave each layer a view of its own part.

    An optimiser can then treat the network as a single point w: changing w in place changes the layers.
    """
    weights = np.concatenate([part.ravel() for layer in layers for part in (layer.W, layer.b)])
    rest = weights
    for layer in layers:
        W, layer.b, rest = np.split(rest, [layer.W.size, layer.W.size + layer.b.size])
        layer.W = W.reshape(layer.W.shape)
    return weights
