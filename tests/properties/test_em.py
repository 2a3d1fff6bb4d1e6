"""What must be true of EM, of the moments that it gives, and of filling a row from a model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minidr.maths import em, famd, incomplete, mca
from minidr.maths.numerics.scaling import Scaling
from minidr.maths.space import Space

from ..helpers import close, orthonormal, rngs

few = settings(max_examples=settings().max_examples // 4)
shapes = st.sampled_from([(40, 5), (12, 10), (10, 10), (8, 30)])  # tall, in between, square and wide


def correlated(rng, n, p):
    return rng.standard_normal((n, 2)) @ rng.standard_normal((2, p)) + 0.5 * rng.standard_normal((n, p))


def with_gaps(X, rng, share=0.2):
    """The first three rows stay whole, so that every column varies."""
    return np.where((rng.random(X.shape) < share) & (np.arange(len(X)) > 2)[:, None], np.nan, X)


def by_regression(X, mean, Sigma):
    """Each row, filled by regressing its missing values on its known ones; and the covariance that remains."""
    filled, uncertainty = X.copy(), np.zeros((len(X), *Sigma.shape))
    for row, left in zip(filled, uncertainty):
        m, o = np.isnan(row), ~np.isnan(row)
        slopes = Sigma[m][:, o] @ np.linalg.inv(Sigma[o][:, o])
        row[m] = mean[m] + slopes @ (row[o] - mean[o])
        left[np.ix_(m, m)] = Sigma[m][:, m] - slopes @ Sigma[o][:, m]
    return filled, uncertainty


def covariance(X, w=None):
    root = incomplete.moments(X, np.ones(len(X)) if w is None else w).root
    return root.T @ root


@given(rngs)
def test_the_expectation_step_is_each_rows_conditional_normal_distribution(rng):
    complete, w = correlated(rng, 20, 6), rng.uniform(0.5, 2, 20)
    X, mean, Sigma = with_gaps(complete, rng, 0.4), rng.standard_normal(6), np.cov(complete.T)
    filled, uncertainty = by_regression(X, mean, Sigma)
    found_mean, S = em.expect(X, em.group_gaps(X), w, em.Normal(mean, Sigma))
    close(found_mean, np.average(filled, 0, w))
    close(S, np.cov(filled.T, aweights=w, ddof=0) + np.average(uncertainty, 0, w))


@given(rngs)
def test_a_ridge_adds_no_variance_to_unrelated_columns(rng):
    X = with_gaps(rng.standard_normal((20, 4)), rng, 0.5)
    mean, variances = np.nanmean(X, axis=0), np.nanvar(X, axis=0)
    _, S = em.expect(X, em.group_gaps(X), np.ones(20), em.Normal(mean, np.diag(variances), ridge=3))
    close(S.diagonal(), variances)


@given(rngs, st.integers(0, 5))
def test_a_model_fills_each_gap_with_its_regression_on_the_known_values(rng, k):
    L, origin, unit = rng.standard_normal((5, k)), rng.standard_normal(5), rng.uniform(1, 3, 5)
    X, Sigma = with_gaps(rng.standard_normal((12, 5)), rng, 0.5), (L @ L.T + np.eye(5)) * np.outer(unit, unit)
    expected = by_regression(X, origin, Sigma)[0]
    close(em.fill(X, em.GapModel(Scaling(origin, unit), L)), expected)
    close(em.fill(X, em.with_every_axis(em.Normal(origin, Sigma))), expected)


@given(rngs)
def test_the_axes_of_a_probabilistic_pca_give_back_its_covariances(rng):
    V, variances, metric = orthonormal(rng, 6, 2), np.array([4.0, 2.0]), rng.uniform(0.5, 2, 6)
    C = V * (variances - 0.5) @ V.T + 0.5 * np.eye(6)
    (_, unit), L = em.gap_model(Space(np.zeros(6), metric, V, variances, np.trace(C)), C.diagonal(), 10**12)
    close((L @ L.T + np.eye(6)) * np.outer(unit * metric, unit * metric), C)


@few
@given(rngs, shapes)
def test_without_gaps_the_moments_are_the_ordinary_ones(rng, shape):
    X, w = correlated(rng, *shape), rng.uniform(0.5, 1.5, shape[0])
    mean, root = incomplete.moments(X, w)
    close(mean, np.average(X, 0, w))
    close(root.T @ root, np.cov(X.T, aweights=w, ddof=0))


@few
@given(rngs, shapes)
def test_the_moments_follow_the_units_and_signs_and_ignore_the_order(rng, shape):
    (n, p), X = shape, with_gaps(correlated(rng, *shape), rng)
    rows, columns, units = rng.permutation(n), rng.permutation(p), rng.choice([-1e3, -1, 1e-3, 7], p)
    changed = (X * units + 50)[rows][:, columns]
    close(
        covariance(changed) / np.outer(units[columns], units[columns]),
        covariance(X)[columns][:, columns],
        1e-6,
    )


@few
@given(rngs)
def test_a_row_of_weight_two_counts_as_two_rows(rng):
    X, counts = with_gaps(correlated(rng, 30, 5), rng), rng.integers(1, 4, 30)
    close(covariance(X, counts), covariance(X.repeat(counts, axis=0)))


@few
@given(rngs, shapes)
def test_a_complete_column_keeps_its_mean_and_variance_and_a_constant_has_none(rng, shape):
    X = with_gaps(correlated(rng, *shape), rng)
    X[:, 0], X[:, 1] = rng.standard_normal(len(X)), 0 * X[:, 1] + 0.1
    mean, root = incomplete.moments(X, np.ones(len(X)))
    close([mean[0], np.sum(root[:, 0] ** 2)], [X[:, 0].mean(), X[:, 0].var()])
    assert mean[1] == 0.1 and not root[:, 1].any()


@pytest.mark.parametrize("n", [12, 18])
def test_nothing_jumps_where_the_tall_estimate_gives_way_to_the_wide_one(n):
    rng = np.random.default_rng(0)
    X, w = with_gaps(correlated(rng, 12, 12), rng), np.full(12, n / 12)
    close(covariance(X, w * (1 + 1e-9)), covariance(X, w * (1 - 1e-9)), 1e-6)


def test_a_wide_table_keeps_the_variance_that_filling_with_means_loses():
    rng = np.random.default_rng(0)
    complete = correlated(rng, 12, 600)
    X = with_gaps(complete, rng, 0.3)
    roots = complete - complete.mean(axis=0), np.nan_to_num(X - np.nanmean(X, axis=0))
    right, by_means = (np.linalg.svd(root, compute_uv=False)[:11] ** 2 / 12 for root in roots)
    by_em = np.linalg.svd(incomplete.moments(X, np.ones(12)).root, compute_uv=False) ** 2
    assert np.abs(np.log(by_em / right)).mean() < np.abs(np.log(by_means / right)).mean() / 4


@given(rngs)
def test_a_complete_question_is_rescaled_as_in_famd(rng):
    codes = np.append([0, 1, 2], rng.integers(3, size=12))[:, None]
    indicators = mca.indicator(codes, 3)
    shares = indicators.mean(axis=0)
    found = incomplete.rescaled_answers(
        incomplete.Moments(shares, (indicators - shares) / np.sqrt(15)), shares
    )
    close(found.mean, shares)
    close(found.root * np.sqrt(15), famd.rescaled(np.zeros((15, 0)), codes, shares))


def test_a_gap_model_learns_the_covariances_behind_the_gaps():
    rng = np.random.default_rng(0)
    L = np.sqrt(0.91 / 2) * np.array([[1, 1], [1, -1]] * 5)
    X = rng.standard_normal((3000, 2)) @ L.T + 0.3 * rng.standard_normal((3000, 10)) + 4
    (origin, noise), learned = incomplete.fit_gap_model(with_gaps(X, rng), 2)
    close(origin, X.mean(axis=0), 0.01)
    close(noise, np.full(10, 0.3), 0.02, size=1)
    close((learned * noise[:, None]) @ (learned * noise[:, None]).T + np.diag(noise**2), np.cov(X.T), 0.08)


@few
@given(rngs)
def test_em_says_whether_it_settled_in_any_units(rng):
    X, w = with_gaps(correlated(rng, 60, 3), rng), np.ones(60)

    def run(unit, rounds):
        start = em.Normal(np.zeros(3), unit**2 * np.eye(3))
        return em.estimate(unit * X, w, start, em.Normal, 1e-3, rounds)

    assert not run(1, rounds=1)[1]
    (plain, has_settled), (scaled, _) = run(1, rounds=500), run(1024, rounds=500)
    assert has_settled
    close(scaled.Sigma, 1024**2 * plain.Sigma)


@given(rngs)
def test_guesses_from_unscaled_axes_follow_the_tables_unit(rng):
    V, variances, X = orthonormal(rng, 5, 2), np.array([9.0, 4]), with_gaps(correlated(rng, 10, 5), rng)

    def filled(unit):
        column_variances = unit**2 * (V**2 @ (variances - 1) + 1)
        space = Space(np.zeros(5), np.ones(5), V, unit**2 * variances, column_variances.sum())
        return em.fill(unit * X, em.gap_model(space, column_variances, n=20))

    close(filled(10), 10 * filled(1))
