"""The autoencoder: what is the best k-number summary of a row, if it may be a curved function?

An encoder squeezes each row into a code of k numbers, and a decoder rebuilds the row from it.
Both are networks (layers.py), trained together (training.py) to make the rebuilding good:

    y = encoder(z)        o = decoder(y)        minimise the mean of loss(o, z)

If both are linear and the loss is squared error, the best they can do is PCA's subspace V. A
network from a random start spends most of its training on getting that far, and on small tables
often stops short. So we can start there, and let the networks f and g learn only the curvature:

    y = zV + f(z)         o = yVᵀ + g(y)        with the last layers of f and g at zero

Hinton and Salakhutdinov (2006), Reducing the dimensionality of data with neural networks.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector
from ..numerics.spectrum import Axes
from .layers import ACTIVATIONS, Chain, Dense, Dropout, Layer, Sum
from .losses import Loss


class Network:
    """An encoder, a decoder and the loss between them."""

    def __init__(self, encoder: Layer, decoder: Layer, loss: Loss, noise: float = 0.0) -> None:
        self.encoder, self.decoder, self.loss, self.noise = encoder, decoder, loss, noise
        self.dense = encoder.dense_layers() + decoder.dense_layers()
        self.weights, self.gradient = gather(self.dense)

    def forward(self, Z: Matrix, T: Matrix, rng: np.random.Generator, training: bool) -> Matrix:
        """The loss in each cell, (n, p), when rows Z are rebuilt and compared with targets T."""
        if self.noise:  # a denoising autoencoder sees spoiled rows, and must return clean ones
            Z = Z + self.noise * rng.standard_normal(Z.shape, np.float32)
        dropout_rng = rng if training else None
        Y = self.code(self.encoder.forward(Z, dropout_rng), rng)
        losses, self.dO = self.loss(self.decoder.forward(Y, dropout_rng), T)
        return losses

    def backward(self) -> None:
        """Fill `gradient` with the derivative of the mean of the last `forward`."""
        dY = self.decoder.backward(self.dO / self.dO.size)
        self.encoder.backward(self.code_backward(dY))

    def code(self, H: Matrix, rng: np.random.Generator) -> Matrix:
        """The encoder's output H is the code itself. This is the step that vae.py changes."""
        return H

    def code_backward(self, dY: Matrix) -> Matrix:
        return dY


class Design(NamedTuple):
    hidden: tuple[int, ...]  # the encoder's widths; the decoder mirrors them
    activation: str
    dropout: float
    shortcut: bool  # whether a linear map runs beside each network


def encoder(p: int, outputs: int, design: Design) -> Layer:
    """p → hidden → outputs."""
    return _half([p, *design.hidden, outputs], design, is_first=True)


def decoder(k: int, p: int, design: Design) -> Layer:
    """k → hidden, reversed → p."""
    return _half([k, *reversed(design.hidden), p], design, is_first=False)


def _half(widths: list[int], design: Design, is_first: bool) -> Layer:
    layers: list[Layer] = []
    for inputs, outputs in pairwise(widths):
        if layers:  # between two dense layers
            layers.append(ACTIVATIONS[design.activation]())
            layers += [Dropout(design.dropout)] if design.dropout else []
        layers.append(Dense(inputs, outputs, is_first and not layers))
    if design.shortcut:
        return Sum(Dense(widths[0], widths[-1], is_first), Chain(*layers))
    return Chain(*layers)


def gather(layers: list[Dense], dtype: type = np.float32) -> tuple[Vector, Vector]:
    """Make every W and b a view of one flat vector, and every dW and db a view of another.

    An optimiser then updates the whole network in a few operations, however many layers it has.
    """
    weights: Vector = np.concatenate([a.ravel() for layer in layers for a in (layer.W, layer.b)], dtype=dtype)
    gradient = np.zeros_like(weights)
    start = 0
    for layer in layers:
        shape, middle = layer.W.shape, start + layer.W.size
        end = middle + layer.b.size
        layer.W, layer.dW = weights[start:middle].reshape(shape), gradient[start:middle].reshape(shape)
        layer.b, layer.db = weights[middle:end], gradient[middle:end]
        start = end
    return weights, gradient


def start_at_random(network: Network, rng: np.random.Generator, gain: float) -> None:
    """Draw weights with variance gain / inputs, so that a wide layer's sums are no larger than a narrow one's.

    A gain of 2 carries a signal through ReLUs at full strength (He and others, 2015).
    """
    for layer in network.dense:
        limit = np.sqrt(3 * gain / len(layer.W))  # uniform on ±limit has variance limit² / 3
        layer.W[:] = rng.uniform(-limit, limit, layer.W.shape)
        layer.b[:] = 0


class Affine(NamedTuple):
    """x ↦ xW + b."""

    W: Matrix
    b: Vector | float


def start_at(network: Network, encode: Affine, decode: Affine) -> None:
    """Make a network with shortcuts compute exactly these two maps, by silencing f and g."""
    for half, linear in ((network.encoder, encode), (network.decoder, decode)):
        shortcut, *_, last = half.dense_layers()
        shortcut.W[:], shortcut.b[:] = linear
        last.W[:], last.b[:] = 0, 0


def pca_maps(axes: Axes) -> tuple[Affine, Affine]:
    """y = zV / s and o = s yVᵀ. The one number s gives the codes the unit size that networks learn best on."""
    s = np.sqrt(axes.variances.mean()) or 1.0
    return Affine(axes.V / s, 0.0), Affine(s * axes.V.T, 0.0)
