"""What scikit-learn, pandas, polars, Arrow and SciPy expect."""

import numpy as np
import pytest

from minidr import FAMD, MCA, PCA, diagnose, read_csv, write_csv

from ..helpers import close, load

pd, pl, pa, sklearn = map(pytest.importorskip, ["pandas", "polars", "pyarrow", "sklearn"])
from scipy import sparse  # noqa: E402
from sklearn.compose import make_column_transformer  # noqa: E402
from sklearn.linear_model import LinearRegression  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402

X = np.random.default_rng(0).standard_normal((40, 4))


def test_weights_are_routed_on_request_and_are_an_error_until_then():
    weights = np.arange(40.0)
    with sklearn.config_context(enable_metadata_routing=True):
        last = LinearRegression().set_fit_request(sample_weight=True)
        with pytest.raises(ValueError, match="not explicitly set"):
            make_pipeline(PCA(2), last).fit(X, X[:, 0], sample_weight=weights)
        for is_wanted in (True, False):
            steps = sklearn.clone(make_pipeline(PCA(2).set_fit_request(sample_weight=is_wanted), last))
            expected = PCA(2).fit(X, sample_weight=weights if is_wanted else None)
            close(steps.fit(X, X[:, 0], sample_weight=weights)[0].eigenvalues_, expected.eigenvalues_)


def test_a_column_transformer_takes_a_frame_with_whole_numbers_for_names():
    columns = make_column_transformer((PCA(2), [0, 1, 2])).set_output(transform="pandas")
    close(columns.fit_transform(pd.DataFrame(X)), PCA(2).fit_transform(X[:, :3]))
    assert columns.get_feature_names_out().tolist() == ["pca__PC1", "pca__PC2"]


def test_dates_are_the_same_categories_in_every_library():
    table = {"day": np.array(["2024-01-01", "2024-01-02"] * 4, "datetime64[us]"), "b": list("xxyyxyyy")}
    model = MCA(1).fit(pd.DataFrame(table))
    for same in (pd.DataFrame(table).astype({"day": "datetime64[ns]"}), pl.DataFrame(table), pa.table(table)):
        close(model.transform(same), model.transform(table))
        assert MCA(1).fit(same).categories_ == model.categories_


def test_dictionaries_are_categories_in_every_wrapper():
    codes = pa.array([1, 2, 3, 1] * 10).dictionary_encode()
    wrapped = pd.DataFrame({"x": X[:, 0], "code": pd.Series(codes, dtype=pd.ArrowDtype(codes.type))})
    assert FAMD().fit(wrapped).categories_ == [("code", 1), ("code", 2), ("code", 3)]
    frame = pl.DataFrame({"x": X[:, 0], "kind": pl.Series(["a", "b", None, "c"] * 10, dtype=pl.Categorical)})
    close(*(FAMD(missing="category").fit_transform(table) for table in (pa.table(frame), frame)))


def test_long_numbers_and_moments_are_written_as_they_are(tmp_path):
    noon = pd.Timestamp("2024-05-01 12:00", tz="Asia/Tokyo")
    frame = pd.DataFrame({"n": pd.array([9007199254740993, None], "Int64"), "when": [noon, noon]})
    for table in (frame, pl.from_pandas(frame), pa.table(frame)):
        write_csv(table, tmp_path / "out.csv")
        written = read_csv(tmp_path / "out.csv")
        assert (
            written["n"].tolist() == ["9007199254740993", None] and pd.Timestamp(written["when"][0]) == noon
        )


def test_a_fraction_of_the_variance_of_a_large_sparse_matrix():
    rng = np.random.default_rng(0)
    cells = rng.standard_normal(30_000), (np.arange(30_000) % 6000, np.arange(30_000) // 6000)
    noise = rng.standard_normal(9000) / 4, (rng.integers(6000, size=9000), rng.integers(8000, size=9000))
    S = sparse.csr_array(cells, shape=(6000, 8000)) + sparse.csr_array(noise, shape=(6000, 8000))
    assert PCA(0.9).fit(S).n_components_ == 5


def test_digits_are_judged_alike_dense_and_sparse():
    digits = load("mnist").data[:600].astype(float)
    dense, packed = (diagnose(PCA(20).fit(T), T) for T in (digits, sparse.csr_array(digits)))
    assert dense.unusual.tolist() == packed.unusual.tolist() and dense.unusual.mean() < 0.03
