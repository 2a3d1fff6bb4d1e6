"""The conventions that all estimators keep."""

import copy
import pickle
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from minidr import PCA
from minidr.base.options import ESTIMATORS

from ...helpers import close, rows_of
from ..cases import CASES, CLASSES, NUMBERS, REDUCERS, fitted, table_for, with_gap

every = pytest.mark.parametrize("name", CASES)
reducers = pytest.mark.parametrize("name", REDUCERS)


def new_rows(name):
    table = rows_of(table_for(name), slice(6))
    return table if name == "MCA" else {column: 0.9 * x + 0.3 for column, x in table.items()}


def test_there_is_a_case_for_every_estimator():
    assert set(CASES) == set(ESTIMATORS)


@every
def test_results_repeat_and_the_input_is_left_alone(name):
    table = table_for(name)
    first = CASES[name]().fit_transform(table, CLASSES)
    close(first, fitted(name).transform(table), 1e-9)
    assert all(np.array_equal(table[column], x) for column, x in table_for(name).items())
    assert first.shape == (len(CLASSES), len(fitted(name).get_feature_names_out()))


@every
def test_columns_are_matched_by_name(name):
    model, table = fitted(name), new_rows(name)
    shuffled = {"extra": ["text"] * 6} | dict(reversed(table.items()))
    close(model.transform(shuffled), model.transform(table), 1e-12)
    del shuffled["t03_frmbord"]
    with pytest.raises(ValueError, match="lacks 't03_frmbord'"):
        model.transform(shuffled)


@every
def test_arrays_and_nested_lists_work_by_position(name):
    model, table = fitted(name), new_rows(name)
    array = np.column_stack(list(table.values()))
    close([model.transform(array), model.transform(array.tolist())], [model.transform(table)] * 2, 1e-9)
    with pytest.raises(ValueError, match="has 3 features"):
        model.transform(array[:, :3])


@every
def test_summaries_print_and_hold_their_tables(name):
    summary = fitted(name).summary()
    assert str(summary).startswith(f"{name} of 80 rows") and "<table>" in summary._repr_html_()
    assert all(len({len(column) for column in table.values()}) == 1 for table in summary.tables.values())


@every
def test_using_a_model_before_fit_says_so(name):
    with pytest.raises(ValueError, match="not fitted"):
        CASES[name]().transform(table_for(name))


@every
def test_a_failed_fit_keeps_the_earlier_one_and_copies_work(name):
    model = fitted(name)
    before = model.transform(new_rows(name))
    with pytest.raises(ValueError, match="empty"):
        model.fit(rows_of(table_for(name), slice(0)), CLASSES[:0])
    for same in (model, copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        close(same.transform(new_rows(name)), before, 0)


@every
def test_every_public_name_is_on_the_api_page(name):
    page = (Path(__file__).parents[3] / "docs" / "api.md").read_text("utf-8")
    public = [attribute for attribute in dir(fitted(name)) if not attribute.startswith("_")]
    assert [attribute for attribute in public if not re.search(rf"`{attribute}[`(]", page)] == []


@every
def test_no_two_results_share_memory(name):
    model = fitted(name)
    results = {key: getattr(model, key, None) for key in dir(model) if key.endswith("_") and key[0] != "_"}
    arrays = [(key, value) for key, value in results.items() if isinstance(value, np.ndarray)]
    assert [(a, b) for (a, x), (b, y) in combinations(arrays, 2) if np.shares_memory(x, y)] == []


@pytest.mark.parametrize(("name", "rank"), [("PCA", 8), ("MCA", 8), ("FAMD", 8), ("CA", 7), ("LDA", 2)])
def test_more_axes_than_the_rank_give_the_rank_and_a_note(name, rank):
    model = CASES[name]().set_params(n_components=20).fit(table_for(name), CLASSES)
    assert model.n_components_ == rank and f"Kept {rank} of the 20" in model.notes_[0]


@reducers
def test_missing_cells_are_an_error_that_names_the_column_and_the_choices(name):
    for use in (lambda: fitted(name, with_gap(name)), lambda: fitted(name).transform(with_gap(name))):
        with pytest.raises(ValueError, match=r"'t02_cubes'.*\"drop\""):
            use()


@reducers
def test_drop_fits_the_complete_rows_and_keeps_rows_aligned(name):
    Y, kept = CASES[name](missing="drop").fit_transform(with_gap(name), CLASSES), np.arange(80) != 3
    assert np.isnan(Y[3]).all()
    close(Y[kept], CASES[name]().fit_transform(rows_of(table_for(name), kept), CLASSES[kept]), 1e-6)
    assert np.isnan(fitted(name, missing="drop").transform(rows_of(with_gap(name), [3]))).all()


@reducers
def test_impute_fills_cells_from_the_fit(name):
    model, filled = fitted(name, with_gap(name), missing="impute"), with_gap(name)
    known = np.delete(filled["t02_cubes"], 3)
    filled["t02_cubes"][3] = max(sorted(set(known)), key=list(known).count) if name == "MCA" else known.mean()
    close(
        model.transform(rows_of(with_gap(name), [3])),
        model.transform(rows_of(filled, [3])),
        1e-6 if name not in ("TSNE", "UMAP") else 0.5,
    )


@pytest.mark.parametrize("name", [name for name in REDUCERS if name not in ("MCA", "FAMD")])
@pytest.mark.parametrize(
    ("cell", "message"), [(np.inf, "infinite.*'t04_lozenges'"), ("oops", "'t04_lozenges'.*'oops' in row 3")]
)
def test_a_bad_cell_is_named(name, cell, message):
    table = table_for(name)
    table["t04_lozenges"] = [*table["t04_lozenges"][:2], cell, *table["t04_lozenges"][3:]]
    with pytest.raises(ValueError, match=message):
        fitted(name, table)


@pytest.mark.parametrize(
    "name", ["PCA", "Autoencoder", "VAE", "KernelPCA", "LDA", "TSNE", "UMAP", "EFA", "CFA"]
)
def test_a_large_offset_changes_nothing(name):
    exact = {column: np.round(x * 1024) / 1024 for column, x in NUMBERS.items()}
    shifted = {column: x + 1.7e9 for column, x in exact.items()}
    plain, far = fitted(name, exact), fitted(name, shifted)
    if name in ("TSNE", "UMAP"):  # their steps are chaotic, so compare how they see the data
        close(far._rows - far._rows[0], plain._rows - plain._rows[0])
        close(far.transform(shifted), far.embedding_)
    else:
        close(far.transform(shifted), plain.transform(exact), 1e-4)


@pytest.mark.parametrize("name", ["PCA", "Autoencoder", "VAE", "KernelPCA", "LDA", "TSNE", "UMAP"])
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
def test_a_constant_column_is_harmless(name, scale):
    table = NUMBERS | {"constant": np.full(80, 0.1)}
    assert np.isfinite(CASES[name]().set_params(scale=scale).fit_transform(table, CLASSES)).all()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PCA(scale="zscore"), "scale must be 'standard', 'minmax' or None, not 'zscore'"),
        (PCA(-1), "n_components must be"),
        (PCA(True), "n_components must be"),
        (PCA(2.5), "whole number, or a fraction"),
        (PCA(solver="randomized"), "needs a whole number"),
        (PCA(supplementary=["nope"]), "'nope', which is not a column"),
    ],
)
def test_a_bad_option_says_what_is_allowed(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(NUMBERS)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([1, 2, 3], "Reshape"),
        ([[1, 2], [3]], "different lengths"),
        ({"a": [1, 2], "b": [1]}, "same number of rows"),
        ("data.csv", "read_csv"),
        ([[1, 2]], "At least 2"),
        ([[1, 2], [1, 2]], "do not differ"),
        ({"when": np.array(["2020-01-01", "2021-01-01"], "datetime64[D]")}, "dates"),
    ],
)
def test_a_bad_table_says_what_is_wrong(X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        PCA().fit(X)
