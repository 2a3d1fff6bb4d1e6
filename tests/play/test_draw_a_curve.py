"""The network does what the figure says that it will, and no drawing or setting breaks it."""

import numpy as np
import pytest
from draw_a_curve import LAST_STEP, NOISES, RATES, SIZES, STEPS_PER_TICK, DrawACurve
from numpy.testing import assert_allclose

from .helpers import numbers

DEMO = DrawACurve


def train(demo, steps):
    """The errors then shown: the network's on training and held-out points, and PCA's on the same."""
    for _ in range(steps // STEPS_PER_TICK):
        demo.tick()
    return numbers(demo.error_texts)


def test_the_decoder_settles_on_the_drawn_curve(demo, mouse):
    x = np.linspace(-1.4, 1.4, 15)
    mouse.slide("Noise", NOISES.index(0))
    mouse.drag(demo.paper, *np.column_stack([x, x**2 - 1]))
    _, held_out, pca_training, _ = train(demo, 600)
    curve = demo.curve.get_xydata()
    assert np.abs(curve[:, 1] - (curve[:, 0] ** 2 - 1)).mean() < 0.08 and np.ptp(curve[:, 0]) > 2.5
    ends = demo.residuals.get_xydata()
    assert_allclose(held_out, np.mean((ends[0::3] - ends[1::3]) ** 2), atol=5.1e-5)
    smallest = np.linalg.eigvalsh(np.cov(demo.training_dots.get_xydata().T, ddof=0))[0]
    assert_allclose(pca_training, smallest / 2, atol=5.1e-5)


def test_few_noisy_points_are_overfitted(demo, mouse):
    mouse.slide("Training points", SIZES.index(20))
    mouse.slide("Noise", NOISES.index(0.3))
    training, held_out, *_ = train(demo, 1000)
    assert len(demo.training_dots.get_xydata()) == 20 and held_out > 3 * training


def test_the_network_beats_pca_where_there_is_no_curve(demo, mouse):
    mouse.slide("Noise", NOISES.index(0.4))
    mouse.click(demo.paper, (0, 0))
    training, _, pca_training, _ = train(demo, 1000)
    assert training < 0.8 * pca_training


def test_a_diverging_rate_is_named_and_reset_recovers(demo, mouse):
    at_start = train(demo, 50)
    mouse.slide("Learning rate", RATES.index(10))
    assert np.isfinite(train(demo, 200)).all() and "Lower the learning rate" in demo.message.get_text()
    mouse.push("Reset")
    assert train(demo, 50) == at_start and demo.message.get_text() == ""
    mouse.push("New random weights")
    assert train(demo, 50)[:2] != at_start[:2]


@pytest.mark.parametrize("stroke", [[(1, 1)], [(-1, 1), (50, 1)]], ids=["a point", "a line out of the panel"])
def test_pca_is_exact_on_a_point_or_a_line(demo, mouse, stroke):
    mouse.slide("Noise", NOISES.index(0))
    mouse.slide("Width", 0)
    mouse.drag(demo.paper, *stroke)
    assert train(demo, 50)[2:] == [0, 0] and np.abs(demo.training).max() < 2
    assert ("identical" in demo.message.get_text()) == (len(stroke) == 1)


def test_training_waits_for_the_drawing_and_stops_at_the_last_step(demo, mouse):
    mouse.press(demo.paper, (0, 0))
    demo.tick()
    assert demo.optimizer.t == 0
    mouse.release()
    demo.optimizer.t = LAST_STEP - STEPS_PER_TICK
    train(demo, 100)
    assert demo.optimizer.t == LAST_STEP
