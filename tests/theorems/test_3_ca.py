"""What must be true of any correspondence analysis.

N is a table of counts, F holds its rows' coordinates, and G its columns'. The code is minidr/maths/ca.py.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import CA
from minidr.maths import ca

from ..helpers import chi_square_distances, close, squared_distances
from .drawn import counts, whole_numbers


def by_svd(N):
    columns = ca.by_svd(N)
    return columns.inertias, ca.row_coordinates(N, columns), columns.G


def by_estimator(N):
    model = CA().fit(N)
    return model.eigenvalues_, model.row_coordinates_, model.column_coordinates_


every_way = pytest.mark.parametrize("fit", [by_svd, by_estimator], ids=["by_svd", "CA"])


def profiles(N):
    return N / N.sum(axis=1, keepdims=True)


@every_way
@given(N=counts)
def test_total_inertia_is_chi_square_over_the_total_count(fit, N):
    inertias, _, _ = fit(N)
    expected = np.outer(N.sum(axis=1), N.sum(axis=0)) / N.sum()
    chi_square = np.sum((N - expected) ** 2 / expected)
    close(inertias.sum(), chi_square / N.sum())


@every_way
@given(N=counts)
def test_distances_on_the_map_are_chi_square_distances(fit, N):
    _, F, G = fit(N)
    close(squared_distances(F), chi_square_distances(N))
    close(squared_distances(G), chi_square_distances(N.T))


@every_way
@given(N=counts)
def test_the_average_row_and_the_average_column_are_at_the_origin(fit, N):
    _, F, G = fit(N)
    close(np.average(F, axis=0, weights=N.sum(axis=1)), 0)
    close(np.average(G, axis=0, weights=N.sum(axis=0)), 0)


@every_way
@given(N=counts)
def test_axes_are_uncorrelated_and_their_variances_are_the_inertias(fit, N):
    inertias, F, G = fit(N)
    r, c = N.sum(axis=1) / N.sum(), N.sum(axis=0) / N.sum()
    close(F.T @ np.diag(r) @ F, np.diag(inertias))
    close(G.T @ np.diag(c) @ G, np.diag(inertias))


@every_way
@given(N=counts)
def test_rows_and_columns_are_stretched_averages_of_each_other(fit, N):
    inertias, F, G = fit(N)
    close(F, profiles(N) @ G / np.sqrt(inertias))
    close(G, profiles(N.T) @ F / np.sqrt(inertias))


@every_way
@given(N=counts)
def test_inertias_fall_from_at_most_one_and_number_one_less_than_the_rank(fit, N):
    inertias, _, _ = fit(N)
    close(inertias, sorted(inertias.clip(0, 1), reverse=True))
    assert len(inertias) == np.linalg.matrix_rank(N) - 1


@every_way
@given(N=counts, times=st.integers(2, 9))
def test_transposing_or_multiplying_the_table_changes_no_inertia(fit, N, times):
    inertias, _, _ = fit(N)
    close(fit(N.T)[0], inertias)
    close(fit(times * N)[0], inertias)


@given(counts)
def test_splitting_a_row_into_two_of_the_same_profile_moves_no_column(N):
    """Benzécri's principle of distributional equivalence, which is why the distance is chi-square."""
    split = np.vstack([N[0] / 4, N[0] * 3 / 4, N[1:]])
    close(squared_distances(ca.by_svd(split).G), squared_distances(ca.by_svd(N).G))


@given(whole_numbers([(2, 5)], 1, 9), whole_numbers([(2, 5)], 1, 9))
def test_independent_rows_and_columns_leave_nothing_to_map(row_sizes, column_sizes):
    assert len(ca.by_svd(np.outer(row_sizes, column_sizes)).inertias) == 0


@given(counts)
def test_all_the_axes_rebuild_every_profile(N):
    columns = ca.by_svd(N)
    close(ca.reconstruct(ca.row_coordinates(N, columns), columns), profiles(N))


@given(counts)
def test_contributions_sum_to_one_down_an_axis_and_cos2_across_the_axes(N):
    model = CA().fit(N)
    is_off_centre = np.abs(model.column_coordinates_).max(axis=1) > 1e-9
    close(ca.contributions(ca.by_svd(N)).sum(axis=0), 1)
    close(model.contributions_.sum(axis=0), 1)
    close(model.cos2_[is_off_centre].sum(axis=1), 1)


def test_the_columns_are_centred_despite_rounding_and_an_empty_one_stays_at_the_origin():
    c, error = np.array([0.5, 0.5, 0]), 1e-4
    V_sigma = np.sqrt(c)[:, None] * (np.array([[0.3], [-0.3], [0]]) + error)
    close(ca.column_map(np.array([0.3]), V_sigma, c).G, [[0.3], [-0.3], [0]])
