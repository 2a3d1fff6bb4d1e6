"""SciPy's sparse matrices give what their dense copies give, and are never made dense."""

import tracemalloc

import numpy as np
import pytest

from minidr import CA, LDA, MCA, PCA, UMAP, Imputer, load, save, train_test_split

from ..helpers import close

sparse = pytest.importorskip("scipy.sparse")


def counts(n, p, seed=0):
    """Words in documents on five topics."""
    rng = np.random.default_rng(seed)
    rates = rng.gamma(0.3, 0.3, (5, p)) * np.arange(1, 6)[:, None]
    return rng.poisson(rates[np.arange(n) % 5])


@pytest.mark.filterwarnings("ignore:Constructing a DIA")
@pytest.mark.parametrize("kind", ["matrix", "array"])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
@pytest.mark.parametrize("model", [PCA(3), CA(3)], ids=repr)
def test_every_format(model, layout, kind):
    N = counts(40, 15)
    X = getattr(sparse, f"{layout}_{kind}")(N)
    close(model.fit_transform(X), model.fit_transform(N))


@pytest.mark.parametrize("shape", [(60, 20), (20, 60), (700, 300), (300, 700)])
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_pca_with_constant_columns_and_one_far_from_zero(shape, scale, is_weighted):
    N = counts(*shape).astype(float)
    N[:, 0], N[:, 1], N[:, 2] = 0, 0.1, 1.7e9 + N[:, 2]
    weights = np.arange(len(N)) % 4 if is_weighted else None
    ours, dense = (PCA(6, scale=scale).fit(X, sample_weight=weights) for X in (sparse.csr_array(N), N))
    close(ours.explained_variance_ratio_, dense.explained_variance_ratio_, 1e-7)
    close(ours.transform(sparse.csc_array(N[:9])), dense.transform(N[:9]), 1e-6)


@pytest.mark.parametrize(("shape", "k"), [((30, 12), None), ((700, 300), 4), ((300, 700), 4)])
def test_ca_with_an_empty_row_and_column(shape, k, tmp_path):
    N = counts(*shape)
    N[3], N[:, 4] = 0, 0
    save(CA(k).fit(sparse.csr_array(N)), tmp_path / "model")
    ours, dense = load(tmp_path / "model"), CA(k).fit(N)
    for name in ("row_coordinates_", "column_coordinates_", "cos2_", "chi2_", "explained_variance_ratio_"):
        close(getattr(ours, name), getattr(dense, name), 1e-7)


@pytest.mark.parametrize("k", [None, 0.8])
def test_all_the_axes_or_a_fraction(k):
    N = counts(50, 260)
    close(PCA(k).fit(sparse.csr_array(N)).explained_variance_, PCA(k).fit(N).explained_variance_)


def test_every_copy_of_a_repeated_eigenvalue_is_found():
    labels = np.concatenate([np.repeat(np.arange(9), 40), 9 + np.arange(600) // 2])
    Z = np.eye(309)[labels]
    close(PCA(10).fit(sparse.csr_array(Z)).explained_variance_, PCA(10).fit(Z).explained_variance_)


def test_entries_that_are_stored_twice_add_up_and_the_input_is_left_alone():
    X = sparse.csr_array(([1.0, 2, 5, 4, 1], [0, 0, 1, 1, 0], [0, 3, 4, 5]), shape=(3, 2))
    close(PCA().fit_transform(X), PCA().fit_transform([[3, 5], [0, 4], [1, 0]]))
    assert X.data.tolist() == [1, 2, 5, 4, 1]


@pytest.mark.parametrize("model", [PCA(2, scale="standard"), CA(2)], ids=repr)
@pytest.mark.slow
def test_it_is_never_made_dense(model):
    X = sparse.block_diag([sparse.csr_array(counts(50, 50, seed) * (seed + 1)) for seed in range(100)])
    X = sparse.hstack([X, sparse.csr_array(counts(5000, 20))], format="csr")
    tracemalloc.start()
    model.fit_transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000 * 5020 / 8


@pytest.mark.parametrize("model", [MCA(), LDA(), UMAP(), Imputer()], ids=repr)
def test_other_estimators_say_to_reduce_it_first(model):
    with pytest.raises(TypeError, match="Reduce it with PCA first"):
        model.fit(sparse.csr_array(counts(30, 5)), np.arange(30) % 2)


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (PCA(1), [[1, np.nan], [0, 2], [3, 0]], "missing .* 'x1'"),
        (CA(), [[1, -1], [0, 2], [3, 0]], "Negative .* 'x1'"),
        (PCA(solver="svd"), [[1, 1], [0, 2], [3, 0]], "needs a dense table"),
        (PCA(), sparse.eye(6000), "whole number for n_components"),
    ],
)
def test_what_cannot_be_done_says_why(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(sparse.csr_array(X))


def test_rows_can_be_held_out():
    assert [part.shape for part in train_test_split(sparse.coo_array(counts(8, 3)))] == [(6, 3), (2, 3)]
