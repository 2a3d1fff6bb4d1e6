"""The optimisers and distribution functions, against closed forms and values from SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.factors import goodness
from minidr.maths.numerics import distributions
from minidr.maths.numerics.distributions import chi_square_test
from minidr.maths.numerics.minimize import Local, bisect, minimize

from ...helpers import close, rngs


def rosenbrock(x):
    residuals, J = np.array([10 * (x[1] - x[0] ** 2), 1 - x[0]]), np.array([[-20 * x[0], 10], [-1, 0]])
    return Local(residuals @ residuals / 2, residuals @ J, J.T @ J)


@given(rngs, st.sampled_from([1e-6, 1, 1e6]))
def test_minimize_solves_a_quadratic_in_any_units_in_a_few_steps(rng, unit):
    A, target = rng.standard_normal((12, 3)) * [unit, 1, 1], rng.standard_normal(3) / [unit, 1, 1]
    H = A.T @ A
    found = minimize(
        lambda x: Local((x - target) @ H @ (x - target) / 2, H @ (x - target), H), np.zeros(3), steps=6
    )
    close(found.x * [unit, 1, 1], target * [unit, 1, 1], 1e-6)
    assert found.converged


def test_minimize_follows_a_curved_valley_and_admits_running_out_of_steps():
    found = minimize(rosenbrock, np.array([-1.2, 1]))
    close(found.x, [1, 1], 1e-5)
    assert found.converged and not minimize(rosenbrock, np.array([-1.2, 1]), steps=3).converged


def test_minimize_stops_at_a_bound_and_leaves_one_that_does_not_hold_it():
    found = minimize(
        lambda x: Local(np.sum((x - [-1, 2]) ** 2) / 2, x - [-1, 2], np.eye(2)), np.array([3.0, 0]), lower=0
    )
    close(found.x, [0, 2], 1e-7)
    assert found.converged


def test_minimize_backs_out_of_undefined_ground_and_never_claims_a_false_minimum():
    def barrier(x):
        return Local(x[0] - np.log(x[0]), 1 - 1 / x, np.array([x**-2.0])) if x[0] > 0 else None

    close(minimize(barrier, np.array([9.0])).x, [1], 1e-7)
    assert not minimize(
        lambda x: Local(x[0] ** 2, -2 * x, np.eye(1)), np.array([1.0])
    ).converged  # a wrong gradient


def test_bisection_finds_each_root_or_the_nearer_end():
    close(bisect(lambda x: x**2 - [2, 9, 100], np.zeros(3), np.full(3, 5.0)), [np.sqrt(2), 3, 5], 1e-13)


def test_the_normal_distribution():
    z, p = (
        np.array([-9, -1.959963984540054, 0, 3]),
        np.array([1.1285884059538324e-19, 0.025, 0.5, 0.9986501019683699]),
    )
    close(distributions.normal_cdf(z) / p, np.ones(4), 1e-12)
    close(distributions.normal_quantile(p), z, 1e-12)


@pytest.mark.parametrize(
    ("x", "df", "p"),
    [
        (0, 3, 1.0),
        (0.5, 1, 0.47950012218695337),
        (3, 2, 0.22313016014842982),
        (7.8, 3, 0.050331097859853326),
        (85.3, 24, 8.520168767565491e-09),
        (900, 185, 2.1016652331148963e-94),
        (5100, 5001, 0.16106298409683462),
    ],
)
def test_chi2_upper_tail(x, df, p):
    close(distributions.chi2_upper_tail(x, df) / p, 1, 1e-9)


@pytest.mark.parametrize(
    ("x", "df", "expected"),
    [
        (0, 4, [0, 0]),
        (1, 20, [0, 0]),
        (4, 3, [0, 10.525113377]),
        (85.3, 24, [36.8422835, 93.346950239]),
        (20000, 265, [19275.012297887, 20202.406343446]),
    ],
)
def test_noncentrality(x, df, expected):
    close(distributions.noncentrality(x, df, np.array([0.95, 0.05])), expected, 1e-8)


@given(st.floats(-0.999, 0.999), st.floats(-2, 2), st.floats(-2, 2))
def test_the_bivariate_normal_matches_a_direct_integral(rho, h, k):
    x = h - (np.arange(20_000) + 0.5) * 9 / 20_000
    given_x = distributions.normal_cdf((k - rho * x) / np.sqrt(1 - rho**2))
    both = np.sum(np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi) * given_x) * 9 / 20_000
    density = np.exp(-(h * h - 2 * rho * h * k + k * k) / (2 * (1 - rho**2))) / (
        2 * np.pi * np.sqrt(1 - rho**2)
    )
    independent = distributions.normal_cdf(np.array([h, k])).prod()
    close(distributions.bivariate_normal(*np.array([h, k, rho])), [both - independent, density], 1e-6)


def test_fit_indices_at_their_edges():
    null = chi_square_test(110, 10)
    close([goodness.cfi(chi2 - 5, null.chi2 - null.df) for chi2 in (3, 25, 500)], [1, 0.8, 0])
    close([goodness.tli(chi_square_test(chi2, 5), null) for chi2 in (5, 25)], [1, 0.6])
    close([goodness.rmsea(chi_square_test(chi2, 5), 100) for chi2 in (3, 25)], [0, 0.2])
    assert chi_square_test(-1e-12, 3) == (0, 3, 1)


def test_a_search_that_runs_out_of_steps_still_returns_its_best_point():
    x, at, converged = minimize(rosenbrock, np.array([-1.2, 1]), steps=8)
    assert converged is False and at.value == rosenbrock(x).value < rosenbrock(np.array([-1.2, 1])).value


def test_a_slightly_wrong_gradient_is_not_convergence_and_a_bound_holds_against_a_gentle_slope():
    assert not minimize(lambda x: Local(x[0] ** 2, -2 * x, np.eye(1)), np.array([0.01])).converged
    assert minimize(
        lambda x: Local(0.1 * x[0], np.array([0.1]), np.eye(1)), np.array([0.3]), lower=0
    ).converged


@pytest.mark.parametrize("rho", [0.5, 0.79, 0.95, 0.9999])
def test_the_bivariate_normal_at_the_origin_is_the_arcsine_and_is_accurate_near_one(rho):
    close(distributions.bivariate_normal(*np.array([0, 0, rho]))[0], np.arcsin(rho) / (2 * np.pi), 1e-14)
    theta = (np.arange(200_000) + 0.5) / 200_000 * np.arcsin(rho)
    by_midpoints = (
        np.mean(np.exp((0.8 * np.sin(theta) - 0.82) / np.cos(theta) ** 2)) * np.arcsin(rho) / (2 * np.pi)
    )
    close(distributions.bivariate_normal(*np.array([1, 0.8, rho]))[0], by_midpoints, 1e-9, size=1)


def test_a_tiny_statistic_can_still_have_an_upper_limit_and_a_tiny_excess_lowers_cfi():
    # On 2 df, P(χ² ≤ x) is about (x/2) exp(−ncp/2) for a small x.
    close(distributions.noncentrality(1e-6, 2, np.array([1e-7])), [2 * np.log(5)], 1e-5)
    close(goodness.cfi(0.5, 50), 0.99)
