"""The correlation matrix that factor methods start from, and the reasons why a table may not have one."""

from typing import Literal, NamedTuple

import numpy as np

from ...maths.analysis.correlation import correlation, pair_counts, pairwise_correlation, unit_columns
from ...maths.factors.polychoric import empty_corners, polychoric
from ...maths.notation import Matrix, Vector
from ...maths.numerics.spectrum import eigen
from ...tables.cells import is_sparse, listed
from ..checks import require_rows
from ..gaps import columns_where
from ..rows import Rows

Correlation = Literal["pearson", "polychoric"]
MAX_COLUMNS = 2_000
MAX_RATINGS = 400  # columns, for polychoric correlations
MAX_LEVELS = 12


class Summarised(NamedTuple):
    """The covariances or correlations of n rows that are not at hand."""

    C: Matrix
    numeric: list[str]  # the columns' names
    n: int


Source = Rows | Summarised


def varying(source: Source) -> Source:
    """Without the constant columns, which have no correlations."""
    if isinstance(source, Summarised):
        varies = source.C.diagonal() > 0
        return Summarised(source.C[np.ix_(varies, varies)], columns_where(varies, source.numeric), source.n)
    rows = as_given(source)
    varies = _varies(rows.X)
    if not varies.all():
        rows = rows._replace(numbers=rows.X[:, varies], numeric=columns_where(varies, rows.numeric))
    return rows


def as_given(rows: Rows) -> Rows:
    """The rows in memory, with NaN for each missing value, and weights that average 1 or are None if all equal.

    If means filled in the missing values, `unfilled` still says so.
    """
    X, weights = (rows.unfilled or rows).X, rows.weights
    if weights is not None:
        weights = weights / weights.mean() if np.ptp(weights) else None
    has_gaps = bool(np.isnan(X.min()))
    rows = rows._replace(numbers=X, weights=weights, has_gaps=has_gaps)
    return rows._replace(unfilled=rows._replace(unfilled=None) if has_gaps and rows.unfilled else None)


def is_pairwise(rows: Rows) -> bool:
    return rows.has_gaps and not rows.unfilled


def rows_in_pairs(source: Source) -> Matrix:
    """How many rows are behind each correlation, (p, p)."""
    return (
        np.full(source.C.shape, float(source.n)) if isinstance(source, Summarised) else pair_counts(source.X)
    )


def correlations(source: Source, kind: Correlation = "pearson") -> Matrix:
    """R. Rows must be `as_given`, and are correlated pair by pair, unless means fill in their missing values."""
    if isinstance(source, Summarised):
        return correlation(source.C)
    check_rows(source, kind)
    return correlate(source, numbers_for(source, kind), kind)


def numbers_for(rows: Rows, kind: Correlation) -> Matrix:
    """What `correlate` reads: the numbers, with any ratings replaced by their ranks."""
    return _ranks(rows.X, rows.numeric) if kind == "polychoric" else rows.X


def correlate(rows: Rows, numbers: Matrix, kind: Correlation) -> Matrix:
    """R, from the rows' numbers or from a shuffled copy of them."""
    if kind == "polychoric":
        R = polychoric(_codes(numbers), rows.weights)
    elif rows.unfilled:
        Z = unit_columns(numbers, rows.weights)
        R = Z.T @ Z
    else:
        R = pairwise_correlation(numbers, numbers, rows.weights)
    np.fill_diagonal(R, 1)
    return R


def check_rows(rows: Rows, kind: Correlation = "pearson") -> None:
    """Refuse a table whose correlations cannot be found."""
    require_rows(rows.n, 3)
    require_width(len(rows.numeric), MAX_RATINGS if kind == "polychoric" else MAX_COLUMNS)
    require_variation(rows.X, rows.numeric)
    if is_pairwise(rows) and (counts := pair_counts(rows.X)).min() < 3:
        a, b = (rows.numeric[j] for j in divmod(counts.argmin(), len(counts)))
        raise ValueError(f"Fewer than 3 rows have both {a!r} and {b!r}, too few to correlate. Leave one out.")


def polychoric_notes(rows: Rows) -> list[str]:
    """What was done to the cross-tables behind polychoric correlations."""
    names = rows.numeric
    pairs = [f"{names[a]} with {names[b]}" for a, b in empty_corners(_codes(_ranks(rows.X, names)))]
    if not pairs:
        return []
    return [
        f"Empty cells in the cross-table of {listed(pairs)} would force a correlation of 1 or −1, so up to"
        " half a row was added to them. Such correlations are rough: merge rare answers, or add rows."
    ]


def require_dense(source: Source, rule: str) -> None:
    if isinstance(source, Rows) and is_sparse(source.numbers):
        raise ValueError(f"n_components={rule!r} needs a dense table. Give a number, or pass X.toarray().")


def made_possible(R: Matrix) -> Matrix:
    """Correlations that were found one pair at a time may contradict each other. If so, these are near them."""
    if _has_eigenvalues_above(R, -1e-10):
        return R
    variances, V = np.linalg.eigh(R)
    return correlation(V * np.maximum(variances, 0.01) @ V.T)


def require_width(p: int, most: int = MAX_COLUMNS) -> None:
    if not 2 <= p <= most:
        raise ValueError(
            f"These correlations need 2 to {most:,} columns that vary, not {p:,} (n_features={p})."
            " Choose other columns, or use PCA."
        )


def require_variation(X: Matrix, names: list[str]) -> None:
    if constant := columns_where(~_varies(X), names):
        raise ValueError(f"A constant column has no correlations to explain. Leave out {listed(constant)}.")


def is_invertible(R: Matrix) -> bool:
    return _has_eigenvalues_above(R, 1e-10)


def require_invertible(R: Matrix, names: list[str]) -> None:
    if is_invertible(R):
        return
    size = np.abs(eigen(R).V[:, -1])
    involved = columns_where(size > 0.1 * size.max(), names)
    raise ValueError(
        f"The correlation matrix is singular: among {listed(involved)}, one column follows from the"
        " others, as a total or a copy does, or there are too few rows. Leave such a column out."
    )


def _has_eigenvalues_above(R: Matrix, least: float) -> bool:
    """Only a matrix with positive eigenvalues has a Cholesky root, which is far quicker to find than they are."""
    try:
        np.linalg.cholesky(R - least * np.eye(len(R)))
    except np.linalg.LinAlgError:
        return False
    return True


def _varies(X: Matrix) -> Vector:
    return np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0)


def _ranks(X: Matrix, names: list[str]) -> Matrix:
    """Each answer's place among its column's values, from 0."""
    ranks = np.empty(X.shape, np.float32)
    for j, column in enumerate(X.T):
        levels = np.unique(column[~np.isnan(column)])
        if len(levels) > MAX_LEVELS:
            raise ValueError(
                f"Polychoric correlations are for ratings with at most {MAX_LEVELS} levels, but {names[j]!r}"
                f' has {len(levels)}. Use correlation="pearson".'
            )
        ranks[:, j] = np.where(np.isnan(column), np.nan, np.searchsorted(levels, column))
    return ranks


def _codes(ranks: Matrix) -> Matrix:
    return np.where(np.isnan(ranks), -1, ranks).astype(np.intp)
