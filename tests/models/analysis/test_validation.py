"""Cross-validation on hidden cells, the likelihood of held-out rows, and the bootstrap."""

import numpy as np
import pytest

from minidr import EFA, FAMD, LDA, MCA, PCA, Note, bootstrap, cross_validate_components
from minidr.maths.analysis.bootstrap import pair_axes
from minidr.maths.analysis.validation import hidden_cell_errors

from ...helpers import close, load, matrix, orthonormal, with_covariance

ATHLETES, PUPILS = load("athletes"), load("holzinger_swineford").data


def test_the_leverage_formula_equals_hiding_each_cell_in_turn():
    rng = np.random.default_rng(0)
    Z, V = rng.standard_normal((4, 6)), orthonormal(rng, 6, 3)
    expected = [np.sum(Z**2)]
    for k in (1, 2, 3):
        guesses = [
            V[j, :k] @ np.linalg.lstsq(np.delete(V[:, :k], j, 0), np.delete(Z, j, 1).T, rcond=None)[0]
            for j in range(6)
        ]
        expected.append(np.sum((Z - np.transpose(guesses)) ** 2))
    close(list(hidden_cell_errors(Z, V, np.ones(Z.shape, bool))), expected)


@pytest.mark.parametrize("k", [0, 1, 3, 14])
@pytest.mark.parametrize("share_missing", [0, 0.05])
def test_cross_validation_counts_planted_axes(k, share_missing):
    rng = np.random.default_rng(k)
    X = 3 * rng.standard_normal((300, k)) @ orthonormal(rng, 60, k).T + 0.5 * rng.standard_normal((300, 60))
    X[rng.random(X.shape) < share_missing] = np.nan
    advice = cross_validate_components(X)
    assert advice.n_components == k and (
        advice.values.min() > 1 if k == 0 else advice.values.argmin() == k - 1
    )
    assert PCA("cv", missing="impute").fit(X).n_components_ == max(k, 1)


def test_missing_values_do_not_hide_small_axes_from_cross_validation():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((300, 3)) * [30, 3, 1] @ orthonormal(rng, 12, 3).T + 0.05 * rng.standard_normal(
        (300, 12)
    )
    X[rng.random(X.shape) < 0.05] = np.nan
    assert cross_validate_components(X, scale=None).n_components == 3


def test_cross_validation_says_when_it_ran_out_of_rows_before_it_found_a_number():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((20, 40)) @ rng.standard_normal((40, 2000))
    with pytest.warns(Note, match="still falling at 15"):
        model = PCA("cv").fit(X)
    assert "still falling" in repr(model.advice_)


@pytest.mark.parametrize(
    ("k", "options"),
    [
        (2, {}),
        (11, {}),
        (2, {"whiten": True}),
        (2, {"rotation": "promax"}),
        (11, {"rotation": "varimax"}),
    ],
)
def test_score_is_the_mean_log_density_of_probabilistic_pca(options, k):
    X = matrix(ATHLETES.data)
    variances, V = np.linalg.eigh(np.cov(X[:150].T))
    if k < 11:
        variances[:-k] = variances[:-k].mean()
    Y = (X[150:] - X[:150].mean(axis=0)) @ V
    expected = -np.mean(np.sum(np.log(2 * np.pi * variances) + Y**2 / variances, axis=1)) / 2
    close(PCA(k, **options).fit(X[:150]).score(X[150:]), expected)


def test_pairing_undoes_any_flips_and_swaps():
    V = orthonormal(np.random.default_rng(0), 8, 5)
    partner, cosine = pair_axes(V[:, :3], V[:, [4, 2, 3, 0, 1]] * [1, -2, 1, 3, -1])
    assert partner.tolist() == [3, 4, 1]
    close(cosine, [1, -1, -1])


@pytest.mark.slow
def test_intervals_cover_the_truth_about_as_often_as_they_say():
    rng, variances = np.random.default_rng(0), np.array([9, 4, 1, 0.8, 0.6])
    L = orthonormal(rng, 5, 5) * np.sqrt(variances)
    hits = []
    for _ in range(40):
        X = rng.standard_normal((150, 5)) @ L.T
        model = PCA(2).fit(X)
        found = bootstrap(model, X, n_draws=60, level=0.8)
        truth = np.vstack([variances[:2], L[:, :2] * np.sign(np.sum(L[:, :2] * model.loadings_, axis=0))])
        low, high = np.vstack([found.explained_variance[None], found.loadings]).transpose(2, 0, 1)
        hits.append((low < truth) & (truth < high))
    assert 0.7 < np.mean(hits, axis=0)[0].mean() < 0.9 and 0.7 < np.mean(hits, axis=0)[1:].mean() < 0.9


def test_an_axis_tied_with_one_that_was_dropped_is_seldom_called_stable():
    tables = np.random.default_rng(0).standard_normal((20, 300, 5)) * [4, 2, 2, 1, 1]
    first, second = np.sum([bootstrap(PCA(2).fit(X), X, n_draws=50).is_stable for X in tables], axis=0)
    assert first == 20 and second <= 3


def test_tied_axes_are_unstable_even_if_only_one_of_them_is_kept():
    X = with_covariance(np.diag([9, 2.01, 2, 0.5]), 300)
    for k in (2, 3):
        found = bootstrap(PCA(k).fit(X), X, n_draws=50)
        assert found.stability[0] > 0.98 and np.all(found.stability[1:] < 0.9)
    assert "mix PC2 and PC3" in str(found)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "table", "rows"),
    [
        (PCA(3, scale="standard", rotation="varimax"), PUPILS, 24),
        (PCA(2, missing="drop", supplementary="A1"), load("bfi").data, 24),
        (EFA(4), PUPILS, 24),
        (MCA(correction="greenacre"), load("tea").data, 45),
        (FAMD(), ATHLETES.data | ATHLETES.labels, 11),
    ],
    ids=["rotated PCA", "PCA with gaps", "EFA", "MCA", "FAMD"],
)
def test_every_interval_holds_its_estimate_and_strong_axes_are_stable(model, table, rows):
    found, k = bootstrap(model.fit(table), table, n_draws=20), model.n_components_
    estimates = model.category_coordinates_ if isinstance(model, MCA) else model.loadings_
    assert found.loadings.shape == (rows, k, 2)
    for bounds, estimate in (
        (found.loadings, estimates),
        (found.explained_variance, model.explained_variance_),
    ):
        assert np.all((bounds[..., 0] < estimate) & (estimate < bounds[..., 1]))
    assert found.stability[0] > 0.8
    close(bootstrap(model, table, n_draws=20).loadings, found.loadings, 0)


def test_the_bootstrap_needs_the_models_own_rows_and_weights():
    weights = ATHLETES.data["wt"] ** 2
    model = PCA(2).fit(ATHLETES.data, sample_weight=weights)
    with pytest.raises(ValueError, match="not the rows, or the weights"):
        bootstrap(model, ATHLETES.data)
    one, other = (
        bootstrap(model, ATHLETES.data, n_draws=9, sample_weight=unit * weights) for unit in (1, 1e-6)
    )
    close(one.loadings, other.loadings)
    with pytest.raises(TypeError, match="PCA, MCA, FAMD or EFA"):
        bootstrap(LDA(), ATHLETES.data)
    with pytest.raises(ValueError, match=r"level must be a number \(above 0 and below 1\)"):
        bootstrap(model, ATHLETES.data, level=95)


def test_the_interval_of_a_correlation_stays_within_one():
    X = np.random.default_rng(0).standard_normal((40, 4))  # whose axes are tied, and so swing widely
    for model in (PCA(3, scale="standard"), FAMD(3)):
        assert np.abs(bootstrap(model, X, n_draws=50).loadings).max() == 1
    assert np.abs(bootstrap(PCA(3), 10 * X, n_draws=50).loadings).max() > 5


@pytest.mark.slow
def test_a_few_resamples_may_fail_but_not_many():
    """A resample lacks any one row with a chance of 1/e, and any five with a chance of 1/e⁵."""
    X = np.random.default_rng(0).standard_normal((200, 1)) + np.random.default_rng(1).standard_normal(
        (200, 4)
    )
    five, one = (np.column_stack([X, np.arange(200) < count]) for count in (5, 1))
    assert 390 <= len(bootstrap(EFA(1), five, n_draws=400).category_draws) < 400
    with pytest.raises(ValueError, match="Too many resamples .* constant column"):
        bootstrap(EFA(1), one, n_draws=100)
