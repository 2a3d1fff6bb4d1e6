"""Decide which of a table's columns a command analyses, and say why each other one is set aside."""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..maths.notation import Vector
from ..tables.categories import is_known
from ..tables.cells import listed
from ..tables.columns import Columns, Table
from ..tables.labels import counts_rows, is_label_text, is_measurement, is_text, kind_of_label
from ..tables.missing_codes import listed_codes, suspected_codes
from ..tables.names import naming_column
from ..tables.totals import ends_in_sum, names_a_total
from .source import Source, find_columns
from .weights import is_survey_weight

Objection = Callable[[str, Table], str | None]  # why a column does not suit a method, or None if it does
ROW_NAMES = "it names the rows"


class Selection(NamedTuple):
    active: list[str]
    supplementary: list[str]
    dropped: list[str]
    carried: list[str]  # the columns that go along with the scores
    set_aside: dict[str, str]  # each with its reason
    counters: list[str]  # analysed, though they run 1, 2, 3, …
    categorical: list[str]  # numbers that were declared to be codes
    label: str | None  # the column that names the rows

    def notes(self) -> list[str]:
        reasons = dict.fromkeys(self.set_aside.values())
        notes = [
            f"Set aside {listed(n for n, r in self.set_aside.items() if r == reason)}: {reason}."
            for reason in reasons
        ]
        return notes + [
            f"{name!r} is analysed, though it goes up by 1 in each row. If it only numbers them, pass it to --drop."
            for name in self.counters
        ]


def select(source: Source, args: argparse.Namespace, *objections: Objection) -> Selection:
    table = source.table
    wanted, dropped = find_columns(args.columns, table, "--columns"), find_columns(args.drop, table, "--drop")
    extra = find_columns(args.supplementary, table, "--supplementary")
    coded = find_columns(args.categorical, table, "--categorical")
    roles = {"--group": args.group, "--label": args.label, "--weights": args.weights}
    for flag, name in roles.items():
        if name is not None and name not in table:
            raise ValueError(f"{flag} names {name!r}, which is not a column. There are {listed(table, 12)}.")
    taken = {*dropped, *extra, args.weights} | ({args.group, args.label} - set(wanted))

    set_aside = {}
    for name in [] if wanted else table:
        if name not in taken and name not in coded and (reason := _objection(name, source, objections)):
            set_aside[name] = reason
    active = [name for name in wanted or table if name not in taken and name not in set_aside]
    counters = [name for name in active if not wanted and counts_rows(table[name])]
    labels = {*label_columns(source, {*active, *dropped}), *extra, *roles.values(), *set_aside}
    carried = [name for name in table if name in labels]
    label = args.label
    if label is None and carried:
        label = naming_column(Columns({name: table[name] for name in carried}))
    coded = [name for name in coded if name in active or name in extra]
    selection = Selection(active, extra, dropped, carried, set_aside, counters, coded, label)
    if not active:
        raise ValueError(
            " ".join(["No column is left to analyse.", *selection.notes(), "Name some with --columns."])
        )
    return selection


def _objection(name: str, source: Source, objections: tuple[Objection, ...]) -> str | None:
    if reason := kind_of_label(name, source.table[name]):
        return reason
    if name in source.labels:
        return "a label in this data set"
    return next(filter(None, (objection(name, source.table) for objection in objections)), None)


def refuse_codes(X: Table, args: argparse.Namespace, only_glaring: bool = False) -> None:
    """An undeclared −99 would dominate any analysis. Giving --na '' says that no other number is a code."""
    if "" in (args.na or ()) or not (suspects := columns_with_codes(X, only_glaring)):
        return
    codes = listed_codes(sorted({code for found in suspects.values() for code in found}))
    raise ValueError(
        f"In {listed(suspects)}, cells that hold {codes} lie apart from all the others, like codes for no"
        f" answer. If so, pass --na {codes}, which makes them missing in every column. If they are real, pass"
        " --na ''."
    )


def columns_with_codes(X: Table, only_glaring: bool = False) -> dict[str, list[float]]:
    numeric = {name: column for name, column in X.items() if not is_text(column)}
    found = {name: suspected_codes(column, only_glaring) for name, column in numeric.items()}
    # Where other items are rated up to 9, a 9 is a rating.
    rates_to_nine = any(not found[name] and _is_scale_of_nine(column) for name, column in numeric.items())
    return {
        name: codes
        for name, codes in found.items()
        if codes and not (rates_to_nine and set(codes) <= {7, 8, 9})
    }


def _is_scale_of_nine(column: Vector) -> bool:
    values = set(np.unique(column[is_known(column)]).tolist())
    return {6, 7, 8, 9} <= values <= set(range(10))


def label_columns(source: Source, used: set[str]) -> list[str]:
    """The columns outside `used` that tell a reader which row is which."""
    return [
        name
        for name, column in source.table.items()
        if name not in used
        and (name in source.labels or is_label_text(column) or kind_of_label(name, column))
    ]


def empty(name: str, table: Table) -> str | None:
    return None if is_known(table[name]).any() else "no values"


def uninformative(name: str, table: Table) -> str | None:
    values = table[name][is_known(table[name])]
    if len(values) < len(table[name]) / 2:
        return "more than half missing"
    return "constant" if len(table[name]) > 1 and np.all(values == values[0]) else None


def uninformative_answers(name: str, table: Table) -> str | None:
    reason = uninformative(name, table)
    has_blanks = reason and not is_known(table[name]).all() and not empty(name, table)
    return f"{reason} (if a blank is an answer, pass --missing category)" if has_blanks else reason


def unguessable(name: str, table: Table) -> str | None:
    """Comments and tick boxes, in which a blank is not a lost answer."""
    if not is_text(table[name]) or is_known(table[name]).all():
        return None
    values = table[name][is_known(table[name])].tolist()
    is_odd = len(set(values)) in (1, len(values)) or len(values) < len(table[name]) / 2
    return (
        "text that is mostly blank, all alike or all different, and so is left unfilled" if is_odd else None
    )


def not_numbers(name: str, table: Table) -> str | None:
    return "text, and this method takes numbers" if is_text(table[name]) else None


def not_categories(name: str, table: Table) -> str | None:
    if is_measurement(table[name]):
        return "a measurement, which --median-split would turn into categories (or --text, if it holds codes)"
    return None


def totals(name: str, table: Table) -> str | None:
    """A margin of a table of counts, which is not one more category."""
    others = [column for other, column in table.items() if other != name and not is_text(column)]
    is_sum = name == list(table)[-1] and ends_in_sum(np.array([*others, table[name]]), rtol=1e-5)
    return "the rows' totals" if is_sum or names_a_total(name) else None


def row_names(name: str, table: Table) -> str | None:
    """In a table too short for it to count as an identifier, a column of names would fit every axis."""
    return ROW_NAMES if naming_column(Columns({name: table[name]})) else None


def unused_weight(name: str, table: Table) -> str | None:
    if is_survey_weight(name, table):
        return "probably a survey weight, which --weights would apply (and --columns would analyse)"
    return None


def unusable_weight(name: str, table: Table) -> str | None:
    if is_survey_weight(name, table):
        return "probably a survey weight, which this method cannot apply (--columns would analyse it)"
    return None
