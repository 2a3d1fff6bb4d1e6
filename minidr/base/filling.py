"""What stands behind every `fill`: put a model's estimates in the empty cells of a table, and touch no other."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from ..tables.categories import is_known
from ..tables.columns import Table
from ..tables.unchanged import exact_array
from .answers import with_known_answers
from .coding import matched
from .gaps import find_gaps
from .rows import Rows, read_rows
from .same_columns import as_output


def filled_table(model: Any, X: Any, estimate: Callable[[Rows], Matrix]) -> Any:
    """The model's columns of X. `estimate` gives a block's coded rows, with estimates where they have gaps."""
    table, coding = matched(model, X), model.coding_
    rows = read_rows(coding.with_logarithms(table), coding.columns, list(dict(coding.categories)))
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
        return {
            name: filled_column(table[name], own, name in coding.numeric)
            for name, own in zip(coding.columns, guesses.T)
            if not is_known(table[name]).all()
        }

    return as_output(model, table, coding.columns, numbers, changed)


def filled_column(column: Any, guesses: Vector, holds_numbers: bool) -> Vector:
    """A copy of the column, in its own type, with these guesses in place of its missing values."""
    values, gaps = exact_array(column), ~is_known(column)
    if holds_numbers and values.dtype == object:  # whole numbers that are too long for floats stay whole
        values[gaps] = [round(number) for number in guesses[gaps]]
        return values
    if not holds_numbers and values.dtype.kind not in "mM":
        values = values.astype(object)
    values[gaps] = guesses[gaps]
    return values
