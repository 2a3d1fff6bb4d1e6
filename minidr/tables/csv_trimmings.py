"""Recognise what people and programs put around a table: comments, titles, footers and flags.

Being short is never enough to make a row a trimming, since a row of data can be mostly gaps.
"""

import re
from itertools import compress

from .cells import listed
from .csv_cells import is_word, looks_numeric
from .csv_header import YEAR, heads_numbers, is_numeric
from .csv_rows import Rows, used

# How a note under a table begins.
NOTE = re.compile(
    r"(# |##|\*+ |©|copyright\b|data extracted on\b|data from database:|special value$"
    r"|note\. |\(\S\) .*\.$"
    r"|((data )?sources?|(foot)?notes?|legend|last updated?|quellen?|fuente|fonte|bron)\s?:)",
    re.IGNORECASE,
)
COMMENT_OR_BLANK = re.compile(r'\s*(#|$)|"#[^"]*"[,;\t]+$')  # a spreadsheet may have quoted and padded it
LONGEST_FOOTER = 200  # rows


def skipped(rows: Rows, kind: str) -> list[str]:
    """A note that says which rows were left out, if any were."""
    if not rows.texts:
        return []
    where = f"line {rows.lines[0]}"
    if len(rows.lines) > 1:
        where = f"{len(rows.lines):,} lines, from {rows.lines[0]} to {rows.lines[-1]},"
    beginnings = [text.strip(rows.separator + '"') for text in rows.texts]
    return [f"Skipped {where} as {kind}: {listed(beginnings, 3)}."]


def end_of_comments(lines: list[str], start: int) -> int:
    """The first line from `start` on that is not blank and does not begin with #."""
    return next((i for i in range(start, len(lines)) if not COMMENT_OR_BLANK.match(lines[i])), start)


def settle_comments(
    above: list[str], start: int, rows: Rows, width: int, header: bool | None, notes: list[str]
) -> Rows:
    """The rows, without the comments among them, and with those lines `above` that only looked like comments."""
    comments = [(line, text) for line, text in enumerate(above, start + 1) if text.strip()]
    while comments:
        line, text = comments[-1]
        longer = Rows([text, *rows.texts[:10]], [line, *rows.lines[:10]], rows.separator)
        if not _opens_table(longer.cells(), width, header):
            break
        rows.texts.insert(0, text)
        rows.lines.insert(0, comments.pop()[0])
    marked = [i for i, text in enumerate(rows.texts) if text[0] == "#"]
    for i in reversed(marked):
        if _is_comment(rows.part(i, i + 1).cells()[0], width) and len(rows.texts) > 1:
            comments.append((rows.lines.pop(i), rows.texts.pop(i)))
    comments.sort()
    left_out = Rows([text for _, text in comments], [line for line, _ in comments], rows.separator)
    notes += skipped(left_out, "comments")
    return rows


def _is_comment(cells: list[str], width: int) -> bool:
    """Whether a line that begins with #, among the rows, is not one of them."""
    has_numbers = any(looks_numeric(cell.strip()) for cell in cells[1:])
    is_prose = cells[0].startswith("# ") and _is_sentence(cells) and not has_numbers
    return len(cells) < width or (is_prose and width > 1)


def _is_sentence(cells: list[str]) -> bool:
    """Whether a row is one cell, or was cut only at the commas of a sentence."""
    return all(cell.startswith(" ") for cell in cells[1:] if cell)


def _opens_table(head: list[list[str]], width: int, header: bool | None) -> bool:
    """Whether a line that begins with # is the header, as in `#,name`, or a row, as in `#ff0000,red`."""
    cells, *below = head
    fits = len(cells) >= width and min(2, width) <= used(cells) <= max(width, len(below[0]))
    if not fits or _starts_with_header(below):
        return False
    is_spaced = cells[0].startswith(("# ", "##"))
    return not is_spaced or (header is not False and any(looks_numeric(cell.strip()) for cell in below[0]))


def _starts_with_header(rows: list[list[str]]) -> bool:
    top, *below = ([cell.strip() for cell in cells] for cells in rows)
    if any(looks_numeric(cell) and not YEAR.fullmatch(cell) for cell in top):
        return False
    return heads_numbers(top, list(zip(*(cells for cells in below if len(cells) >= used(top)))))


def lacks_row_heading(head: Rows, width: int) -> bool:
    """Whether the first row names every column but that of the rows' names, as R's write.table has it."""
    top, *below = head.cells()
    row_names = [cells[0] for cells in below]
    # Among bare commas, the cell too many is more likely a decimal comma.
    is_like_r = head.separator != "," or head.texts[0].startswith('"') or top[:2] == row_names[:2]
    if not (is_like_r and below and len(top) == used(top) == width - 1):
        return False
    if width == 2 and not (head.texts[0].startswith('"') and any(map(looks_numeric, below[0]))):  # a title
        return False
    is_named = all(row_names) and len(set(row_names)) == len(below)
    return is_named and not head.follows_gap(1) and not _starts_with_header([cells[1:] for cells in below])


def count_titles(head: Rows, width: int, header: bool | None) -> int:
    """How many rows lie above the table."""
    rows = head.cells()
    # A full row that clearly heads numbers is the header, if no row above it is full.
    full = next((i for i, cells in enumerate(rows) if used(cells) == width and all(cells[1:width])), 0)
    if header is not False and _starts_with_header(rows[full:]):
        return full
    # Otherwise a title is words that stop well short of the table's right edge.
    for i, cells in enumerate(rows):
        is_short = used(cells) <= width / 2 or len(cells) < width - 1
        is_numbers = all(looks_numeric(cell.strip()) for cell in cells if cell.strip())
        if not is_short or is_numbers or (header is not False and lacks_row_heading(head.part(i), width)):
            break
    else:
        return 0
    if header is False:  # no header marks where the table starts, so a blank row or a change of shape must
        return max((j for j in range(1, i + 1) if head.follows_gap(j) or len(rows[j - 1]) < width), default=0)
    return i


def without_footer(rows: Rows, width: int, notes: list[str]) -> Rows:
    """A footer has no row like data in it. It begins as a note does, or else is set apart from the table."""
    n = end = len(rows.texts)
    first_rows = rows.part(0, min(20, (n + 1) // 2)).cells()
    numeric = [is_numeric([cell.strip() for cell in column]) for column in zip(*first_rows)]
    has_prose = False
    for i in range(n - 1, max(0, n - LONGEST_FOOTER), -1):
        (cells,) = rows.part(i, i + 1).cells()
        if width == 1 or _could_be_data(cells, width, numeric):
            break
        label = cells[0].strip()
        is_prose = len(label.split()) > 2 or label.endswith(":") or label.lower() == "source"
        has_prose |= is_prose
        is_cut_short = len(cells) < width
        is_double_spaced = i > 1 and all(map(rows.follows_gap, range(1, i)))
        is_set_apart = rows.follows_gap(i) and not is_double_spaced
        if _is_note(cells) or (is_cut_short and is_prose) or (is_set_apart and (is_cut_short or has_prose)):
            end = i
            has_prose = True
    notes += skipped(rows.part(end), "a footer")
    return rows.part(0, end)


def _is_note(cells: list[str]) -> bool:
    label = cells[0].strip()
    return bool(NOTE.match(label)) and (label.endswith(":") or _is_sentence(cells))


def _could_be_data(cells: list[str], width: int, numeric: list[bool]) -> bool:
    if _is_note(cells):
        return False
    filled = [cell.strip() for cell in cells[1:] if cell.strip()]
    if not all(map(is_word, filled)):  # a number, or a mark for a missing one
        return True
    is_wide = len(cells) >= width and (used(cells) == width or len(filled) > 1)
    return is_wide and not any(is_word(cell.strip()) for cell in compress(cells, numeric))


def without_flags(rows: Rows, corner: str, notes: list[str]) -> Rows:
    """Eurostat, known by its first heading, writes a provisional 1.5 as `1.5 p` and a secret value as `: c`."""
    if not corner.strip().lower().endswith(("\\time", "\\time_period")):
        return rows
    flag = re.compile(rf"(?<=[\d:]) (@?[a-zA-Z]){{1,4}}(?={re.escape(rows.separator)}|$)")
    texts = [flag.sub("", text) for text in rows.texts]
    if texts != rows.texts:
        notes.append("Skipped the letters with which Eurostat flags some values, such as p for provisional.")
    return rows._replace(texts=texts)
