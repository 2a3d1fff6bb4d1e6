"""What a network says about itself is true, and it fills and scores rows without special options."""

import numpy as np
import pytest

from minidr import PCA, VAE, Autoencoder, diagnose, train_test_split

from ...helpers import close, load, matrix

ATHLETES = load("athletes")
TESTS = load("holzinger_swineford").data


def noisy_plane(n, seed=0):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, 2)) @ np.random.default_rng(0).standard_normal(
        (2, 12)
    ) + rng.standard_normal((n, 12))


def said(model):
    return " ".join(model.summary().lines)


def test_with_a_chosen_learning_rate_the_best_epoch_is_kept():
    train, test = train_test_split(TESTS)
    model = Autoencoder(3, scale="standard", learning_rate=0.002).fit(train)
    curve = model.history_["validation_loss"]
    assert model.best_epoch_ == np.argmin(curve) + 1 < len(curve) / 2
    pca = PCA(3, scale="standard").fit(train)
    assert model.reconstruction_error(test).mean() < 1.05 * pca.reconstruction_error(test).mean()


@pytest.mark.parametrize("options", [{"epochs": 9}, {"epochs": 9, "learning_rate": 0.01}, {"patience": 2}])
def test_the_history_describes_the_weights_that_were_kept(options):
    model = Autoencoder(**options).fit(noisy_plane(100))
    close(model.history_["validation_loss"][model.best_epoch_ - 1], model.validation_error_, 1e-5)


def test_the_history_runs_on_through_the_second_round():
    X = noisy_plane(100)
    model = Autoencoder(noise=0).fit(X)
    loss, validation = model.history_["loss"], model.history_["validation_loss"]
    assert model.best_epoch_ == len(loss) > len(validation) and f"at epoch {len(validation)}." in said(model)
    close([loss[-1], validation[-1]], [model.reconstruction_error(X).mean(), model.validation_error_], 0.01)


def test_copies_of_a_row_do_not_leak_into_validation():
    model = Autoencoder().fit(noisy_plane(40).repeat(10, axis=0))
    assert model.validation_error_ > model.pca_error_ and "40 validation rows" in said(model)
    assert diagnose(model, noisy_plane(500, seed=1)).unusual.mean() < 0.1


def test_a_row_that_is_too_common_to_spare_is_never_held_out():
    X = np.vstack([np.zeros((90, 12)), noisy_plane(10)])
    assert all(
        "on 2 validation rows" in said(Autoencoder(epochs=0, random_state=s).fit(X)) for s in range(20)
    )


def test_a_verdict_needs_two_standard_errors_and_enough_rows():
    t = np.random.default_rng(0).uniform(-1, 1, 600)
    curve = np.column_stack([t, t**2, np.sin(3 * t)])
    assert "lower than PCA's" in said(Autoencoder(1, epochs=30).fit(curve))
    assert "too few rows to tell" in said(Autoencoder(1, epochs=200).fit(curve[:50]))
    assert "worse than PCA" in said(Autoencoder(start="random", epochs=1).fit(noisy_plane(600)))
    assert "too few rows to tell" in said(Autoencoder(epochs=1).fit(noisy_plane(200)))
    no_validation = said(Autoencoder(1, epochs=30, validation_fraction=0).fit(curve))
    assert "the training rows" in no_validation and "standard error" not in no_validation


@pytest.mark.slow
def test_on_a_plane_the_summary_never_says_that_the_network_is_better():
    assert not any("lower than" in said(Autoencoder().fit(noisy_plane(150, seed))) for seed in range(5))


def test_missing_values_do_not_handicap_pca_in_that_comparison():
    """On a plane with normal noise, the best that any model can do is PCA."""
    X = noisy_plane(2000)
    X[np.random.default_rng(1).random(X.shape) < 0.3] = np.nan
    model = Autoencoder(missing="mask", epochs=10).fit(X)
    assert model.validation_error_ > 0.99 * model.pca_error_


def test_the_summary_shows_the_categories():
    model = Autoencoder(epochs=1).fit(ATHLETES.data | ATHLETES.labels)
    close(model.summary()["Coordinates"]["Code2"], model.category_coordinates_[:, 1], 0)


@pytest.mark.parametrize(
    ("estimator", "missing"), [(Autoencoder, "mask"), (Autoencoder, "error"), (VAE, "impute")]
)
@pytest.mark.slow
def test_fill_beats_the_means_and_spoils_no_column_whatever_its_units(estimator, missing):
    X = matrix(ATHLETES.data) * np.logspace(-3, 4, 11)
    is_hidden = np.random.default_rng(0).random(X.shape) < 0.15
    gappy = np.where(is_hidden, np.nan, X)
    filled = estimator(missing=missing).fit(X if missing == "error" else gappy).fill(gappy)
    close(filled[~is_hidden], X[~is_hidden], 0)
    own, means = (
        (((G - X) / X.std(axis=0)) ** 2 * is_hidden).sum(axis=0) for G in (filled, np.nanmean(gappy, axis=0))
    )
    assert own.sum() < means.sum() and np.all(own < 1.5 * means)


def test_the_score_is_minus_the_mean_error_of_the_rows_that_have_one():
    X, weights = noisy_plane(30), np.arange(30)
    X[3, 0] = np.nan
    model = Autoencoder(epochs=1, missing="drop").fit(X)
    errors = np.delete(model.reconstruction_error(X), 3)
    close(model.score(X), -errors.mean())
    close(model.score(X, sample_weight=weights), -np.average(errors, weights=np.delete(weights, 3)))


def test_too_many_rows_for_so_many_categories_are_refused():
    codes = np.arange(200_000)
    with pytest.raises(ValueError, match="200,000 rows and 4,000 categories"):
        Autoencoder(categorical=["a", "b"]).fit({"a": codes % 2000, "b": codes // 100})
