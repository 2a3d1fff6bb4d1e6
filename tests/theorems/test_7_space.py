"""PCA, CA, MCA and FAMD differ only in how they code a table. The code is minidr/maths/space.py.

Each method is written out here from its definition. It returns the model, the table to fit, the coded
table T, the centre, the metric and the rows' masses.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import CA, FAMD, MCA, PCA, diagnose
from minidr.maths.space import residuals

from ..helpers import close
from .drawn import counts, every_column_varies, indicator_of, surveys, tables_without_constants, whole_numbers


def coded_for_pca(data):
    X = data.draw(tables_without_constants, label="X")
    masses = np.full(len(X), 1 / (len(X) - 1))
    return PCA(scale="standard"), X, X, X.mean(axis=0), 1 / X.std(axis=0, ddof=1), masses


def coded_for_ca(data):
    N = data.draw(counts, label="N")
    r, c = N.sum(axis=1) / N.sum(), N.sum(axis=0) / N.sum()
    return CA(), N, N / N.sum(axis=1, keepdims=True), c, 1 / np.sqrt(c), r


def coded_for_mca(data):
    A = data.draw(surveys, label="A")
    (n, Q), Z = A.shape, indicator_of(A)
    shares = Z.mean(axis=0)
    return MCA(None), A, Z, shares, 1 / np.sqrt(Q * shares), np.full(n, 1 / n)


def coded_for_famd(data):
    A = data.draw(surveys, label="A")
    X = data.draw(whole_numbers([len(A), (1, 3)]).filter(every_column_varies), label="X")
    table = {f"x{j}": x for j, x in enumerate(X.T)} | {f"q{q}": a.astype(str) for q, a in enumerate(A.T)}
    Z = indicator_of(A)
    T, metric = np.hstack([X, Z]), 1 / np.append(X.std(axis=0), np.sqrt(Z.mean(axis=0)))
    return FAMD(None), table, T, T.mean(axis=0), metric, np.full(len(A), 1 / len(A))


every_method = pytest.mark.parametrize(
    "coded", [coded_for_pca, coded_for_ca, coded_for_mca, coded_for_famd], ids=["PCA", "CA", "MCA", "FAMD"]
)


@every_method
@given(data=st.data())
def test_each_method_is_the_eigenvectors_of_its_centred_and_weighted_table(coded, data):
    model, table, T, centre, metric, masses = coded(data)
    space, Z = model.fit(table).space_, (T - centre) * metric
    C = Z.T @ (masses[:, None] * Z)
    close(space.weighted(T), Z)
    close(C @ space.V, space.V * space.variances)
    close(space.V.T @ space.V, np.eye(model.n_components_))
    close(space.total, np.trace(C))
    close(space.place(T)[0], model.transform(table))
    close(space.rebuild(model.transform(table)), T)


@every_method
@given(data=st.data())
def test_scores_and_residual_split_a_squared_distance_as_pythagoras_says(coded, data):
    model, table, T, centre, metric, masses = coded(data)
    found = diagnose(model.set_params(n_components=1).fit(table), table)
    squared_distances = (((T - centre) * metric) ** 2).sum(axis=1)
    _, E = model.space_.place(T)
    close(found.scores[:, 0] ** 2 + residuals(E), squared_distances)
    close(found.cos2[:, 0] * squared_distances, found.scores[:, 0] ** 2)
    close([found.contributions.sum(), masses @ found.t2], [1, 1])
