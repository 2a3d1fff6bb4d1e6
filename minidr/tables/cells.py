"""Convert one column, from any library, to an array, and tell what kind of cells it holds.

pandas, polars and pyarrow are recognised by the modules of their classes. They are never imported.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from numbers import Number
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from .spelling import looks_numeric


class GroupNumbers(np.ndarray):
    """Integers that label groups, and so are categories and not quantities. −1 means that a row has no group."""

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        """Arithmetic on group numbers gives an ordinary array, or an ordinary number."""
        return np.asarray(array)[()]


def library_of(value: Any) -> str:
    """The package that defines the value's class. A subclass of a data frame counts as that data frame."""
    return _library(type(value))  # type: ignore[arg-type]


@cache
def _library(kind: type) -> str:
    packages = [cls.__module__.partition(".")[0] for cls in kind.__mro__]
    return next((name for name in packages if name in ("pandas", "polars", "pyarrow", "scipy")), packages[0])


def is_sparse(value: Any) -> bool:
    """Whether this is one of SciPy's two-dimensional sparse matrices or arrays."""
    return library_of(value) == "scipy" and hasattr(value, "tocsr") and value.ndim == 2


def listed(values: Iterable[Any], most: int = 6) -> str:
    """The first few values, in quotes, for use in a message."""
    values = list(values)
    shown = ", ".join(repr(v)[:60] for v in values[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


def joined(items: Sequence[str], most: int = 8, word: str = "and") -> str:
    """As in "a, b and c". A longer list ends in how many more there are."""
    *others, last = items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(others)} {word} {last}" if others else last


def counted(n: int, noun: str) -> str:
    """A count with its noun, such as "1 row" or "2,000 rows", for use in a message."""
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s"


def as_array(values: Any) -> Matrix:
    """Like `np.asarray`, but masked cells become missing values, and numbers among text stay numbers."""
    array = np.asarray(values)
    if np.ma.isMaskedArray(values):
        gap: Any = np.nan if array.dtype.kind in "iuf" else None
        return np.where(values.mask, gap, array)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.array(values, object)
    return array


def to_array(column: Any) -> Vector:
    """One column as an array. Missing numbers are NaN, and other missing values are None."""
    if type(column) is np.ndarray:  # the commonest case needs no further questions
        return column
    library = library_of(column)
    if library == "pandas" and not isinstance(column.dtype, np.dtype):
        if column.dtype.kind not in "iuf":
            return column.astype(object).to_numpy(object, na_value=None)
        if column.hasnans:
            return column.to_numpy(float, na_value=np.nan)
        return column.to_numpy(column.dtype.type)
    if library == "pyarrow":
        # Numpy has no categories or time zones.
        if is_categorical(column) or getattr(column.type, "tz", None):
            return as_array(column.to_pylist())
        return column.to_numpy(zero_copy_only=False)
    if library == "polars":
        return np.array(column.to_list()) if getattr(column.dtype, "time_zone", None) else column.to_numpy()
    return as_array(column)


def to_numbers(column: Any, name: str) -> Vector:
    """One column as numbers. If a cell is not a number, the error shows it."""
    values = to_array(column)
    kind = values.dtype.kind
    if kind in "biuf":
        return values
    if kind == "c":
        raise ValueError(
            f"Complex data not supported, in column {name!r}. Take its real part or its modulus."
        )
    if kind in "mM":
        raise ValueError(
            f"Column {name!r} holds dates or times, such as {values[0]}. Convert it to numbers, or leave it out."
        )
    cells = values.tolist()
    other_types = {cls for cls in set(map(type, cells)) if not issubclass(cls, Number | np.bool_)}
    others = [i for i, cell in enumerate(cells) if type(cell) in other_types] if other_types else []
    # A word shows the problem more clearly than "1.5" does, so words are reported first.
    for i in sorted(others, key=lambda i: isinstance(cells[i], str) and looks_numeric(cells[i])):
        if isinstance(cells[i], str | bytes):
            raise ValueError(
                f"Column {name!r} holds text, such as {listed([cells[i]])} in row {i + 1}, where numbers are"
                " needed. Convert it, leave it out, or use MCA for categories."
            )
        if not is_missing(cells[i]):
            raise TypeError(
                f"Column {name!r} holds {listed([cells[i]])} in row {i + 1}. "
                "Each cell of the argument must be a string (for MCA) or, here, a number."
            )
        cells[i] = np.nan
    return np.array(cells, float)


def is_missing(cell: Any) -> bool:
    """Whether a cell is None, pandas' NA, or a value that differs from itself, as NaN and NaT do."""
    differs = cell != cell
    return cell is None or differs is True or differs is np.True_ or type(cell).__name__ == "NAType"


def is_categorical(column: Any) -> bool:
    """Whether the column's own library marks it as categorical."""
    kind = column.type if library_of(column) == "pyarrow" else getattr(column, "dtype", None)
    kind = getattr(kind, "pyarrow_dtype", kind)
    is_marked = type(kind).__name__ in ("CategoricalDtype", "Categorical", "Enum", "DictionaryType")
    return is_marked or isinstance(column, GroupNumbers)


def is_numeric(column: Any) -> bool:
    """Whether a column holds only numbers, and not text, Booleans or declared categories."""
    if is_categorical(column):
        return False
    values = to_array(column)
    if values.dtype != object:
        return values.dtype.kind in "iuf"
    return all(_is_number(cell) or is_missing(cell) for cell in values)


def is_quantity(column: Any) -> bool:
    """Whether a column is meant to hold numbers, judged by most of its first cells.

    A stray word or a date does not change the answer, so that `to_numbers` can report it.
    """
    if is_categorical(column):
        return False
    first = to_array(getattr(column, "iloc", column)[:100])
    if first.dtype != object:
        return first.dtype.kind in "iufmMc"
    votes = [_is_number(cell) or isinstance(cell, date) for cell in first if not is_missing(cell)]
    return sum(votes) > len(votes) / 2 if votes else is_numeric(column)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, Number) and not isinstance(cell, bool)
