"""Find the table inside a CSV file: its separator and header, and any rows that are not data."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from .columns import Table, listed, repeated
from .csv_cells import is_word, looks_numeric, tidy

MAX_COLUMNS = 100_000
TOTAL = re.compile(r"((grand|column|overall) )?(totals?|sum|mean|average|summe|gesamt)\W*", re.IGNORECASE)


class Record(NamedTuple):
    line: int  # the line of the file on which it ends, from 1
    cells: list[str]


class Layout(NamedTuple):
    separator: str
    names: list[str]
    body_starts: int  # how many lines come before the data
    sample: list[list[str]]  # the first rows of data, by column, without stray spaces
    notes: list[str]


def records(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[Record]:
    """The rows from line `start` on that are not blank."""
    end = "\0"  # a line that comes out as a row of its own unless a quotation has swallowed it
    reader = csv.reader([*lines[start:], end], delimiter=separator, skipinitialspace=True)
    last = start
    try:
        for cells in reader:
            if start + reader.line_num > len(lines):
                if cells != [end]:
                    raise csv.Error("a quotation mark is never closed")
                return
            last = start + reader.line_num
            if any(map(str.strip, cells)):
                yield Record(last, cells)
    except csv.Error as error:
        raise ValueError(f"Line {last + 1} cannot be read: {error}. Check its quotation marks.") from None


def find_layout(
    lines: Sequence[str], separator: str | None, header: bool | None, na: Sequence[str]
) -> Layout:
    """Work out the layout from the first rows."""
    hint = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None  # Excel's way of naming the separator
    separator = separator or (hint[1] if hint else _separator(lines))
    head = _head(lines, separator, start=int(bool(hint)))
    if not head:
        raise ValueError("The file is empty. It needs a row of column names, and rows of data below.")
    width = _usual_width(head)
    first = next((i for i, row in enumerate(head) if not _is_title(row.cells, width)), 0)
    notes = [f"Skipped line {row.line} as a title: {listed(row.cells[:1])}." for row in head[:first]]
    top, body = head[first], head[first + (header is not False) :]
    if not body:
        raise ValueError("The file has column names but no rows of data.")
    width = max(width, _used(top.cells))
    sample = [[cell.strip() for cell in column] for column in zip(*(fitted(row, width) for row in body))]
    if header is False:
        return Layout(
            separator, [f"x{j}" for j in range(width)], head[first - 1].line if first else 0, sample, notes
        )

    names = [tidy(cell) for cell in fitted(top, width)]
    if header is None:
        _check_header(names, sample, top.line, na)
    if twice := repeated(filter(None, names)):
        raise ValueError(
            f"Duplicate column names on line {top.line}: {listed(twice)}. Give each column its own name."
        )
    _check_units(sample, body[0], na)
    return Layout(
        separator, [name or f"(column {j + 1})" for j, name in enumerate(names)], top.line, sample, notes
    )


def fitted(record: Record, width: int) -> list[str]:
    """A row's cells, less any trailing separators."""
    if len(record.cells) == width:
        return record.cells
    if len(record.cells) < width or _used(record.cells) > width:
        raise ValueError(
            f"Ragged rows: line {record.line} has {len(record.cells)} cells, but the table has {width}"
            " columns. Remove the line if it is a note, add any cells that it lacks, or quote text that"
            " holds the separator."
        )
    return record.cells[:width]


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


def _head(lines: Sequence[str], separator: str, start: int = 0) -> list[Record]:
    if max((line.count(separator) for line in lines[:20]), default=0) > MAX_COLUMNS:
        raise ValueError(
            f"The file has more than {MAX_COLUMNS:,} columns, which is the limit. Pass an array instead."
        )
    return list(islice(records(lines[:2000], separator, start), 50))


def _separator(lines: Sequence[str]) -> str:
    """The one that cuts most rows into the same number of cells. Ties go against the comma, which may be decimal."""
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines[:60]))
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
    over_numbers = [name for name, column in zip(names, sample) if _is_numeric(column, na)]
    is_numbers = any(map(looks_numeric, over_numbers)) and not any(is_word(name, na) for name in over_numbers)
    recurs = not over_numbers and all(name in column or not name for name, column in zip(names, sample))
    if is_numbers or recurs:
        raise ValueError(
            f"The file seems to have no header: line {line} ({listed(names, 4)}) looks like data. If it is,"
            " pass --no-header (header=False). If these really are the column names, pass --header"
            " (header=True)."
        )


def _check_units(sample: list[list[str]], first: Record, na: Sequence[str]) -> None:
    """Refuse a first row of words above columns of numbers."""
    tops = [column[0] for column in sample if len(column) > 2 and _is_numeric(column[1:], na)]
    words = [top for top in tops if is_word(top, na)]
    if len(words) > 1 and not any(map(looks_numeric, tops)):
        raise ValueError(
            f"Line {first.line} ({listed(words, 4)}) looks like a units row or a second header, "
            "since the rows below it hold numbers. Delete it, so that one row names the columns."
        )


def _is_numeric(texts: list[str], na: Sequence[str]) -> bool:
    return sum(map(looks_numeric, texts)) > 4 * sum(is_word(text, na) for text in texts)
