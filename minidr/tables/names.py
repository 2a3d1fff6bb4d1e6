"""Find a name for each row: from `labels=`, from an index, or from a column of names."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..maths.notation import Vector
from .cells import to_array
from .columns import Columns
from .index import aligned, index_of

SMALL_TABLE = 60  # up to this many rows, a column of names is used even if `labels=` is not given
TIME_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d")  # it contains the letter T, but is not a name


def column_for(values: Any, X: Any, option: str) -> Any:
    """An option's values, in the order of X's rows. If it names a column of X, a dict of that one column."""
    if not isinstance(values, str):
        return aligned(values, X, option)
    if X is None:
        raise ValueError(f"{option}={values!r} names a column, so pass the table that has it as X.")
    table = Columns(X)
    return {name: table[name] for name in table.resolve(values, option)}


def titled(column: Any, n: int, option: str, kind: str = "row") -> tuple[str, Any]:
    """The name (or "") and the values of a column, or of a dict that holds one column."""
    title = str(getattr(column, "name", "") or "")
    if isinstance(column, Mapping) and len(column) == 1:
        [(title, column)] = column.items()
    if isinstance(column, Mapping) or np.isscalar(column) or len(column) != n:
        raise ValueError(f"{option} must be a column with one value for each of the {n:,} {kind}s.")
    return title, column


def row_names(labels: Any, X: Any, n: int) -> Vector | None:
    """The names of X's n rows, as the option `labels=` asks, or None if the rows should have no names.

    With True, every row gets a name or a number. With None, rows are named only if X has text for them.
    """
    if labels is None:
        names = _own_names(X, search=n <= SMALL_TABLE)
        return names if are_text(names) else None
    if labels is True:
        names = _own_names(X, search=True)
        return names if len(names) else np.arange(n) + (index_of(X) is None)  # only pandas counts from 0
    return None if labels is False else to_array(titled(column_for(labels, X, "labels"), n, "labels")[1])


def _own_names(X: Any, search: bool) -> Vector:
    """The names in X's index, if any. With `search`, a column of names is preferred to an index of numbers."""
    if X is None:
        return np.array([])
    table = Columns(X)
    names = np.array(table.row_names() or [], object)
    if search and table.is_named and not are_text(names):
        return next(filter(are_names, (to_array(table[name]) for name in table.names)), names)
    return names


def are_names(cells: Vector) -> bool:
    """Whether a column could name the rows: it holds text that differs in every row, and not time stamps."""
    return are_text(cells) and len(set(cells)) == len(cells) and not TIME_STAMP.match(str(cells[0]))


def are_text(names: Vector) -> bool:
    """Whether most of the cells contain a letter, which numbers and dates do not."""
    first = names[:100]
    return sum(isinstance(name, str) and any(map(str.isalpha, name)) for name in first) > len(first) / 2
