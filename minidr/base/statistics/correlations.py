"""The correlation matrix that factor methods start from, and the reasons why a table may not have one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...maths.analysis.correlation import correlation, pair_counts, pairwise_correlation, unit_columns
from ...maths.factors.polychoric import empty_corners, polychoric
from ...maths.notation import Matrix, Vector
from ...maths.numerics.spectrum import eigen
from ...tables.cells import listed
from ..checks import require_rows
from ..gaps import columns_where
from ..rows import Rows

Correlation = Literal["pearson", "polychoric"]
MAX_COLUMNS = 2_000
MAX_RATINGS = 400  # columns, for polychoric correlations
MAX_LEVELS = 12


@dataclass
class Sample:
    """Rows with NaN in their gaps, and how they are correlated: pair by pair, unless means fill the gaps."""

    X: Matrix
    names: list[str]
    kind: Correlation = "pearson"
    is_imputed: bool = False
    weights: Vector | None = None  # kept with a mean of 1, or as None if they are all equal

    def __post_init__(self) -> None:
        if self.weights is not None:
            self.weights = self.weights / self.weights.mean() if np.ptp(self.weights) else None

    @property
    def n(self) -> int:
        return len(self.X)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.X.min()))

    @cached_property
    def is_pairwise(self) -> bool:
        return self.has_gaps and not self.is_imputed

    @cached_property
    def pair_counts(self) -> Matrix:
        return pair_counts(self.X)

    @cached_property
    def numbers(self) -> Matrix:
        """What `correlate` reads: X, with any ratings replaced by their ranks."""
        return _ranks(self.X, self.names) if self.kind == "polychoric" else self.X

    @cached_property
    def R(self) -> Matrix:
        self.check()
        return self.correlate(self.numbers)

    def correlate(self, numbers: Matrix) -> Matrix:
        """R, from `numbers` or from a shuffled copy of them."""
        if self.kind == "polychoric":
            R = polychoric(_codes(numbers), self.weights)
        elif self.has_gaps and self.is_imputed:
            Z = unit_columns(numbers, self.weights)
            R = Z.T @ Z
        else:
            R = pairwise_correlation(numbers, numbers, self.weights)
        np.fill_diagonal(R, 1)
        return R

    def check(self) -> None:
        """Refuse a table whose correlations cannot be found."""
        if self.kind == "polychoric" and self.is_imputed:
            raise ValueError(
                'A mean is not a rating, so polychoric correlations need missing="pairwise" or "drop".'
            )
        require_rows(len(self.X), 3)
        require_width(len(self.names), MAX_RATINGS if self.kind == "polychoric" else MAX_COLUMNS)
        require_variation(self.X, self.names)
        if self.is_pairwise and self.pair_counts.min() < 3:
            a, b = np.unravel_index(self.pair_counts.argmin(), self.pair_counts.shape)
            raise ValueError(
                f"Fewer than 3 rows have both {self.names[a]!r} and {self.names[b]!r}, too few to correlate."
                " Leave one out."
            )

    def notes(self) -> list[str]:
        """What was done to the cross-tables behind polychoric correlations."""
        if self.kind != "polychoric":
            return []
        pairs = [f"{self.names[a]} with {self.names[b]}" for a, b in empty_corners(_codes(self.numbers))]
        if not pairs:
            return []
        return [
            f"Empty cells in the cross-table of {listed(pairs)} would force a correlation of 1 or −1, so up to"
            " half a row was added to them. Such correlations are rough: merge rare answers, or add rows."
        ]


class Summarised(NamedTuple):
    """Correlations whose rows are not at hand."""

    R: Matrix
    names: list[str]
    n: int

    @property
    def pair_counts(self) -> Matrix:
        return np.full(self.R.shape, float(self.n))


Source = Sample | Summarised


def sample_of(rows: Rows, kind: Correlation = "pearson") -> Sample:
    """If the rows' missing values were filled in, the sample knows where they were."""
    X = (rows.unfilled or rows).X
    return Sample(X, rows.numeric, kind, rows.unfilled is not None, rows.weights)


def varying_sample(rows: Rows, kind: Correlation = "pearson") -> Sample:
    """The same, without the constant columns."""
    sample = sample_of(rows, kind)
    varies = _varies(sample.X)
    return (
        sample
        if varies.all()
        else replace(sample, X=sample.X[:, varies], names=columns_where(varies, sample.names))
    )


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
