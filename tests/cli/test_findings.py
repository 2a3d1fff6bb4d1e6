"""What the report claims: seldom anything where there is nothing, and what is there where there is."""

import numpy as np
import pytest

from minidr import parallel_analysis
from minidr.report import curves
from minidr.report.axes import find_axes
from minidr.report.rows import find_real_groups, find_unusual
from minidr.report.study import Study

pytestmark = pytest.mark.filterwarnings("ignore::minidr.Note")


def against_chance(study):
    return parallel_analysis(study.X, sample_weight=study.weights, n_draws=39)


def table(X):
    return {f"c{j}": column for j, column in enumerate(X.T)}


def answers(X):
    return table(np.where(np.isnan(X), None, X.astype(str)))


def blocks(rng, sizes, n=300):
    """Groups of columns, each around a factor of its own."""
    return np.repeat(rng.normal(size=(n, len(sizes))), sizes, axis=1) + 0.6 * rng.normal(size=(n, sum(sizes)))


def is_curved(X):
    return curves.curvature(curves.sample_of(table(X)).Z, 1).is_curved


def noise(kind, rng):
    rare = rng.choice(3, (100, 8), p=[0.9, 0.08, 0.02]).astype(float)
    skewed = rng.lognormal(size=(100, 8))
    if kind == "gaps":
        rare[:30, :4] = skewed[:30, :4] = np.nan
        return Study(table(skewed) | {f"q{name}": x for name, x in answers(rare[:, 2:6]).items()})
    if kind == "weighted":
        X = rng.normal(size=(200, 4))
        return Study(table(X), rng.lognormal(0, 0.7, 200) * (1 + 2 * (X[:, 0] > 0)))
    return Study(answers(rare) if kind == "rare answers" else table(skewed))


@pytest.mark.parametrize("kind", ["rare answers", "skewed", "gaps", "weighted"])
def test_axes_and_an_excess_of_unusual_rows_are_seldom_found_in_noise(kind):
    rng = np.random.default_rng(0)
    studies = [noise(kind, rng) for _ in range(40)]
    # At a true rate of 5%, more than 5 in 40 would happen once in 70 times.
    assert sum(against_chance(study).n_components > 0 for study in studies) <= 5
    assert sum(find_unusual(study, 1, np.arange(study.n_rows)).is_excess for study in studies) <= 5


def test_tied_axes_are_seldom_called_stable_and_distinct_ones_are():
    rng = np.random.default_rng(0)
    assert sum(find_axes(Study(table(blocks(rng, [3, 3])))).is_stable(0) for _ in range(40)) <= 5
    X = blocks(rng, [7, 3])
    assert find_axes(Study(table(X))).is_stable(0) and find_axes(Study(answers(np.sign(X)))).is_stable(0)


def test_exactly_tied_axes_are_read_together():
    kinds = np.array(list("xyz") * 20, object)
    assert find_axes(Study({"a": kinds, "b": kinds})).runs() == [range(2)]


def test_weights_decide_whether_there_is_an_axis():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    X = {"a": np.tile(x, 2), "b": np.append(x + noise, -x - noise)}  # the two halves cancel
    assert against_chance(Study(X)).n_components == 0
    assert against_chance(Study(X, np.repeat([9.0, 1.0], 200))).n_components == 1


def test_groups_are_found_but_not_the_clumps_that_categories_make():
    def groups(study, k):
        return find_real_groups(study, study.fit(k).transform(study.X), {})

    rng = np.random.default_rng(0)
    centres = np.repeat(5 * rng.normal(size=(3, 6)), [150, 100, 50], axis=0)
    assert groups(Study(table(centres + rng.normal(size=(300, 6)))), 2).sizes.tolist() == [150, 100, 50]
    unrelated = {"x": rng.normal(size=300), "kind": rng.choice(list("abcd"), 300).astype(object)}
    assert groups(Study(unrelated), 3) is None


def test_rows_that_break_the_pattern_are_an_excess_though_no_cell_is_extreme():
    X = blocks(np.random.default_rng(0), [8])
    X[:15] = [1.6, -1.6] * 4
    found = find_unusual(Study(table(X)), 1, np.arange(300))
    assert found.is_excess and found.diagnosis.unusual[:15].all()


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


def test_an_extreme_number_is_seldom_found_in_normal_noise():
    rng = np.random.default_rng(0)
    studies = [Study(table(rng.normal(size=(100, 6)))) for _ in range(20)]
    assert sum(find_unusual(study, 1, np.arange(100)).overlooked is not None for study in studies) <= 1
