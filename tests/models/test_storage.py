"""Model files. Those in saved/ were written in each format version, and must open in every later release."""

import json
from pathlib import Path

import numpy as np
import pytest

from minidr import EFA, MCA, PCA, Autoencoder, Imputer, diagnose, load, save
from minidr.base.options import results_of

from ..helpers import close, rows_of, with_covariance
from .cases import ANSWERS, CASES, NUMBERS, fitted, table_for, with_gap

SAVED = Path(__file__).parent / "saved" / "v1"


def same(a, b):
    assert type(a) is type(b) or isinstance(a, np.generic)
    if isinstance(a, dict):
        a, b = list(a.items()), list(b.items())
    if isinstance(a, list | tuple):
        assert len(a) == len(b)
        for pair in zip(a, b):
            same(*pair)
    else:
        np.testing.assert_array_equal(a, b)


def results(model):
    return {r.name: getattr(model, r.name) for r in results_of(model)} | {"options_": repr(model.options_)}


def round_trip(model, tmp_path):
    save(model, tmp_path / "model")
    loaded = load(tmp_path / "model")
    same(results(model), results(loaded))
    assert repr(loaded) == repr(model) and str(loaded.summary()) == str(model.summary())
    return loaded


@pytest.mark.parametrize("name", CASES)
def test_a_loaded_model_gives_identical_results(name, tmp_path):
    model = fitted(name)
    close(round_trip(model, tmp_path).transform(table_for(name)), model.transform(table_for(name)), 0)


@pytest.mark.parametrize(
    "model",
    [
        PCA("parallel", rotation="promax", supplementary=["t01_visperc"], missing="impute"),
        MCA(supplementary="t01_visperc", exclude=[("t02_cubes", None)], missing="category"),
        Autoencoder(missing="mask", epochs=2),
        EFA(missing="pairwise"),
        Imputer("knn"),
    ],
    ids=repr,
)
def test_options_and_their_results_survive(model, tmp_path):
    table = with_gap(type(model).__name__)
    close(model.fit_transform(table), round_trip(model, tmp_path).transform(table), 0)


@pytest.mark.parametrize(("estimator", "table"), [(PCA, NUMBERS), (MCA, ANSWERS)])
def test_a_loaded_model_takes_more_batches(estimator, table, tmp_path):
    half = round_trip(estimator().partial_fit(rows_of(table, slice(40))), tmp_path)
    close(half.partial_fit(rows_of(table, slice(40, None))).eigenvalues_, estimator().fit(table).eigenvalues_)


@pytest.mark.parametrize("name", [name for name in CASES if name != "FAMD"])
def test_version_1_files_still_open_whole(name):
    model, expected = load(SAVED / f"{name}.npz"), json.loads((SAVED / "scores.json").read_text())[name]
    close(
        model.transform(rows_of(with_gap(name), slice(5))), expected, 1e-6, equal_nan=name == "FeatureFilter"
    )
    assert str(model.summary()).startswith(name)


@pytest.mark.parametrize("version", ["v2", "v3", "v4"])
@pytest.mark.parametrize("name", CASES)
def test_later_files_still_open_whole(name, version):
    folder = SAVED.with_name(version)
    model, expected = load(folder / f"{name}.npz"), json.loads((folder / "scores.json").read_text())[name]
    close(model.transform(rows_of(table_for(name), slice(5))), expected, 1e-6)
    assert str(model.summary()).startswith(name)


@pytest.mark.parametrize("name", ["pairwise_FAMD", "masked_mixed_Autoencoder"])
def test_version_3_files_keep_their_scores_and_limits_with_categories_and_missing_values(name):
    folder = SAVED.with_name("v3")
    expected = json.loads((folder / "scores.json").read_text())[name]
    found = diagnose(load(folder / f"{name}.npz"), rows_of(with_gap("FAMD"), slice(5)))
    close(found.scores, expected["scores"], 1e-6)
    close(found.limits.residual, expected["limit"], 1e-6)


@pytest.mark.parametrize("name", ["pairwise_PCA", "pairwise_MCA", "logged_PCA"])
def test_version_3_files_keep_their_scores_where_an_option_has_changed(name, tmp_path):
    folder = SAVED.with_name("v3") / "options"
    model, rows = round_trip(load(folder / f"{name}.npz"), tmp_path), rows_of(with_gap(name[-3:]), slice(5))
    close(model.transform(rows), json.loads((folder / "scores.json").read_text())[name])


def test_bad_files_get_a_clear_error(tmp_path):
    whole = (SAVED / "PCA.npz").read_bytes()
    (tmp_path / "cut.npz").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text.npz").write_text("a,b\n1,2\n")
    np.savez(tmp_path / "foreign.npz", x=[1])
    np.savez(tmp_path / "pickled.npz", header=np.array([{}], object))
    np.savez(tmp_path / "newer.npz", header=np.frombuffer(b'{"format": "minidr", "version": 99}', np.uint8))
    for file, message in {
        "cut": "truncated",
        "text": "not a minidr",
        "foreign": "not a minidr",
        "pickled": "not a minidr",
        "newer": "newer",
    }.items():
        with pytest.raises(ValueError, match=message):
            load(tmp_path / f"{file}.npz")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (tmp_path / "model").write_text("precious")
    with pytest.raises(ValueError, match="not fitted"):
        save(PCA(), tmp_path / "model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


OLD_RESULTS = json.loads((SAVED / "options" / "results.json").read_text())  # what version 1 itself gave


@pytest.mark.parametrize("name", OLD_RESULTS)
def test_version_1_files_of_many_options_give_what_they_gave(name, tmp_path):
    model, old = round_trip(load(SAVED / "options" / f"{name}.npz"), tmp_path), OLD_RESULTS[name]
    scores = model.transform(old["rows"])
    np.testing.assert_allclose(scores, old["scores"], rtol=1e-6, atol=1e-6)
    if "rebuilt" in old:
        rebuilt = model.inverse_transform(np.nan_to_num(scores))
        np.testing.assert_allclose(rebuilt, old["rebuilt"], rtol=1e-6, atol=1e-6)
    if "variances_after_batch" in old:
        close(model.partial_fit(old["rows"]).explained_variance_, old["variances_after_batch"])


def test_a_version_1_digest_regains_the_direction_that_it_lost():
    """The file is PCA(2) of 2,000 rows with variances 1e10, 150 and 90. After the batch, 90 comes second."""
    batch = with_covariance(np.diag([1e10, 1, 90]), 2000, np.random.default_rng(0))
    model = load(SAVED / "options" / "pca_unequal_variances.npz")
    third = model.column_variances_[2]
    assert model.partial_fit(batch).explained_variance_[1] == pytest.approx((third + 90) / 2, rel=0.01)


def test_batches_and_merges_keep_what_a_command_noted():
    model = load(SAVED / "options" / "mca_command.npz")
    noted, batch = model.command_line_, {name: [level] for name, level in model.categories_}
    assert noted["na"] == ["-99"] and noted["median_cuts"]
    assert model.merge(model).command_line_ == noted == model.partial_fit(batch).command_line_
