"""Why a column may not suit a method. Each function returns its reason, or None if it has no objection."""

from collections.abc import Callable

import numpy as np

from ..categories import is_known, known_values
from ..columns import Table
from ..names import are_names
from .labels import is_measurement, is_named, is_text
from .totals import ends_in_sum, names_a_total
from .weights import SAMPLING_NAME, is_survey_weight

Objection = Callable[[str, Table], str | None]  # it takes the column's name, and the whole table

ROW_NAMES = "it names the rows"


def empty(name: str, table: Table) -> str | None:
    return None if is_known(table[name]).any() else "no values"


def uninformative(name: str, table: Table) -> str | None:
    values, n = known_values(table[name]), len(table[name])
    if len(values) < n / 2:
        return "more than half missing"
    return "constant" if n > 1 and np.all(values == values[0]) else None


def uninformative_answers(name: str, table: Table) -> str | None:
    reason = uninformative(name, table)
    if reason and 0 < is_known(table[name]).mean() < 1:
        return f"{reason} (if a blank is an answer, pass --missing category)"
    return reason


def unguessable(name: str, table: Table) -> str | None:
    """In comments and tick boxes, a blank is not a missing answer, and so it should not be imputed."""
    values, n = known_values(table[name]), len(table[name])
    if is_text(values) and len(values) < n and (len(values) < n / 2 or len(set(values)) in (1, len(values))):
        return "text that is mostly blank, all alike or all different, and so is left unfilled"
    return None


def not_numbers(name: str, table: Table) -> str | None:
    return "text, and this method takes numbers" if is_text(table[name]) else None


def not_categories(name: str, table: Table) -> str | None:
    if is_measurement(table[name]):
        return "a measurement, which --median-split would turn into categories (or --text, if it holds codes)"
    return None


def totals(name: str, table: Table) -> str | None:
    """The margin of a table of counts is not one more category."""
    counts = [column for column in table.values() if not is_text(column)]
    is_sum = name == list(table)[-1] and ends_in_sum(np.array(counts), rtol=1e-5)
    return "the rows' totals" if is_sum or names_a_total(name) else None


def only_names(name: str, table: Table) -> str | None:
    """A short column of names does not count as an identifier, but it would still fit every axis perfectly."""
    return ROW_NAMES if are_names(table[name]) else None


def survey_weight(name: str, table: Table) -> str | None:
    if is_survey_weight(name, table):
        return "probably a survey weight (pass it to --weights to weight the rows, or to --columns to analyse it)"
    return "probably a survey's stratum or sampling unit" if is_named(name, SAMPLING_NAME) else None
