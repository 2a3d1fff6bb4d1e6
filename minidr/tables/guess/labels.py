"""What is a column: a measurement, categories, an identifier, a date, or the names of the rows?

A name alone never decides. `Pipe ID` may be a diameter, and `no` a gas. Nor do whole numbers alone:
1, 2, 3, … may be doses. Name and values must agree, and the vaguer the name, the more the values must show.
"""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...maths.notation import Vector
from ..categories import Level, factorize
from ..cells import is_numeric, to_numbers
from ..spelling import CODE, is_word, looks_numeric

Counts = dict[Level, float]  # how many rows have each of a column's values
MOST_LEVELS = 12  # "a few" values are at most this many

# These are matched against a name's words, in lower case and with a space between them.
UNIT = (
    r"(case|row|obs|observation|record|sample|specimen|subject|subj|participant|respondent|person|individual|"
    r"patient|student|pupil|customer|client|user|member|employee|household|family|firm|school|animal)"
)
NUMBERING = r"(no|nr|num|number|code|key|serial|seq|seqn|index|idx)"
ID_NAME = re.compile(
    rf"(.* )?(ids?|uuid|guid|identifier|mrn|zip|zip ?code|post ?code|fips)|id .*|id{NUMBERING}|"
    rf"id{UNIT}|{UNIT}id|"
    r"row ?names?|unnamed 0"
)
UNIT_NAME = re.compile(rf"{UNIT}( ?{NUMBERING})?|(.* )?(name|label)|column 1|1|")
NUMBERING_NAME = re.compile(rf"(?!.* of )(.* )?(no|nr|num|number|code|key|phone|ssn|isbn|sku)|{NUMBERING}")
GLUED_NAME = re.compile(r"\w+[^aeiou]id|\w*nr")  # townid, but also lipid
DATE_NAME = re.compile(r"(?!.*\b(to|by|per|since) date)(.* )?(date|datetime|timestamp|dob)( .*)?")
TIME_NAME = re.compile(r"(.* )?(time|ts|epoch|created|updated|at)( .*)?")
HEADING_NAME = re.compile(r"(.* )?(years?|ages?|month|week|day|wave|grade|dose|level|class|group)")

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}-[01]\d|(\d\d?[- ])?{MONTH}[- ](\d\d?,? )?\d\d(\d\d)?"
CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|utc|[+-]\d\d:?\d\d)?"
DATE = re.compile(rf"({DAY})([ T,]+{CLOCK})?|{CLOCK}", re.IGNORECASE)
FULL_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{6})?")  # 20240131
SHORT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])|\d?\d(0[1-9]|1[0-2])[0-3]\d")  # 202401, 240131
EMAIL = re.compile(r"\S+@\S+\.\w+")
AMOUNT = re.compile(r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]+ ?[%$€£¥]")


def kind_of_label(name: str, column: Vector) -> str | None:
    """Why the column is no measurement or answer, such as "an identifier", or else None."""
    if is_date(name, column):
        return "a date"
    if is_text(column) and (texts := _texts(column)) and all(map(AMOUNT.fullmatch, texts)):
        return "numbers with a symbol, which must be removed before they can be analysed"
    return "an identifier" if is_identifier(name, column) else None


def is_identifier(name: str, column: Vector) -> bool:
    """Whether a column says which row, or whose row, this is."""
    if is_text(column):
        counts = factorize(column).counts()
        names_few = sum(n for n in counts.values() if n <= 2) > sum(counts.values()) / 2  # a row or two each
        is_personal = (
            names_few or is_named(name, ID_NAME) or all(EMAIL.fullmatch(str(text)) for text in counts)
        )
        return _tells_rows_apart(name, counts) or (len(counts) > MOST_LEVELS and is_personal)
    values = _known_numbers(column)
    if not len(values) or not _are_whole(values):
        return False
    if is_named(name, ID_NAME):
        return True
    if values.min() < 0:
        return False
    if is_named(name, UNIT_NAME):
        is_one_each = _are_distinct(values) and len(values) > MOST_LEVELS
        return is_one_each or _are_serial(values) or _are_long_codes(values) or _come_in_blocks(values)
    if is_named(name, NUMBERING_NAME):
        return _are_serial(values) or _are_long_codes(values)
    if is_named(name, GLUED_NAME):
        return _are_serial(values) or _are_long_codes(values) or _come_in_blocks(values)
    return name == "X" and counts_rows(column)  # R's name for a column that had none


def is_date(name: str, column: Vector) -> bool:
    """Dates as text or as 20240131; and under a name that says so, counts of days or of seconds."""
    if is_text(column):
        texts = _texts(column)
        return sum(bool(DATE.fullmatch(text)) for text in texts) > 0.8 * len(texts)
    values = _known_numbers(column)
    if not len(values) or values.min() < 10_000:
        return False
    is_whole = _are_whole(values)
    digits = [f"{value:.0f}" for value in values[:1000]]
    if is_whole and all(map(FULL_DATE.fullmatch, digits)):
        return True
    # Seconds since 1970, or thousandths of them and so on, from 1989 to 2039.
    is_unix = any(values.min() / tick > 6e8 and values.max() / tick < 2.2e9 for tick in (1, 1e3, 1e6, 1e9))
    if not is_named(name, DATE_NAME):
        return is_unix and is_named(name, TIME_NAME)
    counts_days = values.max() < 55_000 and (is_whole or "time" in name.lower())  # as spreadsheets do
    return bool(is_unix or counts_days or (is_whole and all(map(SHORT_DATE.fullmatch, digits))))


def is_measurement(column: Any) -> bool:
    """Whether a column holds numbers that are more than a few codes."""
    return is_numeric(column) and _measures(factorize(column).counts())


def why_not_categories(name: str, counts: Counts, is_declared: bool = False) -> str | None:
    """Either "an identifier" or "a measurement", or None. Numbers declared as categories measure nothing."""
    is_measured = not is_declared and _measures(counts)
    if _tells_rows_apart(name, counts) and (not is_measured or is_named(name, ID_NAME, UNIT_NAME)):
        return "an identifier"
    return "a measurement" if is_measured else None


def names_rows(name: str, column: Vector, by_values: bool = False) -> bool:
    """Whether the first column of a table of counts names its rows: text, or numbers called years, ages or the like.

    A command may also go `by_values`, which takes evenly spaced years for names, whatever they are called.
    """
    if not is_numeric(column):
        return any(isinstance(cell, str) for cell in column)
    values = _known_numbers(column)
    if len(values) < max(2, len(column)) or not _are_distinct(values):
        return False
    steps = np.diff(values)
    are_years = len(values) > 2 and values.min() > 1800 and values.max() < 2100 and not np.ptp(steps)
    is_heading = is_named(name, HEADING_NAME) or (by_values and (are_years or is_named(name, UNIT_NAME)))
    return is_named(name, ID_NAME) or bool(is_heading and (steps.min() > 0 or steps.max() < 0))


def counts_rows(column: Vector) -> bool:
    """0, 1, 2, … or 1, 2, 3, …, for ten rows or more."""
    if is_text(column) or len(column) < 10:
        return False
    return bool(column[0] in (0, 1) and np.all(np.diff(column) == 1))


def is_lettered_identifier(name: str, cells: Iterable[str]) -> bool:
    """Whether a file's cells are identifiers such as 17, 18 and A4, and not numbers with a slip among them."""
    if not is_named(name, ID_NAME):
        return False
    texts = set(map(str.strip, cells))
    return any(map(is_word, texts)) and all(text.isdigit() for text in texts if looks_numeric(text))


def is_text(column: Vector) -> bool:
    return column.dtype.kind in "OU"


def has_words(column: Vector) -> bool:
    """Whether a column is really text, and not numbers that were read as text."""
    return is_text(column) and any(map(is_word, _texts(column)))


def is_label_text(column: Vector) -> bool:
    """Words, or codes such as 007."""
    return has_words(column) or (is_text(column) and any(map(CODE.fullmatch, _texts(column))))


def is_named(name: str, *patterns: re.Pattern[str]) -> bool:
    """userID, user_id and "User Id" are all read as "user id"."""
    words = re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return any(pattern.fullmatch(" ".join(words)) for pattern in patterns)


def _tells_rows_apart(name: str, counts: Counts) -> bool:
    """A value of its own for nearly every row. In a few rows that can be chance, so the name must agree."""
    n_levels, n = len(counts), sum(counts.values())
    if n_levels <= MOST_LEVELS:
        return n_levels == n > 1 and is_named(name, ID_NAME, UNIT_NAME)
    return n_levels > 0.9 * n or n_levels > max(100, n / 2)


def _measures(counts: Counts) -> bool:
    levels = list(counts)
    if len(levels) <= 2 or any(isinstance(level, str | bool) for level in levels):
        return False
    if len(levels) > MOST_LEVELS:
        return True
    values, rows_each = np.array(levels, float), sum(counts.values()) / len(levels)
    if _are_whole(values):
        return bool(rows_each < 1.5 and np.ptp(values) > MOST_LEVELS)  # heights, in a few rows
    return bool(rows_each < 10)  # doses of 0.5, 1 and 2, each given many times, are categories


def _are_serial(values: Vector) -> bool:
    """All different, and in order, or with few numbers skipped, or all of one length."""
    is_dense = np.ptp(values) < 1.5 * len(values)
    is_padded = len(values) > MOST_LEVELS and _common_width(values) >= 4
    return _are_distinct(values) and bool(np.all(np.diff(values) > 0) or is_dense or is_padded)


def _are_long_codes(values: Vector) -> bool:
    return _common_width(values) >= 5


def _come_in_blocks(values: Vector) -> bool:
    """As when subjects are measured again and again: each one's rows together, or as many rows for each."""
    counts = np.unique(values, return_counts=True)[1]
    is_together = np.count_nonzero(np.diff(values)) == len(counts) - 1
    return len(counts) > 2 and bool(is_together or counts.min() == counts.max())


def _common_width(values: Vector) -> int:
    """How many digits each number has, or 0 if that varies."""
    shortest, longest = len(f"{values.min():.0f}"), len(f"{values.max():.0f}")
    return longest if shortest == longest else 0


def _are_distinct(values: Vector) -> bool:
    return len(np.unique(values)) == len(values)


def _are_whole(values: Vector) -> bool:
    return bool(np.all(values == np.floor(values)))


def _known_numbers(column: Any) -> Vector:
    values = to_numbers(column, "").astype(float)
    return values[np.isfinite(values)]


def _texts(column: Vector) -> set[str]:
    return set(column.tolist()) - {None}


def needs_logarithm(column: Vector) -> bool:
    """Whether positive measurements are strongly skewed, and their logarithms are not."""
    if not is_measurement(column) or (values := _known_numbers(column)).min() <= 0:
        return False
    skew, log_skew = (np.mean(((x - x.mean()) / x.std()) ** 3) for x in (values, np.log(values)))
    return bool(skew > 2 and abs(log_skew) < skew / 2)
