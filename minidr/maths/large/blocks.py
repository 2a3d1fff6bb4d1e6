"""The one habit behind most of minidr's speed on large tables: a block of rows at a time.

A sum over rows, such as XᵀX = Σ xᵢxᵢᵀ, can be added up block by block. Each block's temporary
arrays then stay in the processor's cache, and data on disk never have to fit in memory.

Lam, Rothberg and Wolf (1991), The cache performance and optimizations of blocked algorithms.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, cast

from ..notation import Matrix


def blocks(n: int, width: int, *, cells: int = 2**21, most_rows: int = 4096) -> Iterator[slice]:
    """Cut n rows, each `width` long, into slices of about `cells` cells, or fewer."""
    height = min(most_rows, max(1, cells // max(width, 1)))
    return (slice(start, min(start + height, n)) for start in range(0, n, height))


def rows_on_demand(read: Callable[[Any], Matrix], shape: tuple[int, int], dtype: Any) -> Matrix:
    """A matrix whose rows `read` makes when they are asked for. It is enough of an array for this folder.

    A wide one is made at once, since wide tables are read by columns.
    """
    return read(slice(None)) if shape[0] < shape[1] else cast(Matrix, _OnDemand(read, shape, dtype))


@dataclass
class _OnDemand:
    read: Callable[[Any], Matrix]
    shape: tuple[int, int]
    dtype: Any

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> Matrix:
        return self.read(rows)
