"""Group a CSV file's lines into rows that `np.loadtxt` can cut into cells."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..cells import listed
from ..spelling import GAP_WORDS

HEAD = 30  # the rows from which the layout is judged
# loadtxt drops a cell's quotes, so "NA" is told from a bare NA by a character that no line can hold.
WAS_QUOTED = "\r"


class Row(NamedTuple):
    line: int  # where it starts in the file, from 1
    cells: list[str]  # without stray spaces
    used: int  # how many cells it has, not counting empty ones at its end
    is_sentence: bool  # it is one cell, or was cut only at the commas of a sentence


class Sheet:
    """The text of each row that is not blank, by line, and a note of whatever has been left out."""

    def __init__(self, lines: list[str], separator: str, start: int) -> None:
        self.separator = separator
        self.load = partial(
            np.loadtxt, delimiter=separator, quotechar='"', comments=None, ndmin=1, encoding=None
        )
        self.texts: dict[int, str] = {}
        self.blanks: dict[int, str] = {}
        self.notes: list[str] = []
        between = re.escape(separator)
        spaces = "" if separator == " " else " *"
        self._blank = re.compile(rf'(?:\s|{between}|"\s*"(?!"))*+')
        self._quoted = re.compile(rf'(?<![^{between}]){spaces}"((?:[^"]++|"")*+)("[^{between}]*)?')
        simply_quoted = re.compile(
            rf'(?:[^"]*+(?<![^{between}])"(?!(?:NA|nan|NaN)")[^"]*+"(?![^{between}]))*+[^"]*+'
        )
        # R's write.table writes a quotation mark inside a cell as \". Elsewhere, a backslash is ordinary.
        as_in_csv, as_in_r = (
            re.compile(rf'(?:(?:"(?:{mark}|[^"])*+"|[^"{between}]*+)(?:{between}|$))*+')
            for mark in ('""', r'\\"')
        )
        numbered = enumerate(lines[start:], start + 1)
        for line, text in numbered:
            if '\\"' in text and as_in_r.fullmatch(text) and not as_in_csv.fullmatch(text):
                text = text.replace('\\"', '""')
            if '"' in text and not simply_quoted.fullmatch(text):
                text = self._quoted.sub(_mended, self._whole_row(line, text, numbered))
            if self._blank.fullmatch(text):
                self.blanks[line] = text
            else:
                self.texts[line] = text

    def _whole_row(self, line: int, text: str, following: Iterator[tuple[int, str]]) -> str:
        """A line, with those that a quoted cell runs on to."""
        parts = [text]
        while not all(closing for _, closing in self._quoted.findall(text)):
            if (below := next(following, None)) is None:
                raise ValueError(f"Line {line} cannot be read: a quotation mark is never closed.")
            parts.append(below[1])
            text = '"' + below[1]
        return "\n".join(parts)

    def row(self, line: int) -> Row:
        text = self.texts[line]
        written = self.load([text], object) if '"' in text else text.split(self.separator)
        cells = list(map(str.strip, written))
        used = next((j + 1 for j in reversed(range(len(cells))) if cells[j]), 0)
        return Row(line, cells, used, all(cell.startswith(" ") for cell in written[1:used] if cell))

    def head(self, count: int = HEAD) -> list[Row]:
        return [self.row(line) for line in islice(self.texts, count)]

    def skip(self, lines: list[int], kind: str) -> None:
        if lines:
            texts = [self.texts.pop(line).strip(self.separator + '"') for line in lines]
            where = (
                f"{len(lines):,} lines, from {lines[0]} to {lines[-1]}," if lines[1:] else f"line {lines[0]}"
            )
            self.notes.append(f"Skipped {where} as {kind}: {listed(texts, 3)}.")

    def even_out(self, lines: Iterable[int], width: int) -> None:
        """Take off any trailing separators, and refuse a row that still has not `width` cells."""
        for line in lines:
            text = self.texts[line]
            size = (self._quoted.sub("", text) if '"' in text else text).count(self.separator) + 1
            if size != width:
                self.texts[line] = kept = text.rsplit(self.separator, size - width)[0]
                if size < width or not self._blank.fullmatch(text, len(kept)):
                    raise ValueError(
                        f"Ragged rows: line {line} has {size} cells, but the table has {width} columns."
                        " Remove the line if it is a note, add any cells that it lacks, or quote text that"
                        " holds the separator. Lines above the header can be skipped (--skip-rows N;"
                        " skip_rows=N)."
                    )


def _mended(cell: re.Match[str]) -> str:
    """A quoted cell as it should be, though typed with spaces before it or with inner marks not doubled."""
    inside, _, after = (cell[1] + cell[2]).rpartition('"')
    meant = inside.replace('""', '"') + after
    return f'"{meant}{WAS_QUOTED}"' if meant in GAP_WORDS else '"' + meant.replace('"', '""') + '"'
