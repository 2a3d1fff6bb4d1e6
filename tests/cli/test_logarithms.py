"""--log changes what is analysed. What comes back as a column of the table is in the table's own units."""

import numpy as np
import pytest

from minidr import PCA, load, read_csv, write_csv

from ..helpers import close, matrix

rng = np.random.default_rng(0)
SIZE = rng.normal(size=60)
TABLE = {"x": np.exp(3 + SIZE), "y": SIZE + rng.normal(size=60), "z": rng.normal(size=60)}


@pytest.mark.parametrize("command", ["pca -k 3", "famd -k 3", "kernel-pca -k 3 --kernel linear"])
def test_every_axis_rebuilds_the_original_units_and_the_summary_says_so(run, command):
    write_csv(TABLE, "in.csv")
    assert "logarithms of 'x'" in run(f"{command} in.csv --log x --save m.npz").out
    model = load("m.npz")
    close(model.inverse_transform(model.transform(TABLE)), matrix(TABLE))


def test_an_imputer_keeps_known_values_and_fills_in_the_geometric_mean(run):
    write_csv(TABLE | {"x": np.append(np.nan, TABLE["x"][1:])}, "in.csv")
    run("imputer in.csv --log x --scores out.csv")
    filled = read_csv("out.csv")["x"]
    assert filled[1:].tolist() == TABLE["x"][1:].tolist()
    close(filled[0], np.exp(np.log(TABLE["x"][1:]).mean()))


def test_a_filter_keeps_its_values(run):
    write_csv(TABLE, "in.csv")
    run("feature-filter in.csv --log x --scores out.csv")
    assert read_csv("out.csv")["x"].tolist() == TABLE["x"].tolist()


def test_a_supplementary_column_may_be_logged(run):
    write_csv(TABLE, "in.csv")
    run("pca in.csv -k 1 --supplementary x --log x --save m.npz")
    scores = PCA(1, scale="standard").fit_transform({name: TABLE[name] for name in "yz"})
    close(load("m.npz").supplementary_.correlations["x"], np.corrcoef(SIZE, scores[:, 0])[0, 1:])
