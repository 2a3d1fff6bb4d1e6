"""What estimators of numeric tables share: missing cells, scaling, and working a block of rows at a time."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import compress
from typing import Any, Literal

import numpy as np

from ..maths.arrays import Matrix, Vector, blocks
from ..maths.moments import Scale, Scaling, mean_and_sd, scaling
from ..tables.columns import Columns, listed
from .base import Estimator, missing_cells_error, require_rows
from .options import option

Missing = Literal["error", "drop", "impute"]
MISSING_HELP = (
    'What to do about empty cells. "drop" fits on the complete rows and gives the others NaN scores; '
    '"impute" fills in the training means.'
)


def find_gaps(X: Matrix, names: Sequence[str]) -> Matrix | None:
    """Which cells are NaN, or None if none is. Infinite and absurdly large values are errors."""
    if X.dtype.kind != "f":
        return None
    with np.errstate(all="ignore"):
        # One quick pass finds NaN, infinity and overflow alike, since each spoils a sum of squares.
        squares = np.vdot(X.ravel("K"), X.ravel("K")) if X.flags.forc else np.einsum("ij,ij->", X, X)
        if float(squares) < 1e200:
            return None
    largest = np.fmax.reduce(np.abs(X), axis=0).astype(float)
    if too_large := columns_where(largest > 1e100, names):
        raise ValueError(
            f"There are infinite values (inf, or beyond 1e100) in {listed(too_large)}. Correct them, or make"
            " them NaN."
        )
    gaps = np.isnan(X)
    return gaps if gaps.any() else None


def columns_where(is_chosen: Any, names: Sequence[str]) -> list[str]:
    return list(compress(names, is_chosen))


def require_values(gaps: Matrix, names: Sequence[str]) -> None:
    if empty := columns_where(gaps.all(axis=0), names):
        raise ValueError(f"There are no values at all in {listed(empty)}. Leave out empty columns.")


def complete_matrix(X: Any) -> Matrix:
    """A table's numbers, for functions that cannot work around missing cells."""
    table = Columns(X)
    matrix = table.matrix()
    if (gaps := find_gaps(matrix, table.names)) is not None:
        names = listed(columns_where(gaps.any(axis=0), table.names))
        raise ValueError(
            f"There are missing values (NaN) in {names}. Drop those rows, or fill them with Imputer."
        )
    return matrix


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

    def _training_rows(self, table: Columns, least: int = 2) -> tuple[Matrix, Vector | slice]:
        """The matrix to fit, and which of the table's rows it holds."""
        X = table.matrix(self.columns_)
        used: Any = slice(None)
        gaps = self._gaps(X)
        if gaps is not None and least:
            require_values(gaps, self.columns_)
        if self.missing == "impute":
            self.fill_values_ = (
                X.mean(axis=0, dtype=float) if gaps is None else np.nanmean(X, axis=0, dtype=float)
            )
            X = X if gaps is None else np.where(gaps, self.fill_values_, X)
        elif gaps is not None:
            used = ~gaps.any(axis=1) if self.missing == "drop" else ~gaps.all(axis=1)
            X = X[used]
        require_rows(len(X), least, "" if gaps is None else ", with few enough missing cells")
        self.n_rows_ = len(X)
        return X, used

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
            if gaps is None or self.missing not in (
                "impute",
                "drop",
            ):  # any other choice is the subclass's own
                values = compute(block)
            elif self.missing == "impute":
                values = compute(np.where(gaps, self.fill_values_, block))
            else:
                values = compute(
                    np.where(gaps, 0, block)
                )  # any number will do for rows that are blanked next
                values[gaps.any(axis=1)] = np.nan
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
