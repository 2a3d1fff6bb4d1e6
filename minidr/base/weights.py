"""Read the rows' weights. They say how much each row counts beside the others, so their unit never matters."""

from typing import Any

import numpy as np

from ..maths.notation import Vector
from ..tables.cells import to_numbers
from ..tables.columns import Columns
from ..tables.index import aligned


def read_weights(given: Any, table: Columns, name: str = "sample_weight") -> Vector:
    """One weight for each of the table's rows; all 1 if none are given. A row of weight 0 is to be left out."""
    n = table.n_rows
    if given is None:
        return np.ones(n)
    weights = to_numbers(aligned(given, table.source, name), name).astype(float)
    if weights.shape != (n,):
        raise ValueError(f"{name} needs one weight for each of the {n} rows, but has shape {weights.shape}.")
    if len(bad := np.flatnonzero(~((weights >= 0) & (weights <= 1e100)))):
        raise ValueError(
            f"Weights must be numbers from 0 up, but {name} is {weights[bad[0]]} in row {bad[0] + 1}."
            " Give a row the weight 0 to leave it out."
        )
    if 0 < weights.max() < 1e-100:
        raise ValueError(f"The weights in {name} are too small to square. Divide them by the largest.")
    return weights


def require_some_weight(weights: Vector) -> Vector:
    if not weights.any():
        raise ValueError("Every sample weight is zero. Give at least two rows a weight.")
    return weights


def weighted_mean(values: Vector, weights: Vector) -> float:
    return float(weights @ values / require_some_weight(weights).sum())
