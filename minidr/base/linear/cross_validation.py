"""Choose the number of principal components on held-out cells. See maths/analysis/validation.py."""

from collections.abc import Iterator

import numpy as np

from ...maths.analysis.validation import hidden_cell_errors
from ...maths.large.blocks import rows_on_demand
from ...maths.large.weighted import equivalent_rows
from ...maths.notation import Matrix
from ...maths.numerics.scaling import Scale
from ..checks import require_rows
from ..rows import Rows
from ..statistics.correlations import Source, require_dense
from ..statistics.counting import Advice
from . import routes

LOOK_AHEAD = 10  # how many further axes are tried, to show how the error goes on


def cross_validate(rows: Source, scale: Scale, seed: int | None, n_folds: int = 5) -> Advice:
    if not isinstance(rows, Rows):
        raise ValueError('n_components="cv" holds rows out, so it needs them all at once. Use "parallel".')
    require_dense(rows, "cv")
    rows = rows.unfilled or rows
    require_rows(rows.n, max(5, n_folds), " to hold some out")
    X, filled = rows.numbers, rows.filled(rows.means(), None).numbers if rows.has_gaps else rows.numbers
    if rows.weights is not None:
        X = filled = equivalent_rows(filled, rows.weights)
    whole = routes.of_large(filled, None, scale, "eigh", 1, seed)
    if np.count_nonzero(whole.column_variances) < 2:
        raise ValueError("To predict a cell from the rest of its row, at least two columns must vary.")
    fold = np.random.default_rng(seed).permutation(len(X)) % n_folds

    def errors_in(held_out: Matrix) -> Iterator[float]:
        kept = np.flatnonzero(~held_out)
        training = rows_on_demand(lambda i: filled[kept[i]], (len(kept), X.shape[1]), X.dtype)
        trained = routes.of_large(training, None, scale, "eigh", 1, seed)
        # With every axis, a hidden cell could be anything.
        most = np.count_nonzero(trained.column_variances) - 1
        return hidden_cell_errors(trained.to_Z.apply(X[held_out]), trained.axes.V[:, :most])

    errors: list[float] = []
    for k, by_fold in enumerate(zip(*(errors_in(fold == f) for f in range(n_folds)))):
        errors.append(sum(by_fold))
        if k >= _first_minimum(errors, X.shape[1]) + LOOK_AHEAD:
            break
    return Advice(
        _first_minimum(errors, X.shape[1]), np.array(errors[1:]) / errors[0], whole.axes.variances, "cv"
    )


def _first_minimum(errors: list[float], p: int) -> int:
    """Wold's adjusted rule: keep axes while each clearly lowers the error, here by a tenth of one column's share.

    A later, lower minimum comes from columns that follow from others, as a copy or a total does.
    """
    return int(np.cumprod(-np.diff(errors) > np.array(errors[:-1]) / (10 * p)).sum())
