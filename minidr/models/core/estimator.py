"""What all estimators share: fitting as one step, matching columns by name, and saying what was done."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from ...maths.notation import Matrix
from ...tables.cells import listed
from ...tables.columns import Columns, Table
from .options import check_options
from .scikit_learn import ScikitLearnProtocol
from .summary import Summary


class Note(UserWarning):
    """Something that a fit changed or found, and that its user should know. Also kept in `notes_`."""


class Estimator(ScikitLearnProtocol):
    """A subclass declares its options, and writes `_fit`, `_transform` and `_summary`."""

    columns_: list[str]  # the columns that the model reads
    n_components_: int
    n_rows_: int  # how many rows it was fitted on
    notes_: list[str]
    _prefix: ClassVar[str] = "Dim"  # its outputs are Dim1, Dim2, …

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        return self._refit(X, lambda model, table: model._fit(table, y))

    def transform(self, X: Any) -> Any:
        """The reduced rows, (n, k). Named columns are matched by name, and others by position."""
        return self._output(self._transform(self._match(X)), X)

    def fit_transform(self, X: Any, y: Any = None, **fit_options: Any) -> Any:
        """`fit`, then `transform` the same rows."""
        return self.fit(X, y, **fit_options).transform(X)

    def summary(self) -> Summary:
        """The results, for printing. Its `tables` holds them as dicts of columns."""
        self._require_fit()
        lines, tables = self._summary()
        size = f"{self.n_rows_:,} rows and {len(self.columns_):,} columns"
        return Summary(f"{type(self).__name__} of {size}", lines + self.notes_, tables)

    def _fit(self, table: Columns, y: Any) -> None:
        raise NotImplementedError

    def _transform(self, table: Columns) -> Matrix:
        raise NotImplementedError

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        """Sentences, and tables by title."""
        raise NotImplementedError

    def _refit(self, X: Any, learn: Callable[[Self, Columns], None]) -> Self:
        """Let a blank model learn from X, and take over its results."""
        table = Columns(X)
        model = self._blank()
        model.columns_, model.n_features_in_, model.n_rows_ = (
            list(table.names),
            len(table.names),
            table.n_rows,
        )
        if table.is_named:
            model.feature_names_in_ = np.array(table.names, object)
        learn(model, table)
        return self._become(model)

    def _blank(self) -> Self:
        check_options(self)
        model = type(self)(**self.get_params())
        model.notes_ = []
        return model

    def _become(self, model: Self) -> Self:
        for stale in self._results():
            delattr(self, stale)
        vars(self).update(vars(model))
        for note in self.notes_:
            warnings.warn(note, Note, stacklevel=4)
        return self

    def _results(self) -> dict[str, Any]:
        """Everything that a fit learned: the attributes whose names end in an underscore."""
        return {name: value for name, value in vars(self).items() if name.endswith("_")}

    def _match(self, X: Any) -> Columns:
        self._require_fit()
        return self._match_columns(X)

    def _match_columns(self, X: Any) -> Columns:
        """X with its columns under the names that they had in the fit."""
        table = Columns(X)
        fitted = list(getattr(self, "feature_names_in_", (f"x{j}" for j in range(self.n_features_in_))))
        if table.is_named and hasattr(self, "feature_names_in_"):
            if absent := [name for name in self.columns_ if name not in table.position]:
                raise ValueError(
                    f"The table lacks {listed(absent)}, which the model was fitted on. Add or rename columns."
                )
        elif table.is_named and set(table.names) == set(fitted):
            pass  # x0, x1, … mean the same in any order
        elif len(table.names) in (len(fitted), len(self.columns_)):
            table.rename(fitted if len(table.names) == len(fitted) else self.columns_)
        else:
            raise ValueError(
                f"X has {len(table.names)} features, but {type(self).__name__} is expecting "
                f"{len(fitted)} features as input: {listed(fitted)}."
            )
        return table

    def _scores(self, Y: Any) -> Matrix:
        """The argument of `inverse_transform`, checked."""
        self._require_fit()
        table, names = Columns(Y), self._output_names()
        matrix = table.matrix(names if set(names) <= set(table.names) else None)
        if matrix.shape[1] != self.n_components_:
            raise ValueError(f"Expected {self.n_components_} columns of scores, but got {matrix.shape[1]}.")
        return matrix.astype(float, copy=False)

    def _output_names(self, input_names: Sequence[str] | None = None) -> list[str]:
        return [f"{self._prefix}{a + 1}" for a in range(self.n_components_)]

    def _by_component(self, values: Matrix, **labels: Any) -> Table:
        """A table of label columns, then a column of `values` for each component."""
        return {name: np.asarray(column) for name, column in labels.items()} | dict(
            zip(self._output_names(), values.T)
        )

    def _set_aside(self, table: Columns, supplementary: Any) -> list[str]:
        """Take the supplementary columns out of those that shape the fit."""
        extra = table.resolve(supplementary, "supplementary")
        self.columns_ = [name for name in table.names if name not in extra]
        if not self.columns_:
            raise ValueError("Every column is supplementary, so none is left to analyse.")
        return extra

    def _keep(self, wanted: int | None, available: int) -> int:
        """Set n_components_, never past the number of dimensions that the data really have."""
        if available == 0:
            raise ValueError(
                "The rows do not differ, so there is nothing to reduce. Check the columns that were chosen."
            )
        if wanted is not None and wanted > available:
            self.notes_.append(
                f"Kept {available} of the {wanted} components asked for: the data span no more."
            )
        self.n_components_ = min(int(wanted or available), available)
        return self.n_components_


def require_rows(n: int, least: int, reason: str = "") -> None:
    if n < least:
        raise ValueError(
            f"At least {least} usable rows are needed{reason}, but there are {n} (n_samples={n})."
        )


def require_at_most(k: int | None, most: int, what: str) -> None:
    if k is not None and k > most:
        raise ValueError(
            f"n_components={k} is more than the {most} that {what}. Ask for {max(most, 1)} or fewer."
        )


def missing_cells_error(names: Sequence[str], choices: str) -> ValueError:
    return ValueError(
        f"There are missing values (NaN or empty cells) in {listed(names)}. Pass missing={choices}."
    )
