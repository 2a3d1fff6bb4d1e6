"""Find the table inside a CSV file: its separator and header, and any rows that are not data."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..maths.notation import Vector
from .cells import listed
from .columns import Table, repeated
from .csv_cells import is_word, looks_numeric, tidy
from .csv_grid import Grid, Record

MAX_COLUMNS = 100_000
TOTAL = re.compile(r"((grand|column|overall) )?(totals?|sum|mean|average|summe|gesamt)\W*", re.IGNORECASE)


class Layout(NamedTuple):
    grid: Grid
    names: list[str]
    rows: Vector  # the grid's rows of data
    sample: list[list[str]]  # the first of them, by column, without stray spaces
    notes: list[str]


def find_layout(content: bytes, separator: str | None, header: bool | None, na: Sequence[str]) -> Layout:
    """Work out the layout from the first rows."""
    lines = [line.decode() for line in islice(io.BytesIO(content), 60)]
    hint = re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0])  # Excel's way of naming the separator
    separator = separator or (hint[1] if hint else _separator(lines))
    if max(line.count(separator) for line in lines) > MAX_COLUMNS:
        raise ValueError(
            f"The file has more than {MAX_COLUMNS:,} columns, which is the limit. Pass an array instead."
        )
    grid = Grid(content, separator)
    head = list(islice(grid.records(start=int(bool(hint))), 30))
    if not head:
        raise ValueError("The file is empty. It needs a row of column names, and rows of data below.")
    width = _usual_width(head)
    first = next((i for i, row in enumerate(head) if not _is_title(row.cells, width)), 0)
    notes = [
        f"Skipped line {grid.line(row.row)} as a title: {listed(row.cells[:1])}." for row in head[:first]
    ]
    top, body = head[first], head[first + (header is not False) :]
    if not body:
        raise ValueError("The file has column names but no rows of data.")
    width = max(width, _used(top.cells))
    sample = [[cell.strip() for cell in column] for column in zip(*(grid.fitted(row, width) for row in body))]
    names = [f"x{j}" for j in range(width)]
    if header is not False:
        written = [tidy(cell) for cell in grid.fitted(top, width)]
        if header is None:
            _check_header(written, sample, grid.line(top.row), na)
        names = [name or f"(column {j + 1})" for j, name in enumerate(written)]
        if twice := repeated(names):
            raise ValueError(
                f"Duplicate column names on line {grid.line(top.row)}: {listed(twice)}. Give each column its"
                " own name."
            )
        _check_units(sample, grid.line(body[0].row), na)
    return Layout(grid, names, grid.data_rows(body[0].row, width), sample, notes)


def check_totals(table: Table, last_row: list[str]) -> None:
    """Refuse a last row that sums up the others, and so would dominate any analysis."""
    numeric = [column for column in table.values() if column.dtype != object]
    labels = [column for column in table.values() if column.dtype == object]
    is_labelled = any(TOTAL.fullmatch(c[-1] or "") and c[-1] not in c[:-1] for c in labels)
    telling = [
        c
        for c in numeric
        if np.isfinite(c[-1]) and c[-1] != 0 and np.count_nonzero(np.isfinite(c) & (c != 0)) > 3
    ]
    sums = [bool(np.isclose(np.nansum(c[:-1]), c[-1], rtol=1e-4, atol=0)) for c in telling]
    if (numeric and is_labelled) or (sum(sums) >= 2 and np.mean(sums) > 0.5):
        raise totals_error(last_row)


def totals_error(last_row: list[str]) -> ValueError:
    return ValueError(
        f"The last row ({listed(last_row, 3)}) looks like a totals row, not an observation. "
        "Delete it, or if it is data, move it higher up."
    )


def _separator(lines: Sequence[str]) -> str:
    """The one that cuts most rows into the same number of cells. Ties go against the comma, which may be decimal."""
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines))
    rows = [row for row in unquoted.splitlines() if row.strip(" \t;,|")]

    def agreement(separator: str) -> int:
        counts = Counter(row.rstrip().count(separator) for row in rows if separator in row)
        steady = max(counts.values(), default=0)
        return counts.total() + steady if counts.total() > len(rows) / 2 or steady > 1 else 0

    best = max("\t;,|", key=agreement)
    return best if agreement(best) else ","


def _used(cells: list[str]) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    return next((j + 1 for j in reversed(range(len(cells))) if cells[j].strip()), 0)


def _usual_width(head: list[Record]) -> int:
    """The width of the commonest shape of row, without the columns that only a trailing separator makes."""
    shapes = Counter(len(row.cells) for row in head)
    usual = max(shapes, key=lambda size: (shapes[size], size))
    return max(_used(row.cells) for row in head if len(row.cells) == usual)


def _is_title(cells: list[str], width: int) -> bool:
    """A title, or a note above the header, is words that stop well short of the table's right edge."""
    is_short = _used(cells) <= width / 2 or (len(cells) < width - 1)
    return is_short and not all(looks_numeric(cell.strip()) for cell in cells if cell.strip())


def _check_header(names: list[str], sample: list[list[str]], line: int, na: Sequence[str]) -> None:
    """Refuse a first row that looks like the rows below it."""
    if not any(map(looks_numeric, names)) and any(
        name and name not in column for name, column in zip(names, sample)
    ):
        return
    over_numbers = [name for name, column in zip(names, sample) if _is_numeric(column, na)]
    is_numbers = any(map(looks_numeric, over_numbers)) and not any(is_word(name, na) for name in over_numbers)
    recurs = not over_numbers and all(name in column or not name for name, column in zip(names, sample))
    if is_numbers or recurs:
        raise ValueError(
            f"The file seems to have no header: line {line} ({listed(names, 4)}) looks like data. If it is,"
            " pass --no-header (header=False). If these really are the column names, pass --header"
            " (header=True)."
        )


def _check_units(sample: list[list[str]], line: int, na: Sequence[str]) -> None:
    """Refuse a first row of words above columns of numbers."""
    if sum(is_word(column[0], na) for column in sample) < 2:
        return
    tops = [column[0] for column in sample if len(column) > 2 and _is_numeric(column[1:], na)]
    words = [top for top in tops if is_word(top, na)]
    if len(words) > 1 and not any(map(looks_numeric, tops)):
        raise ValueError(
            f"Line {line} ({listed(words, 4)}) looks like a units row or a second header, "
            "since the rows below it hold numbers. Delete it, so that one row names the columns."
        )


def _is_numeric(texts: list[str], na: Sequence[str]) -> bool:
    return sum(map(looks_numeric, texts)) > 4 * sum(is_word(text, na) for text in texts)
