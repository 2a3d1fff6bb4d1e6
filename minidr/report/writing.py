"""Put the page together: the findings, their evidence, and last what was read."""

import argparse
from pathlib import Path

import numpy as np

from .. import plot
from ..cli.reporting import Chosen, choose, looks_like_counts
from ..cli.source import Source
from ..maths.numerics.weighting import effective_rows
from ..tables.categories import is_known
from ..tables.cells import counted
from ..tables.columns import Columns
from .findings import analyse
from .page import Page, Point
from .sections import show_evidence
from .summary import summarise
from .wording import joined, quoted, requoted, shortened, some


def build_report(source: Source, args: argparse.Namespace) -> tuple[str, list[str]]:
    """The page, and notes on what was done to the table."""
    chosen = choose(source, args)
    found = analyse(chosen)
    page = Page(f"Dimensions of {Path(args.file).name}", _scope(chosen, args.weights), summarise(found))
    if looks_like_counts(source.table, chosen.study):
        advice = (
            "If this is a table of counts, use correspondence analysis (minidr ca) in place of what follows."
        )
        page.findings.insert(0, Point(advice))
    show_evidence(page, found)
    _what_was_read(page, source, chosen, args)
    return page.html(), chosen.row_notes


def _scope(chosen: Chosen, weight_column: str | None) -> str:
    study = chosen.study
    kinds = {"numeric column": len(study.numbers), "categorical column": len(study.answers)}
    columns = joined([counted(n, kind) for kind, n in kinds.items() if n])
    scope = f"An analysis of {columns}, in {study.n_rows:,} rows."
    if study.weights is not None:
        worth = effective_rows(study.weights)
        scope += (
            f" The rows are weighted by {quoted(weight_column)}, for an effective sample of {worth:,.0f}."
        )
    return scope


def _what_was_read(page: Page, source: Source, chosen: Chosen, args: argparse.Namespace) -> None:
    table, columns = source.table, chosen.columns
    n_missing = {name: int(np.sum(~is_known(column))) for name, column in table.items()}
    size = f"{counted(Columns(table).n_rows, 'row')} and {counted(len(table), 'column')}"
    missing = some(sum(n_missing.values()), "missing cell")
    page.heading("What was read")
    page.say(" ".join([f"The file has {size}, with {missing}.", *chosen.row_notes]))
    page.say(*map(requoted, [note for note in args.notes if not note.startswith("Set aside")]))

    uses = dict.fromkeys(chosen.study.numbers, "analysed as numbers")
    uses |= dict.fromkeys(chosen.study.answers, "analysed as categories")
    uses |= {name: f"set aside: {requoted(reason)}" for name, reason in columns.set_aside.items()}
    roles = dict.fromkeys(chosen.related, "compared with the axes")
    roles |= {columns.label or "": "names the rows", args.weights or "": "weights the rows"}
    uses |= {name: role for name, role in roles.items() if name in table and name not in columns.active}
    uses |= {name: "left out, as asked" for name in table if name not in uses}
    by_use = {use: [name for name in uses if uses[name] == use] for use in dict.fromkeys(uses.values())}
    page.table(
        {
            "use": list(by_use),
            "columns": [joined(list(map(shortened, names)), 40) for names in by_use.values()],
            "missing cells": [f"{sum(n_missing[name] for name in names):,}" for names in by_use.values()],
        }
    )
    if any(n_missing[name] for name in columns.active):
        gaps = plot.missing({name: table[name] for name in columns.active})
        page.figure(gaps, "Missing cells. Stripes or blocks suggest that they are not missing by chance.")
