"""What a model offers to `diagnose`. The rule for its limits is in maths/analysis/outliers.py."""

from typing import Any

import numpy as np

from ..maths.analysis import outliers
from ..maths.analysis.outliers import Ordinary
from ..maths.notation import Matrix, Vector
from ..maths.space import Space, residuals
from .options import declared, result
from .reducer import Reducer
from .rows import Rows


@declared
class Diagnosable(Reducer):
    """A subclass says what its `space_` is, and how to `place` rows in it."""

    ordinary_: Ordinary | None = result(None)  # read it through `ordinary()`

    @property
    def space_(self) -> Space:
        """The fitted axes, before any rotation."""
        raise NotImplementedError

    @property
    def turn_(self) -> Matrix:
        """(k, k): from scores on the axes of `space_` to the model's own, which may be rotated or whitened."""
        return np.eye(self.n_components_)

    def place(self, rows: Rows) -> tuple[Matrix, Matrix]:
        """A block of rows in `space_`: their scores, and the error that is left in each coded column."""
        raise NotImplementedError

    def masses(self, rows: Rows) -> Vector:
        """Each row's share of the training rows, if all weights were equal."""
        return np.full(rows.n, 1 / self.n_rows_)

    def residuals(self, E: Matrix) -> Vector:
        """Each row's squared distance from the axes, or 0 if that is only rounding error."""
        found = residuals(E)
        return np.where(found < self.rounding_, 0, found)

    @property
    def rounding_(self) -> float:
        return float(1e-10 * self.space_.variances[-1] + 1e-13 * self.space_.variances[0])

    def ordinary(self) -> Ordinary | None:
        """What the training rows were like. Most fits never ask, so it waits for the first question or copy."""
        if "_sample_" in vars(self):  # which a fit leaves
            self.ordinary_ = self.ordinary_among(vars(self)["_sample_"])
            vars(self).pop("_sample_", None)
        return self.ordinary_

    def ordinary_among(self, rows: Rows) -> Ordinary:
        """What these rows are like, if they are some of the training rows."""
        rows = rows.where(self.masses(rows) > 0).sample()
        Y, E = self.place(rows)
        leverage = self._leverage(rows, Y)
        return outliers.ordinary_rows(Y, self.residuals(E), leverage, rows.w, is_discrete=not rows.numeric)

    def _leverage(self, rows: Rows, Y: Matrix) -> Vector:
        return self.masses(rows) * rows.w / rows.w.mean() * (1 + self.space_.hotelling(Y))

    def __getstate__(self) -> dict[str, Any]:
        """No training row is saved, pickled or copied."""
        self.ordinary()
        return vars(self)
