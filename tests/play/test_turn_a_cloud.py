"""The shadow is a projection, and PCA's keeps the most variance."""

import numpy as np
from numpy.testing import assert_allclose
from turn_a_cloud import TurnACloud, on_screen

from .helpers import numbers

DEMO = TurnACloud


def best(X):
    squares = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2
    return 100 * squares[:2].sum() / squares.sum()


def test_any_turn_shows_the_variance_of_a_projection_and_none_beats_pca(demo, mouse):
    start, seen = demo.shadow.get_xydata().copy(), []
    for ax in [demo.room, demo.floor] * 5:
        mouse.drag(ax, (0, 0), (0, 0), (2, 1), (-30, 17))  # a standstill, a move, and out of the panel
        shadow = demo.shadow.get_xydata()
        directions = np.linalg.lstsq(demo.X, shadow, rcond=None)[0]
        assert_allclose(directions.T @ directions, np.eye(2), atol=1e-9)
        seen.append(100 * np.trace(np.cov(shadow.T)) / np.trace(np.cov(demo.X.T)))
        assert_allclose([demo.bar.get_height(), *numbers([demo.kept])], seen[-1], atol=0.051)
    assert max(seen) < best(demo.X) and np.ptp(seen) > 10
    mouse.push("Reset")
    assert_allclose(demo.shadow.get_xydata(), start)


def test_the_near_side_follows_the_hand(demo, mouse):
    nearest = demo.R.T @ np.cross(*on_screen(np.eye(3)).T)
    mouse.drag(demo.room, (0, 0), (1, -2))
    moved = on_screen(demo.R @ nearest)
    assert_allclose(moved / np.linalg.norm(moved), np.array([1, -2]) / 5**0.5, atol=0.02)


def test_the_button_turns_to_the_best_shadow_without_mirroring_the_cloud(demo, mouse):
    mouse.push("Turn to PCA's best")
    assert_allclose([demo.bar.get_height(), np.linalg.det(demo.R)], [best(demo.X), 1])
