"""What optimisers, training and trained networks must do."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minidr import PCA, VAE, Autoencoder
from minidr.maths import pca
from minidr.maths.neural import autoencoder, early_stopping, losses, pca_start, training, vae
from minidr.maths.neural.layers import Chain, Dense, Dropout
from minidr.maths.neural.optimizers import Adam
from minidr.maths.pca import Components
from minidr.networks.assembly import Design

from ...helpers import close, orthonormal, rngs, with_covariance

few = settings(max_examples=settings().max_examples // 5)


def new_network(p, k, hidden=(), shortcut=False, dropout=0):
    design = Design(hidden, "tanh", dropout, shortcut)
    network = autoencoder.Autoencoder(design.encoder(p, k), design.decoder(k, p), losses.mse)
    autoencoder.start_at_random(network, np.random.default_rng(0), gain=2)
    return network


def test_a_random_start_has_variance_gain_over_inputs():
    first = new_network(400, 300).dense[0]
    close([first.W.mean(), 400 * first.W.var(), np.abs(first.b).max()], [0, 2, 0], 0.01)


@given(rngs)
def test_a_pca_start_computes_exactly_pca_with_codes_of_unit_size(rng):
    Z, network = 3 * rng.standard_normal((9, 5)) + 1, new_network(5, 2, (4,), shortcut=True)
    mean, variances, V = pca.by_svd(Z)
    network.weights[:] = rng.standard_normal(len(network.weights))
    pca_start.start_at(network, *pca_start.pca_maps(Components(mean, variances[:2], V[:, :2])))
    Y = network.encoder.forward(Z)
    close(network.decoder.forward(Y), mean + (Z - mean) @ V[:, :2] @ V[:, :2].T, 1e-6)
    close(Y.mean(axis=0), 0, 1e-6)
    close(Y.var(axis=0, ddof=1).mean(), 1, 1e-6)


@given(rngs)
def test_the_linear_vae_is_the_posterior_of_probabilistic_pca(rng):
    V, variances, s2 = orthonormal(rng, 5, 2), np.array([3.0, 1.2]), 0.4
    mean = rng.standard_normal(5)
    heads, decode = vae.pca_maps(Components(mean, variances, V), s2)
    L = decode.W.T
    close(V.T @ (L @ L.T + s2 * np.eye(5)) @ V, np.diag(variances))
    posterior = np.linalg.inv(np.eye(2) + L.T @ L / s2)  # by Bayes' rule
    close(heads.W, np.hstack([L @ posterior / s2, np.zeros((5, 2))]))
    close(mean @ heads.W + heads.b, [0, 0, *np.log(np.diag(posterior))])
    close(decode.b, mean)
    close([vae.noise_variance(variances, 0.16), vae.noise_variance(np.array([5.0, 0]), 0)], [0.16, 0.01])


def test_an_epoch_sees_every_row_once_and_reports_their_mean_loss():
    network, Z = new_network(3, 1), np.random.default_rng(0).standard_normal((25, 3))
    expected = (network.decoder.forward(network.encoder.forward(Z)) - Z) ** 2
    standing_still = Adam(network.weights, 0.0)
    close(
        next(training.train(network, standing_still, Z, Z, 1, 7, np.random.default_rng(0))), expected.mean()
    )
    close(early_stopping.mean_loss(network, Z, Z), expected.mean())
    assert standing_still.t == 4


@few
@given(rngs, st.sampled_from(["adam", "sgd"]))
def test_a_linear_autoencoder_finds_the_subspace_of_pca_and_never_beats_its_error(rng, optimizer):
    X = with_covariance(np.diag([9, 4, 1, 0.5, 0.2]), 60, rng) @ orthonormal(rng, 5, 5)
    options = {
        "hidden": (),
        "start": "random",
        "validation_fraction": 0,
        "batch_size": 60,
        "optimizer": optimizer,
    }
    linear, network = PCA(2).fit(X), Autoencoder(2, epochs=1500, learning_rate=0.02, **options).fit(X)
    directions = network.inverse_transform(np.eye(2)) - network.inverse_transform(np.zeros((1, 2)))
    close(np.linalg.svd(linear.components_ @ np.linalg.qr(directions.T)[0])[1], [1, 1], 1e-3)
    for model in (network, Autoencoder(2, epochs=20, **options).fit(X)):
        assert model.reconstruction_error(X).mean() >= linear.reconstruction_error(X).mean() - 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("start", ["pca", "random"])
@few
@given(rng=rngs, unit=st.sampled_from([1e-6, 1, 1e6]))
def test_on_linear_data_in_any_units_a_network_ties_pca_from_either_start(start, rng, unit):
    signal = rng.standard_normal((2000, 2)) * [3, 2] @ orthonormal(rng, 8, 2).T
    X = unit * (signal + 0.5 * rng.standard_normal((2000, 8)) + 30)
    network = Autoencoder(2, hidden=(8,), activation="tanh", start=start, learning_rate=0.01, epochs=60)
    error, pca_error = (m.fit(X[:1000]).reconstruction_error(X[1000:]).mean() for m in (network, PCA(2)))
    assert error <= (1.02 if start == "pca" else 1.1) * pca_error


@pytest.mark.slow
@pytest.mark.parametrize("start", ["pca", "random"])
@few
@given(rng=rngs, unit=st.sampled_from([1e-6, 1, 1e6]))
def test_a_vae_on_a_small_table_does_not_collapse_in_any_units(start, rng, unit):
    X = unit * (with_covariance(np.diag([9, 4, 0.2, 0.1]), 80, rng) @ orthonormal(rng, 4, 4) + 30)
    model = VAE(2, epochs=60) if start == "pca" else VAE(2, start=start, epochs=300, validation_fraction=0)
    assert np.all(model.fit_transform(X).std(axis=0) > 0.5)
    assert model.reconstruction_error(X).mean() < 0.1 * X.var(axis=0).mean()
    close(np.log(model.sample(2000).var(axis=0).sum() / X.var(axis=0).sum()), 0, 0.5)


def test_steps_use_dropout_and_validation_does_not():
    network, Z = new_network(3, 2, (9,), dropout=0.5), np.ones((8, 3))
    calm = early_stopping.mean_loss(network, Z, Z)
    close(early_stopping.mean_loss(network, Z[:1], Z[:1]), calm, 1e-6)
    in_training = next(
        training.train(network, Adam(network.weights, 0.0), Z, Z, 1, 8, np.random.default_rng(0))
    )
    assert abs(in_training - calm) > 1e-3


def test_dropout_keeps_the_mean_in_training_and_does_nothing_otherwise():
    X, layer = np.ones((400, 500)), Dropout(0.2)
    Y = Chain(layer).forward(X, np.random.default_rng(0))
    close([np.mean(Y == 0), Y.mean(), Y.max()], [0.2, 1, 1 / 0.8], 0.003)
    close([layer.forward(X), layer.backward(X)], [X, X], 0)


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


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_a_pca_start_gives_a_very_faint_axis_a_unit_of_its_own_and_keeps_the_others_in_proportion(unit):
    sd = unit * np.array([3, 0.1, 1e-5, 0])
    encode, decode = pca_start.pca_maps(Components(np.zeros(4), sd**2, np.eye(4)))
    typical = np.sqrt(np.mean(sd**2))
    close(sd @ encode.W, [sd[0] / typical, sd[1] / typical, 1, 0])
    close(encode.W @ decode.W, np.eye(4))


def test_the_noise_that_a_vae_allows_never_hides_a_kept_axis():
    variances = np.array([3, 0.02, 0])
    s2 = vae.noise_variance(variances, pca_error=0)
    close(s2, 0.02 / 100)
    _, decode = vae.pca_maps(Components(np.zeros(3), variances, np.eye(3)), s2)
    close(decode.W.diagonal() ** 2, [3 - s2, 0.02 - s2, 0])


@pytest.mark.parametrize(("patience", "kept"), [(None, 3), (100, 1)])
def test_the_best_epoch_is_kept_however_long_the_patience_and_without_any_the_last(patience, kept):
    network, Z = new_network(2, 1), np.zeros((4, 2))

    def worsening():
        for epoch in (1, 2, 3):
            network.dense[-1].b[:] = epoch
            yield 0.0

    assert early_stopping.keep_best(network, worsening(), Z, Z, patience).best_epoch == kept
    close(network.dense[-1].b, [kept, kept])


def test_by_default_a_random_start_keeps_the_size_of_a_layers_inputs():
    network = new_network(400, 100)
    autoencoder.start_at_random(network, np.random.default_rng(0))
    close((network.dense[0].W ** 2).sum(axis=0).mean(), 1, 0.02)
