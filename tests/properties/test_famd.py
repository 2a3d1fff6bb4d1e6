"""What must be true of any factor analysis of mixed data. The code is minidr/maths/famd.py."""

import numpy as np
from hypothesis import given

from minidr import FAMD, MCA, PCA, describe

from ..helpers import categorical_tables, close, numeric_tables, rngs, squared_distances


def with_numbers(table, rng):
    n = len(table["q0"])
    return {"a": rng.standard_normal(n) + (table["q0"] == "a"), **table, "b": 100 * rng.exponential(size=n)}


@given(numeric_tables())
def test_on_numbers_alone_famd_is_standardised_pca(X):
    n, mixed, plain = len(X), FAMD(None).fit(X), PCA(scale="standard").fit(X)
    close(mixed.eigenvalues_, plain.eigenvalues_, 1e-6)
    close(squared_distances(mixed.transform(X)), squared_distances(plain.transform(X)) * n / (n - 1), 1e-6)


@given(categorical_tables())
def test_on_categories_alone_famd_is_mca_times_the_number_of_questions(table):
    Q, mixed, plain = len(table), FAMD(None).fit(table), MCA(None).fit(table)
    close(mixed.eigenvalues_, Q * plain.eigenvalues_)
    close(squared_distances(mixed.transform(table)), Q * squared_distances(plain.transform(table)))


@given(categorical_tables(), rngs)
def test_an_axis_has_the_variance_that_its_squared_correlations_and_eta_squared_add_up_to(table, rng):
    table = with_numbers(table, rng)
    weights = rng.uniform(0.2, 3, len(table["a"]))
    model = FAMD(2).fit(table, sample_weight=weights)
    Y = model.transform(table)
    found = describe(Y, table, weights=weights)
    shares = [found.eta2[name] if name in found.eta2 else found.correlations[name] ** 2 for name in table]
    close(model.associations_, shares)
    close(np.sum(shares, axis=0), np.average(Y**2, axis=0, weights=weights))
    close(model.contributions_.sum(axis=0), [1, 1])
    close(model.loadings_, list(found.correlations.values()))
    close(model.category_coordinates_, found.coordinates)


@given(categorical_tables(), rngs)
def test_all_the_axes_give_back_every_number_and_every_answer(table, rng):
    table = with_numbers(table, rng)
    model = FAMD(None).fit(table)
    rebuilt = model.inverse_transform(model.transform(table))
    assert rebuilt[:, 1:-1].T.tolist() == [list(column) for column in table.values()][1:-1]
    close(rebuilt[:, [0, -1]].T, [table["a"], table["b"]])
