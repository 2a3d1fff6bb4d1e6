"""Group a CSV file's lines into rows, and have `csv` and `np.loadtxt` cut the rows into cells."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..maths.notation import Vector

# Both libraries drop a cell's quotes, so "NA" is told from a bare NA by a character that no line can hold.
QUOTED_NA = "NA\r"
LEADING_ZERO = re.compile(r"0(?<![\d.]0)\d")


class Rows(NamedTuple):
    """Rows that are not blank, each still one string."""

    texts: list[str]
    lines: list[int]  # the line of the file on which each ends, from 1
    separator: str

    def part(self, start: int, stop: int | None = None) -> "Rows":
        return Rows(self.texts[start:stop], self.lines[start:stop], self.separator)

    def follows_gap(self, i: int) -> bool:
        """Whether a blank row lies between row i and the one before it."""
        return self.lines[i] - self.texts[i].count("\n") > self.lines[i - 1] + 1

    def cells(self) -> list[list[str]]:
        return list(csv.reader(self.texts, delimiter=self.separator))

    def columns(self, width: int) -> list[tuple[str, ...]]:
        """The cells by column, less any trailing separators."""
        rows = self.cells()
        for line, cells in zip(self.lines, rows):
            if len(cells) < width or "".join(cells[width:]).strip():
                raise ValueError(
                    f"Ragged rows: line {line} has {len(cells)} cells, but the table has {width} columns."
                    " Remove the line if it is a note, add any cells that it lacks, or quote text that holds"
                    " the separator. Lines above the header can be skipped (--skip-rows N; skip_rows=N)."
                )
        return list(zip(*rows))[:width]

    def typed_columns(self, types: list[str]) -> list[Vector]:
        """The same, faster, as arrays of the expected types. If any cell does not fit, they are all text."""
        if "int64" in types and any(map(LEADING_ZERO.search, self.texts)):  # 007 must not become 7
            types = ["object" if kind == "int64" else kind for kind in types]
        for attempt in (types, ["object"] * len(types)):
            with suppress(ValueError):
                return self._load(attempt)
        return [np.array(column, object) for column in self.columns(len(types))]  # the rows are uneven

    def _load(self, types: list[str]) -> list[Vector]:
        fields = [(str(j), kind) for j, kind in enumerate(types)]
        with warnings.catch_warnings(action="error"):  # numpy 1 only warns as it cuts 1.5 down to 1
            table = np.loadtxt(
                self.texts, fields, comments=None, delimiter=self.separator, quotechar='"', ndmin=1
            )
        return [table[name] for name, _ in fields]


def used(cells: list[str]) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    return next((j + 1 for j in reversed(range(len(cells))) if cells[j].strip()), 0)


def find_rows(lines: list[str], separator: str, start: int) -> Rows:
    """The rows from lines[start] on. Each is one line, unless a quoted cell runs on to the next."""
    between = re.escape(separator)
    blank = re.compile(rf'(?:\s|{between}|"\s*"(?!"))*+')
    after_space = "" if separator == " " else '|(?<= ")'
    stray_quote = re.compile(rf'"(?:(?<=[^"{between}]")[^"{between}]{after_space})')
    quoted_na = re.compile(rf'(?<![^{between}])"NA"(?![^{between}])')
    if separator in " \t":  # R's write.table writes a quotation mark inside a cell as \"
        lines = [re.sub(r'\\"(?!\t|$)', '""', line) if "\\" in line else line for line in lines]
    rows = Rows([], [], separator)
    while start < len(lines):
        text, stop = lines[start], start + 1
        if '"' in text:
            stop = _end_of_row(lines, start, separator)
            text = "\n".join(lines[start:stop])
            if stray_quote.search(text):
                text = _requoted(text, between)
            if '"NA"' in text:
                text = quoted_na.sub(f'"{QUOTED_NA}"', text)
        if text[:1].isalnum() or not blank.fullmatch(text):
            rows.texts.append(text)
            rows.lines.append(stop)
        start = stop
    return rows


def _end_of_row(lines: list[str], start: int, separator: str) -> int:
    """Where the next row starts, after a line with a quotation mark in it."""
    before_last_mark = lines[start].rpartition('"')[0][-1:]
    if before_last_mark not in ("", " ", '"', separator):  # so that mark leaves no quotation open
        return start + 1
    rest = chain((lines[i] for i in range(start, len(lines))), [""])
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
    next(reader)
    if start + reader.line_num > len(lines):
        raise ValueError(f"Line {start + 1} cannot be read: a quotation mark is never closed.")
    return start + reader.line_num


def _requoted(text: str, between: str) -> str:
    """Mend quoting that was typed by hand: spaces before the opening mark, and inner marks not doubled."""

    def mended(cell: re.Match[str]) -> str:
        inside, _, after = cell[1].rpartition('"')
        meant = inside.replace('""', '"') + after
        return '"' + meant.replace('"', '""') + '"'

    spaces = "" if between == r"\ " else " *"
    return re.sub(rf'(?<![^{between}]){spaces}"((?:[^"]++|"")*+"[^{between}]*)', mended, text)


@contextmanager
def cells_up_to(length: int) -> Iterator[None]:
    """Lift the limit that `csv` sets on the length of a cell, which the whole program shares."""
    usual = csv.field_size_limit(length)
    try:
        yield
    finally:
        csv.field_size_limit(usual)
