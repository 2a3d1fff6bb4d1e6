"""What `color=` and `labels=` say about each row of a table, and which rows a map names."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from ..tables.categories import level_of
from ..tables.cells import is_categorical, listed, to_array
from ..tables.columns import Columns
from ..tables.rows import aligned, index_of
from .colors import shade
from .labels import Label, furthest

SMALL_TABLE = 60  # every row of a table this short may be labelled
MOST_OUTLYING = 20  # and this many of a longer one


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
        return names if names is not None and _are_text(names) else None
    if names is not None:
        return names
    return np.arange(1, n + 1) if index_of(X) is None else np.arange(n)  # pandas counts from 0


def _own_names(table: Columns, search: bool) -> Vector | None:
    """Those of the index. With `search`, a column of text that differs in every row is better than numbers."""
    index = table.row_names()
    names = None if index is None else np.array(index, object)
    if search and table.is_named and (names is None or not _are_text(names)):
        for name in table.names:
            cells = to_array(table[name])
            if _are_text(cells) and len(set(cells.tolist())) == len(cells):
                return cells
    return names


def _are_text(names: Vector) -> bool:
    """Whether most have a letter in them, as numbers and dates do not."""
    first = names[:100].tolist()
    return sum(isinstance(name, str) and any(map(str.isalpha, name)) for name in first) > len(first) / 2


def coordinates(table: Columns) -> list[str]:
    """All but the columns of text or categories. If none would be left, all, so that reading them says why."""
    if not table.is_named:
        return table.names
    columns = {name: table[name] for name in table.names}
    numeric = [name for name, x in columns.items() if not (is_categorical(x) or _are_text(to_array(x)))]
    return numeric or table.names


def row_labels(
    points: Matrix, names: Vector | None, k: int | None = None
) -> tuple[list[Label], dict[str, int]]:
    """Labels for the rows that have a name and a place, the furthest from the middle first; and their total.

    With `k`, only that many of the coordinates count towards the distance.
    """
    placed = np.flatnonzero(np.isfinite(points).all(axis=1))
    if names is None or not len(placed):
        return [], {}
    order = placed[furthest(points[placed, :k] - points[placed, :k].mean(axis=0))]
    named = list(islice((i for i in order if level_of(names[i]) not in (None, "")), SMALL_TABLE + 1))
    total = len(named)
    if total > SMALL_TABLE:
        named, total = named[:MOST_OUTLYING], len(placed)
    return [Label(points[i], str(level_of(names[i])), shade(0.8), "rows") for i in named], {"rows": total}
