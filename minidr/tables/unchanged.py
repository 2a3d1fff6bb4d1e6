"""Return columns without changing their values. Floats would round long integers, and dates must stay dates."""

from datetime import UTC, date, datetime, timedelta
from numbers import Integral
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from .cells import is_numeric, library_of, to_array, to_numbers


def may_have_lost_digits(numbers: Matrix) -> Vector:
    """Which columns reach 2⁵³. Beyond that, a float cannot hold every integer exactly."""
    return np.fmax.reduce(np.abs(numbers), axis=0) >= 2.0**53


def exact_array(column: Any) -> Vector:
    """A copy of the column with every digit. Long integers with missing values among them become objects."""
    values = to_array(column).copy()
    if values.dtype.kind not in "fO" or not is_numeric(column):
        return values
    numbers = to_numbers(values, "")
    if not may_have_lost_digits(numbers):
        return numbers.astype(np.int64) if all(isinstance(cell, Integral) for cell in values) else numbers
    cells = np.fromiter(column.to_pylist() if library_of(column) == "pyarrow" else column, object)
    cells[np.isnan(numbers)] = None
    return cells if any(isinstance(cell, Integral) for cell in cells) else numbers


def as_objects(values: Vector) -> Vector:
    """The values as an array of objects. numpy's times stay times, whereas `astype` turns some into integers."""
    return np.fromiter(values, object) if values.dtype.kind in "mM" else values.astype(object)


def storable_time(cell: Any) -> Vector | None:
    """A date, time or duration as an array of length 1, which a model file can hold. Otherwise None."""
    if isinstance(cell, datetime) and cell.tzinfo:
        cell = cell.astimezone(UTC).replace(tzinfo=None)
    if isinstance(cell, date | np.datetime64):
        return np.array([np.datetime64(cell)])
    if isinstance(cell, timedelta | np.timedelta64):
        return np.array([np.timedelta64(cell)])
    return None


def time_like(stored: Vector, values: Vector) -> Any:
    """Convert a stored time to the type, and the time zone, of the other cells in this column."""
    if values.dtype != object:
        return stored[0]
    zone = next((cell.tzinfo for cell in values if getattr(cell, "tzinfo", None)), None)
    if zone is None:
        return stored[0] if isinstance(stored.item(), int) else stored.item()
    return stored.astype("datetime64[us]").item().replace(tzinfo=UTC).astimezone(zone)
