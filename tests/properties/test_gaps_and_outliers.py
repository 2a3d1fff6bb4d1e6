"""Unusual rows, in the space that PCA, CA, MCA and FAMD share."""

import numpy as np
from hypothesis import given

from minidr.maths.analysis import outliers
from minidr.maths.numerics.weighting import quantiles
from minidr.maths.space import Space, residuals

from ..helpers import close, orthonormal, rngs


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
    space, limits = (
        Space(rng.standard_normal(5), np.ones(5), orthonormal(rng, 5, 2), np.array([4.0, 2.0]), 7.5),
        outliers.Limits(10, 3),
    )
    ordinary = outliers.Ordinary(
        rng.standard_normal(2), np.array([2, 1.5]), np.zeros((2, 2)), np.zeros(2), 100
    )
    T, j = rng.standard_normal((1, 5)), rng.integers(5)
    shifts = np.linspace(-1, 1, 3)
    Y, E = space.place(T + np.outer(shifts, np.eye(5)[j]))
    a, b, _ = np.polyfit(shifts, ordinary.robust_t2(Y) / limits.t2 + residuals(E) / limits.residual, 2)
    close(outliers.blame(*space.place(T), space.V, ordinary, limits)[0, j], b**2 / (4 * a))
