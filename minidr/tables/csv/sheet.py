"""Group a CSV file's lines into rows that `np.loadtxt` can split into cells."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..cells import counted, listed
from ..spelling import GAP_WORDS

HEAD = 30  # the layout is judged from this many rows
# loadtxt removes a cell's quotes. To tell "NA" from NA, we add a character that no line can contain.
WAS_QUOTED = "\r"


class Row(NamedTuple):
    line: int  # where it starts in the file, counting from 1
    cells: list[str]  # without surrounding spaces
    size: int  # the number of cells
    used: int  # the number of cells, not counting empty ones at the end
    is_sentence: bool  # whether it is one cell, or was split only at the commas of a sentence
    follows_blank: bool


class Sheet:
    """The text of each row, by its line number. Blank rows are kept apart, and skipped rows get a note."""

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
        numbered = enumerate(_without_escapes(lines[start:], between), start + 1)
        for line, text in numbered:
            if '"' in text and not simply_quoted.fullmatch(text):
                text = self._quoted.sub(_mended, self._whole_row(line, text, numbered))
            if self._blank.fullmatch(text):
                self.blanks[line] = text
            else:
                self.texts[line] = text

    def _whole_row(self, line: int, text: str, following: Iterator[tuple[int, str]]) -> str:
        """A line, joined with the following lines if a quoted cell continues on them."""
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
        is_sentence = all(cell.startswith(" ") for cell in written[1:used] if cell)
        return Row(line, cells, len(cells), used, is_sentence, line - 1 in self.blanks)

    def head(self, count: int = HEAD) -> list[Row]:
        return [self.row(line) for line in islice(self.texts, count)]

    def skip(self, lines: list[int], kind: str) -> None:
        if lines:
            texts = [self.texts.pop(line).strip(self.separator + '"') for line in lines]
            self.notes.append(
                f"Skipped {counted(len(lines), 'line')} as {kind}, starting at line {lines[0]}: {listed(texts, 3)}."
            )

    def even_out(self, lines: Iterable[int], width: int) -> None:
        """Remove trailing separators. It is an error if a row then does not have `width` cells."""
        for line in lines:
            text = self.texts[line]
            size = (self._quoted.sub("", text) if '"' in text else text).count(self.separator) + 1
            if size != width:
                self.texts[line] = kept = text.rsplit(self.separator, size - width)[0]
                if size < width or not self._blank.fullmatch(text, len(kept)):
                    raise ValueError(
                        f"Ragged rows: line {line} has {size} cells, but the table has {width} columns."
                        " Remove the line if it is a note, add any missing cells, or quote text that"
                        " contains the separator. Lines above the header can be skipped (--skip-rows N;"
                        " skip_rows=N)."
                    )


def _mended(cell: re.Match[str]) -> str:
    """Repair a quoted cell that has spaces before it, or inner quotation marks that are not doubled."""
    inside, _, after = (cell[1] + cell[2]).rpartition('"')
    meant = inside.replace('""', '"') + after
    return f'"{meant}{WAS_QUOTED}"' if meant in GAP_WORDS else '"' + meant.replace('"', '""') + '"'


def _without_escapes(lines: list[str], between: str) -> list[str]:
    """Where R's write.table has put a backslash before a quotation mark, double the mark instead, as CSV does.

    If the file is valid CSV already, then a backslash is an ordinary character.
    """
    if not any("\\" in line for line in lines):
        return lines
    content = "\n".join(lines)
    if re.fullmatch(rf'(?:(?:"(?:""|[^"])*+"|[^"{between}\n]*+)(?:[{between}\n]|\Z))*+', content):
        return lines
    cell = rf'(?<![^{between}\n])"((?:\\"|[^"])*)"(?![^{between}\n])'
    return re.sub(cell, lambda found: '"' + found[1].replace('\\"', '""') + '"', content).split("\n")
