"""The pandas index, which names the rows of a table, and how other values are aligned with it."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from .cells import is_sparse, library_of


def index_of(values: Any) -> Any:
    """The pandas index of a data frame, a series or a dict of series. None for anything else."""
    if isinstance(values, Mapping) and not is_sparse(values):
        return next((index for index in map(index_of, values.values()) if index is not None), None)
    return getattr(values, "index", None) if library_of(values) == "pandas" else None


def is_default(index: Any) -> bool:
    """Whether an index is 0, 1, 2, …, which pandas uses when no index is given."""
    return index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index)))


def stored_index(table: Any, names: list[Any]) -> list[Any]:
    """The columns in which Arrow or Parquet stores a pandas index."""
    metadata = table.schema.pandas_metadata if library_of(table) == "pyarrow" else None
    declared = metadata["index_columns"] if metadata else []
    return [name for name in names if name in declared or re.fullmatch(r"__index_level_\d+__", str(name))]


def aligned(values: Any, table: Any, what: str) -> Any:
    """Put the rows of a column or a table in the same order as those of `table`. Errors call it `what`.

    Rows are matched by position, unless both have a pandas index. If one index is 0, 1, 2, …, it may have been
    reset. Then we cannot tell whether to match by position or by label, and so this is an error.
    """
    wanted = index_of(table)
    if wanted is None:
        return values
    if isinstance(values, Mapping):
        return {name: aligned(column, table, what) for name, column in values.items()}
    own = index_of(values)
    if own is None or len(own) != len(wanted) or own.equals(wanted):
        return values
    is_shared = own.isin(wanted)
    if is_default(own) or is_default(wanted):
        if not is_shared.any():
            return values
    elif is_shared.all() and own.is_unique and wanted.is_unique:
        return values.reindex(wanted)
    raise ValueError(
        f"The pandas index of {what} disagrees with that of the rows that it belongs to. To match rows by label,"
        " use .loc[other.index]; if they are already in the same order, use .reset_index(drop=True) on both."
    )
