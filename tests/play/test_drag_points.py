"""The numbers and lines that follow the points are numpy's."""

import numpy as np
import pytest
from drag_points import STRETCHES, DragPoints
from numpy.testing import assert_allclose, assert_array_equal

from .helpers import numbers

DEMO = DragPoints


def assert_shows_the_pca_of(demo, C):
    V, eigenvalues, _ = np.linalg.svd(C)
    assert_allclose(numbers(demo.covariances), C.ravel(), atol=0.0051)
    assert_allclose(numbers(demo.eigenvalues[:2]), eigenvalues, atol=0.0051)
    assert_allclose(numbers(demo.eigenvalues[2:]), 100 * eigenvalues / np.trace(C), atol=0.51)
    assert_allclose(np.abs(numbers(demo.loadings)), np.abs(V * eigenvalues**0.5).ravel(), atol=0.0051)
    assert_allclose(numbers([demo.residual_variance]), eigenvalues[1], atol=0.0051)
    for line, eigenvalue in zip([demo.first_axis, demo.second_axis], eigenvalues):
        tip = line.get_xydata()[1]
        assert_allclose(C @ tip, eigenvalue * tip, atol=1e-6)
        assert_allclose(tip @ tip, 4 * eigenvalue, atol=1e-6)


def test_one_outlier_turns_the_first_axis(demo, mouse):
    X = demo.X.copy()
    assert demo.first_axis.get_xydata()[1].prod() > 0
    mouse.drag(demo.yours, X[-1], (0, 4), (-5.5, 5.5))
    mouse.move((0, 0))  # the point has been let go
    X[-1] = -5.5, 5.5
    assert_allclose(demo.points.get_xydata(), X, atol=0.04)  # a pixel
    assert_shows_the_pca_of(demo, np.cov(demo.X.T))
    assert demo.first_axis.get_xydata()[1].prod() < 0
    ends = demo.residuals.get_xydata()
    assert_allclose((ends[0::3] - ends[1::3]) @ demo.first_axis.get_xydata()[1], 0, atol=1e-9)


def test_a_unit_matters_until_the_variables_are_standardised(demo, mouse):
    mouse.slide("Stretch x by", STRETCHES.index(10))
    assert_shows_the_pca_of(demo, np.cov((demo.X * [10, 1]).T))
    assert all(demo.seen.viewLim.contains(*point) for point in demo.prepared.get_xydata())
    mouse.push("Standardise")
    assert_shows_the_pca_of(demo, np.corrcoef(demo.X.T))
    mouse.push("Reset")
    assert_shows_the_pca_of(demo, np.cov(demo.X.T))


def test_clicks_add_and_remove_points(demo, mouse):
    X = demo.X.copy()
    mouse.click(demo.yours, (5, -5), button=3)
    mouse.click(demo.seen, (1, -2))
    assert_array_equal(demo.X, X)
    mouse.click(demo.yours, (5, -5))
    mouse.click(demo.yours, X[0], button=3)
    assert_allclose(demo.X, [*X[1:], (5, -5)], atol=0.04)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_points_dragged_out_past_one_corner_are_identical_and_have_no_variance(demo, mouse, count):
    mouse.push("Remove all")
    for _ in range(count):
        mouse.drag(demo.yours, (0, 0), (50, 50))
    assert len(demo.X) == count and np.all(demo.X < 6)
    assert "no variance" in demo.message.get_text() and len(demo.first_axis.get_xydata()) == 0


def test_points_on_a_level_line_have_one_eigenvalue_even_when_standardised(demo, mouse):
    mouse.push("Remove all")
    for x in (-3, 1, 2):
        mouse.click(demo.yours, (x, 0.7))
    assert_shows_the_pca_of(demo, np.diag([demo.X[:, 0].var(ddof=1), 0]))
    mouse.push("Standardise")
    assert_shows_the_pca_of(demo, np.diag([1, 0]))


def test_a_frame_drawn_on_the_kept_backdrop_is_the_frame_drawn_afresh(demo, mouse):
    demo.canvas.draw()
    before = np.array(demo.canvas.buffer_rgba())
    mouse.drag(demo.yours, demo.X[4], (-2, 3))
    demo.canvas.draw()
    quick = np.array(demo.canvas.buffer_rgba())
    demo.figure.backdrop_scales = None
    demo.canvas.draw()
    assert np.array_equal(quick, demo.canvas.buffer_rgba()) and not np.array_equal(quick, before)
