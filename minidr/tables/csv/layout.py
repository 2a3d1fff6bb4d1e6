"""Find the table inside a CSV file. Its width is that of most rows, and anything around it is skipped with a note.

Below the header, a row is never skipped just for being short, since a row of data can be mostly missing values.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from ..cells import counted
from ..spelling import MISSING_MARKERS, is_word, looks_numeric, mostly_numbers
from .header import Sample, named_samples, starts_with_header
from .separator import find_separator, without_padding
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
) -> tuple[Sheet, dict[str, Sample]]:
    """The rows of data, and the first cells of each column under its name."""
    sheet, comments = _open_sheet(lines, separator, skip_rows)
    _fill_triangle(sheet)
    width = _usual_width(sheet.head())
    if width == 1:  # in a single column, pandas writes a missing value as ""
        empty = {line: text for line, text in sheet.blanks.items() if text == '""'}
        sheet.texts = dict(sorted((sheet.texts | empty).items()))
    _skip_comments(sheet, comments, width, header)
    if header is not False and _lacks_corner(sheet, width):
        sheet.notes.append("The header is one name short, so the first column is taken to name the rows.")
        line = min(sheet.texts)
        sheet.texts[line] = sheet.separator + sheet.texts[line]
    elif skip_rows is None:
        sheet.skip([row.line for row in _titles(sheet, width, header)], "a title")
    (top,) = sheet.head(1)
    width = max(width, top.used)
    if header is not False:
        top = _take_header(sheet, width)
    _skip_footer(sheet, width)

    body = range(min(sheet.texts), max(sheet.texts))
    skipped = (text for line, text in sheet.blanks.items() if line in body and line not in sheet.texts)
    if n_empty := sum(width == 1 or sheet.separator in text for text in skipped):
        sheet.notes.append(f"Skipped {counted(n_empty, 'row')} in which every cell is empty.")
    sheet.even_out(islice(sheet.texts, HEAD), width)
    return sheet, named_samples(top, sheet.head(HEAD - 1), header, na)


def _open_sheet(
    lines: list[str], separator: str | None, skip_rows: int | None
) -> tuple[Sheet, dict[int, str]]:
    """The file's rows, and separately the lines at its top that start with #."""
    start = skip_rows or 0
    if hint := re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0]):  # this is how Excel names the separator
        separator, start = separator or hint[1], max(start, 1)
    uncommented = (i for i in range(start, len(lines)) if not COMMENT_OR_BLANK.match(lines[i]))
    first = next(uncommented, start) if skip_rows is None else start
    top_lines = lines[first : first + 2 * HEAD]
    separator = separator or find_separator(top_lines)
    if any(line.count(separator) > MAX_COLUMNS for line in top_lines):
        raise ValueError(
            f"The file has more than the limit of {MAX_COLUMNS:,} columns. Pass an array instead."
        )
    if separator == " ":
        lines, separator = without_padding(lines, first)
    sheet = Sheet(lines, separator, first)
    if not sheet.texts:
        raise ValueError("The file is empty. It needs a row of column names, and rows of data below.")
    if skip_rows:
        sheet.notes.append(f"Skipped the first {counted(skip_rows, 'line')}, as asked.")
    return sheet, {i + 1: lines[i] for i in range(start, first) if lines[i].strip()}


def _fill_triangle(sheet: Sheet) -> None:
    """In a triangular matrix whose rows stop at the diagonal, add the empty cells that were left out."""
    sizes = [row.size for row in sheet.head()]
    for start, size in enumerate(sizes):
        if size <= 3 and sizes[start + 1 : start + 3] == [size + 1, size + 2]:
            steps: list[Row] = []
            for row in map(sheet.row, islice(sheet.texts, start, None)):
                if row.size != size + len(steps):
                    break
                steps.append(row)
            width = max(steps[-1].size, sizes[start - 1] if start else 0)
            if len(steps) >= width - 2 and not any(is_word(row.cells[row.used - 1]) for row in steps[1:]):
                for row in steps:
                    sheet.texts[row.line] += sheet.separator * (width - row.size)
                return


def _usual_width(head: list[Row]) -> int:
    """The commonest number of cells in a row, not counting any that come from a trailing separator."""
    shapes = Counter(row.size for row in head)
    shapes.update(row.size for row in head if _has_numbers(row.cells[1:]))  # these count twice
    usual = max(shapes, key=lambda size: (shapes[size], size))
    return max(row.used for row in head if row.size == usual)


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
        if sheet.separator == " " and header is None and not any(map(is_word, head[0])):
            sheet.texts[comments[-1]] = re.sub(r"^# (?=\D)", "", above[comments[-1]])  # np.savetxt's header
        row = sheet.row(comments[-1])
        fits = row.size >= width and min(2, width) <= row.used <= max(width, len(head[0]))
        is_spaced = row.cells[0].startswith(("# ", "##"))  # such a line can only be a header above numbers
        if not fits or (is_spaced and (header is False or not _has_numbers(head[0]))):
            break
        head.insert(0, row.cells)
        comments.pop()
    for row in inner:
        is_prose = sheet.texts[row.line].startswith("# ") and (row.is_sentence or sheet.separator == " ")
        is_comment = row.size < width or (width > 1 and is_prose and not _has_numbers(row.cells))
        if is_comment and len(comments) < len(sheet.texts) - 1:
            comments.append(row.line)
    sheet.skip(comments, "comments")


def _titles(sheet: Sheet, width: int, header: bool | None) -> list[Row]:
    """The rows above the first full row, if that is clearly a header, or else the short rows of words at the top."""
    head = sheet.head()
    full = next((i for i, row in enumerate(head) if row.used == width and all(row.cells[1:width])), 0)
    if header is not False and starts_with_header([row.cells for row in head[full:]]):
        return head[: full - 1] if full and _has_unnamed_columns(head[full - 1 :], width) else head[:full]
    i = next((i for i, row in enumerate(head) if not _is_short_of_edge(row, width)), 0)
    if header is False:  # then only a blank row or a change of width can show where the table starts
        while i and not head[i].follows_blank and head[i - 1].size >= width:
            i -= 1
    return head[:i]


def _has_unnamed_columns(rows: list[Row], width: int) -> bool:
    """Whether the first row, despite its empty cells, is the header, so that the second is data with a stray word.

    It is if it stands directly above, and names every column of numbers that the second row would name.
    """
    top, second, *below = rows
    columns = zip(top.cells, second.cells, *(row.cells for row in below if row.size >= width))
    names = [
        name for name, cell, *rest in columns if mostly_numbers(rest) and cell.lower() not in MISSING_MARKERS
    ]
    return top.size >= width and all(names) and not (second.follows_blank or _is_short_of_edge(top, width))


def _is_short_of_edge(row: Row, width: int) -> bool:
    is_short = row.used <= width / 2 or row.size < width - 1
    return is_short and not all(map(looks_numeric, filter(None, row.cells)))


def _lacks_corner(sheet: Sheet, width: int) -> bool:
    """Whether the header names every column except the row names, as in R's write.table."""
    top, *below = sheet.head()
    if not below or not top.size == top.used == width - 1 or below[0].follows_blank:
        return False
    row_names = [row.cells[0] for row in below]
    is_quoted = sheet.texts[top.line].startswith('"')
    # With commas and no quotes, the extra cell more likely comes from a decimal comma.
    is_like_r = is_quoted or sheet.separator != "," or top.cells[:2] == row_names[:2]
    is_title = width == 2 and not (is_quoted and _has_numbers(below[0].cells))  # one name alone
    is_named = all(row_names) and len(set(row_names)) == len(below)
    return is_like_r and is_named and not is_title and not starts_with_header([r.cells[1:] for r in below])


def _take_header(sheet: Sheet, width: int) -> Row:
    """Remove and return the header. Also remove what Qualtrics and Eurostat add to their tables."""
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
            sheet.notes.append("Skipped Eurostat's flags after the values, such as p for provisional.")
    return top


def _skip_footer(sheet: Sheet, width: int) -> None:
    """Skip the last rows if they are not like data, starting from one that is clearly a note.

    Such a row begins as notes do, or has two of three signs: it is prose, it is short, or it follows a blank row.
    """
    lines = list(sheet.texts)
    head = sheet.head(min(20, (len(lines) + 1) // 2))
    is_double_spaced = len(head) > 1 and all(row.follows_blank for row in head[1:])
    end, has_prose = len(lines), False
    for i in range(len(lines) - 1, max(0, len(lines) - LONGEST_FOOTER), -1):
        row = sheet.row(lines[i])
        label = row.cells[0]
        is_note = bool(NOTE.match(label)) and (label.endswith(":") or row.is_sentence)
        if width == 1 or (not is_note and _is_like_data(row, head, width)):
            break
        is_prose = len(label.split()) > 2 or label.endswith(":") or label.lower() == "source"
        has_prose |= is_prose or is_note
        is_short = row.size < width
        is_apart = row.follows_blank and not is_double_spaced
        if is_note or (is_prose and is_short) or (is_apart and (is_short or has_prose)):
            end = i
    sheet.skip(lines[end:], "a footer")


def _is_like_data(row: Row, head: list[Row], width: int) -> bool:
    """Whether a row has a number or a missing-value marker, or has words only in the table's text columns."""
    filled = [cell for cell in row.cells[1:] if cell]
    if not all(map(is_word, filled)):
        return True
    is_wide = row.size >= width and (row.used == width or len(filled) > 1)
    columns = zip(row.cells, zip(*(above.cells for above in head)))
    return is_wide and not any(is_word(cell) and mostly_numbers(column) for cell, column in columns)
