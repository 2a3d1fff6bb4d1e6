"""Close pairs stay distinct, however far the data spread."""

import numpy as np
import pytest

from minidr import TSNE, UMAP, Imputer, KernelPCA, trustworthiness
from minidr.maths.maps.neighbors import nearest

from ...helpers import close, close_up_to_sign, squared_distances


def spread_out(kind, n=600):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, 4))
    if kind == "time":
        X[:, 0] = 1.7e9 + 2.6e6 * rng.integers(12, size=n)
    elif kind == "clusters":
        X += 1e9 * rng.standard_normal((5, 4))[rng.integers(5, size=n)]
    else:
        X[7] = 1e9
    return X


kinds = pytest.mark.parametrize("kind", ["time", "clusters", "outlier"])


def to_others(X):
    return squared_distances(X) + np.diag(np.full(len(X), np.inf))


@kinds
def test_neighbours_are_the_true_ones(kind):
    X = spread_out(kind)
    for found, D in [
        (nearest(X, 10), to_others(X)),
        (nearest(X[:500], 10, X[500:]), squared_distances(X[500:], X[:500])),
    ]:
        close(np.take_along_axis(D, found.rows, axis=1) / np.sort(D)[:, :10], np.ones((len(D), 10)), 1e-11)
        close(found.squared_distance / np.sort(D)[:, :10], np.ones((len(D), 10)))


@pytest.mark.slow
@kinds
@pytest.mark.parametrize("model", [TSNE(), UMAP()], ids=repr)
def test_maps_keep_the_true_neighbours_of_old_rows_and_new(kind, model):
    X = spread_out(kind)
    Y = model.fit_transform(X[:500])
    true, shown = np.argsort(to_others(X[:500]))[:, :10], np.argsort(to_others(Y))[:, :10]
    assert np.mean(true[:, :, None] == shown[:, None]) * 10 > 0.45  # by chance, 0.25 at most

    true = squared_distances(X[500:], X[:500]).argsort()[:, :10]
    shown = squared_distances(model.transform(X[500:]), Y).argsort()[:, :10]
    assert np.mean(true[:, :, None] == shown[:, None]) * 10 > 0.45


@kinds
def test_kernel_pca_is_that_of_the_true_kernel(kind):
    X = spread_out(kind, 200)
    H = np.eye(200) - 1 / 200
    values, U = np.linalg.eigh(H @ np.exp(-0.5 * squared_distances(X)) @ H)
    model = KernelPCA(3, gamma=0.5).fit(X)
    close_up_to_sign(model.embedding_, (U * np.sqrt(np.abs(values)))[:, :-4:-1], 1e-6)
    close(model.transform(X), model.embedding_, 1e-6)


@kinds
def test_knn_imputation_uses_the_true_neighbours(kind):
    X = spread_out(kind, 200)
    new = X[100:130] + 0.1
    squares = ((new[:, None] - X) / X.std(axis=0))[:, :, :3] ** 2
    expected = X[np.argsort(squares.sum(axis=2))[:, :5], 3].mean(axis=1)
    new[:, 3] = np.nan
    close(Imputer("knn").fit(X).transform(new)[:, 3] - expected, np.zeros(30), 1e-5)


@kinds
def test_trustworthiness_ranks_the_true_distances(kind):
    X, n, m = spread_out(kind), 600, 5
    Y = X[:, :2]
    ranks = 1 + np.argsort(np.argsort(to_others(X)))
    excess = np.take_along_axis(ranks, np.argsort(to_others(Y))[:, :m], axis=1) - m
    close(trustworthiness(X, Y), 1 - 2 * excess.clip(0).sum() / (n * m * (2 * n - 3 * m - 1)), 1e-5)


def test_rows_that_tie_on_the_map_are_neighbours_by_chance():
    X, n, m = spread_out("time"), 600, 5
    sizes = np.unique(X[:, 0], return_counts=True)[1]
    penalty = sum(size * m * np.mean((np.arange(1, size) - m).clip(0)) for size in sizes)
    close(trustworthiness(X, X[:, :1]), 1 - 2 * penalty / (n * m * (2 * n - 3 * m - 1)))


def test_the_order_of_tied_rows_does_not_change_trustworthiness():
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(300, 4)) / 10
    in_order = X[np.lexsort(X.T)]
    close(trustworthiness(X, X[:, :1]), trustworthiness(in_order, in_order[:, :1]))
    assert trustworthiness(X, 3 * X) == 1
    assert abs(trustworthiness(X, np.zeros((300, 2))) - 0.5) < 0.02


def test_tsne_in_three_dimensions_refuses_too_many_rows():
    with pytest.raises(ValueError, match="limit is 20,000 distinct rows.*n_components=2"):
        TSNE(3).fit(np.random.default_rng(0).standard_normal((20_001, 3)))
