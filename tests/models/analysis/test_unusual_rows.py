"""Outliers are found, and ordinary rows are left alone, by every route and at every size."""

import pickle

import numpy as np
import pytest

from minidr import CA, MCA, PCA, diagnose, load, save

from ...helpers import close
from ...helpers import load as data_set


def low_rank(rng, n, p, rank=2, noise=0.3):
    return rng.standard_normal((n, rank)) @ rng.standard_normal((rank, p)) + noise * rng.standard_normal(
        (n, p)
    )


def unusual(model, X, **how):
    return diagnose(model.fit(X), X, **how).unusual


@pytest.mark.parametrize("solver", ["power", "randomized"])
def test_a_solver_that_finds_only_k_axes_flags_the_same_rows(solver):
    iris = data_set("iris").data
    flags = unusual(PCA(2, scale="standard", solver=solver), iris)
    assert flags.tolist() == unusual(PCA(2, scale="standard"), iris).tolist() and flags.sum() < 8


def test_in_a_wide_table_only_the_noisier_rows_are_flagged():
    rng = np.random.default_rng(0)
    X = low_rank(rng, 1500, 2000, 3, noise=1)
    X[:10] += 0.5 * rng.standard_normal((10, 2000))
    flags = unusual(PCA(3), X)
    assert flags[:10].all() and flags[10:].mean() < 0.02


@pytest.mark.parametrize("n", [499, 500, 3000])
def test_one_moved_cell_is_found_and_blamed_at_any_size(n):
    rng = np.random.default_rng(0)
    X, columns = low_rank(rng, n, 10), rng.integers(10, size=60)
    X[np.arange(60), columns] += 6
    found = diagnose(PCA(2).fit(X), X)
    assert found.unusual[:60].sum() >= 58 and found.unusual[60:].mean() < 0.02
    assert found.culprits[:60].tolist() == [f"x{j}" for j in columns]


@pytest.mark.parametrize(("n", "coded"), [(50, 5), (2000, 220)])
@pytest.mark.parametrize("model", [PCA(2), PCA(3, scale="standard")], ids=repr)
def test_many_outliers_do_not_hide_one_another(model, n, coded):
    X = low_rank(np.random.default_rng(0), n, 6)
    X[:coded, 2] = 9999
    found = diagnose(model.fit(X), X)
    assert found.unusual[:coded].all() and set(found.culprits[:coded]) == {"x2"}


@pytest.mark.parametrize(("n", "p", "k"), [(20, 10, 3), (40, 200, None), (40, 200, 3)])
def test_new_rows_are_seldom_flagged_after_a_fit_to_few(n, p, k):
    rng = np.random.default_rng(0)
    tables = (rng.standard_normal((n + 200, p)) for _ in range(60))
    assert np.mean([diagnose(PCA(k).fit(X[:n]), X[n:]).unusual.mean() for X in tables]) <= 0.04


def test_the_cell_that_disagrees_is_blamed_though_it_is_at_the_mean():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 1)) + 0.2 * rng.standard_normal((200, 6))
    table = diagnose(PCA(1).fit(X), [[2, 2, 2, 2, 2, 0]]).table()
    assert (table["unusual"][0], table["culprit"][0], table["row"][0]) == (True, "x5", "1")


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize("k", [2, 8])
def test_the_level_is_the_share_of_ordinary_rows_within_the_limits(level, k):
    X = low_rank(np.random.default_rng(0), 6000, 8)
    assert 0.5 < unusual(PCA(k), X, level=level).mean() / (1 - level) < 1.2  # the limits err on the safe side
    with pytest.raises(ValueError, match="level must be"):
        unusual(PCA(k), X, level=99)


def test_a_common_combination_of_answers_is_not_unusual():
    pairs = np.repeat([["a", "x"], ["b", "y"], ["a", "y"], ["b", "x"]], [90, 90, 10, 10], axis=0)
    assert not unusual(MCA(1), pairs).any()


def test_a_model_fitted_in_batches_takes_its_limits_from_the_rows_it_is_asked_about():
    X = low_rank(np.random.default_rng(0), 300, 6)
    batched = PCA(2).partial_fit(X[:100]).partial_fit(X[100:])
    close(diagnose(batched, X).limits, diagnose(PCA(2).fit(X), X).limits)
    assert "too few rows" in repr(diagnose(batched, X[:1]))


@pytest.mark.parametrize("estimator", [PCA, CA])
def test_no_copy_of_a_model_holds_the_rows_behind_its_limits(estimator, tmp_path):
    X = np.random.default_rng(0).uniform(1, 9, (400, 5))
    save(estimator(2).fit(X), tmp_path / "model")
    for held in (pickle.dumps(estimator(2).fit(X)), (tmp_path / "model").read_bytes()):
        assert not any(cell.tobytes() in held for cell in X[7])
    close(diagnose(load(tmp_path / "model"), X).limits, diagnose(estimator(2).fit(X), X).limits, 0)
