"""What must be true of an autoencoder with no activation: it can equal PCA, and cannot beat it.

The network rebuilds Z as ZAB, where the encoder A is (p, k) and the decoder B is (k, p).
Baldi and Hornik (1989) found all the places where its gradient is zero.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths import pca
from minidr.maths.neural.autoencoder import Autoencoder
from minidr.maths.neural.layers import Chain, Dense
from minidr.maths.neural.losses import mse

from ..helpers import close
from .drawn import tables, whole_numbers


def loss_and_gradient(X, A, B):
    """On the centred table. The loss is in units of variance, to be compared with PCA's eigenvalues."""
    Z, encoder, decoder = X - X.mean(axis=0), Dense(*A.shape), Dense(*B.shape)
    encoder.W, decoder.W = A.copy(), B.copy()
    encoder.b, decoder.b = np.zeros(A.shape[1]), np.zeros(B.shape[1])
    network = Autoencoder(Chain(encoder), Chain(decoder), mse)
    loss = network.forward(Z, Z).sum() / (len(X) - 1)
    network.backward()
    return loss, network.gradient()


@given(tables, st.integers(1, 2))
def test_with_the_axes_of_pca_for_weights_the_loss_is_the_discarded_variance(X, k):
    _, variances, V = pca.by_eigh(X)
    loss, _ = loss_and_gradient(X, V[:, :k], V[:, :k].T)
    close(loss, variances[k:].sum(), size=variances.sum())


@given(tables, st.integers(1, 2), st.data())
def test_no_weights_do_better_than_pca(X, k, data):
    """Rivals are drawn near PCA's weights too, where a better one would be."""
    _, variances, V = pca.by_eigh(X)
    dA, dB = data.draw(whole_numbers([2, len(V), k]), label="nudges")
    for distance in (0.001, 0.1, 10):
        loss, _ = loss_and_gradient(X, V[:, :k] + distance * dA, (V[:, :k] + distance * dB).T)
        assert loss >= variances[k:].sum() - 1e-9


@given(tables, whole_numbers([2, 2], -3, 3).filter(lambda M: np.linalg.matrix_rank(M) == 2))
def test_mixing_the_codes_changes_no_loss_so_a_network_finds_the_plane_but_not_the_axes(X, M):
    _, variances, V = pca.by_eigh(X)
    loss, _ = loss_and_gradient(X, V[:, :2] @ M, np.linalg.inv(M) @ V[:, :2].T)
    close(loss, variances[2:].sum(), size=variances.sum())


@given(tables)
def test_the_gradient_is_zero_on_every_axis_of_pca_and_not_only_on_the_best(X):
    _, variances, V = pca.by_eigh(X)
    for v in V.T:
        _, gradient = loss_and_gradient(X, v[:, None], v[None, :])
        close(gradient, 0, size=variances.sum())
