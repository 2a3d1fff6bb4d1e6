"""What characterises an axis or a group."""

import numpy as np
import pytest

from minidr import PCA, describe

from ...helpers import close, load

ATHLETES = load("athletes")
SCORES = PCA(3, scale="standard").fit_transform(ATHLETES.data)


def test_p_values_are_those_of_rs_cor_test_and_anova():
    y, x, g = [[1.0], [3], [2], [5], [4], [9], [7]], [2, 1, 4, 3, 7, 6, 5], list("aabbbcc")
    found = describe(y, {"x": x, "g": g})
    close([found.p_values["x"], found.p_values["g"]], [[0.177299392237], [0.0329919004307]])


def test_the_summary_lists_the_strongest_first_and_leaves_out_noise():
    noise = {"noise": np.random.default_rng(0).standard_normal(202)}
    first = describe(SCORES, noise | ATHLETES.labels | {"lbm": ATHLETES.data["lbm"]}).summary()["Dim1"]
    assert first["column"][first["category"] == ""].tolist() == ["lbm", "sex", "sport"]


def test_unrelated_columns_are_seldom_said_to_characterise_anything():
    rng = np.random.default_rng(0)
    tables = [
        {name: rng.permutation(x) for name, x in (ATHLETES.data | ATHLETES.labels).items()}
        for _ in range(100)
    ]
    assert np.mean([bool(describe(SCORES, table).summary().tables) for table in tables]) <= 0.1


def test_weights_in_any_unit_give_the_same_description():
    one, other = (describe(SCORES, ATHLETES.labels, weights=unit * ATHLETES.data["wt"]) for unit in (1, 1e3))
    close(one.v_test, other.v_test)
    close(np.log(one.p_values["sport"]), np.log(other.p_values["sport"]))


def test_one_column_of_labels_asks_what_characterises_each_group():
    found = describe(ATHLETES.labels["sex"], ATHLETES.data)
    close(
        found.correlations["lbm"][1], np.corrcoef(ATHLETES.labels["sex"] == "m", ATHLETES.data["lbm"])[0, 1]
    )
    is_male = ATHLETES.labels["sex"] == "m"
    strongest = max(ATHLETES.data, key=lambda name: abs(np.corrcoef(is_male, ATHLETES.data[name])[0, 1]))
    assert found.axes == ["f", "m"] and found.summary()["m"]["column"][0] == strongest
    with pytest.raises(ValueError, match="reshape"):
        describe(SCORES[:, 0], ATHLETES.data)


@pytest.mark.slow
@pytest.mark.parametrize("shares", [[0.9, 0.08, 0.02], [1 / 60] * 60], ids=["rare", "many"])
def test_skewed_scores_are_seldom_linked_to_unrelated_categories(shares):
    rng = np.random.default_rng(0)

    def lists_anything():
        answers = rng.choice(len(shares), (200, 8), p=shares).astype(str)
        return bool(describe(rng.lognormal(size=(200, 2)), answers).summary().tables)

    assert sum(lists_anything() for _ in range(100)) <= 10


@pytest.mark.parametrize("n", [200, 5000])
def test_a_real_link_with_skewed_scores_is_found_among_rare_answers(n):
    rng = np.random.default_rng(0)
    x = rng.standard_normal(n)
    noise = {f"q{j}": rng.choice(list("abc"), n, p=[0.9, 0.08, 0.02]) for j in range(8)}
    found = describe(np.exp(x + 0.5 * rng.standard_normal(n))[:, None], noise | {"x": x})
    assert [link.column for link in found.links(0)] == ["x"]


def test_groups_are_not_called_axes():
    shown = describe(ATHLETES.labels["sex"], ATHLETES.data).summary()
    assert shown.title == "What characterises each group" and list(shown.tables) == ["f", "m"]
