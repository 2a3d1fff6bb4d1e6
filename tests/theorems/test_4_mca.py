"""What must be true of any multiple correspondence analysis.

A holds n people's answers to Q questions, and Z is its indicator matrix. F holds the people's coordinates,
and G the categories'. The code is minidr/maths/mca.py.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import MCA, PCA
from minidr.maths import ca, mca

from ..helpers import chi_square_distances, close, squared_distances
from .drawn import answers, categories_of, indicator_of, surveys, whole_numbers


def codes_of(A):
    return np.array([np.flatnonzero(row) for row in indicator_of(A)])


def questions_of(A):
    return np.array([q for q, _ in categories_of(A)])


def by_svd(A, weights):
    return mca.by_svd(mca.indicator(codes_of(A), len(categories_of(A))), weights)


def by_burt(A, weights):
    return mca.by_burt(mca.burt_table(indicator_of(A), weights))


def analyse(A, way, weights=None):
    """The inertias, F and G."""
    if way == "MCA":
        model = MCA(None, frequency_weights=True).fit(A, sample_weight=weights)
        return model.eigenvalues_, model.transform(A), model.category_coordinates_
    method = by_svd if way == "by_svd" else by_burt
    columns = method(A, np.ones(len(A)) if weights is None else weights)
    F = mca.row_coordinates(codes_of(A), mca.answer_scores(columns, Q=A.shape[1]))
    return columns.inertias, F, columns.G


every_way = pytest.mark.parametrize("way", ["by_svd", "by_burt", "MCA"])
solvers = st.sampled_from(["svd", "eigh"])


@given(surveys)
def test_the_indicator_matrix_marks_each_answer_with_a_one(A):
    close(mca.indicator(codes_of(A), len(categories_of(A))), indicator_of(A))


@every_way
@given(A=surveys)
def test_total_inertia_is_categories_per_question_less_one(way, A):
    inertias, _, _ = analyse(A, way)
    J, Q = len(categories_of(A)), A.shape[1]
    close(inertias.sum(), J / Q - 1)


@every_way
@given(A=surveys)
def test_mca_is_ca_of_the_indicator_matrix(way, A):
    inertias, F, G = analyse(A, way)
    Z = indicator_of(A)
    close(inertias, ca.by_svd(Z).inertias)
    close(squared_distances(F), chi_square_distances(Z))
    close(squared_distances(G), chi_square_distances(Z.T))


@every_way
@given(A=surveys)
def test_people_and_their_answers_are_stretched_averages_of_each_other(way, A):
    inertias, F, G = analyse(A, way)
    Z = indicator_of(A)
    close(F, Z @ G / A.shape[1] / np.sqrt(inertias))
    close(G, Z.T @ F / Z.sum(axis=0)[:, None] / np.sqrt(inertias))


@every_way
@given(A=surveys)
def test_scores_are_centred_and_uncorrelated_and_their_variances_are_the_inertias(way, A):
    inertias, F, _ = analyse(A, way)
    close(F.mean(axis=0), 0)
    close(F.T @ F / len(A), np.diag(inertias))


@every_way
@given(A=surveys)
def test_the_rarer_an_answer_the_further_it_lies_from_the_origin(way, A):
    _, _, G = analyse(A, way)
    shares = indicator_of(A).mean(axis=0)
    close((G**2).sum(axis=1), 1 / shares - 1)


@given(surveys)
def test_the_burt_table_counts_pairs_of_answers(A):
    chose = [A[:, q] == answer for q, answer in categories_of(A)]
    pairs = [[np.sum(one & other) for other in chose] for one in chose]
    close(mca.burt_table(indicator_of(A), np.ones(len(A))), pairs)


@given(surveys)
def test_ca_of_the_burt_table_squares_the_inertias(A):
    Z = indicator_of(A)
    close(ca.by_svd(Z.T @ Z).inertias, mca.by_svd(Z, np.ones(len(A))).inertias ** 2)


@every_way
@given(A=surveys)
def test_renaming_the_answers_moves_nobody(way, A):
    _, F, _ = analyse(A, way)
    _, renamed_F, _ = analyse((A + 1) % 4, way)
    close(squared_distances(renamed_F), squared_distances(F))


@every_way
@given(A=surveys, data=st.data())
def test_a_row_of_weight_two_counts_as_two_rows(way, A, data):
    weights = data.draw(whole_numbers([len(A)], 1, 3, int), label="weights")
    inertias, _, G = analyse(A, way, weights)
    repeated_inertias, _, repeated_G = analyse(np.repeat(A, weights, axis=0), way)
    close(inertias, repeated_inertias)
    close(squared_distances(G), squared_distances(repeated_G))


@every_way
@given(A=answers(choices=2))
def test_on_yes_or_no_questions_mca_is_standardised_pca(way, A):
    inertias, F, _ = analyse(A, way)
    (n, Q), model = A.shape, PCA(scale="standard").fit(A)
    close(Q * inertias, model.eigenvalues_)
    close(squared_distances(F) * Q * (n - 1) / n, squared_distances(model.transform(A)))


@given(surveys, solvers)
def test_all_the_axes_give_back_every_answer(A, solver):
    model = MCA(None, solver=solver).fit(A)
    close(model.inverse_transform(model.transform(A)), A)


@given(surveys)
def test_the_likeliest_answer_is_the_largest_cell_of_the_rebuilt_indicator_matrix(A):
    model, Z, question = MCA(1).fit(A), indicator_of(A), questions_of(A)
    F = model.transform(A)
    rebuilt = Z.mean(axis=0) + F @ np.linalg.lstsq(F, Z, rcond=None)[0]  # regress Z on the scores
    chosen = np.take_along_axis(rebuilt, mca.largest_by_question(rebuilt, question), axis=1)
    for q in range(A.shape[1]):
        close(chosen[:, q], rebuilt[:, question == q].max(axis=1))


@given(surveys)
def test_contributions_sum_to_one_down_an_axis_and_cos2_across_the_axes(A):
    model = MCA(None).fit(A)
    close(model.contributions_.sum(axis=0), 1)
    close(model.cos2_.sum(axis=1), 1)


@given(surveys)
def test_an_inertia_is_the_mean_share_of_its_axis_that_each_question_explains(A):
    model = MCA(None).fit(A)
    F = model.transform(A)
    for column, eta2 in zip(A.T, model.eta2_):
        group_means = np.array([F[column == answer].mean(axis=0) for answer in column])
        close(eta2, group_means.var(axis=0) / F.var(axis=0), size=1)
    close(model.eta2_.mean(axis=0), model.eigenvalues_)


@given(surveys, solvers)
def test_a_supplementary_copy_of_a_question_lands_on_it(A, solver):
    table = {f"q{q}": column.astype(str) for q, column in enumerate(A.T)}
    model = MCA(None, supplementary=["copy"], solver=solver).fit(table | {"copy": table["q0"]})
    own = questions_of(A) == 0
    close(model.supplementary_.coordinates, model.category_coordinates_[own])
    close(model.supplementary_.v_test, model.v_test_[own])
    close(model.supplementary_.eta2["copy"], model.eta2_[0])


def residuals_of(A):
    Z = indicator_of(A)
    return (Z - Z.mean(axis=0)) / np.sqrt(Z.sum(axis=0) * A.shape[1])


@given(surveys, solvers)
def test_excluding_a_category_drops_its_column_but_keeps_the_margins(A, solver):
    model = MCA(None, exclude=[(0, A[:, 0].min())], solver=solver).fit(A)
    S, F = residuals_of(A)[:, 1:], model.transform(A)
    close(model.eigenvalues_, np.linalg.svd(S, compute_uv=False)[: model.n_components_] ** 2)
    close(F @ F.T, len(A) * S @ S.T)


@given(surveys, st.integers(0, 1))
def test_greenacres_total_is_the_inertia_between_different_questions(A, n_excluded):
    Q, question, S = A.shape[1], questions_of(A), residuals_of(A)
    active = np.arange(len(question)) >= n_excluded
    columns = mca.excluding(indicator_of(A), np.ones(len(A)), active)
    is_between = (question[:, None] != question) & np.outer(active, active)
    between = np.sum((S.T @ S)[is_between] ** 2)
    close(mca.adjusted_total(columns, active, question), Q / (Q - 1) * between, size=1)


@given(answers(choices=4).map(lambda A: A[:, :2]))
def test_for_two_questions_the_adjusted_inertias_are_those_of_their_cross_table(A):
    Z, question = indicator_of(A), questions_of(A)
    cross_table = Z[:, question == 0].T @ Z[:, question == 1]
    adjusted = mca.adjusted_inertias(mca.by_svd(Z, np.ones(len(A))).inertias, Q=2)
    close(adjusted[adjusted > 0], ca.by_svd(cross_table).inertias)


@given(st.integers(2, 6))
def test_copies_of_one_question_have_an_adjusted_inertia_of_1(Q):
    codes = np.arange(6)[:, None] % 2 + 2 * np.arange(Q)
    close(mca.adjusted_inertias(mca.by_svd(mca.indicator(codes, 2 * Q), np.ones(6)).inertias, Q), [1])


@pytest.mark.parametrize("rounding", [-2e-16, 0, 4e-16])
def test_an_answer_that_everyone_gives_belongs_to_no_axis_whatever_the_rounding(rounding):
    G, shares = np.array([[1.0], [-1], [1e-9]]), np.array([0.5, 0.5, 1 + rounding])
    close(mca.squared_cosines(ca.ColumnMap(np.array([0.5]), G, shares / 2), 2), [[1], [1], [0]], 0)
