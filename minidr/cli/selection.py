"""Decide which of a table's columns a command analyses, and say why each of the others is set aside."""

from argparse import Namespace
from collections.abc import Collection, Iterable

from ..base.weights import read_weights, require_some_weight
from ..maths.notation import Vector
from ..tables.categories import is_known
from ..tables.cells import listed
from ..tables.columns import Columns, Table
from ..tables.guess.labels import counts_rows, has_words, is_text, kind_of_label
from ..tables.guess.missing_codes import columns_with_codes, listed_codes
from ..tables.guess.objections import Objection
from ..tables.names import are_names
from .matrix import as_numbers, refuse_matrix
from .outputs import note
from .source import Source, find_columns

DECLARED_LABEL = "a label in this data set"


def select(source: Source, args: Namespace, *objections: Objection) -> Source:
    """Give each column its role. One that no flag names is analysed, unless there is an objection to it."""
    table = source.table
    refuse_matrix(table)
    wanted, source.dropped, source.supplementary, source.categorical = (
        find_columns(vars(args)[flag], table, f"--{flag}")
        for flag in ("columns", "drop", "supplementary", "categorical")
    )
    for flag in ("group", "label", "weights"):
        Columns(table).resolve(vars(args)[flag], f"--{flag}")  # an error if there is no such column
    others = {*source.supplementary, args.weights} | ({args.group, args.label} - set(wanted))
    free = [name for name in wanted or table if name not in others and name not in source.dropped]
    for name in free:
        if not wanted and name not in source.categorical and (reason := _objection(name, source, objections)):
            source.set_aside[name] = reason
    source.active = [name for name in free if name not in source.set_aside]
    _explain(source, args)

    beside = {*others, args.group, args.label, *source.set_aside}
    source.carried = carried_columns(source, beside, {*source.active, *source.dropped})
    source.label = args.label or next((name for name in source.carried if are_names(table[name])), None)
    analysed = {*source.active, *source.supplementary}
    source.categorical = [name for name in source.categorical if name in analysed]
    return source


def _objection(name: str, source: Source, objections: Iterable[Objection]) -> str | None:
    if reason := kind_of_label(name, source.table[name]):
        return reason
    if name in source.labels:
        return DECLARED_LABEL
    return next(filter(None, (objection(name, source.table) for objection in objections)), None)


def _explain(source: Source, args: Namespace) -> None:
    """Say which columns were set aside and why, and mention any doubtful column that was kept."""
    reasons = [
        f"Set aside {listed(name for name, why in source.set_aside.items() if why == reason)}: {reason}."
        for reason in dict.fromkeys(source.set_aside.values())
    ]
    if not source.active:
        raise ValueError(" ".join(["No column is left to analyse.", *reasons, "Name some with --columns."]))
    note(args, *reasons)
    for name in source.active:
        if not args.columns and counts_rows(source.table[name]):
            note(
                args,
                f"{name!r} is analysed, though it goes up by 1 in each row. If it only numbers the rows, pass it"
                " to --drop.",
            )


def carried_columns(source: Source, wanted: Collection[str | None], used: Collection[str]) -> list[str]:
    """The columns to write beside the scores: the `wanted` ones, and any unused ones that help to identify rows."""
    labels = {
        name
        for name, x in source.table.items()
        if name not in used
        and (name in source.labels or has_words(x, or_codes=True) or kind_of_label(name, as_numbers(x)))
    }
    return [name for name in source.table if name in wanted or name in labels]


def refuse_codes(X: Table, args: Namespace, coded: Collection[str] = (), only_glaring: bool = False) -> None:
    """An undeclared code such as −99 would dominate any analysis. --na '' says that there are no more codes."""
    quantities = {name: column for name, column in X.items() if name not in coded}
    if "" not in (args.na or ()) and (suspects := columns_with_codes(quantities, only_glaring)):
        codes = listed_codes(sorted(set().union(*suspects.values())))
        raise ValueError(
            f"In {listed(suspects)}, the values {codes} lie far from all the others, and may be codes for missing"
            f" values. If so, pass --na {codes}, which makes them missing in every column. If they are real values,"
            " pass --na ''."
        )


def weights_in(table: Table, name: str | None) -> Vector | None:
    """The weights in this column, if the table has it."""
    if name not in table:
        return None
    column = table[name]
    if is_text(column):
        row = is_known(column).argmax()
        raise ValueError(f"Weights must be numbers, but column {name!r} is {column[row]!r} in row {row + 1}.")
    return require_some_weight(read_weights(column, Columns(table), f"column {name!r}"))
