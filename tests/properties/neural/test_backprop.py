"""Every hand-written gradient agrees with finite differences, and every forward pass with its formula."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.neural import layers, losses, vae
from minidr.maths.neural.autoencoder import Autoencoder
from minidr.maths.neural.layers import ACTIVATIONS, Chain, Dense, Dropout, Noise
from minidr.maths.neural.losses import LOSSES, masked
from minidr.maths.neural.pca_start import Shortcut
from minidr.models.neural.assembly import Design

from ...helpers import close, finite_differences, rngs

FORMULAS = {
    "relu": lambda x: x * (x > 0),
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "linear": lambda x: x,
}
LAYERS = {
    **ACTIVATIONS,
    "dense": lambda: Dense(3, 2),
    "dropout": lambda: Dropout(0.3),
    "chain": lambda: Chain(Dense(3, 4), layers.Tanh(), Dense(4, 2)),
    "shortcut": lambda: Shortcut(Dense(3, 3), Chain(Dense(3, 3), layers.Sigmoid())),
}


def randomise(dense_layers, rng):
    """Random weights in float64, which finite differences need."""
    for layer in dense_layers:
        layer.W, layer.b = (0.5 * rng.standard_normal(part.shape) for part in (layer.W, layer.b))


@pytest.mark.parametrize("name", FORMULAS)
def test_activations_follow_their_formulas(name):
    x = np.linspace(-30, 30, 241)[None]
    close(ACTIVATIONS[name]().forward(x), FORMULAS[name](x), 1e-12)


@given(rngs)
def test_a_dense_layer_is_an_affine_map_and_a_shortcut_adds_two(rng):
    f, g, X = Dense(3, 2), Dense(3, 2), rng.standard_normal((4, 3))
    randomise([f, g], rng)
    close(Shortcut(f, g).forward(X), X @ (f.W + g.W) + f.b + g.b)


@pytest.mark.parametrize("name", LAYERS)
@given(rng=rngs)
def test_each_layer_matches_finite_differences(name, rng):
    layer, X = LAYERS[name](), rng.standard_normal((5, 3))
    X += 0.01 * np.sign(X)  # clear of ReLU's corner
    randomise(layer.dense_layers(), rng)
    dY = rng.standard_normal(layer.forward(X).shape)

    def loss():
        return np.sum(dY * layer.forward(X, np.random.default_rng(0)))

    loss()
    close(layer.backward(dY), finite_differences(loss, X), 1e-7)
    for dense in layer.dense_layers():
        close(dense.dW, finite_differences(loss, dense.W), 1e-7)
        close(dense.db, finite_differences(loss, dense.b), 1e-7)


def test_dropout_keeps_the_mean_in_training_and_does_nothing_otherwise():
    X, layer = np.ones((400, 500)), Dropout(0.2)
    Y = Chain(layer).forward(X, np.random.default_rng(0))
    close([np.mean(Y == 0), Y.mean(), Y.max()], [0.2, 1, 1 / 0.8], 0.003)
    close([layer.forward(X), layer.backward(X)], [X, X], 0)


@given(rngs)
def test_losses_follow_their_formulas(rng):
    O, T = 2 * rng.standard_normal((6, 4)), rng.random((6, 4))
    E, q = O - T, 1 / (1 + np.exp(-O))
    cos = np.sum(O * T, axis=1) / np.linalg.norm(O, axis=1) / np.linalg.norm(T, axis=1)
    close(LOSSES["mse"](O, T)[0], E**2)
    close(LOSSES["mae"](O, T)[0], np.abs(E))
    close(LOSSES["huber"](O, T)[0], np.where(np.abs(E) < 1, E**2 / 2, np.abs(E) - 0.5))
    close(LOSSES["bce"](O, T)[0], -T * np.log(q) - (1 - T) * np.log(1 - q))
    close(LOSSES["cosine"](O, T)[0].mean(axis=1), 1 - cos)


def test_losses_stay_finite_at_the_extremes():
    close(losses.bce(np.array([[1e4, -1e4]]), np.array([[0.0, 0.0]]))[0], [[1e4, 0]])
    close(losses.cosine(np.zeros((1, 2)), np.zeros((1, 2))), [[[1, 1]], [[0, 0]]])


@pytest.mark.parametrize("name", LOSSES)
@given(rng=rngs, has_gaps=st.booleans())
def test_each_loss_matches_finite_differences(name, rng, has_gaps):
    T = rng.uniform(0.1, 1, (5, 4))
    O = T + rng.choice([-1, 1], T.shape) * rng.uniform(0.01, 2, T.shape)
    T[0, :2] = np.nan if has_gaps else 0.5
    loss = masked(LOSSES[name]) if has_gaps else LOSSES[name]
    close(loss(O, T)[1], finite_differences(lambda: loss(O, T)[0].sum(), O), 1e-6)


@pytest.mark.parametrize("name", LOSSES)
def test_a_masked_loss_is_the_loss_of_the_known_cells(name):
    O, T = np.array([[0.3, 9.0, -2.0]]), np.array([[0.9, np.nan, 0.2]])
    (values, _), (known, _) = masked(LOSSES[name])(O, T), LOSSES[name](O[:, ::2], T[:, ::2])
    close(values, [[known[0, 0], known[0, 0] if name == "cosine" else 0, known[0, 1]]])


designs = st.builds(
    Design,
    st.lists(st.integers(2, 4), max_size=2).map(tuple),
    st.sampled_from(list(ACTIVATIONS)),
    st.sampled_from([0, 0.3]),
    st.booleans(),
)


@given(rngs, designs, st.sampled_from(list(LOSSES)), st.sampled_from([0, 0.5]), st.booleans())
def test_whole_random_networks_match_finite_differences(rng, design, loss, noise, is_variational):
    encoder = Chain(Noise(noise), design.encoder(4, 4 if is_variational else 2))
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
    assert [type(layer) for layer in encoder.layers] == [Dense, layers.Tanh, Dropout] * 2 + [Dense]
    shapes = [layer.W.shape for layer in encoder.dense_layers() + decoder.dense_layers()]
    assert shapes == [(7, 5), (5, 3), (3, 2), (2, 3), (3, 5), (5, 7)]


def test_noise_has_its_stated_size_in_training_and_does_nothing_otherwise():
    X = np.ones((20_000, 2))
    Y = Noise(0.3).forward(X, np.random.default_rng(0))
    close([Y.mean(), Y.std()], [1, 0.3], 0.005)
    close(Noise(0.3).forward(X), X, 0)


@given(rngs)
def test_the_kl_term_is_the_mean_log_ratio_of_the_two_densities(rng):
    decoder = Dense(2, 4)  # all zeros, so that it rebuilds zeros without error
    network = vae.VariationalAutoencoder(Chain(), decoder, losses.mse, kl_weight=3)
    mu, log_variance = rng.uniform(-1, 1, (2, 2))
    H = np.tile([*mu, *log_variance], (100_000, 1))
    kl, Y = network.forward(H, 0 * H, rng)[0].sum() / 3, decoder.X
    close([Y.mean(axis=0), Y.var(axis=0)], [mu, np.exp(log_variance)], 0.03, size=1)
    log_ratio = (Y**2 - (Y - mu) ** 2 / np.exp(log_variance) - log_variance).sum(axis=1) / 2
    close(kl, log_ratio.mean(), 0.04, size=1)


@pytest.mark.parametrize("half", ["encoder", "decoder"])
@pytest.mark.parametrize("is_variational", [False, True])
def test_dropout_reaches_both_halves_of_either_network(half, is_variational):
    def network(rate):
        design = Design((50,), "tanh", 0, False)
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
    encoder = Chain(Noise(0.1), design.encoder(3, 4))
    network = vae.VariationalAutoencoder(encoder, design.decoder(2, 3), LOSSES[loss], 1.0)
    assert network.forward(Z, Z, np.random.default_rng(0)).dtype == np.float32
    network.backward()
    assert network.weights.dtype == network.gradient().dtype == np.float32
