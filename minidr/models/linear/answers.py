"""Read columns of categories as MCA and FAMD need them: a numbered list of categories, and each row's numbers."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...maths import mca
from ...maths.notation import Matrix, Vector
from ...tables.categories import Factor, Level, factorize
from ...tables.cells import listed
from ...tables.columns import Columns
from ...tables.labels import MOST_LEVELS, is_measurement, why_not_categories
from ..core.checks import missing_cells_error
from ..core.gaps import require_values
from ..core.options import option

Category = tuple[str, Level]
MAX_CATEGORIES = 5_000  # the Burt table, J × J, is then 200 MB


class Answers(NamedTuple):
    categories: list[Category]  # column by column, and in order within each
    codes: Matrix  # (n, Q): places in `categories`


def unknown_option() -> Any:
    return option(
        "error",
        'For an answer not seen in the fit, "ignore" stands in the average answer to its question. '
        "Unlike other options, this takes effect without a new fit.",
    )


def read_factors(table: Columns, names: list[str], missing: str) -> tuple[dict[str, Factor], Vector]:
    """These columns, and which rows `missing` lets in."""
    factors = {name: factorize(table[name]) for name in names}
    gappy = [name for name, factor in factors.items() if None in factor.levels[-1:]]
    if gappy and missing == "error":
        raise missing_cells_error(gappy, '"drop", "impute" (the commonest answer) or "category"')
    used = np.ones(table.n_rows, bool)
    if missing == "drop":
        for name in gappy:
            used &= factors[name].is_known()
    return factors, used


def commonest_answers(factors: dict[str, Factor], weights: Vector) -> dict[str, Level]:
    fills = {name: factor.commonest(weights) for name, factor in factors.items()}
    require_values([level is None for level in fills.values()], list(fills))
    return fills


def filled(factors: dict[str, Factor], fills: Mapping[str, Level] | None) -> dict[str, Factor]:
    return (
        factors if fills is None else {name: factor.filled(fills[name]) for name, factor in factors.items()}
    )


def number_answers(factors: dict[str, Factor], n: int) -> Answers:
    """For a fit: number the categories that these rows have."""
    categories: list[Category] = []
    codes = np.empty((n, len(factors)), np.int32, order="F")
    for q, (name, factor) in enumerate(factors.items()):
        codes[:, q] = factor.codes + len(categories)
        categories += [(name, level) for level in factor.levels]
    check_categories(categories)
    return Answers(categories, codes)


def look_up(factors: dict[str, Factor], categories: list[Category], used: Vector, unknown: str) -> Matrix:
    """For new rows: each answer's place among a fit's J categories, or J if it is not there."""
    place = {category: j for j, category in enumerate(categories)}
    codes = np.empty((len(used), len(factors)), np.int32, order="F")
    for q, (name, (levels, own_codes)) in enumerate(factors.items()):
        places = np.array([place.get((name, level), len(place)) for level in levels])
        codes[:, q] = places.take(own_codes)
        if places.max() < len(place) or not (is_new := (codes[:, q] == len(place)) & used).any():
            continue
        refuse_two_spellings([*categories, *((name, level) for level in levels)])
        if unknown != "ignore":
            known = [level for column, level in categories if column == name]
            raise ValueError(
                f"Column {name!r} has the value {levels[own_codes[is_new.argmax()]]!r}, which was not in the fit"
                f' (that had {listed(known)}). Correct it, or pass unknown="ignore".'
            )
    return codes


def add_up(codes: Matrix, values: Matrix) -> Matrix:
    """Each row's sum of its answers' `values`, (J, k). An unknown answer counts as the average one, which adds 0."""
    return mca.row_coordinates(codes, np.vstack([values, np.zeros(values.shape[1])]))


def questions(categories: list[Category]) -> Vector:
    """Each category's column, numbered from 0."""
    number = {name: q for q, name in enumerate(dict.fromkeys(name for name, _ in categories))}
    return np.array([number[name] for name, _ in categories], int)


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


def refuse_measurements(batch: Mapping[str, Any]) -> None:
    """In a batch, answers may not repeat yet. But too many different numbers will not become fewer."""
    for name, column in batch.items():
        if is_measurement(column):
            factor = factorize(column)
            if len(set(factor.levels) - {None}) > MOST_LEVELS:
                refuse_identifier(name, factor)


def lookalike_notes(categories: list[Category]) -> list[str]:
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
