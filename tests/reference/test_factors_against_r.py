"""lavaan's, semTools', psych's and factanal's numbers for gaps, heavy tails, reliability, weights and matrices."""

import numpy as np
import pytest

from minidr import CFA, EFA, ScaleScore, likelihood_ratio_test, parallel_analysis

from ..helpers import THREE_FACTORS, close, load, matrix, rows_of
from .test_against_r import reference

R, BFI, TESTS = reference("analysis"), load("bfi").data, load("holzinger_swineford").data
FIML, ROBUST, HARMAN = R["cfa_bfi_fiml"], R["cfa_bfi_complete_rows_robust"], R["harman74"]
ITEMS = {name: x for name, x in BFI.items() if name in ROBUST["model"].split()}
ANSWERED = rows_of(ITEMS, ~np.isnan(matrix(ITEMS)).any(axis=1))
KEYED = ANSWERED | {"C4": 7 - ANSWERED["C4"], "C5": 7 - ANSWERED["C5"]}


def same_as_lavaan(model, expected):
    assert model.parameters_["rhs"].tolist() == expected["parameters"]["rhs"]
    for name in ("estimate", "se"):
        close(model.parameters_[name], expected["parameters"][name], 1e-4)
    for name, value in expected["fit_indices"].items():
        close(model.fit_indices_[name], value, 1e-6)


def test_fiml_matches_lavaan():
    model = CFA(FIML["model"], missing="fiml").fit(BFI)
    same_as_lavaan(model, FIML)
    assert model.n_rows_ == FIML["n_rows"]
    close([model.fit_indices_["aic"], model.fit_indices_["bic"]], [120882.54021, 121131.90995], 1e-8)
    close(
        model.transform(BFI)[[8, 11]],
        [[0.80609059583, -0.2733798005, -0.56373206628], [0.62337149166, -0.340555529, -0.067416699502]],
        1e-4,
    )  # lavPredict, for two incomplete rows
    freer = CFA(FIML["model"] + "\nN1 ~~ N2", missing="fiml").fit(BFI)
    close(likelihood_ratio_test(model, freer).chi2, 364.707885, 1e-6)


def test_the_robust_fit_matches_lavaans_mlm():
    model = CFA(ROBUST["model"], robust=True).fit(KEYED)
    same_as_lavaan(model, ROBUST)
    freer = CFA(ROBUST["model"] + "\nN1 ~~ N2", robust=True).fit(KEYED)
    close(likelihood_ratio_test(model, freer).chi2, 380.8058, 1e-4)  # lavaan's anova()


@pytest.mark.parametrize("table", [KEYED, ANSWERED], ids=["reversed", "as answered"])
def test_omega_and_ave_match_semtools(table):
    found, expected = CFA(ROBUST["model"]).fit(table).reliability_, ROBUST["reliability"]
    assert found["factor"].tolist() == expected["factor"]
    close([found["omega"], found["ave"]], [expected["omega"], expected["ave"]], 1e-5)


def test_a_scales_omega_matches_lavaan_and_its_interval_psych():
    items = {name: x for name, x in ANSWERED.items() if name.startswith("C")}
    model = ScaleScore(reverse=["C4", "C5"]).fit(items)
    close(model.omega_, 0.73378628034, 1e-5)
    close(model.alpha_interval_, [0.71308931648, 0.74609460636])


def test_efa_by_fiml_matches_lavaans():
    model = EFA(3, method="ml", missing="fiml").fit(ITEMS)
    close(model.uniquenesses_[:4], [0.68985723585, 0.59442544588, 0.69495614734, 0.53268621589], 1e-4)
    bartletts_multiplier = 2800 - 1 - (2 * 13 + 5) / 6 - 2
    close(model.fit_indices_["chi2"], 807.06632226 * bartletts_multiplier / 2800, 1e-6)


def test_efa_of_a_published_matrix_matches_factanal():
    model = EFA(4, method="ml").fit_covariance(HARMAN["matrix"], HARMAN["n_rows"])
    close(model.uniquenesses_, HARMAN["uniquenesses"], 2e-4)
    close([model.fit_indices_["chi2"], model.fit_indices_["df"]], [HARMAN["chi2"], HARMAN["df"]], 1e-6)
    close(parallel_analysis(HARMAN["matrix"], n_rows=145).eigenvalues, HARMAN["eigenvalues"])


def test_cfa_of_a_matrix_matches_lavaan():
    C = dict(zip(TESTS, np.cov(matrix(TESTS).T)))
    close(CFA(THREE_FACTORS).fit_covariance(C, 301).fit_indices_["chi2"], 85.305823329, 1e-6)


def test_weighted_efa_matches_factanal_of_cov_wt():
    model = EFA(4, method="ml").fit(TESTS, sample_weight=1 + np.arange(301) % 5)
    close(model.uniquenesses_[:4], [0.51761714945, 0.67751401042, 0.74944086888, 0.58806686856], 2e-4)


def test_common_factor_parallel_analysis_matches_psych():
    advice = parallel_analysis(TESTS, kind="factors")
    close(
        advice.eigenvalues[:5], [6.6314569901, 1.6949700502, 1.0312129355, 0.76713111789, 0.28687093567], 1e-5
    )
    assert advice.n_components == 4
