"""What must be true of any principal component analysis.

Plant a bug in minidr/maths/pca.py, such as dividing by n, and run this file to see which theorems notice.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import PCA
from minidr.maths import pca

from ..helpers import close, squared_distances
from .drawn import tables, tables_without_constants, whole_numbers


def by_estimator(X):
    model = PCA().fit(X)
    return model.mean_, model.explained_variance_, model.components_.T


every_way = pytest.mark.parametrize(
    "fit", [pca.by_eigh, pca.by_svd, by_estimator], ids=["by_eigh", "by_svd", "PCA"]
)
scales = st.sampled_from([None, "standard", "minmax"])


def total_variance(X):
    return X.var(axis=0, ddof=1).sum()


@every_way
@given(X=tables)
def test_variances_sum_to_total_variance(fit, X):
    _, variances, _ = fit(X)
    close(variances.sum(), total_variance(X))


@every_way
@given(X=tables)
def test_axes_are_orthonormal(fit, X):
    _, variances, V = fit(X)
    close(V.T @ V, np.eye(len(variances)))


@every_way
@given(X=tables)
def test_axes_are_eigenvectors_of_the_covariance_matrix(fit, X):
    _, variances, V = fit(X)
    close(np.cov(X.T) @ V, V * variances)


@every_way
@given(X=tables)
def test_the_largest_variance_comes_first(fit, X):
    _, variances, _ = fit(X)
    close(variances, sorted(variances, reverse=True))


@every_way
@given(X=tables)
def test_scores_average_zero(fit, X):
    mean, _, V = fit(X)
    close(pca.scores(X, mean, V).mean(axis=0), 0)


@every_way
@given(X=tables)
def test_scores_are_uncorrelated_and_their_variances_are_the_eigenvalues(fit, X):
    mean, variances, V = fit(X)
    Y = pca.scores(X, mean, V)
    close(Y.T @ Y / (len(X) - 1), np.diag(variances))


@every_way
@given(X=tables)
def test_all_the_scores_keep_the_distances_between_rows(fit, X):
    mean, _, V = fit(X)
    close(squared_distances(pca.scores(X, mean, V)), squared_distances(X))


@every_way
@given(X=tables)
def test_all_the_axes_rebuild_the_table(fit, X):
    mean, _, V = fit(X)
    close(pca.reconstruct(pca.scores(X, mean, V), mean, V), X)


@every_way
@given(X=tables, k=st.integers(1, 3))
def test_reconstruction_error_equals_the_discarded_variance(fit, X, k):
    mean, variances, V = fit(X)
    rebuilt = pca.reconstruct(pca.scores(X, mean, V[:, :k]), mean, V[:, :k])
    error = np.sum((X - rebuilt) ** 2) / (len(X) - 1)
    close(error, variances[k:].sum(), size=total_variance(X))


@every_way
@given(X=tables, data=st.data())
def test_no_other_k_directions_reconstruct_better(fit, X, data):
    """The Eckart-Young theorem. Rivals are drawn near the axes too, where a better one would be."""
    Z, V = X - X.mean(axis=0), fit(X)[2][:, : data.draw(st.integers(1, 2), label="k")]
    nudge = data.draw(whole_numbers(V.shape), label="nudge")
    error = np.sum((Z - Z @ V @ V.T) ** 2)
    for distance in (0.001, 0.1, 10):
        rival = np.linalg.qr(V + distance * nudge)[0]
        rival_error = np.sum((Z - Z @ rival @ rival.T) ** 2)
        assert error <= rival_error + 1e-9


@every_way
@given(X=tables, shift=st.integers(1, 9), angle=st.integers(0, 6))
def test_no_shift_or_turn_or_reordering_of_the_rows_changes_a_variance(fit, X, shift, angle):
    turn = np.eye(X.shape[1])
    turn[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    _, variances, _ = fit(X)
    close(fit(X + shift)[1], variances)
    close(fit(X @ turn)[1], variances)
    close(fit(X[::-1])[1], variances)


@every_way
@given(X=tables)
def test_the_loadings_multiply_up_to_the_covariance_matrix(fit, X):
    _, variances, V = fit(X)
    L = pca.loadings(variances, V)
    close(L @ L.T, np.cov(X.T))


@given(tables)
def test_contributions_sum_to_one_down_an_axis_and_cos2_across_the_axes(X):
    _, variances, V = by_estimator(X)
    L, column_variances = pca.loadings(variances, V), X.var(axis=0, ddof=1)
    close(pca.contributions(L), V**2)
    close(pca.squared_cosines(L, column_variances).sum(axis=1), column_variances > 0)


# The estimator adds scaling, whitening, rotation and a choice of k.


@given(tables)
def test_standardised_variances_sum_to_the_number_of_columns_that_vary(X):
    close(PCA(scale="standard").fit(X).eigenvalues_.sum(), np.count_nonzero(np.ptp(X, axis=0)))


@given(tables_without_constants)
def test_standardised_loadings_are_correlations_and_cos2_their_squares(X):
    model, p = PCA(scale="standard").fit(X), X.shape[1]
    R = np.corrcoef(X.T, model.transform(X).T)[:p, p:]
    close(model.loadings_, R)
    close(model.cos2_, R**2)


@given(tables_without_constants)
def test_scaling_inside_equals_scaling_beforehand(X):
    for scale, unit in (("standard", X.std(axis=0, ddof=1)), ("minmax", np.ptp(X, axis=0))):
        close(squared_distances(PCA(scale=scale).fit_transform(X)), squared_distances(X / unit))


@given(tables, scales)
def test_whitened_scores_have_the_identity_for_their_covariance(X, scale):
    Y = PCA(scale=scale, whiten=True).fit_transform(X)
    close(Y.T @ Y / (len(X) - 1), np.eye(Y.shape[1]))


@given(tables, scales, st.booleans())
def test_scaling_and_whitening_can_be_undone(X, scale, whiten):
    model = PCA(scale=scale, whiten=whiten).fit(X)
    close(model.inverse_transform(model.transform(X)), X)


@given(tables)
def test_the_first_axis_is_the_same_however_many_are_kept(X):
    close(PCA(1).fit(X).components_, PCA().fit(X).components_[:1])


@given(tables)
def test_each_axis_points_the_way_of_its_largest_weight(X):
    for axis in PCA().fit(X).components_:
        close(axis.max(), np.abs(axis).max(), 1e-6)


@given(tables, st.integers(1, 99))
def test_a_fraction_keeps_the_fewest_axes_that_reach_it(X, percent):
    held = 100 * PCA(percent / 100).fit(X).explained_variance_ / total_variance(X)
    assert held[:-1].sum() < percent <= held.sum() + 1e-9


def test_components_that_hold_exactly_the_fraction_are_enough():
    assert pca.components_for_fraction(np.array([0.7, 0.1, 0.1, 0.1]), total=1.0, fraction=0.8) == 2
