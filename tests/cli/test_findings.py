"""What the report claims: seldom anything where there is nothing, and what is there where there is."""

import numpy as np
import pytest

from minidr.analysis.traits import restating_columns
from minidr.report.findings import Study, analyse
from minidr.report.summary import summarise


def table(X):
    return {f"c{j}": column for j, column in enumerate(X.T)}


def answers(X):
    return table(np.where(np.isnan(X), None, X.astype(str)))


def blocks(rng, sizes, n=300):
    """Groups of columns, each around a factor of its own."""
    return np.repeat(rng.normal(size=(n, len(sizes))), sizes, axis=1) + 0.6 * rng.normal(size=(n, sum(sizes)))


def findings(X, weights=None, **related):
    names = np.arange(len(next(iter(X.values())))) + 1
    return analyse(Study("", X, related, names, weights, "pairwise", [], []))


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
        table(size + np.outer(kind, [1, -1, 0, 0]) + 0.3 * rng.normal(size=(200, 4))), kind=kind.astype(str)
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
