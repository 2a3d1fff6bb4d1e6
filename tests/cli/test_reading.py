"""The flags that say how to read a file, and what a saved model remembers of them."""

from pathlib import Path

import pytest

from minidr import MCA, read_csv, save


def test_skip_rows(run):
    Path("a.csv").write_text("wave,two\na,b\n1,2\n3,5\n4,4\n")
    assert "Skipped the first 1 line" in run("pca a.csv --skip-rows 1").err


@pytest.mark.parametrize("fitted_by", ["command", "python"])
@pytest.mark.parametrize("batch", [[0], [0, 1]])
def test_transform_reads_na_as_the_fit_did(run, fitted_by, batch):
    rows = ["NA,NA", "NA,IPA", "FR,tea", "FR,IPA", "DE,tea", "DE,NA", "FR,tea", "DE,tea"]
    Path("a.csv").write_text("\n".join(["country,drink", *rows]))
    Path("new.csv").write_text("\n".join(["country,drink", *(rows[i] for i in batch)]))
    if fitted_by == "command":
        run("mca a.csv --missing category --save m.npz")
    else:
        save(MCA(missing="category").fit(read_csv("a.csv")), "m.npz")
    run("transform m.npz a.csv --scores all.csv")
    run("transform m.npz new.csv --scores some.csv")
    assert read_csv("some.csv")["Dim1"] == pytest.approx(read_csv("all.csv")["Dim1"][batch])
