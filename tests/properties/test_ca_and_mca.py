"""What must be true of any correspondence analysis."""

from itertools import product

import numpy as np
from hypothesis import assume, example, given
from hypothesis import strategies as st

from minidr import CA, MCA, PCA, describe
from minidr.maths import mca
from minidr.maths.ca import ColumnMap
from minidr.maths.large.burt import burt_in_blocks

from ..helpers import (
    categorical_tables,
    close,
    close_up_to_sign,
    indicator_of,
    rngs,
    rows_of,
    squared_distances,
)

solvers = st.sampled_from(["svd", "eigh"])
counts = st.builds(lambda rng, n, p: rng.integers(1, 30, (n, p)), rngs, st.integers(3, 7), st.integers(3, 7))


def chi_square(N):
    expected = np.outer(N.sum(axis=1), N.sum(axis=0)) / N.sum()
    return np.sum((N - expected) ** 2 / expected)


def chi_square_distances(N):
    """Between the rows' profiles, with each column weighted by one over its mass."""
    return squared_distances(N / N.sum(axis=1, keepdims=True) / np.sqrt(N.sum(axis=0) / N.sum()))


@given(counts)
def test_total_inertia_is_chi_square_over_n(N):
    model = CA().fit(N)
    close(model.eigenvalues_.sum(), chi_square(N) / N.sum())
    close(model.chi2_, chi_square(N))


@given(counts)
def test_ca_map_distances_equal_chi_square_distances(N):
    model = CA().fit(N)
    close(squared_distances(model.row_coordinates_), chi_square_distances(N))
    close(squared_distances(model.column_coordinates_), chi_square_distances(N.T))


@given(counts)
@example(np.array([[16, 25, 28], [10, 19, 27], [23, 22, 1]]))
def test_rows_and_columns_are_stretched_averages_of_each_other(N):
    model = CA().fit(N)
    F, G, stretch = model.row_coordinates_, model.column_coordinates_, 1 / np.sqrt(model.eigenvalues_)
    close(F, N / N.sum(axis=1)[:, None] @ G * stretch)
    close(G, N.T / N.sum(axis=0)[:, None] @ F * stretch)
    close(model.contributions_.sum(axis=0), np.ones(model.n_components_))


@given(categorical_tables(), solvers)
def test_mca_total_inertia_is_categories_per_question_less_one(table, solver):
    model = MCA(None, solver=solver).fit(table)
    close(model.eigenvalues_.sum(), len(model.categories_) / len(table) - 1)
    assert model.n_components_ == np.linalg.matrix_rank(indicator_of(table)) - 1


@given(categorical_tables(), solvers)
def test_mca_is_ca_of_the_indicator_matrix(table, solver):
    model, Z = MCA(None, solver=solver).fit(table), indicator_of(table)
    close(model.eigenvalues_, CA().fit(Z).eigenvalues_)
    close(squared_distances(model.transform(table)), chi_square_distances(Z))
    close(squared_distances(model.category_coordinates_), chi_square_distances(Z.T))


@given(categorical_tables(), solvers)
def test_mca_transition_formulas(table, solver):
    model, Z = MCA(None, solver=solver).fit(table), indicator_of(table)
    F, G, stretch = model.transform(table), model.category_coordinates_, 1 / np.sqrt(model.eigenvalues_)
    close(F, Z @ G / len(table) * stretch)
    close(G, Z.T @ F / Z.sum(axis=0)[:, None] * stretch)


@given(categorical_tables(), solvers)
def test_contributions_sum_to_one_down_an_axis_and_cos2_across_the_axes(table, solver):
    model = MCA(None, solver=solver).fit(table)
    close(model.contributions_.sum(axis=0), np.ones(model.n_components_))
    close(model.cos2_.sum(axis=1), np.ones(len(model.categories_)))
    close(model.eta2_.mean(axis=0), model.eigenvalues_)


@given(categorical_tables(), rngs)
def test_renaming_categories_changes_nothing(table, rng):
    new_name = dict(zip("abcd", rng.permutation(4).tolist()))
    renamed = {name: [new_name[value] for value in column] for name, column in table.items()}
    close(*(squared_distances(MCA(None).fit_transform(version)) for version in (table, renamed)))


@given(categorical_tables(), solvers)
def test_a_supplementary_copy_of_a_variable_lands_on_it(table, solver):
    model = MCA(None, supplementary=["copy"], solver=solver).fit(table | {"copy": table["q0"]})
    own = slice(len(set(table["q0"])))
    close(model.supplementary_.coordinates, model.category_coordinates_[own])
    close(model.supplementary_.v_test, model.v_test_[own])
    close(model.supplementary_.eta2["copy"], model.eta2_[0])


@given(categorical_tables(), rngs, solvers)
def test_integer_weights_equal_repeated_rows(table, rng, solver):
    weights = rng.integers(1, 4, len(table["q0"]))
    weighted = MCA(None, solver=solver).fit(table, sample_weight=weights)
    repeated = MCA(None, solver=solver).fit(rows_of(table, np.repeat(np.arange(len(weights)), weights)))
    close(weighted.eigenvalues_, repeated.eigenvalues_)
    close(squared_distances(weighted.transform(table)), squared_distances(repeated.transform(table)))
    close((weighted.v_test_**2).sum(axis=1), (repeated.v_test_**2).sum(axis=1))


@given(categorical_tables(most_levels=2))
def test_on_binary_data_mca_is_standardised_pca(table):
    X = np.column_stack([column == "a" for column in table.values()])
    (n, Q), by_mca, by_pca = X.shape, MCA(None).fit(table), PCA(scale="standard").fit(X)
    close(Q * by_mca.eigenvalues_, by_pca.eigenvalues_)
    close(
        squared_distances(by_mca.transform(table)) * Q * (n - 1) / n, squared_distances(by_pca.transform(X))
    )


@given(categorical_tables(), solvers)
def test_all_the_axes_give_back_every_answer(table, solver):
    model = MCA(None, solver=solver).fit(table)
    assert model.inverse_transform(model.transform(table)).T.tolist() == [list(x) for x in table.values()]


@given(categorical_tables())
def test_the_origin_stands_for_the_commonest_answers(table):
    for answer, column in zip(MCA(1).fit(table).inverse_transform([[0.0]])[0], table.values()):
        assert np.sum(column == answer) == np.unique(column, return_counts=True)[1].max()


@given(categorical_tables(), solvers)
def test_excluding_a_category_drops_its_column_but_keeps_the_margins(table, solver):
    model, Z = MCA(None, exclude=[("q0", "a")], solver=solver).fit(table), indicator_of(table)
    S = ((Z - Z.mean(axis=0)) / np.sqrt(Z.sum(axis=0) * len(table)))[:, 1:]
    close(model.eigenvalues_, np.linalg.svd(S, compute_uv=False)[: model.n_components_] ** 2)
    Y = model.transform(table)
    close(Y @ Y.T, len(Z) * S @ S.T)


@given(categorical_tables(), st.booleans())
def test_greenacres_total_is_the_inertia_between_different_questions(table, excludes):
    Q, Z = len(table), indicator_of(table)
    model = MCA(1, correction="greenacre", exclude=[("q0", "a")] * excludes).fit(table)
    S = ((Z - Z.mean(axis=0)) / np.sqrt(Z.sum(axis=0) * Q))[:, int(excludes) :]
    question = np.array([name for name, _ in model.categories_])
    between = np.sum((S.T @ S) ** 2, where=question[:, None] != question)
    assume(between > 1e-6)
    excess = max(model.eigenvalues_[0] - 1 / Q, 0)
    close(model.explained_variance_, [(Q / (Q - 1) * excess) ** 2])
    close(model.explained_variance_ratio_, model.explained_variance_ / (Q / (Q - 1) * between))


def test_unrelated_questions_have_no_adjusted_inertia():
    table = dict(zip("abc", np.array(list(product(range(2), range(3), range(2)))).T))
    close(MCA(None, correction="benzecri").fit(table).explained_variance_, np.zeros(4), 0)


def test_a_question_with_one_answer_sits_at_the_origin():
    model = MCA(1).fit({"same": list("aaaaaa"), "b": list("xxxyyy"), "c": list("xxyyyy")})
    close([model.category_coordinates_[0], model.cos2_[0], model.v_test_[0]], np.zeros((3, 1)))


@given(rngs, st.booleans())
def test_the_burt_table_is_the_indicator_matrix_times_itself(rng, is_weighted):
    codes = rng.integers(3, size=(9000, 2)) + [0, 3]  # several blocks
    weights, Z = (
        1 + is_weighted * rng.random(9000) * (np.arange(9000) % 2),
        indicator_of(dict(enumerate(codes.T))),
    )
    close(burt_in_blocks(codes, weights, 6), Z.T * weights @ Z, 1e-12)


@given(categorical_tables())
def test_both_routes_give_the_same_signs(table):
    by_svd, by_counts = (MCA(None, solver=solver).fit(table) for solver in ("svd", "eigh"))
    assume(np.all(-np.diff(by_svd.eigenvalues_) > 1e-4))
    close_up_to_sign(by_svd.category_coordinates_, by_counts.category_coordinates_, 1e-6)
    close(by_svd.transform(table), by_counts.transform(table), 1e-6)


@given(rngs)
def test_eta2_and_v_tests_match_their_definitions(rng):
    Y, group, n = rng.standard_normal((30, 2)) + 5, np.arange(30) % 7 % 3, 30
    found = describe(Y, {"group": group.astype(str), "x": Y[:, 0] ** 2})
    fitted = np.array([Y[group == g].mean(axis=0) for g in range(3)])
    sizes = np.bincount(group)[:, None]
    close(found.coordinates, fitted)
    close(found.eta2["group"], fitted[group].var(axis=0) / Y.var(axis=0))
    close(found.v_test, (fitted - Y.mean(axis=0)) / np.sqrt(Y.var(axis=0) / sizes * (n - sizes) / (n - 1)))
    close(found.correlations["x"], np.corrcoef(Y[:, 0] ** 2, Y.T)[0, 1:])


@given(categorical_tables(), rngs)
def test_weights_count_as_repeated_rows_for_supplementary_variables_too(table, rng):
    weights = rng.integers(1, 4, len(table["q0"]))
    table = table | {"extra": np.arange(len(weights)) % 3, "same": np.zeros(len(weights))}
    weighted = MCA(None, supplementary=["extra", "same"]).fit(table, sample_weight=weights)
    repeated = MCA(None, supplementary=["extra", "same"]).fit(
        rows_of(table, np.repeat(np.arange(len(weights)), weights))
    )
    close(*(m.supplementary_.v_test @ m.supplementary_.v_test.T for m in (weighted, repeated)))
    assert not weighted.supplementary_.v_test[-1].any()


def test_a_category_that_every_row_chose_has_no_cos2_even_if_rounding_moves_it():
    columns = ColumnMap(np.ones(1), np.array([[1e-9], [1.0]]), np.array([1 - 1e-15, 0.5]))
    assert mca.squared_cosines(columns, Q=1).tolist() == [[0], [1]]


@given(categorical_tables())
def test_the_likeliest_answer_is_the_largest_cell_of_the_rank_k_indicator_matrix(table):
    model, Z = MCA(1).fit(table), indicator_of(table)
    Y = model.transform(table)
    rebuilt = Z.mean(axis=0) + Y @ np.linalg.lstsq(Y, Z, rcond=None)[0]  # regress Z on the scores
    for name, answers in zip(table, model.inverse_transform(Y).T):
        own = [j for j, (column, _) in enumerate(model.categories_) if column == name]
        close(
            [rebuilt[i, model.categories_.index((name, a))] for i, a in enumerate(answers)],
            rebuilt[:, own].max(axis=1),
        )
