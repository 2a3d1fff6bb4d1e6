"""The base of estimators that clean a table's own columns, and so return them under their own names."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...tables.columns import Table
from ..core.estimator import Estimator
from ..core.options import declared, result


@declared
class ColumnEstimator(Estimator):
    """`transform` gives floats if every column is numeric, and otherwise an array of objects."""

    numeric_columns_: list[str] = result()

    _input_tags = {"allow_nan": True, "string": True}

    def transform_table(self, X: Any) -> Table:
        """Like `transform`, but as a dict of columns, so that the next estimator sees their names."""
        values, numeric = self._transform(self._match(X)), set(self.numeric_columns_)
        return {
            name: np.array(v, float if name in numeric else object) for name, v in zip(self._kept(), values.T)
        }

    def _kept(self) -> Sequence[str]:
        raise NotImplementedError

    def _output_names(self, input_names: Sequence[str] | None = None) -> list[str]:
        renamed = dict(zip(self.columns_, self.columns_ if input_names is None else input_names))
        return [renamed[name] for name in self._kept()]
