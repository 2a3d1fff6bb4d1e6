"""What stands behind every `fill`: put a model's estimates in the empty cells of a table, and touch no other."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..maths.notation import Matrix
from ..tables.categories import is_known
from ..tables.columns import Columns, Table
from ..tables.unchanged import exact_array
from .answers import with_known_answers
from .coding import matched
from .gaps import find_gaps
from .rows import Rows, read_rows
from .same_columns import as_output


def filled_table(model: Any, X: Any, estimate: Callable[[Rows], Matrix]) -> Any:
    """The model's columns of X. `estimate` gives a block's coded rows, with estimates where they have gaps."""
    table, coding = matched(model, X), model.coding_
    rows = read_rows(coding.with_logarithms(table), coding.columns, coding.categorical)
    find_gaps(rows.X, rows.numeric)  # refuses infinite values
    if rows.categorical:  # an answer that the fit never met stays as it is, and counts as the average one
        rows = with_known_answers(rows, list(coding.categories), "ignore", ())
    # Under missing="category", "no answer" is a category too, but it must not be the estimate.
    is_blank = [False] * len(rows.numeric) + [level is None for _, level in coding.categories]
    guesses = rows.each(
        lambda block: coding.decode(np.where(is_blank, -np.inf, estimate(block))),
        len(coding.columns),
        dtype=object if rows.categorical else float,
    )

    def numbers() -> Matrix:
        known = table.matrix(coding.columns)
        return np.where(np.isnan(known), guesses, known)

    def changed() -> Table:
        return filled_columns(table, dict(zip(coding.columns, guesses.T)), coding.numeric)

    return as_output(model, table, coding.columns, numbers, changed)


def filled_columns(table: Columns, guesses: Table, numeric: list[str]) -> Table:
    """A copy of each column that has missing values, in its own type, with the guesses in their places."""
    changed = {}
    for name, own in guesses.items():
        if (gaps := ~is_known(table[name])).any():
            values, fills = exact_array(table[name]), own[gaps]
            if name not in numeric:
                values = values if values.dtype.kind in "mM" else values.astype(object)
            elif values.dtype == object:  # whole numbers that are too long for floats stay whole
                fills = [round(number) for number in fills]
            values[gaps] = fills
            changed[name] = values
    return changed
