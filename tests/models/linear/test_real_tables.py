"""Tables on which PCA, MCA and LDA could give a wrong answer without a word."""

import numpy as np
import pytest

from minidr import MCA, PCA, load, save

from ... import helpers
from ...helpers import D, close, with_covariance

TEA, IRIS = helpers.load("tea"), helpers.load("iris")


@pytest.mark.parametrize("n", [2000, 400_000])
def test_a_fit_keeps_every_direction_for_later_rows(n):
    rng = np.random.default_rng(0)
    A, B = (with_covariance(np.diag([1e10, middle, 90]), n, rng) for middle in (150, 1))
    expected = np.linalg.eigvalsh(np.cov(np.vstack([A, B]).T))[1]
    close(PCA(2).fit(A).partial_fit(B).explained_variance_[1], expected, 1e-6)
    close(PCA(2).fit(A).merge(PCA(2).partial_fit(B)).explained_variance_[1], expected, 1e-6)


def test_a_scale_that_earlier_rows_did_not_prepare_for_is_refused():
    with pytest.raises(ValueError, match="minmax"):
        PCA().fit(IRIS.data).set_params(scale="minmax").partial_fit(IRIS.data)


def test_a_supplementary_measurement_gets_correlations_and_declared_codes_are_categories():
    table = TEA.data | {"age": TEA.labels["age"], "code": np.arange(300) % 3}
    found = MCA(supplementary=["age", "code"], categorical="code").fit(table).supplementary_
    close(np.abs(found.correlations["age"]), [0.042, 0.204], 3e-3)  # FactoMineR's quanti.sup
    assert found.categories == [("code", 0), ("code", 1), ("code", 2)]


def test_measurements_are_not_categories_but_a_textbooks_small_table_is():
    with pytest.raises(ValueError, match="'sepal_length'.*measurement"):
        MCA().fit(IRIS.data)
    small = {"a": list("vwxyz"), "b": list("ppqqp"), "c": list("uuvvv")}
    close(MCA(None).fit(small).eigenvalues_, [0.8889, 0.4444, 0.3333, 0.3333], 1e-4)


@pytest.mark.parametrize(
    ("first", "second"), [([1, 2], ["1", "2"]), (["1.0", "2"], [1, 2]), ([True, False], ["TRUE", "x"])]
)
def test_a_type_that_changes_between_batches_is_refused(first, second):
    a, b = ({"code": 4 * codes, "b": D["b"]} for codes in (first, second))
    for use in (
        lambda: MCA().partial_fit(a).partial_fit(b),
        lambda: MCA().partial_fit(a).merge(MCA().partial_fit(b)),
        lambda: MCA(unknown="ignore").fit(a).transform(b),
    ):
        with pytest.raises(ValueError, match="'code' has .* both as text and not"):
            use()


@pytest.mark.parametrize(("model", "table"), [(PCA, IRIS.data), (MCA, TEA.data)])
def test_names_never_reach_a_model_as_supplementary_categories(model, table):
    n = len(next(iter(table.values())))
    with pytest.raises(ValueError, match="'who'.*identifier"):
        model(supplementary=["who"]).fit(table | {"who": [f"person {i}" for i in range(n)]})


def test_too_many_categories_are_refused_by_every_solver():
    table = {f"q{q}": np.arange(40) % 10 for q in range(501)}
    for solver in ("auto", "svd", "eigh"):
        with pytest.raises(ValueError, match="limit is 5,000"):
            MCA(solver=solver).fit(table)


def test_columns_of_many_levels_give_the_same_map_by_either_route(tmp_path):
    rng = np.random.default_rng(0)
    table, weights = {name: rng.integers(30, size=400).astype(str) for name in "ab"}, rng.random(400)
    by_counts, by_svd = (MCA(solver=solver).fit(table, sample_weight=weights) for solver in ("eigh", "svd"))
    save(by_counts, tmp_path / "model")
    close(load(tmp_path / "model").transform(table), by_svd.transform(table), 1e-7)


def test_an_oblique_rotation_that_leaves_a_component_no_variance_is_refused():
    with pytest.raises(ValueError, match="Keep fewer components"):
        PCA(11, rotation="promax").fit(helpers.matrix(helpers.load("athletes").data)[:150])
