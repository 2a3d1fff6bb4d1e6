"""Fit PCA or MCA from rows that arrive in batches."""

from typing import Any, Self

from ...tables.columns import Columns
from ..options import declared, result
from ..rows import Rows
from .base import Linear


@declared
class Batched(Linear):
    """A method whose results depend only on sums over the rows (sufficient statistics), kept as its `digest_`.

    Such sums can be added, so rows may come in batches. A subclass writes the three methods about digests.
    """

    digest_: Any = result(None)  # None until a usable row has arrived

    def merge(self, other: Self) -> Self:
        """A new model, as if one `fit` had seen this model's rows and the other's. Both are left unchanged."""
        if repr(other) != repr(self):
            raise ValueError(f"Only models with the same options merge, not {self!r} and {other!r}.")
        if "columns_" not in vars(self) or self.columns_ != vars(other).get("columns_"):
            raise ValueError("Only models fitted on the same columns, in the same order, merge.")
        other._continued()
        return self._continued().set_output(transform=self.container())._with_digest(other.digest_)

    def _digest_of(self, rows: Rows, table: Columns) -> Any:
        raise NotImplementedError

    def _add_digests(self, a: Any, b: Any) -> Any:
        raise NotImplementedError

    def _fit_digest(self, digest: Any) -> None:
        """Compute the results, or none if the rows do not yet differ."""

    def _add_batch(self, X: Any, sample_weight: Any = None) -> Self:
        model = self._continued()
        return self._become(model._with_digest(model._read_batch(X, sample_weight)))

    def _read_batch(self, X: Any, sample_weight: Any) -> Any:
        table = self._matched(X) if "columns_" in vars(self) else self._read(X)
        rows = self._training_rows(table, sample_weight, least=0)
        return self._digest_of(rows, table) if rows.n else None

    def _continued(self) -> Self:
        """A blank copy that knows the model's columns and digest, and how a command read them."""
        both = self, vars(self).get("options_", self)  # today's options, and those of the last fit
        if any(own.supplementary is not None or own.missing in ("impute", "pairwise") for own in both):
            raise ValueError(
                'partial_fit and merge see each row once, so they cannot use supplementary columns, missing="impute"'
                ' or missing="pairwise". Start a new model with missing="drop", and call describe on its scores.'
            )
        if self.digest_ is None and self.__sklearn_is_fitted__():
            raise ValueError(
                f"This {type(self).__name__} kept no sums to add rows to. "
                "Start a new model, and give it every batch through partial_fit."
            )
        model = self.blank()
        for name in vars(self).keys() & {"inputs_", "columns_", "has_names_", "command_line_", "digest_"}:
            setattr(model, name, getattr(self, name))
        if model.command_line_:  # more rows will move the axes away from any clusters
            model.command_line_ = {
                key: value for key, value in model.command_line_.items() if key != "centres"
            }
        return model

    def _with_digest(self, new: Any) -> Self:
        self.digest_ = self._add_digests(self.digest_, new) if self.digest_ and new else self.digest_ or new
        if self.digest_:
            self._fit_digest(self.digest_)
            self.notes_ = []  # early batches may span too few dimensions, which is no cause for a warning
        return self
