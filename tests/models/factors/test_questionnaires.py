"""ScaleScore, EFA and CFA, and lavaan's syntax, as users call them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minidr import CFA, EFA, PCA, Note, ScaleScore, likelihood_ratio_test
from minidr.maths.factors import efa

from ...helpers import THREE_FACTORS, close, load, matrix, rows_of, with_covariance

TESTS = load("holzinger_swineford").data
ITEMS = {name: x for name, x in load("bfi").data.items() if name.startswith("A")}
X = dict(zip("abcdef", (TESTS[name] for name in list(TESTS)[1:7])))


def test_an_item_that_runs_backwards_is_pointed_out():
    with pytest.warns(Note, match="'A1' .* should be reversed"):
        ScaleScore(missing="prorate").fit(ITEMS)
    with pytest.warns(Note, match="'A2' .* should not be reversed"):
        ScaleScore(reverse=["A1", "A2"], missing="prorate").fit(ITEMS)


def test_limits_reverse_the_items_and_catch_stray_codes():
    model = ScaleScore("sum", reverse=["b"], limits=(1, 7)).fit({"a": [2, 3, 5], "b": [5, 4, 2]})
    close(model.transform({"a": [1], "b": [7]}), [[2]])
    with pytest.raises(ValueError, match="'b' has the answer 99"):
        model.transform({"a": [1], "b": [99]})


@pytest.mark.parametrize("rule", ["parallel", "map"])
@pytest.mark.parametrize("estimator", [PCA, EFA])
def test_a_rule_can_choose_the_number_of_dimensions(estimator, rule):
    assert estimator(rule).fit(TESTS).n_components_ == 4


def test_pairwise_uses_every_answer_and_scores_every_row():
    model, answers = EFA(1, missing="pairwise").fit(ITEMS), matrix(ITEMS)
    both = ~np.isnan(answers[:, :2]).any(axis=1)
    close(model.correlation_[0, 1], np.corrcoef(answers[both, :2].T)[0, 1])
    assert model.n_rows_ == 2800 and np.isfinite(model.transform(ITEMS)).all()
    assert np.isnan(model.transform([[np.nan] * 5])).all()


def test_pairwise_correlations_that_contradict_each_other_are_reported():
    z, gap = np.random.default_rng(0).standard_normal((2, 40)), np.full(40, np.nan)
    u, v = z[0], z[0] + 0.3 * z[1]
    with pytest.warns(Note, match="No table could have"):
        EFA(1, missing="pairwise").fit({"a": [*u, *u, *gap], "b": [*v, *gap, *u], "c": [*gap, *v, *-v]})


def test_sorted_loadings_hide_the_small_ones_and_the_comparison_matches_separate_fits():
    model = EFA(4, method="ml").fit(TESTS)
    table = model.sorted_loadings(0.4)
    assert table["column"][0] == "t07_sentcomp" and table["F1"].count() == np.sum(
        np.abs(model.loadings_[:, 0]) >= 0.4
    )
    comparison = model.compare_factors()
    assert comparison["factors"].tolist() == [2, 3, 4, 5, 6]
    close(comparison["chi2"][1], EFA(3, method="ml").fit(TESTS).fit_indices_["chi2"])


def test_non_convergence_is_never_success(monkeypatch):
    extract = efa.extract
    monkeypatch.setattr(efa, "extract", lambda *args: extract(*args)._replace(converged=False))
    with pytest.warns(Note, match="did not converge"):
        assert not EFA(2).fit(TESTS).converged_
    # The best fit is at infinity.
    opposed = with_covariance(np.array([[1, 0.4, 0.4], [0.4, 1, 0], [0.4, 0, 1]]), 100)
    with pytest.raises(ValueError, match="did not converge|not identified"):
        CFA("f =~ x0 + x1 + x2").fit(opposed)


@pytest.mark.parametrize("model", [EFA(1), CFA("f =~ a + b + c + total")], ids=repr)
def test_a_total_or_a_constant_column_is_named(model):
    with pytest.raises(ValueError, match="singular.*'total'"):
        model.fit(X | {"total": X["a"] + X["b"]})
    with pytest.raises(ValueError, match="constant.*'total'"):
        model.fit(X | {"total": np.ones(301)})


@pytest.mark.parametrize(
    "text",
    [
        "f =~ NA*a + b + c + d",
        "f =~ a + b; g =~ d + e + c; f ~~ 0*g",
        "f =~ a + b + c; g =~ d + e; h =~ f + g",
    ],
)
def test_an_unidentified_model_with_spare_degrees_of_freedom_is_refused(text):
    with pytest.raises(ValueError, match="not identified"):
        CFA(text).fit(X)


def test_factors_that_correlate_beyond_one_are_improper():
    R = 0.5 + 0.5 * np.eye(4)
    R[0, 1] = R[1, 0] = R[2, 3] = R[3, 2] = 0.35
    with pytest.warns(Note, match="no real variables"):
        assert CFA("f =~ x0 + x1; g =~ x2 + x3").fit(with_covariance(R, 100)).improper_ == ["f", "g"]


def test_a_label_shared_with_the_marker_fixes_them_all_and_a_model_may_have_nothing_free():
    assert CFA("f =~ l*a + l*b + l*c").fit(X).parameters_["estimate"][:3].tolist() == [1, 1, 1]
    assert CFA("f =~ a + 1*b; f ~~ 1*f; a ~~ 1*a; b ~~ 1*b").fit(X).summary()["Fit"]["value"][1] == 3


def test_the_likelihood_ratio_test_needs_nested_models_of_the_same_rows():
    strict, free = CFA(THREE_FACTORS).fit(TESTS), CFA(THREE_FACTORS + "visual =~ t13_sccaps").fit(TESTS)
    close(likelihood_ratio_test(free, strict)[:2], [32.92, 1], 1e-3)  # lavaan's anova()
    with pytest.raises(ValueError, match="not nested"):
        likelihood_ratio_test(strict, strict)
    with pytest.raises(ValueError, match="same rows"):
        likelihood_ratio_test(free, CFA(THREE_FACTORS).fit(rows_of(TESTS, slice(200))))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f =~ a + b + c\n\ng =~ d + oops", "line 3 .*'oops'"),
        ("f =~ a + b +\n c + oops", "line 2 .*'oops'"),
        ("f =~ a + b + c\nf ~ d", "line 2 .*out of scope"),
        ("f = a + b", "line 1 .*expected one =~"),
        ("a + b", "line 1 .*expected one =~"),
        ("# note\nf =~ a + + b", "line 2 .*name is missing"),
        ("f =~ a + b +", "line 1 .*name is missing"),
        ("f =~ a + b\nc", "line 2 .*\\+ is missing"),
        ("f =~ a + start(one)*b", "line 1 .*must be a number"),
        ("f =~ a + 2*", "line 1 .*lacks a variable"),
        ("f =~ a + g\ng =~ f + b", "measured by itself"),
        ("f =~ l*a + 2*l*b + c", "fixed at different values"),
        ("a ~~ b", "defines no factor"),
    ],
)
def test_a_syntax_error_names_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        CFA(text).fit(X)


terms = st.tuples(
    st.sampled_from(["", "", "", "NA*", "1*", "0*", "-2*", "l*"]), st.sampled_from("abcdefgh")
).map("".join)
lines = st.tuples(
    st.sampled_from(["g =~ ", "h =~ ", "a ~~ ", "g ~~ "]),
    st.lists(terms, min_size=1, max_size=5).map("+".join),
)


@given(
    st.text("abcg =~+*;#\n1.-(", max_size=30)
    | st.lists(lines.map("".join), min_size=1, max_size=4).map("\n".join)
)
def test_any_model_text_gives_a_finite_fit_or_a_clear_error(text):
    try:
        model = CFA(text).fit(X)
    except ValueError as error:
        assert type(error) is ValueError and str(error).startswith(("In line", "The model", "The fit"))
    else:
        assert np.isfinite(model.parameters_["se"]).all() and "Chi-square" in str(model.summary())
