"""Tell column names from data. A header is a top row that differs in kind from the rows below it."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from ..cells import listed
from ..columns import repeated
from ..spelling import is_word, looks_numeric, mostly_numbers, tidy
from .sheet import Row

YEAR = re.compile(r"(18|19|20)\d\d|2100")
DASHES = re.compile(r"[-–—=]+")
SURVEY_HEADING = re.compile(r"Open-Ended Response|Start Date|Response ?ID")  # these are never answers
SKIP_ROWS = "skip the lines above it (--skip-rows N; skip_rows=N)."
Sample = Sequence[str]  # the first few cells of a column


def named_samples(top: Row, head: list[Row], header: bool | None, na: Collection[str]) -> dict[str, Sample]:
    """The first cells of each column, under its name. Words that are declared missing are left empty."""
    rows = [
        ["" if cell in na and not looks_numeric(cell) else cell for cell in row.cells] for row in (top, *head)
    ]
    samples = list(zip(*rows[1:]))
    if header is False:
        return {f"x{j}": sample for j, sample in enumerate(samples)}
    if header is None and _looks_like_data(rows[0], samples):
        raise ValueError(
            f"The file seems to have no header: line {top.line} ({listed(top.cells, 4)}) looks like data. If it"
            " is, pass --no-header (header=False). If these really are the column names, pass --header"
            " (header=True)."
        )
    names = [tidy(name) or f"(column {j + 1})" for j, name in enumerate(top.cells)]
    if twice := repeated(names):
        raise ValueError(
            f"Duplicate column names on line {top.line}: {listed(twice)}. Give each column its own name, or if"
            f" the header is further down, {SKIP_ROWS}"
        )
    if len(head) > 1 and _is_second_header(rows[1], names, samples):
        raise ValueError(
            f"Line {head[0].line} ({listed(filter(None, rows[1]), 4)}) looks like a units row or a second header,"
            " unlike the rows below it. Delete it, so that one row names the columns. If it is data, move it"
            f" lower down. If it is the header, {SKIP_ROWS}"
        )
    return dict(zip(names, samples))


def starts_with_header(rows: list[list[str]]) -> bool:
    """Whether the first row clearly names columns of numbers, and holds no numbers itself except years."""
    top, *below = rows
    samples = list(zip(*(cells for cells in below if not any(top[len(cells) :]))))
    return all(map(YEAR.fullmatch, filter(looks_numeric, top))) and _heads_numbers(top, samples)


def _is_second_header(cells: list[str], names: list[str], samples: Sequence[Sample]) -> bool:
    """Whether the first row of data holds only dashes, or holds units, questions or a survey tool's headings."""
    if DASHES.fullmatch("".join(cells)):
        return cells.count("") < len(cells) - 1  # a single dash may be the diagonal of a matrix
    if not any(map(is_word, cells)):
        return False
    over_numbers = [top for top, *rest in samples if len(rest) > 1 and mostly_numbers(rest)]
    if sum(map(is_word, over_numbers)) > 1 and not any(map(looks_numeric, over_numbers)):
        return True
    # A survey tool puts each question, or the word Response, above answers that are nothing like it.
    signs = sum(
        (top == "Response" and top not in rest) or (top.endswith("?") and "?" not in "".join(rest))
        for top, *rest in samples
        if is_word(top)
    )
    signs += (cells[0] == "" or set(cells) == {"Response", ""}) + (names[0] == "Respondent ID")
    is_survey = signs > 1 or any(map(SURVEY_HEADING.fullmatch, cells))
    return is_survey and not any(map(looks_numeric, cells))


def _heads_numbers(top: list[str], samples: Sequence[Sample]) -> bool:
    """Whether a row has a word above a column of numbers, or a run of years above other numbers."""
    if any(is_word(name) and mostly_numbers(sample) for name, sample in zip(top, samples)):
        return True
    numerals = [(name, sample) for name, sample in zip(top, samples) if looks_numeric(name)]
    if len(numerals) < 2 or not all(YEAR.fullmatch(name) for name, _ in numerals):
        return False
    steps = [int(b) - int(a) for (a, _), (b, _) in pairwise(numerals)]
    is_run = (min(steps) > 0 or max(steps) < 0) and min(map(abs, steps)) <= 10
    below = [bool(YEAR.fullmatch(cell)) for _, sample in numerals for cell in sample]
    return is_run and sum(below) < len(below) / 2


def _looks_like_data(top: list[str], samples: Sequence[Sample]) -> bool:
    if _heads_numbers(top, samples):
        return False
    over_numbers = [name for name, sample in zip(top, samples) if mostly_numbers(sample)]
    recurs = all(name in sample or not name for name, sample in zip(top, samples))
    return any(map(looks_numeric, over_numbers)) if over_numbers else recurs
