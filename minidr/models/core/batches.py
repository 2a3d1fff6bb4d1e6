"""Fit from rows that arrive in batches, for estimators whose results depend only on sums over rows."""

import copy
from collections.abc import Callable
from typing import Any, Self

from ...tables.columns import Columns
from .estimator import Estimator


class Mergeable(Estimator):
    """A subclass keeps its sums in `digest_`, and writes `_merge_digests` and `_finish`."""

    digest_: Any

    def merge(self, other: Self) -> Self:
        """A new model, as if one `fit` had seen this model's rows and the other's. Both are left unchanged."""
        if type(other) is not type(self) or repr(other) != repr(self):
            raise ValueError(f"Only models with the same options merge, not {self!r} and {other!r}.")
        if getattr(other, "columns_", None) != getattr(self, "columns_", None):
            raise ValueError("Only models fitted on the same columns, in the same order, merge.")
        self._require_digest()
        other._require_digest()
        return copy.copy(self)._absorb(other.digest_)

    def _add_batch(self, X: Any, digest_of: Callable[[Self, Columns], Any]) -> Self:
        options = self.get_params()
        if options["supplementary"] is not None or options["missing"] == "impute":
            raise ValueError(
                'partial_fit sees each row once, so it cannot use supplementary columns or missing="impute". '
                'Call describe on the scores afterwards, or use missing="drop".'
            )
        if not hasattr(self, "columns_"):
            return self._refit(X, lambda model, table: model._take(digest_of(model, table)))
        self._require_digest()
        return self._absorb(digest_of(copy.copy(self), self._match_columns(X)))

    def _absorb(self, digest: Any) -> Self:
        model = self._blank()
        for name in ("columns_", "n_features_in_", "feature_names_in_"):
            if hasattr(self, name):
                setattr(model, name, getattr(self, name))
        is_both = self.digest_ is not None and digest is not None
        model._take(self._merge_digests(self.digest_, digest) if is_both else self.digest_ or digest)
        return self._become(model)

    def _take(self, digest: Any) -> None:
        """`digest` is None until a usable row has arrived."""
        self.digest_ = digest
        if digest is not None:
            self._finish()
            self.notes_ = []  # early batches may span too few dimensions, which is no cause for a warning

    def _require_digest(self) -> None:
        options = self.get_params()
        if (
            not hasattr(self, "digest_")
            or options["supplementary"] is not None
            or options["missing"] == "impute"
        ):
            raise ValueError(
                f"This {type(self).__name__} kept no sums to add rows to. "
                "Start a new model, and give it every batch through partial_fit."
            )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_components_")

    def _merge_digests(self, a: Any, b: Any) -> Any:
        raise NotImplementedError

    def _finish(self) -> None:
        """Compute the results from `digest_`, or none if its rows do not yet differ."""
        raise NotImplementedError
