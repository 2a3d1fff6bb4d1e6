"""Axes from the known values, and rows that have none."""

import numpy as np
import pytest

from minidr import EFA, FAMD, MCA, PCA, TSNE, KernelPCA, bootstrap, describe

from ...helpers import close, close_up_to_sign, load, matrix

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
