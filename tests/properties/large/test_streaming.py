"""Fitting in batches, or on separate machines, changes nothing."""

import tracemalloc
from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import MCA, PCA
from minidr.maths.large import principal, streaming

from ...helpers import (
    categorical_tables,
    close,
    numeric_tables,
    rngs,
    rows_of,
    squared_distances,
    with_covariance,
)

scales = st.sampled_from([None, "standard", "minmax"])


def batches(n, rng):
    """Any split, from single rows to one batch."""
    return np.split(np.arange(n), np.flatnonzero(rng.random(n - 1) < rng.choice([0.1, 0.5, 1])) + 1)


def same_pca(model, whole):
    close(model.eigenvalues_, whole.eigenvalues_)
    close(model.loadings_ @ model.loadings_.T, whole.loadings_ @ whole.loadings_.T)
    close(model.mean_, whole.mean_, 1e-12)
    assert model.n_rows_ == whole.n_rows_


@given(numeric_tables(), rngs)
def test_a_merged_digest_is_a_root_of_the_whole_scatter(X, rng):
    whole = reduce(streaming.merge, (streaming.digest(X[rows]) for rows in batches(len(X), rng)))
    close(whole.root.T @ whole.root, (len(X) - 1) * np.cov((X - X[0]).T))
    close(whole.origin + whole.shift, X.mean(axis=0), 1e-12)
    close(whole.extremes, [X.min(axis=0), X.max(axis=0)], 0)
    assert len(whole.root) <= X.shape[1]


@given(numeric_tables(), rngs, scales)
def test_pca_in_batches_equals_one_fit(X, rng, scale):
    model = PCA(scale=scale)
    for rows in batches(len(X), rng):
        model.partial_fit(X[rows])
    same_pca(model, PCA(scale=scale).fit(X))


@given(numeric_tables(), rngs, scales)
def test_merged_pcas_equal_one_fit(X, rng, scale):
    parts = [PCA(scale=scale).partial_fit(X[rows]) for rows in batches(len(X), rng)]
    same_pca(reduce(PCA.merge, parts), PCA(scale=scale).fit(X))


@given(numeric_tables(("plain", "rank-deficient", "constant column")), scales, st.sampled_from([None, 2]))
def test_partial_fit_carries_on_from_fit(X, scale, k):
    more = X[::-1] * 1.5
    same_pca(PCA(k, scale=scale).fit(X).partial_fit(more), PCA(k, scale=scale).fit(np.vstack([X, more])))


def test_batches_keep_the_smallest_variances_accurate():
    variances = np.array([1e10, 1, 1e-6])
    X = with_covariance(np.diag(variances), 90) @ np.linalg.qr(np.arange(9.0).reshape(3, 3) ** 2 + 1)[0]
    for first in (PCA().partial_fit(X[:30]), PCA().fit(X[:30])):
        close(first.partial_fit(X[30:]).eigenvalues_ / variances, np.ones(3), 1e-6)


def test_one_float32_batch_is_enough_to_blur_the_rank():
    x, y = np.random.default_rng(0).standard_normal((2, 40))
    X = np.column_stack([x, y, x + y])
    assert PCA().partial_fit(X[:20]).partial_fit(X[20:].astype(np.float32)).n_components_ == 2


@given(categorical_tables(), rngs)
def test_mca_in_batches_equals_one_fit_even_if_categories_come_late(table, rng):
    table = rows_of(table, np.argsort(table["q0"]))
    weights = rng.integers(1, 4, len(table["q0"]))
    whole, model, parts = MCA(None).fit(table, sample_weight=weights), MCA(None), []
    for rows in batches(len(weights), rng):
        model.partial_fit(rows_of(table, rows), sample_weight=weights[rows])
        parts.append(MCA(None).partial_fit(rows_of(table, rows), sample_weight=weights[rows]))
    for pieced in (model, reduce(MCA.merge, parts)):
        assert pieced.categories_ == whole.categories_
        close(pieced.eigenvalues_, whole.eigenvalues_)
        close(*(squared_distances(m.transform(table)) for m in (pieced, whole)))  # tied axes may turn
        close(*(squared_distances(m.v_test_) for m in (pieced, whole)))


@pytest.mark.parametrize(
    "options", [{}, {"solver": "svd"}, {"solver": "randomized"}, {"missing": "drop"}, {"missing": "impute"}]
)
def test_a_memory_mapped_array_is_never_copied_whole(tmp_path, options):
    X = np.lib.format.open_memmap(tmp_path / "X.npy", "w+", float, (200_000, 20))
    X[:] = np.random.default_rng(0).standard_normal(X.shape) * np.arange(1, 21)
    X[5, 5] = np.nan if "missing" in options else 0
    tracemalloc.start()
    Y = PCA(2, scale="standard", **options).fit(X).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
    close(
        Y,
        PCA(2, scale="standard", **options).fit_transform(np.array(X)),
        equal_nan=options.get("missing") == "drop",
    )


def test_a_digest_keeps_no_row_and_loses_no_digits_of_float32_rows():
    X = (np.random.default_rng(0).standard_normal((30, 3)) * 100).astype(np.float32)
    for whole in (streaming.digest(X), reduce(streaming.merge, map(streaming.digest, np.split(X, 30)))):
        close(whole.origin, X.mean(axis=0, dtype=float), 1e-12)
        close(whole.root.T @ whole.root, 29 * np.cov(X.T.astype(float)), 1e-12)


def test_a_fit_that_found_only_the_leading_axes_refuses_more_rows():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((1020, 1)) @ rng.standard_normal((1, 1010)) + 0.1 * rng.standard_normal(
        (1020, 1010)
    )
    with pytest.raises(ValueError, match="kept no sums"):
        PCA(1, solver="eigh").fit(X).partial_fit(X[:5])


def test_the_two_parts_of_a_digests_mean_are_added():
    rows = streaming.digest(np.array([[0.0, 1], [2, 7], [4, 1]]))
    close(
        principal.by_digest(rows._replace(origin=rows.origin - 1, shift=rows.shift + 1), None).to_Z.origin,
        [2, 3],
    )
