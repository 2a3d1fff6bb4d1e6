"""Each row's cos², contribution, T² and residual, and which rows are unusual."""

import numpy as np
import pytest

from minidr import CA, FAMD, LDA, MCA, PCA, diagnose

from ...helpers import close, load, matrix, rows_of

ATHLETES, TEA = load("athletes"), load("tea").data
COUNTS = np.random.default_rng(0).integers(1, 30, (12, 6))
CASES = {
    "PCA": (lambda k: PCA(k, scale="standard"), ATHLETES.data),
    "whitened PCA": (lambda k: PCA(k, whiten=True), ATHLETES.data),
    "CA": (CA, COUNTS),
    "MCA": (MCA, TEA),
    "MCA with an exclusion": (lambda k: MCA(k, exclude=[("price", "p_unknown")]), TEA),
    "FAMD": (FAMD, ATHLETES.data | ATHLETES.labels),
}


@pytest.mark.parametrize("case", CASES)
def test_the_figures_follow_from_the_scores_on_all_the_axes(case):
    make, table = CASES[case]
    whole, found = make(None).fit(table), diagnose(make(2).fit(table), table)
    Y = whole.transform(table) * (np.sqrt(whole.eigenvalues_) if "whitened" in case else 1)
    close(found.scores, whole.transform(table)[:, :2])
    if case != "FAMD":  # whose residual leaves out the categories
        close(found.residual, (Y[:, 2:] ** 2).sum(axis=1))
    close(found.cos2, Y[:, :2] ** 2 / (Y**2).sum(axis=1, keepdims=True))
    close(found.t2, (Y[:, :2] ** 2 / whole.eigenvalues_[:2]).sum(axis=1))
    close(found.contributions.sum(axis=0), [1, 1])
    new = table[3:5] if case == "CA" else rows_of(table, slice(3, 5))
    close(diagnose(make(2).fit(table), new).contributions, found.contributions[3:5])


@pytest.mark.parametrize("case", ["PCA", "MCA", "FAMD"])
def test_contributions_sum_to_one_under_weights(case):
    make, table = CASES[case]
    weights = np.arange(len(next(iter(table.values())))) % 5
    found = diagnose(make(2).fit(table, sample_weight=weights), table, weights=weights)
    close(found.contributions.sum(axis=0), [1, 1])


@pytest.mark.parametrize("rotation", ["varimax", "promax"])
def test_rotation_changes_neither_distance_and_cos2_is_still_a_squared_cosine(rotation):
    X = matrix(ATHLETES.data)
    model = PCA(3, scale="standard", rotation=rotation).fit(X)
    turned, plain = diagnose(model, X), diagnose(PCA(3, scale="standard").fit(X), X)
    close([turned.t2, turned.residual], [plain.t2, plain.residual])
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    close(turned.cos2, (Z @ model.components_.T) ** 2 / (Z**2).sum(axis=1, keepdims=True))


def ordinary_rows(kind, rng, n):
    loadings = np.random.default_rng(1).standard_normal((2, 10))
    X = rng.standard_normal((n, 2)) @ loadings + rng.standard_normal((n, 10))
    coded = {"PCA": 0, "FAMD": 5, "MCA": 10}[kind]
    return {f"v{j}": np.digitize(x, [-1, 0, 1.5]).astype(str) if j < coded else x for j, x in enumerate(X.T)}


@pytest.mark.parametrize("model", [PCA(2), PCA(2, solver="randomized"), PCA(), MCA(2), FAMD(2)], ids=repr)
def test_about_one_ordinary_row_in_a_hundred_is_unusual(model):
    rng, kind = np.random.default_rng(0), type(model).__name__
    model.fit(ordinary_rows(kind, rng, 1000))
    assert 0.003 < diagnose(model, ordinary_rows(kind, rng, 5000)).unusual.mean() < 0.02


def test_rows_of_counts_are_not_unusual_just_for_having_few():
    rng = np.random.default_rng(0)
    totals = 3 + rng.lognormal(4.5, 1.2, 2000).astype(int)
    N = rng.multinomial(totals, np.full(8, 1 / 8))
    assert 0.003 < diagnose(CA(2).fit(N), N).unusual.mean() < 0.03


def test_rows_without_names_are_numbered_in_the_summary():
    X = np.random.default_rng(0).uniform(size=(50, 3))
    found = diagnose(PCA(2).fit(X), [X[0], [9, 9, 9]], labels=False)
    assert found.summary()[""]["row"].tolist() == [2]


def test_both_kinds_of_odd_row_are_found_and_named():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((100, 1)) * [1, 1, 1, 1] + 0.2 * rng.standard_normal((100, 4))
    X[7], X[8] = [5, 5, 5, 5], [1, -1, 1, -1]
    columns = dict(zip("abcd", X.T))
    found = diagnose(PCA(1).fit(columns), {"who": [f"row {i}" for i in range(100)]} | columns)
    assert found.t2[7] > found.limits.t2 > found.t2[8]
    assert found.residual[8] > found.limits.residual > found.residual[7]
    assert set(found.summary()[""]["row"][:2]) == {"row 7", "row 8"}


def test_with_no_axis_dropped_rounding_is_not_unusual_but_leaving_the_plane_is():
    a, b = np.random.default_rng(0).uniform(size=(2, 50))
    model = PCA().fit(np.column_stack([a, b, a + b]))
    assert diagnose(model, [[0.4, 0.5, 0.9], [0.4, 0.5, 0.91]]).unusual.tolist() == [False, True]


def test_a_dropped_row_has_no_figures_and_other_models_are_refused():
    model = PCA(2, missing="drop").fit(ATHLETES.data)
    found = diagnose(model, np.full((1, 11), np.nan))
    assert np.isnan([found.t2, found.residual]).all() and not found.unusual[0]
    with pytest.raises(TypeError, match="PCA, CA, MCA or FAMD"):
        diagnose(LDA().fit(ATHLETES.data, ATHLETES.labels["sex"]), ATHLETES.data)
    with pytest.raises(ValueError, match="not fitted"):
        diagnose(PCA(), ATHLETES.data)


def test_rows_that_were_left_out_are_not_counted_as_judged():
    X = matrix(ATHLETES.data).copy()
    X[:12, 0] = np.nan
    assert diagnose(PCA(2, missing="drop").fit(X), X).summary().title.endswith(" of 190")


def test_a_time_stamp_does_not_name_a_row():
    stamps = {"begun": np.array([f"2021-09-20T17:{i // 60:02}:{i % 60:02}Z" for i in range(202)])}
    names = {"who": np.array([f"athlete {i}" for i in range(202)])}
    model = PCA(2).fit(ATHLETES.data)
    assert diagnose(model, stamps | ATHLETES.data).names[0] == "1"
    assert diagnose(model, stamps | names | ATHLETES.data).names[0] == "athlete 0"


def test_the_residual_of_a_mixed_row_is_that_of_its_numbers_with_the_average_answers():
    table, X = ATHLETES.data | ATHLETES.labels, matrix(ATHLETES.data)
    model = FAMD(2).fit(table)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    Y = Z @ model.loadings_ / np.sqrt(model.explained_variance_)
    close(diagnose(model, table).residual, (Z**2).sum(axis=1) - (Y**2).sum(axis=1))
