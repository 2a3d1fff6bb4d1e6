"""Neighbours, affinities, t-SNE and UMAP, against dense n × n versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import PCA, TSNE, UMAP, trustworthiness
from minidr.maths.maps import affinities, neighbors, placement, repulsion, tsne, umap

from ...helpers import close, finite_differences, load, rngs, squared_distances


def dense(graph):
    n = len(graph.starts) - 1
    A = np.zeros((n, n))
    A[np.repeat(np.arange(n), np.diff(graph.starts)), graph.neighbor] = graph.weight
    return A


def scattered(index, ties):
    A = np.zeros((len(index), len(index)))
    np.put_along_axis(A, index, ties, axis=1)
    return A


def joint(X, perplexity=4):
    index, squared = neighbors.nearest(X, 3 * perplexity)
    return affinities.joint_probabilities(index, affinities.perplexity_ties(squared, perplexity))


def student_weights(Y):
    return 1 / (1 + squared_distances(Y)) - np.eye(len(Y))


def dense_kl(P, Y):
    Q = student_weights(Y) / student_weights(Y).sum()
    return np.sum(P[P > 0] * np.log(P[P > 0] / Q[P > 0]))


@given(rngs, st.integers(8, 300), st.integers(1, 6), st.sampled_from([0, 1e6]))
def test_neighbours_are_those_of_a_full_sort(rng, n, m, offset):
    X, new = rng.standard_normal((n, 4)), rng.standard_normal((5, 4))
    for found, D in (
        (neighbors.nearest(X + offset, m), squared_distances(X) + np.diag(np.full(n, np.inf))),
        (neighbors.nearest(X + offset, m, new + offset), squared_distances(new, X)),
    ):
        assert found.rows.tolist() == np.argsort(D, axis=1)[:, :m].tolist()
        close(found.squared_distance, np.sort(D, axis=1)[:, :m])


def test_neighbours_across_blocks_and_among_ties():
    line = np.arange(3000.0)[:, None]
    assert neighbors.nearest(line, 1).rows[:, 0].tolist() == [1, *range(2999)]  # of two equals, the first


@given(rngs, st.integers(1, 6))
def test_trustworthiness_matches_its_definition(rng, m):
    X, n = rng.standard_normal((30, 5)), 30
    ranks = np.argsort(np.argsort(squared_distances(X), axis=1), axis=1)
    on_map = np.argsort(squared_distances(X[:, :2]), axis=1)[:, 1 : m + 1]
    penalty = sum(max(0, ranks[i, j] - m) for i in range(n) for j in on_map[i])
    close(trustworthiness(X, X[:, :2], m), 1 - 2 * penalty / (n * m * (2 * n - 3 * m - 1)))
    close(trustworthiness(X, 3 * X, m), 1)


@given(rngs, st.floats(1.5, 15), st.sampled_from([1e-8, 1, 1e8]))
def test_each_rows_ties_are_gaussian_and_reach_the_requested_perplexity(rng, perplexity, unit):
    squared = neighbors.nearest(unit * rng.standard_normal((50, 3)), 45).squared_distance
    ties = affinities.perplexity_ties(squared, perplexity)
    close(ties.sum(axis=1), np.ones(50))
    close(np.exp(-np.sum(ties * np.log(ties), axis=1)), np.full(50, perplexity), 1e-4)
    fall, gaps = np.log(ties[:, :1] / ties[:, 1:3]), (squared[:, 1:3] - squared[:, :1]) / unit**2
    is_clear = fall[:, 1] < 50
    close((fall[:, 0] * gaps[:, 1])[is_clear], (fall[:, 1] * gaps[:, 0])[is_clear], 1e-4)


@given(rngs, st.integers(3, 14))
def test_fuzzy_ties_start_at_one_fade_with_distance_and_sum_to_log2(rng, m):
    squared = neighbors.nearest(rng.standard_normal((40, 3)), m).squared_distance
    ties, gaps = affinities.fuzzy_ties(squared), np.sqrt(squared) - np.sqrt(squared[:, :1])
    close([ties[:, 0], ties.sum(axis=1)], [np.ones(40), np.full(40, np.log2(m + 1))], 1e-4)
    close(ties[:, 1], ties[:, 2] ** (gaps[:, 1] / gaps[:, 2]), 1e-3)


@given(rngs)
def test_sparse_graphs_equal_their_dense_formulas(rng):
    index, ties = neighbors.nearest(rng.standard_normal((30, 3)), 5).rows, rng.uniform(0.1, 1, (30, 5))
    A = scattered(index, ties)
    close(dense(affinities.joint_probabilities(index, ties)), (A + A.T) / 60, 3e-7)  # float32
    close(dense(affinities.fuzzy_union(index, ties)), A + A.T - A * A.T, 1e-6)


@given(rngs, st.integers(1, 3))
def test_tsne_gradient_matches_finite_differences(rng, k):
    graph, Y = joint(rng.standard_normal((16, 4))), rng.standard_normal((16, k))
    close(tsne.kl_divergence(graph, Y), dense_kl(dense(graph), Y), 1e-6)
    close(tsne.gradient(graph, Y), finite_differences(lambda: dense_kl(dense(graph), Y), Y), 1e-6)
    close(tsne.gradient(graph, Y, 3) - tsne.gradient(graph, Y), 8 * tsne.attraction(graph, Y))


def test_sums_in_blocks_equal_dense_sums():
    rng = np.random.default_rng(0)
    graph, Y = joint(rng.standard_normal((900, 4)), 30), 5 * rng.standard_normal((900, 2))
    w, gaps = student_weights(Y), Y[:, None] - Y
    push, W = repulsion.summed(Y)
    close(W, w.sum())
    close(push, np.einsum("ij,ijk->ik", w**2, gaps))
    close(tsne.attraction(graph, Y), np.einsum("ij,ijk->ik", dense(graph) * w, gaps))


@pytest.mark.parametrize(("spread", "tolerance"), [(1e-3, 0.01), (0.3, 0.01), (3, 0.02), (25, 0.04)])
def test_repulsion_on_a_grid_is_close_to_the_exact_sum(spread, tolerance):
    rng = np.random.default_rng(0)
    Y = (
        spread
        * (rng.standard_normal((8, 2))[rng.integers(8, size=2500)] + 0.15 * rng.standard_normal((2500, 2)))
        * [1, 0.6]
    )
    exact, quick = repulsion.summed(Y), repulsion.repulsion(Y)
    assert np.linalg.norm(quick.push - exact.push) < tolerance * np.linalg.norm(exact.push)
    assert abs(quick.W / exact.W - 1) < 0.005


@pytest.mark.slow
def test_a_huge_map_gets_a_coarser_grid_and_three_dimensions_the_exact_sum():
    rng = np.random.default_rng(0)
    Y = np.vstack([rng.standard_normal((1100, 2)) * 3, rng.standard_normal((1100, 2)) * 3 + 600])
    assert abs(repulsion.repulsion(Y).W / repulsion.summed(Y).W - 1) < 0.02
    Y = rng.standard_normal((2100, 3))
    close(repulsion.repulsion(Y).push, repulsion.summed(Y).push)


@pytest.mark.parametrize(
    ("min_dist", "a", "b"), [(0.1, 1.57694, 0.89506), (0.5, 0.58303, 1.33417), (0.001, 1.92907, 0.79150)]
)
def test_the_min_dist_curve_is_umap_learns(min_dist, a, b):
    close(umap.fit_curve(min_dist), [a, b], 1e-4)


@given(rngs)
def test_umaps_forces_are_the_gradients_of_its_cross_entropy(rng):
    curve, d = umap.Curve(1.5, 0.9), rng.uniform(1, 2, 2)

    def q():
        return 1 / (1 + 1.5 * (d @ d) ** 0.9)

    close(curve.pull(d @ d) * d, finite_differences(lambda: -np.log(q()), d), 1e-6)
    close(-curve.push(d @ d) * d, finite_differences(lambda: -np.log(1 - q()), d), 1e-3)


@given(rngs)
def test_neighbours_are_drawn_in_proportion_to_their_weights(rng):
    index, squared = neighbors.nearest(rng.standard_normal((30, 3)), 6)
    graph = affinities.fuzzy_union(index, affinities.fuzzy_ties(squared))
    shares = (
        np.array([np.bincount(column, minlength=30) for column in umap.neighbor_draws(graph, rng).T])
        / umap.DRAWS
    )
    close(shares, dense(graph) / dense(graph).sum(axis=1, keepdims=True), 1 / umap.DRAWS, size=1)


@given(rngs)
def test_a_new_point_settles_where_its_pulls_balance(rng):
    positions, ties = 0.3 * rng.standard_normal((4, 8, 2)) + 5, rng.uniform(0.5, 1, (4, 8))
    gaps = placement.place(positions, ties)[:, None] - positions
    close(np.einsum("nm,nmk->nk", ties / (1 + (gaps**2).sum(axis=2)), gaps), np.zeros((4, 2)), 1e-3)


def test_a_point_torn_between_two_clusters_joins_the_stronger():
    positions = np.array([[[0.0, 0], [50, 0], [50, 1], [50, -1], [0, 1]]])
    close(placement.place(positions, np.array([[0.25, 0.2, 0.2, 0.2, 0.15]])), [[50, 0]], 0.002)


@pytest.fixture(scope="module")
def digits():
    return PCA(50).fit_transform(load("mnist").data[:1000] / 255)


@pytest.mark.slow
def test_tsne_of_digits_is_within_two_percent_of_opentsnes_kl(digits):
    model = TSNE().fit(digits)
    close(model.kl_divergence_, dense_kl(dense(joint(digits, 30)), model.embedding_), 1e-4)
    assert model.kl_divergence_ < 1.02 * 1.0055  # openTSNE 1.0, with its defaults
    close(model.embedding_.mean(axis=0), [0, 0], 1e-3)


def test_umap_of_digits_is_as_trustworthy_as_umap_learns(digits):
    Y = UMAP().fit_transform(digits)
    assert trustworthiness(digits, Y) > 0.9685 - 0.002  # umap-learn 0.6, the mean of two runs
    close(Y.mean(axis=0), [0, 0], 1e-3)


@pytest.mark.parametrize("model", [TSNE(2), TSNE(3), UMAP(2), UMAP(3), UMAP(metric="cosine")], ids=repr)
def test_separate_clusters_stay_separate_and_new_rows_join_their_own(model):
    rng, cluster = np.random.default_rng(0), np.arange(240) % 4
    X = rng.standard_normal((240, 6)) + 30 * np.eye(4, 6)[cluster]  # a disconnected graph
    Y, new = model.fit_transform(X[:200]), model.transform(X[200:])
    assert np.all(cluster[np.argsort(squared_distances(Y), axis=1)[:, :10]] == cluster[:200, None])
    assert np.all(cluster[squared_distances(new, Y).argmin(axis=1)] == cluster[200:])


def test_a_larger_min_dist_spreads_neighbours_out(digits):
    tight, loose = (
        neighbors.nearest(UMAP(min_dist=d).fit_transform(digits[:300]), 1).squared_distance
        for d in (0.0, 0.8)
    )
    assert np.median(loose) > 4 * np.median(tight)


@given(rngs, st.integers(1, 40), st.sampled_from([50, 700, 5003]))
def test_the_smallest_entries_are_found_among_many(rng, m, n):
    D = rng.random((4, n))
    assert (
        np.sort(neighbors.smallest(D, m), axis=1).tolist()
        == np.sort(np.argsort(D, axis=1)[:, :m], axis=1).tolist()
    )


def test_each_column_may_have_its_own_huge_offset_and_no_distance_is_negative():
    X = np.round(np.random.default_rng(0).standard_normal((50, 2)) * 1024) / 1024
    found = neighbors.nearest(X + [1e9, -1e9], 2, X + [1e9, -1e9]).squared_distance
    close(found, np.sort(squared_distances(X), axis=1)[:, :2])
    assert found.min() >= 0


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_tsne_starts_tiny_in_any_units(unit):
    X = np.random.default_rng(0).standard_normal((40, 3)) * [5, 1, 1]
    graph, start = joint(X), unit * X[:, :2]
    close(tsne.embed(graph, start, 0, 4) * 1e4, X[:, :2] / X[:, 0].std(), 1e-6)


def test_smoothing_draws_neighbours_together_and_keeps_separate_parts_where_they_were():
    start = np.array([[0.0, 1], [2, 1], [10, 3], [14, 1]])
    Y = umap.smoothed(start, np.tile([1, 0, 3, 2], (64, 1))).T
    expected = np.repeat([[1, 1], [12, 2]], 2, axis=0) + 0.01 * start
    close(Y, 10 * expected / np.ptp(expected[:, 0]), 1e-6)


def test_umaps_forces_stay_finite_when_points_meet():
    curve = umap.Curve(1.5, 0.9)
    assert curve.pull(0.0) == 0 and 0 < curve.push(0.0) < np.inf


def test_repulsion_along_a_line_is_close_to_the_exact_sum():
    Y = 300 * np.random.default_rng(0).standard_normal((2500, 1))
    exact, quick = repulsion.summed(Y), repulsion.on_grid(Y)
    assert np.linalg.norm(quick.push - exact.push) < 0.04 * np.linalg.norm(exact.push)
    assert abs(quick.W / exact.W - 1) < 0.005


@given(rngs)
def test_strong_ties_are_each_rows_largest_and_carry_its_whole_weight(rng):
    graph = joint(rng.standard_normal((40, 4)))
    P, strong = dense(graph), dense(tsne.strong_ties(graph))
    kept = P * (2 / 3 * P.sum(axis=1, keepdims=True) / np.count_nonzero(P, axis=1, keepdims=True) <= P)
    close(strong, kept * P.sum(axis=1, keepdims=True) / kept.sum(axis=1, keepdims=True), 1e-6)


def test_umap_on_a_line_keeps_neighbours_nearly_as_well_as_umap_learn():
    X = PCA(30).fit_transform(load("mnist").data)[:1000]
    assert trustworthiness(X, UMAP(1).fit_transform(X)) > 0.928 - 0.05
