"""Splitting rows and columns, and the bundled data."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import PCA, Imputer, datasets, median_split, train_test_split
from minidr.tables.categories import factorize

from ..helpers import load, rngs


@given(rngs, st.floats(0.1, 0.9))
def test_a_stratified_split_keeps_each_labels_share_and_every_row(rng, share):
    labels = rng.integers(4, size=60)
    train, test, _, test_labels = train_test_split(
        {"row": np.arange(60)}, labels, test_size=share, stratify=labels
    )
    assert sorted([*train["row"], *test["row"]]) == list(range(60)) and np.all(
        labels[test["row"]] == test_labels
    )
    assert np.all(
        np.abs(
            np.bincount(test_labels, minlength=4) - np.bincount(labels, minlength=4) * len(test_labels) / 60
        )
        <= 1
    )


def test_a_median_split_keeps_gaps_and_always_uses_both_labels():
    table = median_split({"a": [1, 2, 3, None], "ceiling": [1, 5, 5, 5]})
    assert [x.tolist() for x in table.values()] == [
        ["low", "low", "high", None],
        ["low", "high", "high", "high"],
    ]


def test_levels_of_mixed_types_are_sorted_with_missing_last():
    levels, codes = factorize(["b", 1.0, None, "1", 1, np.nan])
    assert (levels, codes.tolist()) == ([1, "1", "b", None], [2, 0, 3, 1, 0, 3])


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("holzinger_swineford", (301, 24)),
        ("athletes", (202, 11)),
        ("iris", (150, 4)),
        ("tea", (300, 18)),
        ("bfi", (2800, 25)),
        ("mnist", (5000, 784)),
    ],
)
def test_each_data_set_has_its_shape_labels_and_credit(name, shape):
    data, labels, description = load(name)
    assert (data if name == "mnist" else np.column_stack(list(data.values()))).shape == shape
    assert {len(column) for column in labels.values()} == {shape[0]} and ("from" in description)


def test_an_unknown_data_set_lists_the_known_ones():
    with pytest.raises(ValueError, match="iris"):
        datasets.load("irises")


def test_masked_cells_are_missing_and_a_structured_array_has_names():
    X = np.arange(12.0).reshape(4, 3) ** 2
    filled = Imputer().fit_transform(np.ma.masked_equal(X, 0))
    assert filled[0, 0] == X[1:, 0].mean()
    model = PCA(1).fit(np.rec.fromarrays(X.T, names="a,b,c"))
    assert model.feature_names_in_.tolist() == ["a", "b", "c"]
    assert model.mean_.tolist() == X.mean(axis=0).tolist()
