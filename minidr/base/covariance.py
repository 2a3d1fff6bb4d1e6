"""Read a covariance or correlation matrix as papers print it, and detect one that is passed as a table of rows."""

from typing import Any

import numpy as np

from ..maths.analysis.correlation import correlation
from ..maths.notation import Matrix
from ..tables.cells import is_numeric, listed, to_array
from ..tables.columns import Columns
from .coding import Coding
from .gaps import columns_where, find_gaps

MAX_COLUMNS = 5_000


def read_matrix(C: Any, n_rows: Any) -> tuple[Coding, Matrix]:
    """The matrix's columns, and the whole matrix.

    C may be the whole matrix or one triangle. A correlation matrix may leave its diagonal blank.
    A first column of text, or an index, names the rows.
    """
    if not (isinstance(n_rows, int | np.integer) and n_rows >= 3):
        raise ValueError(
            f"n_rows must be the number of rows behind the matrix (--matrix N), at least 3, not {n_rows!r}."
        )
    table = Columns(_padded(C))
    names, row_names, p = table.names, table.row_names(), table.n_rows
    if len(names) == p + 1 and not is_numeric(table[names[0]]):
        names, row_names = names[1:], list(map(str, to_array(table[names[0]])))
    if len(names) != p:
        raise ValueError(
            f"A covariance or correlation matrix is square, but this has {p:,} rows and {len(names):,}"
            " columns. If it is a table of observations, use fit (on the command line, leave out --matrix)."
        )
    if p > MAX_COLUMNS:
        raise ValueError(f"The matrix has {p:,} columns, and the limit is {MAX_COLUMNS:,}.")
    A = table.matrix(names).astype(float)
    find_gaps(A, names)
    if row_names and set(row_names) == set(names):
        A = A[list(map(row_names.index, names))]
    whole = _mirrored(A, names)
    _require_possible(whole, names)
    names = names if table.is_named else table.names[:p]
    return Coding(names, table.is_named, list(names), list(names), from_matrix=True), whole


def refuse_matrix_as_rows(table: Columns) -> None:
    """A table of observations is never symmetric by accident, unless it holds a few small integers."""
    p = table.n_rows
    if not 2 <= p <= MAX_COLUMNS or len(table.names) not in (p, p + 1):
        return
    names = table.names[-p:]
    try:
        for size in (8, p):  # a small corner quickly rules out nearly every table
            A = _mirrored(table.matrix(names[:size])[:size].astype(float), names)
    except (ValueError, TypeError):
        return
    if np.all(A.round() == A) or not np.triu(A, 1).any() or A.diagonal().min() <= 0:
        return
    if abs(correlation(A)).max() <= 1 + 1e-9 and (p > 2 or all(A.diagonal() == 1)):
        raise ValueError(
            "This is a correlation or covariance matrix, not a table of rows. Give the number of rows behind it:"
            " run pca, efa or cfa with --matrix N, or in Python call fit_covariance(C, n_rows) or"
            " parallel_analysis(C, n_rows=…)."
        )


def _padded(C: Any) -> Any:
    """If C is a triangle, written as lists of growing or shrinking length, fill the rest with NaN."""
    if isinstance(C, list | tuple) and all(isinstance(row, list | tuple | np.ndarray) for row in C):
        sizes, p = list(map(len, C)), len(C)
        if sizes == list(range(1, p + 1)):
            return [[*row] + [np.nan] * (p - len(row)) for row in C]
        if sizes == list(range(p, 0, -1)):
            return [[np.nan] * (p - len(row)) + [*row] for row in C]
    return C


def _mirrored(A: Matrix, names: list[str]) -> Matrix:
    """The whole symmetric matrix, with each missing value copied from across the diagonal."""
    lower = np.tri(len(A), k=-1, dtype=bool)
    for half in (lower, lower.T):
        if not np.nan_to_num(A[half]).any() and np.nan_to_num(A[half.T]).any():  # blank, or all zeros
            A = np.where(half, A.T, A)
    A = np.where(np.isnan(A), A.T, A)
    if np.isnan(A.diagonal()).all() and np.all(abs(A[lower]) <= 1):
        np.fill_diagonal(A, 1)
    if np.isnan(A).any():
        i, j = np.argwhere(np.isnan(A))[0]
        raise ValueError(f"The matrix has no value for {names[i]!r} with {names[j]!r}. Fill it in.")
    sd = np.sqrt(abs(A.diagonal()))
    if (is_off := abs(A - A.T) > 1e-6 * np.outer(sd, sd)).any():
        i, j = np.argwhere(is_off)[0]
        raise ValueError(
            f"The matrix is not symmetric: for {names[i]!r} with {names[j]!r} it has both {A[i, j]:g} and"
            f" {A[j, i]:g}. Correct one, or give only one triangle."
        )
    return (A + A.T) / 2


def _require_possible(C: Matrix, names: list[str]) -> None:
    if flat := columns_where(C.diagonal() <= 0, names):
        raise ValueError(
            f"The matrix is not positive definite: its diagonal is not above 0 for {listed(flat)}."
        )
    values, V = np.linalg.eigh(correlation(C))
    if values[0] < -1e-8:
        involved = [names[j] for j in np.argsort(-np.abs(V[:, 0]))[:3]]
        raise ValueError(
            f"The matrix is not positive definite: its correlations have the eigenvalue {values[0]:.3g}, so no"
            f" table could have produced them. Look for a mistyped value or sign among {listed(involved)}, or"
            " leave one of those out."
        )
