"""The autoencoder and the VAE, as users call them."""

import io
import sys
from itertools import count

import numpy as np
import pytest

from minidr import PCA, VAE, Autoencoder, Imputer
from minidr.base import progress

from ...helpers import close, load, matrix

t = np.random.default_rng(0).uniform(-1, 1, 1000)
CURVE = np.column_stack([t, t**2, np.sin(3 * t), np.cos(2 * t)])


def error_ratio(network, X, n):
    pca = PCA(network.n_components, scale=network.scale)
    return (
        network.fit(X[:n]).reconstruction_error(X[n:]).mean()
        / pca.fit(X[:n]).reconstruction_error(X[n:]).mean()
    )


@pytest.mark.slow
@pytest.mark.parametrize("unit", [1e-5, 1e5])
def test_the_default_network_follows_a_smooth_curve_in_any_units(unit):
    assert error_ratio(Autoencoder(1), unit * (CURVE + 20), 500) < 0.1


@pytest.mark.slow
def test_the_default_network_beats_pca_on_digits():
    assert error_ratio(Autoencoder(10), load("mnist").data, 4000) < 0.75


def test_the_default_network_ties_pca_on_test_scores_and_says_so():
    model = Autoencoder(6, scale="standard")
    assert error_ratio(model, matrix(load("holzinger_swineford").data), 240) <= 1.06
    assert model.best_epoch_ == len(model.history_["loss"]) > 100  # it did train, and was not rolled back
    assert "for PCA at k = 6" in " ".join(model.summary().lines) and model.n_directions_used_ == 6


def test_an_undertrained_network_is_reported_as_collapsed():
    options = {
        "start": "random",
        "epochs": 100,
        "batch_size": 301,
        "learning_rate": 0.001,
        "validation_fraction": 0,
    }
    model = Autoencoder(6, hidden=(16, 12), dropout=0.2, scale="standard", **options).fit(
        load("holzinger_swineford").data
    )
    assert "collapsed" in str(model.summary())
    assert model.history_["loss"][-1] < 0.95 * model.history_["loss"][0]
    assert len(model.history_["loss"]) == 100 and len(model.history_["validation_loss"]) == 0


@pytest.mark.parametrize(("k", "expected"), [(2, 181), (3, 194)])
def test_the_parameter_count(k, expected):
    model = Autoencoder(k, hidden=(6,), start="random", epochs=1).fit(load("athletes").data)
    assert model.n_parameters_ == model.summary()["Layers"]["parameters"].sum() == expected


@pytest.mark.parametrize("estimator", [Autoencoder, VAE])
def test_a_diverging_fit_raises(estimator):
    with pytest.raises(ValueError, match="diverged.*learning_rate"):
        estimator(1, optimizer="sgd", learning_rate=50).fit(CURVE)


@pytest.mark.slow
@pytest.mark.parametrize("loss", ["mae", "huber", "bce", "cosine"])
@pytest.mark.parametrize("start", ["pca", "random"])
def test_every_loss_learns_the_curve(loss, start):
    model = Autoencoder(2, loss=loss, start=start, scale="minmax", epochs=100).fit(CURVE)
    rebuilt, true = (
        (X - CURVE.min(axis=0)) / np.ptp(CURVE, axis=0)
        for X in (model.inverse_transform(model.transform(CURVE)), CURVE)
    )
    if loss == "cosine":
        rebuilt, true = (X / np.linalg.norm(X, axis=1, keepdims=True) for X in (rebuilt, true))
    assert np.mean((rebuilt - true) ** 2) < 0.1 * true.var(axis=0).mean()
    # Two of PCA's axes come near enough already, so the training must be seen to add something.
    assert model.best_epoch_ > 0 and model.history_["loss"][-1] < model.history_["loss"][0]


def test_cross_entropy_needs_probabilities():
    with pytest.raises(ValueError, match='scale="minmax"'):
        Autoencoder(loss="bce").fit(CURVE)


def test_a_denoising_network_cleans_better_than_a_plain_one():
    noisy = CURVE + 0.5 * np.sqrt(CURVE.var(axis=0).mean()) * np.random.default_rng(1).standard_normal(
        CURVE.shape
    )
    plain, denoising = (Autoencoder(3, noise=noise, epochs=30).fit(CURVE) for noise in (0, 0.5))
    errors = [
        np.mean((model.inverse_transform(model.transform(noisy)) - CURVE) ** 2)
        for model in (plain, denoising)
    ]
    assert errors[1] < 0.6 * errors[0]


@pytest.mark.slow
@pytest.mark.parametrize("estimator", [Autoencoder, VAE])
def test_a_masked_loss_trains_on_incomplete_rows_and_fills_them(estimator):
    truth = np.column_stack([CURVE, np.exp(t), np.abs(t)])
    is_hidden = np.arange(6) == (np.arange(1000) % 6)[:, None]  # no row is complete
    gappy = np.where(is_hidden, np.nan, truth)
    filled = estimator(2, missing="mask", epochs=60).fit(gappy).fill(gappy)
    close(filled[~is_hidden], truth[~is_hidden], 0)
    assert np.mean((filled - truth) ** 2) < 0.1 * np.mean((Imputer().fit_transform(gappy) - truth) ** 2)


def test_a_larger_beta_pulls_the_codes_in_and_samples_repeat():
    loose, tight = (
        VAE(2, beta=beta, scale="standard", start="random", epochs=60).fit(load("iris").data)
        for beta in (1, 60)
    )
    assert loose.history_["loss"][-5:].mean() < 0.9 * loose.history_["loss"][0]
    assert tight.transform(load("iris").data).var() < 0.5 * loose.transform(load("iris").data).var()
    assert np.array_equal(loose.sample(3), loose.sample(3)) and not np.array_equal(
        loose.sample(3), loose.sample(3, 1)
    )


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal_and_only_after_a_second(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "monotonic", count(step=0.3).__next__)
    Autoencoder(1, epochs=6, validation_fraction=0).fit(CURVE[:50])
    assert ("Epoch 4 of 6" in stream.getvalue()) == is_terminal and "Epoch 1 " not in stream.getvalue()
