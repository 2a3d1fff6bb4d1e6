"""Read a table of categories as MCA needs it: a numbered list of categories, and each row's numbers."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...maths.large.burt import burt_in_blocks
from ...maths.mca import burt_table
from ...maths.notation import Matrix, Vector
from ...tables.categories import Factor, Level, level_order
from ...tables.cells import listed
from ...tables.labels import why_not_categories

Category = tuple[str, Level]
MAX_CATEGORIES = 5_000  # the Burt table, J × J, is then 200 MB


class Answers(NamedTuple):
    categories: list[Category]  # column by column, and sorted within each
    codes: Matrix  # (n, Q): places in `categories`
    weights: Vector


class Tally(NamedTuple):
    """All that MCA needs to know about some rows."""

    categories: list[Category]
    B: Matrix
    n: int
    has_whole_weights: bool


def number_answers(factors: dict[str, Factor], weights: Vector) -> Answers:
    categories: list[Category] = []
    codes = np.empty((len(weights), len(factors)), np.int32, order="F")
    for q, (name, factor) in enumerate(factors.items()):
        codes[:, q] = factor.codes + len(categories)
        categories += [(name, level) for level in factor.levels]
    return Answers(categories, codes, weights)


def tally(answers: Answers, Z: Matrix | None = None) -> Tally:
    """Count the pairs of answers, from the indicator matrix if that is at hand."""
    categories, codes, weights = answers
    require_few(categories)
    B = burt_in_blocks(codes, weights, len(categories)) if Z is None else burt_table(Z, weights)
    return Tally(categories, B, len(codes), are_whole(weights))


def add_tallies(a: Tally, b: Tally, columns: Sequence[str]) -> Tally:
    """Counts add. A category that only one side has seen was chosen zero times on the other."""
    column_order = {name: q for q, name in enumerate(columns)}
    categories = sorted({*a.categories, *b.categories}, key=lambda c: (column_order[c[0]], level_order(c[1])))
    require_few(categories)
    place = {category: j for j, category in enumerate(categories)}
    B = np.zeros((len(categories), len(categories)))
    for part in (a, b):
        places = [place[category] for category in part.categories]
        B[np.ix_(places, places)] += part.B
    return Tally(categories, B, a.n + b.n, a.has_whole_weights and b.has_whole_weights)


def are_whole(weights: Vector) -> bool:
    return bool(np.all(weights == np.floor(weights)))


def refuse_identifier(name: str, factor: Factor, is_declared: bool = False) -> None:
    if reason := why_not_categories(name, factor, is_declared):
        n = int(np.count_nonzero(factor.is_known()))
        n_levels = len(factor.levels) - (n < len(factor.codes))
        cure = "Leave it out, or group its values first (see median_split)."
        if reason == "a measurement":
            cure += " If its numbers are codes for categories, make them text."
        raise ValueError(
            f"Column {name!r} has {n_levels:,} different values in {n:,} rows, like {reason}. {cure}"
        )


def lookalike_notes(categories: list[Category]) -> list[str]:
    """Labels such as "yes" and "Yes." may be one answer typed two ways, or may not, so we only say so."""
    spellings = defaultdict(list)
    for name, level in categories:
        if isinstance(level, str):
            spellings[name, unicodedata.normalize("NFKC", level).casefold().strip().removesuffix(".")].append(
                level
            )
    notes = [
        f"Column {name!r} has {listed(levels)}, which differ only in case, spacing or a full stop. "
        "They count as different answers; if they are one, spell them alike."
        for (name, _), levels in spellings.items()
        if len(levels) > 1
    ]
    return notes[:10]


def require_few(categories: list[Category]) -> None:
    if len(categories) > MAX_CATEGORIES:
        names, sizes = np.unique([name for name, _ in categories], return_counts=True)
        raise ValueError(
            f"There are {len(categories):,} categories, and the limit is {MAX_CATEGORIES:,}. Column"
            f" {str(names[sizes.argmax()])!r} has the most, {sizes.max():,}. Leave it out, or group its"
            " values."
        )
