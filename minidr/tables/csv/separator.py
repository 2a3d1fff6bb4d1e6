"""Find the character that separates a file's cells, and remove the spaces that only line up its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise

from ..spelling import CODE, mostly_numbers

EXTRA_SPACE = re.compile(
    r'("[^"]*")| (?= )'
)  # a space before another. A quoted cell is matched so as to keep it


def find_separator(lines: Sequence[str]) -> str:
    """The one that cuts most rows into equally many cells. The comma loses a tie, since it may be a decimal mark."""
    unquoted = re.sub(r'("[^"]*")+', '"', "\n".join(lines))  # each quoted cell becomes one quotation mark
    rows = [row for row in unquoted.split("\n") if row.strip(" \t;,|")]

    def agreement(separator: str) -> int:
        counts = Counter(row.rstrip().count(separator) for row in rows if separator in row)
        steady = max(counts.values(), default=0)
        return counts.total() + steady if counts.total() > len(rows) / 2 or steady > 1 else 0

    if re.match(r'"( ")+\n|"\n" \S+$', "\n".join(rows[:2])):  # the quoted header of R's write.table
        return " "
    best = max("\t;,|", key=agreement)
    if _is_printed(lines) and best not in lines[0]:
        return " "
    if agreement(best):
        return best
    rows = [row for row in rows if row[0] != "#"]
    is_padded = sum(bool(re.search(r"\S  +-?\d", row)) for row in rows) > len(rows) / 2
    is_spaced = any(_are_numbers([row.split(gap) for row in rows]) for gap in (None, " "))
    return " " if is_padded or is_spaced else ","


def _are_numbers(rows: list[list[str]]) -> bool:
    """Whether these are columns of numbers, and not the words in one column of names, dates or addresses."""
    if len(rows) < 3 or len(rows[0]) < 2 or {len(row) - len(rows[0]) for row in rows[1:]} not in ({0}, {1}):
        return False
    columns = list(zip(*rows[1:]))
    is_numeric = [mostly_numbers(column) and not any(map(CODE.fullmatch, column)) for column in columns]
    has_decimals = any("." in "".join(column) for column in compress(columns, is_numeric))
    return all(is_numeric) or sum(is_numeric[1:]) > 1 or has_decimals


def _is_printed(lines: Sequence[str]) -> bool:
    """Whether this is a table as R or pandas prints it: equally long lines, with a blank above the row names."""
    return bool(re.match(r"  +\S.*\n\S", "\n".join(lines[:2]))) and len(set(map(len, lines[:3]))) == 1


def without_padding(lines: list[str], first: int) -> tuple[list[str], str]:
    """Rewrite lines that are lined up with spaces, so that one separator stands between cells. Return it too.

    The table starts at `lines[first]`.
    """
    if is_printed := _is_printed(lines[first:]):
        lines = [line.replace(" <NA>", "   NA") for line in lines]  # R prints missing text as <NA>
    table = lines[first:]
    sizes = {len(line.split()) for line in table[1:60] if line.strip() and line[0] != "#"}
    if is_printed and sizes != {len(table[0].split()) + 1}:
        return lines[:first] + _cut_by_position(table), "\t"
    if len(sizes) == 1:  # otherwise, two spaces may enclose an empty cell
        lines = [(EXTRA_SPACE.sub(r"\1", line) if "  " in line else line).strip() for line in lines]
    return lines, " "


def _cut_by_position(lines: list[str]) -> list[str]:
    """Put tabs between the columns of a printed table, whose names and cells may contain spaces.

    Columns are aligned on the right. So a column ends with a word of the header that has text below it, if
    every row has a space after that word.
    """
    header = lines[0]
    rows = [line for line in lines[1:] if len(line) == len(header)]
    below = "".join(map(max, zip(*rows))) + " "  # all the rows printed over one another
    words = [word.span() for word in re.finditer(r"\S+", header)]
    ends = [end for start, end in words if below[start:end].strip() and below[end] == " "]
    # The row names have no heading. They are a row's number, or else all the words before the first column.
    if names := re.match(r"\d{1,3}(?= )|.+(?= )", below[: words[0][0]]):
        ends.insert(0, names.end())

    def cells(line: str) -> list[str]:
        return (
            [line[a:b].strip() for a, b in pairwise([0, *ends])] if len(line) == len(header) else line.split()
        )

    return ["\t".join(cells(line)) for line in lines]
