"""Turn one column, from any library, into an array, and tell what kind of cells it holds.

pandas, polars and pyarrow are recognised by their objects' modules, and never imported.
"""

from collections.abc import Iterable
from datetime import date
from numbers import Number
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector


class GroupNumbers(np.ndarray):
    """Whole numbers that name groups, and so are categories and not quantities. −1 stands for no group."""

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        """What is computed from them is an ordinary array, or an ordinary number."""
        return np.asarray(array)[()]


def library_of(value: Any) -> str:
    """The package that the value's class comes from, or for a subclass of a data frame, its parent."""
    packages = [cls.__module__.partition(".")[0] for cls in type(value).__mro__]
    return next((name for name in packages if name in ("pandas", "polars", "pyarrow", "scipy")), packages[0])


def is_sparse(value: Any) -> bool:
    """Whether this is one of SciPy's sparse matrices or arrays, with rows and columns."""
    return library_of(value) == "scipy" and hasattr(value, "tocsr") and value.ndim == 2


def listed(values: Iterable[Any], most: int = 6) -> str:
    """The first few values, quoted, for a message."""
    values = list(values)
    shown = ", ".join(repr(v)[:60] for v in values[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


def counted(n: int, noun: str) -> str:
    """1 row, or 2,000 rows, for a message."""
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s"


def to_array(column: Any) -> Vector:
    """One column as an array. Missing numbers are NaN, and other missing cells are None."""
    library = library_of(column)
    if library == "pandas" and not isinstance(column.dtype, np.dtype):
        if column.dtype.kind in "iuf":
            return (
                column.to_numpy(float, na_value=np.nan)
                if column.hasnans
                else column.to_numpy(column.dtype.type)
            )
        return column.astype(object).to_numpy(object, na_value=None)
    if library == "pyarrow":
        if is_categorical(column) or getattr(column.type, "tz", None):  # numpy has neither
            return as_array(column.to_pylist())
        return column.to_numpy(zero_copy_only=False)
    if library == "polars":
        return np.array(column.to_list()) if getattr(column.dtype, "time_zone", None) else column.to_numpy()
    if isinstance(column, np.ma.MaskedArray):
        return unmask(column)
    return as_array(column)


def to_numbers(column: Any, name: str) -> Vector:
    """One column as numbers, or an error that shows a cell which is not one."""
    values = to_array(column)
    if values.dtype.kind in "biuf":
        return values
    if values.dtype.kind == "c":
        raise ValueError(
            f"Complex data not supported, in column {name!r}. Take its real part or its modulus."
        )
    if values.dtype.kind in "mM":
        raise ValueError(
            f"Column {name!r} holds dates or times, such as {values[0]}. Convert it to numbers, or leave it"
            " out."
        )
    cells = values.tolist()
    odd_types = {kind for kind in set(map(type, cells)) if not issubclass(kind, Number | np.bool_)}
    odd = [i for i, cell in enumerate(cells) if type(cell) in odd_types] if odd_types else []
    for i in sorted(odd, key=lambda i: _spells_number(cells[i])):  # the most telling cell first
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
    """None, NaN, or pandas' and numpy's own markers."""
    return (
        cell is None
        or type(cell).__name__ == "NAType"
        or (cell != cell) is True
        or (cell != cell) is np.True_
    )


def is_categorical(column: Any) -> bool:
    """Whether the column's own library has it marked as categories."""
    kind = column.type if library_of(column) == "pyarrow" else getattr(column, "dtype", None)
    kind = getattr(kind, "pyarrow_dtype", kind)
    is_marked = type(kind).__name__ in ("CategoricalDtype", "Categorical", "Enum", "DictionaryType")
    return is_marked or isinstance(column, GroupNumbers)


def is_numeric(column: Any) -> bool:
    """Whether a column holds quantities, and not text, truth values or declared categories."""
    if is_categorical(column):
        return False
    values = to_array(column)
    if values.dtype != object:
        return values.dtype.kind in "iuf"
    return all(
        is_missing(cell) or (isinstance(cell, Number) and not isinstance(cell, bool)) for cell in values
    )


def _spells_number(cell: Any) -> bool:
    return isinstance(cell, str) and cell.lstrip("-").replace(".", "", 1).isdigit()


def unmask(values: Any) -> Matrix:
    is_number = values.dtype.kind in "iuf"
    gap: Any = np.nan if is_number else None
    return np.where(np.ma.getmaskarray(values), gap, values.data if is_number else values.data.astype(object))


def as_array(values: Any) -> Matrix:
    array = np.asarray(values)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.array(values, object)  # or numpy would turn the 1 and the NaN in ["a", 1, NaN] into text
    return array


def is_quantity(column: Any) -> bool:
    """Whether a column is meant as numbers. One with a stray word is, so that reading it then names the word."""
    if is_categorical(column):
        return False
    first = to_array(getattr(column, "iloc", column)[:100])
    if first.dtype != object:
        return first.dtype.kind in "iufmMc"
    known = [cell for cell in first.tolist() if not is_missing(cell)]
    if not known:
        return is_numeric(column)
    return (
        sum(isinstance(cell, Number | date) and not isinstance(cell, bool) for cell in known) > len(known) / 2
    )
