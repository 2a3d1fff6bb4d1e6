"""What must be true of confirmatory factor analysis."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import CFA, EFA, likelihood_ratio_test
from minidr.maths.factors import cfa, cfa_start
from minidr.relatives.factors.cfa_syntax import as_model, read_model

from ...helpers import close, finite_differences, rngs, with_covariance
from .test_factors import planted

TWO = "f =~ x0 + x1 + x2 + x3\ng =~ x4 + x5 + x6 + x7\n"
MODELS = [
    TWO,
    TWO + "x0 ~~ x4\nf =~ x7",
    "f =~ NA*x0 + a*x1 + a*x2 + x3\ng =~ 2*x4 + x5 + x6 + x7\nf ~~ 4*f",
    TWO + "h =~ 1*f + 1*g",
]


def model_of(text):
    return as_model(*read_model(text, [f"x{j}" for j in range(8)]))


def sample(rng, n=400):
    return rng.multivariate_normal(np.zeros(8), planted(rng, r=0.4)[2], n)


@pytest.mark.slow
@pytest.mark.parametrize("text", MODELS)
@given(rng=rngs)
def test_cfa_gradient_and_curvature_match_finite_differences(text, rng):
    model, S = model_of(text), np.cov(sample(rng).T)
    x = cfa_start.start(model, S)
    close(
        cfa.misfit(model, S, x).gradient, finite_differences(lambda: cfa.misfit(model, S, x).value, x), 1e-6
    )
    # At S = Σ, H is the true curvature.
    Sigma, row = (cfa.implied(model, x).Omega[:8, :8], rng.integers(len(x)))
    by_differences = finite_differences(lambda: cfa.misfit(model, Sigma, x).gradient[row], x)
    close(cfa.misfit(model, Sigma, x).curvature[row], by_differences, 1e-6)


@given(rngs, st.floats(-0.7, 0.7), st.booleans())
def test_a_planted_model_is_recovered_with_chi2_zero(rng, r, has_reversed_items):
    L, Phi, R = planted(rng, r=r)
    signs = np.where(has_reversed_items & (np.arange(8) % 4 > 0), -1, 1)
    model = CFA(TWO).fit(with_covariance(R, 100, rng) * signs)
    close(model.loadings_.sum(axis=1), L.sum(axis=1) * signs, 1e-6)
    close(model.factor_correlations_, Phi, 1e-6)
    close(model.residual_correlations_, np.zeros((8, 8)), 1e-6)
    close(
        [model.fit_indices_[name] for name in ("chi2", "p_value", "cfi", "rmsea", "rmsea_high", "srmr")],
        [0, 1, 1, 0, 0, 0],
        1e-6,
    )


@given(rngs)
def test_a_saturated_model_has_chi2_zero(rng):
    fit = CFA("f =~ x0 + x1 + x2").fit(sample(rng)).fit_indices_
    close(
        [fit[name] for name in ("chi2", "df", "cfi", "tli", "rmsea", "rmsea_low", "rmsea_high")],
        [0, 0, 1, 1, 0, 0, 0],
        1e-9,
    )
    assert np.isnan(fit["p_value"])


@given(rngs, st.sampled_from(MODELS[:2]))
def test_the_standardised_solution_does_not_depend_on_units(rng, text):
    X = sample(rng)
    converted = X * 10 ** rng.uniform(-4, 4, 8) + 100
    a, b = CFA(text).fit(X), CFA(text).fit(converted)
    for column in ("standardized", "z"):
        close(a.parameters_[column], b.parameters_[column], 1e-5, equal_nan=column == "z")  # if fixed
    close(a.fit_indices_["chi2"], b.fit_indices_["chi2"], 1e-6)
    close(a.modification_indices()["mi"], b.modification_indices()["mi"], 1e-4)


@given(rngs)
def test_the_start_changes_with_the_units_as_the_answer_does(rng):
    S, units = np.cov(sample(rng).T), 10 ** rng.uniform(-3, 3, 8)
    for text in (TWO, TWO.replace("x0", "NA*x0") + "f ~~ 9*f"):
        model = model_of(text)
        here, there = (
            cfa.misfit(model, C, cfa_start.start(model, C)).value for C in (S, S * np.outer(units, units))
        )
        close(here, there)
        assert here < cfa.estimate(model, S, cfa_start.start(model, S)).at.value + 1  # and it is near


@given(rngs)
def test_how_a_factor_gets_its_scale_changes_nothing(rng):
    X = sample(rng)
    by_marker, by_variance = CFA(TWO).fit(X), CFA(TWO.replace("x0", "NA*x0") + "f ~~ 1*f").fit(X)
    close(by_marker.loadings_, by_variance.loadings_, 1e-6)
    close(by_marker.implied_covariance_, by_variance.implied_covariance_, 1e-6)


@given(rngs)
def test_one_factor_cfa_is_maximum_likelihood_efa(rng):
    X = sample(rng)[:, :4]
    close(CFA("f =~ x0 + x1 + x2 + x3").fit(X).loadings_, EFA(1, method="ml").fit(X).loadings_, 1e-5)


@given(rngs)
def test_the_log_likelihood_is_the_sum_of_the_rows_log_densities(rng):
    X = sample(rng)
    model, Z = CFA(TWO).fit(X), X - X.mean(axis=0)
    Sigma = model.implied_covariance_
    densities = np.exp(-np.sum(Z @ np.linalg.inv(Sigma) * Z, axis=1) / 2) / np.sqrt(
        np.linalg.det(2 * np.pi * Sigma)
    )
    close(model.fit_indices_["log_likelihood"], np.log(densities).sum())


@given(rngs)
def test_a_modification_index_predicts_the_fall_in_chi2_for_a_small_misfit(rng):
    R = planted(rng, r=0.4)[2]
    R[1, 5] = R[5, 1] = R[1, 5] + 0.01
    X = with_covariance(R, 500, rng)
    strict, freed = CFA(TWO).fit(X), CFA(TWO + "x1 ~~ x5").fit(X)
    best, test = (
        {name: values[0] for name, values in strict.modification_indices().items()},
        likelihood_ratio_test(strict, freed),
    )
    assert (best["lhs"], best["op"], best["rhs"], test.df) == ("x1", "~~", "x5", 1)
    close([best["mi"] / test.chi2, best["change"] / 0.01], [1, 1], 0.03)


def test_a_large_fixed_covariance_still_finds_a_start_and_an_impossible_model_none():
    S = np.cov(sample(np.random.default_rng(0)).T)
    model = model_of(TWO + "x0 ~~ 3*x4")
    assert cfa.misfit(model, S, cfa_start.start(model, S)) is not None
    assert cfa_start.start(model_of(TWO + "x0 ~~ -9*x0; f ~~ 1*f"), S) is None


@pytest.mark.parametrize(
    "text",
    [
        "f =~ NA*x0 + x1 + x2 + x3\ng =~ 3*x4 + a*x5 + a*x6 + x7\nf ~~ 9*f",
        "f =~ x0 + x1 + x2\ng =~ x4 + x5 + x6\nx3 ~~ x7",
    ],
)
def test_the_start_is_near_the_answer_in_every_parameter(text):
    L = np.kron(np.eye(2), np.full((4, 1), np.sqrt(0.5)))
    model, S = model_of(text), L @ [[1, 0.5], [0.5, 1]] @ L.T + 0.5 * np.eye(8)
    order = [int(name[1]) for name in read_model(text, [f"x{j}" for j in range(8)])[1]]
    S = S[np.ix_(order, order)]
    start = cfa_start.start(model, S)
    ratios = start / cfa.estimate(model, S, start).x
    assert np.all((ratios > 0.65) & (ratios < 1.5))


@given(rngs)
def test_a_factor_without_a_marker_has_loadings_that_sum_to_a_positive_number(rng):
    signs = rng.permutation([1, 1, 1, -1])
    X = with_covariance(0.4 * np.outer(signs, signs) + 0.6 * np.eye(4), 50, rng)
    close(CFA("f =~ NA*x0 + x1 + x2 + x3; f ~~ 1*f").fit(X).loadings_[:, 0], np.sqrt(0.4) * signs, 1e-6)
