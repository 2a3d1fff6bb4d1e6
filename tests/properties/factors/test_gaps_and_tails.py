"""What must be true of FIML, of the robust correction, and of omega."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from minidr import CFA, EFA, ScaleScore
from minidr.maths import em
from minidr.maths.factors import fiml, reliability

from ...helpers import close, rngs, with_covariance
from .test_cfa import TWO, sample

ONE = "f =~ x0 + x1 + x2 + x3"
few = settings(max_examples=5)


def with_gaps(X, rng):
    return np.where(rng.random(X.shape) < 0.2, np.nan, X)


@given(rngs)
def test_the_likelihood_is_the_density_of_each_rows_known_cells(rng):
    complete = sample(rng, 20)
    X, mean, Sigma = with_gaps(complete, rng), rng.standard_normal(8), np.cov(complete.T)
    expected = 0
    for row in X:
        o = ~np.isnan(row)
        d, own = row[o] - mean[o], Sigma[o][:, o]
        expected -= (np.log(np.linalg.det(2 * np.pi * own)) + d @ np.linalg.solve(own, d)) / 2
    close(fiml.log_likelihood(X, em.Normal(mean, Sigma)), expected)


@given(rngs)
def test_every_round_of_em_raises_the_likelihood(rng):
    X = with_gaps(sample(rng, 60), rng)
    mean, Sigma, before, _ = fiml.independent(X)
    for _ in range(5):
        mean, Sigma = em.expect(X, em.group_gaps(X), np.ones(60), em.Normal(mean, Sigma))
        log_likelihood = fiml.log_likelihood(X, em.Normal(mean, Sigma))
        assert log_likelihood > before - 1e-9
        before = log_likelihood


@given(rngs)
def test_if_one_column_has_gaps_its_mean_is_read_off_the_regression_on_the_other(rng):
    X = sample(rng, 80)[:, :2]
    is_known = X[:, 0] < 0.5  # so the known cells alone would give too low a mean
    line = np.polyfit(*X[is_known].T, 1)
    X[~is_known, 1] = np.nan
    close(
        fiml.likeliest(X, np.zeros(2), np.eye(2), lambda S: S).mean[1],
        np.polyval(line, X[:, 0].mean()),
        1e-5,
        size=1,
    )


@few
@given(rngs)
def test_with_gaps_one_factor_cfa_is_still_maximum_likelihood_efa(rng):
    X = with_gaps(sample(rng)[:, :4], rng)
    close(
        CFA(ONE, missing="fiml").fit(X).loadings_, EFA(1, method="ml", missing="fiml").fit(X).loadings_, 1e-5
    )


@few
@given(rngs, st.sampled_from([{"missing": "fiml"}, {"robust": True}]))
def test_neither_correction_depends_on_units(rng, options):
    X = with_gaps(sample(rng), rng) if "missing" in options else sample(rng)
    a, b = (CFA(TWO, **options).fit(table) for table in (X, X * 10 ** rng.uniform(-3, 3, 8) + 100))
    close(a.parameters_["z"], b.parameters_["z"], 1e-4, equal_nan=True)
    for name in {"chi2", "chi2_scaled"} & set(a.fit_indices_):
        close(a.fit_indices_[name], b.fit_indices_[name], 1e-5)


def test_a_common_scale_for_each_row_inflates_chi2_by_its_relative_kurtosis():
    """For normal rows times s, the scaling factor is E s⁴ / (E s²)². For s = 1 or 3 that is 41/25."""
    rng = np.random.default_rng(0)
    X = sample(rng, 50_000)
    plain, robust = CFA(TWO).fit(X), CFA(TWO, robust=True).fit(X)
    close(robust.fit_indices_["scaling_factor"], 1, 0.02)
    close(robust.parameters_["se"], plain.parameters_["se"], 0.03)
    heavy = CFA(TWO, robust=True).fit(X * rng.choice([1, 3], (len(X), 1)))
    close(heavy.fit_indices_["scaling_factor"], 41 / 25, 0.03)


@given(rngs)
def test_omega_is_the_traits_share_of_the_sum_and_is_alpha_if_the_loadings_are_equal(rng):
    noise = np.diag(rng.uniform(0.3, 1, 5))
    loadings = rng.uniform(0.4, 1.2, 5)
    C = np.outer(loadings, loadings) + noise
    unequal = ScaleScore(limits=(-99, 99)).fit(with_covariance(C, 50, rng))
    close(unequal.omega_, loadings.sum() ** 2 / C.sum(), 1e-6)
    assert unequal.omega_ > unequal.alpha_
    equal = ScaleScore(limits=(-99, 99)).fit(with_covariance(0.5 + noise, 50, rng))
    close(equal.omega_, equal.alpha_, 1e-6)


def test_alphas_interval_holds_the_truth_95_times_in_100():
    rng, truth, held = np.random.default_rng(0), 0.8, 0
    for _ in range(200):
        X = rng.standard_normal((15, 1)) + rng.standard_normal((15, 4))
        low, high = reliability.alpha_interval(reliability.alpha(np.cov(X.T)), 15, 4)
        held += low < truth < high
    assert 182 <= held <= 197
