"""Theorems of k-means."""

from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minidr import cluster
from minidr.maths.analysis import kmeans

from ..helpers import close, rngs, squared_distances


@given(rngs, st.integers(1, 6))
def test_rows_join_their_nearest_centre_and_centres_are_their_groups_means(rng, k):
    Y = rng.standard_normal((60, 3))
    labels, centres, within = kmeans.kmeans(Y, k, 2, rng)
    assert labels.tolist() == squared_distances(Y, centres).argmin(axis=1).tolist()
    close(centres, [Y[labels == g].mean(axis=0) for g in range(k)])
    between = np.bincount(labels) @ ((centres - Y.mean(axis=0)) ** 2).sum(axis=1)
    close(within + between, ((Y - Y.mean(axis=0)) ** 2).sum())


@given(rngs)
def test_no_step_raises_the_sum_of_squares(rng):
    Y = rng.standard_normal((80, 2))
    within = [kmeans.lloyd(Y, Y[:5], steps=steps).within for steps in range(8)]
    assert np.all(np.diff(within) <= 1e-12)


def test_it_finds_the_best_of_all_ways_to_split_a_few_rows():
    for seed in range(10):
        Y = np.random.default_rng(seed).standard_normal((9, 2))
        splits = [np.array(split) for split in product([True, False], repeat=9)][1:-1]
        least = min(sum(len(part) * part.var(axis=0).sum() for part in (Y[s], Y[~s])) for s in splits)
        close(cluster(Y, 2).explained, 1 - least / (9 * Y.var(axis=0).sum()))


def test_a_centre_with_no_rows_moves_to_where_it_is_needed():
    groups = kmeans.lloyd(np.array([[0.0], [1], [10]]), np.array([[2.0], [99]]))
    close(groups.centres, [[0.5], [10]])
