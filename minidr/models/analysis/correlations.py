"""The correlation matrix that factor methods start from, and the reasons why a table may not have one."""

from typing import Any, Literal

import numpy as np

from ...maths.analysis.correlation import pairwise_correlation
from ...maths.factors.polychoric import polychoric
from ...maths.notation import Matrix
from ...maths.numerics.spectrum import eigen
from ...tables.cells import listed
from ...tables.columns import Columns
from ..core.checks import require_rows
from ..core.gaps import columns_where, find_gaps, require_values

Correlation = Literal["pearson", "polychoric"]
MAX_COLUMNS = 5_000
MAX_LEVELS = 12


def table_correlations(X: Any, kind: Correlation) -> tuple[Matrix, list[str], int]:
    """R for the columns that vary, with their names, and the number of rows that have any values."""
    table = Columns(X)
    matrix = table.matrix()
    if (gaps := find_gaps(matrix, table.names)) is not None:
        require_values(gaps.all(axis=0), table.names)
        matrix = matrix[~gaps.all(axis=1)]
    varies = varying(matrix)
    names = columns_where(varies, table.names)
    return correlations(matrix[:, varies], names, kind), names, len(matrix)


def varying(X: Matrix) -> Matrix:
    """Which columns have more than one value."""
    return np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0)


def correlations(X: Matrix, names: list[str], kind: Correlation) -> Matrix:
    """R. Where cells are missing, each pair of columns uses the rows that have both."""
    if kind not in ("pearson", "polychoric"):
        raise ValueError(f"correlation must be 'pearson' or 'polychoric', not {kind!r}.")
    require_rows(len(X), 3)
    if not 2 <= len(names) <= MAX_COLUMNS:
        raise ValueError(
            f"Correlations need 2 to {MAX_COLUMNS:,} columns that vary, but there are {len(names):,}"
            " feature(s)."
        )
    require_variation(X, names)
    known = ~np.isnan(X)
    if not known.all():
        together = known.T.astype(np.float32) @ known.astype(np.float32)
        if together.min() < 3:
            a, b = np.unravel_index(together.argmin(), together.shape)
            raise ValueError(
                f"Fewer than 3 rows have both {names[a]!r} and {names[b]!r}, too few to correlate. Leave one"
                " out."
            )
    R = polychoric(_ranks(X, names)) if kind == "polychoric" else pairwise_correlation(X, X)
    np.fill_diagonal(R, 1)
    return R


def require_variation(X: Matrix, names: list[str]) -> None:
    if constant := columns_where(~varying(X), names):
        raise ValueError(f"A constant column has no correlations to explain. Leave out {listed(constant)}.")


def require_invertible(R: Matrix, names: list[str]) -> None:
    variances, V = eigen(R)
    if variances[-1] < 1e-10:
        involved = columns_where(np.abs(V[:, -1]) > 0.1 * np.abs(V[:, -1]).max(), names)
        raise ValueError(
            f"The correlation matrix is singular: among {listed(involved)}, one column follows from the"
            " others, as a total or a copy does, or there are too few rows. Leave such a column out."
        )


def _ranks(X: Matrix, names: list[str]) -> Matrix:
    """Each answer's place among its column's values, from 0, or −1 if it is missing."""
    codes = np.empty(X.shape, np.intp)
    for j, column in enumerate(X.T):
        levels = np.unique(column[~np.isnan(column)])
        if len(levels) > MAX_LEVELS:
            raise ValueError(
                f"Polychoric correlations are for ratings with at most {MAX_LEVELS} levels, but {names[j]!r}"
                f' has {len(levels)}. Use correlation="pearson".'
            )
        codes[:, j] = np.where(np.isnan(column), -1, np.searchsorted(levels, column))
    return codes
