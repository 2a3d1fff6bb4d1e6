"""Recognise a row or a column of totals, which would dominate any analysis that took it for data."""

import re

import numpy as np

from ..maths.notation import Matrix, Vector
from .columns import Table

TOTAL = re.compile(r"((grand|column|overall) )?(totals?|sum|mean|average|summe|gesamt)\W*", re.IGNORECASE)


def names_a_total(label: str | None) -> bool:
    return bool(TOTAL.fullmatch(label or ""))


def ends_in_sum(M: Matrix, rtol: float = 1e-9) -> bool:
    """Whether the last row is the sum of two or more rows above it. Gaps in those count as 0."""
    if len(M) <= 2 or not M[-1].any():
        return False
    return bool(np.all(np.abs(np.nansum(M[:-1], axis=0) - M[-1]) <= rtol * np.abs(M[-1])))


def ends_in_totals(table: Table) -> bool:
    """Whether a table's last row sums up the others, by its label or by its numbers."""
    numeric = [column for column in table.values() if column.dtype != object]
    labels = [column for column in table.values() if column.dtype == object]
    is_labelled = any(names_a_total(column[-1]) and column[-1] not in column[:-1] for column in labels)
    sums = [ends_in_sum(column, rtol=1e-4) for column in numeric if _is_telling(column)]
    return bool(numeric and is_labelled) or (sum(sums) >= 2 and sum(sums) > len(sums) / 2)


def _is_telling(column: Vector) -> bool:
    """Whether the column has enough in it that its last cell would not be the sum by chance."""
    counts = np.isfinite(column) & (column != 0)
    return bool(counts[-1] and counts.sum() > 3)
