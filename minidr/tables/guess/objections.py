"""Why a column may not suit a method. Each function gives its reason, or None if it has no objection."""

from collections.abc import Callable

import numpy as np

from ..categories import is_known
from ..columns import Columns, Table
from ..names import naming_column
from .labels import is_measurement, is_named, is_text
from .totals import ends_in_sum, names_a_total
from .weights import SAMPLING_NAME, is_survey_weight

Objection = Callable[[str, Table], str | None]  # why a column does not suit a method, or None if it does

ROW_NAMES = "it names the rows"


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


def only_names(name: str, table: Table) -> str | None:
    """In a table too short for it to count as an identifier, a column of names would fit every axis."""
    return ROW_NAMES if naming_column(Columns({name: table[name]})) else None


def survey_weight(name: str, table: Table) -> str | None:
    if is_survey_weight(name, table):
        return (
            "probably a survey weight, which --weights applies where a method takes weights (--columns"
            " would analyse it)"
        )
    return "probably a survey's stratum or sampling unit" if is_named(name, SAMPLING_NAME) else None
