"""A whole analysis in the shell: mixed tables, weights, matrices, names, and the further questions."""

import json
from pathlib import Path

import numpy as np
import pytest

from minidr import FAMD, PCA, bootstrap, diagnose, read_csv, write_csv
from minidr.base.options import ESTIMATORS
from minidr.cli import main
from minidr.cli.parser import command_name
from minidr.tables.guess.weights import is_survey_weight

from ..helpers import close, load, matrix, rows_of

IRIS = load("iris")
FLOWERS = IRIS.data | IRIS.labels
NAMES = np.array([f"flower {i}" for i in range(150)], object)
COPIES = np.where(np.arange(150) < 50, 4, 1)
R = np.corrcoef(matrix(IRIS.data).T)


def found(run, command):
    return json.loads(run(f"{command} --json").out)


def write_matrix(C, shape="whole", has_names=True):
    lines = [",".join([""] * has_names + list(IRIS.data))]
    for i, name in enumerate(IRIS.data):
        cells = list(map(str, C[i]))
        shapes = {"whole": cells, "lower": cells[: i + 1], "upper": [""] * i + cells[i:]}
        lines.append(",".join([name] * has_names + shapes[shape]))
    Path("C.csv").write_text("\n".join(lines))


def test_famd_keeps_text_and_takes_codes_as_categories_in_new_files_too(run):
    table = FLOWERS | {"site": ["01", "1", "A"] * 50, "plot": [1, 2, 3, 1, 99] * 30}
    write_csv(table, "in.csv")
    write_csv(rows_of({name: np.array(x) for name, x in table.items()}, [1, 4]), "new.csv")
    result = found(run, "famd in.csv --categorical plot --save m.npz --scores s.csv")
    close(result["eigenvalues"], FAMD(categorical="plot").fit(table).eigenvalues_)
    run("transform m.npz new.csv -o t.csv")
    close(read_csv("t.csv")["Dim2"], read_csv("s.csv")["Dim2"][[1, 4]])


@pytest.mark.parametrize("command", ["pca", "famd", "mca --median-split"])
def test_a_weight_counts_as_that_many_copies_of_its_row(run, command):
    write_csv(FLOWERS | {"w": COPIES / 7}, "in.csv")
    write_csv(rows_of(FLOWERS, np.repeat(np.arange(150), COPIES)), "copies.csv")
    weighted = found(run, f"{command} in.csv --supplementary species --weights w --scores s.csv")
    copied = found(run, f"{command} copies.csv --supplementary species")
    close(weighted["explained_variance_ratio"], copied["explained_variance_ratio"])
    _, *ours = weighted["tables"]["Supplementary eta squared"].values()
    _, *theirs = copied["tables"]["Supplementary eta squared"].values()
    close(ours, theirs)
    assert "w" not in weighted["columns"] and "w" in read_csv("s.csv")


@pytest.mark.parametrize("estimator", ESTIMATORS.values())
def test_a_command_offers_only_what_its_method_accepts(capsys, estimator):
    with pytest.raises(SystemExit):
        main([command_name(estimator), "--help"])
    flags = capsys.readouterr().out
    assert ("--matrix" in flags) == (estimator.__name__ in ("PCA", "EFA", "CFA"))
    assert ("--diagnostics" in flags) == (
        estimator.__name__ in ("PCA", "CA", "MCA", "FAMD", "Autoencoder", "VAE")
    )
    assert ("--weights" in flags) == (estimator.__name__ in ("PCA", "MCA", "FAMD", "EFA"))


@pytest.mark.parametrize("bad", ["-1", "", "heavy"])
def test_a_bad_weight_is_named_by_row_and_column(run, bad):
    Path("in.csv").write_text("a,b,share\n" + "1,2,1\n2,5,2\n" * 5 + f"4,3,{bad}\n7,7,1\n")
    error = run("pca in.csv --weights share", 1).err
    assert "column 'share'" in error and "row 11" in error


def test_a_column_of_words_is_refused_as_weights(run):
    assert "column 'species' is 'setosa' in row 1" in run("pca iris --weights species", 1).err


def test_a_row_of_no_weight_may_hold_an_answer_of_its_own(run):
    write_csv(IRIS.data | {"kind": ["odd"] + ["x", "y"] * 74 + ["x"], "w": [0] + [1] * 149}, "in.csv")
    assert "of 149 rows" in run("famd in.csv --weights w --scores s.csv --diagnostics --clusters 2").out
    assert np.isnan(read_csv("s.csv")["cluster"]).tolist() == [True] + [False] * 149


@pytest.mark.parametrize(
    ("name", "mean", "beside", "is_weight"),
    [
        ("weight", 1, "age", True),
        ("samplingWeight", 900, "height", True),
        ("pspwght", 1, "age", True),
        ("weight", 70, "height", False),
        ("weight", 1, "height", False),
        ("wt", 3.2, "mpg", False),
        ("sample weight", 25, "ash", False),
    ],
)
def test_a_survey_weight_is_told_from_a_measurement(name, mean, beside, is_weight):
    assert is_survey_weight(name, {name: mean * np.linspace(0.5, 1.5, 20), beside: np.ones(20)}) == is_weight


def test_a_survey_weight_is_set_aside_unless_asked_for(run):
    write_csv({"a": R[0], "b": R[1] ** 2, "weight": [0.5, 1.2, 0.8, 1.5]}, "in.csv")
    assert "--weights" in found(run, "pca in.csv")["set_aside"]["weight"]
    assert found(run, "pca in.csv --columns a weight")["columns"] == ["a", "weight"]


@pytest.mark.parametrize("has_names", [True, False])
@pytest.mark.parametrize("shape", ["whole", "lower", "upper"])
def test_a_matrix_is_analysed_with_its_flag_and_refused_without(run, shape, has_names):
    write_matrix(R, shape, has_names)
    result = found(run, "pca C.csv --matrix 150")
    close(result["eigenvalues"], np.linalg.eigvalsh(R)[::-1])
    assert result["columns"] == list(IRIS.data) and result["n_rows"] == 150 and not result["notes"]
    for command in ("pca", "mca", "famd", "imputer", "report", "umap", "cfa --model 'f =~ sepal_width'"):
        assert "--matrix N" in run(f"{command} C.csv", 1).err
    assert "--matrix N" in run("pca C.csv --columns 'sepal*'", 1).err


def test_a_matrix_can_be_cut_down_and_drawn_but_gives_no_scores(run):
    C = np.cov(matrix(IRIS.data).T)
    write_matrix(C, "lower")
    result = found(run, "pca C.csv --matrix 150 --drop sepal_width --scale none --save m.npz")
    close(result["eigenvalues"], np.linalg.eigvalsh(C[np.ix_([0, 2, 3], [0, 2, 3])])[::-1])
    assert "--scale none" in run("pca C.csv --matrix 150 --plot p.png").err
    assert "needs the rows" in run("pca C.csv --matrix 150 --scores s.csv", 1).err
    assert "lacks the columns' means" in run("transform m.npz iris", 1).err
    assert "leave out --matrix" in run("pca iris --matrix 150", 1).err


def test_the_label_comes_first_is_drawn_and_is_remembered(run):
    write_csv(FLOWERS | {"tag": np.arange(150) * 3 + 7001}, "in.csv")
    assert "tag" not in found(run, "pca in.csv -k 2 --label tag --scores s.csv --save m.npz")["columns"]
    assert list(read_csv("s.csv")) == ["tag", "species", "PC1", "PC2"]
    assert run("transform m.npz in.csv").out == Path("s.csv").read_text()
    run("pca in.csv -k 2 --label tag --plot p.svg")
    assert "7352" in Path("p.svg").read_text()  # the largest flower


def test_diagnostics_name_the_unusual_rows_and_agree_for_new_ones(run):
    table = IRIS.data | {"sepal_width": np.where(np.arange(150) == 70, 6.5, IRIS.data["sepal_width"])}
    write_csv(table | {"which": NAMES, "w": COPIES}, "in.csv")
    result = found(run, "pca in.csv -k 2 --weights w --diagnostics --scores s.csv --save m.npz")
    assert result["tables"]["Unusual rows"]["row"][0] == "flower 70"
    expected = diagnose(PCA(2, scale="standard").fit(table, sample_weight=COPIES), table, weights=COPIES)
    scores = read_csv("s.csv")
    close([scores["T2"], scores["cos2_PC2"]], [expected.t2, expected.cos2[:, 1]])
    close(scores["contribution_PC1"].sum(), 1)
    assert run("transform m.npz in.csv --diagnostics").out == Path("s.csv").read_text()


def test_intervals_reach_the_json_the_tables_and_the_plot(run):
    result = found(run, "pca iris -k 2 --bootstrap 30 --tables out --plot p.svg")
    expected = bootstrap(PCA(2, scale="standard").fit(IRIS.data), IRIS.data, n_draws=30)
    close(result["intervals"]["loadings"], expected.loadings)
    close(read_csv("out/loading_intervals.csv")["PC2 to"], expected.loadings[:, 1, 1])
    assert len(list(Path("out").iterdir())) == len(result["tables"])
    assert "95% interval" in Path("p.svg").read_text()


def test_tables_are_never_written_over_an_input(run):
    write_csv(IRIS.data, "loadings.csv")
    assert "is an input" in run("pca loadings.csv --tables .", 1).err
    assert [path.name for path in Path().iterdir()] == ["loadings.csv"]


def test_clusters_are_scored_and_characterised(run):
    traits = found(run, "pca iris -k 2 --clusters --group species --scores s.csv")["tables"]
    traits = traits["What characterises each cluster"]
    is_setosa = IRIS.labels["species"] == "setosa"
    assert read_csv("s.csv")["cluster"].tolist() == (1 + is_setosa).tolist()
    means = dict(zip(zip(traits["cluster"], traits["column"]), traits["in cluster"]))
    close([means[2, "petal_length"], means[2, "species"]], [1.462, 100])


def test_one_cloud_is_one_cluster(run):
    write_csv(dict(zip("abc", np.random.default_rng(0).normal(size=(3, 200)))), "in.csv")
    assert "no clear groups" in run("pca in.csv -k cv --clusters").out


@pytest.mark.slow
@pytest.mark.parametrize("command", ["efa -k 2", "cfa --model 'f =~ A2 + A3 + A4 + A5'"])
def test_factors_of_a_matrix_are_those_of_its_rows(run, command):
    items = {name: load("bfi").data[name] for name in ["A2", "A3", "A4", "A5", "N1", "N2", "N3"]}
    X = matrix(items)
    X = X[~np.isnan(X).any(axis=1)]
    write_csv(dict(zip(items, X.T)), "rows.csv")
    write_csv({"item": list(items)} | dict(zip(items, np.cov(X.T))), "C.csv")
    of_matrix = found(run, f"{command} C.csv --matrix {len(X)} --plot p.png")
    of_rows = found(run, f"{command} rows.csv")
    close(of_matrix["fit_indices"]["chi2"], of_rows["fit_indices"]["chi2"], 1e-5)


def test_efa_gives_the_kmo_measure_and_bartletts_test(run):
    shown = json.loads(run("efa iris -k 1 --json").out)["tables"]["Sampling adequacy"]
    found = dict(zip(shown["measure"], shown["value"]))
    assert found["kmo"] == pytest.approx(0.540076675, abs=1e-6)  # from psych
    assert found["bartlett_chi2"] == pytest.approx(-(149 - 13 / 6) * np.log(np.linalg.det(R)))


def test_a_summary_gives_its_advice_in_flags(run):
    assert "--missing drop" in " ".join(run("cfa bfi --model 'f =~ N1 + N2 + N3 + N4'").out.split())


def test_diagnostics_name_the_unusual_rows_on_the_map_of_a_long_table(run):
    import matplotlib

    athletes = load("athletes").data
    names = np.array([f"athlete {i}" for i in range(202)])
    write_csv({"name": names} | athletes, "in.csv")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        run("pca in.csv -k 2 --diagnostics --plot map.svg")
    unusual = diagnose(PCA(2, scale="standard").fit(athletes), athletes).unusual
    drawn = Path("map.svg").read_text("utf-8")
    assert unusual.any() and [f">{name}<" in drawn for name in names] == unusual.tolist()
