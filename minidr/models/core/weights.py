"""Read the rows' weights. They say how much each row counts beside the others, so their unit never matters."""

from typing import Any

import numpy as np

from ...maths.notation import Vector
from ...tables.cells import to_numbers
from ...tables.columns import Columns
from ...tables.rows import aligned


def read_weights(given: Any, table: Columns, name: str = "sample_weight") -> Vector:
    """One weight for each of the table's rows; all 1 if none are given. A row of weight 0 is to be left out."""
    if given is None:
        return np.ones(table.n_rows)
    weights = to_numbers(aligned(given, table.source, name), name).astype(float)
    if weights.shape != (table.n_rows,):
        raise ValueError(
            f"{name} needs one weight for each of the {table.n_rows} rows, but has shape {weights.shape}."
        )
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise ValueError(
            f"Weights must be zero or more, but {name} is {weights[bad[0]]} in row {bad[0] + 1}."
        )
    return weights


def require_some_weight(weights: Vector) -> None:
    if not weights.any():
        raise ValueError("Every sample weight is zero. Give at least two rows a weight.")
