"""Tables on which a network could be worse than it should, or pass for more than it is."""

import numpy as np
import pytest

from minidr import PCA, VAE, Autoencoder

from ...helpers import load, orthonormal

IRIS = load("iris").data


@pytest.mark.parametrize("estimator", [Autoencoder, VAE])
@pytest.mark.parametrize("huge", [1e5, 1e9])
@pytest.mark.parametrize(("is_turned", "validation_fraction"), [(False, 0.1), (True, 0.1), (False, 0)])
def test_one_huge_spread_does_not_drown_the_second_code(estimator, huge, is_turned, validation_fraction):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((500, 3)) * [huge, 3, 1] @ (orthonormal(rng, 3, 3) if is_turned else np.eye(3))
    model = estimator(2, epochs=5, validation_fraction=validation_fraction).fit(X)
    assert model.reconstruction_error(X).mean() < 1.02 * PCA(2).fit(X).reconstruction_error(X).mean()
    assert model.transform(X).std(axis=0).min() > 0.5 and model.n_directions_used_ == 2


@pytest.mark.slow
def test_cross_entropy_on_measurements_keeps_both_codes():
    bce, mse = (VAE(2, loss=loss, scale="minmax").fit(IRIS) for loss in ("bce", "mse"))
    assert bce.transform(IRIS).std(axis=0).min() > 0.5
    assert bce.reconstruction_error(IRIS).mean() < 1.5 * mse.reconstruction_error(IRIS).mean()
