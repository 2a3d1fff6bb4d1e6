"""Weights weigh rows, in any unit, and never pass for more evidence than the rows hold."""

import numpy as np
import pytest

from minidr import FAMD, MCA, PCA, bootstrap, describe, parallel_analysis

from ...helpers import close, close_up_to_sign, load, matrix, rows_of

TEA, X = load("tea"), matrix(load("athletes").data)
COUNTS = np.arange(len(X)) % 4  # some are 0


@pytest.mark.parametrize("weight", [1e-3, 1, 1000, 1000.5])
def test_equal_weights_give_the_unweighted_v_tests(weight):
    table, weights = TEA.data | {"sex": TEA.labels["sex"]}, np.full(300, weight)
    weighted, plain = (
        MCA(supplementary="sex").fit(table, sample_weight=weights),
        MCA(supplementary="sex").fit(table),
    )
    close(abs(weighted.v_test_[0, 0]), 2.76, 2e-3)  # FactoMineR's
    close(weighted.supplementary_.v_test, plain.supplementary_.v_test)
    close(MCA().partial_fit(TEA.data, sample_weight=weights).v_test_, plain.v_test_)


def test_a_supplementary_copy_has_its_originals_v_tests_under_unequal_weights():
    table = TEA.data | {"copy": TEA.data["breakfast"]}
    model = MCA(supplementary="copy").fit(table, sample_weight=TEA.labels["age"] ** 2)
    close(model.supplementary_.v_test, model.v_test_[:2])


@pytest.mark.parametrize("solver", ["auto", "svd", "jacobi", "randomized"])
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
def test_weighted_pca_has_the_axes_of_repeated_rows(solver, scale):
    weighted = PCA(3, scale=scale, solver=solver).fit(X, sample_weight=COUNTS / 7)
    repeated = PCA(3, scale=scale).fit(np.repeat(X, COUNTS, axis=0))
    close_up_to_sign(weighted.components_.T, repeated.components_.T)
    close(weighted.explained_variance_ratio_, repeated.explained_variance_ratio_)
    close(weighted.mean_, repeated.mean_)
    assert weighted.n_rows_ == np.count_nonzero(COUNTS)


def test_equal_weights_give_the_unweighted_pca_even_far_from_zero_and_with_a_constant_column():
    far = np.column_stack([np.round(X) + 1.7e9, np.full(len(X), 0.1)])
    weighted, plain = (
        PCA(scale="standard").fit(far, sample_weight=np.full(len(X), 3)),
        PCA(scale="standard").fit(far),
    )
    close(weighted.eigenvalues_, plain.eigenvalues_, 1e-6)


def test_gaps_are_filled_with_weighted_means_and_a_row_of_no_weight_may_have_them():
    gappy = X.copy()
    gappy[[0, 1], 0] = np.nan
    weighted = PCA(2, missing="impute").fit(gappy, sample_weight=COUNTS)
    close(weighted.components_, PCA(2, missing="impute").fit(np.repeat(gappy, COUNTS, axis=0)).components_)
    close(
        PCA(2).fit(gappy[2:], sample_weight=COUNTS[2:]).mean_, np.average(X[2:], axis=0, weights=COUNTS[2:])
    )
    gappy[1] = X[1]
    close(PCA(2).fit(gappy, sample_weight=COUNTS).mean_, np.average(X, axis=0, weights=COUNTS))


@pytest.mark.parametrize("model", [PCA(), MCA()], ids=repr)
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], "one weight for each"),
        ([1, -1, 1, 1], "row 2"),
        ([1, 1, np.nan, 1], "row 3"),
        ([0] * 4, "zero"),
    ],
)
def test_bad_weights_are_named(model, weights, message):
    with pytest.raises(ValueError, match=message):
        model.fit({"a": [1, 2, 2, 1], "b": [1, 1, 2, 2]}, sample_weight=weights)


def test_counts_of_identical_rows_need_their_option():
    counts = np.arange(300) % 3 + 1
    repeated = MCA().fit(rows_of(TEA.data, np.repeat(np.arange(300), counts)))
    close(MCA(frequency_weights=True).fit(TEA.data, sample_weight=counts).v_test_, repeated.v_test_)


@pytest.mark.parametrize("unevenness", [0, 1])
def test_p_values_are_honest_on_noise_even_if_the_weights_follow_the_groups(unevenness):
    rng, group = np.random.default_rng(0), np.arange(200) % 4
    weights = np.exp(unevenness * (0.6 * rng.standard_normal(200) + (group == 0)))
    found = describe(
        rng.standard_normal((200, 2000)), {"g": group.astype(str), "x": weights + group}, weights=weights
    )
    for p_values in (found.p_values["g"], found.p_values["x"], *found.category_p_values):
        assert 0.03 < np.mean(p_values < 0.05) < 0.09


def test_parallel_analysis_of_a_weighted_mixed_table_starts_from_famds_eigenvalues():
    table = load("athletes").data | {"sex": load("athletes").labels["sex"]}
    repeated = FAMD().fit(rows_of(table, np.repeat(np.arange(len(X)), COUNTS)))
    close(parallel_analysis(table, sample_weight=COUNTS, n_draws=5).eigenvalues, repeated.eigenvalues_)


def test_cross_validation_counts_the_dimensions_of_the_rows_that_weigh():
    rng = np.random.default_rng(0)
    two, five = (rng.standard_normal((300, k)) @ rng.standard_normal((k, 20)) for k in (2, 5))
    both = np.vstack([two, five]) + 0.3 * rng.standard_normal((600, 20))
    for weights, k in (([1, 1e-5], 2), ([1e-5, 1], 5), ([1, 2], 7)):
        assert PCA("cv").fit(both, sample_weight=np.repeat(weights, 300)).n_components_ == k


def test_rows_with_counts_are_resampled_as_that_many_rows():
    counts = np.arange(300) % 7 + 1
    repeated = rows_of(TEA.data, np.repeat(np.arange(300), counts))
    model = MCA(1, frequency_weights=True).fit(TEA.data, sample_weight=counts)
    ours, theirs = bootstrap(model, TEA.data, sample_weight=counts), bootstrap(MCA(1).fit(repeated), repeated)
    # As 300 rows, the interval would be twice as wide. Two sets of 200 draws differ by about a tenth.
    assert 0.75 < np.ptp(ours.explained_variance) / np.ptp(theirs.explained_variance) < 1.33
