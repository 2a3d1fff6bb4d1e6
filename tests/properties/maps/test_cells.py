"""The search by cells, against the exact one."""

import numpy as np
import pytest

from minidr import PCA, TSNE, UMAP, load, save, trustworthiness
from minidr.maths.maps.cells import Cells, cut_into_cells, nearest_by_cells
from minidr.maths.maps.neighbors import nearest
from minidr.relatives.maps import neighbor_maps

from ... import helpers
from ...helpers import close


def table(kind, n=5000):
    rng = np.random.default_rng(0)
    if kind == "images":
        return PCA(20).fit_transform(helpers.load("mnist").data / 255)
    if kind == "noise":
        return rng.random((n, 50))
    if kind == "clusters":
        group = np.minimum(rng.geometric(0.4, n), 12)  # from two thousand rows to a handful
        return 1e9 * rng.standard_normal((13, 5))[group] + rng.standard_normal((n, 5)) / group[:, None] ** 2
    if kind == "duplicates":
        return rng.standard_normal((500, 4))[rng.zipf(1.3, n) % 500]
    return rng.integers(7, size=(n, 5)) / 7  # ratings, with many ties


@pytest.mark.slow
@pytest.mark.parametrize("m", [5, 40])
@pytest.mark.parametrize("kind", ["images", "clusters", "duplicates", "ratings"])
def test_nearly_all_the_true_neighbours_are_found(kind, m):
    X = table(kind)
    cells = cut_into_cells(X, m, np.random.default_rng(0))
    rows, squared = nearest_by_cells(cells, X, m)
    true = ((X[rows] - X[:, None]) ** 2).sum(axis=2)
    assert np.all(np.abs(squared - true) <= 1e-6 * true)
    assert np.mean(true <= nearest(X, m).squared_distance[:, -1:] * (1 + 1e-6)) > 0.98
    with_self = np.sort(np.column_stack([rows, np.arange(len(X))]), axis=1)
    assert np.all(np.diff(with_self) > 0)


def test_noise_in_many_dimensions_gets_the_exact_search():
    assert cut_into_cells(table("noise"), 14, np.random.default_rng(0)) is None


@pytest.mark.parametrize("kind", ["images", "ratings"])
def test_a_row_finds_the_same_alone_as_in_a_batch(kind):
    B, A = table(kind)[100:], table(kind)[:100]
    cells = cut_into_cells(B, 14, np.random.default_rng(0))
    together = nearest_by_cells(cells, B, 14, A)
    for i in range(0, 100, 3):
        alone = nearest_by_cells(cells, B, 14, A[[i]])
        assert np.array_equal(alone.rows[0], together.rows[i])
        assert np.array_equal(alone.squared_distance[0], together.squared_distance[i])


def test_a_row_whose_cells_hold_too_few_searches_them_all():
    X = np.array([[0.0], [1], [3], [100]])
    cells = Cells(np.array([[1.0], [50], [100]]), np.array([[0], [0], [0], [2]]))
    assert nearest_by_cells(cells, X, 2).rows.tolist() == [[1, 2], [0, 2], [1, 0], [2, 1]]


@pytest.mark.slow
def test_maps_by_cells_are_as_trustworthy_as_those_by_the_exact_search(monkeypatch):
    X = table("images")[:2000]

    def mean_trust():  # single maps differ by more than the two searches do
        return np.mean([trustworthiness(X, UMAP(random_state=seed).fit_transform(X)) for seed in range(4)])

    exact = mean_trust()
    monkeypatch.setattr(neighbor_maps, "MOST_ROWS_FOR_EXACT_SEARCH", 1000)
    assert mean_trust() > exact - 0.002


@pytest.mark.slow
@pytest.mark.parametrize("model", [TSNE(perplexity=5, max_iter=20), UMAP(max_iter=20)], ids=repr)
def test_a_map_by_cells_repeats_and_survives_saving(model, monkeypatch, tmp_path):
    X = table("images")[:2000]
    monkeypatch.setattr(neighbor_maps, "MOST_ROWS_FOR_EXACT_SEARCH", 1000)
    Y = model.fit_transform(X)
    assert model._cells is not None
    close(model.fit_transform(X), Y, 0)
    close(model.transform(X[::-7]), Y[::-7], 0)
    save(model, tmp_path / "map")
    close(load(tmp_path / "map").transform(X[:50] + 0.1), model.transform(X[:50] + 0.1), 0)
