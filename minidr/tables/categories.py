"""Turn a column of labels into a sorted list of its distinct values, and each row's place in that list."""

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


class Factor(NamedTuple):
    levels: list[Level]  # only those that occur; None, if it is there, is last and stands for missing
    codes: Vector  # levels[codes[i]] is row i's value

    def is_known(self) -> Vector:
        """Which rows have a value."""
        return self.codes < len(self.levels) - (None in self.levels[-1:])

    def rows(self, chosen: Vector) -> "Factor":
        """The factor of just these rows."""
        return _tidy(self.levels, self.codes[chosen], self.levels)

    def counts(self) -> dict[Level, float]:
        """How many rows have each value, other than the missing one."""
        counts = np.bincount(self.codes).tolist()
        return {level: count for level, count in zip(self.levels, counts) if level is not None}


def factorize(column: Any) -> Factor:
    """1 and 1.0 are one level; "1" and "01" are two more. Levels are sorted, unless the column orders them."""
    return _tidy(*_raw_codes(column), declared_order(column))


def declared_order(column: Any) -> list[Level]:
    """The levels of an ordered categorical column, from lowest to highest. Any other column declares none."""
    column = _unwrapped(column)
    library, values = library_of(column), []
    if (
        library == "pandas"
        and is_categorical(column)
        and column.dtype.ordered
        or library == "polars"
        and type(column.dtype).__name__ == "Enum"
    ):
        values = list(column.dtype.categories)
    elif library == "pyarrow" and is_categorical(column) and column.type.ordered:
        values = (column.combine_chunks() if hasattr(column, "chunks") else column).dictionary.to_pylist()
    return [level_of(value) for value in values]


def in_order(levels: Iterable[Level], order: Sequence[Level] = ()) -> list[Level]:
    """The distinct levels: those that `order` lists, then numbers, then text, and last missing."""
    rank = {level: place for place, level in enumerate(order) if level is not None}

    def key(level: Level) -> tuple[int, Any]:
        if level in rank:
            return 0, rank[level]
        return (3, 0) if level is None else (1 + isinstance(level, str), level)

    return sorted(set(levels), key=key)


def is_known(column: Any) -> Vector:
    """Which of a column's cells have a value."""
    return ~np.isnan(to_numbers(column, "")) if is_numeric(column) else factorize(column).is_known()


def level_of(value: Any) -> Level:
    """A label as a plain Python value, the same whichever library held it."""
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


def _raw_codes(column: Any) -> tuple[list[Any], Vector]:
    """Values in any order, and codes into them. A data frame's own encoder is used where it has one."""
    column = _unwrapped(column)
    library = library_of(column)
    if isinstance(column, GroupNumbers):
        return [None, *range(column.max(initial=0) + 1)], column + 1
    if library == "pandas" and is_categorical(column):
        column = getattr(column, "array", column)
        return [None, *column.categories], np.add(column.codes, 1, dtype=np.intp)
    if library == "pandas":
        codes, values = column.factorize()
        return [None, *values.to_numpy()], codes + 1
    if library == "pyarrow":
        encoded = column if is_categorical(column) else column.dictionary_encode()
        encoded = encoded.combine_chunks() if hasattr(encoded, "chunks") else encoded
        codes = encoded.indices.cast("int64").fill_null(-1).to_numpy()
        return [None, *to_array(encoded.dictionary)], codes + 1
    if library == "polars" and not column.dtype.is_numeric():
        values = column.drop_nulls().unique()
        if len(values):
            codes = column.replace_strict(values, np.arange(len(values)) + 1, default=0).to_numpy()
            return [None, *values], codes
    array = to_array(column)
    if array.ndim != 1:
        raise ValueError(f"Expected one label for each row, but got shape {array.shape}.")
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported as categories.")
    if array.dtype.kind in "biu" and len(array) and int(array.max()) - int(array.min()) < 1000:
        codes = np.subtract(array, array.min(), dtype=np.intp, casting="unsafe")
        return [array.dtype.type(v) for v in range(int(array.min()), int(array.max()) + 1)], codes
    if array.dtype.kind in "biufmM":
        distinct = np.unique(array)
        return list(distinct), np.searchsorted(distinct, array)
    code_of: dict[Any, int] = defaultdict(count().__next__)  # a value not seen before gets the next code
    try:
        codes = np.fromiter(map(code_of.__getitem__, array.tolist()), np.intp, len(array))
    except TypeError as error:
        raise TypeError(f"Each label in the argument must be a string or a number: {error}.") from None
    return list(code_of), codes


def _unwrapped(column: Any) -> Any:
    """The Arrow column inside a pandas one that is only a wrapper round it."""
    return (
        column.array.__arrow_array__() if hasattr(getattr(column, "dtype", None), "pyarrow_dtype") else column
    )


def _tidy(values: list[Any], codes: Vector, order: list[Level]) -> Factor:
    """Drop unused values, merge equal ones, and sort."""
    used = np.flatnonzero(np.bincount(codes, minlength=len(values)))
    found = [level_of(values[code]) for code in used]
    levels = in_order(found, order)
    place = {level: code for code, level in enumerate(levels)}
    new_code = np.zeros(len(values), np.int32)
    new_code[used] = [place[level] for level in found]
    return Factor(levels, new_code.take(codes))


def labels_array(levels: list[Any]) -> Vector:
    """Levels as an array of their natural type, or of objects if they are of mixed types."""
    is_uniform = len(set(map(type, levels))) == 1 or all(type(level) in (int, float) for level in levels)
    return np.array(levels, None if is_uniform else object)


def median_split(X: Any) -> Table:
    """Recode each numeric column as "high" (above its median) or "low", for MCA. Missing cells stay missing.

    Where nothing lies above the median, the median itself counts as high.

    >>> median_split({"score": [1, 2, 3, 4]})["score"].tolist()
    ['low', 'low', 'high', 'high']
    """
    return split_at(X, median_cuts(X))


def median_cuts(X: Any, weights: Vector | None = None) -> dict[str, float]:
    """For each column, the value above which `median_split` calls it high."""
    columns, cuts = Columns(X), {}
    w = np.ones(columns.n_rows) if weights is None else weights
    for name, values in zip(columns.names, columns.matrix().T.astype(float)):
        counts = ~np.isnan(values) & (w > 0)
        known = values[counts]
        median = quantiles(known[:, None], w[counts], 0.5)[0] if len(known) else np.nan
        cuts[name] = float(median if np.any(known > median) else np.nextafter(median, -np.inf))
    return cuts


def split_at(X: Any, cuts: dict[str, float]) -> Table:
    columns, labels = Columns(X), np.array(["low", "high", None])
    numbers = {name: to_numbers(columns[name], name).astype(float) for name in cuts}
    return {name: labels[np.where(np.isnan(x), 2, x > cuts[name])] for name, x in numbers.items()}
