"""The HTML report."""

import re
from pathlib import Path

import numpy as np
import pytest

from minidr import write_csv

from ..helpers import load


def report(run, table):
    write_csv(table, "in.csv")
    run("report in.csv -o out.html")
    return Path("out.html").read_text("utf-8")


def test_a_mixed_table_gets_every_section_and_its_text_stays_text(run):
    athletes, hostile = load("athletes"), "<script>alert($x^$)</script>"
    table = (
        {"id": np.arange(202), hostile: athletes.data["wt"] + athletes.data["ht"]}
        | athletes.data
        | athletes.labels
    )
    table |= {
        "copy": table["wt"],
        "same": np.ones(202),
        "ferr": np.where(np.arange(202) < 4, np.nan, table["ferr"]),
    }
    table["sex"] = np.where(table["sex"] == "f", "_<b>$f", "$m$")
    page = report(run, table)
    for phrase in (
        "an identifier",
        "a duplicate of",
        "constant",
        "4 cells are missing",
        "Parallel analysis keeps",
        "PC1 (",
        "MCA axis 1 sets",
        "Use PCA",
        "gaps between them",
    ):
        assert phrase in page
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    assert set(re.findall(r'(?:src|href)="(\w+):', page)) == {"data"}


def test_curved_data_get_the_autoencoder(run):
    t = np.random.default_rng(0).uniform(-1, 1, 300)
    assert "Use the autoencoder" in report(run, {"a": t, "b": t**3, "c": np.exp(2 * t), "d": np.sin(2 * t)})


@pytest.mark.parametrize(
    ("table", "phrase"),
    [
        ({"a": [1.5, 2, 4], "b": [2.5, 1, 7]}, "too few rows"),
        ({"a": list("xxyyzzxy"), "b": list("ppqqpqqp")}, "Use MCA"),
    ],
)
def test_tiny_tables_of_one_kind_get_a_report(run, table, phrase):
    assert phrase in report(run, table)


def test_nothing_is_read_into_unrelated_categories_and_counts_are_recognised(run):
    page = report(
        run, {"a": list("xy") * 18, "b": list("pppqqqrrrsss" * 3), "c": list("u" * 12 + "v" * 12 + "w" * 12)}
    )
    assert "no more related than chance" in page and "MCA axis" not in page
    assert "minidr ca" in report(
        run, {"hair": list("abcde"), "blue": [9, 2, 30, 4, 1], "brown": [1, 20, 3, 8, 7]}
    )
