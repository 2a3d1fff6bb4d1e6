"""Split any kind of table into its columns, and join numeric columns into a matrix."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..maths.notation import Matrix, Vector
from .cells import as_array, is_sparse, library_of, listed, to_array, to_numbers
from .index import aligned, index_of, is_default, stored_index

Table = dict[str, Vector]
NOT_SPARSE = (
    "Only PCA and CA accept a sparse matrix. Reduce it with PCA first, as in PCA(50).fit_transform(X), or if it is"
    " small pass X.toarray()."
)


def repeated(names: Iterable[str]) -> list[str]:
    """The names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


class Columns:
    """A user's table, from any library. A column is converted only when it is needed."""

    def __init__(self, X: Any) -> None:
        is_array = type(X) is np.ndarray and X.ndim == 2  # the commonest case needs no further questions
        keys = None if is_array else _keys(X)
        self.is_named, self.is_sparse = keys is not None, not is_array and is_sparse(X)
        if keys is None:
            self.source: Any = X if is_array or self.is_sparse else _as_2d_array(X)
            self.n_rows: int = self.source.shape[0]
            self.keys = list(range(self.source.shape[1]))
            self.names = [f"x{j}" for j in self.keys]
        else:
            self.source, self.keys = aligned(X, X, "a column"), keys
            self.names = list(map(str, keys))
            if len(self.position) < len(keys):
                raise ValueError(
                    f"Column names must differ, but {listed(repeated(self.names))} repeat. Rename them."
                )
            self.n_rows = _common_length(X) if isinstance(X, Mapping) else len(X)
        self._fetched: dict[Any, Any] = {}  # a cache, since getting a column from a data frame is slow
        if not self.names or not self.n_rows:
            raise ValueError(
                f"The table is empty: 0 {'sample' if self.names else 'feature'}(s)"
                f" (shape={self.n_rows, len(self.names)}) while a minimum of 1 is required."
            )

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    def matched(self, inputs: list[str], needed: list[str], by_name: bool, model: str) -> "Columns":
        """Match the columns to `inputs`, those of a model's training table. The model reads only `needed`."""
        if self.is_named and by_name:
            if absent := [name for name in needed if name not in self.position]:
                raise ValueError(
                    f"The table lacks {listed(absent)}, which the model was fitted on. Add or rename columns."
                )
        elif self.is_named and set(self.names) == set(inputs):
            pass  # x0, x1, … mean the same in any order
        elif len(self.names) in (len(inputs), len(needed)):
            self.names = list(inputs if len(self.names) == len(inputs) else needed)
            vars(self).pop("position", None)
        else:
            raise ValueError(
                f"X has {len(self.names)} features, but {model} is expecting "
                f"{len(inputs)} features as input: {listed(inputs)}."
            )
        return self

    def row_names(self) -> list[str] | None:
        """The rows' names, if the table has an index other than 0, 1, 2, …"""
        index = index_of(self.source)
        if library_of(self.source) == "pyarrow":
            stored = stored_index(self.source, self.source.column_names)
            index = zip(*(self.source[name].to_pylist() for name in stored))
        elif index is None or is_default(index):
            return None
        return [", ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in index] or None

    def axis_names(self) -> list[str]:
        """For a table of scores: its columns' names, or Dim1, Dim2, … if it has none."""
        return self.names if self.is_named else [f"Dim{a + 1}" for a in range(len(self.names))]

    def resolve(self, wanted: Any, option: str) -> list[str]:
        """The names of the columns that an option lists, by name or by position."""
        names = []
        for item in [] if wanted is None else [wanted] if isinstance(wanted, str) else wanted:
            if str(item) in self.position:
                names.append(str(item))
            elif isinstance(item, int | np.integer) and -len(self.names) <= item < len(self.names):
                names.append(self.names[item])
            else:
                raise ValueError(
                    f"{option} names {item!r}, which is not a column. There are {listed(self.names, 12)}."
                )
        return list(dict.fromkeys(names))

    def __getitem__(self, name: str) -> Any:
        """The column, in the type that its own library uses."""
        if self.is_sparse:
            raise TypeError(NOT_SPARSE)
        key = self.keys[self.position[name]]
        if key not in self._fetched:
            self._fetched[key] = self.source[key] if self.is_named else self.source[:, key]
        return self._fetched[key]

    def matrix(self, names: Sequence[str] | None = None) -> Matrix:
        """These columns as a matrix, with NaN for missing values. The data are copied only if necessary."""
        if self.is_sparse:
            raise TypeError(NOT_SPARSE)
        names = self.names if names is None else list(names)
        whole = self.source
        is_whole_frame = self.is_named and library_of(whole) == "pandas" and whole.shape[1] == len(self.names)
        if is_whole_frame and all(
            isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in set(whole.dtypes)
        ):
            whole = whole.to_numpy()
        if isinstance(whole, np.ndarray) and whole.dtype.kind in "biuf":
            return whole if names == self.names else whole[:, [self.position[name] for name in names]]
        columns = [to_numbers(self[name], name) for name in names]
        # float32 stays float32, so that PCA knows how much rounding the values already carry.
        is_single = all(column.dtype == np.float32 for column in columns)
        return np.array(columns, np.float32 if is_single else float).T

    def compressed_rows(self, names: list[str]) -> Any:
        """These columns of a sparse table, in compressed sparse row (CSR) format, with no duplicate entries."""
        X = self.source.tocsr()
        if X.dtype.kind == "c":
            raise ValueError("Complex data not supported. Take its real part or its modulus.")
        if X.dtype.kind != "f" or not X.has_canonical_format:
            X = X.astype(float)
            X.sum_duplicates()
        if X.nnz and not (X.data.max() <= 1e100 and X.data.min() >= -1e100):
            columns = np.unique(X.indices[~(np.abs(X.data) <= 1e100)])
            raise ValueError(
                f"There are missing (NaN) or infinite values in {listed(self.names[j] for j in columns)}."
                " A sparse matrix may have neither: correct them, or make them 0."
            )
        return X if names == self.names else X[:, [self.position[name] for name in names]]


def as_table(X: Any) -> Table:
    """Any table as a dict of arrays."""
    columns = Columns(X)
    return {name: to_array(columns[name]) for name in columns.names}


def _keys(X: Any) -> list[Any] | None:
    """The column labels, or None if X has none."""
    library = library_of(X)
    if isinstance(X, Mapping) and not is_sparse(X):  # one sparse format is a dict
        return list(X)
    if isinstance(X, np.ndarray) and X.dtype.names is not None:
        return list(X.dtype.names)
    if library == "polars" and hasattr(X, "collect"):
        raise TypeError("Expected a table, but got a LazyFrame. Pass its .collect().")
    if library in ("pandas", "polars", "pyarrow") and hasattr(X, "columns"):
        names = list(X.column_names if library == "pyarrow" else X.columns)
        index = stored_index(X, names)
        return [name for name in names if name not in index]
    return None


def _common_length(table: Mapping[Any, Any]) -> int:
    lengths = {}
    for name, column in table.items():
        if (
            isinstance(column, str | Mapping)
            or not hasattr(column, "__len__")
            or getattr(column, "ndim", 1) != 1
        ):
            raise ValueError(f"Column {name!r} must be a flat sequence of values, one for each row.")
        lengths[len(column)] = name
    if len(lengths) > 1:
        found = ", ".join(f"{name!r} has {length}" for length, name in lengths.items())
        raise ValueError(f"Columns must have the same number of rows, but {found}.")
    return next(iter(lengths), 0)


def _as_2d_array(X: Any) -> Matrix:
    if isinstance(X, str) or hasattr(X, "__fspath__"):
        raise TypeError(
            f"Expected a table, but got the text {str(X)!r}. For a file, pass minidr.read_csv(path)."
        )
    if library_of(X) == "minidr":
        raise TypeError(
            f"Expected a table, but got a {type(X).__name__}. For a bundled data set, pass its .data."
        )
    try:
        array = as_array(X)
    except ValueError:
        raise ValueError(
            "The rows have different lengths. Give each row a value, or None, for every column."
        ) from None
    if array.ndim != 2:
        raise ValueError(
            f"Expected a table of rows and columns, but got shape {array.shape}. "
            "Reshape your data: X.reshape(-1, 1) is one column, and X.reshape(1, -1) one row."
        )
    return array


def with_logarithms(table: Mapping[str, Any], names: Iterable[str]) -> Table:
    """A copy of the table, in which the named columns are replaced by their natural logarithms."""
    logged = dict(table)
    for name in filter(table.__contains__, names):
        x = to_numbers(table[name], name).astype(float)
        if len(bad := np.flatnonzero(x <= 0)):
            raise ValueError(
                f"Column {name!r} is {x[bad[0]]:g} in row {bad[0] + 1}, and only numbers above 0 have logarithms."
                " Leave it out of --log."
            )
        logged[name] = np.log(x)
    return logged
