"""Read a CSV file as people save it: the right table, or a message that says what is in the way."""

import os
from collections.abc import Callable, Collection
from typing import Literal

import numpy as np

from ..maths.large.blocks import blocks, in_threads
from ..maths.notation import Vector
from . import csv_cells, decimals
from .cells import listed
from .columns import Table
from .csv_cells import Cells
from .csv_grid import Grid
from .csv_layout import TOTAL, Layout, check_totals, find_layout, totals_error
from .decimals import Decimals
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
    if decimal not in (".", ",", None) or (
        separator is not None and len(separator.encode().strip(b'"\n')) != 1
    ):
        raise ValueError('The decimal mark must be "." or ",", and the separator one ASCII character.')
    na = [na] if isinstance(na, str) else [str(value) for value in na]
    layout = find_layout(_read_as_utf8(path, encoding), separator, header, na)
    as_text = (
        set(filter(text, layout.names)) if callable(text) else {text} if isinstance(text, str) else set(text)
    )
    if unknown := as_text - set(layout.names):
        raise ValueError(
            f"There is no column {listed(unknown)} to read as text. There are {listed(layout.names, 12)}."
        )
    last_row = [cell.strip() for cell in layout.grid.record(layout.rows[-1]).cells]
    if TOTAL.fullmatch(last_row[0]) and all(map(csv_cells.looks_numeric, layout.sample[0][:-1] or ["x"])):
        raise totals_error(last_row)  # before its label is mistaken for a stray word
    table = _typed(layout, as_text, decimal, na)
    check_totals(table, last_row)
    if notes is not None:
        notes += layout.notes
    return table


def _read_as_utf8(path: FilePath, encoding: str) -> bytes:
    """The file, with a plain newline at the end of every line."""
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
    with open(path, "rb") as file:
        content = file.read(os.path.getsize(path) or MAX_BYTES + 1)  # a pipe has no size to check beforehand
    try:
        if not (encoding == "utf-8-sig" and content.isascii()):
            content = content.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError:
        raise ValueError(not_text) from None
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    if b"\0" in content or len(content) > MAX_BYTES:
        raise ValueError(not_text if b"\0" in content else too_large)
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content if content.endswith(b"\n") else content + b"\n"


def _typed(layout: Layout, as_text: Collection[str], decimal: str | None, na: Collection[str]) -> Table:
    """Each column as numbers or as text. Only those with something unusual in them are read cell by cell."""
    grid, firsts = layout.grid, layout.grid.firsts[layout.rows]
    starts_plain = [
        j
        for j, name in enumerate(layout.names)
        if name not in as_text and not csv_cells.is_word(layout.sample[j][0], na)
    ]
    mark = (
        decimal
        or csv_cells.sure_mark([layout.sample[j] for j in starts_plain])
        or "." * (grid.separator != ";")
    )
    found = dict(zip(starts_plain, map(Decimals, *_parse(grid, firsts, starts_plain, mark))))
    table: Table = {}
    written_numbers = []  # these wait until the file's decimal mark is known
    for j, name in enumerate(layout.names):
        if j in found and (numbers := _completed(found[j], grid, firsts + j, mark, na)) is not None:
            table[name] = numbers
            continue
        cells = Cells(name, grid.texts(firsts + j), lambda i: grid.line(layout.rows[i]))
        if name not in as_text and csv_cells.holds_numbers(cells, na):
            written_numbers.append(cells)
        else:
            table[name] = csv_cells.to_text(cells.texts, na)
    if written_numbers:
        has_points = any(c.dtype.kind == "f" and np.any(c > np.floor(c)) for c in table.values())
        decimal = decimal or (
            "," if mark == "," else csv_cells.decimal_mark(written_numbers, grid.separator, has_points)
        )
        table |= {cells.name: csv_cells.to_numbers(cells, decimal, na) for cells in written_numbers}
    return {name: table[name] for name in layout.names}


def _parse(grid: Grid, firsts: Vector, columns: list[int], mark: str) -> Decimals:
    """The plain numbers in these columns, (columns, rows)."""
    shape = len(columns), len(firsts)
    found = Decimals(np.empty(shape), np.empty(shape, bool), np.empty(shape, bool))

    def parse_block(rows: slice) -> None:
        cells = (np.array(columns)[:, None] + firsts[rows]).ravel()
        parts = decimals.parse(
            grid.bytes, grid.edges.take(cells) + 1, grid.edges[1:].take(cells), mark or "\0"
        )
        for whole, part in zip(found, parts):
            whole[:, rows] = part.reshape(len(columns), -1)

    in_threads(parse_block, list(blocks(len(firsts), len(columns), cells=2**15)) if columns else [])
    return found


def _completed(found: Decimals, grid: Grid, cells: Vector, mark: str, na: Collection[str]) -> Vector | None:
    """A column, if `float` can read the few cells that were not plain, such as NA and 1e-07. Otherwise None."""
    values, is_plain, has_mark = found
    for code in filter(csv_cells.NUMBER.fullmatch, na):
        is_plain &= values != float(code.replace(",", ".").replace("−", "-"))
    is_whole = not has_mark.any()
    if len(others := np.flatnonzero(~is_plain)):
        texts = grid.texts(cells[others])
        rest = csv_cells.python_numbers(texts, na)
        if rest is None or (mark != "." and any("." in text for text in texts)):
            return None
        values[others], is_whole = rest, is_whole and rest.dtype.kind == "i"
    return values.astype(np.int64) if is_whole and not np.isnan(values).any() else values
