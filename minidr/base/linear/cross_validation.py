"""Choose the number of principal components on held-out cells. See maths/analysis/validation.py."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...maths import em, incomplete
from ...maths.analysis.validation import hidden_cell_errors
from ...maths.large.blocks import rows_on_demand
from ...maths.large.weighted import equivalent_rows
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale
from ..checks import require_rows
from ..rows import Rows
from ..statistics.correlations import Source, require_dense
from ..statistics.counting import Advice
from ..statistics.incomplete_rows import require_affordable
from . import routes

LOOK_AHEAD = 10  # how many further axes are tried, to show how the error goes on
AXES_TO_FILL = 10  # missing values are estimated from this many


def cross_validate(rows: Source, scale: Scale, seed: int | None, n_folds: int = 5) -> Advice:
    if not isinstance(rows, Rows):
        raise ValueError('n_components="cv" holds rows out, so it needs them all at once. Use "parallel".')
    require_dense(rows, "cv")
    require_rows(rows.n, max(5, n_folds), " to hold some out")
    if rows.has_gaps:
        require_affordable(rows)
    given = (rows.unfilled or rows).numbers  # with NaN in the cells that are not judged

    def completed(training: Any) -> Matrix:
        """Every row, filled in from the training rows alone, and weighted."""
        X = rows.numbers
        if rows.has_gaps:
            X = em.fill(rows.X, incomplete.fit_gap_model(X[training], AXES_TO_FILL))
        return X if rows.weights is None else equivalent_rows(X, rows.weights)

    whole = routes.of_large(completed(slice(None)), None, scale, "eigh", 1, seed)
    if np.count_nonzero(whole.column_variances) < 2:
        raise ValueError("To predict a cell from the rest of its row, at least two columns must vary.")
    p, fold = len(rows.numeric), np.random.default_rng(seed).permutation(rows.n) % n_folds

    def errors_in(held_out: Vector) -> Iterator[float]:
        kept = np.flatnonzero(~held_out)
        X = completed(kept)
        training = rows_on_demand(lambda i: X[kept[i]], (len(kept), p), X.dtype)
        trained = routes.of_large(training, None, scale, "eigh", 1, seed)
        # With every axis, a hidden cell could be anything.
        most = np.count_nonzero(trained.column_variances) - 1
        return hidden_cell_errors(
            trained.to_Z.apply(X[held_out]), trained.axes.V[:, :most], ~np.isnan(given[held_out])
        )

    errors: list[float] = []
    for k, by_fold in enumerate(zip(*(errors_in(fold == f) for f in range(n_folds)))):
        errors.append(sum(by_fold))
        if k >= _first_minimum(errors, p) + LOOK_AHEAD:
            break
    return Advice(_first_minimum(errors, p), np.array(errors[1:]) / errors[0], whole.axes.variances, "cv")


def _first_minimum(errors: list[float], p: int) -> int:
    """Wold's adjusted rule: keep axes while each clearly lowers the error, here by a tenth of one column's share.

    A later, lower minimum comes from columns that follow from others, as a copy or a total does.
    """
    return int(np.cumprod(-np.diff(errors) > np.array(errors[:-1]) / (10 * p)).sum())
