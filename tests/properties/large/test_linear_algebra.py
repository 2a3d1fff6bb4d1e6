"""Blocks, moments and eigenvectors, against numpy's plain versions."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.analysis.correlation import pairwise_correlation
from minidr.maths.large import blocks, krylov, moments, principal
from minidr.maths.notation import ratio
from minidr.maths.numerics.scaling import Scaling, is_constant, scaling
from minidr.maths.numerics.spectrum import signs

from ...helpers import close, close_up_to_sign, numeric_tables, orthonormal, rngs


@given(st.integers(0, 10_000), st.integers(0, 3000), st.integers(1, 10_000))
def test_blocks_cover_every_row_once_and_keep_to_their_size(n, width, cells):
    parts = list(blocks.blocks(n, width, cells=cells))
    assert [i for part in parts for i in range(part.start, part.stop)] == list(range(n))
    assert all(part.stop - part.start == 1 or (part.stop - part.start) * width <= cells for part in parts)


def test_a_ratio_over_zero_is_zero():
    close(ratio(np.array([3.0, 3.0, 0.0]), np.array([2, 0, 0])), [1.5, 0, 0])


@given(numeric_tables(), st.sampled_from([1, 700]))
def test_one_pass_moments_equal_two_pass_moments(X, copies):
    X = np.tile(X, (copies, 1))  # many copies fill several blocks
    D = X - X[0]
    (mean, C), (same_mean, sd) = moments.mean_and_covariance(X), moments.mean_and_sd(X)
    close([mean, same_mean], [X[0] + D.mean(axis=0)] * 2, 1e-12)
    close(C, np.cov(D.T), 1e-10)
    close(sd, D.std(axis=0, ddof=1), 1e-10)


def test_moments_keep_their_digits_when_the_first_row_is_far_out():
    x = np.random.default_rng(0).standard_normal((20_000, 2)) + 1e8
    x[0, 0] = 0
    close(moments.mean_and_covariance(x)[1][1, 1], (x[:, 1] - 1e8).var(ddof=1), 1e-12)


def test_a_column_that_differs_only_by_rounding_is_constant():
    X = np.array([[0.1 + 0.2, 1.0, 0], [0.3, 1 + 1e-14, 0], [0.3, 1.0, 0]])
    assert is_constant(*moments.mean_and_sd(X)).tolist() == [True, False, True]


@given(numeric_tables(("plain", "constant column")))
def test_each_scaling_has_its_promised_range_and_can_be_undone(X):
    varies = np.ptp(X, axis=0) > 0
    maps = [scaling(scale, X, *moments.mean_and_sd(X)) for scale in ("standard", "minmax", None)]
    standard, minmax, same = (way.apply(X) for way in maps)
    close([standard.mean(axis=0), standard.std(axis=0, ddof=1)], [0 * varies, varies])
    close([minmax.min(axis=0), minmax.max(axis=0)], [0 * varies, varies])
    close(same, X)
    close([way.undo(way.apply(X)) for way in maps], [X] * 3)
    assert all(np.all(way.unit[~varies] == 1) for way in maps)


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


def test_in_a_near_tie_the_first_weight_is_made_positive():
    V = np.array([[-0.5, -0.5, 0.1], [0.5 + 1e-9, 0.501, -0.9]])
    assert signs(V).tolist() == [-1, 1, -1]


@given(rngs, st.integers(1, 4), st.integers(20, 45))
def test_krylov_estimates_rise_to_the_true_eigenvalues_and_report_their_errors(rng, k, size):
    V, values = orthonormal(rng, size, size), np.linspace(size, 1, size)
    A, before = V * values @ V.T, np.zeros(k)
    for axes, errors in krylov.krylov_estimates(lambda B: A @ B, size, k, rng):
        assert np.all(axes.variances >= before - 1e-9)
        close(errors, np.linalg.norm(A @ axes.V - axes.V * axes.variances, axis=0), size=values[0])
        before = axes.variances
    close(axes.variances, values[:k])
    close_up_to_sign(axes.V, V[:, :k])


@pytest.mark.parametrize("decay", [0.7, 0.97, 0.9999])
def test_the_leading_axes_of_a_large_matrix_are_exact_however_flat_its_spectrum(decay):
    values = decay ** np.arange(1010.0)
    v = np.random.default_rng(0).standard_normal(1010)
    V = np.eye(1010) - 2 * np.outer(v, v) / (v @ v)  # a reflection, which is orthogonal
    axes = krylov.leading_eigen(V * values @ V.T, 3)
    close(axes.variances[:3], values[:3], 1e-12)
    close_up_to_sign(axes.V[:, :3], V[:, :3], 1e-8)


def test_the_gram_route_adds_up_many_slabs_of_columns():
    X = np.random.default_rng(0).standard_normal((6, 9000)) + 5
    unit = X.std(axis=0, ddof=1)
    axes = principal.by_gram(X, 3, "standard").axes
    _, sigma, Vt = np.linalg.svd((X - X.mean(axis=0)) / unit, full_matrices=False)
    close(axes.variances[:3], sigma[:3] ** 2 / 5)
    close_up_to_sign(axes.V, Vt[:3].T)


@pytest.mark.parametrize("dtype", [float, np.float32, np.uint8])
@pytest.mark.parametrize("odd_column", ["none", "constant", "far"])
def test_a_large_table_is_measured_from_zero_only_where_that_is_safe(dtype, odd_column):
    X = np.random.default_rng(0).integers(0, 200, (40_000, 3)).astype(dtype)
    X[:, 2] = {"none": X[:, 2], "constant": 7, "far": X[:, 2] % 2 + 200}[odd_column]
    assert moments.rough_origin(X).any() == (odd_column != "none") and moments.rough_origin(X[:500]).any()
    assert np.all(
        np.abs(moments.rough_origin(X[:500]) - X.mean(axis=0, dtype=float)) <= X.std(axis=0, dtype=float)
    )
    close(moments.mean_and_covariance(X)[1], np.cov(X.T.astype(float)), 1e-13)


def test_a_scaling_divides_by_any_unit():
    for unit in (1.0, 2.0):
        close(Scaling(np.ones(2), np.full(2, unit)).apply(np.array([[5, 9]])), [[4 / unit, 8 / unit]])


@given(rngs, st.booleans())
def test_correlations_never_pass_one_and_a_constant_has_none(rng, has_gaps):
    X = rng.standard_normal((9, 1)) * rng.standard_normal(12) * 10.0 ** rng.integers(-9, 9, 12)
    X[:, -1], X[0, 0] = 0.1, np.nan if has_gaps else X[0, 0]
    R = pairwise_correlation(X, X)
    assert np.abs(R).max() <= 1 and not R[-1].any()
    close(np.abs(R[:-1, :-1]), np.ones((11, 11)))


@pytest.mark.parametrize(("decay", "tries", "is_found"), [(0.5, 8, True), (0.5, 1, False), (0.999, 4, False)])
@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_krylov_claims_an_exact_answer_only_when_it_has_one(decay, tries, is_found, unit):
    values = unit * decay ** np.arange(200.0)
    axes = krylov.exact_by_krylov(lambda B: values[:, None] * B, 200, 2, tries)
    assert (axes is not None) == is_found
    if is_found:
        close_up_to_sign(axes.V, np.eye(200, 2), 1e-9)
        close(axes.V, krylov.exact_by_krylov(lambda B: values[:, None] * B, 200, 2, tries).V, 0)


def test_only_a_few_axes_of_a_large_matrix_are_found_without_finding_them_all():
    A = np.diag(0.8 ** np.arange(1010.0))
    found = [
        len(krylov.leading_eigen(M, k).variances) for M, k in ((A, 2), (A, None), (A, 100), (A[:99, :99], 2))
    ]
    assert found == [2, 1010, 1010, 99]
