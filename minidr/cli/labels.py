"""Recognise the columns that only label rows: identifiers and dates."""

import re

import numpy as np

from ..maths.notation import Vector
from ..models.linear.answers import looks_like_identifier
from ..tables.csv_cells import CODE, is_word

ID_WORDS = {"id", "ids", "uuid", "guid", "identifier", "caseid", "userid", "rowid", "pid", "mrn"}
SERIAL_NAME = re.compile(
    r"(case|row|index|obs|observation|record|subject|participant|respondent|patient|student|sample|serial|"
    r"rownames?|no|nr|unnamed 0)( (no|nr|num|number))?|column 1|"
)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}-[01]\d|(\d\d?[- ])?{MONTH}[- ](\d\d?,? )?\d\d(\d\d)?"
CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|utc|[+-]\d\d:?\d\d)?"
AMOUNT = re.compile(r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]+ ?[%$€£¥]")
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
DATE = re.compile(rf"({DAY})([ T,]+{CLOCK})?|{CLOCK}", re.IGNORECASE)


def _words(name: str) -> list[str]:
    """userID, user_id and "User Id" are all ["user", "id"]."""
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_text(column: Vector) -> bool:
    return column.dtype.kind in "OU"


def is_named_id(name: str) -> bool:
    words = _words(name)
    return bool(words) and (words[-1] in ID_WORDS or words[0] == "id")


def kind_of_label(name: str, column: Vector, is_first: bool) -> str | None:
    """Why the column is no measurement or answer, such as "an identifier", or else None."""
    words, n = _words(name), len(column)
    if is_named_id(name):
        return "an identifier"
    if is_text(column):
        values = set(column.tolist()) - {None}
        if sum(bool(DATE.fullmatch(value)) for value in values) > 0.8 * len(values):
            return "a date"
        if values and all(map(AMOUNT.fullmatch, values)):
            return "numbers with a symbol, which must be removed before they can be analysed"
        is_names = looks_like_identifier(len(values), n) or (
            len(values) == n and words[-1:] in (["name"], ["1"])
        )
        return "an identifier" if is_names and (has_words(column) or all(map(str.isdigit, values))) else None
    known = column[np.isfinite(column)]
    if len(known) and {"date", "timestamp", "datetime", "dob"} & set(words) and known.min() > 10_000:
        return "a date"
    if np.any(known != np.floor(known)):
        return None
    if len(known) and all(COMPACT_DATE.fullmatch(f"{value:.0f}") for value in known[:1000]):
        return "a date"
    is_serial = SERIAL_NAME.fullmatch(" ".join(words)) and len(np.unique(known)) > min(12, n / 2)
    counts_rows = is_first and n >= 10 and column[0] in (0, 1) and np.all(np.diff(column) == 1)
    return "an identifier" if is_serial or counts_rows else None


def has_words(column: Vector) -> bool:
    """Whether a column is really text, and not numbers that were read as text."""
    return is_text(column) and any(is_word(value) for value in set(column.tolist()) - {None})


def is_label_text(column: Vector) -> bool:
    """Words, or codes such as 007."""
    return has_words(column) or (is_text(column) and any(map(CODE.fullmatch, set(column.tolist()) - {None})))


def names_rows(name: str, column: Vector) -> bool:
    """Whether the first column of a table of counts holds its rows' names, as years or ages do."""
    if is_text(column):
        return True
    steps = np.diff(column)
    is_series = len(steps) > 2 and steps[0] != 0 and bool(np.all(steps == steps[0]))
    return is_series or (
        bool({"year", "age", "month", "grade"} & set(_words(name))) and len(set(column)) == len(column)
    )
