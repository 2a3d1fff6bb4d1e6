"""Losses: how far is a network's output O from its target T, and which way is downhill?

Each function returns two (n, p) arrays: every cell's loss, and the gradient of their sum with
respect to O. `Autoencoder.backward` divides by the number of cells, to get the gradient of their mean.
With the error e = o − t:

    loss       value                          slope           fits
    mse        e²                             2e              the mean
    mae        |e|                            sign e          the median, so outliers pull less
    huber      e²/2 within ±1, then linear    e, clipped      something between the two
    bce        −t log q − (1−t) log(1−q)      q − t           a probability, q = sigmoid(o)
    cosine     1 − cos(angle between rows)    see below       a row's direction, not its length

Goodfellow, Bengio and Courville (2016), Deep Learning, section 6.2.
"""

from collections.abc import Callable

import numpy as np

from ..notation import Matrix
from .layers import sigmoid

Loss = Callable[[Matrix, Matrix], tuple[Matrix, Matrix]]


def mse(O: Matrix, T: Matrix) -> tuple[Matrix, Matrix]:
    """For the mean squared error."""
    E = O - T
    return E * E, 2 * E


def mae(O: Matrix, T: Matrix) -> tuple[Matrix, Matrix]:
    """For the mean absolute error."""
    E = O - T
    return np.abs(E), np.sign(E)


def huber(O: Matrix, T: Matrix) -> tuple[Matrix, Matrix]:
    """Huber's loss: squared for small errors, and absolute for large ones."""
    E = O - T
    slope = np.clip(E, -1, 1)
    return slope * (E - slope / 2), slope


def bce(O: Matrix, T: Matrix) -> tuple[Matrix, Matrix]:
    """Binary cross-entropy. In terms of o it is log(1 + eᵒ) − to, here in a form that cannot overflow."""
    softplus = np.maximum(O, 0) + np.log(1 + np.exp(-np.abs(O)))
    return softplus - T * O, sigmoid(O) - T


def cosine(O: Matrix, T: Matrix) -> tuple[Matrix, Matrix]:
    """With unit rows ô and t̂, ∂cos/∂o = (t̂ − cos · ô) / ‖o‖. Every cell carries its row's loss."""
    length_O = np.sqrt((O * O).sum(axis=1, keepdims=True) + 1e-12)  # never quite 0, so that we can divide
    length_T = np.sqrt((T * T).sum(axis=1, keepdims=True) + 1e-12)
    unit_O, unit_T = O / length_O, T / length_T
    cos = (unit_O * unit_T).sum(axis=1, keepdims=True)
    d_cos = (unit_T - cos * unit_O) / length_O
    p = O.shape[1]  # the sum counts each row's loss p times
    return np.broadcast_to(1 - cos, O.shape), -p * d_cos


def masked(loss: Loss) -> Loss:
    """The same loss over the known cells alone. Where T is NaN there is no error and no gradient."""

    def on_known_cells(O: Matrix, T: Matrix) -> tuple[Matrix, Matrix]:
        known = ~np.isnan(T)
        values, dO = loss(O * known, np.where(known, T, 0))
        if loss is cosine:  # its cells all carry the row's loss, which already ignores the zeros
            return values, dO * known
        return values * known, dO * known

    return on_known_cells


LOSSES: dict[str, Loss] = {"mse": mse, "mae": mae, "huber": huber, "bce": bce, "cosine": cosine}
