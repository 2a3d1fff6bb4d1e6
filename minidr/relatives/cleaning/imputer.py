"""The Imputer. The mathematics is in maths/cleaning/imputation.py and maths/em.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...base.coding import matched
from ...base.estimator import Estimator
from ...base.filling import filled_columns
from ...base.gaps import find_gaps, require_values, take_census
from ...base.options import estimator, option, result
from ...base.rows import MISSING, plain_rows, read_rows
from ...base.same_columns import as_output, as_table, coding_of
from ...base.scikit_learn import require_fit
from ...base.statistics.incomplete_rows import require_affordable
from ...base.summary import Summary
from ...maths import em, incomplete
from ...maths.cleaning import imputation
from ...maths.large.moments import extremes
from ...maths.notation import Matrix, Vector
from ...tables.categories import Level, level_name
from ...tables.cells import is_numeric, listed, to_array
from ...tables.columns import Columns, Table
from ...tables.unchanged import exact_array, storable_time, time_like


@estimator
class Imputer(Estimator):
    """Fill in missing values, using the training rows. A categorical column gets its most frequent value.

    An imputed value stays within its column's training range. Known values are never changed.
    Even "knn" and "pca" give every row the same category. To predict categories too, use `FAMD.fill`.

    Results:
        n_missing_: the number of missing values in each column of the training table.
        fill_values_: each column's mean, median or most frequent value. "knn" and "pca" use the mean for a row
            that gives them no information.

    >>> Imputer("median").fit_transform([[1, 10], [None, 20], [5, 30]]).tolist()
    [[1.0, 10.0], [3.0, 20.0], [5.0, 30.0]]
    """

    strategy: Literal["mean", "median", "knn", "pca"] = option(
        "mean",
        'How to fill numbers: by their column\'s mean or median, the nearest rows ("knn"), or "pca", fitted by EM.',
    )
    _: KW_ONLY
    n_neighbors: int = option(5, 'How many rows "knn" averages.', above=0)
    n_components: int = option(2, 'How many components "pca" uses.', above=0)

    n_missing_: dict[str, int] = result()
    fill_values_: dict[str, Level] = result()
    _donors: Matrix | None = result(None)  # the training rows, for "knn"
    _gap_model: em.GapModel | None = result(None)  # for "pca"
    _extremes: Matrix | None = result(None)  # each column's smallest and largest value, for "pca"
    _times: dict[str, Vector] | None = result(None)  # the fill values that are dates or durations

    _input_tags = {"allow_nan": True, "string": True}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        with self._new_fit():
            table = Columns(X)
            self.coding_, self.n_rows_ = coding_of(table), table.n_rows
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
            self.n_components_, self._times = len(names), {}
            for name, example in zip(rows.categorical, (rows.codes == commonest).argmax(axis=0)):
                if (time := storable_time(to_array(table[name])[example])) is not None:
                    self._times[name] = time

            if rows.numeric and self.strategy == "knn":
                self._donors = X.copy()
            elif rows.numeric and self.strategy == "pca":
                require_affordable(plain_rows(X))
                self._gap_model = incomplete.fit_gap_model(X, self.n_components)
                self._extremes = extremes(X)
        return self

    def transform(self, X: Any) -> Any:
        """The cleaned table. It is an array of floats if they can hold every value exactly, or else of objects.

        After `set_output`, it is a data frame in which each column keeps its type.
        """
        table = matched(self, X)
        return as_output(
            self, table, self.columns_, lambda: self._numbers(table), lambda: self._changed(table)
        )

    def transform_table(self, X: Any) -> Table:
        """Like `transform`, but it returns a dict of columns, each with its own name and type."""
        table = matched(self, X)
        return as_table(table, self.columns_, self._changed(table))

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector:
        """The names of the columns that `transform` returns."""
        self._check_features(input_features)
        names = np.array(self.columns_ if input_features is None else input_features, object)
        return names

    def _numbers(self, table: Columns) -> Matrix:
        X = table.matrix(self.numeric_columns_)
        gaps = find_gaps(X, self.numeric_columns_)
        if gaps is None:
            return X.astype(float)
        known, X = (
            X,
            self.coding_.with_logarithms(table).matrix(self.numeric_columns_) if self.coding_.logged else X,
        )
        if self._donors is not None:
            guesses = imputation.fill_from_neighbors(X, self._donors, self.options_.n_neighbors)
        elif self._gap_model is not None:
            guesses = em.fill(X, self._gap_model)
        else:
            guesses = np.array([self.fill_values_[name] for name in self.numeric_columns_], float)
        if self._extremes is not None:  # a straight line runs on past zero, or past the top of a scale
            guesses = guesses.clip(*self._extremes)
        return np.where(gaps, self.coding_.without_logarithms(guesses), known)

    def _changed(self, table: Columns) -> Table:
        guesses = {
            name: np.broadcast_to(np.array(value, object), table.n_rows)
            for name, value in self.fill_values_.items()
        }
        for name, time in (self._times or {}).items():
            guesses[name] = np.fromiter([time_like(time, exact_array(table[name]))] * table.n_rows, object)
        if self.numeric_columns_:
            guesses |= zip(self.numeric_columns_, self._numbers(table).T)
        return filled_columns(table, guesses, self.numeric_columns_)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        found = "No values were missing."
        if gappy := [name for name, count in self.n_missing_.items() if count]:
            found = f"{sum(self.n_missing_.values()):,} values were missing, in {listed(gappy)}."
        table = {
            "column": np.array(self.columns_),
            "missing": np.array(list(self.n_missing_.values())),
            "filled with": np.array([self._filled_with(name) for name in self.columns_], object),
        }
        return self._summary([found], {"Filled": table})

    def _filled_with(self, name: str) -> str | float:
        if name in self.numeric_columns_ and self._donors is not None:
            return f"the {self.options_.n_neighbors} nearest rows"
        if name in self.numeric_columns_ and self._gap_model is not None:
            return "PCA"
        value = self.fill_values_[name]
        if isinstance(value, float):
            return float(np.exp(value)) if name in self.coding_.logged else value
        return level_name(value)
