"""Tell names from data. A header is a top row that is unlike the rows below it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..cells import listed
from ..columns import repeated
from ..spelling import is_word, looks_numeric, mostly_numbers, tidy
from .sheet import Row

YEAR = re.compile(r"(18|19|20)\d\d|2100")
SURVEY_HEADINGS = {"Open-Ended Response", "Start Date", "Response ID", "ResponseID"}  # never answers
SKIP_ROWS = "skip the lines above it (--skip-rows N; skip_rows=N)."
Sample = Sequence[Sequence[str]]  # a few rows' cells, by column


def column_names(top: Row, sample: Sample, na: Sequence[str], is_sure: bool) -> list[str]:
    """The names in the top row. Unless the user is sure, a row that looks like those below it is refused."""
    written = list(map(tidy, top.cells))
    if not is_sure and _looks_like_data(written, sample, na):
        raise ValueError(
            f"The file seems to have no header: line {top.line} ({listed(written, 4)}) looks like data. If it"
            " is, pass --no-header (header=False). If these really are the column names, pass --header"
            " (header=True)."
        )
    names = [name or f"(column {j + 1})" for j, name in enumerate(written)]
    if twice := repeated(names):
        raise ValueError(
            f"Duplicate column names on line {top.line}: {listed(twice)}. Give each column its own name, or if"
            f" the header is further down, {SKIP_ROWS}"
        )
    return names


def starts_with_header(rows: list[list[str]]) -> bool:
    """Whether the first row clearly heads numbers, and has none itself but years."""
    top, *below = rows
    if any(looks_numeric(cell) and not YEAR.fullmatch(cell) for cell in top):
        return False
    return _heads_numbers(top, list(zip(*(cells for cells in below if not any(top[len(cells) :])))))


def refuse_second_header(row: Row, names: list[str], sample: Sample, na: Sequence[str]) -> None:
    """Refuse a first row of data in which two cells read as headings: units, questions or SurveyMonkey's."""
    if len(sample[0]) < 2 or not any(is_word(cell, na) for cell in row.cells):
        return
    tops = [top for top, *rest in sample if len(rest) > 1 and mostly_numbers(rest, na)]
    is_units = sum(is_word(top, na) for top in tops) > 1 and not any(map(looks_numeric, tops))
    signs = sum(_is_question(top, rest) for top, *rest in sample) + (names[0] == "Respondent ID")
    signs += row.cells[0] == "" or set(row.cells) == {"Response", ""}
    is_survey = signs > 1 or not SURVEY_HEADINGS.isdisjoint(row.cells)
    if is_units or (is_survey and not any(map(looks_numeric, row.cells))):
        raise ValueError(
            f"Line {row.line} ({listed(filter(None, row.cells), 4)}) looks like a units row or a second header,"
            " unlike the rows below it. Delete it, so that one row names the columns. If it is data, move it"
            f" lower down. If it is the header, {SKIP_ROWS}"
        )


def _is_question(top: str, rest: list[str]) -> bool:
    is_only_question = top.endswith("?") and is_word(top) and "?" not in "".join(rest)
    return is_only_question or (top == "Response" and top not in rest)


def _heads_numbers(top: list[str], sample: Sample, na: Sequence[str] = ()) -> bool:
    """Whether a row has a word above a column of numbers, or a run of years above other numbers."""
    if any(is_word(name, na) and mostly_numbers(column, na) for name, column in zip(top, sample)):
        return True
    numerals = [(name, column) for name, column in zip(top, sample) if looks_numeric(name)]
    if len(numerals) < 2 or not all(YEAR.fullmatch(name) for name, _ in numerals):
        return False
    steps = [int(b) - int(a) for (a, _), (b, _) in pairwise(numerals)]
    is_run = (min(steps) > 0 or max(steps) < 0) and min(map(abs, steps)) <= 10
    below = [bool(YEAR.fullmatch(cell)) for _, column in numerals for cell in column]
    return is_run and sum(below) < len(below) / 2


def _looks_like_data(top: list[str], sample: Sample, na: Sequence[str]) -> bool:
    if _heads_numbers(top, sample, na):
        return False
    over_numbers = [name for name, column in zip(top, sample) if mostly_numbers(column, na)]
    recurs = all(name in column or not name for name, column in zip(top, sample))
    return any(map(looks_numeric, over_numbers)) if over_numbers else recurs
