"""CA and MCA at their edges, and the results that the estimators add to the map."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given

from minidr import CA, MCA
from minidr.maths import mca
from minidr.maths.ca import ColumnMap

from ...helpers import categorical_tables, chi_square_distances, close, load, rngs, rows_of, squared_distances


@pytest.mark.parametrize(
    "N",
    [
        [[16, 25, 28], [10, 19, 27], [23, 22, 1]],  # the second axis holds almost nothing
        [[1e9, 2e9, 1], [2e9, 1e9, 3], [1, 1, 5]],
        [[1e6 + 1, 1e6], [1e6, 1e6 + 1]],
    ],
)
def test_a_faint_axis_or_a_tiny_mass_keeps_its_digits(N):
    N = np.array(N, float)
    model, expected = CA().fit(N), np.outer(N.sum(axis=1), N.sum(axis=0)) / N.sum()
    F, G = model.row_coordinates_, model.column_coordinates_
    close(model.chi2_, np.sum((N - expected) ** 2 / expected))
    close(squared_distances(F), chi_square_distances(N))
    close(G * np.sqrt(model.eigenvalues_), N.T / N.sum(axis=0)[:, None] @ F, size=np.abs(G).max())


def test_an_empty_row_or_column_stays_exactly_at_the_origin():
    model = CA().fit([[5, 1, 0, 2], [0, 0, 0, 0], [2, 6, 0, 1], [1, 2, 0, 7]])
    close([model.row_coordinates_[1], model.column_coordinates_[2]], 0, 0)


def test_both_solvers_give_the_same_scores_and_signs():
    tea = load("tea").data
    close(MCA(5, solver="eigh").fit_transform(tea), MCA(5, solver="svd").fit_transform(tea))


@given(categorical_tables())
def test_corrected_percentages_are_shares_of_the_adjusted_total(table):
    Q, inertias = len(table), MCA(None).fit(table).eigenvalues_
    adjusted = (Q / (Q - 1) * (inertias - 1 / Q).clip(0)) ** 2
    benzecri, greenacre = (MCA(None, correction=name).fit(table) for name in ("benzecri", "greenacre"))
    total = Q / (Q - 1) * (np.sum(inertias**2) - (len(greenacre.categories_) - Q) / Q**2)
    close(greenacre.explained_variance_, adjusted, size=1)
    close(greenacre.explained_variance_ratio_ * total, adjusted, size=1)
    close(benzecri.explained_variance_ratio_ * adjusted.sum(), adjusted, size=1)


@given(categorical_tables())
def test_the_origin_stands_for_the_commonest_answers(table):
    for answer, column in zip(MCA(1).fit(table).inverse_transform([[0.0]])[0], table.values()):
        assert np.sum(column == answer) == np.unique(column, return_counts=True)[1].max()


def test_unrelated_questions_have_no_adjusted_inertia():
    table = dict(zip("abc", np.array(list(product(range(2), range(3), range(2)))).T))
    close(MCA(None, correction="benzecri").fit(table).explained_variance_, np.zeros(4), 0)


def test_a_question_with_one_answer_sits_at_the_origin():
    model = MCA(1).fit({"same": list("aaaaaa"), "b": list("xxxyyy"), "c": list("xxyyyy")})
    close([model.category_coordinates_[0], model.cos2_[0], model.v_test_[0]], np.zeros((3, 1)))


@given(categorical_tables(), rngs)
def test_weights_count_as_repeated_rows_for_supplementary_variables_too(table, rng):
    weights = rng.integers(1, 4, len(table["q0"]))
    table = table | {"extra": np.arange(len(weights)) % 3, "same": np.zeros(len(weights))}
    weighted = MCA(
        None, supplementary=["extra", "same"], categorical=["extra", "same"], frequency_weights=True
    ).fit(table, sample_weight=weights)
    repeated = MCA(None, supplementary=["extra", "same"], categorical=["extra", "same"]).fit(
        rows_of(table, np.repeat(np.arange(len(weights)), weights))
    )
    close(*(m.supplementary_.v_test @ m.supplementary_.v_test.T for m in (weighted, repeated)))
    close(*((m.v_test_**2).sum(axis=1) for m in (weighted, repeated)))
    assert not weighted.supplementary_.v_test[-1].any()


def test_a_category_that_every_row_chose_has_no_cos2_even_if_rounding_moves_it():
    columns = ColumnMap(np.ones(1), np.array([[1e-9], [1.0]]), np.array([1 - 1e-15, 0.5]))
    assert mca.squared_cosines(columns, Q=1).tolist() == [[0], [1]]


def test_many_whole_number_codes_are_analysed_as_their_names_would_be():
    table = {"region": np.arange(130) % 13, "answer": np.arange(130) // 9 % 3}
    model = MCA(3).fit(table)
    close(model.eigenvalues_, MCA(3).fit({name: x.astype(str) for name, x in table.items()}).eigenvalues_)
    assert "13 different numbers" in model.notes_[0]
