"""The laws that every estimator and every analysis keeps, each stated once.

A subject is an estimator or an analysis. Its `outcome` is a list of arrays: what it learns from one table,
and what it then says of some rows. A law changes the table, or the route, and compares the two outcomes.
"""

import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings

import minidr
from minidr import CA, FAMD, MCA, PCA, diagnose, mca
from minidr.base.linear import routes

from ..helpers import close, matrix, rngs, rows_of
from ..models.cases import CASES, NUMBERS

# Each example is a whole fit, or several, so there are an eighth as many as for other theorems.
few = settings(max_examples=settings().max_examples // 8)
N = 80
FIRST, SECOND = list(NUMBERS)[:2]
LINEAR = ["PCA", "CA", "MCA", "FAMD"]
RANDOM = ["Autoencoder", "VAE", "TSNE", "UMAP"]


def table_for(name, rng, n=N):
    """Eight columns around two factors, of the kind that the subject takes, and a class for each row."""
    X = np.repeat(rng.standard_normal((n, 2)) @ [[1.5, 0.5], [0, 1]], 4, axis=1) + rng.standard_normal((n, 8))
    classes = np.array(list("abc"))[np.digitize(X[:, 0] + X[:, 5], [-1, 1])]
    table = dict(zip(NUMBERS, X.T))
    if name == "CA":
        table = dict(zip(NUMBERS, 1 + rng.poisson(10 * np.exp(X / 4)).T))
    for column in list(NUMBERS)[{"MCA": 0, "FAMD": 5}.get(name, 8) :]:
        table[column] = np.array(["low", "middle", "high"], object)[np.digitize(table[column], [-0.6, 0.8])]
    return table | {"class": classes}


def columns_of(table):
    return {name: column for name, column in table.items() if name != "class"}


def fit(name, table, weights=None, **options):
    weighting = {} if weights is None else {"sample_weight": weights}
    return CASES[name]().set_params(**options).fit(columns_of(table), table["class"], **weighting)


def sizes_of_scores(model, rows):
    """An axis and its negative are the same axis."""
    return [np.abs(model.transform(rows))]


def diagnosis(model, rows):
    found = diagnose(model, rows)
    return [found.cos2, found.t2, found.residual, found.unusual]


def of_estimator(name, table, asked, weights=None):
    model = fit(name, table, weights)
    return sizes_of_scores(model, columns_of(asked)) + (diagnosis(model, asked) if name in LINEAR else [])


def by_name(values):
    return np.array([values[name] for name in sorted(values)])


def of_describe(table, asked, weights=None):
    scores = {"first": table[FIRST], "second": table[SECOND]}
    found = minidr.describe(scores, table, weights=weights)
    return [by_name(found.correlations), by_name(found.eta2)]


def of_cluster(table, asked):
    """The classes are set far apart, since k-means may cut one cloud in several ways that are nearly as good."""
    offsets = 20 * np.searchsorted(list("abc"), table["class"])
    found = minidr.cluster({FIRST: table[FIRST] + offsets, SECOND: table[SECOND]}, 3)
    return [found.sizes, np.sort(found.centres, axis=0), found.explained]


def of_parallel_analysis(table, asked, weights=None):
    return [minidr.parallel_analysis(columns_of(table), sample_weight=weights, n_draws=5).eigenvalues]


def of_trustworthiness(table, asked):
    return [minidr.trustworthiness(columns_of(table), {FIRST: table[FIRST]})]


EXACT = {name: partial(of_estimator, name) for name in CASES if name not in RANDOM} | {
    "describe": of_describe,
    "cluster": of_cluster,
    "parallel_analysis": of_parallel_analysis,
    "minimum_average_partial": lambda table, _: [minidr.minimum_average_partial(columns_of(table)).values],
    "kmo": lambda table, _: [by_name(minidr.kmo(columns_of(table)).by_column)],
    "bartlett": lambda table, _: [minidr.bartlett(columns_of(table)).chi2],
    "trustworthiness": of_trustworthiness,
}
WEIGHTED = ["PCA", "MCA", "FAMD", "EFA", "describe", "parallel_analysis"]
STANDARDISED = ["PCA", "FAMD", "LDA", "EFA", "describe", "parallel_analysis", "kmo", "bartlett"]


def agree(ours, theirs, tolerance=1e-6):
    assert len(ours) == len(theirs)
    for a, b in zip(ours, theirs):
        close(a, b, tolerance)


def quality(name, table, seed):
    """One number for how well a random method did."""
    X = columns_of(table)
    if name == "bootstrap":
        return minidr.bootstrap(fit("PCA", table), X, n_draws=20, random_state=seed).stability[0]
    if name == "cross_validate_components":
        return minidr.cross_validate_components(X, random_state=seed).values[1]
    if name == "compare":
        return minidr.compare([PCA(2)], X, random_state=seed)["trustworthiness"][0]
    return minidr.trustworthiness(X, fit(name, table, random_state=seed).transform(X))


@pytest.mark.parametrize("name", EXACT)
@few
@given(rngs)
def test_the_order_of_the_rows_changes_nothing(name, rng):
    table = table_for(name, rng)
    agree(EXACT[name](rows_of(table, rng.permutation(N)), table), EXACT[name](table, table))


@pytest.mark.parametrize("name", [*RANDOM, "bootstrap", "cross_validate_components", "compare"])
@settings(max_examples=settings().max_examples // 25)
@given(rngs)
def test_for_a_random_method_another_order_is_only_another_seed(name, rng):
    table = table_for(name, rng)
    by_seed = [quality(name, table, seed) for seed in range(5)]
    reordered = quality(name, rows_of(table, rng.permutation(N)), 0)
    assert abs(reordered - np.mean(by_seed)) <= 4 * np.ptp(by_seed) + 1e-9


@few
@given(rngs)
def test_rows_in_a_regular_order_are_judged_as_shuffled_ones_are(rng):
    X = rng.standard_normal((2000, 8)) * np.tile([[1], [2]], (1000, 1))
    agree(diagnosis(PCA(2).fit(X), X), diagnosis(PCA(2).fit(rng.permutation(X)), X))


# Imputer and FeatureFilter return the table's own columns, in the table's own order.
@pytest.mark.parametrize("name", [name for name in EXACT if name not in ("Imputer", "FeatureFilter")])
@few
@given(rngs)
def test_the_order_of_named_columns_changes_nothing(name, rng):
    table = table_for(name, rng)
    reordered = {str(column): table[column] for column in rng.permutation(list(table))}
    agree(EXACT[name](reordered, table), EXACT[name](table, table))


@pytest.mark.parametrize("name", WEIGHTED)
@few
@given(rngs)
def test_a_weight_of_2_is_the_row_twice(name, rng):
    """Each row is there 3 times as well, so that both tables have the same n, and so the same n − 1."""
    table, weights = table_for(name, rng), rng.permutation(np.tile([2, 4], N // 2))
    thrice = np.repeat(np.arange(N), 3)
    weighted = EXACT[name](rows_of(table, thrice), table, weights[thrice])
    repeated = EXACT[name](rows_of(table, np.repeat(np.arange(N), weights)), table)
    agree(weighted[:4], repeated[:4])  # the limits for unusual rows are like p-values: they depend on n


@pytest.mark.parametrize("name", WEIGHTED)
@few
@given(rngs)
def test_a_weight_of_0_is_no_row(name, rng):
    table, weights = table_for(name, rng), rng.permutation(np.tile([0, 1, 2, 3], N // 4))
    kept = rows_of(table, weights > 0)
    agree(EXACT[name](table, kept, weights), EXACT[name](kept, kept, weights[weights > 0]))


@pytest.mark.parametrize("name", STANDARDISED)
@few
@given(rngs)
def test_standardised_results_do_not_depend_on_units(name, rng):
    table = table_for(name, rng)
    converted = table | {
        column: 10 ** rng.uniform(-6, 6) * (table[column] + 50) for column in (FIRST, SECOND)
    }
    agree(EXACT[name](converted, converted), EXACT[name](table, table))


def said_of(model, rows):
    return sizes_of_scores(model, rows) + diagnosis(model, rows)


SOLVERS = [("PCA", solver) for solver in ("eigh", "svd", "jacobi", "power", "randomized")] + [
    ("MCA", "eigh"),
    ("MCA", "svd"),
]


@pytest.mark.parametrize(("name", "solver"), SOLVERS)
@few
@given(rngs)
def test_every_solver_gives_the_same_results(name, solver, rng):
    table = table_for(name, rng)
    agree(said_of(fit(name, table, solver=solver), table), said_of(fit(name, table), table))


@pytest.mark.parametrize("name", ["PCA", "MCA", "FAMD", "LDA"])
@few
@given(rngs)
def test_the_routes_for_large_tables_give_the_same_results(name, rng):
    table = table_for(name, rng)
    ordinary = EXACT[name](table, table)
    with mock.patch.object(routes, "ORDINARY_CELLS", 0), mock.patch.object(mca, "ORDINARY_CELLS", 0):
        agree(EXACT[name](table, table), ordinary)


@few
@given(rngs)
def test_one_more_row_moves_the_limits_only_a_little(rng):
    X = rng.lognormal(size=(500, 6))
    fewer, more = (diagnose(PCA(2).fit(rows), X).limits for rows in (X[:-1], X))
    np.testing.assert_allclose([fewer.t2, fewer.residual], [more.t2, more.residual], rtol=0.2)


@pytest.mark.parametrize("name", ["PCA", "MCA"])
@few
@given(rngs)
def test_batches_give_the_results_of_one_fit(name, rng):
    table = columns_of(table_for(name, rng))
    first, second, third = (rows_of(table, rows) for rows in np.split(np.arange(N), [1, rng.integers(2, N)]))
    merged = CASES[name]().partial_fit(first).partial_fit(second).merge(CASES[name]().partial_fit(third))
    agree(said_of(merged, table)[:4], said_of(CASES[name]().fit(table), table)[:4])


@pytest.mark.parametrize("estimator", [PCA, CA])
@few
@given(rngs)
def test_a_sparse_matrix_gives_the_results_of_a_dense_one(estimator, rng):
    sparse = pytest.importorskip("scipy.sparse")
    X = matrix(columns_of(table_for("CA", rng))) * (rng.random((N, 8)) < 0.7)
    S = sparse.csr_array(X)
    agree(said_of(estimator(3).fit(S), S), said_of(estimator(3).fit(X), X))


def through_a_file(table):
    with tempfile.TemporaryDirectory() as folder:
        minidr.write_csv(table, Path(folder, "table.csv"))
        return minidr.read_csv(Path(folder, "table.csv"))


CONTAINERS = {
    "CSV file": through_a_file,
    "lists": lambda table: {name: column.tolist() for name, column in table.items()},
    "pandas": lambda table: pytest.importorskip("pandas").DataFrame(table),
    "polars": lambda table: pytest.importorskip("polars").DataFrame(CONTAINERS["lists"](table)),
    "pyarrow": lambda table: pytest.importorskip("pyarrow").table(table),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("name", CASES)
@settings(max_examples=settings().max_examples // 25)
@given(rngs)
def test_every_container_gives_the_same_results(name, container, rng):
    table = table_for(name, rng)
    X, held = columns_of(table), CONTAINERS[container](columns_of(table))
    model, plain = CASES[name]().fit(held, table["class"]), fit(name, table)
    outcome = said_of if name in LINEAR else sizes_of_scores
    agree(outcome(model, held), outcome(plain, X))


@pytest.mark.parametrize("name", CASES)
@few
@given(rngs)
def test_a_loaded_model_gives_the_results_of_a_fresh_one(name, rng):
    model, new = fit(name, table_for(name, rng)), columns_of(table_for(name, rng))
    outcome = said_of if name in LINEAR else sizes_of_scores
    with tempfile.TemporaryDirectory() as folder:
        minidr.save(model, Path(folder, "model.npz"))
        agree(outcome(minidr.load(Path(folder, "model.npz")), new), outcome(model, new), 0)


@pytest.mark.parametrize("name", CASES)
@few
@given(rngs)
def test_the_result_for_a_row_does_not_depend_on_its_batch(name, rng):
    model, new = fit(name, table_for(name, rng)), columns_of(table_for(name, rng, 4))
    outcome = said_of if name in LINEAR else sizes_of_scores
    one_by_one = [outcome(model, rows_of(new, [i])) for i in range(4)]
    agree([np.concatenate(parts) for parts in zip(*one_by_one)], outcome(model, new), 1e-9)


@pytest.mark.parametrize("name", CASES)
@few
@given(rngs)
def test_a_model_accepts_its_own_training_table(name, rng):
    table = table_for(name, rng)
    scores = CASES[name]().fit_transform(columns_of(table), table["class"])
    close(fit(name, table).transform(columns_of(table)), scores, 1e-9)


@pytest.mark.parametrize("estimator", [MCA, FAMD])
@few
@given(rngs)
def test_a_model_accepts_the_rows_that_had_no_weight(estimator, rng):
    table, weights = columns_of(table_for("MCA", rng)), np.arange(N) > 0
    table[FIRST][0] = "an answer of its own"
    scores = estimator().fit_transform(table, sample_weight=weights)
    assert np.isnan(scores).any(axis=1).tolist() == (~weights).tolist()
