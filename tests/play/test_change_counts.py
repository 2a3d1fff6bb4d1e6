"""The residuals, the inertia and the map agree with the chi-square statistic and the chi-square distance."""

import numpy as np
import pytest
from change_counts import COUNTS, LARGEST, ChangeCounts
from numpy.testing import assert_allclose

from .helpers import numbers

DEMO = ChangeCounts


def assert_shows_the_ca_of_its_counts(demo):
    N = np.reshape(numbers(demo.count_texts), (4, 3))
    rows, columns = N.any(axis=1), N.any(axis=0)
    S = np.reshape(numbers(demo.residual_texts), (4, 3))[rows][:, columns]
    F, G = demo.row_marks.get_xydata(), demo.column_marks.get_xydata()
    assert np.isnan(F[~rows]).all() and np.isnan(G[~columns]).all()
    N = N[rows][:, columns]
    expected = np.outer(N.sum(axis=1), N.sum(axis=0)) / N.sum()
    chi_square = np.sum((N - expected) ** 2 / expected)
    assert_allclose(S, (N - expected) / np.sqrt(expected * N.sum()), atol=0.0051)
    inertia, first, second, shown = numbers(demo.totals)
    assert_allclose([inertia, first + second], chi_square / N.sum(), atol=0.0011)
    assert_allclose(shown, chi_square, atol=0.051)
    for table, points in [(N, F[rows]), (N.T, G[columns])]:
        profiles = table / table.sum(axis=1, keepdims=True) / np.sqrt(table.sum(axis=0) / N.sum())
        assert_allclose(distances(points), distances(profiles), atol=1e-9)
        assert all(demo.map.viewLim.contains(*point) for point in points)


def distances(X):
    return np.linalg.norm(X[:, None] - X, axis=2)


def empty(demo, mouse, cells):
    for i, j in cells:
        mouse.click(demo.table, (j + 0.5, i + 0.5), button=3)


def test_dragging_a_count_moves_the_map_without_flipping_it(demo, mouse):
    mouse.press(demo.table, (0.5, 1.5))
    for y in np.linspace(1.5, -0.5, 26):
        before = demo.points
        mouse.move((0.5, y))
        assert np.abs(demo.points - before).max() < 0.25
    mouse.release()
    assert np.argwhere(demo.N != COUNTS).tolist() == [[1, 0]] and abs(demo.N[1, 0] - 62) <= 1
    assert_shows_the_ca_of_its_counts(demo)
    mouse.push("Reset")
    assert demo.N.tolist() == COUNTS


def test_counts_stop_at_zero_and_at_the_largest(demo, mouse):
    mouse.drag(demo.table, (0.5, 0.5), (9, 100))
    mouse.drag(demo.table, (2.5, 3.5), (-9, -100))
    assert (demo.N[0, 0], demo.N[3, 2]) == (0, LARGEST)
    assert_shows_the_ca_of_its_counts(demo)


@pytest.mark.parametrize(
    "cells, remark",
    [
        ([(2, j) for j in range(3)], "empty row or column"),
        ([(i, 1) for i in range(4)], "empty row or column"),
        ([(i, j) for i in range(4) for j in (0, 1)], "no inertia"),
    ],
    ids=["a row", "a column", "two columns"],
)
def test_zeros_leave_the_analysis_of_the_rest(demo, mouse, cells, remark):
    empty(demo, mouse, cells)
    assert_shows_the_ca_of_its_counts(demo)
    assert remark in demo.message.get_text()


def test_an_empty_table_says_so(demo, mouse):
    empty(demo, mouse, np.ndindex(4, 3))
    assert "table is empty" in demo.message.get_text() and numbers(demo.totals) == [0] * 4
