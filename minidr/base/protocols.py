"""What a fitted model can offer to a plot or a command, which asks with `isinstance(model, HasLoadings)`.

An estimator need not inherit from these: having the results is enough. What only one family
offers, such as CFA's paths, is asked for by its class. There are J categories and k components.
"""

from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..maths.notation import Matrix, Vector
from .coding import Coding
from .rows import Category
from .statistics.description import Description
from .summary import Summary


@runtime_checkable
class Model(Protocol):
    """What every fitted estimator has."""

    coding_: Coding
    n_components_: int

    @property
    def columns_(self) -> list[str]: ...

    @property
    def options_(self) -> Any: ...

    def transform(self, X: Any) -> Any: ...

    def summary(self) -> Summary: ...

    def get_feature_names_out(self) -> Vector: ...


@runtime_checkable
class HasVariance(Model, Protocol):
    @property
    def explained_variance_(self) -> Vector: ...

    @property
    def explained_variance_ratio_(self) -> Vector: ...


@runtime_checkable
class HasContributions(HasVariance, Protocol):
    """PCA, MCA, CA and FAMD."""

    @property
    def contributions_(self) -> Matrix: ...

    def spectrum(self) -> Vector: ...


@runtime_checkable
class HasLoadings(Model, Protocol):
    @property
    def loadings_(self) -> Matrix | None:
        """A row for each numeric column. It is None in a network from an older model file."""

    @property
    def numeric_columns_(self) -> list[str]: ...


@runtime_checkable
class HasCategories(Model, Protocol):
    @property
    def categories_(self) -> list[Category]: ...

    @property
    def category_coordinates_(self) -> Matrix: ...


@runtime_checkable
class HasSupplementary(Model, Protocol):
    supplementary_: Description | None


@runtime_checkable
class HasCorrelations(HasLoadings, HasSupplementary, Protocol):
    def score_correlations(self) -> Matrix:
        """The correlation of each numeric column with each score."""


@runtime_checkable
class HasHistory(Model, Protocol):
    history_: dict[str, Vector]  # the losses, by epoch
    best_epoch_: int


def categories_of(model: Model) -> list[Category]:
    """The categories that the model has coordinates for, if any."""
    return getattr(model, "categories_", None) or []


class AxisSet(NamedTuple):
    """A model's k axes, with a row for each of its numeric columns and then for each of its categories."""

    variances: Vector
    shares: Vector
    columns: list[str]
    categories: list[Category]
    values: Matrix  # loadings, and then coordinates
    directions: Matrix  # the same rows, in the units in which axes are compared


def axis_set(model: Any) -> AxisSet:
    """The axes of a PCA, MCA, FAMD or EFA, as `bootstrap` compares them."""
    variances, shares = model.explained_variance_, model.explained_variance_ratio_
    if not hasattr(model, "categories_"):
        values = directions = model.loadings_
    elif hasattr(model, "loadings_"):
        values, directions = np.vstack([model.loadings_, model.category_coordinates_]), model.space_.V
    else:
        values = model.category_coordinates_
        directions = np.sign(values) * np.sqrt(model.contributions_)
    return AxisSet(variances, shares, model.numeric_columns_, categories_of(model), values, directions)
