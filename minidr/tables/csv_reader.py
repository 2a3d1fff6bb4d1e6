"""Read a CSV file as people save it: the right table, or a message that says what is in the way."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from typing import Literal

import numpy as np

from ..maths.arrays import Vector
from . import csv_cells
from .columns import Table, listed, repeated
from .csv_cells import Cells
from .csv_layout import TOTAL, Layout, check_totals, find_layout, fitted, records, totals_error
from .files import FilePath

MAX_BYTES = 1_000_000_000


def read_csv(
    path: FilePath,
    *,
    encoding: str = "utf-8-sig",
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    text: Collection[str] | Callable[[str], bool] = (),
    na: Collection[str] = (),
    notes: list[str] | None = None,
) -> Table:
    """Read a CSV file into a dict of columns. Missing numbers are NaN, and missing text is None.

    The separator, the decimal mark and the header are found from the file unless given. `text` names
    columns to keep as text (or is a test of a column's name). `na` lists further values that mean
    "missing". If `notes` is a list, a sentence is added to it for each thing that was skipped.
    """
    if decimal not in (".", ",", None) or (separator is not None and len(separator) != 1):
        raise ValueError('The decimal mark must be "." or ",", and the separator one character.')
    na = [na] if isinstance(na, str) else [str(value) for value in na]
    lines = _read_lines(path, encoding)
    layout = find_layout(lines, separator, header, na)
    if twice := repeated(layout.names):
        raise ValueError(f"Duplicate column names: {listed(twice)}. Give each column its own name.")
    as_text = (
        set(filter(text, layout.names)) if callable(text) else {text} if isinstance(text, str) else set(text)
    )
    if unknown := as_text - set(layout.names):
        raise ValueError(
            f"There is no column {listed(unknown)} to read as text. There are {listed(layout.names, 12)}."
        )

    columns = None if na or decimal == "," else _parse_plain(lines, layout, as_text)
    columns = columns or _split(lines, layout)
    last_row = [c.texts[-1].strip() if isinstance(c, Cells) else f"{c[-1]:g}" for c in columns]
    if TOTAL.fullmatch(last_row[0]) and all(map(csv_cells.looks_numeric, layout.sample[0][:-1] or ["x"])):
        raise totals_error(last_row)  # before its label is mistaken for a stray word
    table = dict(zip(layout.names, _typed(columns, layout, as_text, decimal, na)))
    check_totals(table, last_row)
    if notes is not None:
        notes += layout.notes
    return table


def _read_lines(path: FilePath, encoding: str) -> list[str]:
    if os.path.getsize(path) > MAX_BYTES:
        raise ValueError(
            f"{path} is larger than the limit of {MAX_BYTES / 1e9:g} GB. Use a memory-mapped array, or"
            " partial_fit."
        )
    if os.fspath(path).lower().endswith((".xlsx", ".xlsm", ".xls", ".ods", ".numbers")):
        raise ValueError(
            f"{path} is an Excel or other spreadsheet workbook. Save the sheet as CSV (UTF-8) first."
        )
    not_text = (
        f"{path} is not {encoding.removesuffix('-sig')} text. If it has another encoding, name it, as in"
        " --encoding cp1252 or --encoding utf-16 (encoding=...). If it is an Excel workbook, save the sheet"
        " as CSV."
    )
    try:
        with open(path, encoding=encoding) as file:
            lines = file.readlines(MAX_BYTES)
            if file.read(1):  # a pipe has no size to check beforehand
                raise ValueError(f"{path} is larger than the limit of {MAX_BYTES / 1e9:g} GB.")
    except UnicodeError:
        raise ValueError(not_text) from None
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    if any("\0" in line for line in lines):
        raise ValueError(not_text)
    return [lines[0].removeprefix("\ufeff"), *lines[1:]] if lines else []


def _split(lines: list[str], layout: Layout) -> list[Cells | Vector]:
    """Every column as text."""
    width = len(layout.names)
    cells: list[str] = []  # one flat list: millions of small ones would keep the garbage collector busy
    line_numbers = []
    for record in records(lines, layout.separator, layout.body_starts):
        cells += fitted(record, width)
        line_numbers.append(record.line)
    return [Cells(name, cells[j::width], line_numbers) for j, name in enumerate(layout.names)]


def _parse_plain(lines: list[str], layout: Layout, as_text: Collection[str]) -> list[Cells | Vector] | None:
    """Let numpy parse the columns that begin with plain numbers, several times faster than by way of text.

    Returns None if anything needs a closer look: quotes, gaps, blank or ragged rows, or possible codes.
    """
    body = lines[layout.body_starts :]
    starts = [
        None if name in as_text else _sure_numbers(cells, layout)
        for name, cells in zip(layout.names, layout.sample)
    ]
    dtypes = [np.dtype(object) if start is None else start.dtype for start in starts]
    if all(start is None for start in starts) or any('"' in line for line in body):
        return None
    try:
        rows = np.loadtxt(body, [("", d) for d in dtypes], delimiter=layout.separator, comments=None, ndmin=1)
    except ValueError:
        return None
    columns = [rows[field] for field in rows.dtype.names or ()]
    if len(rows) != len(body) or _may_hold_codes(
        body, [c for c in columns if c.dtype.kind == "i"], layout.separator
    ):
        return None
    line_numbers = range(layout.body_starts + 1, len(lines) + 1)
    return [
        Cells(name, c.tolist(), line_numbers) if c.dtype == object else c.copy()
        for name, c in zip(layout.names, columns)
    ]


def _may_hold_codes(body: list[str], integers: list[Vector], separator: str) -> bool:
    """Whether any of these integers may have been written with a leading zero, or is too long for a quantity."""
    if not integers:
        return False
    text = (separator + separator.join(body)).replace(" ", "")
    return bool(re.search(re.escape(separator) + r"0\d", text)) or any(
        column.max() >= 10**15 for column in integers
    )


def _sure_numbers(texts: Sequence[str], layout: Layout) -> Vector | None:
    """Plain numbers, unless every one with a point in it might be thousands in a semicolon file."""
    values = csv_cells.plain_numbers(texts, ())
    if values is not None and layout.separator == ";" and values.dtype.kind == "f":
        return (
            values
            if any("." in text and not csv_cells.EITHER_WAY.fullmatch(text) for text in texts)
            else None
        )
    return values


def _typed(
    columns: list[Cells | Vector],
    layout: Layout,
    as_text: Collection[str],
    decimal: str | None,
    na: Collection[str],
) -> list[Vector]:
    """Give each column that is still text its type."""
    done: dict[int, Vector] = {}
    written_numbers: dict[int, Cells] = {}  # these wait until the file's decimal mark is known
    for j, column in enumerate(columns):
        if not isinstance(column, Cells):
            done[j] = column
        elif column.name in as_text:
            done[j] = csv_cells.to_text(column.texts, na)
        elif not na and decimal != "," and (values := _sure_numbers(column.texts, layout)) is not None:
            done[j] = values
        elif csv_cells.holds_numbers(column, na):
            written_numbers[j] = column
        else:
            done[j] = csv_cells.to_text(column.texts, na)
    if written_numbers:
        has_points = any(c.dtype.kind == "f" and np.any(c > np.floor(c)) for c in done.values())
        decimal = decimal or csv_cells.decimal_mark(
            list(written_numbers.values()), layout.separator, has_points
        )
        done |= {j: csv_cells.to_numbers(cells, decimal, na) for j, cells in written_numbers.items()}
    return [done[j] for j in range(len(columns))]
