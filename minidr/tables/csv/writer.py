"""Write a table as CSV that reads back unchanged, and in which a spreadsheet will find no formulas to run."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...maths.large.blocks import blocks
from ...maths.notation import Vector
from ..categories import factorize
from ..cells import to_array
from ..columns import Columns
from ..files import FilePath, replacing
from ..spelling import GAP_WORDS, are_capital_codes
from ..unchanged import exact_array
from .layout import NOTE

# Signs alone, and signed numbers, are harmless.
FORMULA = re.compile(r"(?![+-]+\Z|[+-][\d.,]+([eE][+-]?\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def write_csv(table: Any, path: FilePath) -> None:
    """Write a table as UTF-8 with commas. `path` is replaced only after the whole file has been written.

    Numbers keep every digit. Missing values are empty cells, or NA in a row that would otherwise be skipped
    on reading. The text "NA" is quoted. Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    with replacing(path) as scratch, open(scratch, "w", encoding="utf-8", newline="") as file:
        file.writelines(csv_lines(table))


def csv_lines(table: Any) -> Iterator[str]:
    given = Columns(table)
    columns, gaps = zip(*(_prepared(given[name]) for name in given.names))
    yield ",".join(map(_text_cell, given.names)) + "\n"
    for rows in blocks(given.n_rows, len(columns)):
        for cells in zip(*(_cells(column[rows]) for column in columns)):
            first = cells[0]
            would_be_skipped = not any(cells[1:]) and (not first or NOTE.match(first.strip('"')))
            yield ",".join([first or gaps[0], *gaps[1:]] if would_be_skipped else cells) + "\n"


def _prepared(column: Any) -> tuple[Vector, str]:
    """A column as numbers or as finished cells, and its marker for a missing value.

    The marker is NA, unless NA would be read back as one of the column's codes.
    """
    values = to_array(column)
    if values.dtype.kind == "f":
        values = exact_array(column)
    if values.dtype.kind in "iuf":
        return values, "NA"
    levels, codes = factorize(values)
    texts = [
        "" if level is None else _text_cell(level) if isinstance(level, str) else str(level)
        for level in levels
    ]
    return np.array(texts, object)[codes], "" if are_capital_codes(texts) else "NA"


def _cells(column: Vector) -> list[str]:
    if column.dtype == object:
        return column.tolist()
    cells = list(map(repr, column.tolist()))
    for i in np.flatnonzero(np.isnan(column)):
        cells[i] = ""
    return cells


def _text_cell(text: str) -> str:
    text = "'" + text if FORMULA.match(text) else text
    # Semicolons and tabs are quoted too: some spreadsheets split on them, which could expose a formula.
    # Without quotes, NA would be read back as a missing value, and # as a comment.
    needs_quotes = text in GAP_WORDS or re.search(r'^\s*#|[",;\t\r\n]', text)
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
