"""The Imputer. The mathematics is in maths/cleaning/imputation.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...maths.cleaning import imputation
from ...maths.notation import Matrix
from ...tables.categories import Level, factorize, level_name
from ...tables.cells import is_numeric, listed
from ...tables.columns import Columns, Table
from ..core.estimator import afresh
from ..core.gaps import find_gaps, require_values, take_census
from ..core.options import estimator, option, result
from .same_columns import ColumnEstimator


@estimator
class Imputer(ColumnEstimator):
    """Fill missing cells, from what the training rows suggest. Categories get their commonest value.

    Results:
        n_missing_: how many cells of each column were missing in the fit.
        fill_values_: each column's mean, median or commonest value. "knn" and "pca" fall back on the
        mean where a row tells them nothing.

    >>> Imputer("median").fit_transform([[1, 10], [None, 20], [5, 30]]).tolist()
    [[1.0, 10.0], [3.0, 20.0], [5.0, 30.0]]
    """

    strategy: Literal["mean", "median", "knn", "pca"] = option(
        "mean", 'How to fill numbers: from their own column, the nearest rows ("knn"), or iterative "pca".'
    )
    _: KW_ONLY
    n_neighbors: int = option(5, 'How many rows "knn" averages.', above=0)
    n_components: int = option(2, 'How many components "pca" uses.', above=0)

    n_missing_: dict[str, int] = result()
    fill_values_: dict[str, Level] = result()
    donors_: Matrix | None = result(None)  # the training rows, for "knn"
    gap_model_: imputation.GapModel | None = result(None)  # for "pca"

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        self.numeric_columns_ = numeric = [name for name in self.columns_ if is_numeric(table[name])]
        self.n_components_ = len(self.columns_)
        self.fill_values_ = dict.fromkeys(self.columns_)
        self.n_missing_ = dict.fromkeys(self.columns_, 0)
        for name in self._categorical():
            factor = factorize(table[name])
            is_known = factor.is_known()
            require_values([not is_known.any()], [name])
            self.fill_values_[name] = factor.commonest()
            self.n_missing_[name] = int(np.sum(~is_known))
        if not numeric:
            return self
        X = table.matrix(numeric).astype(float, copy=False)
        census = take_census(X, numeric)
        require_values(census.in_columns == len(X), numeric)
        self.n_missing_ |= dict(zip(numeric, census.in_columns.tolist()))
        typical = imputation.known_medians(X) if self.strategy == "median" else census.means
        self.fill_values_ |= dict(zip(numeric, typical.tolist()))
        if self.strategy == "knn":
            self.donors_ = X.copy()
        elif self.strategy == "pca":
            self.gap_model_ = imputation.iterative_pca(X, self.n_components, standardise=True)
        return self

    def _categorical(self) -> list[str]:
        numeric = set(self.numeric_columns_)
        return [name for name in self.columns_ if name not in numeric]

    def _transform(self, table: Columns) -> Matrix:
        numbers = self._filled_numbers(table) if self.numeric_columns_ else np.empty((table.n_rows, 0))
        if not self._categorical():
            return numbers
        columns = dict(zip(self.numeric_columns_, numbers.T))
        for name in self._categorical():
            levels, codes = factorize(table[name]).filled(self.fill_values_[name])
            columns[name] = np.array(levels, object)[codes]
        return np.column_stack([columns[name].astype(object) for name in self.columns_])

    def _filled_numbers(self, table: Columns) -> Matrix:
        X = table.matrix(self.numeric_columns_)
        gaps = find_gaps(X, self.numeric_columns_)
        if gaps is None:
            return X.astype(float)
        if self.donors_ is not None:
            return imputation.fill_from_neighbors(X, self.donors_, self.options_.n_neighbors)
        if self.gap_model_ is not None:
            return imputation.fill_from_model(X, self.gap_model_)
        return np.where(gaps, np.array([self.fill_values_[name] for name in self.numeric_columns_], float), X)

    def _kept(self) -> Sequence[str]:
        return self.columns_

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        found = "No cell was missing."
        if gappy := [name for name, count in self.n_missing_.items() if count]:
            found = f"{sum(self.n_missing_.values()):,} cells were missing, in {listed(gappy)}."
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
