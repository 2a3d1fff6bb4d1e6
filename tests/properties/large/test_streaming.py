"""Fitting in batches, or on separate machines, changes nothing."""

from functools import reduce

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minidr import MCA, PCA
from minidr.maths.large import streaming

from ...helpers import (
    categorical_tables,
    close,
    numeric_tables,
    rngs,
    rows_of,
    squared_distances,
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
