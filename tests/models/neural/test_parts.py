"""The parts of a network, put together in every way that the options allow."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.neural import autoencoder, early_stopping, layers, losses, training, vae
from minidr.maths.neural.autoencoder import Autoencoder, stack
from minidr.maths.neural.economies import InPieces, InputDense
from minidr.maths.neural.layers import ACTIVATIONS, Chain, Dense, Dropout
from minidr.maths.neural.losses import LOSSES, masked
from minidr.maths.neural.optimizers import SGD, Adam
from minidr.maths.pca import Components
from minidr.networks.assembly import Design

from ...helpers import close, finite_differences, rngs

designs = st.builds(
    Design,
    st.lists(st.integers(2, 4), max_size=2).map(tuple),
    st.sampled_from(list(ACTIVATIONS)),
    st.sampled_from([0, 0.3]),
    st.booleans(),
)


def randomise(dense_layers, rng):
    """Random weights in float64, which finite differences need."""
    for layer in dense_layers:
        layer.W, layer.b = (0.5 * rng.standard_normal(part.shape) for part in (layer.W, layer.b))


@given(rngs, designs, st.sampled_from(list(LOSSES)), st.booleans())
def test_whole_random_networks_match_finite_differences(rng, design, loss, is_variational):
    encoder = design.encoder(4, 4 if is_variational else 2)
    decoder = design.decoder(2, 4)
    randomise(encoder.dense_layers() + decoder.dense_layers(), rng)
    if is_variational:
        network = vae.VariationalAutoencoder(encoder, decoder, LOSSES[loss], kl_weight=0.7)
    else:
        network = Autoencoder(encoder, decoder, LOSSES[loss])
    Z, T = rng.standard_normal((5, 4)), rng.random((5, 4))

    def mean_loss():
        return network.forward(Z, T, np.random.default_rng(0)).mean()

    mean_loss()
    network.backward()
    close(network.gradient(), finite_differences(mean_loss, network.weights, 1e-7), 1e-5)


def test_a_network_has_the_layers_of_its_design():
    design = Design((5, 3), "tanh", 0.5, shortcut=False)
    encoder, decoder = design.encoder(7, 2), design.decoder(2, 7)
    assert [type(layer) for layer in encoder.layers] == [InputDense, *[layers.Tanh, Dropout, Dense] * 2]
    shapes = [layer.W.shape for layer in encoder.dense_layers() + decoder.dense_layers()]
    assert shapes == [(7, 5), (5, 3), (3, 2), (2, 3), (3, 5), (5, 7)]


@pytest.mark.parametrize("half", ["encoder", "decoder"])
@pytest.mark.parametrize("is_variational", [False, True])
@pytest.mark.parametrize("shortcut", [False, True])
def test_dropout_reaches_both_halves_of_either_network(half, is_variational, shortcut):
    def network(rate):
        design = Design((50,), "tanh", 0, shortcut)
        designs = {"encoder": design, "decoder": design, half: design._replace(dropout=rate)}
        halves = (
            designs["encoder"].encoder(3, 2 + 2 * is_variational),
            designs["decoder"].decoder(2, 3),
        )
        built = (
            vae.VariationalAutoencoder(*halves, losses.mse, 1)
            if is_variational
            else Autoencoder(*halves, losses.mse)
        )
        built.weights[:] = 0.1 * np.random.default_rng(0).standard_normal(len(built.weights))
        return built

    def loss(rate, training):
        rng = np.random.default_rng(0) if training else None
        return network(rate).forward(np.ones((4, 3)), np.ones((4, 3)), rng).sum()

    assert loss(0.5, False) == loss(0, False) == loss(0, True) != loss(0.5, True)


@pytest.mark.parametrize("loss", LOSSES)
def test_training_stays_in_float32(loss):
    design, Z = Design((4,), "relu", 0.1, shortcut=True), np.ones((5, 3), np.float32)
    encoder = design.encoder(3, 4)
    network = vae.VariationalAutoencoder(encoder, design.decoder(2, 3), LOSSES[loss], 1.0)
    assert network.forward(Z, Z, np.random.default_rng(0)).dtype == np.float32
    network.backward()
    assert network.weights.dtype == network.gradient().dtype == np.float32


def test_losses_stay_finite_at_the_extremes():
    close(losses.bce(np.array([[1e4, -1e4]]), np.array([[0.0, 0.0]]))[0], [[1e4, 0]])
    close(losses.cosine(np.zeros((1, 2)), np.zeros((1, 2))), [[[1, 1]], [[0, 0]]])


@pytest.mark.parametrize("name", LOSSES)
def test_a_masked_loss_is_the_loss_of_the_known_cells(name):
    O, T = np.array([[0.3, 9.0, -2.0]]), np.array([[0.9, np.nan, 0.2]])
    (values, _), (known, _) = masked(LOSSES[name])(O, T), LOSSES[name](O[:, ::2], T[:, ::2])
    close(values, [[known[0, 0], known[0, 0] if name == "cosine" else 0, known[0, 1]]])


def test_activations_saturate_without_overflow():
    close(layers.sigmoid(np.array([-1e4, -30, 30, 1e4])), [0, 1 / (1 + np.exp(30)), 1, 1], 1e-12)


@pytest.mark.parametrize("kind", [SGD, Adam])
def test_the_economies_change_no_weight(kind):
    def trained(first, optimizer_for):
        rng = np.random.default_rng(0)
        Z = rng.standard_normal((60, 5), np.float32)
        encoder = Chain(first(5, 4), layers.ReLU(), Dense(4, 2))
        network = Autoencoder(encoder, stack([2, 4, 5], layers.ReLU), losses.mse)
        autoencoder.start_at_random(network, rng)
        optimizer = optimizer_for(network.weights)
        curve = list(training.train(network, optimizer, Z, Z, 15, 4, rng))
        assert curve[-1] < 0.8 * curve[0]
        return network.weights

    plain = trained(Dense, lambda w: kind(w, 0.01))
    close(trained(InputDense, lambda w: InPieces(kind, w, 0.01, size=7)), plain, 1e-6)
    close(trained(InputDense, lambda w: InPieces(kind, w, 0.01)), plain, 1e-6)


def test_momentum_that_has_died_away_never_becomes_a_slow_subnormal_float():
    optimizer = InPieces(Adam, np.zeros(1, np.float32), 0.1)
    optimizer.step(np.ones(1, np.float32))
    with np.errstate(under="raise"):
        for _ in range(1000):
            optimizer.step(np.zeros(1, np.float32))
    assert optimizer.optimizers[0].m[0] == 0


def test_the_mean_loss_covers_every_row_of_a_long_table():
    Z = np.random.default_rng(0).standard_normal((2500, 2))
    silent = Autoencoder(Dense(2, 1), Dense(1, 2), losses.mse)
    close(early_stopping.mean_loss(silent, Z, Z), (Z**2).mean())


class Scripted:
    """A stand-in for a network, whose loss after each epoch is given. Its one weight counts the epochs."""

    def __init__(self, curve):
        self.curve, self.weights = curve, np.zeros(1)

    def forward(self, Z, T):
        return np.full(T.shape, self.curve[int(self.weights[0])])

    def epochs(self, count):
        for loss in self.curve[:count]:
            self.weights += 1
            yield loss


@pytest.mark.parametrize(
    ("curve", "epochs_run", "best"),
    [
        ([9, 8, 7, 7.5, 7.5, 1, 1], 4, 2),  # two epochs without progress
        ([9, 9.5, 9.6, 9.7, 1], 3, 1),  # the start is never kept
        ([9, 8, 7, 6, 5, 4, 4.5], 6, 5),  # the last epoch is not the best
        ([9, 8, 7, 6, 5, 4, 3, 2, 1], 6, 6),  # out of epochs
    ],
)
def test_early_stopping_keeps_the_best_epoch(curve, epochs_run, best):
    network, Z = Scripted(curve), np.zeros((5, 1))
    history = early_stopping.keep_best(network, network.epochs(6), Z, Z, patience=2)
    assert (history.best_epoch, network.weights[0]) == (best, best)
    close([history.training, history.validation], [curve[:epochs_run], curve[1 : epochs_run + 1]])


def test_an_axis_weaker_than_the_noise_keeps_a_tenth_of_its_variance_as_signal():
    heads, decode = vae.pca_maps(Components(np.zeros(2), np.array([0.3, 0.0]), np.eye(2)), s2=0.5)
    close(decode.W**2, np.diag([0.03, 0]))
    close(np.exp(heads.b[2:]), [0.9, 0.9])
