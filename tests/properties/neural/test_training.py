"""What optimisers, training and trained networks must do."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minidr import PCA, VAE, Autoencoder
from minidr.maths.neural import autoencoder, early_stopping, losses, pca_start, training, vae
from minidr.maths.neural.optimizers import SGD, Adam
from minidr.maths.pca import Components
from minidr.models.neural.assembly import Design

from ...helpers import close, orthonormal, rngs, with_covariance

few = settings(max_examples=settings().max_examples // 5)


def new_network(p, k, hidden=(), shortcut=False, dropout=0):
    design = Design(hidden, "tanh", dropout, shortcut)
    network = autoencoder.Autoencoder(design.encoder(p, k), design.decoder(k, p), losses.mse)
    autoencoder.start_at_random(network, np.random.default_rng(0), gain=2)
    return network


@given(rngs)
def test_optimisers_follow_their_textbook_rules(rng):
    gradients = rng.standard_normal((120, 4)) * [1, 100, 1e-4, 1e-8]
    sgd, adam = SGD(np.ones(4), 0.1), Adam(np.ones(4), 0.1)
    by_sgd, by_adam, velocity, m, v = np.ones(4), np.ones(4), 0, 0, 0
    for t, g in enumerate(gradients, 1):
        sgd.step(g.copy())
        adam.step(g.copy())
        velocity, m, v = 0.9 * velocity + g, 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        by_sgd = by_sgd - 0.1 * velocity
        by_adam = by_adam - 0.1 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    close(sgd.w, by_sgd)
    close(adam.w, by_adam)


def test_a_random_start_has_variance_gain_over_inputs():
    first = new_network(400, 300).dense[0]
    close([first.W.mean(), 400 * first.W.var(), np.abs(first.b).max()], [0, 2, 0], 0.01)


@given(rngs)
def test_a_pca_start_computes_exactly_pca_with_codes_of_unit_size(rng):
    V, variances, network = (
        orthonormal(rng, 5, 2),
        np.array([9.0, 3.0]),
        new_network(5, 2, (4,), shortcut=True),
    )
    network.weights[:] = rng.standard_normal(len(network.weights))
    pca_start.start_at(network, *pca_start.pca_maps(Components(np.zeros(5), variances, V)))
    Z = rng.standard_normal((6, 5))
    close(network.decoder.forward(network.encoder.forward(Z)), Z @ V @ V.T, 1e-6)
    close(
        network.encoder.forward(with_covariance(np.diag(variances), 9) @ V.T).var(axis=0, ddof=1).mean(),
        1,
        1e-6,
    )


@given(rngs)
def test_the_linear_vae_is_the_posterior_of_probabilistic_pca(rng):
    V, variances, s2 = orthonormal(rng, 5, 2), np.array([3.0, 1.2]), 0.4
    heads, decode = vae.pca_maps(Components(np.zeros(5), variances, V), s2)
    L = decode.W.T
    close(V.T @ (L @ L.T + s2 * np.eye(5)) @ V, np.diag(variances))
    posterior = np.linalg.inv(np.eye(2) + L.T @ L / s2)  # by Bayes' rule
    close(heads.W, np.hstack([L @ posterior / s2, np.zeros((5, 2))]))
    close(heads.b, [0, 0, *np.log(np.diag(posterior))])
    close([vae.noise_variance(variances, 5), vae.noise_variance(np.array([5.0]), 5)], [0.16, 0.01])


def test_an_epoch_sees_every_row_once_and_reports_their_mean_loss():
    network, Z = new_network(3, 1), np.random.default_rng(0).standard_normal((25, 3))
    expected = (network.decoder.forward(network.encoder.forward(Z)) - Z) ** 2
    standing_still = Adam(network.weights, 0.0)
    close(training.one_epoch(network, standing_still, Z, Z, 7, np.random.default_rng(0)), expected.mean())
    close(early_stopping.row_losses(network, Z, Z), expected.mean(axis=1))
    assert standing_still.t == 4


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
        ([9, 9.5, 9.5, 1, 1], 2, 0),  # never better than the start
        ([9, 8, 7.999, 7.998, 1, 1], 3, 3),  # gains too small to count as progress are still kept
        ([9, 4, 5, 5, 5, 5, 1, 1], 5, 1),  # more patience once the loss has halved
        ([9, 8, 7, 6, 5, 4, 3, 2, 1], 6, 6),  # out of epochs
    ],
)
def test_early_stopping_keeps_the_best_epoch(curve, epochs_run, best):
    network, Z = Scripted(curve), np.zeros((5, 1))
    history = early_stopping.keep_best(network, network.epochs(6), Z, Z, patience=2, long_patience=4)
    assert (history.best_epoch, network.weights[0], history.is_clear_gain) == (best, best, best > 0)
    close([history.training, history.validation], [curve[:epochs_run], curve[1 : epochs_run + 1]])


def test_a_gain_is_clear_if_it_beats_its_standard_error_or_is_huge():
    before, scatter = np.full(100, 10.0), np.tile([-1.0, 1.0], 50)  # the standard error is 0.1
    assert [early_stopping.is_clear_gain(before, before - gain + scatter) for gain in (-1, 0.25, 0.28)] == [
        False,
        False,
        True,
    ]
    assert [early_stopping.is_clear_gain(before[:2], before[:2] / fall) for fall in (4, 6)] == [False, True]


@few
@given(rngs, st.sampled_from(["adam", "sgd"]))
def test_a_linear_autoencoder_finds_pcas_subspace_and_never_beats_its_error(rng, optimizer):
    X = with_covariance(np.diag([9, 4, 1, 0.5, 0.2]), 60, rng) @ orthonormal(rng, 5, 5)
    options = {
        "hidden": (),
        "start": "random",
        "validation_fraction": 0,
        "batch_size": 60,
        "optimizer": optimizer,
    }
    pca, network = PCA(2).fit(X), Autoencoder(2, epochs=1500, learning_rate=0.02, **options).fit(X)
    directions = network.inverse_transform(np.eye(2)) - network.inverse_transform(np.zeros((1, 2)))
    close(np.linalg.svd(pca.components_ @ np.linalg.qr(directions.T)[0])[1], [1, 1], 1e-3)
    for model in (network, Autoencoder(2, epochs=20, **options).fit(X)):
        assert model.reconstruction_error(X).mean() >= pca.reconstruction_error(X).mean() - 1e-9


@few
@given(rngs, st.sampled_from([1e-6, 1, 1e6]))
def test_on_linear_data_in_any_units_the_default_network_ties_pca(rng, unit):
    X = unit * (
        rng.standard_normal((1200, 3)) @ rng.standard_normal((3, 8))
        + 0.5 * rng.standard_normal((1200, 8))
        + 30
    )
    network, pca = (
        model.fit(X[:200]).reconstruction_error(X[200:]).mean() for model in (Autoencoder(2), PCA(2))
    )
    assert network <= 1.02 * pca


@few
@given(rngs, st.sampled_from([1e-6, 1, 1e6]))
def test_a_vae_on_a_small_table_does_not_collapse_in_any_units(rng, unit):
    X = unit * (with_covariance(np.diag([9, 4, 0.2, 0.1]), 80, rng) @ orthonormal(rng, 4, 4) + 30)
    model = VAE(2, epochs=60).fit(X)
    assert np.all(model.transform(X).std(axis=0) > 0.5)
    assert model.reconstruction_error(X).mean() < 0.1 * X.var(axis=0).mean()
    close(np.log(model.sample(2000).var(axis=0).sum() / X.var(axis=0).sum()), 0, 0.5)


def test_steps_use_dropout_and_validation_does_not():
    network, Z = new_network(3, 2, (9,), dropout=0.5), np.ones((8, 3))
    calm = early_stopping.row_losses(network, Z, Z)
    assert np.ptp(calm) < 1e-12
    in_training = training.one_epoch(network, Adam(network.weights, 0.0), Z, Z, 8, np.random.default_rng(0))
    assert abs(in_training - calm[0]) > 1e-3


def test_few_validation_rows_must_show_a_larger_gain():
    before, scatter = np.full(3, 100.0), np.array([-1.0, 0, 1])  # the standard error is 1/√3
    assert [early_stopping.is_clear_gain(before, before - t / np.sqrt(3) + scatter) for t in (7.4, 7.6)] == [
        False,
        True,
    ]


def test_an_axis_weaker_than_the_noise_keeps_a_tenth_of_its_variance_as_signal():
    heads, decode = vae.pca_maps(Components(np.zeros(2), np.array([0.3, 0.0]), np.eye(2)), s2=0.5)
    close(decode.W**2, np.diag([0.03, 0]))
    close(np.exp(heads.b[2:]), [0.9, 0.9])
