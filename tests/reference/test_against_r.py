"""R's numbers. Its iterative fits stop early, so those get wider tolerances than its exact ones."""

import json
from pathlib import Path

import numpy as np
import pytest

from minidr import (
    CA,
    CFA,
    EFA,
    LDA,
    MCA,
    PCA,
    ScaleScore,
    bartlett,
    kmo,
    minimum_average_partial,
    parallel_analysis,
)

from ..helpers import close, close_up_to_sign, flips, load, matrix, rows_of


def reference(name):
    return json.loads((Path(__file__).parent / f"{name}.json").read_text("utf-8"))


def in_order(values, categories, wanted):
    return values[[categories.index(tuple(pair)) for pair in wanted]]


@pytest.mark.parametrize("solver", ["auto", "eigh", "svd"])
@pytest.mark.parametrize("name", ["holzinger_swineford", "athletes", "iris"])
def test_pca_matches_prcomp_and_factominer(name, solver):
    R, (data, labels, _) = reference("pca")[name], load(name)
    extra = list(dict.fromkeys(column for column, _ in R.get("supplementary", {}).get("categories", [])))
    table = data | {column: labels[column] for column in extra}
    model = PCA(len(R["weights"][0]), scale="standard", solver=solver, supplementary=extra).fit(table)
    sign = flips(model.components_.T, R["weights"])
    close(model.eigenvalues_, R["eigenvalues"])
    close(model.components_.T * sign, R["weights"])
    close(model.transform(data)[:5] * sign, R["first_scores"])
    close(model.loadings_ * sign, R["loadings"])
    close([model.contributions_, model.cos2_], [R["contributions"], R["cos2"]])
    if extra:
        found, expected = model.supplementary_, R["supplementary"]
        close(in_order(found.v_test, found.categories, expected["categories"]) * sign, expected["v_test"])
        close(list(found.eta2.values()), expected["eta2"])


@pytest.mark.parametrize("solver", ["svd", "eigh"])
@pytest.mark.parametrize("case", ["tea", "tea_weighted_by_age", "tea_without_unknown_price"])
def test_mca_matches_factominer(case, solver):
    R, (data, labels, _) = reference("mca")[case], load("tea")
    extra = ["sex", "occupation", "age_group", "frequency"]
    model = MCA(5, solver=solver, supplementary=extra, exclude=[("price", "p_unknown")] * ("without" in case))
    model.fit(
        data | {column: labels[column] for column in extra},
        sample_weight=labels["age"] if "age" in case else None,
    )
    G = in_order(model.category_coordinates_, model.categories_, R["categories"])
    sign = flips(G, R["coordinates"])
    close(model.eigenvalues_[: len(R["eigenvalues"])], R["eigenvalues"])
    close(G * sign, R["coordinates"])
    close(in_order(model.contributions_, model.categories_, R["categories"]), R["contributions"])
    close(in_order(model.cos2_, model.categories_, R["categories"]), R["cos2"])
    close(model.eta2_, R["eta2"])
    close(model.transform(data)[:5] * sign, R["first_scores"])
    if "supplementary" in R:
        found, expected = model.supplementary_, R["supplementary"]
        for name in ("coordinates", "v_test"):
            close(
                in_order(getattr(found, name), found.categories, expected["categories"]) * sign,
                expected[name],
            )
        close(list(found.eta2.values()), expected["eta2"])


@pytest.mark.parametrize("correction", ["benzecri", "greenacre"])
def test_mca_corrections_match_the_ca_package(correction):
    R, model = reference("mca")["tea"], MCA(5, correction=correction).fit(load("tea").data)
    close(model.explained_variance_, R["adjusted_eigenvalues"][:5])
    close(model.explained_variance_ratio_, R[f"{correction}_ratio"][:5])


def test_ca_matches_factominer():
    R = reference("ca")["smoke"]
    model = CA(3).fit(R["counts"])
    close(model.eigenvalues_, R["eigenvalues"])
    close_up_to_sign(
        np.vstack([model.row_coordinates_, model.column_coordinates_]),
        R["row_coordinates"] + R["column_coordinates"],
    )


@pytest.mark.parametrize(
    ("case", "name", "label"), [("iris", "iris", "species"), ("athletes_by_sport", "athletes", "sport")]
)
def test_lda_matches_mass(case, name, label):
    R, (data, labels, _) = reference("lda")[case], load(name)
    model = LDA().fit(data, labels[label])
    sign = flips(model.components_.T, R["weights"])
    close(model.explained_variance_ratio_, R["ratio"])
    close(model.components_.T * sign, R["weights"])
    close(model.transform(data)[:5] * sign, R["first_scores"])
    close(model.score(data, labels[label]), R["accuracy"])


@pytest.mark.parametrize(
    ("case", "tolerance"),
    [("minres_oblimin", 2e-3), ("minres_promax", 5e-3), ("ml_varimax", 5e-3), ("paf_none", 2e-3)],
)
def test_efa_matches_psych(case, tolerance):
    R, data = reference("efa")["holzinger_swineford"][case], load("holzinger_swineford").data
    method, rotation = case.split("_")
    model = EFA(4, method=method, rotation=None if rotation == "none" else rotation).fit(data)
    order = np.abs(np.linalg.pinv(model.loadings_) @ R["loadings"]).argmax(axis=0)
    assert np.abs(model.loadings_[:, order] - R["loadings"]).max() < tolerance
    assert np.abs(model.transform(data)[:5, order] - R["first_scores"]).max() < tolerance
    close(model.factor_correlations_[np.ix_(order, order)], R["factor_correlations"], tolerance)
    close(model.communalities_, R["communalities"], 2e-3)


def test_efa_fit_and_the_counting_rules_match_psych():
    R, data = reference("efa")["holzinger_swineford"], load("holzinger_swineford").data
    fit = EFA(4, method="ml").fit(data).fit_indices_
    assert list(fit) == list(R["ml_fit"])
    for name, expected in R["ml_fit"].items():
        if name in ("tli", "rmsea"):  # these run from 0 to 1, and are reported to three decimals
            close(fit[name], expected, 1e-3, size=1)
        else:
            close(fit[name], expected, 1e-4)
    close(minimum_average_partial(data).values[:8], R["map"])
    close(kmo(data).overall, R["kmo"])
    close(bartlett(data)[:2], [R["bartlett_chi2"], 276])
    assert parallel_analysis(data).n_components == minimum_average_partial(data).n_components == 4


@pytest.mark.parametrize("case", reference("cfa"))
def test_cfa_matches_lavaan(case):
    R, data = reference("cfa")[case], load("holzinger_swineford").data
    model = CFA(R["model"]).fit(data)
    assert list(model.fit_indices_) == list(R["fit_indices"])
    for name, expected in R["fit_indices"].items():
        close(model.fit_indices_[name], expected, 1e-4)
    for table, expected in (
        (model.parameters_, R["parameters"]),
        (model.modification_indices(), R["modification_indices"]),
    ):
        terms = list(zip(table["lhs"], table["op"], table["rhs"]))
        rows = [terms.index(term) for term in zip(expected["lhs"], expected["op"], expected["rhs"])]
        assert sorted(rows) == list(range(len(rows)))  # equivalent changes tie, and may come in either order
        for name in set(expected) - {"lhs", "op", "rhs"}:
            close(table[name][rows], expected[name], 2e-3)
    assert model.parameters_["rhs"].tolist() == R["parameters"]["rhs"]
    close(model.transform(data)[:5], R["first_scores"], 2e-3)
    close(model.residual_correlations_[0], R["first_residuals"], 2e-3)


def test_scale_scores_and_polychoric_correlations_match_psych():
    R = reference("scales")["bfi_agreeableness"]
    items = {name: load("bfi").data[name] for name in R["columns"]}
    complete = rows_of(items, ~np.isnan(matrix(items)).any(axis=1))
    for table, missing in ((complete, "error"), (items, "drop"), (items, "prorate"), (items, "impute")):
        model = ScaleScore(reverse=R["reverse"], missing=missing).fit(table)
        close([model.alpha_, model.n_complete_rows_ - R["complete_rows"]], [R["alpha"], 0])
        close(model.alpha_if_dropped_, R["alpha_if_dropped"])
        close(model.transform(complete)[:5, 0], R["first_scores"])
    close(EFA(1, correlation="polychoric").fit(complete).correlation_, R["polychoric"], 2e-3)
