"""Imputer, FeatureFilter, compare and describe, as users call them."""

import numpy as np
import pytest

from minidr import LDA, PCA, UMAP, FeatureFilter, Imputer, compare, describe, train_test_split

from ...helpers import close, load, matrix

IRIS, SPECIES = load("iris").data, load("iris").labels["species"]


def test_categories_get_their_mode_and_the_summary_says_what_was_filled():
    model = Imputer().fit({"n": [1, None, 5, 6], "colour": ["red", "blue", "blue", None]})
    filled = model.transform_table({"colour": [None, "red"], "n": [None, 2]})
    assert {name: column.tolist() for name, column in filled.items()} == {
        "n": [4, 2],
        "colour": ["blue", "red"],
    }
    assert model.summary()["Filled"]["missing"].tolist() == [1, 1]
    with pytest.raises(ValueError, match="no values at all in 'n'"):
        Imputer().fit({"n": [np.nan, np.nan]})


def test_the_filter_gives_a_reason_for_each_column_that_it_drops():
    extra = {"gappy": np.where(np.arange(150) < 80, np.nan, np.arange(150)), "flat": np.arange(150) == 0}
    model = FeatureFilter(2).fit(IRIS | extra)
    assert model.kept_ == ["sepal_length", "sepal_width"]
    reasons = {
        "gappy": "53% of its cells are missing",
        "flat": "99.3%",
        "petal_width": "0.963",
        "petal_length": "87%",
    }
    assert all(reasons[name] in reason for name, reason in model.dropped_.items())


def test_compare_measures_held_out_rows():
    table = compare(
        [PCA(scale="standard"), UMAP(scale="standard"), LDA()],
        IRIS,
        SPECIES,
        n_components=[1, 2],
    )
    train, test = train_test_split(matrix(IRIS), stratify=SPECIES)
    assert (
        table["model"].tolist() == ["PCA", "PCA", "UMAP", "UMAP", "LDA", "LDA"]
        and table["k"].tolist() == [1, 2] * 3
    )
    close(table["error"][1], PCA(2, scale="standard").fit(train).reconstruction_error(test).mean())
    assert np.isnan(table["error"][2:]).all() and np.all(table["trustworthiness"] > 0.8)


def test_describe_skips_missing_cells_and_unscored_rows():
    found = describe(
        [[1.0], [2], [np.nan], [4], [9]], {"x": [2, 4, 0, 8, None], "g": ["a", "a", "b", "b", None]}
    )
    close([found.correlations["x"], *found.coordinates], [[1], [1.5], [4]])
