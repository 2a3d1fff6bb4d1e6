"""Conclusions that would be false, and analyses that should not be refused."""

import json

import numpy as np
import pytest

from minidr import (
    CA,
    EFA,
    FAMD,
    MCA,
    PCA,
    ScaleScore,
    bootstrap,
    cluster,
    describe,
    load,
    parallel_analysis,
    save,
)
from minidr.maths.analysis.kmeans import silhouette

from ...helpers import close, squared_distances
from ...helpers import load as data_set

ATHLETES, TEA = data_set("athletes"), data_set("tea").data


@pytest.mark.parametrize(
    "extra", [ATHLETES.data["ht"] / 2.54, sum(ATHLETES.data.values())], ids=["copy", "total"]
)
def test_a_column_that_follows_from_others_does_not_make_every_axis_count(extra):
    assert PCA("cv", scale="standard").fit(ATHLETES.data | {"extra": extra}).n_components_ in (2, 3)


def test_a_rule_that_keeps_nothing_does_not_say_that_the_columns_are_unrelated():
    assert PCA("cv").fit(ATHLETES.data).notes_ == [
        "The rule 'cv' finds no dimension worth keeping. One was kept anyway."
    ]


@pytest.mark.slow
@pytest.mark.parametrize("model", [PCA(1, rotation="varimax"), PCA(2, rotation="varimax")], ids=repr)
def test_rotation_does_not_make_noise_stable(model):
    tables = np.random.default_rng(0).standard_normal((15, 200, 3))
    assert sum(bootstrap(model, X, n_draws=50).is_stable[-1] for X in tables) <= 1


@pytest.mark.parametrize("model", [PCA(2, rotation="varimax"), EFA(2)], ids=repr)
def test_two_equal_factors_are_stable_once_rotated(model):
    rng = np.random.default_rng(0)
    X = np.repeat(rng.standard_normal((300, 2)), 3, axis=1) + 0.6 * rng.standard_normal((300, 6))
    assert bootstrap(model, X, n_draws=30).is_stable.all()


def test_a_rare_answer_in_a_small_group_gets_catdes_p_value():
    groups, is_given = np.repeat(["few", "many"], [10, 190]), np.isin(np.arange(200), [0, 1, 2, 50])
    found = describe(groups, {"text": np.where(is_given, "yes", "no"), "number": is_given.astype(int)})
    exact = (4 * 10 * 9 * 8 * 190 + 2 * 10 * 9 * 8 * 7) / (200 * 199 * 198 * 197)  # P(3) + 2 P(4)
    close(
        [found.category_p_values[1, 0], found.p_values["text"][0], found.p_values["number"][0]], [exact] * 3
    )
    assert found.v_test[1, 0] > 0 > found.v_test[1, 1]


def test_a_tiny_p_value_is_printed_as_below_a_thousandth():
    scores = PCA(1).fit_transform(ATHLETES.data)
    assert "<0.001" in repr(describe(scores, ATHLETES.data)) and "e-" not in repr(
        describe(scores, ATHLETES.data)
    )


def test_touching_groups_get_their_best_cut_and_no_claim():
    rng = np.random.default_rng(0)
    found = cluster(np.repeat([[0, 0], [3, 0], [1.5, 2.6]], 60, axis=0) + rng.standard_normal((180, 2)))
    assert (found.n_clusters, found.best_cut) == (1, 3) and "may touch" in " ".join(found.summary().lines)


def test_the_silhouette_is_rousseeuws():
    Y, labels = np.random.default_rng(0).standard_normal((12, 2)), np.arange(12) % 3
    D, widths = np.sqrt(squared_distances(Y)), []
    for i, own in enumerate(labels):
        a, b = D[i, labels == own].sum() / 3, min(D[i, labels == g].mean() for g in range(3) if g != own)
        widths.append((b - a) / max(a, b))
    close(silhouette(Y, labels), np.mean(widths), 1e-6)


@pytest.mark.parametrize("reach", [20, 500])
def test_strewn_rows_do_not_hide_two_groups_and_new_rows_join_the_nearest(reach):
    rng = np.random.default_rng(0)
    for _ in range(5):
        Y = rng.standard_normal((400, 2)) + np.repeat([[0, 0], [10, 0]], [250, 150], axis=0)
        Y[::33] = rng.uniform(-reach, reach, (13, 2))
        found = cluster(Y)
        assert found.n_clusters == 2 and found.predict(Y).tolist() == found.labels.tolist()
    assert found.predict([[1, 1], [9, 0], [np.nan, 0]]).tolist() == [0, 1, -1]


@pytest.mark.parametrize(
    ("model", "table"), [(MCA(None), TEA), (FAMD(None), ATHLETES.data | ATHLETES.labels)]
)
def test_parallel_analysis_serves_categories_and_mixed_tables(model, table):
    advice = parallel_analysis(table, n_draws=30)
    close(advice.eigenvalues, model.fit(table).eigenvalues_)
    assert 2 <= advice.n_components < 10


def test_an_mca_that_excludes_a_rare_category_can_be_resampled():
    table = TEA | {"rare": np.where(np.arange(300) == 0, "once", np.where(np.arange(300) % 2, "a", "b"))}
    assert np.isfinite(bootstrap(MCA(exclude=[("rare", "once")]), table, n_draws=20).explained_variance).all()


def test_the_table_for_a_paper_has_counts_coordinates_contributions_and_cosines():
    model = MCA().fit(TEA)
    table = model.summary()["Categories"]
    assert table["count"].tolist() == [np.sum(TEA[name] == level) for name, level in model.categories_]
    shown = [table[name] for name in ("Dim2", "contribution Dim2", "cos2 Dim2")]
    close(
        shown, [values[:, 1] for values in (model.category_coordinates_, model.contributions_, model.cos2_)]
    )


@pytest.mark.parametrize("change", [{"scale": "standard"}, {"n_components": 3}])
@pytest.mark.parametrize("spread", [10, 1e5])
def test_new_options_before_a_batch_give_one_fit_or_are_refused(change, spread):
    X = np.random.default_rng(0).standard_normal((200, 3)) * [spread, 1, 1]
    model = PCA(1).fit(X[:100]).set_params(**change)
    if spread > 10:
        with pytest.raises(ValueError, match="Start a new model"):
            model.partial_fit(X[100:])
    else:
        close(model.partial_fit(X[100:]).eigenvalues_, PCA(1).set_params(**change).fit(X).eigenvalues_)


def test_counts_are_not_second_guessed():
    assert CA().fit([[5, 1, 2], [2, 6, 1], [7, 7, 3]]).n_rows_ == 3
    counts = {"b": [3, 9, 4, 1, 8], "c": [7, 2, 5, 5, 1]}
    assert CA().fit({"a": [10, 20, 30, 40, 50]} | counts).columns_ == ["a", "b", "c"]
    for name in ("age", "class", "id"):
        assert CA().fit({name: [3, 9, 20, 41, 50]} | counts).columns_ == [name, "b", "c"]
    assert CA().fit({"seen": [True, False, True, True, False]} | counts).columns_ == ["seen", "b", "c"]


def test_numbers_held_as_text_with_a_stray_word_are_refused():
    table = {"age": [*map(str, 20 + np.arange(197) % 38), "?", "?", "?"], "x": np.arange(200.0)}
    with pytest.raises(ValueError, match=r"'age'.*'\?'"):
        FAMD().fit(table)
    assert len(FAMD(categorical="age").fit(table).categories_) == 39


def test_a_date_is_one_category_in_any_unit():
    days = np.array(["2024-01-01", "2024-01-02T12:00"] * 4, "datetime64[us]")
    table = {"day": days, "b": list("xxyyxyyy")}
    model = MCA(1).fit(table)
    for same in (days.astype("datetime64[ns]"), days.tolist()):
        close(model.transform(table | {"day": same}), model.transform(table))


def test_a_model_files_header_is_strict_json(tmp_path):
    save(ScaleScore().fit({"a": [1, 2, 3, 5], "b": [2, 2, 4, 4]}), tmp_path / "model")
    with np.load(tmp_path / "model") as arrays:
        json.loads(arrays["header"].tobytes(), parse_constant=pytest.fail)
    assert np.isnan(load(tmp_path / "model").omega_)
