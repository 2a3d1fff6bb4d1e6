"""The PCA start: why should a network spend its training on what PCA gives in one step?

From random weights, most of the training goes into finding PCA's subspace V, and on a small table it
often stops short. So put a linear shortcut beside each half, set the shortcuts to PCA, and let the
networks f and g learn only the curvature:

    y = (z − mean)V + f(z)        o = mean + yVᵀ + g(y)

The last layers of f and g start at zero, so before any training the autoencoder is exactly PCA.

He, Zhang, Ren and Sun (2016), Deep residual learning for image recognition, for the shortcuts.
"""

from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector
from ..pca import Components
from .autoencoder import Autoencoder
from .layers import Dense, Layer, Rng


class Shortcut(Layer):
    """Y = linear(X) + curved(X). Both receive dY, and their gradients add."""

    def __init__(self, linear: Dense, curved: Layer) -> None:
        self.linear, self.curved = linear, curved

    def forward(self, X: Matrix, rng: Rng = None) -> Matrix:
        return self.linear.forward(X) + self.curved.forward(X, rng)

    def backward(self, dY: Matrix) -> Matrix:
        return self.linear.backward(dY) + self.curved.backward(dY)

    def dense_layers(self) -> list[Dense]:
        return [self.linear, *self.curved.dense_layers()]


class Affine(NamedTuple):
    """x ↦ xW + b."""

    W: Matrix
    b: Vector


def pca_maps(pca: Components) -> tuple[Affine, Affine]:
    """PCA's scores and reconstruction, with the codes divided by s to the unit size that networks learn best on."""
    mean, variances, V = pca
    sd, typical = np.sqrt(variances), np.sqrt(variances.mean()) or 1.0
    # Such a code would look constant, so it gets a unit of its own.
    is_tiny = (sd > 0) & (sd < typical / 1000)
    s = np.where(is_tiny, sd, typical)
    return Affine(V / s, -mean @ V / s), Affine((V * s).T, mean)


def start_at(network: Autoencoder, encode: Affine, decode: Affine) -> None:
    """Make a network whose halves are Shortcuts compute exactly these two maps, by silencing f and g."""
    for half, wanted in ((network.encoder, encode), (network.decoder, decode)):
        linear, *_, last = half.dense_layers()
        linear.W[:], linear.b[:] = wanted
        last.W[:], last.b[:] = 0, 0
