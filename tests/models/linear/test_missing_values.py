"""Axes from the known values, and rows that have none."""

import numpy as np
import pytest

from minidr import EFA, FAMD, MCA, PCA, TSNE, KernelPCA, bootstrap, describe, parallel_analysis

from ...helpers import close, close_up_to_sign, load, matrix, rows_of

ATHLETES, TEA = load("athletes"), load("tea").data
CASES = {
    "PCA": (lambda **how: PCA(2, scale="standard", **how), ATHLETES.data),
    "MCA": (lambda **how: MCA(2, **how), TEA),
    "FAMD": (lambda **how: FAMD(2, **how), ATHLETES.data | ATHLETES.labels),
}


def blanked(table, share, seed=0):
    rng = np.random.default_rng(seed)
    return {
        name: np.where(rng.random(len(x)) < share, np.nan if x.dtype.kind in "fi" else None, x)
        for name, x in table.items()
    }


@pytest.mark.parametrize("case", CASES)
def test_a_fifth_of_the_values_may_go_without_shrinking_the_first_axis(case):
    make, table = CASES[case]
    whole = make().fit(table)
    fits = [make(missing="em").fit(blanked(table, 0.2, seed)) for seed in range(5)]
    first = np.mean([model.explained_variance_[0] for model in fits])
    assert first == pytest.approx(whole.explained_variance_[0], rel=0.06)
    assert fits[0].eigenvalues_.sum() == pytest.approx(whole.eigenvalues_.sum())
    scores = fits[0].transform(blanked(table, 0.2))[:, 0]
    assert abs(np.corrcoef(scores, whole.transform(table)[:, 0])[0, 1]) > 0.85


@pytest.mark.parametrize("case", CASES)
def test_a_row_with_a_gap_and_no_weight_leaves_the_complete_result(case):
    make, table = CASES[case]
    gappy = {
        name: np.append(x, x[:1]).astype(float if x.dtype.kind in "fi" else object)
        for name, x in table.items()
    }
    first = next(iter(gappy.values()))
    first[-1] = None
    weights = np.append(np.ones(len(first) - 1), 1e-12)
    model = make(missing="em").fit(gappy, sample_weight=weights)
    close(model.explained_variance_ratio_, make().fit(table).explained_variance_ratio_, 1e-4)
    close_up_to_sign(model.transform(table), make().fit(table).transform(table), 1e-4)


@pytest.mark.slow
def test_em_intervals_hold_the_true_variance_and_filled_ones_are_refused():
    rng, held = np.random.default_rng(0), 0
    for _ in range(25):
        X = rng.standard_normal((400, 1)) + rng.standard_normal((400, 7))
        X[rng.random(X.shape) < 0.1] = np.nan
        low, high = bootstrap(PCA(1, missing="em"), X, n_draws=60).explained_variance[0]
        held += low < 8 < high
    assert held >= 22
    for model in (PCA(1, missing="impute"), FAMD(1, missing="category"), EFA(1, missing="impute")):
        with pytest.raises(ValueError, match='missing="em"'):
            bootstrap(model, X)


@pytest.mark.parametrize("missing", ["drop", "impute", "em"])
@pytest.mark.parametrize("case", CASES)
def test_a_row_with_no_values_is_left_out(case, missing):
    make, table = CASES[case]
    gappy = blanked(table, 0.02)
    longer = {
        name: np.append(x, np.full(30, np.nan if x.dtype == float else None)) for name, x in gappy.items()
    }
    scores = make(missing=missing).fit_transform(longer)
    assert np.isnan(scores[-30:]).all() != (missing == "impute")
    close(scores[:-30], make(missing=missing).fit_transform(gappy), equal_nan=True)


@pytest.mark.parametrize("model", [PCA(2), KernelPCA(), TSNE(max_iter=20)], ids=repr)
def test_but_impute_scores_it_as_the_row_of_means(model):
    X = matrix(ATHLETES.data)
    scores = model.set_params(missing="impute").fit_transform(np.vstack([X, np.full(11, np.nan)]))
    assert model.n_rows_ == len(X)
    close(scores, model.transform(np.vstack([X, X.mean(axis=0)])))


def test_a_v_test_has_its_coordinates_sign_and_factominers_size():
    y, job = np.array([-3.0, -2, -4, 1, 0, 2, 3, 3]), np.array([None] * 3 + ["a"] * 2 + ["b"] * 3)
    found = describe(y[:, None], {"job": job})
    close(found.v_test[:, 0], [0.5, 8 / 3] / np.sqrt(y.var() / np.array([2, 3]) * np.array([6, 5]) / 7))


# Tables on which covariances taken pair by pair go wrong.


def yield_curves(rng, n=500):
    """A level, a slope and a curvature, each far smaller than the last, at ten maturities."""
    t = np.linspace(-1, 1, 10)
    return rng.standard_normal((n, 3)) * [3, 0.6, 0.25] @ [t**0, t, t**2] + 0.02 * rng.standard_normal(
        (n, 10)
    )


def hidden(X, share, seed=0):
    return np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X)


def by_em(X, k=None, **options):
    return PCA(k, missing="em", **{"scale": "standard"} | options).fit(X)


def test_the_small_axes_of_highly_correlated_columns_survive():
    X = yield_curves(np.random.default_rng(0))
    whole, in_a_block = by_em(X, 3), X.copy()
    in_a_block[:120, -1] = np.nan
    for gappy in (hidden(X, 0.05), in_a_block):
        model = by_em(gappy, 3)
        assert np.abs(np.sum(model.components_ * whole.components_, axis=1)).min() > 0.999
        close(model.explained_variance_ / whole.explained_variance_, np.ones(3), 0.05)


@pytest.mark.parametrize("shared", [0, 3])
def test_columns_that_hardly_meet_make_no_axis_of_noise(shared):
    X = np.random.default_rng(0).normal(size=(1000, 6))
    X[:499, :3] = X[499 + shared :, 3:] = np.nan
    assert by_em(X).explained_variance_ratio_[0] < 0.21
    assert parallel_analysis(X, n_draws=20).n_components == 0


def test_values_may_be_missing_because_of_another_column():
    rng = np.random.default_rng(0)
    X = 0.8 * rng.standard_normal((5000, 1)) + 0.6 * rng.standard_normal((5000, 6))
    X[X[:, 0] < -0.1, 3:] = np.nan
    model = by_em(X, 2)
    close(model.explained_variance_, [6 * 0.64 + 0.36, 0.36], 0.1, size=1)
    close(model.mean_, np.zeros(6), 0.06)


def test_one_gap_loses_no_axis_of_columns_in_very_different_units():
    X = np.random.default_rng(0).standard_normal((50, 6)) * 10.0 ** np.arange(6)
    whole, X[0, 2] = by_em(X, scale=None), np.nan
    close(by_em(X, scale=None).eigenvalues_ / whole.eigenvalues_, np.ones(6), 0.05)


def test_whitened_scores_of_incomplete_rows_do_not_blow_up():
    X = hidden(matrix(ATHLETES.data)[::6], 0.1)
    assert by_em(X, whiten=True).transform(X).var(axis=0).max() < 1.1


@pytest.mark.parametrize("shape", [(20, 6000), (40, 40)])
def test_wide_and_square_tables_keep_their_axes(shape):
    rng, (n, p) = np.random.default_rng(0), shape
    X = rng.standard_normal((n, 2)) * [2, 1] @ rng.standard_normal((2, p)) + rng.standard_normal(shape)
    whole, model = by_em(X, 2), by_em(hidden(X, 0.1), 2)
    assert np.abs(np.sum(model.components_ * whole.components_, axis=1)).min() > 0.97
    close(model.explained_variance_ / whole.explained_variance_, np.ones(2), 0.05)
    assert len(model.eigenvalues_) == n - 1


@pytest.mark.parametrize("case", CASES)
def test_the_order_of_rows_and_the_unit_of_weights_change_nothing(case):
    make, table = CASES[case]
    rng, gappy = np.random.default_rng(0), blanked(table, 0.1)
    n = len(next(iter(table.values())))
    weights, order = rng.uniform(0.2, 3, n), rng.permutation(n)
    model = make(missing="em").fit(gappy, sample_weight=weights)
    shuffled = make(missing="em").fit(rows_of(gappy, order), sample_weight=1e6 * weights[order])
    close(shuffled.transform(gappy), model.transform(gappy))


def test_counts_of_incomplete_answers_stand_for_their_rows():
    gappy, counts = blanked(rows_of(TEA, slice(60)), 0.1), np.arange(60) % 3 + 1
    counted = MCA(missing="em", frequency_weights=True).fit(gappy, sample_weight=counts)
    close(counted.v_test_, MCA(missing="em").fit(rows_of(gappy, np.arange(60).repeat(counts))).v_test_)


def test_a_blank_that_the_fit_never_met_is_the_average_answer():
    model, first = MCA(missing="category").fit(TEA), next(iter(TEA))
    row = rows_of(TEA, slice(1))
    answers = [model.transform(row | {first: [answer]})[0] for answer in TEA[first]]
    close(model.transform(row | {first: [None]})[0], np.mean(answers, axis=0))
