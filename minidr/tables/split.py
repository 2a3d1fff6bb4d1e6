"""Split rows into a training set and a test set, so that a model can be judged on rows that it has not seen."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..maths.notation import Vector
from .categories import factorize
from .cells import is_sparse, library_of, to_array
from .columns import Columns, as_table
from .index import aligned


def train_test_split(
    *tables: Any, test_size: float | int = 0.25, stratify: Any = None, random_state: int | None = 0
) -> list[Any]:
    """Split each table, array or column into a training part and a test part, by the same rows.

    `test_size` is a fraction or a count. With `stratify`, a label for each row, every label keeps its
    share in both parts. Returns [first_train, first_test, second_train, second_test, …].

    >>> train, test = train_test_split(np.arange(10), test_size=0.2)
    >>> len(train), len(test)
    (8, 2)
    """
    lengths = {_length(table) for table in (*tables, stratify) if table is not None}
    if len(lengths) != 1 or not tables:
        raise ValueError(
            f"Pass one or more tables with the same number of rows; these have {sorted(lengths)}."
        )
    n = lengths.pop()
    n_test = int(np.ceil(round(test_size * n, 9))) if isinstance(test_size, float) else test_size
    if not 0 < n_test < n:
        raise ValueError(
            f"test_size={test_size} leaves one part of {n} rows empty. Use a fraction such as 0.25."
        )
    rng = np.random.default_rng(random_state)
    order = rng.permutation(n)
    if stratify is not None:
        codes = factorize(aligned(stratify, tables[0], "stratify")).codes
        order = order[np.argsort(codes[order], kind="stable")]
    # When the rows are sorted by label, evenly spaced picks give each label its share, to within one row.
    test = np.sort(order[((np.arange(n_test) + rng.random()) * n / n_test).astype(int)])
    train = np.delete(np.arange(n), test)
    return [
        take_rows(aligned(table, tables[0], "a table"), rows) for table in tables for rows in (train, test)
    ]


def first_copies(rows: Iterable[Vector]) -> Vector:
    """For each row, the number of the first row that equals it."""
    first_seen: dict[int, int] = {}
    # Adding zero turns −0.0 into 0.0. Only the hashes are kept, since the rows may be large.
    return np.array([first_seen.setdefault(hash((row + 0.0).tobytes()), i) for i, row in enumerate(rows)])


def _length(table: Any) -> int:
    return Columns(table).n_rows if isinstance(table, Mapping) or is_sparse(table) else len(table)


def take_rows(table: Any, rows: Vector) -> Any:
    """These rows of a table or a column, in the type that its own library uses."""
    if is_sparse(table):
        return table.tocsr()[rows]
    if isinstance(table, Mapping):
        return {name: column[rows] for name, column in as_table(table).items()}
    if library_of(table) in ("pandas", "pyarrow"):
        return table.take(rows)
    return table[rows] if library_of(table) == "polars" else to_array(table).take(rows, axis=0)
