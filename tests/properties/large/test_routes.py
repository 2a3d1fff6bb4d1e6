"""Every route to an answer gives the textbook's."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths import eigen, mca, pca
from minidr.maths.large import principal, streaming
from minidr.maths.large.blocks import rows_on_demand
from minidr.maths.large.burt import burt_in_blocks

from ...helpers import close, close_up_to_sign, indicator_of, squared_distances
from ...theorems.drawn import tables

ROUTES = {
    "blocks": lambda X, scale: principal.by_blocks(X, None, scale),
    "gram": lambda X, scale: principal.by_gram(X, None, scale),
    "projection": lambda X, scale: principal.by_random_projection(
        X, X.shape[1], scale, np.random.default_rng(0)
    ),
    "digest": lambda X, scale: principal.by_digest(streaming.digest(X), scale),
}
scales = st.sampled_from([None, "standard", "minmax"])


def scaled(X, scale):
    unit = {None: 1, "standard": X.std(axis=0, ddof=1), "minmax": np.ptp(X, axis=0)}[scale]
    return (X - X.mean(axis=0)) / np.where(unit == 0, 1, unit)


def same_axes(axes, Z):
    """Tied axes may turn within their plane, but the covariance matrix that they rebuild is the same."""
    variances, V = axes
    k = min(Z.shape)
    close(variances[:k], pca.by_svd(Z).variances)
    close(V * variances @ V.T, np.cov(Z.T))


@pytest.mark.parametrize(
    "route",
    [pca.by_eigh, partial(eigen.pca, svd=eigen.svd_by_power), partial(eigen.pca, svd=eigen.svd_by_jacobi)],
    ids=["eigh", "power", "jacobi"],
)
@given(X=tables)
def test_eigh_and_power_iteration_and_jacobi_all_give_the_axes_of_the_svd(route, X):
    same_axes(route(X)[1:], X)


@pytest.mark.parametrize("route", ROUTES)
@given(X=tables, scale=scales, offset=st.sampled_from([0, 1.7e9]))
def test_blocks_and_gram_and_projection_and_digest_all_give_the_axes_of_the_svd(route, X, scale, offset):
    """Whole numbers lose nothing to the offset, but their mean is rounded to 10⁻⁷."""
    Z, found = scaled(X, scale), ROUTES[route](X + offset, scale)
    same_axes(found.axes, Z)
    close(found.column_variances, Z.var(axis=0, ddof=1))
    close(found.to_Z.apply(X + offset), Z, 1e-6)


@pytest.mark.parametrize("shape", [(9000, 6), (6, 9000)])
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
def test_sums_over_many_blocks_of_rows_or_of_columns_give_the_axes_of_the_svd(shape, scale):
    X = np.random.default_rng(0).standard_normal(shape) * np.linspace(1, 2, shape[1]) + 5
    _, variances, V = pca.by_svd(scaled(X, scale))
    for table in (X, rows_on_demand(X.__getitem__, X.shape, X.dtype)):
        axes = principal.by_eigh(table, 3, scale).axes.first(3)
        close(axes.variances, variances[:3])
        close_up_to_sign(axes.V, V[:, :3])


@pytest.mark.parametrize(("scale", "offset"), [(None, 3), ("minmax", 3), ("standard", 1.7e9)])
def test_a_few_products_with_a_large_table_give_its_leading_axes_exactly(scale, offset):
    rng = np.random.default_rng(0)
    signal = rng.standard_normal((970, 2)) * [9, 5] @ rng.standard_normal((2, 960))
    X = np.round((signal + rng.standard_normal(signal.shape)) * np.linspace(1, 3, 960) * 1024) / 1024
    axes = principal.by_krylov(X + offset, 2, scale).axes
    _, variances, V = pca.by_eigh(scaled(X, scale))
    close(axes.variances, variances[:2], 1e-12)
    close_up_to_sign(axes.V, V[:, :2])


@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_burt_table_added_up_in_blocks_gives_the_map_of_the_indicator_matrix(is_weighted):
    rng = np.random.default_rng(0)
    codes, weights = rng.integers(3, size=(9000, 2)) + [0, 3], np.ones(9000)
    if is_weighted:
        weights[4500::2] += rng.random(2250)  # so that some blocks are weighted, and some not
    Z, B = indicator_of(dict(enumerate(codes.T))), burt_in_blocks(codes, weights, 6)
    close(B, Z.T * weights @ Z, 1e-12)
    close(mca.by_burt(B).inertias, mca.by_svd(Z, weights).inertias)
    close(squared_distances(mca.by_burt(B).G), squared_distances(mca.by_svd(Z, weights).G))
