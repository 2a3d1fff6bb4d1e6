"""FIML, robust fits, weights and published matrices, as users call them."""

import numpy as np
import pytest

import minidr
from minidr import CFA, EFA, ScaleScore, bartlett, kmo, likelihood_ratio_test, parallel_analysis
from minidr.cli import main

from ...helpers import close
from .test_hard_tables import two_factors, with_gaps

pytestmark = pytest.mark.filterwarnings("ignore::minidr.Note")
MODEL = "f =~ x0 + x1 + x2 + x3 + x4 + x5; g =~ x6 + x7 + x8 + x9 + x10 + x11"
X = two_factors(np.random.default_rng(0))
GAPPY = with_gaps(X, np.random.default_rng(1), 0.1)
WEIGHTS = np.random.default_rng(2).integers(4, size=300)
R = np.corrcoef(X.T)


@pytest.mark.parametrize("model", [EFA(2, missing="fiml"), CFA(MODEL, missing="fiml")], ids=["EFA", "CFA"])
def test_fiml_scores_every_row_that_has_an_answer_and_survives_saving(model, tmp_path):
    scores = model.fit(GAPPY).transform(GAPPY)
    assert np.corrcoef(scores[:, 0], model.transform(X)[:, 0])[0, 1] > 0.97
    assert np.isnan(model.transform([[np.nan] * 12])).all()
    minidr.save(model, tmp_path / "model")
    loaded = minidr.load(tmp_path / "model")
    close(loaded.transform(GAPPY), scores)
    assert str(loaded.summary()) == str(model.summary())


def test_fiml_is_right_where_gaps_depend_on_other_answers():
    rows = two_factors(np.random.default_rng(0), 4000)
    rows[rows[:, 0] > 0, 1:4] = np.nan
    by_fiml, by_dropping = (EFA(2, missing=way).fit(rows).communalities_ for way in ("fiml", "drop"))
    close(by_fiml, np.full(12, 0.5), 0.1)
    assert by_dropping[0] < 0.35


def test_without_gaps_fiml_is_the_ordinary_fit():
    assert CFA(MODEL, missing="fiml").fit(X).fit_indices_ == CFA(MODEL).fit(X).fit_indices_
    close(EFA(2, missing="fiml").fit(X).transform(X), EFA(2).fit(X).transform(X))


@pytest.mark.parametrize(
    ("options", "table"),
    [
        ({}, X),
        ({"missing": "pairwise"}, GAPPY),
        ({"missing": "impute"}, GAPPY),
        ({"missing": "drop"}, GAPPY),
        ({"correlation": "polychoric"}, X > 0),
    ],
)
def test_weights_act_as_repeats_on_the_estimates_whatever_their_unit(options, table):
    model = EFA(2, **options).fit(table, sample_weight=WEIGHTS)
    close(model.loadings_, EFA(2, **options).fit(np.repeat(table, WEIGHTS, axis=0)).loadings_, 1e-6)
    kept = WEIGHTS > 0
    rescaled = EFA(2, **options).fit(table[kept], sample_weight=1000.5 * WEIGHTS[kept])
    close(rescaled.transform(table), model.transform(table), 1e-6, equal_nan=True)
    for name, value in model.fit_indices_.items():
        close(rescaled.fit_indices_[name], value, 1e-6, equal_nan=True)


def test_equal_weights_change_nothing():
    assert EFA().fit(X, sample_weight=np.full(300, 7.5)).fit_indices_ == EFA().fit(X).fit_indices_


@pytest.mark.slow
def test_unequal_weights_raise_no_more_false_alarms():
    rng, rejected, found = np.random.default_rng(0), 0, 0
    for seed in range(80):
        weights = np.exp(0.7 * rng.standard_normal(300))
        rejected += EFA(2).fit(two_factors(rng), sample_weight=weights).fit_indices_["p_value"] < 0.05
        noise = rng.standard_normal((300, 12))
        found += (
            parallel_analysis(noise, sample_weight=weights, n_draws=20, random_state=seed).n_components > 0
        )
    assert rejected <= 8 and found <= 8


def test_a_matrix_gives_what_its_rows_give():
    triangle = [row[: j + 1] for j, row in enumerate(np.cov(X.T))]
    for model in (EFA(), CFA(MODEL)):
        loadings, chi2 = model.fit(X).loadings_, model.fit_indices_["chi2"]
        close(model.fit_covariance(triangle, 300).loadings_, loadings, 1e-6)
        close(model.fit_indices_["chi2"], chi2, 1e-6)
        with pytest.raises(ValueError, match="lacks the columns' means"):
            model.transform(X)
    assert parallel_analysis(R, n_rows=300, kind="factors").n_components == 2
    close([kmo(R, n_rows=300).overall, bartlett(R, n_rows=300).chi2], [kmo(X).overall, bartlett(X).chi2])


@pytest.mark.parametrize("job", [EFA().fit, CFA(MODEL).fit, ScaleScore().fit, parallel_analysis, kmo])
def test_a_matrix_is_not_taken_for_rows(job):
    with pytest.raises(ValueError, match="not a table of rows"):
        job(R)


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: EFA(missing="fiml").fit(GAPPY, sample_weight=WEIGHTS), "pairwise"),
        (lambda: EFA(missing="fiml", correlation="polychoric").fit(GAPPY), "pairwise"),
        (lambda: EFA(missing="fiml").fit(np.tile(GAPPY, 9)), "at most 100 columns"),
        (lambda: EFA(missing="fiml").fit(np.column_stack([GAPPY, GAPPY[:, 0]])), "singular"),
        (lambda: CFA(MODEL, missing="fiml", robust=True).fit(GAPPY), "complete rows"),
        (lambda: CFA(MODEL, robust=True).fit_covariance(R, 300), "no rows"),
        (lambda: CFA(MODEL, robust=True).fit(X).modification_indices(), "complete normal rows"),
        (lambda: CFA(MODEL, missing="fiml").fit(GAPPY).modification_indices(), "complete normal rows"),
        (lambda: likelihood_ratio_test(CFA(MODEL, robust=True).fit(X), CFA(MODEL).fit(X)), "or neither"),
        (lambda: parallel_analysis(R, n_rows=300, correlation="polychoric"), "no rows"),
        (lambda: parallel_analysis(X, kind="fa"), "'components' or 'factors'"),
    ],
)
def test_what_is_not_sound_is_refused(job, message):
    with pytest.raises(ValueError, match=message):
        job()


def test_omega_needs_three_items_that_are_not_copies():
    assert np.isnan([ScaleScore().fit(X[:, items]).omega_ for items in ([0, 1], [0, 1, 1])]).all()


@pytest.mark.parametrize(
    ("flags", "way"),
    [
        (["cfa", "--model", "f =~ A2 + A3 + A4 + A5"], "fiml"),
        (["cfa", "--model", "f =~ A2 + A3 + A4 + A5", "--robust"], "drop"),
        (["efa", "-k", "1", "--columns", "A2", "A3", "A4", "A5"], "fiml"),
        (["efa", "-k", "1", "--columns", "A2", "A3", "A4", "A5", "--correlation", "polychoric"], "pairwise"),
    ],
)
def test_the_commands_use_every_known_cell_where_that_is_sound(flags, way, capsys):
    assert main([flags[0], "bfi", *flags[1:]]) == 0
    assert f"--missing {way}" in " ".join("".join(capsys.readouterr()).split())


def test_the_commands_choose_how_to_treat_gaps_after_taking_logarithms(tmp_path, capsys):
    """The logarithm of the last column is a copy of the first, and FIML cannot take a singular covariance."""
    path = tmp_path / "table.csv"
    rows = np.column_stack([GAPPY[:, :6], np.exp(GAPPY[:, 0])])
    np.savetxt(path, rows, delimiter=",", header="a,b,c,d,e,f,g", comments="")
    main(["efa", str(path), "-k", "1", "--log", "g"])
    assert "--missing pairwise" in " ".join("".join(capsys.readouterr()).split())


@pytest.mark.parametrize(("seed", "lavaan"), [(17, -1591.438032), (38, -1583.339895), (93, -1589.843687)])
def test_fiml_finds_the_higher_of_two_peaks(seed, lavaan):
    """One factor can follow either of two groups of columns. lavaan reaches each peak from a marker in it."""
    rng = np.random.default_rng(seed)
    rows = np.repeat(rng.normal(size=(200, 2)), 3, axis=1) + 0.8 * rng.normal(size=(200, 6))
    rows[rng.random(rows.shape) < 0.15] = np.nan
    model = CFA("f =~ x0 + x1 + x2 + x3 + x4 + x5", missing="fiml").fit(rows)
    assert model.fit_indices_["log_likelihood"] == pytest.approx(lavaan, abs=1e-4)
