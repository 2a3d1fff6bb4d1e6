"""Hand columns back as they came. Floats would round long whole numbers, and dates must stay dates."""

from datetime import UTC, date, datetime, timedelta
from numbers import Integral
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from .cells import is_categorical, is_missing, is_numeric, library_of, to_array


def may_have_lost_digits(numbers: Matrix) -> Vector:
    """Which columns reach 2⁵³, beyond which a float cannot hold every whole number."""
    return np.fmax.reduce(np.abs(numbers), axis=0) >= 2.0**53


def exact_array(column: Any) -> Vector:
    """A copy of the column. Long whole numbers with gaps among them are kept as objects."""
    values = to_array(column)
    if values.dtype.kind not in "fO" or not is_numeric(column):
        return values.copy()
    cells = values
    if values.dtype == object:
        values = np.array([np.nan if is_missing(cell) else cell for cell in cells], float)
    if not may_have_lost_digits(values):
        is_whole = cells.dtype == object and all(isinstance(cell, Integral) for cell in cells)
        return values.astype(np.int64) if is_whole else values.copy()
    cells = np.array(_python_cells(column), object)
    cells[np.isnan(values)] = None
    return cells if any(isinstance(cell, Integral) for cell in cells) else values.copy()


def _python_cells(column: Any) -> list[Any]:
    if library_of(column) == "pyarrow":
        return list(column.to_pylist())
    return list(column.tolist() if isinstance(column, np.ndarray) else column)


def as_objects(values: Vector) -> Vector:
    """An array of objects, in which numpy's times stay times: `astype` would make some of them integers."""
    return np.fromiter(values, object) if values.dtype.kind in "mM" else values.astype(object)


def storable_time(cell: Any) -> Vector | None:
    """A date, time or duration as an array of one, which a model file can hold. None for any other cell."""
    if isinstance(cell, datetime) and cell.tzinfo:
        cell = cell.astimezone(UTC).replace(tzinfo=None)
    if isinstance(cell, date | np.datetime64):
        return np.array([np.datetime64(cell)])
    if isinstance(cell, timedelta | np.timedelta64):
        return np.array([np.timedelta64(cell)])
    return None


def time_like(stored: Vector, values: Vector) -> Any:
    """A stored time as a cell that suits this column, in the time zone of its other cells."""
    if values.dtype != object:
        return stored[0]
    zone = next((cell.tzinfo for cell in values if getattr(cell, "tzinfo", None)), None)
    if zone is None:
        return stored[0] if isinstance(stored.item(), int) else stored.item()
    return stored.astype("datetime64[us]").item().replace(tzinfo=UTC).astimezone(zone)


def columns_as_frame(library: str, originals: dict[str, Any], changed: dict[str, Vector], X: Any) -> Any:
    """A "pandas" or "polars" data frame of the original columns, with the changed ones in their places."""
    if library == "pandas":
        import pandas

        columns = {name: _for_pandas(column, changed.get(name)) for name, column in originals.items()}
        frame = pandas.DataFrame(columns)
        return frame.set_axis(X.index) if library_of(X) == "pandas" else frame
    import polars

    return polars.DataFrame(
        {name: _for_polars(column, changed.get(name)) for name, column in originals.items()}
    )


def _for_pandas(original: Any, changed: Vector | None) -> Any:
    import pandas

    is_own = library_of(original) == "pandas"
    if changed is None and is_own:
        return pandas.Series(original).reset_index(drop=True)
    values = exact_array(original) if changed is None else changed
    column = pandas.Series(values).infer_objects()
    if not is_own or values.dtype.kind == "f" and original.dtype.kind != "f":
        return column
    if is_categorical(original):
        categories = original.dtype.categories.union(column.unique(), sort=False)
        return column.astype(pandas.CategoricalDtype(categories, original.dtype.ordered))
    return column.astype(original.dtype)


def _for_polars(original: Any, changed: Vector | None) -> Any:
    import polars

    is_own = library_of(original) == "polars"
    if changed is None and library_of(original) in ("polars", "pyarrow"):
        return polars.Series(original)
    values = exact_array(original) if changed is None else changed
    if values.dtype == object:
        column = polars.Series([None if is_missing(cell) else cell for cell in values], strict=False)
    else:
        column = polars.Series(values)
    if not is_own or values.dtype.kind == "f":
        return column
    retyped = column.cast(original.dtype, strict=False)  # an Enum may lack the value that was filled in
    return column if retyped.null_count() else retyped
