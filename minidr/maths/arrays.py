"""Names for arrays, and the one habit behind most of minidr's speed: a block of rows at a time.

A sum over rows, such as XᵀX = Σ xᵢxᵢᵀ, can be added up block by block. Each block's temporary
arrays then stay in the processor's cache, and data on disk never have to fit in memory.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

Matrix = np.ndarray[Any, np.dtype[Any]]
Vector = np.ndarray[Any, np.dtype[Any]]

# Long loops run `for step in progress(range(steps))`, so that a caller can watch. `iter` watches nothing.
Progress = Callable[[range], Iterable[int]]

EPSILON = float(np.finfo(np.float64).eps)  # the relative rounding error of one operation


def blocks(n: int, width: int, *, cells: int = 2**21) -> Iterator[slice]:
    """Cut n rows, each `width` long, into slices of at most 4,096 rows and about `cells` cells."""
    height = min(4096, max(1, cells // max(width, 1)))
    return (slice(start, min(start + height, n)) for start in range(0, n, height))


def ratio(top: Matrix, bottom: Matrix | float) -> Matrix:
    """top / bottom, and 0 where bottom is 0: an empty category or a constant column has no share."""
    return top / np.where(bottom == 0, np.inf, bottom)


def precision_of(X: Matrix) -> float:
    """The relative rounding error in X as it was stored: float32 has about 7 digits, float64 16."""
    return float(np.finfo(X.dtype).eps) if X.dtype.kind == "f" else EPSILON
