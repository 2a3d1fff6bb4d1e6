"""The FeatureFilter. The mathematics is in maths/cleaning/selection.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from ...base.checks import require_rows
from ...base.coding import matched
from ...base.estimator import Estimator
from ...base.gaps import find_gaps
from ...base.options import estimator, option, result
from ...base.same_columns import as_output, as_table, coding_of
from ...base.scikit_learn import require_fit
from ...base.summary import Summary
from ...maths.analysis.correlation import pair_counts, pairwise_correlation
from ...maths.cleaning import selection
from ...maths.notation import Matrix, Vector
from ...tables.categories import factorize
from ...tables.cells import is_numeric
from ...tables.columns import Columns, Table
from ...tables.unchanged import exact_array, may_have_lost_digits

MAX_COLUMNS = 10_000  # their correlation matrix is then 800 MB


@estimator
class FeatureFilter(Estimator):
    """Drop uninformative columns: those that are mostly missing, nearly constant, or predictable from the others.

    A correlation is ignored if it comes from so few rows that it could be due to chance.

    Results:
        kept_: the names of the columns that were kept.
        dropped_: a dict that gives the reason for each column that was dropped.

    >>> table = {"cm": [150, 160, 180], "m": [1.5, 1.6, 1.8], "planet": ["Earth"] * 3, "age": [50, 20, 30]}
    >>> FeatureFilter().fit(table).dropped_
    {'planet': '100% of its values are the same', 'm': "correlates 1.000 with 'cm'"}
    """

    n_components: int | None = option(
        None,
        "Keep dropping the numeric column that the others predict best, until this many columns are left.",
        above=0,
    )
    _: KW_ONLY
    max_missing: float = option(
        0.5, "Drop a column if more than this share of its values are missing.", at_least=0, at_most=1
    )
    max_constant: float = option(
        0.99, "Drop a column if one value makes up at least this share of it.", above=0, at_most=1
    )
    max_correlation: float = option(
        0.95, "Drop a column whose correlation with an earlier one is stronger than this.", above=0, at_most=1
    )

    kept_: list[str] = result()
    dropped_: dict[str, str] = result()

    _input_tags = {"allow_nan": True, "string": True}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        with self._new_fit():
            table = Columns(X)
            require_rows(table.n_rows, 2)
            self.coding_, self.n_rows_ = coding_of(table), table.n_rows
            if len(self.numeric_columns_) > MAX_COLUMNS:
                raise ValueError(
                    f"FeatureFilter compares at most {MAX_COLUMNS:,} numeric columns. Use PCA, or filter them in"
                    " groups."
                )

            self.dropped_ = {name: fault for name in self.columns_ if (fault := self._fault(table[name]))}
            self._drop_redundant(table)
            self.kept_ = [name for name in self.columns_ if name not in self.dropped_]
            if not self.kept_:
                name, reason = next(iter(self.dropped_.items()))
                raise ValueError(
                    f"Every column would be dropped ({name!r}: {reason}). Loosen the thresholds."
                )

            self.n_components_ = len(self.kept_)
            if self.n_components is not None and self.n_components_ != self.n_components:
                is_short = self.n_components_ < self.n_components
                why = "no others passed the thresholds" if is_short else "only numeric columns are ranked"
                self.notes_.append(f"Kept {self.n_components_} columns, not {self.n_components}: {why}.")
        return self

    def transform(self, X: Any) -> Any:
        """The cleaned table. It is an array of floats if they can hold every value exactly, or else of objects.

        After `set_output`, it is a data frame in which each column keeps its type.
        """
        table = matched(self, X)
        return as_output(self, table, self.kept_, lambda: table.matrix(self.kept_).astype(float), dict)

    def transform_table(self, X: Any) -> Table:
        """Like `transform`, but it returns a dict of columns, each with its own name and type."""
        table = matched(self, X)
        return as_table(table, self.kept_, {})

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector:
        """The names of the columns that `transform` returns."""
        self._check_features(input_features)
        names = np.array(self.columns_ if input_features is None else input_features, object)
        return names[np.isin(self.columns_, self.kept_)]

    def _fault(self, column: Any) -> str | None:
        """Why the column is of no use, whatever the others hold."""
        counts = _value_counts(column)
        n, known = len(column), counts.sum()
        if known == 0 or (n - known) / n > self.max_missing:
            return f"{1 - known / n:.0%} of its cells are missing"
        if counts.max() / known >= self.max_constant:
            return f"{100 * counts.max() / known:.3g}% of its values are the same"
        return None

    def _drop_redundant(self, table: Columns) -> None:
        names = [name for name in self.numeric_columns_ if name not in self.dropped_]
        if not names:
            return
        X = _measurements(table, names)
        find_gaps(X, names)  # it refuses infinite values
        R, shared = pairwise_correlation(X, X), pair_counts(X)
        is_evident = selection.is_evidence(R, shared, len(X))

        twins = selection.near_copies(R * is_evident, self.max_correlation)
        for j, twin in twins.items():
            self.dropped_[names[j]] = f"correlates {R[j, twin]:.3f} with {names[twin]!r}"

        n_left = len(self.columns_) - len(self.dropped_)
        if self.n_components is None or n_left <= self.n_components:
            return
        R[~is_evident & (shared < len(X))] = 0
        np.fill_diagonal(R, 1)
        left = [j for j in range(len(names)) if j not in twins]
        excess = min(n_left - self.n_components, len(left))
        for j, r2 in selection.backward_selection(R[np.ix_(left, left)], excess):
            self.dropped_[names[left[j]]] = f"the other columns explain {r2:.0%} of it"

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        columns, reasons = np.array([list(self.dropped_), list(self.dropped_.values())], object)
        tables = {"Dropped": {"column": columns, "reason": reasons}} if self.dropped_ else {}
        return self._summary([f"Kept {len(self.kept_)} columns and dropped {len(self.dropped_)}."], tables)


def _value_counts(column: Any) -> Vector:
    """How often each of the column's values occurs."""
    values = exact_array(column) if is_numeric(column) else None
    if values is not None and values.dtype != object:
        return np.unique(values[~np.isnan(values)], return_counts=True)[1]
    return np.array(list(factorize(column if values is None else values).counts().values()))


def _measurements(table: Columns, names: list[str]) -> Matrix:
    """The columns as floats. Long whole numbers are measured from the smallest, so that they still differ."""
    X = table.matrix(names)
    long = np.flatnonzero(may_have_lost_digits(X))
    if len(long):
        X = X.astype(float)
    for j in long:
        has_value = np.isfinite(X[:, j])
        values = exact_array(table[names[j]])[has_value]
        if values.dtype.kind != "f":
            X[has_value, j] = values.astype(object) - int(values.min())
    return X
