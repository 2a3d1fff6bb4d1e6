"""Hand columns back as they came. Floats would round long whole numbers, and dates must stay dates."""

from datetime import UTC, date, datetime, timedelta
from numbers import Integral
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from .cells import is_missing, is_numeric, library_of, to_array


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
