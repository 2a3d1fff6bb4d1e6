"""The base of estimators that clean a table's own columns, and so return them under their own names."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...base import scikit_learn
from ...base.estimator import Estimator
from ...base.options import declared, result
from ...maths.notation import Matrix
from ...tables.columns import Columns, Table
from ...tables.unchanged import as_objects, exact_array, may_have_lost_digits


@declared
class ColumnEstimator(Estimator):
    """A subclass writes `_kept` if it drops columns, and `_changed` and `_numbers` if it alters cells."""

    numeric_columns_: list[str] = result()

    _input_tags = {"allow_nan": True, "string": True}

    def transform(self, X: Any) -> Any:
        """The cleaned table. It is an array of floats if they can hold every value exactly, or else of objects.

        After `set_output`, it is a data frame in which each column keeps its type.
        """
        table = self._match(X)
        container = self.container() or scikit_learn.default_container()
        if container == "default":
            return self._as_array(table)
        originals = {name: table[name] for name in self._kept()}
        return scikit_learn.columns_as_frame(container, originals, self._changed(table), X)

    def transform_table(self, X: Any) -> Table:
        """Like `transform`, but it returns a dict of columns, each with its own name and type."""
        return self._cleaned(self._match(X))

    def _cleaned(self, table: Columns) -> Table:
        changed = self._changed(table)
        return {name: changed[name] if name in changed else exact_array(table[name]) for name in self._kept()}

    def _as_array(self, table: Columns) -> Matrix:
        if set(self._kept()) <= set(self.numeric_columns_):
            numbers = self._numbers(table)
            large = np.array(self._kept())[may_have_lost_digits(numbers)]
            if all(exact_array(table[name]).dtype.kind == "f" for name in large):
                return numbers
        return np.column_stack([as_objects(column) for column in self._cleaned(table).values()])

    def _kept(self) -> list[str]:
        return self.columns_

    def _changed(self, table: Columns) -> Table:
        """New versions of the columns in which a cell has to change."""
        return {}

    def _numbers(self, table: Columns) -> Matrix:
        """The cleaned numeric columns, as floats."""
        return table.matrix(self._kept()).astype(float)

    def _output_names(self, input_names: Sequence[str] | None = None) -> list[str]:
        renamed = dict(zip(self.columns_, self.columns_ if input_names is None else input_names))
        return [renamed[name] for name in self._kept()]
