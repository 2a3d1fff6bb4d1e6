"""cluster, as users call it."""

import numpy as np
import pytest

from minidr import MCA, PCA, cluster, describe

from ...helpers import close, load, matrix

IRIS = load("iris").data
CLOUDS = {
    "round": lambda rng, shape: rng.standard_normal(shape),
    "long": lambda rng, shape: rng.standard_normal(shape) * np.geomspace(10, 1, shape[1]),
    "uniform": lambda rng, shape: rng.random(shape),
    "skewed": lambda rng, shape: rng.lognormal(size=shape),
    "heavy-tailed": lambda rng, shape: rng.standard_t(2, shape),
    "ratings": lambda rng, shape: rng.integers(5, size=shape),
}


def planted(sizes, p):
    """Round groups, at least 8 standard deviations apart."""
    rng = np.random.default_rng(0)
    group = np.repeat(np.arange(len(sizes)), sizes)
    centres = 3 * rng.standard_normal((len(sizes), p))
    centres[:, 0] = 8 * np.arange(len(sizes))
    return centres[group] + rng.standard_normal((len(group), p)), group


def test_iris_reaches_rs_optimum():
    found = cluster(IRIS, 3)  # kmeans(iris[1:4], 3, nstart = 25)
    assert found.sizes.tolist() == [62, 50, 38]
    close(np.sum((matrix(IRIS) - found.centres[found.labels]) ** 2), 78.85144, 1e-6)
    assert "3 groups of 150 rows" in repr(found) and "88%" in repr(found) and "petal_width" in repr(found)


@pytest.mark.parametrize("p", [1, 2, 10])
@pytest.mark.parametrize("sizes", [[30, 20], [900, 200, 40], range(140, 40, -10), [9000, 3000, 700]], ids=str)
def test_planted_groups_are_found(sizes, p):
    Y, group = planted(sizes, p)
    found = cluster(Y)
    assert found.n_clusters == len(sizes) and np.mean(found.labels == group) > 0.995


@pytest.mark.slow
@pytest.mark.parametrize("cloud", CLOUDS)
def test_one_cloud_is_one_group(cloud):
    rng = np.random.default_rng(0)
    counts = [cluster(CLOUDS[cloud](rng, (n, p))).n_clusters for n in (40, 1000) for p in (1, 2, 3, 5, 10)]
    assert counts.count(1) >= 9


@pytest.mark.slow
@pytest.mark.parametrize(("name", "model"), [("athletes", PCA(3, scale="standard")), ("tea", MCA(2))])
def test_the_scores_of_a_shuffled_table_are_one_group(name, model):
    rng = np.random.default_rng(0)
    tables = [{key: rng.permutation(x) for key, x in load(name).data.items()} for _ in range(10)]
    assert [cluster(model.fit_transform(table)).n_clusters for table in tables].count(1) >= 9


def test_neither_an_outlier_nor_the_units_hide_the_groups():
    Y, group = planted([120, 100, 80], 2)
    assert cluster(1e-3 * Y + 1e9).labels.tolist() == group.tolist()
    assert cluster(np.vstack([Y, [-1e9, 0]])).labels[:-1].tolist() == group.tolist()


def test_describe_takes_the_labels_for_groups_and_skips_rows_without_one():
    scores = PCA(2, scale="standard").fit_transform(IRIS)
    scores[0] = np.nan
    found = cluster(scores)
    assert found.labels.tolist() == [-1] + [1] * 49 + [0] * 100
    described = describe(scores, {"group": found.labels})
    assert described.categories == [("group", 0), ("group", 1)]
    close(described.coordinates, found.centres)
    assert describe(found.labels, IRIS).summary()["1"]["column"][0] == "petal_length"


def test_tiny_and_constant_tables_are_one_group():
    assert [cluster(Y).n_clusters for Y in ([[1.0]], [[1.0], [2]], np.ones((50, 2)))] == [1, 1, 1]


@pytest.mark.parametrize(
    ("scores", "k", "message"),
    [
        ([[1], [1], [2]], 3, "2 distinct rows"),
        ([[1], [2]], 0, "whole number"),
        ([[1], [2]], 1.5, "whole number"),
        ([[np.nan]], None, "no NaN scores"),
        ([[np.inf], [1]], None, "infinite"),
    ],
)
def test_bad_input_is_refused(scores, k, message):
    with pytest.raises(ValueError, match=message):
        cluster(scores, k)


@pytest.mark.parametrize("far", [[[80, 0]], [[-1e9, 0]], [[300, 0], [0, 500], [-400, 90]]], ids=str)
@pytest.mark.parametrize("sizes", [[120, 80], [40, 30, 20]], ids=str)
def test_far_rows_do_not_claim_the_groups_that_were_asked_for(sizes, far):
    Y, group = planted(sizes, 2)
    found = cluster(np.vstack([Y, far]), len(sizes))
    assert found.labels[: len(Y)].tolist() == group.tolist()
    close(found.centres, [Y[group == g].mean(axis=0) for g in range(len(sizes))])


def test_ten_far_rows_are_a_group_and_so_is_one_if_no_other_differs():
    Y, _ = planted([600, 400], 2)
    assert cluster(np.vstack([Y, Y[:10] + 500]), 3).sizes.tolist() == [600, 400, 10]
    assert cluster([[0.0]] * 50 + [[1.0]], 2).sizes.tolist() == [50, 1]
