"""What PCA, CA, MCA and FAMD share. maths/space.py says why they can."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from ...maths import pairwise
from ...maths.large import sparse
from ...maths.large.sparse import Sparse
from ...maths.notation import Matrix, Vector
from ...tables.cells import is_sparse
from ...tables.columns import Columns, Table
from ..checks import refuse_names
from ..diagnosable import Diagnosable
from ..estimator import afresh
from ..options import declared, option, result
from ..rows import Rows
from ..statistics.description import Description, relate, supplementary_tables
from ..summary import variance_table
from ..weights import read_weights


@declared
class Linear(Diagnosable):
    """A subclass writes `learn` and `_score`, which call its textbook functions, and says what its `space_` is."""

    _: KW_ONLY
    supplementary: Sequence[Any] | str | None = option(
        None, "Columns that are related to the axes, but not used in the fit."
    )

    eigenvalues_: Vector = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    contributions_: Matrix = result()
    supplementary_: Description | None = result(None)

    @afresh
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Each weight says how much its row counts, relative to the others."""
        table = self._read(X)
        extra = {} if self.supplementary is None else self._set_aside(table)
        rows = self._checked_rows(table, sample_weight)
        self.learn(rows)
        self._sample_ = rows.sample()
        if extra:
            self.supplementary_ = self._relate(rows, extra, read_weights(sample_weight, table), table)
        return self

    def learn(self, rows: Rows) -> None:
        """Find the axes of rows that have been checked, and keep the results."""
        raise NotImplementedError

    def spectrum(self) -> Vector:
        """The variances of all the axes that were found, kept or not, before any rotation."""
        return self.eigenvalues_

    def place(self, rows: Rows) -> tuple[Matrix, Matrix]:
        """A block of rows in `space_`: their scores, and the errors that the axes leave."""
        space = self.space_
        T = rows.coded(space.centre[len(rows.numeric) :])
        if rows.has_gaps:
            # The noise is the mean dropped variance, but no less than sampling alone would leave in a column.
            free = rows.width - len(rows.categorical)
            dropped = (space.total - space.variances.sum()) / max(free - self.n_components_, 1)
            T = pairwise.completed(T, space, max(dropped, space.total / free / np.sqrt(self.n_rows_)))
        return space.place(T)

    def _set_aside(self, table: Columns) -> dict[str, Any]:
        """Take the supplementary columns out of those that shape the fit, and return them."""
        if table.is_sparse:
            raise ValueError("supplementary columns need a dense table. Leave them out, or pass X.toarray().")
        extra = table.resolve(self.supplementary, "supplementary")
        self.columns_ = [name for name in table.names if name not in extra]
        if not self.columns_:
            raise ValueError("Every column is supplementary, so none is left to analyse.")
        for name in extra:
            refuse_names(name, table[name])
        return {name: table[name] for name in extra}

    def _checked_rows(self, table: Columns, sample_weight: Any) -> Rows:
        """The training rows, once anything that this method cannot analyse has been refused."""
        raise NotImplementedError

    def _score(self, rows: Rows) -> Matrix:
        """The scores of a block of complete, dense rows."""
        raise NotImplementedError

    def _encode(self, rows: Rows) -> Matrix:
        if is_sparse(rows.numbers):
            return sparse.scores(self._as_sparse(rows), self.space_) @ self.turn_
        return self.place(rows)[0] @ self.turn_ if rows.has_gaps else self._score(rows)

    def _as_sparse(self, rows: Rows) -> Sparse:
        return rows.numbers

    def _relate(self, rows: Rows, extra: dict[str, Any], weights: Vector, table: Columns) -> Description:
        """The supplementary columns, beside the training rows' scores."""
        coded = table.resolve(self.get_params().get("categorical"), "categorical")
        return relate(
            rows.each(self._encode, self.n_components_), extra, weights, self._output_names(), coded
        )

    def _own_summary(self) -> tuple[list[str], dict[str, Table]]:
        raise NotImplementedError

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        lines, tables = self._own_summary()
        return lines, variance_table(self) | tables | supplementary_tables(
            self.supplementary_, self._output_names()
        )
