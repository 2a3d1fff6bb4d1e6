"""Find the table inside a CSV file: its separator, its width, its header and its rows of data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from . import csv_trimmings as trimmings
from .csv_cells import CODE, is_word, looks_numeric, tidy
from .csv_header import column_names, count_import_rows, refuse_second_header
from .csv_rows import Rows, find_rows, used

MAX_COLUMNS = 100_000
HEAD = 30  # the rows from which the layout is judged


class Layout(NamedTuple):
    names: list[str]
    rows: Rows  # the rows of data
    sample: list[list[str]]  # the first of them, by column, without stray spaces
    notes: list[str]


def find_layout(
    lines: list[str], separator: str | None, header: bool | None, skip_rows: int | None, na: Sequence[str]
) -> Layout:
    """Take off what lies above and below the table, with a note of each thing, and name the columns."""
    start = skip_rows or 0
    notes = [f"Skipped the first {start:,} line(s), as asked."] if start else []
    hint = re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0])  # Excel's way of naming the separator
    if hint:
        separator, start = separator or hint[1], max(start, 1)
    below_comments = trimmings.end_of_comments(lines, start) if skip_rows is None else start
    top_lines = lines[below_comments : below_comments + 2 * HEAD]
    separator = separator or _separator(top_lines)
    if any(line.count(separator) > MAX_COLUMNS for line in top_lines):
        raise ValueError(
            f"The file has more than {MAX_COLUMNS:,} columns, which is the limit. Pass an array instead."
        )
    rows = _with_triangle_filled(find_rows(lines, separator, below_comments))
    if not rows.texts:
        raise ValueError("The file is empty. It needs a row of column names, and rows of data below.")
    width = _usual_width(rows.part(0, HEAD).cells())
    rows = trimmings.settle_comments(lines[start:below_comments], start, rows, width, header, notes)

    first = trimmings.count_titles(rows.part(0, HEAD), width, header) if skip_rows is None else 0
    notes += trimmings.skipped(rows.part(0, first), "a title")
    rows = rows.part(first)
    (top,) = rows.part(0, 1).cells()
    if header is not False and trimmings.lacks_row_heading(rows.part(0, HEAD), width):
        notes.append("The header is one name short, so the first column is taken to name the rows.")
        top = ["", *top]
    elif header is not False:
        top = [cell for (cell,) in rows.part(0, 1).columns(max(width, used(top)))]
    width = max(width, used(top))
    header_line = rows.lines[0]
    if header is not False:
        extra = count_import_rows(rows.part(1, 4))
        notes += trimmings.skipped(rows.part(1, 1 + extra), "the rest of a Qualtrics header")
        rows = trimmings.without_flags(rows.part(1 + extra), top[0], notes)
    if not rows.texts:
        raise ValueError("The file has column names but no rows of data.")
    rows = trimmings.without_footer(rows, width, notes)
    if width > 1 and (n_empty := lines[rows.lines[0] : rows.lines[-1]].count(separator * (width - 1))):
        notes.append(f"Skipped {n_empty:,} row(s) in which every cell is empty.")

    sample = [[cell.strip() for cell in column] for column in rows.part(0, HEAD - 1).columns(width)]
    if header is False:
        return Layout([f"x{j}" for j in range(width)], rows, sample, notes)
    names = column_names(list(map(tidy, top)), sample, header_line, na, is_sure=bool(header))
    refuse_second_header(names, sample, rows.lines[0], na)
    return Layout(names, rows, sample, notes)


def _separator(lines: Sequence[str]) -> str:
    """The one that cuts most rows into the same number of cells. Ties go against the comma, which may be decimal."""
    unquoted = re.sub(r'("[^"]*")+', '"', "\n".join(lines).replace('\\"', '""'))  # one mark for each cell
    rows = [row for row in unquoted.split("\n") if row.strip(" \t;,|")]

    def agreement(separator: str) -> int:
        counts = Counter(row.rstrip().count(separator) for row in rows if separator in row)
        steady = max(counts.values(), default=0)
        return counts.total() + steady if counts.total() > len(rows) / 2 or steady > 1 else 0

    if re.match(r'"( ")+\n|"\n" \S+$', "\n".join(rows[:2])):  # as R's write.table quotes its names
        return " "
    best = max("\t;,|", key=agreement)
    if agreement(best):
        return best
    return " " if _are_spaced_numbers([row.split(" ") for row in rows]) else ","


def _are_spaced_numbers(rows: list[list[str]]) -> bool:
    """Whether these are columns of numbers, and not one column of names, dates or addresses."""
    if len(rows) < 3 or len(rows[0]) < 2:
        return False
    if {len(cells) - len(rows[0]) for cells in rows[1:]} not in ({0}, {1}):
        return False
    columns = [set(column) - {"NA"} for column in zip(*rows[1:])]
    is_numeric = [all(looks_numeric(c) and not CODE.fullmatch(c) for c in column) for column in columns]
    has_decimals = any("." in cell for column in compress(columns, is_numeric) for cell in column)
    return all(is_numeric) or sum(is_numeric[1:]) > 1 or has_decimals


def _usual_width(head: list[list[str]]) -> int:
    """The width of the commonest shape of row, without the columns that only a trailing separator makes."""
    shapes = Counter(map(len, head))
    shapes.update(len(cells) for cells in head if any(map(looks_numeric, cells[1:])))  # these count twice
    usual = max(shapes, key=lambda size: (shapes[size], size))
    return max(used(cells) for cells in head if len(cells) == usual)


def _with_triangle_filled(rows: Rows) -> Rows:
    """Add the empty cells that a published matrix leaves out, where each row stops at the diagonal."""
    sizes = [len(cells) for cells in rows.part(0, HEAD).cells()]
    starts = (i for i, size in enumerate(sizes) if size <= 3 and sizes[i + 1 : i + 3] == [size + 1, size + 2])
    for start in starts:
        steps = rows.part(start, start + MAX_COLUMNS).cells()
        height = next((i for i, cells in enumerate(steps) if len(cells) != sizes[start] + i), len(steps))
        width = max(sizes[start] + height - 1, sizes[start - 1] if start else 0)
        is_numbers = not any(is_word(cells[used(cells) - 1].strip()) for cells in steps[1:height])
        if is_numbers and height >= width - 2:
            for i in range(height):
                rows.texts[start + i] += rows.separator * (width - len(steps[i]))
            break
    return rows
