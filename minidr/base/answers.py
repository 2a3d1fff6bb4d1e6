"""Checks on columns of categories: too many, spelt in two ways, or not met in the fit."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from ..maths import mca
from ..maths.notation import Matrix
from ..tables.categories import (
    MOST_LEVELS,
    Counts,
    Level,
    are_measured,
    are_nearly_unique,
    are_whole,
    level_of,
)
from ..tables.cells import listed
from ..tables.spelling import looks_numeric
from ..tables.unchanged import storable_time
from .rows import UNKNOWN, Category, Rows

MAX_CATEGORIES = 5_000  # the Burt table, J × J, is then 200 MB


def with_known_answers(
    rows: Rows, categories: list[Category], unknown: str, unweighted: Sequence[Category]
) -> Rows:
    """New rows, with codes into a fit's categories. A row is left out if its answer had no weight in the fit."""
    known = rows.renumbered(categories)
    if known.codes.min(initial=0) > UNKNOWN:
        return known
    refuse_two_spellings([*categories, *rows.categories])
    # One moment can be written in several ways, and earlier releases kept each library's own.
    plain = rows._replace(categories=_with_plain_times(rows.categories))
    known = plain.renumbered(_with_plain_times(categories))._replace(categories=categories)
    if unknown == "ignore":
        return known
    # Under missing="category", a blank that the fit never met is no mistake. It counts as the average answer.
    is_new = (known.codes == UNKNOWN) & np.array([level is not None for _, level in rows.categories])[
        rows.codes
    ]
    for code in np.unique(rows.codes[is_new]):
        name, level = rows.categories[code]
        if (name, level) not in unweighted:
            levels = [own for column, own in categories if column == name]
            raise ValueError(
                f"Column {name!r} has the value {level!r}, which was not in the fit"
                f' (that had {listed(levels)}). Correct it, or pass unknown="ignore".'
            )
    return known.where(~is_new.any(axis=1))


def _with_plain_times(categories: list[Category]) -> list[Category]:
    def plain(level: Any) -> Level:
        try:
            return str(storable_time(datetime.fromisoformat(level))) if "-" in level else level
        except (TypeError, ValueError):
            return level

    return [(name, plain(level)) for name, level in categories]


def check_categories(categories: list[Category]) -> None:
    if len(categories) > MAX_CATEGORIES:
        [(name, size)] = Counter(name for name, _ in categories).most_common(1)
        raise ValueError(
            f"There are {len(categories):,} categories, and the limit is {MAX_CATEGORIES:,}. Column {name!r} has"
            f" the most, {size:,}. Leave it out, or group its values."
        )
    refuse_two_spellings(categories)


def refuse_two_spellings(categories: Iterable[Category]) -> None:
    """1 and "1" are nearly always one answer, in batches of rows that were read as different types."""
    everything = set(categories)
    typed = {name for name, level in everything if isinstance(level, int | float)}
    for name, level in everything:
        if name not in typed or not isinstance(level, str):
            continue
        try:
            value = float({"true": "1", "false": "0"}.get(level.lower(), level))
        except ValueError:
            continue
        if (name, value) in everything:
            raise ValueError(
                f"Column {name!r} has {level!r} both as text and not as text. Give it one type in every batch of"
                " rows, as with read_csv(path, text=[...])."
            )


def check_answers(rows: Rows, names: Iterable[str], declared: Collection[str] = ()) -> list[str]:
    """Refuse columns that cannot be categories. Fractions can, if they are `declared` to be. Returns any notes."""
    counts, notes = _counts(rows), []
    for name in names:
        own = counts[name]
        is_measured = name not in declared and are_measured(own)
        if are_nearly_unique(own) or (is_measured and not are_whole(list(own))):
            _refuse(name, own, is_measured)
        if is_measured:
            notes.append(
                f"Column {name!r} has {len(own):,} different numbers, and each is taken as a category. If they are"
                " measurements, group them first (see median_split)."
            )
    check_categories(rows.categories)
    return notes + _lookalike_notes(rows.categories)


def check_first_batch(rows: Rows, names: Iterable[str]) -> None:
    """In a batch, answers may not repeat yet. But many different fractions will not become fewer."""
    counts = _counts(rows)
    for name in names:
        own = counts[name]
        if len(own) > MOST_LEVELS and are_measured(own) and not are_whole(list(own)):
            _refuse(name, own, is_measured=True)


def _counts(rows: Rows) -> dict[str, Counts]:
    counts: dict[str, Counts] = defaultdict(dict)
    for (name, level), count in zip(rows.categories, rows.totals(None).tolist()):
        if level is not None:
            counts[name][level] = count
    return counts


def _refuse(name: str, counts: Counts, is_measured: bool) -> None:
    cure = "Leave it out, or group its values first (see median_split)."
    if is_measured:
        cure += " If its numbers are codes for categories, make them text."
    raise ValueError(
        f"Column {name!r} has {len(counts):,} different values in {sum(counts.values()):,.0f} rows, like"
        f" {'a measurement' if is_measured else 'an identifier'}. {cure}"
    )


def named_categories(pairs: Any, has_names: bool) -> list[Category]:
    """The categories that the option `exclude` names. In an array, a column is named by its position."""
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise ValueError(f"exclude must be a list of (column, value) pairs, not {pairs!r}.")
    prefix = "" if has_names else "x"
    return [(name if isinstance(name, str) else f"{prefix}{name}", level_of(value)) for name, value in pairs]


def _lookalike_notes(categories: list[Category]) -> list[str]:
    """Labels such as "yes" and "Yes." may be one answer typed two ways, or may not, so we only say so."""
    spellings = defaultdict(list)
    for name, level in categories:
        if isinstance(level, str):
            plain = unicodedata.normalize("NFKC", level).casefold().strip().removesuffix(".")
            spellings[name, plain].append(level)
    notes = [
        f"Column {name!r} has {listed(levels)}, which differ only in case, spacing or a full stop. "
        "They count as different answers; if they are one, spell them alike."
        for (name, _), levels in spellings.items()
        if len(levels) > 1
    ]
    return notes[:10]


def add_up(codes: Matrix, values: Matrix) -> Matrix:
    """Each row's sum of its answers' `values`, (J, k). An unknown answer counts as the average one, which adds 0."""
    zeros = np.zeros((2, values.shape[1]))  # the codes −1 and −2 count from the end, and so pick these rows
    return mca.row_coordinates(codes, np.vstack([values, zeros]))


def refuse_stray_words(rows: Rows, names: Iterable[str]) -> None:
    """Many different numbers, held as text with a few words among them, are a numeric column that was misread."""
    for name in names:
        levels = [level for column, level in rows.categories if column == name and isinstance(level, str)]
        words = [level for level in levels if not looks_numeric(level.strip())]
        if 0 < len(words) <= 3 and len(levels) - len(words) > MOST_LEVELS:
            raise ValueError(
                f"Column {name!r} holds numbers as text, and among them {listed(words)}. Make those missing, and"
                " convert it to numbers. If its numbers are codes for categories, name it in categorical=."
            )
