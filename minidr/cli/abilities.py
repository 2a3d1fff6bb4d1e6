"""What an estimator accepts, and so which flags its command has."""

import inspect
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class FitsMatrix(Protocol):
    def fit_covariance(self, C: Any, n_rows: int) -> Any: ...


@runtime_checkable
class PlacesRows(Protocol):
    """What `diagnose` needs."""

    def _geometry(self, table: Any) -> Any: ...


@runtime_checkable
class PairsAxes(Protocol):
    """What `bootstrap` needs."""

    def _axis_set(self) -> Any: ...


def takes_weights(estimator: Any) -> bool:
    return "sample_weight" in inspect.signature(estimator.fit).parameters


def can_be_clustered(estimator: type) -> bool:
    """Linear axes keep the rows' distances. t-SNE and its kind make clumps of their own, even from noise."""
    return issubclass(estimator, PlacesRows | PairsAxes)
