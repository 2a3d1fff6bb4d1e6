"""Tell a row of column names from a row of data."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .cells import listed
from .columns import repeated
from .csv_cells import is_word, looks_numeric
from .csv_rows import Rows

YEAR = re.compile(r"(18|19|20)\d\d|2100")
SURVEY_HEADINGS = {"Open-Ended Response", "Start Date", "Response ID", "ResponseID"}  # never answers
Sample = Sequence[Sequence[str]]  # a few rows' cells, by column


def column_names(top: list[str], sample: Sample, line: int, na: Sequence[str], is_sure: bool) -> list[str]:
    """The names in the top row. Unless the user is sure, a row that looks like those below it is refused."""
    if not is_sure and _looks_like_data(top, sample, na):
        raise ValueError(
            f"The file seems to have no header: line {line} ({listed(top, 4)}) looks like data. If it is,"
            " pass --no-header (header=False). If these really are the column names, pass --header"
            " (header=True)."
        )
    names = [name or f"(column {j + 1})" for j, name in enumerate(top)]
    if twice := repeated(names):
        raise ValueError(
            f"Duplicate column names on line {line}: {listed(twice)}. Give each column its own name, or if"
            " the header is further down, skip the lines above it (--skip-rows N; skip_rows=N)."
        )
    return names


def heads_numbers(top: list[str], sample: Sample, na: Sequence[str] = ()) -> bool:
    """Whether a row has a word above a column of numbers, or a run of years above other numbers."""
    if any(is_word(name, na) and is_numeric(column, na) for name, column in zip(top, sample)):
        return True
    numerals = [(name, column) for name, column in zip(top, sample) if looks_numeric(name)]
    if len(numerals) < 2 or not all(YEAR.fullmatch(name) for name, _ in numerals):
        return False
    steps = [int(b) - int(a) for (a, _), (b, _) in pairwise(numerals)]
    below = [cell for _, column in numerals for cell in column]
    is_run = (min(steps) > 0 or max(steps) < 0) and min(map(abs, steps)) <= 10
    is_over_years = sum(bool(YEAR.fullmatch(cell)) for cell in below) >= len(below) / 2
    return is_run and (not is_over_years or steps[:2] == [1, 1])


def count_import_rows(rows: Rows) -> int:
    """Under its column names, Qualtrics puts the questions and then a row of {"ImportId": ...}."""
    return next((i + 1 for i, cells in enumerate(rows.cells()) if cells[0].startswith('{"ImportId"')), 0)


def refuse_second_header(names: list[str], sample: Sample, line: int, na: Sequence[str]) -> None:
    """Refuse a first row of units, of questions, or of SurveyMonkey's headings."""
    row = [column[0] for column in sample]
    if len(sample[0]) < 2:
        return
    words = [column for column in sample if is_word(column[0], na) and column[0] not in column[1:]]
    is_survey = not any(map(looks_numeric, row)) and (
        sum(map(_is_survey_heading, words)) > 1
        or (row[0] == "" and any(map(_is_survey_heading, words)))
        or (row[0] == "" and names[0].replace(" ", "") == "RespondentID")
        or not SURVEY_HEADINGS.isdisjoint(row)
        or set(row) == {"Response", ""}
    )
    if is_survey or _is_units(sample, na):
        raise ValueError(
            f"Line {line} ({listed(filter(None, row), 4)}) looks like a units row or a second header, unlike"
            " the rows below it. Delete it, so that one row names the columns. If it is the header, skip"
            " the lines above it (--skip-rows N; skip_rows=N). If it is data, move it lower down."
        )


def _is_survey_heading(column: Sequence[str]) -> bool:
    is_only_question = column[0].endswith("?") and not any("?" in cell for cell in column[1:])
    return is_only_question or column[0] == "Response"


def _is_units(sample: Sample, na: Sequence[str]) -> bool:
    if sum(is_word(column[0], na) for column in sample) < 2:
        return False
    tops = [column[0] for column in sample if len(column) > 2 and is_numeric(column[1:], na)]
    return sum(is_word(top, na) for top in tops) > 1 and not any(map(looks_numeric, tops))


def _looks_like_data(top: list[str], sample: Sample, na: Sequence[str]) -> bool:
    if heads_numbers(top, sample, na):
        return False
    over_numbers = [name for name, column in zip(top, sample) if is_numeric(column, na)]
    recurs = all(name in column or not name for name, column in zip(top, sample))
    return any(map(looks_numeric, over_numbers)) if over_numbers else recurs


def is_numeric(texts: Sequence[str], na: Sequence[str] = ()) -> bool:
    return sum(map(looks_numeric, texts)) > 4 * sum(is_word(text, na) for text in texts)
