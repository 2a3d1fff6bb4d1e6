"""Decide which of a table's columns a command analyses, and say why each other one is set aside."""

import argparse
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from ..analysis.traits import as_categories
from ..maths.notation import Vector
from ..models.core.weights import read_weights
from ..tables.categories import is_known
from ..tables.cells import listed
from ..tables.columns import Columns, Table
from ..tables.guess.labels import counts_rows, is_label_text, is_text, kind_of_label
from ..tables.guess.missing_codes import columns_with_codes, listed_codes
from ..tables.guess.objections import Objection
from ..tables.names import naming_column
from .matrix import as_numbers, refuse_matrix
from .outputs import note
from .source import Source, find_columns


class Selection(NamedTuple):
    source: Source
    active: list[str]
    supplementary: list[str]
    dropped: list[str]
    carried: list[str]  # the columns that go along with the scores
    set_aside: dict[str, str]  # each with its reason
    categorical: list[str]  # numbers that were declared to be codes
    label: str | None  # the column that names the rows

    def part(self, names: Iterable[str]) -> Table:
        return {name: self.source.table[name] for name in names}

    def as_analysed(self, names: Iterable[str]) -> Table:
        """With codes as text, so that they are not taken for quantities."""
        return {
            name: as_categories(x) if name in self.categorical else x for name, x in self.part(names).items()
        }

    def row_names(self) -> Vector:
        """Those in the column `label`, or else in the first identifier. A row that has none goes by its number."""
        table = self.source.table
        numbers = np.arange(1, Columns(table).n_rows + 1)
        label = self.label or next(
            (name for name, why in self.set_aside.items() if why == "an identifier" and is_text(table[name])),
            None,
        )
        return (
            numbers
            if label is None
            else np.where(is_known(table[label]), table[label].astype(object), numbers)
        )


def select(source: Source, args: argparse.Namespace, *objections: Objection) -> Selection:
    table = source.table
    refuse_matrix(table)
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
    reasons = [
        f"Set aside {listed(name for name in set_aside if set_aside[name] == reason)}: {reason}."
        for reason in dict.fromkeys(set_aside.values())
    ]
    if not active:
        raise ValueError(" ".join(["No column is left to analyse.", *reasons, "Name some with --columns."]))
    note(args, *reasons)
    for name in active:
        if not wanted and counts_rows(table[name]):
            note(
                args,
                f"{name!r} is analysed, though it goes up by 1 in each row. If it only numbers them,"
                " pass it to --drop.",
            )
    labels = {*label_columns(source, {*active, *dropped}), *extra, *roles.values(), *set_aside}
    carried = [name for name in table if name in labels]
    label = args.label
    if label is None and carried:
        label = naming_column(Columns({name: table[name] for name in carried}))
    coded = [name for name in coded if name in active or name in extra]
    return Selection(source, active, extra, dropped, carried, set_aside, coded, label)


def _objection(name: str, source: Source, objections: tuple[Objection, ...]) -> str | None:
    if reason := kind_of_label(name, source.table[name]):
        return reason
    if name in source.labels:
        return "a label in this data set"
    return next(filter(None, (objection(name, source.table) for objection in objections)), None)


def refuse_codes(
    X: Table, args: argparse.Namespace, coded: Collection[str], only_glaring: bool = False
) -> None:
    """An undeclared −99 would dominate any analysis. Giving --na '' says that no other number is a code."""
    quantities = {name: column for name, column in X.items() if name not in coded}
    if "" in (args.na or ()) or not (suspects := columns_with_codes(quantities, only_glaring)):
        return
    codes = listed_codes(sorted({code for found in suspects.values() for code in found}))
    raise ValueError(
        f"In {listed(suspects)}, cells that hold {codes} lie apart from all the others, like codes for no"
        f" answer. If so, pass --na {codes}, which makes them missing in every column. If they are real, pass"
        " --na ''."
    )


def label_columns(source: Source, used: set[str]) -> list[str]:
    """The columns outside `used` that tell a reader which row is which."""
    return [
        name
        for name, column in source.table.items()
        if name not in used
        and (name in source.labels or is_label_text(column) or kind_of_label(name, as_numbers(column)))
    ]


def weights_in(table: Table, name: str | None) -> Vector | None:
    if name is None:
        return None
    if is_text(table[name]):
        row = int(is_known(table[name]).argmax())
        raise ValueError(
            f"Weights must be numbers, but column {name!r} is {table[name][row]!r} in row {row + 1}."
        )
    weights = read_weights(table[name], Columns(table), f"column {name!r}")
    if not weights.any():
        raise ValueError(f"Every weight in column {name!r} is 0. Give at least two rows a weight.")
    return weights
