"""The one habit behind most of minidr's speed on large tables: a block of rows at a time.

A sum over rows, such as XᵀX = Σ xᵢxᵢᵀ, can be added up block by block. Each block's temporary
arrays then stay in the processor's cache, and data on disk never have to fit in memory.
"""

from collections.abc import Iterator


def blocks(n: int, width: int, *, cells: int = 2**21, most_rows: int = 4096) -> Iterator[slice]:
    """Cut n rows, each `width` long, into slices of about `cells` cells, or fewer."""
    height = min(most_rows, max(1, cells // max(width, 1)))
    return (slice(start, min(start + height, n)) for start in range(0, n, height))
