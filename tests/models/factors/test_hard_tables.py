"""Tables with rival minima, empty cells, gaps or no structure at all."""

import numpy as np
import pytest

from minidr import CFA, EFA, PCA, Note, ScaleScore, bartlett, kmo, likelihood_ratio_test, parallel_analysis
from minidr.maths.factors import polychoric, rotations

from ...helpers import THREE_FACTORS, close, load, matrix, orthonormal, with_covariance

pytestmark = pytest.mark.filterwarnings("ignore::minidr.Note")
TESTS = load("holzinger_swineford").data
BIFACTOR = """
    g =~ x0 + x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10 + x11
    a =~ x0 + x1 + x2 + x3; b =~ x4 + x5 + x6 + x7; c =~ x8 + x9 + x10 + x11
    g ~~ 0*a + 0*b + 0*c; a ~~ 0*b + 0*c; b ~~ 0*c
"""


def with_gaps(X, rng, share=0.2):
    return np.where(rng.random(X.shape) < share, np.nan, X)


def two_factors(rng, n=300):
    """Twelve columns for which a model of two factors is true."""
    return 0.7 * np.repeat(rng.standard_normal((n, 2)), 6, axis=1) + 0.7 * rng.standard_normal((n, 12))


def rows_of_counts(counts):
    cells = np.argwhere(np.ones_like(counts))
    return np.repeat(cells, np.ravel(counts), axis=0)


@pytest.mark.parametrize(("k", "by_factanal"), [(1, 2717.66), (3, 728.91)])
def test_maximum_likelihood_is_not_caught_in_a_local_minimum(k, by_factanal):
    numbers = {name: x for name, x in load("athletes").data.items() if x.dtype.kind in "if"}
    close(EFA(k, method="ml").fit(numbers).fit_indices_["chi2"], by_factanal, 1e-5)


@pytest.mark.parametrize("method", ["minres", "paf"])
def test_of_two_clusters_the_factor_takes_the_one_that_leaves_less_unexplained(method):
    """The triple's squared correlations sum to 3 × 0.9² = 2.43, and the ten's to 45 × 0.22² = 2.18."""
    R = np.zeros((13, 13))
    R[:3, :3], R[3:, 3:] = 0.9, 0.22
    np.fill_diagonal(R, 1)
    close(EFA(1, method=method).fit(with_covariance(R, 100)).communalities_, [0.9] * 3 + [0] * 10, 1e-5)
    R[3:, 3:] = 0.25 + 0.75 * np.eye(10)  # and now to 2.81
    close(EFA(1, method=method).fit(with_covariance(R, 100)).communalities_, [0] * 3 + [0.25] * 10, 1e-5)


@pytest.mark.slow
def test_oblimin_leaves_the_minimum_that_is_nearest_to_its_input():
    numbers = {name: x for name, x in load("athletes").data.items() if x.dtype.kind in "if"}
    A = PCA(9, scale="standard").fit(numbers).loadings_
    nearest = rotations.oblimin(A, np.eye(9))
    assert nearest.converged
    assert rotations.best_turn(rotations.oblimin, A).criterion < 0.9 * nearest.criterion


def test_varimax_settles_when_some_factors_are_faint():
    A = PCA(scale="standard").fit(load("athletes").data).loadings_  # bmi and lbm follow from other columns
    L, _, converged = rotations.rotate(A, "varimax")
    slopes = L.T @ (L**3 - L * (L**2).mean(axis=0))  # symmetric at any optimum
    assert converged
    close(slopes, slopes.T, 1e-7)


@pytest.mark.slow
def test_varimax_with_rival_optima_does_not_depend_on_how_its_input_was_turned():
    A = PCA(7, scale="standard", missing="drop").fit(load("bfi").data).loadings_
    rng = np.random.default_rng(0)
    for _ in range(3):
        turned = A @ orthonormal(rng, 7, 7)
        close(rotations.rotate(turned, "varimax").L, rotations.rotate(A, "varimax").L, 1e-3)


@pytest.mark.parametrize(("seed", "by_lavaan"), [(0, 30.984), (1, 47.75093), (2, 34.87323), (7, 53.6019)])
def test_a_bifactor_model_is_solved_whatever_its_markers_are_like(seed, by_lavaan):
    rng = np.random.default_rng(seed)
    general = rng.uniform(0.5, 0.8, 12)
    L = np.column_stack([general, np.kron(np.eye(3), np.ones((4, 1))) * rng.uniform(0.1, 0.5, (12, 1))])
    model = CFA(BIFACTOR).fit(rng.standard_normal((300, 4)) @ L.T + 0.6 * rng.standard_normal((300, 12)))
    close(model.fit_indices_["chi2"], by_lavaan, 1e-5)
    assert not model.improper_


def test_columns_that_all_oppose_each_other_show_a_negative_factor_variance():
    model = CFA("f =~ x0 + x1 + x2 + x3").fit(with_covariance(1.2 * np.eye(4) - 0.2, 100))
    close(model.parameters_["estimate"][-1], -0.2 * 99 / 100, 1e-5)
    assert model.improper_ == ["f"]


def test_a_written_start_chooses_between_equal_fits_and_fixes_nothing():
    text = "f =~ NA*t01_visperc + {0}*t01_visperc + {0}*t02_cubes + {0}*t04_lozenges; f ~~ 1*f"
    up, down = (CFA(text.format(start)).fit(TESTS) for start in ("start(0.5)", "start(-0.5)"))
    close(up.loadings_, CFA("f =~ t01_visperc + t02_cubes + t04_lozenges").fit(TESTS).loadings_, 1e-6)
    close(down.loadings_, -up.loadings_, 1e-6)


def test_an_empty_cell_does_not_make_a_perfect_correlation():
    codes = rows_of_counts([[180, 10], [10, 0]])
    close(polychoric.polychoric(codes)[0, 1], -0.0216, 1e-4, size=1)  # psych's tetrachoric()
    with pytest.warns(Note, match="x0 with x1.*half a row"):
        EFA(1, correlation="polychoric").fit(np.column_stack([codes, np.arange(200) % 2]))


@pytest.mark.parametrize("counts", [[[196, 2], [2, 0]], [[180, 8, 2], [8, 0, 0], [2, 0, 0]]])
def test_rare_answers_that_never_meet_are_no_evidence_of_either_sign(counts):
    assert abs(polychoric.polychoric(rows_of_counts(counts))[0, 1]) < 0.05


NOISE = {
    "gaps": lambda rng: with_gaps(rng.standard_normal((300, 12)), rng),
    "skewed": lambda rng: np.exp(2 * rng.standard_normal((100, 8))),
    "rare": lambda rng: rng.permuted(np.tile(np.arange(100) < 4, (8, 1)), axis=1).T * 1.0,
    "plenty of rows, with gaps": lambda rng: with_gaps(rng.random((600, 8)), rng, 0.3),
    "wide": lambda rng: rng.exponential(size=(15, 60)),
}


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISE)
def test_parallel_analysis_seldom_finds_anything_in_noise(noise):
    rng = np.random.default_rng(0)
    found = [parallel_analysis(NOISE[noise](rng), n_draws=20, random_state=seed) for seed in range(100)]
    assert sum(advice.n_components > 0 for advice in found) <= 10


@pytest.mark.slow
def test_nor_in_polychoric_correlations_of_noise():
    rng = np.random.default_rng(0)
    tables = (rng.random((150, 6)) < 0.25 for _ in range(30))
    assert sum(parallel_analysis(X, correlation="polychoric", n_draws=20).n_components for X in tables) <= 3


def test_nor_where_means_fill_whole_blocks_of_gaps():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(30):
        X = rng.standard_normal((100, 8))
        X[20:, :4] = np.nan
        alarms += PCA("parallel", missing="impute").fit(X).advice_.n_components > 0
    assert alarms <= 3
    assert EFA(missing="impute").fit(with_gaps(two_factors(rng), rng)).n_components_ == 2


@pytest.mark.slow
def test_with_gaps_a_true_model_is_seldom_rejected_and_a_false_one_is():
    rng = np.random.default_rng(0)
    tables = [with_gaps(two_factors(rng), rng) for _ in range(100)]
    fits = [EFA(2, method="ml", missing="pairwise").fit(X).fit_indices_ for X in tables]
    assert sum(fit["p_value"] < 0.05 for fit in fits) <= 10
    close(np.mean([fit["chi2"] for fit in fits]), fits[0]["df"], 0.1)
    model = EFA(1, method="ml", missing="pairwise").fit(tables[0])
    comparison = model.compare_factors()
    assert model.fit_indices_["p_value"] == comparison["p_value"][0] < 1e-6
    assert np.isnan(comparison["p_value"][1:]).all()


def test_with_gaps_bartletts_test_seldom_rejects_noise():
    rng = np.random.default_rng(0)
    assert 2 <= sum(bartlett(NOISE["gaps"](rng)).p_value < 0.05 for _ in range(200)) <= 20


def test_contradictory_pairwise_correlations_still_have_a_kmo():
    rng = np.random.default_rng(0)
    assert 0 < kmo(with_gaps(two_factors(rng, 40), rng, 0.4)).overall < 1


def test_no_p_value_is_given_from_filled_means_or_polychoric_correlations():
    rng = np.random.default_rng(0)
    gappy = dict(zip(TESTS, with_gaps(matrix(TESTS), rng).T))
    with pytest.warns(Note, match="no p-value"):
        imputed = EFA(4, missing="impute").fit(gappy)
    for model in (imputed, EFA(2, correlation="polychoric").fit(two_factors(rng) > 0)):
        assert np.isnan([model.fit_indices_["p_value"], *model.compare_factors()["p_value"]]).all()
    strict = CFA(THREE_FACTORS, missing="impute").fit(gappy)
    assert np.isnan([strict.fit_indices_["p_value"], *strict.parameters_["p_value"]]).all()
    with pytest.raises(ValueError, match="replaced by means"):
        likelihood_ratio_test(strict, strict)
    assert EFA(4, missing="impute").fit(TESTS).fit_indices_["p_value"] > 0  # nothing was filled


@pytest.mark.parametrize(
    ("job", "p", "limit"),
    [
        (EFA().fit, 2001, "2,000"),
        (ScaleScore().fit, 2001, "2,000"),
        (kmo, 2001, "2,000"),
        (EFA(2, correlation="polychoric").fit, 401, "400"),
        (EFA(correlation="polychoric").fit, 201, "200"),
        (CFA("f =~ " + " + ".join(f"x{j}" for j in range(800))).fit, 800, "1,500"),
    ],
)
def test_a_table_past_a_limit_is_refused(job, p, limit):
    with pytest.raises(ValueError, match=limit):
        job(np.random.default_rng(0).integers(3, size=(30, p)))
