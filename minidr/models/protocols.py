"""What a fitted model can offer to a plot or a command, which asks with `isinstance(model, HasLoadings)`.

An estimator need not inherit from these: having the results is enough. What only one estimator
offers, such as CFA's paths, is asked for by its class. For p columns, J categories and k components.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from ..maths.notation import Matrix, Vector
from ..tables.categories import Level
from .core.summary import Summary
from .statistics.counting import Advice
from .statistics.description import Description


@runtime_checkable
class Model(Protocol):
    """What every fitted estimator has."""

    columns_: list[str]
    n_components_: int

    @property
    def options_(self) -> Any: ...

    def transform(self, X: Any) -> Any: ...

    def summary(self) -> Summary: ...

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector: ...


@runtime_checkable
class HasNumbers(Model, Protocol):
    @property
    def numeric_columns_(self) -> list[str]: ...


@runtime_checkable
class HasVariance(Model, Protocol):
    explained_variance_: Vector  # (k,)
    explained_variance_ratio_: Vector


@runtime_checkable
class HasSpectrum(Model, Protocol):
    def spectrum(self) -> Vector:
        """The variances of all the axes that were found, kept or not."""


@runtime_checkable
class HasAdvice(Model, Protocol):
    advice_: Advice | None  # if a rule chose k


@runtime_checkable
class HasLoadings(HasNumbers, Protocol):
    loadings_: Matrix  # a row for each of its `numeric_columns_`


@runtime_checkable
class HasCorrelations(HasNumbers, Protocol):
    def score_correlations(self) -> Matrix:
        """The correlation of each of its `numeric_columns_` with each score."""


@runtime_checkable
class HasCategories(Model, Protocol):
    categories_: list[tuple[str, Level]]  # (column, value)
    category_coordinates_: Matrix  # (J, k)


@runtime_checkable
class HasContributions(Model, Protocol):
    contributions_: Matrix  # (p, k), or (J, k) in a model that has categories and no loadings


@runtime_checkable
class HasSupplementary(Model, Protocol):
    supplementary_: Description | None


@runtime_checkable
class KeepsRows(Model, Protocol):
    embedding_: Matrix  # the training rows' scores


@runtime_checkable
class HasHistory(Model, Protocol):
    history_: dict[str, Vector]  # the losses, by epoch
    best_epoch_: int


def supplementary_of(model: Model) -> Description | None:
    return model.supplementary_ if isinstance(model, HasSupplementary) else None


def advice_of(model: Model) -> Advice | None:
    return model.advice_ if isinstance(model, HasAdvice) else None


class AxisSet(NamedTuple):
    """A model's k axes, with a row for each of its numeric columns and then for each of its categories."""

    variances: Vector
    shares: Vector
    columns: list[str]
    categories: list[tuple[str, Level]]
    values: Matrix  # loadings, and then coordinates
    directions: Matrix  # the same rows, in the units in which axes are compared
