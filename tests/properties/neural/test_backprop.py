"""Every hand-written gradient agrees with finite differences, and every forward pass with its formula."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.neural import autoencoder, layers, losses, vae
from minidr.maths.neural.autoencoder import Design, Network
from minidr.maths.neural.layers import ACTIVATIONS, Chain, Dense, Dropout, Sum
from minidr.maths.neural.losses import LOSSES, masked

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
    "sum": lambda: Sum(Dense(3, 3), Chain(Dense(3, 3), layers.Sigmoid())),
}


def randomise(dense_layers, rng):
    """Random weights in float64, which finite differences need."""
    weights, gradient = autoencoder.gather(dense_layers, float)
    weights[:] = 0.5 * rng.standard_normal(len(weights))
    return weights, gradient


@pytest.mark.parametrize("name", FORMULAS)
def test_activations_follow_their_formulas(name):
    x = np.linspace(-30, 30, 241)[None]
    close(ACTIVATIONS[name]().forward(x), FORMULAS[name](x), 1e-12)


@given(rngs)
def test_a_dense_layer_is_an_affine_map_and_a_sum_adds_two(rng):
    f, g, X = Dense(3, 2), Dense(3, 2), rng.standard_normal((4, 3))
    randomise([f, g], rng)
    close(Sum(f, g).forward(X), X @ (f.W + g.W) + f.b + g.b)


@pytest.mark.parametrize("name", LAYERS)
@given(rng=rngs)
def test_each_layer_matches_finite_differences(name, rng):
    layer, X = LAYERS[name](), rng.standard_normal((5, 3))
    X += 0.01 * np.sign(X)  # clear of ReLU's corner
    weights, gradient = randomise(layer.dense_layers() or [Dense(1, 1)], rng)
    dY = rng.standard_normal(layer.forward(X).shape)

    def loss():
        return np.sum(dY * layer.forward(X, np.random.default_rng(0)))

    loss()
    close(layer.backward(dY), finite_differences(loss, X), 1e-7)
    close(gradient, finite_differences(loss, weights), 1e-7)


def test_dropout_keeps_the_mean_in_training_and_does_nothing_otherwise():
    X, layer = np.ones((400, 500)), Dropout(0.2)
    Y = Sum(Chain(layer), Chain(Dropout(0.2))).forward(X, np.random.default_rng(0))
    close([np.mean(Y == 0), Y.mean(), Y.max()], [0.2**2, 2, 2 / 0.8], 0.003)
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
    decoder = autoencoder.decoder(2, 4, design)
    if is_variational:
        network = vae.VariationalNetwork(
            autoencoder.encoder(4, 4, design), decoder, LOSSES[loss], noise, kl_weight=0.7
        )
    else:
        network = Network(autoencoder.encoder(4, 2, design), decoder, LOSSES[loss], noise)
    weights, gradient = randomise(network.dense, rng)
    Z, T = rng.standard_normal((5, 4)), rng.random((5, 4))

    def mean_loss():
        return network.forward(Z, T, np.random.default_rng(0), training=True).mean()

    mean_loss()
    network.backward()
    close(gradient, finite_differences(mean_loss, weights, 1e-7), 1e-5)


def test_a_network_has_the_layers_of_its_design():
    design = Design((5, 3), "tanh", 0.5, shortcut=False)
    encoder, decoder = autoencoder.encoder(7, 2, design), autoencoder.decoder(2, 7, design)
    assert [type(layer) for layer in encoder.layers] == [Dense, layers.Tanh, Dropout] * 2 + [Dense]
    shapes = [layer.W.shape for layer in encoder.dense_layers() + decoder.dense_layers()]
    assert shapes == [(7, 5), (5, 3), (3, 2), (2, 3), (3, 5), (5, 7)]


def test_dropout_acts_only_in_training_and_noise_has_its_stated_size():
    Z, rng = np.zeros((20_000, 2)), np.random.default_rng(0)
    close(Network(Chain(Dense(2, 2)), Chain(), losses.mse).forward(Z, Z + 3, rng, True), Z + 9)
    network = Network(Sum(Dense(2, 2), Dropout(0.5)), Chain(), losses.mse)
    close([network.forward(Z + 1, Z + 1, rng, training).mean() for training in (False, True)], [0, 1])
    noisy = Network(Sum(Dense(2, 2), Chain()), Chain(), losses.mse, noise=0.3)
    close(noisy.forward(Z, Z, rng, False).mean(), 0.3**2, 0.003)


@given(rngs)
def test_the_kl_term_is_the_mean_log_ratio_of_the_two_densities(rng):
    network = vae.VariationalNetwork(Sum(Dense(4, 4), Chain()), Dense(2, 4), losses.mse, 0, kl_weight=3)
    mu, log_variance = rng.uniform(-1, 1, (2, 2))
    H = np.tile([*mu, *log_variance], (100_000, 1))
    Y = network.code(H, rng)
    close([Y.mean(axis=0), Y.var(axis=0)], [mu, np.exp(log_variance)], 0.03)
    log_ratio = (Y**2 - (Y - mu) ** 2 / np.exp(log_variance) - log_variance).sum(axis=1) / 2
    close(network.kl[0, 0], log_ratio.mean(), 0.04)
    close(network.forward(H[:1], np.zeros((1, 4)), rng, True).sum(), 3 * network.kl[0, 0])


@pytest.mark.parametrize("half", ["encoder", "decoder"])
@pytest.mark.parametrize("is_variational", [False, True])
def test_dropout_reaches_both_halves_of_either_network(half, is_variational):
    def network(rate):
        design = Design((50,), "tanh", 0, False)
        designs = {"encoder": design, "decoder": design, half: design._replace(dropout=rate)}
        halves = (
            autoencoder.encoder(3, 2 + 2 * is_variational, designs["encoder"]),
            autoencoder.decoder(2, 3, designs["decoder"]),
        )
        built = (
            vae.VariationalNetwork(*halves, losses.mse, 0, 1)
            if is_variational
            else Network(*halves, losses.mse)
        )
        built.weights[:] = 0.1 * np.random.default_rng(0).standard_normal(len(built.weights))
        return built

    def loss(rate, training):
        return (
            network(rate).forward(np.ones((4, 3)), np.ones((4, 3)), np.random.default_rng(0), training).sum()
        )

    assert loss(0.5, False) == loss(0, False) == loss(0, True) != loss(0.5, True)


def test_a_vae_can_denoise_too():
    halves = Sum(Dense(2, 2), Chain()), Sum(Dense(1, 1), Chain())
    network = vae.VariationalNetwork(*halves, losses.mse, 0.3, 1)
    network.forward(np.zeros((20_000, 2)), np.zeros((20_000, 1)), np.random.default_rng(0), True)
    close(network.mu.std(), 0.3, 0.01)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("shortcut", [False, True])
def test_training_stays_in_float32_and_computes_no_gradient_for_the_data(loss, shortcut):
    design, Z = Design((4,), "relu", 0.1, shortcut), np.ones((5, 3), np.float32)
    encoder, decoder = autoencoder.encoder(3, 4, design), autoencoder.decoder(2, 3, design)
    assert {a.dtype for d in encoder.dense_layers() for a in (d.W, d.b)} == {np.dtype(np.float32)}
    assert all(d.dW.shape == d.W.shape and d.db.shape == d.b.shape for d in encoder.dense_layers())
    network = vae.VariationalNetwork(encoder, decoder, LOSSES[loss], 0.1, 1.0)
    assert network.forward(Z, Z, np.random.default_rng(0), True).dtype == np.float32
    dZ = encoder.backward(network.code_backward(decoder.backward(network.dO)))
    assert (dZ.shape, dZ.dtype) == ((), np.float32)
