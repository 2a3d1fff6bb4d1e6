"""Read a CSV file as people save it: the right table, or a message that says what is in the way."""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from typing import Literal

import numpy as np

from ..maths.notation import Vector
from . import csv_cells
from .cells import listed
from .columns import Table
from .csv_cells import Cells
from .csv_layout import Layout, find_layout
from .csv_rows import Rows, cells_up_to
from .files import FilePath
from .totals import ends_in_totals, names_a_total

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
    if decimal not in (".", ",", None) or (
        separator is not None and len(separator.encode().strip(b'"\n')) != 1
    ):
        raise ValueError('The decimal mark must be "." or ",", and the separator one ASCII character.')
    na = [na] if isinstance(na, str) else [str(value) for value in na]
    with cells_up_to(MAX_BYTES):
        layout = find_layout(_read_lines(path, encoding), separator, header, na)
        last_row = [cell.strip() for cell in layout.rows.part(-1).cells()[0]]
        above = layout.sample[0][:-1]
        if names_a_total(last_row[0]) and above and all(map(csv_cells.looks_numeric, above)):
            raise _totals_error(last_row)  # before its label is mistaken for a stray word
        table = _typed(layout, _text_columns(text, layout.names), decimal, na)
    if ends_in_totals(table):
        raise _totals_error(last_row)
    if notes is not None:
        notes += layout.notes
    return table


def _read_lines(path: FilePath, encoding: str) -> list[str]:
    too_large = (
        f"{path} is larger than the limit of {MAX_BYTES / 1e9:g} GB. Use a memory-mapped array, or"
        " partial_fit."
    )
    if os.path.getsize(path) > MAX_BYTES:
        raise ValueError(too_large)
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
            content = file.read(os.path.getsize(path) or MAX_BYTES + 1)  # a pipe has no size to check first
    except UnicodeError:
        raise ValueError(not_text) from None
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    if "\0" in content:
        raise ValueError(not_text)
    if len(content) > MAX_BYTES:
        raise ValueError(too_large)
    return content.removeprefix("\ufeff").split("\n")


def _text_columns(text: Collection[str] | Callable[[str], bool], names: list[str]) -> set[str]:
    if callable(text):
        return set(filter(text, names))
    wanted = {text} if isinstance(text, str) else set(text)
    if unknown := wanted - set(names):
        raise ValueError(
            f"There is no column {listed(unknown)} to read as text. There are {listed(names, 12)}."
        )
    return wanted


def _totals_error(last_row: list[str]) -> ValueError:
    return ValueError(
        f"The last row ({listed(last_row, 3)}) looks like a totals row, not an observation. "
        "Delete it, or if it is data, move it higher up."
    )


def _typed(layout: Layout, as_text: Collection[str], decimal: str | None, na: Collection[str]) -> Table:
    """Each column as numbers or as text. Only those with something unusual in them are judged cell by cell."""
    names, rows = layout.names, layout.rows
    samples = {
        name: sample
        for name, sample in zip(names, layout.sample)
        if name not in as_text and not csv_cells.is_word(sample[0], na)
    }
    usual_mark = "" if rows.separator == ";" else "."
    mark = decimal or csv_cells.sure_mark(list(samples.values())) or usual_mark
    table, texts = _read_columns(layout, samples, mark, na)

    written_numbers = []  # these wait until the file's decimal mark is known
    for name in filter(texts.__contains__, names):
        cells = Cells(name, texts[name], rows.lines)
        if name not in as_text and csv_cells.holds_numbers(cells, na):
            written_numbers.append(cells)
        else:
            table[name] = csv_cells.to_text(cells.texts, na)
    if written_numbers and decimal is None:
        has_points = any(c.dtype.kind == "f" and np.any(c > np.floor(c)) for c in table.values())
        mark = "," if mark == "," else csv_cells.decimal_mark(written_numbers, rows.separator, has_points)
    table |= {cells.name: csv_cells.to_numbers(cells, mark, na) for cells in written_numbers}
    return {name: table[name] for name in names}


def _read_columns(
    layout: Layout, samples: dict[str, list[str]], mark: str, na: Collection[str]
) -> tuple[Table, dict[str, list[str]]]:
    """Those columns with a sample that hold plain numbers all the way down, and the cells of all the others."""
    types = {name: _expected_type(sample, mark, na) for name, sample in samples.items()}
    numbers: dict[str, list[Vector]] = {name: [] for name in samples}
    texts: dict[str, list[str]] = {name: [] for name in layout.names if name not in samples}
    for name, cells in _pieces(layout.rows, layout.names, types):
        if name in texts:
            texts[name] += map(sys.intern, cells)  # labels repeat, so each is kept once
        elif name in numbers:
            values = csv_cells.plain_numbers(cells, mark, na) if cells.dtype == object else cells.copy()
            if values is None or (values.dtype.kind == "i" and np.abs(values, dtype=float).max() >= 1e15):
                del numbers[name]
            else:
                numbers[name].append(values)

    if unusual := samples.keys() - numbers.keys():  # read these again, as text
        texts |= {name: [] for name in unusual}
        for name, cells in _pieces(layout.rows, layout.names, {}):
            if name in unusual:
                texts[name] += map(sys.intern, cells)
    return {name: np.concatenate(numbers.pop(name)) for name in list(numbers)}, texts


def _expected_type(sample: list[str], mark: str, na: Collection[str]) -> str:
    """What `np.loadtxt` may make of a column. It knows nothing of gaps, decimal commas or codes for missing."""
    values = csv_cells.plain_numbers(sample, mark, na)
    if values is None or np.isnan(values).any() or any(map(csv_cells.looks_numeric, na)):
        return "object"
    return "object" if values.dtype.kind == "f" and mark != "." else values.dtype.name


def _pieces(rows: Rows, names: list[str], types: dict[str, str]) -> Iterator[tuple[str, Vector]]:
    """Each column's name and cells, a block of rows at a time, so that few cells are strings at once."""
    expected = [types.get(name, "object") for name in names]
    height = max(64, 2**16 // len(names))
    for start in range(0, len(rows.texts), height):
        yield from zip(names, rows.part(start, start + height).typed_columns(expected))
