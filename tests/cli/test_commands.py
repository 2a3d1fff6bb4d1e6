"""Each command, from the user's side."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from minidr import MCA, PCA, read_csv, write_csv
from minidr.base.options import ESTIMATORS
from minidr.cli.parser import EXAMPLES, command_name

from ..helpers import close, load, matrix, rows_of
from ..models.cases import CLASSES, NUMBERS

IRIS = load("iris")
NEEDS = {
    "mca": "--median-split",
    "cfa": "--model 'f =~ t01_visperc + t02_cubes + t03_frmbord + t04_lozenges'",
    "autoencoder": "--epochs 3 --hidden 5,4",
    "vae": "--epochs 3 --beta 2",
    "tsne": "--max-iter 40",
    "umap": "--max-iter 40",
    "efa": "-k 2 --rotation none",
}


def scores_in(path):
    return matrix({name: x for name, x in sorted(read_csv(path).items()) if x.dtype.kind == "f"})


@pytest.mark.parametrize("command", [command_name(cls) for cls in ESTIMATORS.values()])
def test_every_command_fits_plots_saves_and_scores_new_rows(run, command):
    table = {"id": np.arange(80) + 500, "class": CLASSES} | NUMBERS
    write_csv(table, "in.csv")
    write_csv(rows_of(dict(reversed(table.items())), slice(5)), "new.csv")
    result = run(
        f"{command} in.csv --group class {NEEDS.get(command, '')} --scores s.csv --plot p.png --save m.npz --json"
    )
    assert json.loads(result.out)["n_rows"] == 80 and "id" not in json.loads(result.out)["columns"]
    assert list(read_csv("s.csv"))[:2] == ["id", "class"] and Path("p.png").read_bytes().startswith(
        b"\x89PNG"
    )
    run("transform m.npz new.csv --scores t.csv")
    close(scores_in("t.csv"), scores_in("s.csv")[:5])
    assert read_csv("t.csv")["id"].tolist() == list(range(500, 505))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in ("ca", "transform", "report")])
def test_the_examples_in_the_help_run(run, name):
    assert " rows and " in run(f"{name} {EXAMPLES[name]}").out


def test_commands_standardise_unless_told_not_to(run):
    for flag, scale in (("", "standard"), ("--scale none", None)):
        found = json.loads(run(f"pca iris -k 0.95 --json {flag}").out)
        close(found["explained_variance"], PCA(0.95, scale=scale).fit(IRIS.data).explained_variance_)


def test_labels_are_set_aside_and_each_is_mentioned(run):
    labels = {
        "": np.arange(1, 151),
        "case": np.arange(150) * 7 + 1000,
        "userID": ["17"] * 149 + ["A4"],
        "name": [f"flower {i}" for i in range(150)],
        "picked": ["2024-05-01", "03/06/2024"] * 75,
        "visit_date": 20240101 + np.arange(150) % 20,
        "species": IRIS.labels["species"],
        "planet": np.full(150, 3),
        "notes": np.where(np.arange(150) < 5, np.arange(150), np.nan),
    }
    write_csv(labels | IRIS.data, "in.csv")
    result = run("pca in.csv --json")
    assert json.loads(result.out)["columns"] == list(IRIS.data)
    assert all(f"{name}'" in result.err for name in labels)


def test_choosing_columns_overrides_the_guesses_and_skips_flaws_elsewhere(run):
    write_csv({"case": np.arange(150) ** 2, "flawed": ["1"] * 149 + ["oops"]} | IRIS.data, "in.csv")
    assert "'oops' in column 'flawed', row 150" in run("pca in.csv", 1).err
    assert json.loads(run("pca in.csv --json --columns 'case,petal*'").out)["columns"] == [
        "case",
        "petal_length",
        "petal_width",
    ]
    assert json.loads(run("pca in.csv --json --drop flawed sepal_width").out)["n_components"] == 3


@pytest.mark.parametrize(("gaps", "way", "unscored"), [(3, "drop", 3), (40, "em", 0)])
def test_missing_cells_are_handled_and_said(run, gaps, way, unscored):
    write_csv(
        IRIS.data | {"petal_width": np.where(np.arange(150) < gaps, np.nan, IRIS.data["petal_width"])},
        "in.csv",
    )
    assert (
        f"{gaps} of 150 rows have missing values" in (err := run("pca in.csv --scores s.csv").err)
        and way in err
    )
    assert np.isnan(read_csv("s.csv")["PC1"]).tolist() == [True] * unscored + [False] * (150 - unscored)
    assert "Pass --missing drop" in run("pca in.csv --missing error", 1).err


def test_mca_takes_its_options_and_keeps_codes_as_text_for_new_rows(run):
    found = json.loads(run("mca tea --exclude price=p_unknown --supplementary sex --json").out)
    close(found["eigenvalues"], MCA(exclude=[("price", "p_unknown")]).fit(load("tea").data).eigenvalues_)
    assert found["tables"]["Supplementary coordinates"]["category"] == ["F", "M"]
    Path("in.csv").write_text("code,country\n01,NA\n1,FR\n1,NA\n01,NA\n1,FR\n")
    Path("new.csv").write_text("code,country\n1,NA\n")
    run("mca in.csv -k 1 --save m.npz --scores s.csv")
    close(float(run("transform m.npz new.csv").out.split()[1]), read_csv("s.csv")["Dim1"][2])


def test_ca_names_its_rows_and_leaves_out_a_margin(run):
    Path("in.csv").write_text("job,none,light,heavy,All\nA,5,1,2,8\nB,2,6,1,9\nC,1,2,7,10\n")
    found = json.loads(run("ca in.csv --json --scores s.csv").out)
    close(found["eigenvalues"], [0.2892, 0.2234], 5e-5, size=1)
    assert found["tables"]["Rows"]["row"] == read_csv("s.csv")["job"].tolist() == ["A", "B", "C"]


def test_any_method_can_be_related_to_supplementary_columns(run):
    assert "Supplementary eta squared" in run("kernel-pca iris --supplementary species").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("pca nowhere.csv", "no file 'nowhere.csv'"),
        ("pca in.csv --scores ./in.csv", "is an input"),
        ("pca in.csv --scores link.csv", "is an input"),
        ("report in.csv -o in.csv", "is an input"),
        ("pca in.csv --scores a --save a", "two outputs"),
        ("pca in.csv --scores a --plot p.docx", "Cannot draw"),
        ("pca in.csv --scores a --save no/such/m.npz", "folder that exists"),
        ("pca in.csv --columns nope", "--columns names 'nope'"),
        ("autoencoder in.csv -k 9", "-k 9 is more than"),
        ("pca in.csv --solver quick", "--solver must be"),
        ("mca in.csv", "--median-split"),
        ("lda in.csv", "--group"),
        ("cfa in.csv --model 'f =~ oops'", "line 1"),
        ("cfa in.csv --model none.txt", "none.txt: No such file"),
        ("transform in.csv in.csv", "not a minidr model"),
    ],
)
def test_an_error_is_one_line_on_stderr_and_changes_no_file(run, command, message):
    write_csv(IRIS.data, "in.csv")
    Path("link.csv").symlink_to("in.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(command, 1)
    assert result.out == "" and message in result.err.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_module_runs_as_a_program():
    result = subprocess.run(
        [sys.executable, "-m", "minidr", "pca", "iris"], capture_output=True, text=True, check=True
    )
    assert "72.962" in result.stdout and result.stderr.startswith("note: ")


def test_a_code_for_missing_is_refused_until_declared_and_then_remembered(run):
    write_csv(
        IRIS.data | {"petal_width": np.where(np.arange(150) < 3, -99, IRIS.data["petal_width"])}, "in.csv"
    )
    for command in ("pca in.csv", "report in.csv"):
        assert "--na -99" in run(command, 1).err
    assert "of 150 rows" in run("pca in.csv --na ''").out
    assert "of 147 rows" in run("pca in.csv --na -99 --save m.npz --scores s.csv").out  # the file has -99.0
    assert run("transform m.npz in.csv").out == Path("s.csv").read_text()


@pytest.mark.parametrize("flags", ["", "--columns 'sepal*'", "--group batch --drop name"])
def test_fit_and_transform_write_the_same_labels(run, flags):
    labels = {"site": ["01", "02", "03"] * 50, "ER": ["+", "-"] * 75, "name": IRIS.labels["species"]}
    write_csv(labels | {"batch": np.arange(150) % 2} | IRIS.data, "in.csv")
    run(f"pca in.csv {flags} --save m.npz --scores s.csv")
    assert run("transform m.npz in.csv").out == Path("s.csv").read_text()
    assert [read_csv("s.csv")[name].tolist() for name in ("site", "ER")] == [labels["site"], labels["ER"]]


def test_the_imputer_returns_the_whole_table_and_invents_no_text(run):
    Path("in.csv").write_text("a,tick,b,comment,c\n1,Tea,5,,-1.5\n,,,late,2\n3,Tea,7,,\n8,,9,kind,4\n")
    run("imputer in.csv --columns a --scores s.csv")
    assert Path("s.csv").read_text().split()[:3] == ["a,tick,b,comment,c", "1.0,Tea,5,,-1.5", "4.0,,,late,2"]
    run("imputer in.csv --scores s.csv")
    assert Path("s.csv").read_text().splitlines()[2] == "4.0,,7.0,late,2.0"


def test_ca_takes_years_as_names(run):
    Path("in.csv").write_text("year,none,light,heavy\n2019,5,1,2\n2020,2,6,1\n2022,1,2,7\n")
    found = json.loads(run("ca in.csv --json").out)
    close(found["eigenvalues"], [0.2892, 0.2234], 5e-5, size=1)
    assert found["tables"]["Rows"]["row"] == ["2019", "2020", "2022"]


def test_transform_accepts_a_new_category_only_on_request(run):
    run("mca tea --columns variety served sugar --save model.npz")
    Path("new.csv").write_text("variety,served,sugar,Dim1\nblue,alone,sugar,mine\n")
    assert "'blue'" in run("transform model.npz new.csv", status=1).err
    header, row = run("transform model.npz new.csv --unknown ignore").out.splitlines()
    assert header == "Dim1 (input),Dim1,Dim2"
    model = MCA(unknown="ignore").fit(
        {name: load("tea").data[name] for name in ("variety", "served", "sugar")}
    )
    close(list(map(float, row.split(",")[1:])), model.transform(read_csv("new.csv"))[0])
