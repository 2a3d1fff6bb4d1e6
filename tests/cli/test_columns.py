"""Which columns a command analyses, and as what."""

import json
from pathlib import Path

import numpy as np
import pytest

from minidr import CA, PCA, load, plot, save, write_csv
from minidr.cli import main

from ..helpers import close

rng = np.random.default_rng(0)
RATINGS = dict(zip("abc", rng.integers(0, 7, (3, 120))))
COUNTS = dict(zip("abcd", np.array([[5, 1, 3, 2], [2, 6, 1, 1], [1, 2, 4, 7], [3, 3, 8, 1]]).T))


def test_name_and_values_decide_together(run):
    measured = {
        "dose": np.arange(1, 41),
        "revenue_to_date": rng.uniform(20_000, 90_000, 40).round(2),
        "Pipe ID": rng.normal(50, 1, 40).round(2),
        "no": rng.integers(5, 60, 40),
    }
    write_csv(measured | {"customer_number": rng.integers(10**6, 10**7, 40)}, "in.csv")
    result = run("pca in.csv --json")
    assert json.loads(result.out)["columns"] == list(measured) and "'dose' is analysed" in result.err


def test_mca_of_a_small_table_from_a_textbook(run):
    write_csv({"a": list("vwxyz"), "b": list("ppqqp"), "c": list("uuvvv")}, "in.csv")
    close(json.loads(run("mca in.csv --json").out)["eigenvalues"], [0.8889, 0.4444, 0.3333, 0.3333], 1e-4)


def test_every_code_must_be_declared(run):
    write_csv(RATINGS | {"a": np.append(RATINGS["a"][6:], [-9, -8] * 3)}, "in.csv")
    assert "--na -9 -8" in run("pca in.csv", 1).err and "--na -8" in run("pca in.csv --na -9", 1).err
    assert "of 114 rows" in run("pca in.csv --na -9 -8").out
    assert "of 117 rows" in run("pca in.csv --na -9 '' --save m.npz").out
    assert len(run("transform m.npz in.csv").out.splitlines()) == 121


def test_a_nine_is_a_rating_where_other_items_reach_it(run):
    write_csv({"a": np.append(np.arange(116) % 7 + 1, [9] * 4), "b": np.arange(120) % 9 + 1}, "in.csv")
    assert "of 120 rows" in run("pca in.csv").out


def test_a_model_that_was_fitted_on_codes_still_scores_them(run):
    table = RATINGS | {"a": np.append(RATINGS["a"][6:], [-9] * 6)}
    write_csv({"place": np.arange(120)} | table, "in.csv")
    matrix = np.column_stack(list(table.values()))
    save(PCA(1).fit(matrix), "m.npz")
    scores = np.array(run("transform m.npz in.csv").out.split()[1:], float)
    close(scores, load("m.npz").transform(matrix)[:, 0])


def test_a_supplementary_column_of_counts_is_placed_as_by_factominer(run):
    model = CA(supplementary=["d"]).fit(COUNTS)
    close(model.supplementary_.coordinates, [[-0.17256332, -0.42388511]], 1e-7)
    assert "supplementary" in [text.get_text() for text in plot.category_map(model).get_legend().texts]
    write_csv(COUNTS, "in.csv")
    placed = json.loads(run("ca in.csv --supplementary d --json").out)["tables"]["Supplementary coordinates"]
    close(placed["Dim1"] + placed["Dim2"], [-0.17256332, -0.42388511], 1e-7)


def test_a_supplementary_group_of_rows_sits_where_their_sum_would():
    model = CA(supplementary="side").fit({"side": list("xxyy")} | COUNTS)
    sums = {name: counts.reshape(2, 2).sum(axis=1) for name, counts in COUNTS.items()}
    close(model.supplementary_.coordinates, model.transform(sums))


def test_years_name_the_rows_unless_asked_for(run):
    table = {"year": np.arange(2019, 2023)} | COUNTS
    write_csv(table, "in.csv")
    assert json.loads(run("ca in.csv --json --columns year a b").out)["columns"] == ["year", "a", "b"]
    run("ca in.csv --save m.npz --scores s.csv")
    assert load("m.npz").row_names_ == ["2019", "2020", "2021", "2022"]
    assert run("transform m.npz in.csv").out == Path("s.csv").read_text()


@pytest.mark.parametrize("command", ["pca", "mca"])
def test_only_mca_lists_median_split(capsys, command):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert ("--median-split" in capsys.readouterr().out) == (command == "mca")


def test_lda_does_not_take_names_for_classes(run):
    write_csv({"name": [f"p{i}" for i in range(120)], "side": list("xy") * 60} | RATINGS, "in.csv")
    assert "The classes are those of 'side'" in run("lda in.csv").err


def test_an_identifier_with_a_gap_stays_whole(run):
    Path("in.csv").write_text("id,a,b\n10,1,2\n,2,5\n12,4,3\n13,7,7\n")
    run("pca in.csv --scores s.csv")
    assert [line.split(",")[0] for line in Path("s.csv").read_text().split()] == ["id", "10", "", "12", "13"]


def test_a_row_with_no_values_stays_blank_in_the_scores(run):
    write_csv({"id": np.arange(121)} | {name: np.append(x, np.nan) for name, x in RATINGS.items()}, "in.csv")
    run("pca in.csv -k 1 --missing impute --save m.npz --scores s.csv")
    assert Path("s.csv").read_text().splitlines()[-1] == "120,"
    assert run("transform m.npz in.csv").out == Path("s.csv").read_text()


def test_mca_takes_a_few_supplementary_numbers_as_codes_and_many_as_a_measurement(run):
    write_csv(RATINGS | {"size": rng.normal(size=120)}, "in.csv")
    run("mca in.csv --supplementary c size --save m.npz")
    related = load("m.npz").supplementary_
    assert (list(related.eta2), list(related.correlations)) == (["c"], ["size"])


@pytest.mark.parametrize("first", [[0.03] * 4, ["run"] * 4, [3, 20, 9, 41]], ids=str)
def test_a_first_column_that_was_not_chosen_names_the_rows_only_if_it_holds_names(run, first):
    write_csv({"label": first} | {f"Otu{name}": x for name, x in COUNTS.items()}, "in.csv")
    rows = json.loads(run("ca in.csv --columns 'Otu*' --json").out)["tables"]["Rows"]["row"]
    assert rows == ["1", "2", "3", "4"]


@pytest.mark.parametrize("command", ["pca", "ca"])
def test_diagnostics_need_a_number_of_axes_where_the_default_keeps_them_all(run, command):
    assert "with -k" in run(f"{command} iris --diagnostics", 1).err
    assert "for the residual" in " ".join(run(f"{command} iris --diagnostics -k 2").out.split())
    assert "for the residual" not in " ".join(run(f"{command} iris --diagnostics -k none").out.split())


def test_the_summary_of_a_wide_table_lists_each_axis_s_largest_loadings():
    X = rng.standard_normal((30, 100))
    X[:, 90:95] = np.outer(X[:, 0], [9, -8, 7, -6, 5])
    table = PCA(2).fit(X).summary()["Largest loadings"]
    assert table["column"][:5].tolist() == [f"x{j}" for j in range(90, 95)]
    assert table["component"].tolist() == ["PC1"] * 5 + ["PC2"] * 5
    np.testing.assert_allclose(
        table["loading"][:5], np.array([9, -8, 7, -6, 5]) * X[:, 0].std(ddof=1), rtol=0.01
    )
