"""What estimators of numeric tables share: their ways with missing cells, and the option to scale."""

from collections.abc import Callable
from dataclasses import KW_ONLY, fields
from typing import Any, Literal, get_args

import numpy as np

from ...maths.large.blocks import blocks, rows_on_demand
from ...maths.large.moments import mean_and_sd
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale, Scaling, scaling
from ...tables.columns import Columns
from .checks import missing_cells_error, require_rows
from .estimator import Estimator
from .gaps import columns_where, find_gaps, is_clean, require_values, take_census
from .options import declared, option, result
from .weights import require_some_weight

MISSING_HELP = (
    'What to do about empty cells. "drop" fits on the complete rows and gives the others NaN scores; '
    '"impute" fills in the training means.'
)
REMEDIES = {
    "drop": "to fit on the complete rows",
    "fiml": "to fit the known cells by maximum likelihood",
    "impute": "to fill in means",
    "mask": "to train on the known cells",
    "pairwise": "to use every answer",
    "prorate": "to score the answered items",
}


@declared
class NumericEstimator(Estimator):
    """A subclass writes `_encode`, which sees numeric rows in their original units."""

    _: KW_ONLY
    missing: Literal["error", "drop", "impute"] = option("error", MISSING_HELP)

    fill_values_: Vector | None = result(None)  # the training means, for missing="impute"

    def _encode(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def _transform(self, table: Columns) -> Matrix:
        return self._for_each_row(table, self._encode)

    def _training_rows(
        self, table: Columns, least: int = 2, on_demand: bool = False, weights: Vector | None = None
    ) -> tuple[Matrix, Any]:
        """The matrix to fit, and which of the table's rows it holds. Rows of weight 0 are left out.

        With `on_demand`, a tall matrix that has gaps is not copied, but patched as each block is read.
        """
        X = table.matrix(self.columns_)
        present: Any = slice(None)
        if weights is not None and not weights.all():
            require_some_weight(weights)
            present = np.flatnonzero(weights)
            X, weights = X[present], weights[present]
        census = (
            take_census(X, self.columns_, weights) if self.missing == "impute" or not is_clean(X) else None
        )
        if census is not None and self.missing == "impute":
            self.fill_values_ = census.means
        if census is None or not census.in_columns.any():
            require_rows(len(X), least)
            self.n_rows_ = len(X)
            return X, present
        if self.missing == "error":
            raise self._gaps_error(census.in_columns)
        if least > 0:
            require_values(census.in_columns == len(X), self.columns_)

        p = X.shape[1]
        most_gaps = {"drop": 0, "impute": p}.get(self.missing, p - 1)
        used = np.flatnonzero(census.in_rows <= most_gaps)
        require_rows(len(used), least, ", with few enough missing cells")
        self.n_rows_ = len(used)

        def patched(rows: slice) -> Matrix:
            block = X[used[rows]]
            if self.missing == "impute":
                return np.where(np.isnan(block), census.means.astype(X.dtype), block)
            return block

        rows = rows_on_demand(patched, (len(used), p), X.dtype) if on_demand else patched(slice(None))
        return rows, np.arange(table.n_rows)[present][used]

    def _for_each_row(
        self, table: Columns, compute: Callable[[Matrix], Matrix], cells: int = 2**19
    ) -> Matrix:
        """Apply `compute` a block at a time, with missing cells treated as they were in the fit."""
        X = table.matrix(self.columns_)
        results = None
        for rows in blocks(*X.shape, cells=cells):
            block, gaps = X[rows], self._gaps(X[rows])
            if gaps is not None and self.fill_values_ is not None:
                values = compute(np.where(gaps, self.fill_values_, block))
            elif gaps is not None and self.options_.missing == "drop":
                values = compute(np.where(gaps, 0, block))  # any number will do: these rows are blanked
                values[gaps.any(axis=1)] = np.nan
            else:  # any other way with gaps is the subclass's own
                values = compute(block)
            if results is None:
                results = np.empty((len(X), *values.shape[1:]))
            results[rows] = values
        assert results is not None
        return results

    def _gaps(self, X: Matrix) -> Matrix | None:
        gaps = find_gaps(X, self.columns_)
        if gaps is not None and self.options_.missing == "error":
            raise self._gaps_error(gaps.any(axis=0))
        return gaps

    def _gaps_error(self, has_gaps: Any) -> ValueError:
        [ways] = [get_args(declaration.type) for declaration in fields(self) if declaration.name == "missing"]
        choices = ", or ".join(f'"{way}" {REMEDIES[way]}' for way in ways if way != "error")
        return missing_cells_error(columns_where(has_gaps, self.columns_), choices)


def scale_option() -> Any:
    return option(
        None, 'Put columns on a common scale: "standard" (mean 0, variance 1) or "minmax" (from 0 to 1).'
    )


def learn_scaling(X: Matrix, scale: Scale, centre: bool) -> Scaling:
    mean, sd = mean_and_sd(X)
    origin, unit = scaling(scale, X, mean, sd)
    return Scaling(mean if centre else origin, unit)
