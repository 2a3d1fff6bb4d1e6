"""Encode a column of labels as its distinct values, called levels, and an integer code for each row."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ..maths.notation import Vector
from ..maths.numerics.weighting import quantiles
from .cells import GroupNumbers, is_categorical, is_missing, is_numeric, library_of, to_array, to_numbers
from .columns import Columns, Table

Level = str | int | float | bool | None
Counts = dict[Level, float]  # how many rows have each of a column's values
MOST_LEVELS = 12  # a column with at most this many distinct values has "a few"


class Factor(NamedTuple):
    levels: list[Level]  # only those that occur. If there are missing values, the last level is None
    codes: Vector  # levels[codes[i]] is row i's value

    def is_known(self) -> Vector:
        """Which rows have a value."""
        return self.codes < len(self.levels) - (None in self.levels[-1:])

    def rows(self, chosen: Vector) -> "Factor":
        """The factor of just these rows."""
        return _tidy(self.levels, self.codes[chosen], self.levels)

    def counts(self) -> dict[Level, float]:
        """The number of rows at each level, without the missing values."""
        counts = np.bincount(self.codes).tolist()
        return {level: count for level, count in zip(self.levels, counts) if level is not None}


def factorize(column: Any) -> Factor:
    """Find a column's levels and codes. The levels are sorted, unless the column declares its own order.

    The numbers 1 and 1.0 are one level. The texts "1" and "01" are two other levels.
    """
    if type(column) is np.ndarray:  # which has no codes or order of its own
        return _tidy(*_encode_array(column), [])
    values, codes = _encode_by_library(_unwrapped(column)) or _encode_array(to_array(column))
    return _tidy(values, codes, declared_order(column))


def declared_levels(column: Any, must_be_ordered: bool = False) -> list[Level]:
    """The levels that a categorical column's type lists, even those that no row has. Otherwise, an empty list."""
    if not is_categorical(column):
        return []
    column = _unwrapped(column)
    if library_of(column) == "pyarrow":
        values, is_ordered = _one_chunk(column).dictionary.to_pylist(), column.type.ordered
    elif library_of(column) == "pandas":
        values, is_ordered = column.dtype.categories, column.dtype.ordered
    else:
        values, is_ordered = column.dtype.categories if type(column.dtype).__name__ == "Enum" else [], True
    return list(map(level_of, values)) if is_ordered or not must_be_ordered else []


def declared_order(column: Any) -> list[Level]:
    """The levels of an ordered categorical column, from lowest to highest. For any other column, an empty list."""
    return declared_levels(column, must_be_ordered=True)


def in_order(levels: Iterable[Level], order: Sequence[Level] = ()) -> list[Level]:
    """Sort the distinct levels: first those that `order` lists, then numbers, then text, and last None."""
    rank = {level: place for place, level in enumerate(order) if level is not None}

    def key(level: Level) -> tuple[int, Any]:
        if level in rank:
            return 0, rank[level]
        return (3, 0) if level is None else (1 + isinstance(level, str), level)

    return sorted(set(levels), key=key)


def is_known(column: Any) -> Vector:
    """Which of a column's cells have a value."""
    return ~np.isnan(to_numbers(column, "")) if is_numeric(column) else factorize(column).is_known()


def known_values(column: Vector) -> Vector:
    """The column without its missing values."""
    return column[is_known(column)]


def level_of(value: Any) -> Level:
    """A label as a plain Python value, which is the same whichever library the label came from."""
    if type(value) is str:
        return value
    if is_missing(value):
        return None
    if isinstance(value, np.timedelta64 | timedelta):
        value = np.timedelta64(value, "us").item()
    elif isinstance(value, np.datetime64 | date) and not getattr(value, "tzinfo", None):
        value = np.datetime_as_string(np.datetime64(value), unit="auto")
    if isinstance(value, np.floating):
        value = float(str(value))  # by way of text, so that float32's 0.1 is 0.1
    elif isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) in (str, int, float, bool) else str(value)


def level_name(level: Level) -> str:
    return "(missing)" if level is None else str(level)


def _encode_by_library(column: Any) -> tuple[list[Any], Vector] | None:
    """Unsorted values and codes, if the column already has them or its library can find them quickly.

    Libraries use the code −1 for a missing value. Here it is 0.
    """
    library = library_of(column)
    if isinstance(column, GroupNumbers):
        return [None, *range(column.max(initial=0) + 1)], column + 1
    if library == "pandas" and is_categorical(column):
        column = getattr(column, "array", column)
        return [None, *column.categories], np.add(column.codes, 1, dtype=np.intp)
    if library == "pandas":
        codes, values = getattr(column, "array", column).factorize()
        return [None, *values.to_numpy()], codes + 1
    if library == "pyarrow":
        encoded = _one_chunk(column if is_categorical(column) else column.dictionary_encode())
        codes = encoded.indices.cast("int64").fill_null(-1).to_numpy()
        return [None, *to_array(encoded.dictionary)], codes + 1
    if library == "polars" and not column.dtype.is_numeric() and len(values := column.drop_nulls().unique()):
        codes = column.replace_strict(values, np.arange(len(values)) + 1, default=0)
        return [None, *values], codes.to_numpy()
    return None


def _encode_array(array: Vector) -> tuple[list[Any], Vector]:
    """Unsorted values and codes, by the fastest method for the array's type."""
    kind = array.dtype.kind
    if array.ndim != 1:
        raise ValueError(f"Expected one label for each row, but got shape {array.shape}.")
    if kind == "c":
        raise ValueError("Complex data not supported as categories.")
    if kind in "biu" and len(array) and int(array.max()) - (low := int(array.min())) < 1000:
        codes = np.subtract(array, array.min(), dtype=np.intp, casting="unsafe")
        return list(map(array.dtype.type, range(low, int(array.max()) + 1))), codes
    if kind in "biufmM":
        distinct = np.unique(array)
        return list(distinct), np.searchsorted(distinct, array)
    code_of: dict[Any, int] = defaultdict(count().__next__)  # each new value gets the next code
    try:
        codes = np.fromiter(map(code_of.__getitem__, array.tolist()), np.intp, len(array))
    except TypeError as error:
        raise TypeError(f"Each label in the argument must be a string or a number: {error}.") from None
    return list(code_of), codes


def _unwrapped(column: Any) -> Any:
    """If a pandas column only wraps an Arrow column, the Arrow column."""
    is_wrapper = hasattr(getattr(column, "dtype", None), "pyarrow_dtype")
    return column.array.__arrow_array__() if is_wrapper else column


def _one_chunk(column: Any) -> Any:
    return column.combine_chunks() if hasattr(column, "chunks") else column


def _tidy(values: list[Any], codes: Vector, order: list[Level]) -> Factor:
    """Drop unused values, merge equal ones, and sort."""
    used = np.flatnonzero(np.bincount(codes, minlength=len(values)))
    found = [level_of(values[code]) for code in used]
    levels = in_order(found, order)
    place = {level: code for code, level in enumerate(levels)}
    new_code = np.zeros(len(values), np.int32)
    new_code[used] = [place[level] for level in found]
    return Factor(levels, new_code.take(codes))


def are_nearly_unique(counts: Counts) -> bool:
    """Whether a column has so many values that they cannot be categories."""
    n_levels, n = len(counts), sum(counts.values())
    return n_levels > MOST_LEVELS and (n_levels > 0.9 * n or n_levels > max(100, n / 2))


def are_measured(counts: Counts) -> bool:
    """Whether a column's values look like measured numbers, and not like a few codes."""
    levels = list(counts)
    if len(levels) <= 2 or any(isinstance(level, str | bool) for level in levels):
        return False
    if len(levels) > MOST_LEVELS:
        return True
    rows_each = sum(counts.values()) / len(levels)
    if are_whole(levels):
        # Such as a few people's heights.
        return rows_each < 1.5 and np.ptp(np.array(levels, float)) > MOST_LEVELS
    return rows_each < 10  # doses of 0.5, 1 and 2, each given many times, are categories


def are_whole(values: Any) -> bool:
    values = np.asarray(values, float)
    return np.array_equal(values, np.floor(values))


def labels_array(levels: list[Any]) -> Vector:
    """The levels as an array of their own type, or as an array of objects if their types differ."""
    types = set(map(type, levels))
    return np.array(levels, None if len(types) == 1 or types <= {int, float} else object)


def median_split(X: Any) -> Table:
    """Recode each numeric column as "high" (above its median) or "low", for MCA. Missing values stay missing.

    If no value lies above the median, the median itself counts as high.

    >>> median_split({"score": [1, 2, 3, 4]})["score"].tolist()
    ['low', 'low', 'high', 'high']
    """
    columns = Columns(X)
    return {name: split_at(x, median_cut(x)) for name, x in zip(columns.names, columns.matrix().T)}


def median_cut(x: Vector, weights: Vector | None = None) -> float:
    """The value above which `median_split` calls a number high."""
    w = np.ones(len(x)) if weights is None else weights
    is_used = ~np.isnan(x) & (w > 0)
    known = x[is_used].astype(float)
    median = quantiles(known[:, None], w[is_used], 0.5)[0] if len(known) else np.nan
    return float(median if np.any(known > median) else np.nextafter(median, -np.inf))


def split_at(x: Vector, cut: float) -> Vector:
    """Recode numbers as "high" if they are above the cut, and otherwise as "low"."""
    return np.array(["low", "high", None])[np.where(np.isnan(x), 2, x.astype(float) > cut)]
