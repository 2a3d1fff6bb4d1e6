"""Logarithms, missing values, and what commands keep out of their results."""

import json
from pathlib import Path

import numpy as np
import pytest

from minidr import PCA, load, read_csv, write_csv
from minidr.cli.outputs import TABLE_NAME

from ..helpers import close, matrix
from ..helpers import load as data_set

ATHLETES = data_set("athletes").data
LOGGED = ATHLETES | {name: np.log(ATHLETES[name]) for name in ("ferr", "ssf")}


def test_logarithms_are_analysed_and_remembered(run):
    run(
        "pca athletes -k 2 --log ferr ssf --save m.npz --scores fit.csv --diagnostics --bootstrap 5 --plot p.png"
    )
    run("transform m.npz athletes --scores new.csv")
    expected = PCA(2, scale="standard").fit_transform(LOGGED)
    for name in ("fit.csv", "new.csv"):
        close(matrix({axis: read_csv(name)[axis] for axis in ("PC1", "PC2")}), expected)
    close(load("m.npz").transform(ATHLETES), expected)


@pytest.mark.parametrize("command", ["pca", "famd", "efa", "report", "umap"])
def test_a_logarithm_of_zero_is_refused_by_name(run, command):
    write_csv(ATHLETES | {"ferr": ATHLETES["ferr"] - 8}, "in.csv")
    assert "'ferr' is 0" in run(f"{command} in.csv --log ferr", status=1).err


def test_many_gaps_are_not_filled_with_means(run):
    rng = np.random.default_rng(0)
    write_csv({name: np.where(rng.random(202) < 0.2, np.nan, x) for name, x in ATHLETES.items()}, "in.csv")
    assert json.loads(run("pca in.csv --json").out)["explained_variance_ratio"][0] == pytest.approx(
        0.45, abs=0.02
    )


def test_a_saved_model_remembers_its_clusters(run):
    run("pca iris -k 2 --clusters 3 --save m.npz --scores fit.csv")
    run("transform m.npz iris --scores new.csv")
    assert read_csv("new.csv")["cluster"].tolist() == read_csv("fit.csv")["cluster"].tolist()


@pytest.mark.parametrize(("name", "visits"), [("person {}", 2), ("p{}@example.org", 4)])
def test_a_column_that_names_people_is_neither_analysed_nor_saved(run, name, visits):
    who = np.array([name.format(i // visits) for i in range(202)])
    write_csv({"contact": who} | ATHLETES, "in.csv")
    assert "'contact': an identifier" in run("famd in.csv --save m.npz").err
    assert who[0].encode() not in Path("m.npz").read_bytes()


def test_unused_numbers_stay_out_of_the_scores_whether_or_not_they_repeat(run):
    write_csv(
        {"a": ATHLETES["wt"], "b": ATHLETES["ht"], "c": np.arange(202) / 7, "d": np.arange(202) % 5}, "in.csv"
    )
    run("pca in.csv --columns a b --scores s.csv")
    assert list(read_csv("s.csv")) == ["PC1", "PC2"]


def test_tables_of_two_runs_are_not_mixed_and_no_file_is_deleted(run):
    Path("out").mkdir()
    Path("out/mine.csv").write_text("a\n1\n")
    for _ in range(2):
        run("pca iris --tables out")
    assert "loadings.csv" in run("mca tea --tables out", status=1).err
    assert sorted(path.name for path in Path("out").iterdir()) == ["loadings.csv", "mine.csv", "variance.csv"]


@pytest.mark.parametrize(
    "command",
    [
        "famd athletes --supplementary sex wt --diagnostics --bootstrap 3 --clusters 2",
        "mca tea",
        "efa athletes -k 2",
        "lda iris",
        "cfa iris --model 'f =~ sepal_length + sepal_width + petal_length + petal_width'",
        "autoencoder iris --epochs 1",
    ],
)
def test_every_table_is_known_by_its_name(run, command):
    run(f"{command} --tables out")
    assert all(TABLE_NAME.fullmatch(path.stem) for path in Path("out").iterdir())


def test_a_cfa_with_gaps_names_the_flag_that_gives_modification_indices(run):
    command = "cfa bfi --model 'f =~ N1 + N2 + N3 + N4' --json"
    assert "--missing drop" in " ".join(json.loads(run(command).out)["summary"])
    assert "Largest modification indices" in json.loads(run(f"{command} --missing drop").out)["tables"]


@pytest.mark.parametrize("command", ["autoencoder", "vae"])
def test_a_network_keeps_text_and_diagnoses_new_rows(run, command):
    found = json.loads(
        run(f"{command} athletes --epochs 3 --diagnostics --save m.npz --scores fit.csv --json").out
    )
    assert found["columns"][-2:] == ["sex", "sport"]
    run("transform m.npz athletes --diagnostics --scores new.csv")
    assert read_csv("new.csv")["culprit"].tolist() == read_csv("fit.csv")["culprit"].tolist()


def test_loadings_too_small_to_print_are_in_the_json_and_the_tables(run):
    shown = json.loads(run("efa athletes -k 2 --json --tables out").out)["tables"]["Loadings"]["F2"]
    assert min(map(abs, shown)) < 0.2 and read_csv("out/loadings.csv")["F2"].tolist() == shown
