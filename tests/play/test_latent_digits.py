"""The two pictures are what the decoder and PCA make of the rings' places."""

import numpy as np
import pytest
from latent_digits import LatentDigits, learn
from numpy.testing import assert_allclose

from minidr import datasets


class BrieflyTrained(LatentDigits):
    steps = 10


DEMO = BrieflyTrained


def shown(demo, side):
    return demo.rings[side].get_xydata()[0], demo.images[side].get_array().data.ravel()


def test_the_decoder_draws_the_place_under_the_mouse(demo, mouse):
    start, _ = shown(demo, 0)
    view = demo.maps[0].viewLim
    target = view.min + 0.7 * view.size
    mouse.drag(demo.maps[0], view.min + 0.5 * view.size, target)
    place, picture = shown(demo, 0)
    assert_allclose(place, target, atol=view.size.max() / 300)
    *hidden, last = demo.methods[0].network.decoder.dense_layers()
    for layer in hidden:
        place = np.maximum(place @ layer.W + layer.b, 0)
    assert_allclose(picture, 1 / (1 + np.exp(-(place @ last.W + last.b))), atol=1e-5)
    X, V = datasets.load("mnist").data / 255, demo.methods[1].V
    assert_allclose(demo.places[1], (picture - X.mean(axis=0)) @ V, atol=1e-3)
    mouse.push("Reset")
    assert_allclose(shown(demo, 0)[0], start)


def test_pca_adds_two_eigenvectors_to_the_mean_even_when_dragged_off_the_map(demo, mouse):
    mouse.drag(demo.maps[1], (0, 0), (500, -500))
    place, picture = shown(demo, 1)
    assert demo.maps[1].viewLim.contains(*place) and place[0] > 3 and place[1] < -3
    X, V = datasets.load("mnist").data / 255, demo.methods[1].V
    assert_allclose(picture, X.mean(axis=0) + V @ place, atol=1e-4)
    Z = X - X.mean(axis=0)
    stretched = Z.T @ (Z @ V)
    assert_allclose(stretched / np.linalg.norm(stretched, axis=0), V, atol=1e-4)


@pytest.mark.slow
def test_the_trained_decoder_draws_recognisable_digits():
    X, digits, (network, _) = learn(LatentDigits.steps)
    means = np.array([X[digits == digit].mean(axis=0) for digit in range(10)])
    for digit in (0, 1, 6):
        picture = network.decode(np.median(network.encode(X[digits == digit]), axis=0))
        assert np.linalg.norm(means - picture, axis=1).argmin() == digit
