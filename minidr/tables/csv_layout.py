"""Find the table inside a CSV file: its separator and header, and any rows that are not data."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .cells import listed
from .columns import repeated
from .csv_cells import is_word, looks_numeric, tidy
from .csv_rows import Rows, find_rows

MAX_COLUMNS = 100_000


class Layout(NamedTuple):
    names: list[str]
    rows: Rows  # the rows of data
    sample: list[list[str]]  # the first of them, by column, without stray spaces
    notes: list[str]


def find_layout(lines: list[str], separator: str | None, header: bool | None, na: Sequence[str]) -> Layout:
    """Work out the layout from the first rows."""
    hint = re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0])  # Excel's way of naming the separator
    separator = separator or (hint[1] if hint else _separator(lines[:60]))
    if max(line.count(separator) for line in lines[:60]) > MAX_COLUMNS:
        raise ValueError(
            f"The file has more than {MAX_COLUMNS:,} columns, which is the limit. Pass an array instead."
        )
    rows = find_rows(lines, separator, start=int(bool(hint)))
    head = rows.part(0, 30).cells()
    if not head:
        raise ValueError("The file is empty. It needs a row of column names, and rows of data below.")
    width = _usual_width(head)
    first = next((i for i, cells in enumerate(head) if not _is_title(cells, width)), 0)
    notes = [f"Skipped line {rows.lines[i]} as a title: {listed(head[i][:1])}." for i in range(first)]
    start = first + (header is not False)
    if start == len(head):
        raise ValueError("The file has column names but no rows of data.")
    width = max(width, _used(head[first]))
    sample = [[cell.strip() for cell in column] for column in rows.part(start, 30).columns(width)]
    names = [f"x{j}" for j in range(width)]
    if header is not False:
        written = [tidy(cell) for (cell,) in rows.part(first, start).columns(width)]
        if header is None:
            _check_header(written, sample, rows.lines[first], na)
        names = [name or f"(column {j + 1})" for j, name in enumerate(written)]
        if twice := repeated(names):
            raise ValueError(
                f"Duplicate column names on line {rows.lines[first]}: {listed(twice)}. Give each column its"
                " own name."
            )
        _check_units(sample, rows.lines[start], na)
    return Layout(names, rows.part(start), sample, notes)


def _separator(lines: Sequence[str]) -> str:
    """The one that cuts most rows into the same number of cells. Ties go against the comma, which may be decimal."""
    unquoted = re.sub(r'"[^"]*"', "x", "\n".join(lines))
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


def _usual_width(head: list[list[str]]) -> int:
    """The width of the commonest shape of row, without the columns that only a trailing separator makes."""
    shapes = Counter(len(row) for row in head)
    usual = max(shapes, key=lambda size: (shapes[size], size))
    return max(_used(row) for row in head if len(row) == usual)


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
