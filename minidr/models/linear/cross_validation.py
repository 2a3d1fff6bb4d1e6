"""Choose the number of principal components on held-out cells. See maths/analysis/validation.py."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...maths.analysis.validation import hidden_cell_errors
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale
from ...maths.numerics.weighting import equivalent_rows
from ...tables.columns import Columns
from ..analysis.dimensions import Advice
from ..core.checks import require_rows
from ..core.covariance import refuse_matrix_as_rows
from ..core.gaps import require_values, take_census
from . import pca_routes

LOOK_AHEAD = 10  # how many further axes must fail to help before the search stops


def cross_validate_components(
    X: Any, *, scale: Scale = "standard", n_folds: int = 5, random_state: int | None = 0
) -> Advice:
    """The number of principal components that best predicts hidden cells of held-out rows from their other cells.

    `values` holds that error with 1, 2, … components, as a share of the error of guessing each column's mean.
    If none is below 1, `n_components` is 0. Missing cells hold their column's mean, and are not judged.

    >>> rng = np.random.default_rng(0)
    >>> X = rng.standard_normal((200, 3)) @ rng.standard_normal((3, 12)) + 0.5 * rng.standard_normal((200, 12))
    >>> cross_validate_components(X).n_components
    3
    """
    if scale not in ("standard", "minmax", None):
        raise ValueError(f"scale must be 'standard' or 'minmax' or None, not {scale!r}.")
    if not isinstance(n_folds, int | np.integer) or n_folds < 2:
        raise ValueError(f"n_folds must be a whole number from 2 up, not {n_folds!r}.")
    table = Columns(X)
    refuse_matrix_as_rows(table)
    rows = table.matrix()
    require_values(take_census(rows, table.names).in_columns == len(rows), table.names)
    return cross_validate(rows, scale, random_state, n_folds)


def cross_validate(
    X: Matrix, scale: Scale, seed: int | None, n_folds: int = 5, weights: Vector | None = None
) -> Advice:
    require_rows(len(X), max(5, n_folds), " to hold some out")
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    if weights is not None:
        X = filled = equivalent_rows(filled, weights)
    whole = pca_routes.solve(filled, None, scale, "eigh")
    if np.count_nonzero(whole.column_variances) < 2:
        raise ValueError("To predict a cell from the rest of its row, at least two columns must vary.")
    fold = np.random.default_rng(seed).permutation(len(X)) % n_folds

    def errors_in(held_out: Matrix) -> Iterator[float]:
        trained = pca_routes.solve(filled[~held_out], None, scale, "eigh")
        # With every axis, a hidden cell could be anything.
        most = np.count_nonzero(trained.column_variances) - 1
        return hidden_cell_errors(trained.to_Z.apply(X[held_out]), trained.axes.V[:, :most])

    errors: list[float] = []
    for k, by_fold in enumerate(zip(*(errors_in(fold == f) for f in range(n_folds)))):
        errors.append(sum(by_fold))
        if k >= np.argmin(errors) + LOOK_AHEAD:
            break
    return Advice(int(np.argmin(errors)), np.array(errors[1:]) / errors[0], whole.axes.variances, "cv")
