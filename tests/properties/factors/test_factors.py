"""What must be true of rotations, exploratory factor analysis, and the rules for counting dimensions."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from minidr import EFA, ScaleScore, kmo, minimum_average_partial, parallel_analysis
from minidr.maths.analysis import dimensions, parallel
from minidr.maths.factors import efa, goodness, polychoric, reliability, rotations

from ...helpers import close, finite_differences, orthonormal, rngs, with_covariance

methods = st.sampled_from(["minres", "ml", "paf"])
turns = st.sampled_from(["varimax", "promax", "oblimin"])


def planted(rng, k=2, r=0.0):
    """Four columns for each factor: their loadings, the factors' correlations, and the implied R."""
    L = np.kron(np.eye(k), np.ones((4, 1))) * rng.uniform(0.5, 0.85, (4 * k, 1))
    L, Phi = L[:, np.argsort(-(L**2).sum(axis=0))], r + (1 - r) * np.eye(k)
    return L, Phi, L @ Phi @ L.T + np.diag(1 - (L**2).sum(axis=1))


def sample(rng, n=300):
    return rng.multivariate_normal(np.zeros(8), planted(rng, r=0.3)[2], n)


@given(rngs, turns, st.integers(1, 4))
@example(np.random.default_rng(10**9), "varimax", 4)  # its criterion is almost flat
def test_rotation_leaves_the_implied_correlations_unchanged(rng, method, k):
    A = rng.uniform(-0.6, 0.6, (12, k))
    L, Phi, converged = rotations.rotate(A, method)
    close(L @ Phi @ L.T, A @ A.T)
    close(np.diag(Phi), np.ones(k))
    variances = rotations.factor_variances(L, Phi)
    close(variances.sum(), np.sum(A**2))
    assert converged and np.all(L.sum(axis=0) > 0) and np.all(np.diff(variances) <= 1e-12)


@given(rngs, turns, st.integers(2, 3))
def test_rotation_undoes_any_turn_of_a_simple_structure(rng, method, k):
    L = planted(rng, k)[0]
    close(rotations.rotate(L @ orthonormal(rng, k, k), method).L, L, 1e-5)


@pytest.mark.parametrize("method", ["varimax", "promax", "oblimin"])
def test_rotation_escapes_a_perfectly_symmetric_start(method):
    L = rotations.rotate(np.array([[0.5, 0.5]] * 3 + [[0.5, -0.5]] * 3), method).L
    close(np.sort(L, axis=1), [[0, np.sqrt(0.5)]] * 6, 1e-5)


@given(rngs)
def test_oblimins_gradient_matches_finite_differences(rng):
    A, T = rng.standard_normal((6, 3)), np.eye(3) + 0.2 * rng.uniform(-1, 1, (3, 3))
    T /= np.linalg.norm(T, axis=0)

    def criterion():
        squares = (A @ np.linalg.inv(T / np.linalg.norm(T, axis=0)).T) ** 2
        return sum(squares[:, a] @ squares[:, b] for a in range(3) for b in range(3) if a != b) / 4

    value, gradient = rotations.overlap(A, T)
    close(value, criterion())
    close(gradient, finite_differences(criterion, T), 1e-6)


@pytest.mark.parametrize("best_for", [efa.minimum_residual, efa.maximum_likelihood])
@given(rng=rngs, k=st.integers(1, 3))
def test_efa_gradients_match_finite_differences(best_for, rng, k):
    R, psi = np.corrcoef(sample(rng).T), rng.uniform(0.3, 0.9, 8)
    L, misfit = best_for(R, psi, k)
    Sigma = L @ L.T + np.diag(psi)
    ratio = np.linalg.solve(Sigma, R)
    by_definition = np.trace(ratio) - np.log(np.linalg.det(ratio)) - 8
    close(goodness.discrepancy(R, Sigma)[0], by_definition)
    close(misfit.value, by_definition if best_for is efa.maximum_likelihood else np.sum((R - Sigma) ** 2) / 2)
    close(misfit.gradient, finite_differences(lambda: best_for(R, psi, k)[1].value, psi), 1e-6)


@pytest.mark.parametrize("best_for", [efa.minimum_residual, efa.maximum_likelihood])
@given(rng=rngs)
def test_efa_curvature_is_exact_where_the_model_fits(best_for, rng):
    L, _, R = planted(rng)
    psi = 1 - (L**2).sum(axis=1)
    close(
        best_for(R, psi, 2)[1].curvature[0],
        finite_differences(lambda: best_for(R, psi, 2)[1].gradient[0], psi),
        1e-6,
    )


@given(rngs, methods, st.sampled_from([0, 0.4]), st.integers(2, 3))
def test_a_planted_factor_structure_is_recovered(rng, method, r, k):
    L, Phi, R = planted(rng, k, r)
    model = EFA(k, method=method).fit(with_covariance(R, 100, rng))
    close(model.loadings_, L, 1e-5)
    close(model.factor_correlations_, Phi, 1e-5)
    close([model.communalities_, model.complexity_], [(L**2).sum(axis=1), np.ones(4 * k)], 1e-5)
    close(model.fit_indices_["chi2"], 0, 1e-6)
    assert model.converged_ and not model.improper_


@given(rngs, turns)
def test_rotation_leaves_communalities_and_fit_unchanged(rng, rotation):
    X = sample(rng)
    plain, turned = EFA(2, rotation=None).fit(X), EFA(2, rotation=rotation).fit(X)
    close(turned.communalities_, (plain.loadings_**2).sum(axis=1))
    close(
        turned.loadings_ @ turned.factor_correlations_ @ turned.loadings_.T,
        plain.loadings_ @ plain.loadings_.T,
    )
    close(turned.inverse_transform(turned.transform(X)), plain.inverse_transform(plain.transform(X)))


@given(rngs, methods)
def test_efa_does_not_depend_on_units(rng, method):
    X = sample(rng)
    converted = X * 10 ** rng.uniform(-3, 3, 8) + 100
    a, b = EFA(2, method=method).fit(X), EFA(2, method=method).fit(converted)
    close(a.loadings_, b.loadings_, 1e-5)
    close(a.transform(X), b.transform(converted), 1e-5)
    close(a.fit_indices_["chi2"], b.fit_indices_["chi2"], 1e-5)


@given(rngs)
def test_regression_scores_covary_with_the_columns_as_the_factors_do(rng):
    X = sample(rng)
    model, Z = EFA(2).fit(X), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    close(Z.T @ model.transform(X) / (len(X) - 1), model.loadings_ @ model.factor_correlations_)


def test_complexity_counts_the_factors_behind_a_column():
    close(efa.complexity(np.array([[0.7, 0, 0], [0.4, -0.4, 0], [0.3, 0.3, 0.3], [0, 0, 0]])), [1, 2, 3, 0])


@pytest.mark.parametrize(("n", "p"), [(30, 5), (5, 9)])
def test_bartletts_decomposition_has_the_eigenvalues_of_random_tables(n, p):
    rng = np.random.default_rng(0)
    slow = [np.linalg.eigvalsh(np.corrcoef(rng.standard_normal((p, n))))[::-1][: n - 1] for _ in range(2000)]
    quick = np.array(
        [parallel.eigenvalues_of_columns(parallel.normal_columns(n, p, rng)) for _ in range(2000)]
    )
    close([quick.mean(axis=0), quick.std(axis=0)], [np.mean(slow, axis=0), np.std(slow, axis=0)], 0.012)


@given(rngs, st.integers(1, 3))
def test_both_rules_count_planted_factors(rng, k):
    L = np.kron(np.eye(k), np.ones((6, 1))) * rng.uniform(0.6, 0.8, (6 * k, 1))
    X = with_covariance(L @ L.T + np.diag(1 - (L**2).sum(axis=1)), 300, rng)
    assert parallel_analysis(X).n_components == minimum_average_partial(X).n_components == k


def test_both_rules_find_nothing_in_unrelated_columns():
    X = with_covariance(np.eye(6), 100)
    assert parallel_analysis(X).n_components == minimum_average_partial(X).n_components == 0
    assert parallel.count_above(np.array([3, 1, 0.9]), np.array([2, 1, 0.5])) == 1


def test_map_stops_once_a_column_has_no_variance_left():
    assert len(dimensions.average_partials(np.ones((4, 4)))) == 1


@given(rngs)
def test_kmo_compares_correlations_with_those_of_regression_residuals(rng):
    X = sample(rng, 50)[:, :4]
    X -= X.mean(axis=0)

    def partial(j, l):
        rest = np.delete(X, [j, l], axis=1)
        return np.corrcoef((X[:, [j, l]] - rest @ np.linalg.lstsq(rest, X[:, [j, l]], rcond=None)[0]).T)[0, 1]

    r2, q2 = np.sum(np.corrcoef(X.T)[0, 1:] ** 2), sum(partial(0, l) ** 2 for l in (1, 2, 3))
    close(kmo(X).by_column["x0"], r2 / (r2 + q2))


@given(rngs, st.floats(-0.95, 0.95))
def test_polychoric_correlation_recovers_the_correlation_behind_ratings(rng, r):
    hidden = rng.multivariate_normal([0, 0], [[1, r], [r, 1]], 30_000)
    codes = np.column_stack([np.digitize(hidden[:, 0], [-1, 0.2, 0.9]), np.digitize(hidden[:, 1], [0.3])])
    codes[rng.random(codes.shape) < 0.05] = -1
    close(polychoric.polychoric(codes), [[1, r], [r, 1]], 0.035)


@given(st.integers(1, 99))
def test_for_median_splits_it_is_the_cosine_formula(agree):
    codes = np.repeat([[0, 0], [1, 1], [0, 1], [1, 0]], [agree, agree, 100 - agree, 100 - agree], axis=0)
    close(polychoric.polychoric(codes)[0, 1], np.cos(np.pi * (100 - agree) / 100), 1e-5, size=1)


def test_identical_or_opposite_ratings_approach_the_limit_as_rows_are_added():
    x = np.arange(6000) % 3
    close(polychoric.polychoric(np.column_stack([x, x, 2 - x]))[0], [1, 1, -1], 2e-4)


@given(rngs)
def test_alpha_is_spearman_browns_formula_for_parallel_items(rng):
    r, p = rng.uniform(0.1, 0.9), rng.integers(2, 8)
    close(reliability.alpha(5 * (r + (1 - r) * np.eye(p))), p * r / (1 + (p - 1) * r))


@given(rngs)
def test_item_statistics_equal_leaving_each_item_out(rng):
    X = sample(rng, 40) * np.arange(1, 9)
    model = ScaleScore().fit(X)
    close(model.alpha_if_dropped_, [reliability.alpha(np.cov(np.delete(X, j, axis=1).T)) for j in range(8)])
    close(model.item_rest_correlations_, [np.corrcoef(x, X.sum(axis=1) - x)[0, 1] for x in X.T])


def test_alpha_needs_two_items_whose_sum_varies():
    assert np.isnan(
        [reliability.alpha(np.ones((1, 1))), reliability.alpha(np.array([[1.0, -1], [-1, 1]]))]
    ).all()


@given(rngs, st.sets(st.integers(0, 7), max_size=3))
def test_the_minority_of_items_that_run_backwards_is_found(rng, backwards):
    signs = np.array([-1 if j in backwards else 1 for j in range(8)])
    assert (
        set(np.flatnonzero(reliability.runs_backwards(planted(rng, r=0.6)[2] * np.outer(signs, signs))))
        == backwards
    )


def test_principal_axes_stop_at_a_fixed_point_or_admit_that_they_have_not():
    R = np.corrcoef(sample(np.random.default_rng(0)).T)
    L, psi, converged = efa.extract(R, 2, "paf")
    close(psi, 1 - (L**2).sum(axis=1), 1e-12)
    # Here the best loading is infinite, and the iteration only creeps towards the bound.
    R = np.array([[1, 0.01, 0.01], [0.01, 1, 0], [0.01, 0, 1]])
    L, psi, has_settled = efa.principal_axes(R, np.full(3, 0.9), 1)
    close(psi, 1 - (L**2).sum(axis=1), 1e-12)
    assert converged is True and has_settled is False


def test_a_weak_factor_is_kept_and_degrees_of_freedom_are_whole():
    assert efa.maximum_likelihood(0.1 + 0.9 * np.eye(4), np.full(4, 0.9), 1)[0].shape == (4, 1)
    assert repr([efa.degrees_of_freedom(24, 4), dimensions.sphericity(np.eye(4), 50).df]) == "[186, 6]"


def test_map_tries_up_to_two_fewer_components_than_columns():
    assert len(dimensions.average_partials(np.corrcoef(sample(np.random.default_rng(0)).T))) == 7


@given(rngs, st.sampled_from([1e-4, 1e4]), st.sampled_from([None, "varimax", "promax", "oblimin"]))
def test_rotation_does_not_depend_on_units(rng, unit, method):
    A = (planted(rng, 3)[0] + 0.1 * rng.standard_normal((12, 3))) @ orthonormal(rng, 3, 3)
    turned = rotations.rotate(unit * A, method)
    close(turned.L / unit, rotations.rotate(A, method).L, 1e-5)
    assert turned.converged is True


@pytest.mark.parametrize(
    ("loadings", "backwards"),
    [([0.9, -0.3, -0.3], [0]), ([0.4, 0.4, -0.9, -0.9], [0, 1]), ([0.7, -0.7], [1]), ([0.7, 0.7, 0], [])],
)
def test_backwards_is_settled_by_count_then_by_weight_then_by_the_first_item(loadings, backwards):
    C = np.outer(loadings, loadings)
    np.fill_diagonal(C, 1)
    assert np.flatnonzero(reliability.runs_backwards(C)).tolist() == backwards


@pytest.mark.parametrize("unit", [1e-16, 1e16])
def test_reliability_does_not_depend_on_a_common_unit(unit):
    C = np.cov(sample(np.random.default_rng(0)).T)
    close(reliability.alpha(unit * C), reliability.alpha(C))
    close(reliability.item_rest_correlations(unit * C), reliability.item_rest_correlations(C))
