"""Data frames know their rows' labels and their categories' order, and those are respected."""

import numpy as np
import pytest

from minidr import LDA, MCA, PCA, Imputer, describe, train_test_split, trustworthiness

from ..helpers import close, load

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
FRAME = pd.DataFrame(load("iris").data, index=[f"flower {i}" for i in range(150)])
SPECIES = pd.Series(load("iris").labels["species"], FRAME.index)
SCORES = PCA(2).set_output(transform="pandas").fit_transform(FRAME)
ORDER = ["low", "medium", "high"]
RATINGS = ["high", "high", "low", "low", "medium", "medium", None, "high"]
ORDERED = {
    "pandas": lambda x: pd.Series(pd.Categorical(x, ORDER, ordered=True)),
    "polars": lambda x: pl.Series(x, dtype=pl.Enum(ORDER)),
    "pyarrow": lambda x: pa.chunked_array([pa.array(pd.Categorical(x, ORDER, ordered=True))]),
}


def shuffled(values):
    return values.sample(frac=1, random_state=0)


def test_a_subclass_of_a_data_frame_is_matched_by_name():
    class Survey(pd.DataFrame):
        pass

    model = PCA(2).fit(Survey(FRAME))
    close(model.transform(Survey(FRAME[FRAME.columns[::-1]])), model.transform(FRAME))


def test_rows_are_matched_by_their_index():
    close(describe(SCORES, shuffled(SPECIES).to_frame("species")).eta2["species"][0], 0.93, 1e-3)
    close(describe(SCORES, {"species": shuffled(SPECIES)}).eta2["species"][0], 0.93, 1e-3)
    assert LDA().fit(FRAME, shuffled(SPECIES)).score(FRAME, shuffled(SPECIES)) == 0.98
    weights = FRAME["petal_length"]
    close(PCA().fit(FRAME, sample_weight=shuffled(weights)).mean_, np.average(FRAME, axis=0, weights=weights))
    close(trustworthiness(FRAME, shuffled(SCORES)), trustworthiness(FRAME, SCORES))
    close(
        PCA().fit({name: FRAME[name].sample(frac=1) for name in FRAME}).eigenvalues_,
        PCA().fit(FRAME).eigenvalues_,
    )
    _, test, _, test_species = train_test_split(FRAME, shuffled(SPECIES))
    assert test.index.equals(test_species.index)


@pytest.mark.parametrize(
    ("scores", "species"),
    [
        (SCORES.reset_index(drop=True), shuffled(SPECIES.reset_index(drop=True))),
        (SCORES[:100], SPECIES[50:]),
    ],
)
def test_indexes_that_cannot_be_matched_for_certain_are_refused(scores, species):
    with pytest.raises(ValueError, match="index .* disagrees"):
        describe(scores, species.to_frame("species"))


@pytest.mark.parametrize("index_name", [None, "key"])
def test_an_index_that_arrow_stored_is_not_a_column(index_name):
    sample = shuffled(FRAME.reset_index(drop=True)).rename_axis(index_name)
    assert PCA().fit(pa.Table.from_pandas(sample)).columns_ == list(FRAME)


@pytest.mark.parametrize("library", ORDERED)
def test_ordered_categories_keep_their_order(library):
    column, other = ORDERED[library](RATINGS), list("ababaabb")
    expected = [("rating", level) for level in ORDER]
    for missing in ("drop", "impute", "category"):
        assert MCA(missing=missing).fit({"rating": column, "b": other}).categories_[:3] == expected
    in_batches = MCA(missing="drop")
    for rows in (slice(2), slice(2, 4), slice(4, 8)):
        in_batches.partial_fit({"rating": ORDERED[library](RATINGS[rows]), "b": other[rows]})
    assert in_batches.categories_[:3] == expected
    X = np.array([[9, 8, 1, 2, 5, 4, 0, 7.0]]).T
    assert describe(X, {"rating": column}).categories == expected
    assert LDA(missing="drop").fit(X, column).classes_.tolist() == ORDER
    assert Imputer().fit_transform({"rating": column})[6, 0] == "high"
