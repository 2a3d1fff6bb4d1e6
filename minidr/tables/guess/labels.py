"""Guess what a column holds: measurements, categories, identifiers, dates, or the names of the rows.

The name alone never decides: `Pipe ID` may be a diameter, and `no` may be a gas. The values alone do not
decide either: 1, 2, 3, … may be doses. Both must agree, and a vague name needs clearer evidence from the values.
"""

import re
from typing import Any

import numpy as np

from ...maths.notation import Vector
from ..categories import MOST_LEVELS, Counts, are_measured, are_nearly_unique, are_whole, factorize
from ..cells import is_numeric, to_numbers
from ..spelling import CODE, is_word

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
PERIOD_NAME = re.compile(r"date|time|year|quarter|month|week|day|period")
HEADING_NAME = re.compile(r"(.* )?(years?|ages?|month|week|day|wave|grade|dose|level|class|group)")

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}-[01]\d|(\d\d?[- ])?{MONTH}[- ](\d\d?,? )?\d\d(\d\d)?"
CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|utc|[+-]\d\d:?\d\d)?"
DATE = re.compile(rf"({DAY})([ T,]+{CLOCK})?|{CLOCK}", re.IGNORECASE)
FULL_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{6})?")  # 20240131
SHORT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])|\d?\d(0[1-9]|1[0-2])[0-3]\d")  # 202401, 240131
EMAIL = re.compile(r"\S+@\S+\.\w+")
AMOUNT = re.compile(r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]+ ?[%$€£¥]|\(\d*[.,][\d.,]+\)")


def kind_of_label(name: str, column: Vector) -> str | None:
    """What the column is, such as "an identifier", if it holds neither measurements nor answers."""
    if not is_text(column):
        values = _finite(column)
        if len(values) and _are_dates(name, values):
            return "a date"
        return "an identifier" if len(values) and _are_id_numbers(name, values) else None
    counts = factorize(column).counts()
    texts = list(map(str, counts))
    if len(list(filter(DATE.fullmatch, texts))) > 0.8 * len(texts):
        return "a date"
    if texts and all(map(AMOUNT.fullmatch, texts)):
        return "numbers with a symbol or brackets, which must be removed before they can be analysed"
    are_rare = sum(n for n in counts.values() if n <= 2) > sum(counts.values()) / 2  # one or two rows each
    is_personal = are_rare or is_named(name, ID_NAME) or all(map(EMAIL.fullmatch, texts))
    is_identifier = tells_rows_apart(name, counts) or (len(counts) > MOST_LEVELS and is_personal)
    return "an identifier" if is_identifier else None


def _are_id_numbers(name: str, values: Vector) -> bool:
    """Whether these numbers say which row, or whose row, each one is."""
    if not are_whole(values):
        return False
    if is_named(name, ID_NAME) or (name == "X" and counts_rows(values)):  # R calls an unnamed column X
        return True
    if values.min() < 0 or not is_named(name, UNIT_NAME, NUMBERING_NAME, GLUED_NAME):
        return False
    width = len(f"{values.max():.0f}")
    if len(f"{values.min():.0f}") < width:
        width = 0  # the numbers do not all have the same length
    is_unit = is_named(name, UNIT_NAME)
    counts = np.unique(values, return_counts=True)[1]
    if counts.max() == 1:  # serial numbers are in order, or skip few numbers, or all have the same length
        is_dense = np.ptp(values) < 1.5 * len(values)
        is_long_list = len(values) > MOST_LEVELS and (is_unit or width >= 4)
        if is_dense or is_long_list or np.all(np.diff(values) > 0):
            return True
    # With repeated measurements, each subject's rows lie together, or all subjects have equally many rows.
    is_together = np.count_nonzero(np.diff(values)) == len(counts) - 1
    has_blocks = len(counts) > 2 and (is_together or counts.min() == counts.max())
    return width >= 5 or (has_blocks and (is_unit or not is_named(name, NUMBERING_NAME)))


def _are_dates(name: str, values: Vector) -> bool:
    """Whether numbers are dates such as 20240131, or counts of days or seconds under a name that says so."""
    low, high = values.min(), values.max()
    if low < 10_000:
        return False
    is_whole = are_whole(values)
    digits = [f"{value:.0f}" for value in values[:1000]]
    if is_whole and all(map(FULL_DATE.fullmatch, digits)):
        return True
    # Unix time counts seconds, or smaller units, since 1970. These limits are the years 1989 and 2039.
    is_unix = any(low / tick > 6e8 and high / tick < 2.2e9 for tick in (1, 1e3, 1e6, 1e9))
    if not is_named(name, DATE_NAME):
        return is_unix and is_named(name, TIME_NAME)
    counts_days = high < 55_000 and (is_whole or "time" in name.lower())  # as spreadsheets do
    return is_unix or counts_days or (is_whole and all(map(SHORT_DATE.fullmatch, digits)))


def date_order(name: str, column: Vector) -> Vector | None:
    """The rows' numbers in order of time, if the column holds dates, or numbered periods that rise in every row."""
    as_listed = np.arange(len(column))
    if kind_of_label(name, column) != "a date":
        is_period = is_named(name, PERIOD_NAME) and not is_text(column) and all(np.diff(_finite(column)) > 0)
        return as_listed if is_period else None
    # Dates sort as text only if the year comes first. Dates that mostly rise are in order already, even if they
    # start again for each firm or patient.
    levels, codes = factorize(column)
    can_sort = re.match(r"\d{4}", str(levels[0])) and np.mean(np.diff(codes) >= 0) < 0.75
    return np.argsort(codes, kind="stable") if can_sort else as_listed


def is_measurement(column: Any) -> bool:
    """Whether a column holds measured numbers, and not a few codes for categories."""
    if not is_numeric(column):
        return False
    return len(np.unique(_finite(column))) > MOST_LEVELS or are_measured(factorize(column).counts())


def names_rows(name: str, column: Vector) -> bool:
    """Whether the first column of a table of counts names its rows. Text that varies does, and so do years or ages.

    Numbers need a column name that says so, unless they are evenly spaced years.
    """
    if is_text(column):
        return len(set(column)) > len(column) / 2
    values = _finite(column)
    if len(np.unique(values)) < max(2, len(column)):
        return False
    steps = np.diff(values)
    are_years = len(values) > 2 and values.min() > 1800 and values.max() < 2100 and not np.ptp(steps)
    is_heading = are_years or is_named(name, HEADING_NAME, UNIT_NAME)
    return is_named(name, ID_NAME) or bool(is_heading and (steps.min() > 0 or steps.max() < 0))


def counts_rows(column: Vector) -> bool:
    """Whether a column is 0, 1, 2, … or 1, 2, 3, …, for ten rows or more."""
    return not is_text(column) and len(column) >= 10 and column[0] in (0, 1) and all(np.diff(column) == 1)


def is_text(column: Vector) -> bool:
    return column.dtype.kind in "OU"


def has_words(column: Vector, or_codes: bool = False) -> bool:
    """Whether a column holds real text, and not numbers that were read as text. Codes are cells such as 007."""
    texts = set(column) - {None} if is_text(column) else ()
    return any(is_word(text) or (or_codes and CODE.fullmatch(text)) for text in texts)


def is_named(name: str, *patterns: re.Pattern[str]) -> bool:
    """Whether a name matches one of the patterns. userID, user_id and "User Id" are all read as "user id"."""
    words = re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return any(pattern.fullmatch(" ".join(words)) for pattern in patterns)


def tells_rows_apart(name: str, counts: Counts) -> bool:
    """Whether nearly every row has its own value. In a short table that may be chance, so the name must agree."""
    n_levels, n = len(counts), sum(counts.values())
    if n_levels <= MOST_LEVELS:
        return n_levels == n > 1 and is_named(name, ID_NAME, UNIT_NAME)
    return are_nearly_unique(counts)


def _finite(column: Any) -> Vector:
    values = to_numbers(column, "").astype(float)
    return values[np.isfinite(values)]


def needs_logarithm(column: Vector) -> bool:
    """Whether positive measurements are strongly skewed, and their logarithms are not."""
    if not is_measurement(column) or (values := _finite(column)).min() <= 0:
        return False
    skew, log_skew = (np.mean(((x - x.mean()) / x.std()) ** 3) for x in (values, np.log(values)))
    return bool(skew > 2 and abs(log_skew) < skew / 2)
