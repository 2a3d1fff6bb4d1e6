"""Find the table inside a CSV file. It has the width of most rows, and what lies around it is skipped with a note.

Being short is never enough to have a row skipped below the header, since a row of data can be mostly gaps.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, islice

from ..cells import counted
from ..spelling import CODE, is_word, looks_numeric, mostly_numbers
from .header import column_names, refuse_second_header, starts_with_header
from .sheet import HEAD, Row, Sheet

MAX_COLUMNS = 100_000
LONGEST_FOOTER = 200  # rows
COMMENT_OR_BLANK = re.compile(r'\s*(#|$)|"#[^"]*"[,;\t]+$')  # a spreadsheet may have quoted and padded it
# How a note under a table begins.
NOTE = re.compile(
    r"# |##|\*+ |©|copyright\b|data extracted on\b|data from database:|note\. |\(\S\) .*\.$"
    r"|((data )?sources?|(foot)?notes?|legend|last updated?|quellen?|fuente|fonte|bron)\s?:",
    re.IGNORECASE,
)


def find_table(
    lines: list[str], separator: str | None, header: bool | None, skip_rows: int | None, na: Sequence[str]
) -> tuple[Sheet, dict[str, tuple[str, ...]]]:
    """The rows of data, and the first cells of each column, by its name."""
    start = skip_rows or 0
    if hint := re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0]):  # Excel's way of naming the separator
        separator, start = separator or hint[1], max(start, 1)
    uncommented = (i for i in range(start, len(lines)) if not COMMENT_OR_BLANK.match(lines[i]))
    first = next(uncommented, start) if skip_rows is None else start
    top_lines = lines[first : first + 2 * HEAD]
    separator = separator or _separator(top_lines)
    if any(line.count(separator) > MAX_COLUMNS for line in top_lines):
        raise ValueError(
            f"The file has more than the limit of {MAX_COLUMNS:,} columns. Pass an array instead."
        )
    if separator == " " and len({len(line.split()) for line in top_lines[1:] if line.strip()}) == 1:
        lines = [
            re.sub(r'("[^"]*")| (?= )', r"\1", line).strip() for line in lines
        ]  # columns that are lined up
    sheet = Sheet(lines, separator, first)
    if not any(
        separator in text for text in sheet.texts.values()
    ):  # in one column, pandas writes a gap as ""
        sheet.texts = dict(
            sorted((sheet.texts | {i: "nan" for i, text in sheet.blanks.items() if text == '""'}).items())
        )
    if not sheet.texts:
        raise ValueError("The file is empty. It needs a row of column names, and rows of data below.")
    if skip_rows:
        sheet.notes.append(f"Skipped the first {counted(skip_rows, 'line')}, as asked.")
    _fill_triangle(sheet)
    width = _usual_width(sheet.head())
    _skip_comments(sheet, {i + 1: lines[i] for i in range(start, first) if lines[i].strip()}, width, header)
    if header is not False and _lacks_corner(sheet, width):
        sheet.notes.append("The header is one name short, so the first column is taken to name the rows.")
        line = min(sheet.texts)
        sheet.texts[line] = separator + sheet.texts[line]
    elif skip_rows is None:
        sheet.skip([row.line for row in _titles(sheet, width, header)], "a title")
    (top,) = sheet.head(1)
    width = max(width, top.used)
    if header is not False:
        top = _take_header(sheet, width)
    _skip_footer(sheet, width)

    body = range(min(sheet.texts), max(sheet.texts))
    if n_empty := sum(line in body for line, text in sheet.blanks.items() if separator in text):
        sheet.notes.append(f"Skipped {counted(n_empty, 'row')} in which every cell is empty.")
    sheet.even_out(islice(sheet.texts, HEAD), width)
    head = sheet.head(HEAD - 1)
    sample = list(zip(*(row.cells for row in head)))
    names = [f"x{j}" for j in range(width)]
    if header is not False:
        names = column_names(top, sample, na, is_sure=bool(header))
        refuse_second_header(head[0], names, sample, na)
    return sheet, dict(zip(names, sample))


def _separator(lines: Sequence[str]) -> str:
    """The one that cuts most rows into the same number of cells. Ties go against the comma, which may be decimal."""
    unquoted = re.sub(r'("[^"]*")+', '"', "\n".join(lines))  # one mark for each cell
    rows = [row for row in unquoted.split("\n") if row.strip(" \t;,|")]

    def agreement(separator: str) -> int:
        counts = Counter(row.rstrip().count(separator) for row in rows if separator in row)
        steady = max(counts.values(), default=0)
        return counts.total() + steady if counts.total() > len(rows) / 2 or steady > 1 else 0

    if re.match(r'"( ")+\n|"\n" \S+$', "\n".join(rows[:2])):  # as R's write.table quotes its names
        return " "
    if agreement(best := max("\t;,|", key=agreement)):
        return best
    return " " if _are_spaced_numbers([row.split() for row in rows]) else ","


def _are_spaced_numbers(rows: list[list[str]]) -> bool:
    """Whether these are columns of numbers, and not one column of names, dates or addresses."""
    if len(rows) < 3 or len(rows[0]) < 2 or {len(row) - len(rows[0]) for row in rows[1:]} not in ({0}, {1}):
        return False
    columns = [set(column) - {"NA"} for column in zip(*rows[1:])]
    is_numeric = [all(looks_numeric(c) and not CODE.fullmatch(c) for c in column) for column in columns]
    has_decimals = any("." in cell for column in compress(columns, is_numeric) for cell in column)
    return all(is_numeric) or sum(is_numeric[1:]) > 1 or has_decimals


def _fill_triangle(sheet: Sheet) -> None:
    """Add the empty cells that a published matrix leaves out, where each row stops at the diagonal."""
    sizes = [len(row.cells) for row in sheet.head()]
    for start, size in enumerate(sizes):
        if size <= 3 and sizes[start + 1 : start + 3] == [size + 1, size + 2]:
            steps: list[Row] = []
            for row in map(sheet.row, islice(sheet.texts, start, None)):
                if len(row.cells) != size + len(steps):
                    break
                steps.append(row)
            width = max(len(steps[-1].cells), sizes[start - 1] if start else 0)
            if len(steps) >= width - 2 and not any(is_word(row.cells[row.used - 1]) for row in steps[1:]):
                for row in steps:
                    sheet.texts[row.line] += sheet.separator * (width - len(row.cells))
                return


def _usual_width(head: list[Row]) -> int:
    """The width of the commonest shape of row, without the columns that only a trailing separator makes."""
    shapes = Counter(len(row.cells) for row in head)
    shapes.update(len(row.cells) for row in head if _has_numbers(row.cells[1:]))  # these count twice
    usual = max(shapes, key=lambda size: (shapes[size], size))
    return max(row.used for row in head if len(row.cells) == usual)


def _has_numbers(cells: list[str]) -> bool:
    return any(map(looks_numeric, cells))


def _skip_comments(sheet: Sheet, above: dict[int, str], width: int, header: bool | None) -> None:
    """A line that starts with # is a comment, unless it fits the table, as `#,name` and `#ff0000,red` can."""
    head = [row.cells for row in sheet.head(10)]
    inner = [sheet.row(line) for line, text in sheet.texts.items() if text[0] == "#"]
    comments = list(above)
    if above:
        sheet.texts = above | sheet.texts
    while comments and not starts_with_header(head):
        row = sheet.row(comments[-1])
        fits = len(row.cells) >= width and min(2, width) <= row.used <= max(width, len(head[0]))
        is_spaced = row.cells[0].startswith(("# ", "##"))  # then only as a header, over numbers
        if not fits or (is_spaced and (header is False or not _has_numbers(head[0]))):
            break
        head.insert(0, row.cells)
        comments.pop()
    for row in inner:
        is_prose = row.cells[0].startswith("# ") and row.is_sentence and not _has_numbers(row.cells)
        if (len(row.cells) < width or (is_prose and width > 1)) and len(comments) < len(sheet.texts) - 1:
            comments.append(row.line)
    sheet.skip(comments, "comments")


def _titles(sheet: Sheet, width: int, header: bool | None) -> list[Row]:
    """The rows above a full one that clearly heads numbers, or else words that stop well short of the edge."""
    head = sheet.head()
    full = next((i for i, row in enumerate(head) if row.used == width and all(row.cells[1:width])), 0)
    if header is not False and starts_with_header([row.cells for row in head[full:]]):
        return head[:full]
    i = next((i for i, row in enumerate(head) if not _is_short_of_edge(row, width)), 0)
    if header is False:  # no header marks where the table starts, so a blank row or a change of shape must
        while i and head[i].line - 1 not in sheet.blanks and len(head[i - 1].cells) >= width:
            i -= 1
    return head[:i]


def _is_short_of_edge(row: Row, width: int) -> bool:
    is_short = row.used <= width / 2 or len(row.cells) < width - 1
    return is_short and not all(map(looks_numeric, filter(None, row.cells)))


def _lacks_corner(sheet: Sheet, width: int) -> bool:
    """Whether the first row names every column but that of the rows' names, as R's write.table has it."""
    top, *below = sheet.head()
    if not below or not len(top.cells) == top.used == width - 1 or below[0].line - 1 in sheet.blanks:
        return False
    row_names = [row.cells[0] for row in below]
    is_quoted = sheet.texts[top.line].startswith('"')
    # Among bare commas, the cell too many is more likely a decimal comma. One bare name is more likely a title.
    is_like_r = is_quoted or sheet.separator != "," or top.cells[:2] == row_names[:2]
    is_title = width == 2 and not (is_quoted and _has_numbers(below[0].cells))
    is_named = all(row_names) and len(set(row_names)) == len(below)
    return is_like_r and is_named and not is_title and not starts_with_header([r.cells[1:] for r in below])


def _take_header(sheet: Sheet, width: int) -> Row:
    """Take off the row of names, and what the exports that are known by their headers add to the table."""
    line, *below = islice(sheet.texts, 4)
    sheet.even_out([line], width)
    top = sheet.row(line)
    del sheet.texts[line]
    imports = (i + 1 for i, line in enumerate(below) if sheet.row(line).cells[0].startswith('{"ImportId"'))
    sheet.skip(below[: next(imports, 0)], "the rest of a Qualtrics header")
    if not sheet.texts:
        raise ValueError("The file has column names but no rows of data.")
    if top.cells[0].lower().endswith(("\\time", "\\time_period")):  # Eurostat writes `1.5 p` and `: c`
        flag = re.compile(rf"(?<=[\d:]) (@?[a-zA-Z]){{1,4}}(?={re.escape(sheet.separator)}|$)")
        if any(map(flag.search, sheet.texts.values())):
            sheet.texts = {line: flag.sub("", text) for line, text in sheet.texts.items()}
            sheet.notes.append(
                "Skipped the letters with which Eurostat flags values, such as p for provisional."
            )
    return top


def _skip_footer(sheet: Sheet, width: int) -> None:
    """Last rows, none like data, from one that begins as a note or has two signs: prose, few cells, a gap above."""
    lines = list(sheet.texts)
    head = sheet.head(min(20, (len(lines) + 1) // 2))
    is_double_spaced = len(head) > 1 and all(row.line - 1 in sheet.blanks for row in head[1:])
    end, has_prose = len(lines), False
    for i in range(len(lines) - 1, max(0, len(lines) - LONGEST_FOOTER), -1):
        row = sheet.row(lines[i])
        label = row.cells[0]
        is_note = bool(NOTE.match(label)) and (label.endswith(":") or row.is_sentence)
        if width == 1 or (not is_note and _is_like_data(row, head, width)):
            break
        is_prose = len(label.split()) > 2 or label.endswith(":") or label.lower() == "source"
        has_prose |= is_prose or is_note
        is_short = len(row.cells) < width
        is_apart = row.line - 1 in sheet.blanks and not is_double_spaced
        if is_note or (is_prose and is_short) or (is_apart and (is_short or has_prose)):
            end = i
    sheet.skip(lines[end:], "a footer")


def _is_like_data(row: Row, head: list[Row], width: int) -> bool:
    """Whether a row has a number or a mark for a missing one, or else has words only where the table does."""
    filled = [cell for cell in row.cells[1:] if cell]
    if not all(map(is_word, filled)):
        return True
    is_wide = len(row.cells) >= width and (row.used == width or len(filled) > 1)
    columns = zip(row.cells, zip(*(above.cells for above in head)))
    return is_wide and not any(is_word(cell) and mostly_numbers(column) for cell, column in columns)
