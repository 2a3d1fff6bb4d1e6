"""Two methods for any numeric estimator that can go back from scores to rows."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ...maths.large.blocks import blocks
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scaling
from ...tables.columns import Columns


class Decoder(Protocol):
    columns_: list[str]
    scaling_: Scaling

    def _decode(self, Y: Matrix) -> Matrix:
        """Rows in their original units, rebuilt from their scores."""

    def _encode(self, X: Matrix) -> Matrix: ...
    def _scores(self, Y: Any) -> Matrix: ...
    def _match(self, X: Any) -> Columns: ...
    def _for_each_row(self, table: Columns, compute: Callable[[Matrix], Matrix]) -> Matrix: ...


def inverse_transform(self: Decoder, Y: Any) -> Matrix:
    """Rebuild rows from their scores, in the original units, with columns in the order of `columns_`."""
    scores = self._scores(Y)
    X = np.empty((len(scores), len(self.columns_)))
    for rows in blocks(*X.shape, cells=2**16):
        X[rows] = self._decode(scores[rows])
    return X


def reconstruction_error(self: Decoder, X: Any) -> Vector:
    """Each row's mean squared error after reducing and rebuilding it, in scaled units."""

    def errors(block: Matrix) -> Vector:
        residuals = (block - self._decode(self._encode(block))) / self.scaling_.unit
        known = (~np.isnan(block)).sum(axis=1)
        return np.nansum(residuals**2, axis=1) / np.where(known, known, np.nan)

    return self._for_each_row(self._match(X), errors)
