"""What estimators of numeric tables share: missing cells, scaling, and working a block of rows at a time."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from ...maths.large.blocks import blocks
from ...maths.large.moments import mean_and_sd
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale, Scaling, scaling
from ...tables.columns import Columns
from .estimator import Estimator, missing_cells_error, require_rows
from .gaps import Patched, columns_where, find_gaps, is_clean, require_values, take_census
from .options import option

Missing = Literal["error", "drop", "impute"]
MISSING_HELP = (
    'What to do about empty cells. "drop" fits on the complete rows and gives the others NaN scores; '
    '"impute" fills in the training means.'
)


@dataclass(eq=False, repr=False)
class NumericEstimator(Estimator):
    """A subclass writes `_fit_matrix` and `_encode`, which see complete numeric rows in their original units."""

    _: KW_ONLY
    missing: Missing = option("error", MISSING_HELP)

    _choices = '"drop" to fit on the complete rows, or "impute" to fill the gaps'

    def _fit(self, table: Columns, y: Any) -> None:
        self._fit_matrix(self._training_rows(table)[0])

    def _fit_matrix(self, X: Matrix) -> None:
        raise NotImplementedError

    def _encode(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def _transform(self, table: Columns) -> Matrix:
        return self._for_each_row(table, self._encode)

    def _training_rows(self, table: Columns, least: int = 2, in_blocks: bool = False) -> tuple[Matrix, Any]:
        """The matrix to fit, and which of the table's rows it holds.

        With `in_blocks`, a tall matrix that has gaps is not copied, but patched as each block is read.
        """
        X, reason = table.matrix(self.columns_), ""
        used: Any = slice(None)
        census = None if self.missing != "impute" and is_clean(X) else take_census(X, self.columns_)
        if census is not None and self.missing == "impute":
            self.fill_values_ = census.means
        if census is None or not census.in_columns.any():
            rows: Any = X
        elif self.missing == "error":
            raise missing_cells_error(columns_where(census.in_columns, self.columns_), self._choices)
        else:
            require_values((census.in_columns == len(X)) & (least > 0), self.columns_)
            most_gaps = {"drop": 0, "impute": X.shape[1]}.get(self.missing, X.shape[1] - 1)
            used, reason = np.flatnonzero(census.in_rows <= most_gaps), ", with few enough missing cells"
            rows = Patched(X, used, census.means if self.missing == "impute" else np.nan)
            rows = rows if in_blocks and len(rows) >= X.shape[1] else rows[:]
        require_rows(len(rows), least, reason)
        self.n_rows_ = len(rows)
        return rows, used

    def _gaps(self, X: Matrix) -> Matrix | None:
        gaps = find_gaps(X, self.columns_)
        if gaps is not None and self.missing == "error":
            raise missing_cells_error(columns_where(gaps.any(axis=0), self.columns_), self._choices)
        return gaps

    def _for_each_row(
        self, table: Columns, compute: Callable[[Matrix], Matrix], cells: int = 2**19
    ) -> Matrix:
        """Apply `compute` a block at a time, with missing cells treated as they were in the fit."""
        X = table.matrix(self.columns_)
        result = None
        for rows in blocks(*X.shape, cells=cells):
            block, gaps = X[rows], self._gaps(X[rows])
            if gaps is not None and self.missing == "impute":
                values = compute(np.where(gaps, self.fill_values_, block))
            elif gaps is not None and self.missing == "drop":
                values = compute(np.where(gaps, 0, block))  # any number will do: these rows are blanked
                values[gaps.any(axis=1)] = np.nan
            else:  # any other way with gaps is the subclass's own
                values = compute(block)
            result = np.empty((len(X), *values.shape[1:])) if result is None else result
            result[rows] = values
        assert result is not None
        return result


@dataclass(eq=False, repr=False)
class ScaledEstimator(NumericEstimator):
    """A numeric estimator whose answer depends on the columns' units, and so offers to scale them."""

    _: KW_ONLY
    scale: Scale = option(
        None, 'Put columns on a common scale: "standard" (mean 0, variance 1) or "minmax" (from 0 to 1).'
    )

    def _learn_scaling(self, X: Matrix, centre: bool = True) -> Matrix:
        """Learn `scaling_` from the training rows, and return them scaled."""
        mean, sd = mean_and_sd(X)
        origin, unit = scaling(self.scale, X, mean, sd)
        self.scaling_ = Scaling(mean if centre else origin, unit)
        return self.scaling_.apply(X)


class Reconstructing(ScaledEstimator):
    """A scaled estimator that can also go back, through `_decode`."""

    def _decode(self, Y: Matrix) -> Matrix:
        """Rows in the units of `scaling_`, rebuilt from their scores."""
        raise NotImplementedError

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores, in the original units, with columns in the order of `columns_`."""
        scores = self._scores(Y)
        X = np.empty((len(scores), len(self.columns_)))
        for rows in blocks(*X.shape, cells=2**18):
            self.scaling_.undo(self._decode(scores[rows]), out=X[rows])
        return X

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error after reducing and rebuilding it, in scaled units."""

        def errors(block: Matrix) -> Vector:
            squares = (self.scaling_.apply(block) - self._decode(self._encode(block))) ** 2
            known = (~np.isnan(block)).sum(axis=1)
            return np.nansum(squares, axis=1) / np.where(known, known, np.nan)

        return self._for_each_row(self._match(X), errors)
