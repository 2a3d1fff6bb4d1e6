"""Imputation and selection, against naive loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import Imputer
from minidr.maths.cleaning import imputation, selection
from minidr.maths.numerics.scaling import Scaling

from ...helpers import close, rngs

strategies = st.sampled_from(["mean", "median", "knn", "pca"])


def with_gaps(X, rng, share=0.15):
    hidden = rng.random(X.shape) < share
    hidden[:3] = False
    return np.where(hidden, np.nan, X)


@given(rngs, strategies)
def test_imputation_fills_every_gap_changes_nothing_else_and_follows_the_units(rng, strategy):
    X, units = (
        with_gaps(
            rng.standard_normal((30, 2)) @ rng.standard_normal((2, 5)) + rng.standard_normal((30, 5)), rng
        ),
        10.0 ** np.arange(5),
    )
    filled = Imputer(strategy).fit_transform(X)
    assert np.isfinite(filled).all() and np.all((filled == X) | np.isnan(X))
    close((Imputer(strategy).fit_transform(X * units + 7) - 7) / units, filled, 1e-6)


@given(rngs)
def test_means_and_medians_come_from_the_training_rows_alone(rng):
    train, new = with_gaps(rng.standard_normal((20, 3)), rng), [[np.nan] * 3, [50] * 3]
    close(Imputer("median").fit(train).transform(new)[0], np.nanmedian(train, axis=0))
    for strategy in ("mean", "knn"):  # a row with no cells has no neighbours
        close(Imputer(strategy).fit(train).transform(new)[0], np.nanmean(train, axis=0))


@given(rngs, st.integers(1, 4))
def test_knn_averages_the_nearest_rows_that_have_the_cell(rng, count):
    donors, X = (
        with_gaps(rng.standard_normal((25, 4)) * [1, 5, 2, 9], rng),
        with_gaps(rng.standard_normal((9, 4)), rng, 0.3),
    )
    expected = X.copy()
    for i, j in np.argwhere(np.isnan(X)):
        squares = ((donors - X[i]) / np.nanstd(donors, axis=0)) ** 2
        usable = [d for d in range(25) if not np.isnan(donors[d, j]) and not np.isnan(squares[d]).all()]
        nearest = sorted(usable, key=lambda d: np.nanmean(squares[d]))[:count]
        expected[i, j] = donors[nearest, j].mean() if nearest else np.nanmean(donors[:, j])
    close(imputation.fill_from_neighbors(X, donors, count), expected)


@given(rngs)
def test_a_model_fills_each_gap_with_its_conditional_mean(rng):
    L, origin, unit = rng.standard_normal((5, 2)), rng.standard_normal(5), rng.uniform(1, 3, 5)
    X, C = with_gaps(rng.standard_normal((9, 5)), rng, 0.4), (L @ L.T + np.eye(5)) * np.outer(unit, unit)
    expected = X.copy()
    for row in expected:
        m, o = np.isnan(row), ~np.isnan(row)
        row[m] = origin[m] + C[np.ix_(m, o)] @ np.linalg.solve(C[np.ix_(o, o)], row[o] - origin[o])
    close(imputation.fill_from_model(X, imputation.GapModel(Scaling(origin, unit), L)), expected)


@given(rngs, st.booleans())
def test_iterative_pca_learns_the_axes_and_the_noise_behind_the_gaps(rng, standardise):
    L = np.sqrt(0.91 / 2) * np.array([[1, 1], [1, -1]] * 5)
    X = rng.standard_normal((3000, 2)) @ L.T + 0.3 * rng.standard_normal((3000, 10)) + 4
    (origin, noise), learned = imputation.iterative_pca(with_gaps(X, rng, 0.2), 2, standardise)
    close(origin, X.mean(axis=0), 0.01)
    close(noise, np.full(10, 0.3), 0.02, size=1)
    close((learned * noise[:, None]) @ (learned * noise[:, None]).T + np.diag(noise**2), np.cov(X.T), 0.08)


def test_iterative_pca_with_no_room_for_an_axis_fills_in_means():
    close(Imputer("pca").fit_transform([[1.0], [np.nan], [5]]), [[1], [3], [5]])
    close(
        Imputer("pca", n_components=9).fit_transform([[1, 0.1], [2, 0.1], [3, np.nan], [5, 0.1]])[2], [3, 0.1]
    )


@given(rngs)
def test_backward_selection_drops_the_column_that_the_rest_predict_best(rng):
    X = rng.standard_normal((40, 6)) @ (
        np.eye(6) + 0.3 * rng.standard_normal((6, 6))
    ) + 0.2 * rng.standard_normal((40, 6))
    X, left = X - X.mean(axis=0), list(range(6))

    def r2(j):
        return 1 - np.linalg.lstsq(X[:, [l for l in left if l != j]], X[:, j], rcond=None)[1][0] / np.sum(
            X[:, j] ** 2
        )

    for dropped, explained in selection.backward_selection(np.corrcoef(X.T), 4):
        close([r2(dropped), explained], [max(map(r2, left))] * 2, 1e-5)
        left.remove(dropped)


def test_of_two_copies_the_later_goes():
    R = np.array([[1, 0, 1.0], [0, 1, 0], [1, 0, 1]])
    [(dropped, explained)] = selection.backward_selection(R, 1)
    close([dropped, explained], [2, 1], 1e-6)


def test_a_near_copy_is_judged_only_against_columns_that_are_kept():
    R = np.array([[1, -0.96, 0.9, 0.95], [-0.96, 1, -0.97, 0], [0.9, -0.97, 1, 0], [0.95, 0, 0, 1]])
    assert selection.near_copies(R, 0.95) == {1: 0}


def test_without_standardising_the_noise_is_the_same_in_every_column():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((2000, 1)) * [30, 10, 5, 2, 1] + 0.5 * rng.standard_normal((2000, 5))
    (_, noise), L = imputation.iterative_pca(with_gaps(X, rng, 0.05), 1, standardise=False)
    close(noise, np.full(5, 0.5), 0.02)
    close(np.abs(L[:, 0]) * noise, [30, 10, 5, 2, 1], 0.03)


@pytest.mark.parametrize(("shape", "k"), [((9, 2), 1), ((4, 9), 2), ((3, 9), 1), ((2, 9), 0)])
def test_iterative_pca_always_leaves_a_direction_for_the_noise(shape, k):
    X = np.random.default_rng(0).standard_normal(shape)
    assert imputation.iterative_pca(X, 5, standardise=True).L.shape == (shape[1], k)


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_with_no_gaps_it_is_probabilistic_pca(unit):
    X = unit * np.random.default_rng(0).standard_normal((50, 4)) * [3, 2, 1, 1]
    (_, noise), L = imputation.iterative_pca(X, 2, standardise=False)
    variances = np.linalg.eigvalsh(np.cov(X.T / unit))[::-1]
    close((noise / unit) ** 2, np.full(4, variances[2:].mean()))
    close(((L * noise[:, None] / unit) ** 2).sum(axis=0), variances[:2] - variances[2:].mean())


def test_iterative_pca_ends_at_a_fixed_point():
    rng = np.random.default_rng(0)
    X = with_gaps(
        rng.standard_normal((200, 1)) * [3, 2, 1, 2] + 0.1 * rng.standard_normal((200, 4)), rng, 0.3
    )
    model = imputation.iterative_pca(X, 1, standardise=False)
    axis = np.linalg.eigh(np.cov(imputation.fill_from_model(X, model).T))[1][:, -1]
    close(np.abs(model.L[:, 0]) / np.linalg.norm(model.L), np.abs(axis), 1e-4)


def test_of_equally_near_donors_the_first_is_used_whatever_each_columns_offset():
    donors = np.array([[1, 10, 0], [3, 20, 0], [1, 30, 0], [3, 40, 0]]) + [1e12, 0, 0.1]
    close(imputation.fill_from_neighbors(np.array([[1e12 + 3, np.nan, 0.1]]), donors, 1)[0, 1], 20)


def test_a_near_copy_names_its_closest_twin():
    R = np.array([[1, 0, 0.1], [0, 1, 1 + 1e-12], [0.1, 1 + 1e-12, 1]])
    assert (selection.near_copies(R, 0.95), selection.near_copies(R, 1)) == ({2: 1}, {})
