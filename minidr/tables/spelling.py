"""Decide whether one cell of a CSV file is a number, a missing value or a word."""

import re
import string
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np

# These mean "missing" only in a numeric column. In a text column, None is an answer, and NA may be Namibia.
MISSING_MARKERS = {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "nil", "missing", "\\n"}
MISSING_MARKERS |= {"", ".", "..", "...", "…", ":", "-", "--", "–", "—", "?"}
MISSING_MARKERS |= {"#n/a", "#na", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}  # spreadsheets
MISSING_MARKERS |= {"#spill!", "#calc!", "#error!", "#nv", "#wert!", "#n/d", "#valeur!", "err:502"}
MISSING_MARKERS |= {f".{letter}" for letter in string.ascii_lowercase}  # Stata and SAS

GAP_WORDS = ["NA", "nan", "NaN"]  # these mean "missing" in a text column too, unless they are quoted
NUMBER = re.compile(r"[+\-−]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)
GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}(([.,'’ \u00a0\u202f])\d{2,3})*[.,'’ \u00a0\u202f]\d{3}([.,]\d+)?")
# 1,234 is over a thousand in English, but about one in French.
EITHER_WAY = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
ACCOUNTING = re.compile(r"\([\d.,]+\)|[\d.,]+[-−]")  # accountants write −0.32 as (0.32) or 0.32-
CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its leading zero, or its last digits
CAPITAL_CODE = re.compile(r"(?!(YES|TRUE|FALSE|MALE|HIGH|LOW|GOOD|BAD|OFF|PASS|FAIL)$)[A-Z]{2,5}")


def looks_numeric(text: str) -> bool:
    return bool(NUMBER.fullmatch(text) or GROUPED.fullmatch(text))


def is_word(text: str) -> bool:
    """Whether a cell is neither a number nor a marker for a missing one."""
    return not (looks_numeric(text) or text.lower() in MISSING_MARKERS)


def is_list(text: str) -> bool:
    """Whether a cell is integers with commas between them, and cannot be one number with thousands separators."""
    return "," in text and text.replace(",", "").isdigit() and not GROUPED.fullmatch(text)


def mostly_numbers(texts: Collection[str]) -> bool:
    return sum(map(looks_numeric, texts)) > 4 * sum(map(is_word, texts))


def are_capital_codes(labels: Iterable[str]) -> bool:
    """Whether the labels are like FR, DE or EMEA. Among such codes, NA is Namibia or North America."""
    others = set(labels) - {"", *GAP_WORDS}
    return bool(others) and all(map(CAPITAL_CODE.fullmatch, others))


def decimal_mark(texts: Iterable[str], separator: str) -> str:
    """The decimal mark that these numbers use, or "" if they do not show it.

    The best evidence is a number that can be read in only one way. If both marks have such evidence, the
    comma wins, unless commas also separate the cells.
    """
    numbers = list(filter(NUMBER.fullmatch, texts))
    for mark in ".," if separator == "," else ",.":
        if any(mark in text and not EITHER_WAY.fullmatch(text) for text in numbers):
            return mark
    return "." if separator != ";" and "." in "".join(numbers) else ""  # with semicolons, 1.000 may be 1000


def to_number(mark: str, na: Collection[str], text: str) -> float:
    """Parse a number with this decimal mark. A missing value gives NaN, and anything else a ValueError."""
    text = text.strip()
    if text in na or text.lower() in MISSING_MARKERS:
        return np.nan
    if "_" in text or ("." if mark == "," else ",") in text:
        raise ValueError(text)
    return float(text.replace(",", ".").replace("−", "-"))


def tidy(text: str) -> str:
    """Strip spaces, and give one spelling to text that looks the same, such as é and e followed by an accent."""
    return unicodedata.normalize("NFC", text.replace("\u00a0", " ")).strip()
