"""What to call each row, from `labels=`, an index or a column of names; and options that name a column."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..maths.notation import Vector
from .cells import listed, to_array
from .columns import Columns
from .index import aligned, index_of

SMALL_TABLE = 60  # in a table this short, a column of names is looked for unasked
TIME_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d")  # whose T is a letter, but makes no name of it


def column_for(values: Any, X: Any, option: str) -> Any:
    """The option's values in the order of X's rows. For a column's name, a dict of that column of X."""
    if not isinstance(values, str):
        return aligned(values, X, option)
    if X is None:
        raise ValueError(f"{option}={values!r} names a column, so pass the table that has it as X.")
    table = Columns(X)
    if values not in table.names:
        raise ValueError(
            f"{option} names {values!r}, which is not among the columns {listed(table.names, 12)}."
            " Name one of them, or pass one value for each row."
        )
    return {values: table[values]}


def titled(column: Any, n: int, option: str) -> tuple[str, Any]:
    """The name, if any, and the values of a column, or of a dict of one column."""
    title = str(getattr(column, "name", "") or "")
    if isinstance(column, Mapping) and len(column) == 1:
        [(title, column)] = column.items()
    if isinstance(column, Mapping) or np.isscalar(column) or len(column) != n:
        raise ValueError(f"{option} must be a column with one value for each of the {n:,} rows.")
    return title, column


def row_names(labels: Any, X: Any, n: int) -> Vector | None:
    """What `labels=` asks to call each of X's n rows, or None for no labels."""
    if labels is False:
        return None
    if labels is not None and labels is not True:
        return to_array(titled(column_for(labels, X, "labels"), n, "labels")[1])
    names = None if X is None else _own_names(Columns(X), search=labels or n <= SMALL_TABLE)
    if labels is None:
        return names if names is not None and are_text(names) else None
    if names is not None:
        return names
    return np.arange(1, n + 1) if index_of(X) is None else np.arange(n)  # pandas counts from 0


def _own_names(table: Columns, search: bool) -> Vector | None:
    """Those of the index. With `search`, a column of text that differs in every row is better than numbers."""
    index = table.row_names()
    names = None if index is None else np.array(index, object)
    if search and table.is_named and (names is None or not are_text(names)):
        column = naming_column(table)
        return names if column is None else to_array(table[column])
    return names


def naming_column(table: Columns) -> str | None:
    """The first column of text that differs in every row, other than time stamps."""
    for name in table.names:
        cells = to_array(table[name])
        if are_text(cells) and len(set(cells.tolist())) == len(cells) and not TIME_STAMP.match(str(cells[0])):
            return name
    return None


def are_text(names: Vector) -> bool:
    """Whether most have a letter in them, as numbers and dates do not."""
    first = names[:100].tolist()
    return sum(isinstance(name, str) and any(map(str.isalpha, name)) for name in first) > len(first) / 2
