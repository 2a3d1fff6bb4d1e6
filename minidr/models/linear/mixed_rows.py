"""Read a table of numbers and categories, as FAMD needs it."""

from datetime import date
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from ...maths.notation import Matrix, Vector
from ...tables.categories import Factor
from ...tables.cells import is_categorical, is_missing, is_numeric, to_array
from ...tables.columns import Columns
from ...tables.split import take_rows
from ..core.checks import missing_cells_error
from ..core.gaps import columns_where, find_gaps
from . import answers


class MixedRows(NamedTuple):
    numbers: Matrix  # with NaN for a gap
    factors: dict[str, Factor]
    used: Vector  # the rows that `missing` lets in

    def only(self, rows: Vector) -> "MixedRows":
        if rows.all():
            return self
        factors = {name: factor.rows(rows) for name, factor in self.factors.items()}
        return MixedRows(self.numbers[rows], factors, self.used[rows])


def numeric_among(table: Columns, names: list[str], categorical: list[str]) -> list[str]:
    """The columns that hold quantities, and have not been declared categorical."""
    return [name for name in names if name not in categorical and _is_quantity(table[name])]


def _is_quantity(column: Any) -> bool:
    """Dates, and numbers with a stray word among them, count too: reading them as numbers then says what is wrong."""
    if is_categorical(column):
        return False
    first = to_array(take_rows(column, np.arange(min(len(column), 100))))
    if first.dtype != object:
        return first.dtype.kind in "iufmMc"
    known = [cell for cell in first.tolist() if not is_missing(cell)]
    if not known:
        return is_numeric(column)
    return (
        sum(isinstance(cell, Number | date) and not isinstance(cell, bool) for cell in known) > len(known) / 2
    )


def read_mixed(table: Columns, names: list[str], numeric: list[str], missing: str) -> MixedRows:
    factors, used = answers.read_factors(table, [name for name in names if name not in numeric], missing)
    numbers = table.matrix(numeric).astype(float, copy=False) if numeric else np.empty((table.n_rows, 0))
    gaps = find_gaps(numbers, numeric)
    if gaps is not None and missing == "error":
        choices = '"drop" to fit on the complete rows, or "impute" to fill in means and commonest answers'
        raise missing_cells_error(columns_where(gaps.any(axis=0), numeric), choices)
    if gaps is not None and missing == "drop":
        used &= ~gaps.any(axis=1)
    return MixedRows(numbers, factors, used)
