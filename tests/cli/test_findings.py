"""What the report claims: seldom anything where there is nothing, and what is there where there is."""

import numpy as np
import pytest

from minidr.analysis.traits import restating_columns
from minidr.report.findings import Study, analyse
from minidr.report.summary import summarise
from minidr.tables.guess.labels import date_order


def table(X):
    return {f"c{j}": column for j, column in enumerate(X.T)}


def answers(X):
    return table(np.where(np.isnan(X), None, X.astype(str)))


def blocks(rng, sizes, n=300):
    """Groups of columns, each around a factor of its own."""
    return np.repeat(rng.normal(size=(n, len(sizes))), sizes, axis=1) + 0.6 * rng.normal(size=(n, sum(sizes)))


def findings(X, weights=None, order=None, **related):
    names = np.arange(len(next(iter(X.values())))) + 1
    return analyse(Study("", X, related, names, weights, "em", [], [], order))


def told(X, **related):
    return " ".join(f"{text} {' '.join(details)}" for text, details in summarise(findings(X, **related)))


def noise(kind, rng):
    rare = rng.choice(3, (100, 8), p=[0.9, 0.08, 0.02]).astype(float)
    skewed = rng.lognormal(size=(100, 8))
    if kind == "gaps":
        rare[:30, :4] = skewed[:30, :4] = np.nan
        return findings(table(skewed) | {f"q{name}": x for name, x in answers(rare[:, 2:6]).items()})
    if kind == "weighted":
        X = rng.normal(size=(200, 4))
        return findings(table(X), rng.lognormal(0, 0.7, 200) * (1 + 2 * (X[:, 0] > 0)))
    return findings(answers(rare) if kind == "rare answers" else table(skewed))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["rare answers", "skewed", "gaps", "weighted"])
def test_nothing_is_usually_found_in_noise(kind):
    rng = np.random.default_rng(0)
    found = [noise(kind, rng) for _ in range(40)]
    # At a true rate of 5%, more than 5 in 40 would happen once in 70 times.
    assert sum(each.k > 0 or len(summarise(each)) > 1 for each in found) <= 5


@pytest.mark.slow
def test_an_unrelated_column_is_seldom_linked_to_any_axis():
    rng = np.random.default_rng(0)
    texts = [told(table(blocks(rng, [5], 100)), kind=rng.choice(list("abc"), 100)) for _ in range(40)]
    assert sum("“kind”" in text or "clusters" in text for text in texts) <= 5


@pytest.mark.slow
def test_tied_axes_are_seldom_called_stable_and_distinct_ones_are():
    rng = np.random.default_rng(0)
    assert sum(findings(table(blocks(rng, [3, 3]))).intervals.is_stable[0] for _ in range(40)) <= 5
    X = blocks(rng, [7, 3])
    assert all(findings(each).intervals.is_stable[0] for each in (table(X), answers(np.sign(X))))


def test_exactly_tied_axes_are_read_together():
    kinds = np.array(list("xyz") * 20, object)
    assert findings({"a": kinds, "b": kinds}).runs() == [range(2)]


def test_weights_decide_whether_there_is_an_axis():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    X = {"a": np.tile(x, 2), "b": np.append(x + noise, -x - noise)}  # the two halves cancel
    assert (findings(X).k, findings(X, np.repeat([9.0, 1.0], 200)).k) == (0, 1)


def test_groups_are_a_finding_unless_a_column_already_names_them():
    rng = np.random.default_rng(0)
    X = table(np.repeat(5 * rng.normal(size=(3, 6)), [150, 100, 50], axis=0) + rng.normal(size=(300, 6)))
    assert findings(X).groups.clusters.sizes.tolist() == [150, 100, 50] and "3 clusters" in told(X)
    named = X | {"kind": np.repeat(list("abc"), [150, 100, 50]).astype(object)}
    assert findings(named).restated == ["kind"] and "clusters" not in told(named)


def test_every_axis_on_which_groups_differ_much_is_told_however_small():
    rng, kind = np.random.default_rng(0), np.arange(200) % 2
    size = 6 * rng.normal(size=(200, 1)) + 5 * kind[:, None]
    text = told(
        table(size + np.outer(kind, [1, -1, 0, 0]) + 0.8 * rng.normal(size=(200, 4))), kind=kind.astype(str)
    )
    assert "variance of PC2" in text and "variance of PC1" in text and "too small to stand out" in text


def test_rows_that_make_an_axis_by_themselves_are_named():
    X = blocks(np.random.default_rng(0), [4], 60)
    X[[6, 7]] = 12
    assert "2 unusual rows: “7” and “8”" in told(table(X))


def test_groups_that_only_subdivide_a_columns_categories_repeat_it_but_noise_repeats_nothing():
    labels = np.arange(600) % 12
    region = np.array(list("abcdef"), object)[labels // 2]  # it accounts for log 6 of the entropy, log 12
    assert restating_columns(labels, {"region": region}) == ["region"]
    assert restating_columns(labels, {"noise": np.random.default_rng(0).permutation(region)}) == []


def curves(rng, n=300):
    """Level, slope and curvature, each far smaller than the one before, as in yield curves."""
    t = np.linspace(-1, 1, 10)
    shapes = np.array([10 + 0 * t, 2 * t, t**2 - np.mean(t**2)])
    return rng.normal(size=(n, 3)) @ shapes + 0.05 * rng.normal(size=(n, 10))


def test_small_axes_that_clearly_help_to_predict_are_read_beside_a_large_one():
    rng = np.random.default_rng(0)
    found = findings(table(curves(rng)))
    assert (found.advice.n_components, found.k) == (1, 3)
    assert "Cross-validation supports PC2 and PC3" in summarise(found)[0][0]
    assert findings(table(10 * rng.normal(size=(300, 1)) + rng.normal(size=(300, 10)))).k == 1


def test_nothing_is_claimed_of_random_walks_but_their_steps_are_judged_as_usual():
    rng = np.random.default_rng(0)
    steps, half = blocks(rng, [4]), np.repeat(["early", "late"], 150)
    walks = table(rng.normal(size=(300, 12)).cumsum(axis=0))
    found = findings(walks, order=np.arange(300), half=half)
    [(text, _)] = summarise(found)
    assert "time series" in text and "differences" in text and "stand out" not in text
    assert found.intervals is None and found.groups is None
    assert "PC1 is stable" in told(table(steps), order=np.arange(300))


@pytest.mark.parametrize(
    ("name", "column", "order"),
    [
        ("when", ["2021-03-01", "2020-01-05", "2021-01-09", "2020-12-31"], [1, 3, 2, 0]),
        ("when", [20210301, 20200105, 20210109, 20201231], [1, 3, 2, 0]),
        ("when", ["30/12/2020", "31/12/2020", "01/01/2021", "02/01/2021"], range(4)),
        ("when", [f"2020-0{month}" for month in range(1, 6)] * 2, range(10)),  # one firm, and then another
        ("Year", [1990, 1991, 1993], range(3)),
        ("year", [1990, np.nan, 1993], range(3)),
        ("year", [1990, 1990, 1993], None),
        ("dose", [1, 2, 3], None),
    ],
)
def test_the_order_of_time_comes_from_dates_or_rising_periods(name, column, order):
    found = date_order(name, np.array(column, object if isinstance(column[0], str) else float))
    assert found is None if order is None else found.tolist() == list(order)
