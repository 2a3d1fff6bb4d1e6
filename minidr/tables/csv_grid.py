"""Find where each cell and each row of a CSV file lies, without making a string of any cell yet."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ..maths.large.blocks import in_threads
from ..maths.notation import Vector

CHUNK = 2**19  # bytes searched at a time, so that the search stays in the processor's cache


class Record(NamedTuple):
    row: int  # its place among the grid's rows, blank ones included
    cells: list[str]


class Grid:
    """Cell c lies between the bytes edges[c] and edges[c + 1]. Row r has the cells firsts[r] to firsts[r + 1]."""

    def __init__(self, content: bytes, separator: str) -> None:
        """`content` is UTF-8, and every line of it ends in a newline."""
        self.content, self.separator = content, separator
        self.bytes = np.frombuffer(content, np.uint8)

        def search(start: int) -> tuple[Vector, Vector]:
            chunk = self.bytes[start : start + CHUNK]
            found = np.flatnonzero((chunk == ord(separator)) | (chunk == ord("\n")))
            return found.astype(np.int32) + start, chunk.take(found) == ord("\n")

        before_the_file = np.array([-1], np.int32), np.array([True])
        self.edges, ends_row = map(
            np.concatenate, zip(before_the_file, *in_threads(search, range(0, len(content), CHUNK)))
        )
        if b'"' in content:
            is_outside = np.searchsorted(self._quotations(), self.edges) % 2 == 0
            self.edges, ends_row = self.edges[is_outside], ends_row[is_outside]
        self.firsts = np.flatnonzero(ends_row)

    def _quotations(self) -> Vector:
        """Where each opens and closes, in turn. A mark opens one only at the start of a cell."""
        marks = np.flatnonzero(self.bytes == ord('"'))
        # Usually they all do, or else are doubled inside one, and then the marks simply alternate.
        if (
            len(marks) % 2 == 0
            and np.isin(self.bytes[marks[::2] - 1], list(f'{self.separator}\n"'.encode())).all()
        ):
            return marks.astype(np.int32)
        bounds = []
        for found in re.finditer(
            b'[%b\n] *(")[^"]*(?:""[^"]*)*("?)' % re.escape(self.separator.encode()), b"\n" + self.content
        ):
            if not found[2]:
                line = self.content.count(b"\n", 0, found.start(1)) + 1
                raise ValueError(f"Line {line} cannot be read: a quotation mark is never closed.")
            bounds += [found.start(1) - 1, found.start(2) - 1]
        return np.array(bounds, np.int32)

    def line(self, row: int) -> int:
        """The line of the file on which a row ends, from 1."""
        return self.content.count(b"\n", 0, self.edges[self.firsts[row + 1]]) + 1

    def texts(self, cells: Vector) -> list[str]:
        """These cells' text, without their quotation marks."""
        starts, ends, content = self.edges[cells] + 1, self.edges[cells + 1], self.content
        text_of = cache(lambda cell: _unquoted(cell.decode()))  # labels repeat, so each is decoded once
        return [text_of(content[start:end]) for start, end in zip(starts.tolist(), ends.tolist())]

    def record(self, row: int) -> Record:
        return Record(row, self.texts(np.arange(self.firsts[row], self.firsts[row + 1])))

    def records(self, start: int) -> Iterator[Record]:
        """The rows from `start` on that are not blank."""
        return (
            record for record in map(self.record, range(start, len(self.firsts) - 1)) if not _is_blank(record)
        )

    def fitted(self, record: Record, width: int) -> list[str]:
        """A row's cells, less any trailing separators."""
        if len(record.cells) < width or any(map(str.strip, record.cells[width:])):
            raise ValueError(
                f"Ragged rows: line {self.line(record.row)} has {len(record.cells)} cells, but the table has"
                f" {width} columns. Remove the line if it is a note, add any cells that it lacks, or quote"
                " text that holds the separator."
            )
        return record.cells[:width]

    def data_rows(self, start: int, width: int) -> Vector:
        """The rows from `start` on that are not blank, having checked that each has `width` cells."""
        rows = np.arange(start, len(self.firsts) - 1)
        first, after = self.firsts[rows], self.firsts[rows + 1]
        begins, ends, spare = self.edges[first] + 1, self.edges[after], after - first - width
        is_filled = ends - begins >= after - first  # it has more than its separators
        # Only a few rows need a closer look: those of another width, and those that might be all spaces.
        is_even = (spare >= 0) & (ends - self.edges[np.minimum(first + width, after)] == spare)
        filler = f'{self.separator} \t"\u00a0'.encode()
        for r in np.flatnonzero(is_filled & (~is_even | np.isin(self.bytes[begins], list(filler)))).tolist():
            if not is_even[r] or not self.content[begins[r] : ends[r]].strip(filler):
                is_filled[r] = not _is_blank(record := self.record(start + r))
                if is_filled[r]:
                    self.fitted(record, width)
        return rows[is_filled]


def _is_blank(record: Record) -> bool:
    return not any(map(str.strip, record.cells))


def _unquoted(cell: str) -> str:
    if not (quoted := cell.lstrip(" ")).startswith('"'):
        return cell
    inside, _, after = quoted[1:].rpartition('"')
    return inside.replace('""', '"') + after
