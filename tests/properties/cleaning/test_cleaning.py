"""Imputation and selection, against naive loops."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minidr import Imputer
from minidr.maths.cleaning import imputation, selection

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


def test_pca_with_no_room_for_an_axis_fills_in_means():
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


def test_of_equally_near_donors_the_first_is_used_whatever_each_columns_offset():
    donors = np.array([[1, 10, 0], [3, 20, 0], [1, 30, 0], [3, 40, 0]]) + [1e12, 0, 0.1]
    close(imputation.fill_from_neighbors(np.array([[1e12 + 3, np.nan, 0.1]]), donors, 1)[0, 1], 20)


def test_a_near_copy_names_its_closest_twin():
    R = np.array([[1, 0, 0.1], [0, 1, 1 + 1e-12], [0.1, 1 + 1e-12, 1]])
    assert (selection.near_copies(R, 0.95), selection.near_copies(R, 1)) == ({2: 1}, {})
