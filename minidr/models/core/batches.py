"""Fit from rows that arrive in batches, for estimators whose results depend only on sums over rows."""

from collections.abc import Callable
from typing import Any, Protocol, Self, TypeVar

from ...tables.columns import Columns


class Batched(Protocol):
    """An estimator that keeps such sums, its digest. That is None until a usable row has arrived."""

    digest_: Any
    options_: Any
    inputs_: list[str]
    columns_: list[str]
    has_names_: bool
    notes_: list[str]
    command_line_: dict[str, Any] | None

    def _add_digests(self, a: Any, b: Any) -> Any: ...

    def _fit_digest(self, digest: Any) -> None:
        """Compute the results, or none if the rows do not yet differ."""

    def _blank(self) -> Self: ...
    def _become(self, model: Self) -> Self: ...
    def _read(self, X: Any) -> Columns: ...
    def _container(self) -> str | None: ...
    def set_output(self, *, transform: str | None = None) -> Self: ...
    def __sklearn_is_fitted__(self) -> bool: ...


Model = TypeVar("Model", bound=Batched)


def add_batch(model: Model, X: Any, digest_of: Callable[[Model, Columns], Any]) -> Model:
    """The body of `partial_fit`."""
    if _needs_all_rows(model):
        raise ValueError(
            'partial_fit sees each row once, so it cannot use supplementary columns or missing="impute". '
            'Call describe on the scores afterwards, or use missing="drop".'
        )
    if _has_begun(model):
        fresh = _continued(model)
        table = Columns(X).matched(model.inputs_, model.columns_, model.has_names_, type(model).__name__)
    else:
        fresh = model._blank()
        table = fresh._read(X)
    return model._become(_from_digests(fresh, model.digest_, digest_of(fresh, table)))


def merge(self: Model, other: Model) -> Model:
    """A new model, as if one `fit` had seen this model's rows and the other's. Both are left unchanged."""
    if type(other) is not type(self) or repr(other) != repr(self):
        raise ValueError(f"Only models with the same options merge, not {self!r} and {other!r}.")
    if not (_has_begun(self) and _has_begun(other)) or self.columns_ != other.columns_:
        raise ValueError("Only models fitted on the same columns, in the same order, merge.")
    _continued(other)
    merged = _continued(self).set_output(transform=self._container())
    return _from_digests(merged, self.digest_, other.digest_)


def _has_begun(model: Batched) -> bool:
    return "columns_" in vars(model)


def _needs_all_rows(options: Any) -> bool:
    return options.supplementary is not None or options.missing == "impute"


def _continued(model: Model) -> Model:
    """A blank copy that knows the model's columns, and how a command read them."""
    if _needs_all_rows(model.options_) or (model.digest_ is None and model.__sklearn_is_fitted__()):
        raise ValueError(
            f"This {type(model).__name__} kept no sums to add rows to. "
            "Start a new model, and give it every batch through partial_fit."
        )
    fresh = model._blank()
    fresh.inputs_, fresh.columns_, fresh.has_names_ = model.inputs_, model.columns_, model.has_names_
    fresh.command_line_ = model.command_line_
    return fresh


def _from_digests(model: Model, a: Any, b: Any) -> Model:
    model.digest_ = model._add_digests(a, b) if a and b else a or b
    if model.digest_:
        model._fit_digest(model.digest_)
        model.notes_ = []  # early batches may span too few dimensions, which is no cause for a warning
    return model
