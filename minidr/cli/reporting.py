"""Choose the report's columns and rows, and note why any were left out."""

import argparse
from typing import NamedTuple

import numpy as np

from ..analysis.traits import as_categories
from ..maths.notation import Vector
from ..report.study import Study
from ..tables.categories import factorize, is_known
from ..tables.cells import counted
from ..tables.columns import Table
from ..tables.guess.labels import is_measurement, is_text, names_rows, why_not_categories
from ..tables.guess.objections import Objection, only_names, survey_weight, uninformative
from ..tables.split import take_rows
from . import selection
from .fitting import default_missing
from .selection import Selection, weights_in
from .source import Source

MOST_COLUMNS = 2_000
MOST_CATEGORIES = 1_000  # in all: each shuffle costs their number cubed
MOST_LEVELS = 60  # in one column


class Chosen(NamedTuple):
    study: Study
    names: Vector  # of its rows
    related: Table  # columns that do not shape the axes, but are compared with them
    columns: Selection
    row_notes: list[str]


def choose(source: Source, args: argparse.Namespace) -> Chosen:
    table = source.table
    objections = (
        survey_weight,
        uninformative,
        only_names,
        _crowded,
        _duplicates(),
    )
    columns = selection.select(source, args, *objections)
    if len(columns.active) < 2:
        raise ValueError("The report needs at least two columns to analyse.")
    X = {
        name: as_categories(table[name]) if name in columns.categorical else table[name]
        for name in columns.active
    }
    selection.refuse_codes(X, args, ())
    whole = Study(X, weights_in(table, args.weights))
    if len(X) > MOST_COLUMNS or whole.width - len(whole.numbers) > MOST_CATEGORIES:
        raise ValueError(
            f"The report takes at most {MOST_COLUMNS:,} columns and {MOST_CATEGORIES:,} categories. Choose some"
            " with --columns, or use `minidr pca`, `mca` or `famd`."
        )
    rows, row_notes = _usable_rows(whole)
    if len(rows) < 3:
        raise ValueError(" ".join([f"The report needs at least 3 rows, and has {len(rows)}.", *row_notes]))

    others = [args.group] if args.group else [name for name in source.labels if name in columns.set_aside]
    related = {name: _to_relate(name, table[name]) for name in others}
    names = columns.row_names()
    return Chosen(
        whole.only(rows), names[rows], take_rows(related, rows) if related else {}, columns, row_notes
    )


def looks_like_counts(table: Table, study: Study) -> bool:
    """A few rows with names, and nothing beside them but whole numbers from 0 up."""
    first, *others = table
    is_counts = all(table[name].dtype.kind == "i" and table[name].min() >= 0 for name in others)
    has_names = names_rows(first, table[first]) and len(set(table[first])) == len(table[first]) <= 50
    return is_counts and has_names and len(others) > 1 and set(others) <= set(study.numbers)


def _usable_rows(study: Study) -> tuple[Vector, list[str]]:
    known = np.array([is_known(column) for column in study.X.values()])
    is_dropped = default_missing(study.X, ("drop", "impute")) == "drop"
    is_usable = known.all(axis=0) if is_dropped else known.any(axis=0)
    notes = []
    if not is_usable.all():
        which = "missing cells" if is_dropped else "no values"
        notes.append(f"The analysis leaves out {counted(int(np.sum(~is_usable)), 'row')} with {which}.")
    if n_filled := int(np.sum(is_usable & ~known.all(axis=0))):
        notes.append(
            f"Missing cells, in {counted(n_filled, 'row')}, count as their column’s mean or commonest answer."
        )
    if study.weights is not None and not study.weights.all():
        notes.append(f"A weight of 0 rules out {counted(int(np.sum(study.weights == 0)), 'row')}.")
        is_usable &= study.weights > 0
    return np.flatnonzero(is_usable), notes


def _to_relate(name: str, column: Vector) -> Vector:
    if is_measurement(column):
        return column
    if why_not_categories(name, factorize(column).counts(), is_declared=True):
        raise ValueError(f"{name!r} differs in nearly every row, so it forms no groups. Pass it to --label.")
    return as_categories(column)


def _crowded(name: str, table: Table) -> str | None:
    is_crowded = is_text(table[name]) and len(factorize(table[name]).levels) > MOST_LEVELS
    return f"over {MOST_LEVELS} categories, which would swamp the map" if is_crowded else None


def _duplicates() -> Objection:
    """An objection to any column that repeats one that it was asked about before."""
    first_with: dict[bytes, str] = {}

    def duplicate(name: str, table: Table) -> str | None:
        column = table[name]
        content = repr(column.tolist()).encode() if is_text(column) else column.astype(float).tobytes()
        original = first_with.setdefault(content, name)
        return None if original == name else f"a duplicate of {original!r}"

    return duplicate
