"""Read a covariance or correlation matrix as papers print it, and notice one that is passed off as rows."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ...maths.analysis.correlation import correlation
from ...maths.notation import Matrix
from ...tables.cells import is_numeric, listed, to_array
from ...tables.columns import Columns
from .estimator import Estimator
from .gaps import columns_where, find_gaps

MAX_COLUMNS = 5_000


class Covariance(NamedTuple):
    C: Matrix
    names: list[str]
    has_names: bool


def read_covariance(C: Any, n_rows: Any) -> Covariance:
    """C may be whole or one triangle, in which a correlation matrix may leave its diagonal blank.

    A first column of text, or an index, names its rows.
    """
    if not isinstance(n_rows, Integral) or isinstance(n_rows, bool) or int(n_rows) < 3:
        raise ValueError(f"n_rows must be the number of rows behind the matrix, at least 3, not {n_rows!r}.")
    table = Columns(_padded(C))
    names, row_names = _split_names(table)
    if len(names) != table.n_rows:
        raise ValueError(
            f"A covariance or correlation matrix is square, but this has {table.n_rows:,} rows and {len(names):,}"
            " columns. If it is a table of observations, use fit (on the command line, leave out --matrix)."
        )
    if len(names) > MAX_COLUMNS:
        raise ValueError(f"The matrix has {len(names):,} columns, and the limit is {MAX_COLUMNS:,}.")
    A = table.matrix(names).astype(float)
    find_gaps(A, names)
    if row_names is not None and set(row_names) == set(names):
        A = A[[row_names.index(name) for name in names]]
    whole = _mirrored(A, names)
    _require_possible(whole, names)
    return Covariance(
        whole, names if table.is_named else [f"x{j}" for j in range(len(names))], table.is_named
    )


def read_for(model: Estimator, C: Any, n_rows: Any) -> Matrix:
    """The matrix for a model's `fit_covariance`. The model remembers its columns, and that it saw no rows."""
    matrix, model.inputs_, model.has_names_ = read_covariance(C, n_rows)
    model.columns_, model.n_rows_, model.from_matrix_ = list(model.inputs_), int(n_rows), True
    return matrix


def refuse_matrix_as_rows(table: Columns) -> None:
    """Observations are never symmetric about the diagonal by accident, unless they are a few small integers."""
    p = table.n_rows
    if not 2 <= p <= MAX_COLUMNS or len(table.names) not in (p, p + 1):
        return
    try:
        names = table.names[-p:]
        _mirrored(table.matrix(names[:8])[:8].astype(float), names)  # a corner rules out nearly every table
        A = _mirrored(table.matrix(names).astype(float), names)
    except (ValueError, TypeError):
        return
    if np.all(np.round(A) == A) or not np.triu(A, 1).any() or A.diagonal().min() <= 0:
        return
    could_covary = np.all(np.abs(correlation(A)) <= 1 + 1e-9)
    if could_covary and (p > 2 or np.all(A.diagonal() == 1)):
        raise ValueError(
            "This is a correlation or covariance matrix, not a table of rows. Pass it to fit_covariance(C, n_rows),"
            " or parallel_analysis(C, n_rows=…), with the number of rows behind it (--matrix N)."
        )


def _padded(C: Any) -> Any:
    """A lower triangle, written as lists of growing length, with NaN after each."""
    if isinstance(C, list | tuple) and all(isinstance(row, list | tuple | np.ndarray) for row in C):
        if [len(row) for row in C] == list(range(1, len(C) + 1)):
            return [[*row, *[np.nan] * (len(C) - len(row))] for row in C]
        if [len(row) for row in C] == list(range(len(C), 0, -1)):
            return [[*[np.nan] * (len(C) - len(row)), *row] for row in C]
    return C


def _split_names(table: Columns) -> tuple[list[str], list[str] | None]:
    """The columns of the matrix itself, and its rows' names."""
    first, *rest = table.names
    if len(rest) == table.n_rows and not is_numeric(table[first]):
        return rest, [str(name) for name in to_array(table[first])]
    return table.names, table.row_names()


def _mirrored(A: Matrix, names: list[str]) -> Matrix:
    upper = np.triu(np.ones(A.shape, bool), 1)
    for half in (upper, upper.T):
        if not np.nan_to_num(A[half]).any() and np.nan_to_num(A[half.T]).any():  # blank, or all zeros
            A = np.where(half, A.T, A)
    A = np.where(np.isnan(A), A.T, A)
    if np.isnan(A.diagonal()).all() and np.all(np.abs(A[upper]) <= 1):
        np.fill_diagonal(A, 1)
    if np.isnan(A).any():
        i, j = np.argwhere(np.isnan(A))[0]
        raise ValueError(f"The matrix has no value for {names[i]!r} with {names[j]!r}. Fill it in.")
    units = np.sqrt(np.abs(np.outer(A.diagonal(), A.diagonal())))
    if (is_off := np.abs(A - A.T) > 1e-6 * units).any():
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
