"""The report's page: which columns go to which analysis, and the tables and figures that show each."""

import argparse
from pathlib import Path
from typing import cast

import numpy as np

from ..models.maps.neighbor_maps import MISREADING
from ..tables.categories import factorize, is_known
from ..tables.cells import listed
from ..tables.columns import Columns, Table
from ..tables.labels import is_text
from . import curves, findings, wording
from .fitting import missing_notes, sensible_missing
from .outputs import plots_without_windows
from .page import Page
from .selection import Selection, refuse_codes, select, uninformative
from .source import Source

MOST_COLUMNS = 2_000
plot = plots_without_windows()


def build_report(source: Source, args: argparse.Namespace) -> tuple[str, list[str]]:
    """The page, and notes on what was done to the table."""
    table, first_with = source.table, dict[bytes, str]()

    def duplicate(name: str, table: Table) -> str | None:
        column = table[name]
        content = repr(column.tolist()).encode() if is_text(column) else column.astype(float).tobytes()
        original = first_with.setdefault(content, name)
        return None if original == name else f"a duplicate of {original!r}"

    columns = select(source, args, uninformative, duplicate)
    if len(columns.active) > MOST_COLUMNS:
        raise ValueError(
            f"The report takes at most {MOST_COLUMNS:,} columns. Choose some with --columns, or use `minidr"
            " pca`."
        )
    numeric = {name: table[name] for name in columns.active if not is_text(table[name])}
    categorical = {name: table[name] for name in columns.active if is_text(table[name])}
    refuse_codes(numeric, args)
    if max(len(numeric), len(categorical)) < 2:
        raise ValueError(
            " ".join(["The report needs two numeric columns, or two of text.", *columns.notes()])
        )
    page, notes = Page(f"Dimensions of {Path(args.file).name}"), source.notes + columns.notes()
    _what_was_read(page, source, columns)
    group = args.group or next(
        (name for name in [*categorical, *source.labels] if _can_colour(table, name)), None
    )
    color = {group: table[group]} if group else None
    if len(numeric) > 1 and findings.looks_like_counts(table, list(numeric)):
        page.findings.append(
            "If this is a table of counts, use correspondence analysis (`minidr ca`) in place of what follows."
        )
    components = _principal_components(page, numeric, color, notes) if len(numeric) > 1 else None
    if len(categorical) > 1:
        _correspondences(page, categorical, notes)
    if components:
        _curved_methods(page, numeric, components.advice.n_components, color)
    return page.html(), notes


def _can_colour(table: Table, name: str) -> bool:
    return 2 <= len(factorize(table[name]).levels) <= 10


def _what_was_read(page: Page, source: Source, columns: Selection) -> None:
    table, active = source.table, set(columns.active)
    n_missing = {name: int(np.sum(~is_known(column))) for name, column in table.items()}
    uses = {name: "MCA" if is_text(table[name]) else "PCA" for name in columns.active}
    for method in ("PCA", "MCA"):
        if len(names := [name for name in uses if uses[name] == method]) == 1:
            uses[names[0]] = f"too few such columns for {method}"
    uses |= {name: f"set aside: {reason}" for name, reason in columns.set_aside.items()}
    page.heading("What was read")
    cells = (
        f"{sum(n_missing.values()):,} cells are missing" if any(n_missing.values()) else "No cell is missing"
    )
    page.say(
        f"{Columns(table).n_rows:,} rows and {len(table):,} columns. {cells}.",
        *source.notes,
        *columns.notes(),
    )
    if not any(reason.startswith(("constant", "a duplicate")) for reason in columns.set_aside.values()):
        page.say("No column was found to be constant, or a duplicate of another.")
    kinds = {
        use: [name for name in table if uses.get(name, "not chosen") == use]
        for use in {*uses.values(), "not chosen"}
    }
    rows = sorted(
        ((use, names) for use, names in kinds.items() if names),
        key=lambda row: (row[1][0] not in active, row[0]),
    )
    page.table(
        {
            "use": np.array([use for use, _ in rows]),
            "count": np.array([len(names) for _, names in rows]),
            "missing cells": np.array([sum(n_missing[name] for name in names) for _, names in rows]),
            "columns": np.array([listed(names, 40) for _, names in rows]),
        }
    )
    if any(n_missing.values()):
        page.figure(
            plot.missing(table),
            "Missing cells. Stripes or blocks suggest that they are not missing by chance.",
        )


def _handle_missing(page: Page, X: Table, notes: list[str]) -> findings.Missing:
    way = cast(findings.Missing, sensible_missing(list(X), X, ("drop", "impute")))
    said = [note.replace(f" (--missing {way})", "") for note in missing_notes(list(X), X, way)]
    page.say(*said)
    notes += said
    return way


def _principal_components(page: Page, X: Table, color: Table | None, notes: list[str]) -> findings.Components:
    page.heading("Numeric columns: principal components")
    page.say(scaled := "Each numeric column is standardised, so that its units do not matter.")
    notes.append(scaled)
    found = findings.principal_components(X, _handle_missing(page, X, notes))
    pca, advice, sentences = found.model, found.advice, wording.of_components(found)
    page.findings += sentences[:4]
    page.say(*sentences)
    page.table(pca.summary()["Variance"])
    page.figure(
        plot.scree(pca, parallel=advice), "Bars above the dashed line hold more than chance would give them."
    )
    page.figure(plot.scores(pca, X, color), "Each row on the leading components.")
    leading = sorted(np.argsort(-pca.cos2_.sum(axis=1))[:60])
    which = (
        "columns" if len(leading) == len(X) else f"{len(leading)} columns that the components describe best"
    )
    shown = {pca.columns_[j]: X[pca.columns_[j]] for j in leading}
    page.figure(plot.correlation_heatmap(shown), f"Correlations between the {which}.")
    page.figure(plot.loadings(pca, top=30)[0], "Loadings: each column's correlation with each component.")
    return found


def _correspondences(page: Page, X: Table, notes: list[str]) -> None:
    page.heading("Categorical columns: multiple correspondence analysis")
    try:
        found = findings.correspondences(X, _handle_missing(page, X, notes))
    except ValueError as error:  # too many categories, say; the rest of the report still stands
        page.say(reason := f"MCA was not possible. {error}")
        notes.append(reason)
        return
    mca, sentences = found.model, wording.of_correspondences(found)
    page.findings += [
        *sentences[:3],
        f"Use MCA for the {len(X)} categorical columns, since their values are not quantities.",
    ]
    page.say(*sentences, "Percentages have Greenacre's correction, since plain MCA understates them.")
    page.table(mca.summary()["Variance"])
    if mca.n_components_ > 1:
        page.figure(
            plot.category_map(mca), "Categories that are often chosen together lie in the same direction."
        )
    if range(1) in found.axes:
        page.figure(plot.contributions(mca), "The categories that shape the first axis most.")


def _curved_methods(page: Page, X: Table, n_components: int, color: Table | None) -> None:
    page.heading("Is there curved structure?")
    if (sample := curves.sample_of(X)) is None:
        page.say(f"An autoencoder or a map needs at least {curves.FEWEST_ROWS} different rows to be judged.")
        page.findings.append(
            "Use PCA for the numeric columns: there are too few rows to judge a curved method."
        )
        return
    if Columns(X).n_rows > curves.MOST_NETWORK_ROWS:
        page.say(
            f"The autoencoder uses a random {curves.MOST_NETWORK_ROWS:,} of the rows, and the map"
            f" {len(sample.rows):,}."
        )
    if not all(is_known(x).all() for x in X.values()):
        page.say("Missing cells are estimated from the other columns here.")
    _autoencoder(page, curves.curvature(sample.Z, n_components))
    found = curves.neighbour_map(sample.Z)
    page.say(wording.of_map(found))
    sampled_color = color and {name: column[sample.rows] for name, column in color.items()}
    page.figure(
        plot.embedding(found.points, sampled_color, names=["UMAP1", "UMAP2"]),
        f"A non-linear map. {MISREADING}",
    )


def _autoencoder(page: Page, found: curves.Curvature) -> None:
    page.findings.append(verdict := wording.of_curvature(found))
    page.say(
        "Both methods learn from three quarters of the rows, and are judged on rebuilding the rest.", verdict
    )
    page.table({name.replace("_", " "): values for name, values in found.comparison.items()})
    page.figure(
        plot.error_curves(found.comparison),
        "Lower is better. A wide gap between solid and dotted lines is overfitting.",
    )
