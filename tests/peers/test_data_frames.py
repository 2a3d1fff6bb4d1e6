"""pandas, polars and pyarrow tables give what a dict of columns gives."""

import numpy as np
import pytest

from minidr import LDA, MCA, PCA, Imputer, describe, train_test_split

from ..helpers import close

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
NUMBERS = {
    "a": [1, 2, None, 7, 5, 3],
    "b": [0.5, None, 1.5, 2.0, 9.0, 4.0],
    "c": [True, False, True, None, False, True],
}
LABELS = {
    "a": ["x", "y", None, "x", "y", "x"],
    "b": [1, 2, 2, None, 1, 1],
    "c": [True, False, True, None, False, True],
}
FRAMES = {
    "pandas": pd.DataFrame,
    "pandas nullable": lambda table: pd.DataFrame(table).convert_dtypes(),
    "pandas on arrow": lambda table: pa.table(table).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "pyarrow": pa.table,
    "pyarrow in chunks": lambda table: pa.concat_tables([pa.table(table)[:2], pa.table(table)[2:]]),
}
CATEGORICAL = {
    "pandas categories": lambda table: (
        pd.DataFrame(table).astype("category").assign(a=lambda f: f.a.cat.add_categories("unused"))
    ),
    "polars categories": lambda table: pl.DataFrame(table).with_columns(pl.col("a").cast(pl.Categorical)),
    "polars enum": lambda table: pl.DataFrame(table).with_columns(
        pl.col("a").cast(pl.Enum(["unused", "x", "y"]))
    ),
    "pyarrow dictionaries": lambda table: pa.table(
        {name: pa.array(x).dictionary_encode() for name, x in table.items()}
    ),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_nullable_numbers(kind):
    frame = FRAMES[kind](NUMBERS)
    close(PCA(2, missing="impute").fit_transform(frame), PCA(2, missing="impute").fit_transform(NUMBERS))
    assert [len(part) for part in train_test_split(frame, test_size=2)] == [4, 2]


@pytest.mark.parametrize("kind", FRAMES | CATEGORICAL)
def test_nullable_labels(kind):
    frame, expected = (FRAMES | CATEGORICAL)[kind](LABELS), MCA(missing="category").fit(LABELS)
    model = MCA(missing="category").fit(frame)
    assert model.categories_ == expected.categories_
    close([model.transform(frame), expected.transform(frame)], [expected.transform(LABELS)] * 2)
    assert Imputer().fit_transform(frame)[2, 0] == "x"
    assert describe(np.arange(6.0)[:, None], frame).categories[:2] == [("a", "x"), ("a", "y")]
    X = np.array([[1, 9, 0, 2, 8, 1.5]]).T
    assert LDA(missing="drop").fit(X, frame["a"]).predict(X[:2]).tolist() == ["x", "y"]


def test_a_merged_model_keeps_its_output():
    half = PCA(1).set_output(transform="pandas").fit([[1, 2], [3, 5], [4, 4]])
    assert list(half.merge(half).transform([[1, 2]]).columns) == ["PC1"]


def test_a_lazy_frame_is_told_to_be_collected():
    with pytest.raises(TypeError, match="collect"):
        PCA().fit(pl.LazyFrame({"a": [1, 2, 3]}))
