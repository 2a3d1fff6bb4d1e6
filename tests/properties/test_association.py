"""Correlations, and the measures that relate a variable to an axis."""

from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minidr import describe
from minidr.maths.analysis.correlation import pairwise_correlation

from ..helpers import close, rngs


@given(rngs, st.sampled_from([0, 0.2]), st.sampled_from([0, 1e9]))
def test_pairwise_correlation_uses_the_rows_that_each_pair_has(rng, share, offset):
    X = np.round(rng.standard_normal((40, 5)) @ rng.standard_normal((5, 5)) * 1024) / 1024
    X[rng.random(X.shape) < share] = np.nan
    expected = np.empty((5, 5))
    for j, l in product(range(5), repeat=2):
        both = ~np.isnan(X[:, j] + X[:, l])
        expected[j, l] = np.corrcoef(X[both, j], X[both, l])[0, 1]
    X += offset
    close(pairwise_correlation(X, X), expected)
    close(pairwise_correlation(X[:, :2], X[:, 2:]), expected[:2, 2:])


@given(rngs, st.booleans())
def test_correlations_never_pass_one_and_a_constant_has_none(rng, has_gaps):
    X = rng.standard_normal((9, 1)) * rng.standard_normal(12) * 10.0 ** rng.integers(-9, 9, 12)
    X[:, -1], X[0, 0] = 0.1, np.nan if has_gaps else X[0, 0]
    R = pairwise_correlation(X, X)
    assert np.abs(R).max() <= 1 and not R[-1].any()
    close(np.abs(R[:-1, :-1]), np.ones((11, 11)))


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
