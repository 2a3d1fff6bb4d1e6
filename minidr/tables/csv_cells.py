"""Decide whether a column of CSV cells is numbers or text, and never guess where a guess could be wrong."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..maths.notation import Vector
from .csv_rows import QUOTED_NA, Rows

# These mean "missing" only among numbers. Among text, None is an answer, and NA is for `na_is_label` to judge.
MISSING_MARKERS = {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "nil", "missing", "\\n"}
MISSING_MARKERS |= {"", ".", "..", "...", "…", ":", "-", "--", "–", "—", "?"}
MISSING_MARKERS |= {"#n/a", "#na", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}  # spreadsheets
MISSING_MARKERS |= {"#spill!", "#calc!", "#error!", "#nv", "#wert!", "#n/d", "#valeur!", "err:502"}
MISSING_MARKERS |= {f".{letter}" for letter in string.ascii_lowercase}  # Stata and SAS
USUAL_GAPS = ("", "NA", "N/A", "#N/A", ".", "..", ":", "?")  # looked for first, as they stand

NUMBER = re.compile(r"[+\-−]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)
GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}(([.,'’ \u00a0\u202f])\d{2,3})*[.,'’ \u00a0\u202f]\d{3}([.,]\d+)?")
# 1,234 is a thousand in London and about one in Paris.
EITHER_WAY = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its leading zero, or its last digits
CAPITAL_CODE = re.compile(r"[A-Z]{2,5}")
CAPITAL_WORDS = {"YES", "TRUE", "FALSE", "MALE", "HIGH", "LOW", "GOOD", "BAD", "OFF", "PASS", "FAIL"}


class Cells(NamedTuple):
    """One column of a file, as text."""

    name: str
    texts: Sequence[str]
    rows: Rows  # where each cell stands in the file

    def where(self, text: str) -> str:
        row = [cell.strip() for cell in self.texts].index(text)
        return f"{text[:60]!r} in column {self.name!r}, row {row + 1} (line {self.rows.lines[row]})"


def looks_numeric(text: str) -> bool:
    return bool(NUMBER.fullmatch(text) or GROUPED.fullmatch(text))


def is_word(text: str, na: Collection[str] = ()) -> bool:
    """Neither a number nor a mark for a missing one."""
    return not (looks_numeric(text) or text.lower() in MISSING_MARKERS or text in na)


def plain_numbers(texts: Iterable[str], mark: str, na: Collection[str]) -> Vector | None:
    """The cells, if they are only gaps and numbers that `float` reads and that are no codes. Otherwise None.

    `mark` is the decimal mark, or "" while that is in doubt.
    """
    gaps = dict.fromkeys([*USUAL_GAPS, *na], "nan")
    texts = [gaps.get(text, text) for text in map(str.strip, texts)]
    spelling = "\n" + "\n".join(texts)
    if "_" in spelling or not spelling.isascii() or (mark != "." and "." in spelling):
        return None
    if mark == ",":
        texts = [text.replace(",", ".") for text in texts]
    try:
        values = _narrowed(np.array(texts, float), spelling)
    except ValueError:
        return None
    may_be_codes = "." not in spelling and re.search(r"\n(0\d|\d{16})", spelling)
    return None if may_be_codes else values


def holds_numbers(cells: Cells, na: Collection[str]) -> bool:
    """Whether a column is numeric. A few words among many numbers are an error, not a change of type."""
    counts = Counter(map(str.strip, cells.texts))
    words = [text for text in counts if is_word(text, na)]
    numbers = [text for text in counts if text not in na and looks_numeric(text)]
    if any(CODE.fullmatch(text) for text in numbers) and all(text.isdigit() for text in numbers):
        return False
    n_words, n_numbers = sum(counts[text] for text in words), sum(counts[text] for text in numbers)
    is_stray = n_words <= max(1, n_numbers / 9) or (len(words) <= 3 and len(numbers) > 10)
    if words and n_numbers > n_words and is_stray:
        raise ValueError(
            f"{cells.where(words[0])} is not a number, though the rest of the column mostly is. Correct it,"
            " or declare it missing (--na VALUE; na=[...]), or read the column as text (--text NAME;"
            " text=[...])."
        )
    return not words


def sure_mark(columns: Sequence[Sequence[str]]) -> str | None:
    """The decimal mark, if some number can be read only one way. A comma is the stronger sign."""
    for mark in ",.":
        marked = (text.strip() for texts in columns for text in texts if mark in text)
        if any(NUMBER.fullmatch(text) and not EITHER_WAY.fullmatch(text) for text in marked):
            return mark
    return None


def decimal_mark(columns: list[Cells], separator: str, has_points: bool) -> str:
    """The decimal mark for these columns, or an error if nothing in the file tells which it is."""
    if mark := sure_mark([cells.texts for cells in columns]) or "." * has_points:
        return mark
    # Semicolons come from countries that write a thousand as 1.000.
    doubtful = ",." if separator == ";" else ","
    for cells in columns:
        for text in dict.fromkeys(map(str.strip, cells.texts)):
            if EITHER_WAY.fullmatch(text) and text[-4] in doubtful:
                raise ValueError(
                    f"{cells.where(text)} could have a decimal mark or a thousands separator. Say which mark"
                    " is the decimal one (--decimal , or --decimal .; decimal=...), or save the file without"
                    " thousands separators."
                )
    return "."


def to_numbers(cells: Cells, decimal: str, na: Collection[str]) -> Vector:
    """Read a column that `holds_numbers`."""
    value_of = {}
    for raw in dict.fromkeys(cells.texts):
        text = raw.strip()
        if text in na or text.lower() in MISSING_MARKERS:
            value_of[raw] = np.nan
        elif NUMBER.fullmatch(text) and {".": ",", ",": "."}[decimal] not in text:
            value_of[raw] = float(text.replace(",", ".").replace("−", "-"))
        else:
            raise ValueError(
                f"{cells.where(text)} has a thousands separator, or a decimal mark other than the file's "
                f"{decimal!r}. Save the numbers without thousands separators and with one decimal mark, "
                "or read the column as text (--text NAME; text=[...])."
            )
    return _narrowed(np.array([value_of[raw] for raw in cells.texts]), "".join(value_of))


def are_capital_codes(labels: Collection[str]) -> bool:
    """Whether labels are like FR, DE or EMEA, among which NA is Namibia or North America."""
    others = set(labels) - {"", "NA"}
    return bool(others) and all(map(CAPITAL_CODE.fullmatch, others)) and not others & CAPITAL_WORDS


def na_is_label(cells: Cells, na: Collection[str]) -> bool:
    """Whether a bare NA is one of a text column's labels: only among codes that are themselves bare."""
    distinct = set(cells.texts)
    labels = {text.strip() for text in distinct} - {"", "NA", *na}
    if QUOTED_NA in distinct or not are_capital_codes(labels):
        return False
    row, code = next((i, text) for i, text in enumerate(cells.texts) if text.strip() in labels)
    return f'"{code}"' not in cells.rows.texts[row]


def to_text(texts: Sequence[str], na: Collection[str], keep_na: bool) -> Vector:
    """Labels, and None for a missing one."""
    gaps = {"", *na} if keep_na else {"", "NA", *na}
    label_of = {raw: None if raw.strip() in gaps else tidy(raw) for raw in set(texts)}
    label_of[QUOTED_NA] = None if "NA" in na else "NA"
    return np.fromiter(map(label_of.__getitem__, texts), object, len(texts))


def tidy(text: str) -> str:
    """Without stray spaces, and with one spelling for what looks the same: é or e + ´, a space or a hard one."""
    return unicodedata.normalize("NFC", text.replace("\u00a0", " ")).strip()


def _narrowed(values: Vector, spelling: str) -> Vector:
    """Integers, if every cell was written as one."""
    is_whole = not any(mark in spelling for mark in ".,eE") and np.all(np.abs(values) < 2**53)
    return values.astype(np.int64) if is_whole else values
