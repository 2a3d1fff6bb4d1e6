"""The HTML report."""

import re
from pathlib import Path

import numpy as np
import pytest

from minidr import plot, write_csv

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
        "4 of 202 rows have missing values",
        "(FAMD)",
        "Dim1 (",
    ):
        assert phrase in page
    assert "(s)" not in page and "&#x27;" not in page
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    assert set(re.findall(r'(?:src|href)="(\w+):', page)) == {"data"}


@pytest.mark.parametrize(
    ("table", "phrase"),
    [
        ({"a": [1.5, 2, 4], "b": [2.5, 1, 7]}, "(PCA)"),
        ({"a": list("xxyyzzxy"), "b": list("ppqqpqqp")}, "(MCA)"),
        ({"a": [1.5, 2, 4, 3, 9], "b": list("ppqqp")}, "(FAMD)"),
    ],
)
@pytest.mark.slow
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


@pytest.mark.slow
def test_the_summary_names_rows_groups_and_the_group_column_and_no_sentence_is_repeated(run):
    iris = load("iris")
    table = iris.data | iris.labels | {"name": [f"flower {i}" for i in range(150)], "w": [1, 2, 3] * 50}
    table["sepal_width"] = np.where(np.arange(150) == 70, 6.5, table["sepal_width"])
    page = report(run, table, "--group species --weights w")
    summary = page[: page.index("<h2>")]
    assert "“virginica” high" in summary and "is stable" in summary
    assert (
        "clusters" not in summary and "flower 70" not in summary
    )  # they repeat the species; it could be chance
    assert "weighted by “w”" in page and re.search("flower 70.*?sepal_width.*?6.5", page)
    sentences = re.findall(r"[A-Z][^.<>]{30,}\.", re.sub("<img[^>]*>", "", page[page.index("<body>") :]))
    assert len(sentences) == len(set(sentences))


@pytest.mark.slow
def test_the_report_takes_logarithms_supplementary_columns_and_a_way_with_gaps(run):
    athletes = load("athletes")
    table = athletes.data | athletes.labels | {"ferr": np.exp(athletes.data["ferr"] / 30)}
    table["wt"] = np.where(np.arange(202) < 5, np.nan, table["wt"])
    assert "--log ferr" in (page := report(run, table)) and "in 197 rows" in page
    page = report(run, table, "--log ferr --supplementary sex sport --missing em")
    assert (
        "--log ferr" not in page
        and "in 202 rows" in page
        and "(PCA)" in page
        and "“sport” had no part" in page
    )
    assert "curve" not in page and "UMAP" not in page


@pytest.mark.slow
def test_the_columns_of_a_surveys_design_are_set_aside(run):
    rng = np.random.default_rng(0)
    design = {
        "psu": rng.integers(40, size=300),
        "stratum": rng.integers(9, size=300),
    }
    page = report(run, dict(list(load("tea").data.items())[:4]) | design)
    assert "Set aside “psu”, “stratum”" in page


@pytest.mark.slow
def test_clusters_get_a_table_and_a_small_axis_gets_its_own_map(run):
    rng = np.random.default_rng(0)
    is_large, kind = np.arange(300) < 100, rng.choice(["odd", "even"], 300)
    X = 6 * is_large[:, None] + rng.standard_normal((300, 5))
    table = {f"c{j}": x for j, x in enumerate(X.T)}
    table |= {"c4": X[:, 4] + 2 * (kind == "odd"), "kind": kind, "age": X[:, 0] + rng.standard_normal(300)}
    page = report(run, table, "--group kind --supplementary age")
    assert "Cluster 2 (33%) has high" in page and "in cluster</th>" in page
    assert "of the variance of PC1, and rises along it" in page
    assert "The axes on which “kind” differs most" not in page  # PC2 is on the first map
    table["c0"] = X[:, 0] + 3 * rng.standard_normal(300)  # whose noise now makes PC2
    assert "The axes on which “kind” differs most" in report(run, table, "--group kind --drop age")


@pytest.mark.slow
def test_a_long_table_with_missing_values_is_tested_on_a_sample_and_says_so(run, monkeypatch):
    monkeypatch.setattr("minidr.report.findings.MOST_TESTED", 100)
    table = load("iris").data | {
        "sepal_width": np.where(np.arange(150) % 5, load("iris").data["sepal_width"], np.nan)
    }
    page = report(run, table)
    assert "in 150 rows" in page and "drawn at random" in page and "PC1 is stable" in page


@pytest.mark.slow
def test_a_blank_can_be_an_answer(run):
    answers = np.where(np.arange(150) < 50, None, "yes")  # the setosa flowers have none
    table = load("iris").data | {"tall": np.where(np.arange(150) < 100, answers, "no")}
    page = report(run, table, "--missing category")
    assert "in 150 rows" in page and "“tall: (missing)”" in page


def test_a_time_series_is_recognised_in_any_order_of_the_rows(run):
    rng = np.random.default_rng(0)
    table = {"date": (np.datetime64("2020-01-01") + np.arange(200)).astype(str)}
    table |= {f"s{j}": rng.standard_normal(200).cumsum() for j in range(4)}
    order = rng.permutation(200)
    page = report(run, {name: column[order] for name, column in table.items()}, "--group date")
    assert "are a time series" in page and "autocorrelation</th>" in page
    assert not re.search("stands? out|by chance|is stable|Cluster", page)


@pytest.mark.slow
def test_every_axis_and_link_that_is_told_has_its_evidence(run, monkeypatch):
    drawn = []
    for name in ("scores", "loadings"):
        draw = getattr(plot, name)

        def watched(*args, draw=draw, **options):
            drawn.append(list(options.get("components", [])))
            return draw(*args, **options)

        monkeypatch.setattr(plot, name, watched)
    run("report bfi")
    page = Path("report.html").read_text("utf-8")
    gender = page[page.index("“gender” had no part") : page.index("“education” had no part")]
    assert re.findall(r"variance of (PC\d)", gender)[:3] == ["PC6", "PC4", "PC2"]
    assert drawn == [[], [1, 2, 3, 4], [5, 6, 7, 8], [6, 4]]
    assert "95% interval</th>" in page and re.search(r"… \d+ more rows</p>", page)


@pytest.mark.slow
def test_a_serial_number_is_not_a_finding(run):
    run("report holzinger_swineford")
    assert re.findall("“(\\w+)” had no part", Path("report.html").read_text("utf-8")) == [
        "school",
        "grade",
        "sex",
    ]


@pytest.mark.slow
def test_a_wide_table_gets_a_report_with_its_categories_beside_it(run):
    rng, kind = np.random.default_rng(0), np.repeat(["a", "b"], 12)
    table = {f"g{j}": (rng.standard_normal(24) + (kind == "a")).round(3) for j in range(2100)}
    page = report(run, table | {"kind": kind})
    assert "2,100 numeric columns" in page and "“kind” had no part" in page
