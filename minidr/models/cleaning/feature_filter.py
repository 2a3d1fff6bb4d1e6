"""The FeatureFilter. The mathematics is in maths/cleaning/selection.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from ...maths.analysis.correlation import pairwise_correlation
from ...maths.cleaning import selection
from ...maths.notation import Matrix
from ...tables.categories import factorize
from ...tables.cells import is_numeric, to_array
from ...tables.columns import Columns, Table
from ..core.checks import require_rows
from ..core.estimator import afresh
from ..core.gaps import find_gaps
from ..core.options import estimator, option, result
from .same_columns import ColumnEstimator

MAX_COLUMNS = 10_000  # their correlation matrix is then 800 MB


@estimator
class FeatureFilter(ColumnEstimator):
    """Drop weak columns: those that are mostly missing, nearly constant, or predictable from the others.

    Results: kept_, a list of names, and dropped_, a dict from each other name to the reason.

    >>> table = {"cm": [150, 160, 180], "m": [1.5, 1.6, 1.8], "planet": ["Earth"] * 3, "age": [50, 20, 30]}
    >>> FeatureFilter().fit(table).dropped_
    {'planet': '100% of its values are the same', 'm': "correlates 1.000 with 'cm'"}
    """

    n_components: int | None = option(
        None,
        "Go on dropping the numeric column that the others predict best, until this many columns are left.",
        above=0,
    )
    _: KW_ONLY
    max_missing: float = option(
        0.5, "Drop a column with more than this share of cells missing.", at_least=0, at_most=1
    )
    max_constant: float = option(
        0.99, "Drop a column if one value makes up this share of it.", above=0, at_most=1
    )
    max_correlation: float = option(
        0.95, "Drop a column that correlates more with an earlier one.", above=0, at_most=1
    )

    kept_: list[str] = result()
    dropped_: dict[str, str] = result()

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        require_rows(table.n_rows, 2)
        self.numeric_columns_ = [name for name in self.columns_ if is_numeric(table[name])]
        if len(self.numeric_columns_) > MAX_COLUMNS:
            raise ValueError(
                f"FeatureFilter compares at most {MAX_COLUMNS:,} numeric columns. Use PCA, or filter them in"
                " groups."
            )
        self.dropped_ = {name: reason for name in self.columns_ if (reason := self._fault(table[name]))}
        if names := [name for name in self.numeric_columns_ if name not in self.dropped_]:
            X = table.matrix(names)
            find_gaps(X, names)
            self._drop_redundant(pairwise_correlation(X, X), names)
        self.kept_ = [name for name in self.columns_ if name not in self.dropped_]
        self.n_components_ = len(self.kept_)
        if not self.kept_:
            name, reason = next(iter(self.dropped_.items()))
            raise ValueError(f"Every column would be dropped ({name!r}: {reason}). Loosen the thresholds.")
        if self.n_components is not None and self.n_components_ != self.n_components:
            why = (
                "no more passed the thresholds"
                if self.n_components_ < self.n_components
                else "only numeric ones are ranked"
            )
            self.notes_.append(f"Kept {self.n_components_} columns, not {self.n_components}: {why}.")
        return self

    def _fault(self, column: Any) -> str | None:
        if is_numeric(column):
            values = to_array(column).astype(float)
            counts, n = np.unique(values[~np.isnan(values)], return_counts=True)[1], len(values)
        else:
            factor = factorize(column)
            counts, n = np.bincount(factor.codes[factor.is_known()]), len(factor.codes)
        known = counts.sum()
        if known == 0 or (n - known) / n > self.max_missing:
            return f"{1 - known / n:.0%} of its cells are missing"
        if counts.max() / known >= self.max_constant:
            return f"{100 * counts.max() / known:.3g}% of its values are the same"
        return None

    def _drop_redundant(self, R: Matrix, names: list[str]) -> None:
        twins = selection.near_copies(R, self.max_correlation)
        self.dropped_ |= {
            names[j]: f"correlates {R[j, twin]:.3f} with {names[twin]!r}" for j, twin in twins.items()
        }
        left = [j for j in range(len(names)) if j not in twins]
        excess = len(self.columns_) - len(self.dropped_) - (self.n_components or len(self.columns_))
        if excess > 0:
            for j, r2 in selection.backward_selection(R[np.ix_(left, left)], min(excess, len(left))):
                self.dropped_[names[left[j]]] = f"the other columns explain {r2:.0%} of it"

    def _transform(self, table: Columns) -> Matrix:
        if set(self.kept_) <= set(self.numeric_columns_):
            return table.matrix(self.kept_).astype(float)
        return np.column_stack([to_array(table[name]).astype(object) for name in self.kept_])

    def _kept(self) -> Sequence[str]:
        return self.kept_

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        dropped = {
            "column": np.array(list(self.dropped_), object),
            "reason": np.array(list(self.dropped_.values()), object),
        }
        return [f"Kept {len(self.kept_)} columns and dropped {len(self.dropped_)}."], (
            {"Dropped": dropped} if self.dropped_ else {}
        )
