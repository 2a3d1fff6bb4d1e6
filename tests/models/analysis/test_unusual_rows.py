"""Outliers are found, and ordinary rows are left alone, by every route and at every size."""

import pickle

import numpy as np
import pytest

from minidr import CA, FAMD, MCA, PCA, VAE, Autoencoder, diagnose, load, save

from ...helpers import close, with_covariance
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
@pytest.mark.slow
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


def test_a_model_fitted_in_batches_has_the_limits_of_normal_rows_whatever_it_is_asked_about():
    X = with_covariance(np.diag([9, 7, 5] + [1] * 8), 50_000)
    batched = PCA(3).partial_fit(X[:100]).partial_fit(X[100:])
    wrong = X[:50] + 1000 * np.eye(11)[5]
    found = diagnose(batched, wrong)
    assert found.unusual.all() and set(found.culprits) == {"x5"}
    assert found.limits == diagnose(batched, X[:1]).limits
    np.testing.assert_allclose(found.limits, [12.838, 21.955], rtol=0.02)  # R: qchisq(0.995, c(3, 8))
    assert "too few rows" in repr(diagnose(PCA().partial_fit(X[:5]), X[5:20]))


@pytest.mark.parametrize(
    "model", [Autoencoder(2, scale="standard"), VAE(2, scale="standard", epochs=5), FAMD(3), PCA()], ids=repr
)
def test_a_gross_error_among_the_training_rows_is_found_and_blamed(model):
    table = dict(data_set("athletes").data)
    table["ferr"] = table["ferr"] * np.where(np.arange(202) == 7, 100, 1)
    found = diagnose(model.fit(table), table)
    assert found.unusual[7] and found.culprits[7] == "ferr" and "excess above 4" in found.summary().lines[0]
    close(found.scores, model.transform(table), 1e-5)


def test_a_gross_error_is_found_in_a_small_table():
    for seed in range(30):
        X = np.random.default_rng(seed).normal(size=(20, 5))
        X[0, 2] = 1000
        found = diagnose(PCA(2, scale="standard").fit(X), X)
        assert found.unusual[0] and found.culprits[0] == "x2"


def test_the_excess_is_measured_in_lengths_of_the_middle_range_and_mostly_zeros_still_have_one():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.permutation(101), np.append(np.zeros(90), [1, *range(20, 201, 20)])])
    model = PCA(1, missing="impute").fit(X)  # the ranges are 10 to 90, and 0 to 180
    close(diagnose(model, [[50, 0], [250, 0], [-30, 0], [np.nan, 270]]).excess, [0, 2, 0.5, 0.5])


@pytest.mark.parametrize(
    ("model", "kind"),
    [(FAMD(1), str), (FAMD(2), str), (PCA(2, scale="standard"), float), (Autoencoder(2, epochs=5), str)],
)
def test_a_minority_is_not_flagged_but_its_wrong_numbers_are(model, kind):
    rng = np.random.default_rng(0)
    X, is_rare = rng.normal(size=(2000, 1)) + 0.6 * rng.normal(size=(2000, 6)), np.arange(2000) < 200
    table = {f"x{j}": x for j, x in enumerate(X.T)} | {"group": is_rare.astype(kind)}
    assert diagnose(model.fit(table), table).unusual[is_rare].mean() <= 0.03
    found = diagnose(model, table | {"x3": X[:, 3] + 7})
    assert found.unusual[is_rare].mean() > 0.97 and np.mean(found.culprits == "x3") > 0.97


def test_a_row_of_a_mixed_table_can_be_far_out_along_an_axis():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 1)) + 0.6 * rng.normal(size=(500, 4))
    table = dict(zip("abcd", X.T)) | {"group": rng.choice(["x", "y"], 500)}
    assert diagnose(FAMD(2).fit(table), dict.fromkeys("abcd", [6.0]) | {"group": ["x"]}).unusual[0]


@pytest.mark.parametrize("estimator", [PCA, CA])
def test_no_copy_of_a_model_holds_the_rows_behind_its_limits(estimator, tmp_path):
    X = np.random.default_rng(0).uniform(1, 9, (400, 5))
    save(estimator(2).fit(X), tmp_path / "model")
    for held in (pickle.dumps(estimator(2).fit(X)), (tmp_path / "model").read_bytes()):
        assert not any(cell.tobytes() in held for cell in X[7])
    close(diagnose(load(tmp_path / "model"), X).limits, diagnose(estimator(2).fit(X), X).limits, 0)
