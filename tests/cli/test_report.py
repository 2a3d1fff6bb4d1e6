"""The HTML report."""

import re
from pathlib import Path

import numpy as np
import pytest

from minidr import write_csv

from ..helpers import load


def report(run, table, flags=""):
    write_csv(table, "in.csv")
    run(f"report in.csv -o out.html {flags}")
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
        "a duplicate of “wt”",
        "constant",
        "four missing cells",
        "(FAMD)",
        "Dim1 (",
    ):
        assert phrase in page
    assert "(s)" not in page and "&#x27;" not in page
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    assert set(re.findall(r'(?:src|href)="(\w+):', page)) == {"data"}


def test_curved_data_get_the_autoencoder(run):
    t = np.random.default_rng(0).uniform(-1, 1, 300)
    assert "Use the autoencoder" in report(run, {"a": t, "b": t**3, "c": np.exp(2 * t), "d": np.sin(2 * t)})


@pytest.mark.parametrize(
    ("table", "phrase"),
    [
        ({"a": [1.5, 2, 4], "b": [2.5, 1, 7]}, "(PCA)"),
        ({"a": list("xxyyzzxy"), "b": list("ppqqpqqp")}, "(MCA)"),
        ({"a": [1.5, 2, 4, 3, 9], "b": list("ppqqp")}, "(FAMD)"),
    ],
)
def test_tiny_tables_get_a_report(run, table, phrase):
    page = report(run, table)
    assert phrase in page and "should come back" not in page


def test_nothing_is_read_into_unrelated_categories_and_counts_are_recognised(run):
    page = report(
        run, {"a": list("xy") * 18, "b": list("pppqqqrrrsss" * 3), "c": list("u" * 12 + "v" * 12 + "w" * 12)}
    )
    assert "no more related than chance" in page and "Dim1 (" not in page
    assert "minidr ca" in report(
        run, {"hair": list("abcde"), "blue": [9, 2, 30, 4, 1], "brown": [1, 20, 3, 8, 7]}
    )


def test_the_summary_names_rows_groups_and_the_group_column_and_no_sentence_is_repeated(run):
    iris = load("iris")
    table = iris.data | iris.labels | {"name": [f"flower {i}" for i in range(150)], "w": [1, 2, 3] * 50}
    table["sepal_width"] = np.where(np.arange(150) == 70, 6.5, table["sepal_width"])
    page = report(run, table, "--group species --weights w")
    summary = page[: page.index("<h2>")]
    for phrase in (
        "most unusual is “flower 70”",
        "two clusters",
        "“virginica” high",
        "weighted by “w”",
        "is stable",
    ):
        assert phrase in summary
    sentences = re.findall(r"[A-Z][^.<>]{30,}\.", re.sub("<img[^>]*>", "", page[page.index("<body>") :]))
    assert len(sentences) == len(set(sentences))


def test_an_extreme_number_is_named_though_rare_answers_widen_the_limits(run):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 1)) + rng.normal(size=(60, 4))
    X[40, 0] = 11
    table = {f"c{j}": x for j, x in enumerate(X.T)}
    table["maker"] = np.array([*"aabbccddee", *"z" * 50])
    assert "is unusual as a whole, but row 41 has “c0” 11 (+5." in report(run, table)


def test_a_group_keeps_its_colour_on_a_map_of_rows_that_lack_another(run, monkeypatch):
    from minidr.report import sections

    drawn, draw = [], sections.plot.embedding
    monkeypatch.setattr(
        sections.plot, "embedding", lambda Y, color, **how: drawn.append(color) or draw(Y, color, **how)
    )
    flowers = load("iris")
    weights = np.where(np.arange(150) < 50, 1e-6, 1)
    report(run, flowers.data | flowers.labels | {"w": weights}, "--weights w --group species")
    assert set(drawn[0]["species"]) == set(flowers.labels["species"])
