"""Write a table as CSV that reads back the same, and that a spreadsheet will not run."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...maths.large.blocks import blocks
from ...maths.notation import Vector
from ..categories import factorize
from ..columns import Columns, as_table
from ..files import FilePath, replacing
from ..spelling import GAP_WORDS, are_capital_codes
from ..unchanged import exact_array
from .layout import NOTE

# Signs alone, and signed numbers, are harmless.
FORMULA = re.compile(r"(?![+-]+\Z|[+-][\d.,]+([eE][+-]?\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def write_csv(table: Any, path: FilePath) -> None:
    """Write a table as UTF-8 with commas, replacing `path` only once the whole file is written.

    Numbers keep every digit. Missing cells are empty (NA in a row that would otherwise be skipped),
    and the text "NA" is quoted.
    Text that a spreadsheet would take for a formula gets a leading apostrophe.
    """
    with replacing(path) as scratch, open(scratch, "w", encoding="utf-8", newline="") as file:
        file.writelines(csv_lines(table))


def csv_lines(table: Any) -> Iterator[str]:
    given = Columns(table)
    columns = {
        name: exact_array(given[name]) if x.dtype.kind == "f" else x for name, x in as_table(given).items()
    }
    n = len(next(iter(columns.values())))
    gaps = [_gap(column) for column in columns.values()]
    yield ",".join(map(_text_cell, columns)) + "\n"
    for rows in blocks(n, len(columns)):
        for cells in zip(*(_cells(column[rows]) for column in columns.values())):
            first = cells[0]
            would_be_skipped = not any(cells[1:]) and (not first or NOTE.match(first.strip('"')))
            yield ",".join([first or gaps[0], *gaps[1:]] if would_be_skipped else cells) + "\n"


def _gap(column: Vector) -> str:
    """NA, unless that would read back as one of the column's codes."""
    if column.dtype.kind in "iuf":
        return "NA"
    labels = [level for level in factorize(column).levels if isinstance(level, str)]
    return "" if are_capital_codes(labels) and "NA" not in labels else "NA"


def _cells(column: Vector) -> list[str]:
    if column.dtype.kind in "iuf":
        cells = list(map(repr, column.tolist()))
        for i in np.flatnonzero(np.isnan(column)):
            cells[i] = ""
        return cells
    levels, codes = factorize(column)
    texts = [
        "" if level is None else _text_cell(level) if isinstance(level, str) else str(level)
        for level in levels
    ]
    return np.array(texts, object)[codes].tolist()


def _text_cell(text: str) -> str:
    text = "'" + text if FORMULA.match(text) else text
    # Semicolons and tabs are quoted too: some spreadsheets split on them, which could expose a formula.
    needs_quotes = text in GAP_WORDS or re.search(r'^\s*#|[",;\t\r\n]', text)  # bare, a gap and a comment
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
