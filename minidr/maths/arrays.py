"""Names for arrays, and the one habit behind most of minidr's speed: a block of rows at a time.

A sum over rows, such as XᵀX = Σ xᵢxᵢᵀ, can be added up block by block. Each block's temporary
arrays then stay in the processor's cache, and data on disk never have to fit in memory.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

Matrix = np.ndarray[Any, np.dtype[Any]]
Vector = np.ndarray[Any, np.dtype[Any]]

# Long loops run `for step in progress(range(steps))`, so that a caller can watch. `iter` watches nothing.
Progress = Callable[[range], Iterable[int]]

EPSILON = float(np.finfo(np.float64).eps)  # the relative rounding error of one operation


def blocks(n: int, width: int, *, cells: int = 2**21, most_rows: int = 4096) -> Iterator[slice]:
    """Cut n rows, each `width` long, into slices of about `cells` cells, or fewer."""
    height = min(most_rows, max(1, cells // max(width, 1)))
    return (slice(start, min(start + height, n)) for start in range(0, n, height))


def in_threads(work: Callable[[Any], Any], parts: Sequence[Any]) -> list[Any]:
    """[work(part) for part in parts], on up to four cores. Matrix products use every core without this."""
    if len(parts) < 4:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
        return list(threads.map(work, parts))


def ratio(top: Matrix, bottom: Matrix | float) -> Matrix:
    """top / bottom, and 0 where bottom is 0: an empty category or a constant column has no share."""
    return top / np.where(bottom == 0, np.inf, bottom)


def precision_of(X: Matrix) -> float:
    """The relative rounding error in X as it was stored: float32 has about 7 digits, float64 16."""
    return float(np.finfo(X.dtype).eps) if X.dtype.kind == "f" else EPSILON
