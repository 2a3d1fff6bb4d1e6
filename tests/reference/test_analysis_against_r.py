"""FactoMineR's numbers for mixed tables, weights and single rows, and base R's for a published matrix."""

import numpy as np
import pytest

from minidr import FAMD, MCA, PCA, diagnose

from ..helpers import close, close_up_to_sign, flips, load
from .test_against_r import in_order, reference

R, ATHLETES = reference("analysis"), load("athletes")


@pytest.mark.parametrize("case", ["famd_athletes", "famd_athletes_weighted_by_wt"])
def test_famd(case):
    expected, table = R[case], ATHLETES.data | ATHLETES.labels
    model = FAMD(4).fit(table, sample_weight=table["wt"] if "weighted" in case else None)
    sign = flips(model.loadings_, expected["loadings"])
    assert model.columns_ == expected["columns"]
    close(model.eigenvalues_[:4], expected["eigenvalues"])
    close(model.explained_variance_ratio_, expected["ratio"])
    close(model.associations_, expected["associations"])
    close(model.loadings_ * sign, expected["loadings"])
    close(model.transform(table)[:5] * sign, expected["first_scores"])
    coordinates = in_order(model.category_coordinates_, model.categories_, expected["categories"])
    close(coordinates * sign, expected["category_coordinates"])


def test_weighted_pca():
    expected = R["pca_athletes_weighted_by_wt"]
    model = PCA(3, scale="standard").fit(ATHLETES.data, sample_weight=ATHLETES.data["wt"])
    close(model.eigenvalues_, expected["eigenvalues"])
    close_up_to_sign(model.loadings_, expected["loadings"])


@pytest.mark.parametrize(
    ("case", "model", "data"),
    [("pca_athletes_rows", PCA(3, scale="standard"), "athletes"), ("mca_tea_rows", MCA(3), "tea")],
)
def test_rows(case, model, data):
    found = diagnose(model.fit(load(data).data), load(data).data)
    close(found.cos2[:5], R[case]["first_cos2"])
    close(found.contributions[:5], R[case]["first_contributions"])


def test_pca_of_a_published_matrix():
    harman = R["harman74"]
    close(
        PCA().fit_covariance(np.tril(harman["matrix"]), harman["n_rows"]).eigenvalues_, harman["eigenvalues"]
    )


def test_famd_by_category():
    """FactoMineR 2.7's quali.var$cos2 and quali.var$contrib, for f, m and B_Ball."""
    model = FAMD(2).fit(ATHLETES.data | ATHLETES.labels)
    close(model.category_cos2_[:3], [[0.959277897097, 0.01936244317]] * 2 + [[0.005886847386, 0.06363830168]])
    percentages = [[6.38829243, 0.4754240], [6.26303180, 0.4661020], [0.01694981, 0.6755869]]
    close(100 * model.category_contributions_[:3], percentages)
