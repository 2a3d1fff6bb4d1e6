"""Which columns a map draws, and which rows it names."""

from itertools import islice

import numpy as np

from ...maths.notation import Matrix, Vector
from ...tables.categories import level_of
from ...tables.cells import is_categorical, to_array
from ...tables.columns import Columns
from ...tables.names import SMALL_TABLE, are_text
from ..colors import shade
from .labels import Label, furthest

MOST_OUTLYING = 20  # every row of a small table may be labelled, and this many of a longer one


def coordinates(table: Columns) -> list[str]:
    """All but the columns of text or categories. If none would be left, all, so that reading them says why."""
    if not table.is_named:
        return table.names
    columns = {name: table[name] for name in table.names}
    numeric = [name for name, x in columns.items() if not (is_categorical(x) or are_text(to_array(x)))]
    return numeric or table.names


def label_text(name: object) -> str:
    """Empty if the row has no name."""
    level = level_of(name)
    return "" if level is None else str(level)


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
    named = list(islice((i for i in order if label_text(names[i])), SMALL_TABLE + 1))
    total = len(named)
    if total > SMALL_TABLE:
        named, total = named[:MOST_OUTLYING], len(placed)
    return [Label(points[i], label_text(names[i]), shade(0.8), "rows") for i in named], {"rows": total}
