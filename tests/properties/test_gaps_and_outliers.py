"""Missing values and unusual rows, in the space that PCA, CA, MCA and FAMD share."""

import numpy as np
from hypothesis import given

from minidr.maths import pairwise
from minidr.maths.analysis import outliers
from minidr.maths.cleaning.imputation import GapModel, fill_from_model
from minidr.maths.numerics.scaling import Scaling
from minidr.maths.numerics.weighting import quantiles
from minidr.maths.space import Space, residuals

from ..helpers import close, numeric_tables, orthonormal, rngs

plain_tables = numeric_tables(kinds=["plain"])


def with_gaps(X, rng):
    """The first three rows stay whole, so that every pair of columns shares some."""
    return np.where((rng.random(X.shape) < 0.25) & (np.arange(len(X)) > 2)[:, None], np.nan, X)


@given(plain_tables, rngs)
def test_a_pairwise_covariance_is_that_of_the_rows_that_have_both_columns(X, rng):
    X, w = with_gaps(X, rng), rng.uniform(0.5, 2, len(X))
    C, n = pairwise.covariance([(X[:2], w[:2]), (X[2:], w[2:])], ddof=0)
    for j, l in np.ndindex(C.shape):
        both = ~np.isnan(X[:, j] + X[:, l])
        close(
            [C[j, l], n[j, l]], [np.cov(X[both, j], X[both, l], aweights=w[both], ddof=0)[0, 1], both.sum()]
        )
    close(pairwise.covariance([(X[:3], np.ones(3))], ddof=1)[0], np.cov(X[:3].T))


@given(plain_tables, rngs)
def test_a_repaired_matrix_keeps_its_variances_and_has_no_negative_eigenvalue(X, rng):
    C, columns = pairwise.covariance([(with_gaps(X, rng), np.ones(len(X)))], ddof=1)[0], np.arange(X.shape[1])
    repaired, units = pairwise.nearest_possible(C, columns), 10.0 ** rng.integers(-3, 3, len(C))
    close(repaired.diagonal(), C.diagonal())
    assert np.linalg.eigvalsh(repaired).min() > -1e-9
    close(pairwise.nearest_possible(C * np.outer(units, units), columns) / np.outer(units, units), repaired)
    close(pairwise.nearest_possible(np.cov(X.T), columns), np.cov(X.T), 0)


def some_space(rng, p=5):
    return Space(
        rng.standard_normal(p), rng.uniform(0.5, 2, p), orthonormal(rng, p, 2), np.array([4.0, 2.0]), 7.5
    )


@given(rngs)
def test_a_missing_value_is_scored_as_its_regression_on_the_known_ones(rng):
    space, T = some_space(rng), with_gaps(rng.standard_normal((12, 5)), rng)
    C = space.V * (space.variances - 0.5) @ space.V.T + 0.5 * np.eye(5)
    for z, filled in zip(space.weighted(T), space.weighted(pairwise.completed(T, space, 0.5))):
        known = ~np.isnan(z)
        close(filled, C[:, known] @ np.linalg.solve(C[np.ix_(known, known)], z[known]))


@given(rngs)
def test_solving_for_the_missing_values_or_for_the_scores_gives_the_same(rng):
    space, T, s2 = some_space(rng), with_gaps(rng.standard_normal((12, 5)), rng), 0.5
    in_units_of_noise = Scaling(space.centre, np.sqrt(s2) / space.metric)
    model = GapModel(in_units_of_noise, space.V * np.sqrt(space.variances / s2 - 1))
    close(pairwise.completed(T, space, s2), fill_from_model(T, model))


@given(rngs)
def test_a_weighted_quantile_is_that_of_the_repeated_rows(rng):
    X, counts = rng.standard_normal((9, 2)), rng.integers(1, 4, 9)
    for share in (0.5, 0.75, 0.8):
        repeated = np.quantile(X.repeat(counts, axis=0), share, axis=0, method="averaged_inverted_cdf")
        close(quantiles(X, counts, share), repeated)


@given(rngs)
def test_a_tenth_of_the_rows_can_go_any_distance_without_moving_the_limits(rng):
    def limits(far):
        Y[:20], residual[:20] = far, far
        return outliers.ordinary_rows(Y, residual, np.zeros(200), np.ones(200), False).limits(0.99)

    Y, residual = rng.standard_normal((200, 2)), rng.chisquare(4, 200)
    close(limits(1e9), limits(100))


def test_the_limits_for_normal_rows_are_near_those_of_chi_square():
    """Only near, since the cube root of a χ² is only nearly normal."""
    rng, n = np.random.default_rng(0), 100_000
    found = outliers.ordinary_rows(
        rng.standard_normal((n, 3)), rng.chisquare(8, n), np.zeros(n), np.ones(n), False
    )
    np.testing.assert_allclose(found.limits(0.99), [12.838, 21.955], rtol=0.05)  # R: qchisq(0.995, c(3, 8))
    np.testing.assert_allclose(found.limits(0.9), [7.815, 15.507], rtol=0.05)  # R: qchisq(0.95, c(3, 8))


@given(rngs)
def test_the_blame_of_a_cell_is_what_correcting_it_would_save(rng):
    space, limits = some_space(rng)._replace(metric=np.ones(5)), outliers.Limits(10, 3)
    ordinary = outliers.Ordinary(
        rng.standard_normal(2), np.array([2, 1.5]), np.zeros((2, 2)), np.zeros(2), 100
    )
    T, j = rng.standard_normal((1, 5)), rng.integers(5)
    shifts = np.linspace(-1, 1, 3)
    Y, E = space.place(T + np.outer(shifts, np.eye(5)[j]))
    a, b, _ = np.polyfit(shifts, ordinary.robust_t2(Y) / limits.t2 + residuals(E) / limits.residual, 2)
    close(outliers.blame(*space.place(T), space.V, ordinary, limits)[0, j], b**2 / (4 * a))
