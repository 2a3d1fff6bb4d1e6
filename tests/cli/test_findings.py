"""What the report claims: seldom anything where there is nothing, and what is there where there is."""

import numpy as np
import pytest

from minidr.cli import curves, findings, wording

pytestmark = pytest.mark.filterwarnings("ignore::minidr.Note")


def table(X):
    return {f"c{j}": column for j, column in enumerate(X.T)}


def answers(X):
    return table(np.where(np.isnan(X), None, X.astype(str)))


def blocks(rng, sizes, n=300):
    """Groups of columns, each around a factor of its own."""
    return np.repeat(rng.normal(size=(n, len(sizes))), sizes, axis=1) + 0.6 * rng.normal(size=(n, sum(sizes)))


def is_curved(X):
    return curves.curvature(curves.sample_of(table(X)).Z, 1).is_curved


@pytest.mark.parametrize("has_gaps", [False, True])
def test_mca_axes_are_seldom_read_in_noise_with_rare_answers(has_gaps):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(60):
        X = rng.choice(3, (100, 8), p=[0.9, 0.08, 0.02]).astype(float)
        if has_gaps:
            X[:30, :4] = np.nan
        alarms += bool(findings.correspondences(answers(X), "impute").axes)
    assert alarms <= 6


def test_tied_axes_are_seldom_read_alone_and_distinct_ones_are():
    rng = np.random.default_rng(0)

    def read_alone(sizes):
        X = blocks(rng, sizes)
        by_pca = findings.principal_components(table(X), "drop")
        by_mca = findings.correspondences(answers(np.sign(X)), "drop")
        return range(1) in by_pca.axes, range(1) in by_mca.axes

    assert np.sum([read_alone([3, 3]) for _ in range(40)], axis=0).max() <= 4
    assert all(read_alone([7, 3]))


def test_exactly_tied_axes_are_described_together():
    kinds = np.array(list("xyz") * 20, object)
    [sentence] = wording.of_correspondences(findings.correspondences({"a": kinds, "b": kinds}, "drop"))
    assert sentence.startswith("MCA's axes 1 and 2 are too close")


@pytest.mark.parametrize("kind", ["binary", "ratings", "skewed", "linear ratings"])
def test_no_curve_is_found_where_there_is_none(kind):
    rng = np.random.default_rng(0)
    tables = {
        "binary": rng.integers(0, 2, (600, 6)),
        "ratings": rng.integers(1, 6, (600, 3)),
        "skewed": rng.lognormal(size=(600, 4)),
        "linear ratings": blocks(rng, [2, 2], 600).round().clip(-2, 2),
    }
    assert not is_curved(tables[kind])


def test_a_noisy_saddle_is_found_though_no_two_columns_correlate():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(-1, 1, (2, 600))
    assert is_curved(np.column_stack([x, y, x * y]) + 0.03 * rng.normal(size=(600, 3)))
