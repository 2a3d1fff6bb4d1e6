"""What must be true of any PCA."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import PCA
from minidr.maths import pca

from ..helpers import close, close_up_to_sign, numeric_tables, orthonormal, rngs, with_covariance

solvers = st.sampled_from(["auto", "eigh", "svd"])
scales = st.sampled_from([None, "standard", "minmax"])
distinct = numeric_tables(("plain", "wide", "rank-deficient", "constant column"))


def centred(X):
    return (X - X[0]) - (X - X[0]).mean(axis=0)


@given(numeric_tables(), solvers, scales)
def test_axes_are_orthonormal(X, solver, scale):
    V = PCA(solver=solver, scale=scale).fit(X).components_
    close(V @ V.T, np.eye(len(V)))


@given(numeric_tables(), solvers)
def test_axes_are_eigenvectors_of_the_covariance_matrix_largest_first(X, solver):
    model, C = PCA(solver=solver).fit(X), np.cov(centred(X).T)
    close(C @ model.components_.T, model.components_.T * model.explained_variance_)
    close(model.eigenvalues_, np.linalg.eigvalsh(C)[::-1][: model.n_components_])


@given(numeric_tables(), solvers, scales, st.booleans())
def test_scores_are_uncorrelated_and_their_variances_are_the_eigenvalues(X, solver, scale, whiten):
    model = PCA(solver=solver, scale=scale, whiten=whiten).fit(X)
    close(
        np.cov(model.transform(X).T), np.eye(model.n_components_) if whiten else np.diag(model.eigenvalues_)
    )


@given(numeric_tables(), solvers)
def test_variances_sum_to_total_variance(X, solver):
    model = PCA(solver=solver).fit(X)
    close(model.eigenvalues_.sum(), centred(X).var(axis=0, ddof=1).sum())
    close(model.explained_variance_ratio_.sum(), 1)


@given(numeric_tables(), solvers)
def test_standardised_variances_sum_to_the_number_of_columns_that_vary(X, solver):
    close(PCA(scale="standard", solver=solver).fit(X).eigenvalues_.sum(), np.sum(np.ptp(X, axis=0) > 0))


@given(distinct, solvers)
def test_scaling_inside_equals_scaling_beforehand(X, solver):
    for scale, unit in (("standard", centred(X).std(axis=0, ddof=1)), ("minmax", np.ptp(X, axis=0))):
        inside = PCA(2, scale=scale, solver=solver).fit_transform(X)
        close(inside, PCA(2).fit_transform(X / np.where(unit > 0, unit, 1)), 1e-6)


@given(numeric_tables(), scales)
def test_eigh_equals_svd(X, scale):
    by_eigh, by_svd = (PCA(solver=solver, scale=scale).fit(X) for solver in ("eigh", "svd"))
    close(by_eigh.eigenvalues_, by_svd.eigenvalues_)
    # With tied variances the axes are not unique, but the covariance matrix that they rebuild is.
    close(by_eigh.loadings_ @ by_eigh.loadings_.T, by_svd.loadings_ @ by_svd.loadings_.T)


@given(distinct, solvers, st.integers(1, 2))
def test_reconstruction_error_equals_the_discarded_variance(X, solver, k):
    (n, p), discarded = X.shape, np.linalg.eigvalsh(np.cov(X.T))[:-k].sum()
    close(
        PCA(k, solver=solver).fit(X).reconstruction_error(X).sum() * p / (n - 1),
        discarded,
        size=X.var(axis=0).sum(),
    )


@given(numeric_tables(), solvers, scales, st.booleans())
def test_all_components_rebuild_the_data(X, solver, scale, whiten):
    model = PCA(solver=solver, scale=scale, whiten=whiten).fit(X)
    assert np.abs(model.inverse_transform(model.transform(X)) - X).max() < 1e-6


@given(numeric_tables(), rngs, st.integers(1, 2), st.sampled_from([0.01, 1, 100]))
def test_no_rank_k_projection_reconstructs_better(X, rng, k, distance):
    Z, V = centred(X), PCA(k).fit(X).components_.T
    rival = np.linalg.qr(V + distance * rng.standard_normal(V.shape))[0]
    assert np.sum((Z - Z @ V @ V.T) ** 2) <= np.sum((Z - Z @ rival @ rival.T) ** 2) + 1e-9


@given(distinct, rngs, solvers)
def test_scores_do_not_depend_on_shifts_rotations_or_row_order(X, rng, solver):
    n, p = X.shape
    fit, order = PCA(2, solver=solver).fit_transform, rng.permutation(n)
    close(fit(X + 100 * rng.standard_normal(p)), fit(X))
    close_up_to_sign(fit(X @ orthonormal(rng, p, p)), fit(X))
    close(fit(X[order]), fit(X)[order])


@given(distinct, solvers)
def test_leading_components_do_not_depend_on_k(X, solver):
    close(PCA(1, solver=solver).fit(X).components_, PCA(solver=solver).fit(X).components_[:1])


@given(distinct, solvers)
def test_the_largest_weight_of_each_axis_is_positive(X, solver):
    for axis in PCA(solver=solver).fit(X).components_:
        assert axis[np.abs(axis).argmax()] > 0


@given(numeric_tables(("plain",)))
def test_standardised_loadings_are_correlations_and_cos2_their_squares(X):
    model, p = PCA(scale="standard").fit(X), X.shape[1]
    R = np.corrcoef(X.T, model.transform(X).T)[:p, p:]
    close(model.loadings_, R)
    close(model.contributions_, model.components_.T**2)
    unscaled = PCA().fit(X)
    close(unscaled.cos2_, np.corrcoef(X.T, unscaled.transform(X).T)[:p, p:] ** 2)


@given(distinct, st.floats(0.05, 0.999))
def test_a_fraction_keeps_the_fewest_components_that_reach_it(X, fraction):
    held = np.cumsum([0, *PCA(fraction).fit(X).explained_variance_ratio_])
    assert held[-2] < fraction <= held[-1] + 1e-12


def test_a_fraction_that_is_met_exactly_needs_no_further_component():
    assert pca.components_for_fraction(np.array([0.7, 0.1, 0.1, 0.1]), 1.0, 0.8) == 2


@given(numeric_tables(("plain",)), st.sampled_from(["varimax", "promax", "oblimin"]), st.booleans())
def test_rotation_changes_neither_the_reconstruction_nor_the_variance_held(X, rotation, whiten):
    plain, turned = PCA(2).fit(X), PCA(2, rotation=rotation, whiten=whiten).fit(X)
    close(turned.inverse_transform(turned.transform(X)), plain.inverse_transform(plain.transform(X)))
    close(turned.explained_variance_.sum(), plain.explained_variance_.sum())
    close(np.corrcoef(turned.transform(X).T), turned.component_correlations_)


@given(rngs, st.sampled_from([(1e5, 1, 1e-3), (1, 1e-3, 1e-4), (1, 1e-2, 1e-6), (1, 1, 1e-8)]), st.booleans())
def test_by_default_even_the_smallest_variance_is_accurate(rng, spreads, is_wide):
    variances, p = np.array(spreads) ** 2, 60 if is_wide else 3
    X = with_covariance(np.diag(variances), 50, rng) @ orthonormal(rng, p, 3).T
    for k in (None, 3):
        close(PCA(k).fit(X).explained_variance_ / variances, np.ones(3), 1e-6)


@pytest.mark.parametrize(
    ("shape", "k", "route"), [((50, 4), None, "eigh"), ((4, 50), None, "eigh"), ((50, 4), 0.9, "eigh")]
)
def test_auto_takes_the_quick_route_when_it_is_accurate(shape, k, route):
    X = np.random.default_rng(0).standard_normal(shape)
    assert PCA(k).fit(X).solver_ == PCA(k).fit(np.column_stack([X, np.ones(len(X))])).solver_ == route


@pytest.mark.parametrize(
    ("k", "route"), [(2, "eigh"), (0.99, "eigh"), (3, "svd"), (None, "svd"), (1 - 1e-15, "svd")]
)
def test_auto_turns_to_the_svd_only_for_an_axis_that_needs_it(k, route):
    assert PCA(k).fit(with_covariance(np.diag([1, 0.5, 1e-11]), 30)).solver_ == route


@given(rngs, scales)
def test_the_randomized_solver_finds_axes_that_stand_out(rng, scale):
    X = (
        rng.standard_normal((150, 3)) * [9, 6, 3] @ rng.standard_normal((3, 120))
        + rng.standard_normal((150, 120))
        + 50
    )
    exact, random = (PCA(3, solver=solver, scale=scale).fit(X) for solver in ("svd", "randomized"))
    close(random.components_, exact.components_, 1e-6)
    close(random.explained_variance_ratio_, exact.explained_variance_ratio_)


@pytest.mark.parametrize(
    ("scale", "offset"), [(None, 3), ("minmax", 3), ("standard", 3), ("standard", 1.7e9)]
)
def test_a_table_that_is_large_both_ways_gets_exact_axes_from_a_few_products(scale, offset):
    rng = np.random.default_rng(0)
    Z = rng.standard_normal((1100, 2)) * [9, 5] @ rng.standard_normal((2, 960)) + rng.standard_normal(
        (1100, 960)
    )
    Z = np.round(Z * np.linspace(1, 3, 960) * 1024) / 1024
    model, exact = PCA(2, scale=scale).fit(Z + offset), PCA(2, scale=scale, solver="eigh").fit(Z)
    assert model.solver_ == "krylov"
    close(model.components_, exact.components_)
    close(model.explained_variance_ratio_, exact.explained_variance_ratio_, 1e-12)


def test_if_those_products_do_not_converge_it_forms_the_covariance_matrix_after_all():
    assert PCA(1).fit(np.random.default_rng(0).standard_normal((900, 880))).solver_ == "eigh"


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (30, 1e-6), (30, 1e6), (1.7e9, 1), (1.7e9, 2.0**-20)])
def test_the_randomized_solver_adds_up_many_blocks_at_any_offset(offset, unit):
    Z = np.round(np.random.default_rng(0).standard_normal((20_000, 4)) * [4, 3, 2, 1] * 1024) / 1024 + [
        0,
        1,
        2,
        3,
    ]
    for scale in (None, "standard"):
        model = PCA(2, solver="randomized", scale=scale).fit((Z + offset) * unit)
        close(model.explained_variance_ratio_, PCA(2, scale=scale).fit(Z).explained_variance_ratio_, 1e-11)
    assert model.solver_ == "randomized"


@pytest.mark.parametrize("solver", ["auto", "svd"])
@pytest.mark.parametrize(("scale", "unit"), [(None, 1), ("standard", 1e-4), ("standard", 1e4)])
@pytest.mark.parametrize(("steps", "rank"), [(0, 1), (1.5, 2)])
def test_an_axis_is_real_only_if_it_exceeds_the_rounding_of_the_stored_values(
    solver, scale, unit, steps, rank
):
    x, noise = np.random.default_rng(0).standard_normal((2, 500))
    X = np.column_stack([x, 0.7 * x + steps * 1e3 * np.finfo(np.float32).eps * noise]) + 1e3
    assert PCA(solver=solver, scale=scale).fit((X * unit).astype(np.float32)).n_components_ == rank


def test_a_column_that_varies_only_by_rounding_holds_no_variance():
    model = PCA().fit(np.column_stack([[1.0, 2, 4, 7], 2.0**70 * np.array([0.1 + 0.2, 0.3, 0.3, 0.3])]))
    close([model.total_variance_, *model.explained_variance_], [7, 7])


def test_a_wide_table_whose_last_axis_is_tiny_keeps_it():
    X = with_covariance(np.diag([1, 1, 1e-12]), 4) @ orthonormal(np.random.default_rng(0), 9, 3).T
    close(PCA().fit(X).eigenvalues_ / [1, 1, 1e-12], np.ones(3), 1e-6)


def test_the_svd_allows_for_rounding_that_grows_with_the_rows():
    found = [
        PCA(solver="svd").fit(with_covariance(np.diag([1, tiny]), 2000)).n_components_
        for tiny in (1e-26, 1e-23)
    ]
    assert found == [1, 2]


def test_a_change_in_a_column_that_was_constant_counts_as_error_in_its_own_units():
    model = PCA(1, scale="standard").fit([[1, 5], [2, 5], [4, 5]])
    close(model.reconstruction_error([[2, 8]]), [3**2 / 2])
