"""Recognise a row or a column of totals, which would dominate any analysis that took it for data."""

import re
from itertools import islice

import numpy as np

from ...maths.notation import Matrix, Vector
from ..columns import Table
from .labels import is_text

TOTAL = re.compile(r"((grand|column|overall) )?(totals?|sum|mean|average|summe|gesamt)\W*", re.IGNORECASE)
# In a column that has these words, "average" or "total" is just another grade.
GRADE = re.compile(
    r"(very )?(good|poor|bad|fair|excellent|high|low|partial)|(above|below).average", re.IGNORECASE
)


def names_a_total(label: str | None) -> bool:
    return bool(TOTAL.fullmatch(label or ""))


def ends_in_sum(M: Matrix, rtol: float = 1e-9) -> bool:
    """Whether the last row is the sum of two or more rows above it. Missing values count as 0."""
    return len(M) > 2 and M[-1].any() and np.allclose(np.nansum(M[:-1], axis=0), M[-1], rtol, atol=0)


def ends_in_totals(table: Table) -> bool:
    """Whether a table's last row is a summary of the others, judged by its label or by its numbers."""
    numeric = [column for column in table.values() if not is_text(column)]
    if numeric and any(_labels_a_total(column, numeric) for column in filter(is_text, table.values())):
        return True
    sums = [ends_in_sum(column, rtol=1e-4) for column in islice(filter(_is_telling, numeric), 20)]
    return sum(sums) > max(1, len(sums) / 2)


def _labels_a_total(labels: Vector, numeric: list[Vector]) -> bool:
    """Among names, the word "total" is enough. Among categories it may be one of them, so the numbers must agree."""
    if not names_a_total(labels[-1]):
        return False
    above = [label for label in labels[:-1] if label is not None]
    if labels[-1] in above or any(map(GRADE.fullmatch, set(above))):
        return False
    are_grades = labels[-1].lower() == "average" and len(above) <= 5
    are_names = len(set(above)) == len(above) and not are_grades
    return are_names or sum(map(_ends_in_summary, numeric)) > len(numeric) / 2


def _ends_in_summary(column: Vector) -> bool:
    """Whether the last cell is the sum or the mean of the others, perhaps rounded."""
    above = column[:-1][np.isfinite(column[:-1])]
    return len(above) > 0 and bool(np.isclose(column[-1], [above.sum(), above.mean()], rtol=0.02).any())


def _is_telling(column: Vector) -> bool:
    """Whether the column has enough values that its last cell is unlikely to be their sum by chance."""
    counts = np.isfinite(column) & (column != 0)
    return counts[-1] and counts.sum() > 3
