"""What must be true of power iteration and of Jacobi's rotations, in minidr/maths/eigen.py."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr.maths import eigen, pca

from ..helpers import close
from .drawn import tables

both_ways = pytest.mark.parametrize("svd", [eigen.svd_by_power, eigen.svd_by_jacobi], ids=["power", "jacobi"])


@given(tables)
def test_power_iteration_finds_the_largest_eigenvalue_and_its_unit_eigenvector(X):
    C = np.cov(X.T)
    value, v = eigen.power_iteration(C)
    close(value, np.linalg.eigvalsh(C).max())
    close(C @ v, value * v)
    close(v @ v, 1)


@given(tables, st.integers(1, 2))
def test_deflation_finds_the_axes_in_order_and_can_stop_after_k(Z, k):
    sigma, V = eigen.svd_by_power(Z, k)
    close(sigma, np.linalg.svd(Z, compute_uv=False)[:k])
    close(Z.T @ Z @ V, V * sigma**2)


@given(st.integers(1, 12))
def test_a_sweep_turns_every_pair_of_columns_once_and_no_column_twice_in_a_round(p):
    rounds = list(eigen.rounds(p))
    assert sorted(pair for i, j in rounds for pair in zip(i, j)) == list(combinations(range(p), 2))
    assert all(len({*i, *j}) == 2 * len(i) for i, j in rounds)


@given(tables)
def test_jacobis_turns_multiply_up_to_an_orthogonal_matrix(Z):
    _, V = eigen.svd_by_jacobi(Z)
    close(V.T @ V, np.eye(len(V)))


@both_ways
@given(Z=tables)
def test_the_turned_columns_are_orthogonal_and_their_lengths_are_the_singular_values(svd, Z):
    sigma, V = svd(Z)
    close((Z @ V).T @ (Z @ V), np.diag(sigma**2))
    close(sigma[: min(Z.shape)], np.linalg.svd(Z, compute_uv=False))


@both_ways
@given(X=tables)
def test_pca_by_hand_equals_pca_by_numpy(svd, X):
    mean, variances, V = eigen.pca(X, svd)
    close(mean, X.mean(axis=0))
    close(variances, pca.by_svd(X).variances)
    close(V * variances @ V.T, np.cov(X.T))


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_power_iteration_separates_eigenvalues_that_are_a_millionth_apart_in_any_units(unit):
    value, v = eigen.power_iteration(unit * np.diag([1 - 1e-6, 1, 0.5]))
    close([value / unit, *np.abs(v)], [1, 0, 1, 0], 1e-5)


def test_power_iteration_gives_the_same_vector_every_time_even_in_a_tie():
    close(eigen.power_iteration(np.eye(3))[1], eigen.power_iteration(np.eye(3))[1], 0)
    close(eigen.svd_by_power(np.eye(3))[1], eigen.svd_by_power(np.eye(3))[1], 0)


@pytest.mark.parametrize("svd", [eigen.svd_by_power, eigen.svd_by_jacobi])
@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_an_axis_a_billion_times_fainter_than_the_first_is_found_in_any_units(svd, unit):
    rng, lengths = np.random.default_rng(0), np.array([1, 0.5, 1e-9])
    U, V = np.linalg.qr(rng.standard_normal((2, 3, 3)))[0]
    sigma, found = svd(unit * U * lengths @ V.T)
    close(sigma / unit / lengths, np.ones(3), 1e-5)
    close(found.T @ found, np.eye(3), 1e-10)


def test_jacobi_goes_on_while_any_pair_is_skew_and_not_only_the_last():
    Z = np.diag([1.0, 2, 3, 4, 5])
    Z[:3, :3] += [[0, 3, 2], [1, 0, 4], [2, 1, 0]]  # the last round of a sweep pairs no two of these columns
    close(eigen.svd_by_jacobi(Z)[0], np.linalg.svd(Z)[1])


def test_deflation_finds_every_axis_of_a_tie():
    sigma, V = eigen.svd_by_power(np.diag([2.0, 2, 2, 1]))
    close(sigma, [2, 2, 2, 1])
    close(V.T @ V, np.eye(4))
