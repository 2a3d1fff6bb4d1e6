"""The Imputer. The mathematics is in maths/cleaning/imputation.py."""

from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...base.estimator import afresh
from ...base.gaps import find_gaps, require_values, take_census
from ...base.options import estimator, option, result
from ...base.rows import MISSING, read_rows
from ...maths.cleaning import imputation
from ...maths.large.moments import extremes
from ...maths.notation import Matrix, Vector
from ...tables.categories import Level, is_known, level_name
from ...tables.cells import is_numeric, listed, to_array
from ...tables.columns import Columns, Table
from ...tables.unchanged import exact_array, storable_time, time_like
from .same_columns import ColumnEstimator


@estimator
class Imputer(ColumnEstimator):
    """Fill in missing values, using the training rows. A categorical column gets its most frequent value.

    An imputed value stays within its column's training range. Known values are never changed.

    Results:
        n_missing_: the number of missing values in each column of the training table.
        fill_values_: each column's mean, median or most frequent value. "knn" and "pca" use the mean for a row
            that gives them no information.

    >>> Imputer("median").fit_transform([[1, 10], [None, 20], [5, 30]]).tolist()
    [[1.0, 10.0], [3.0, 20.0], [5.0, 30.0]]
    """

    strategy: Literal["mean", "median", "knn", "pca"] = option(
        "mean",
        'How to fill numbers: by their column\'s mean or median, the nearest rows ("knn"), or iterative "pca".',
    )
    _: KW_ONLY
    n_neighbors: int = option(5, 'How many rows "knn" averages.', above=0)
    n_components: int = option(2, 'How many components "pca" uses.', above=0)

    n_missing_: dict[str, int] = result()
    fill_values_: dict[str, Level] = result()
    donors_: Matrix | None = result(None)  # the training rows, for "knn"
    gap_model_: imputation.GapModel | None = result(None)  # for "pca"
    extremes_: Matrix | None = result(None)  # each column's smallest and largest value, for "pca"
    times_: dict[str, Vector] | None = result(None)  # the fill values that are dates or durations

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        rows = read_rows(table, None, [name for name in self.columns_ if not is_numeric(table[name])])
        X, names = rows.X.astype(float, copy=False), rows.numeric + rows.categorical
        census = take_census(X, rows.numeric)
        n_missing = np.append(census.in_columns, (rows.codes == MISSING).sum(axis=0))
        require_values(n_missing == rows.n, names)

        typical = imputation.known_medians(X) if self.strategy == "median" else census.means
        commonest = rows.commonest()
        values = typical.tolist() + [rows.categories[j][1] for j in commonest]
        in_order = dict.fromkeys(self.columns_, 0)
        self.fill_values_ = in_order | dict(zip(names, values))
        self.n_missing_ = in_order | dict(zip(names, n_missing.tolist()))
        self.numeric_columns_, self.n_components_, self.times_ = rows.numeric, len(names), {}
        for name, example in zip(rows.categorical, (rows.codes == commonest).argmax(axis=0)):
            if (time := storable_time(to_array(table[name])[example])) is not None:
                self.times_[name] = time

        if rows.numeric and self.strategy == "knn":
            self.donors_ = X.copy()
        elif rows.numeric and self.strategy == "pca":
            self.gap_model_ = imputation.iterative_pca(X, self.n_components, standardise=True)
            self.extremes_ = extremes(X)
        return self

    def _numbers(self, table: Columns) -> Matrix:
        X = table.matrix(self.numeric_columns_)
        gaps = find_gaps(X, self.numeric_columns_)
        if gaps is None:
            return X.astype(float)
        if self.donors_ is not None:
            guesses = imputation.fill_from_neighbors(X, self.donors_, self.options_.n_neighbors)
        elif self.gap_model_ is not None:
            guesses = imputation.fill_from_model(X, self.gap_model_)
        else:
            guesses = np.array([self.fill_values_[name] for name in self.numeric_columns_], float)
        if self.extremes_ is not None:  # a straight line runs on past zero, or past the top of a scale
            guesses = guesses.clip(*self.extremes_)
        return np.where(gaps, guesses, X)

    def _changed(self, table: Columns) -> Table:
        numbers = dict(zip(self.numeric_columns_, self._numbers(table).T)) if self.numeric_columns_ else {}
        changed = {}
        for name in self.columns_:
            if (gaps := ~is_known(table[name])).any():
                changed[name] = self._filled(name, exact_array(table[name]), gaps, numbers.get(name))
        return changed

    def _filled(self, name: str, values: Vector, gaps: Vector, numbers: Vector | None) -> Vector:
        """One column without missing values, in its own type. A numeric one takes them from `numbers`."""
        if numbers is None:
            values = values if values.dtype.kind in "mM" else values.astype(object)
            time = (self.times_ or {}).get(name)
            values[gaps] = self.fill_values_[name] if time is None else time_like(time, values)
        elif values.dtype == object:  # whole numbers that are too long for floats stay whole
            values[gaps] = [round(number) for number in numbers[gaps]]
        else:
            values[gaps] = numbers[gaps]
        return values

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        found = "No values were missing."
        if gappy := [name for name, count in self.n_missing_.items() if count]:
            found = f"{sum(self.n_missing_.values()):,} values were missing, in {listed(gappy)}."
        table = {
            "column": np.array(self.columns_),
            "missing": np.array(list(self.n_missing_.values())),
            "filled with": np.array([self._filled_with(name) for name in self.columns_], object),
        }
        return [found], {"Filled": table}

    def _filled_with(self, name: str) -> str | float:
        if name in self.numeric_columns_ and self.donors_ is not None:
            return f"the {self.options_.n_neighbors} nearest rows"
        if name in self.numeric_columns_ and self.gap_model_ is not None:
            return "iterative PCA"
        value = self.fill_values_[name]
        return value if isinstance(value, float) else level_name(value)
