"""Blocks, moments and eigenvectors, against numpy's plain versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths.large import blocks, krylov, moments

from ...helpers import close, close_up_to_sign, numeric_tables, orthonormal, rngs


@given(st.integers(0, 10_000), st.integers(0, 3000), st.integers(1, 10_000))
def test_blocks_cover_every_row_once_and_keep_to_their_size(n, width, cells):
    parts = list(blocks.blocks(n, width, cells=cells))
    assert [i for part in parts for i in range(part.start, part.stop)] == list(range(n))
    assert all(part.stop - part.start == 1 or (part.stop - part.start) * width <= cells for part in parts)


@given(numeric_tables(), st.sampled_from([1, 700]))
def test_one_pass_moments_equal_two_pass_moments(X, copies):
    X = np.tile(X, (copies, 1))  # many copies fill several blocks
    D = X - X[0]
    (mean, C), (same_mean, sd) = moments.mean_and_covariance(X), moments.mean_and_sd(X)
    close([mean, same_mean], [X[0] + D.mean(axis=0)] * 2, 1e-12)
    close(C, np.cov(D.T), 1e-10)
    close(sd, D.std(axis=0, ddof=1), 1e-10)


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


@pytest.mark.parametrize(("decay", "tries", "is_found"), [(0.5, 8, True), (0.5, 1, False), (0.999, 4, False)])
@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_krylov_claims_an_exact_answer_only_when_it_has_one(decay, tries, is_found, unit):
    values = unit * decay ** np.arange(200.0)
    axes = krylov.exact_by_krylov(lambda B: values[:, None] * B, 200, 2, tries)
    assert (axes is not None) == is_found
    if is_found:
        close_up_to_sign(axes.V, np.eye(200, 2), 1e-9)
        close(axes.V, krylov.exact_by_krylov(lambda B: values[:, None] * B, 200, 2, tries).V, 0)
