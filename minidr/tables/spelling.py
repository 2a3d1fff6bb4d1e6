"""What one cell of a CSV file spells: a number, a gap or a word."""

import re
import string
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np

# These mean "missing" only among numbers. Among text, None is an answer, and NA may be Namibia.
MISSING_MARKERS = {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "nil", "missing", "\\n"}
MISSING_MARKERS |= {"", ".", "..", "...", "…", ":", "-", "--", "–", "—", "?"}
MISSING_MARKERS |= {"#n/a", "#na", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}  # spreadsheets
MISSING_MARKERS |= {"#spill!", "#calc!", "#error!", "#nv", "#wert!", "#n/d", "#valeur!", "err:502"}
MISSING_MARKERS |= {f".{letter}" for letter in string.ascii_lowercase}  # Stata and SAS

GAP_WORDS = "NA", "nan", "NaN"  # these mean "missing" among text too, unless they are quoted
NUMBER = re.compile(r"[+\-−]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)
GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}(([.,'’ \u00a0\u202f])\d{2,3})*[.,'’ \u00a0\u202f]\d{3}([.,]\d+)?")
EITHER_WAY = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")  # a thousand in London, and about one in Paris
CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its leading zero, or its last digits
CAPITAL_CODE = re.compile(r"(?!(YES|TRUE|FALSE|MALE|HIGH|LOW|GOOD|BAD|OFF|PASS|FAIL)$)[A-Z]{2,5}")


def looks_numeric(text: str) -> bool:
    return bool(NUMBER.fullmatch(text) or GROUPED.fullmatch(text))


def is_word(text: str, na: Collection[str] = ()) -> bool:
    """Neither a number nor a mark for a missing one."""
    return not (looks_numeric(text) or text.lower() in MISSING_MARKERS or text in na)


def mostly_numbers(texts: Collection[str], na: Collection[str] = ()) -> bool:
    return sum(map(looks_numeric, texts)) > 4 * sum(is_word(text, na) for text in texts)


def are_capital_codes(labels: Iterable[str]) -> bool:
    """Whether labels are like FR, DE or EMEA, among which NA is Namibia or North America."""
    others = set(labels) - {"", *GAP_WORDS}
    return bool(others) and all(map(CAPITAL_CODE.fullmatch, others))


def sure_mark(columns: Collection[Iterable[str]]) -> str | None:
    """The decimal mark, if some number can be read only one way. A comma is the stronger sign."""
    for mark in ",.":
        marked = (text for texts in columns for text in texts if mark in text)
        if any(NUMBER.fullmatch(text) and not EITHER_WAY.fullmatch(text) for text in marked):
            return mark
    return None


def to_number(mark: str, na: Collection[str], text: str) -> float:
    """A number with this decimal mark, or NaN for a gap. Anything else is a ValueError."""
    text = text.strip()
    if text in na or text.lower() in MISSING_MARKERS:
        return np.nan
    if "_" in text or ("." if mark == "," else ",") in text:
        raise ValueError(text)
    return float(text.replace(",", ".").replace("−", "-"))


def tidy(text: str) -> str:
    """Without stray spaces, and with one spelling for what looks the same: é or e + ´, a space or a hard one."""
    return unicodedata.normalize("NFC", text.replace("\u00a0", " ")).strip()
