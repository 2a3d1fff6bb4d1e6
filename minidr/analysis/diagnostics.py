"""How well a model shows each row, and which rows are odd. See maths/analysis/diagnostics.py."""

from typing import Any, NamedTuple

import numpy as np

from ..maths.analysis import diagnostics
from ..maths.analysis.diagnostics import Limits
from ..maths.notation import Matrix, Vector
from ..maths.space import residuals, row_contributions, row_cosines
from ..models.core.rows import Rows
from ..models.core.summary import Summary, displayed
from ..models.core.weights import read_weights, require_some_weight
from ..models.linear.base import Linear
from ..tables.categories import level_name, level_of
from ..tables.columns import Columns
from ..tables.names import row_names


@displayed
class Diagnosis(NamedTuple):
    """For n rows and k axes. A row that missing="drop" leaves out has NaN, and is not unusual."""

    names: list[str]
    scores: Matrix  # (n, k)
    cos2: Matrix  # (n, k)
    contributions: Matrix  # (n, k)
    t2: Vector
    residual: Vector
    unusual: Vector
    limits: Limits

    def oddest_first(self) -> Vector:
        """The rows' numbers, by how far each goes towards, or beyond, the nearer of the two limits."""
        reach = np.maximum(self.t2 / self.limits.t2, self.residual / self.limits.residual)
        return np.argsort(-reach, kind="stable")

    def summary(self) -> Summary:
        """The unusual rows, oddest first."""
        rows = self.oddest_first()[: self.unusual.sum()]
        lines = [
            f"About 1% of ordinary rows pass a limit: {self.limits.t2:.3g} for T squared (extreme along the axes),"
            f" or {self.limits.residual:.3g} for the residual (far from them)."
        ]
        table = {
            "row": np.array(self.names, object)[rows] if self.names else rows + 1,
            "T squared": self.t2[rows],
            "residual": self.residual[rows],
        }
        n_judged = np.count_nonzero(~np.isnan(self.t2))
        return Summary(
            f"Unusual rows: {len(rows):,} of {n_judged:,}", lines, {"": table} if len(rows) else {}
        )


def diagnose(model: Any, X: Any, *, labels: Any = None, weights: Any = None) -> Diagnosis:
    """How well a PCA, CA, MCA or FAMD shows each row of X, which may be its training rows or new ones.

    Gives `names`; `scores`, `cos2` and `contributions` (n, k); `t2`, Hotelling's distance within the kept axes;
    `residual`, the squared distance from them, in scaled units; and `unusual`, true for about 1% of ordinary
    rows, where either passes its entry in `limits`. The limits come from the training rows, except for sparse CA,
    for a model fitted in batches, and for PCA of a wide table or of under 500 rows, where ordinary means
    roughly normal.

    Rows are named by `labels`, a column or its name; or else by an index, or a column of names.
    Contributions sum to 1 over the training rows, given the `weights` of a weighted fit.

    >>> from minidr import PCA, datasets
    >>> athletes = datasets.load("athletes").data
    >>> print(diagnose(PCA(3, scale="standard").fit(athletes), athletes).cos2[0].round(3))
    [0.305 0.276 0.144]
    """
    if not isinstance(model, Linear):
        raise TypeError(f"diagnose takes a fitted PCA, CA, MCA or FAMD, not a {type(model).__name__}.")
    rows, space, turn = model.rows(X), model.space_, model.turn_
    w = require_some_weight(read_weights(weights, Columns(X), "weights"))

    def measure(block: Rows) -> Matrix:
        Y, E = model.place(block)
        return np.column_stack([Y, residuals(E), model.masses(block)])

    found = rows.each(measure, model.n_components_ + 2)
    Y, residual, masses = found[:, :-2], found[:, -2], found[:, -1]
    is_counted = (w > 0) & ~np.isnan(residual)
    masses *= w / (w[is_counted].mean() if is_counted.any() else 1)
    contributions = row_contributions(Y @ turn, masses, space.variances @ turn**2)
    t2 = space.hotelling(Y)
    along = (
        Y @ np.linalg.inv(turn * vars(model).get("score_units_", 1)).T
    )  # whitening does not stretch an axis

    k = model.n_components_
    limits = model.limits_ or diagnostics.normal_limits(k, _dropped_variances(model))
    rounding = 1e-10 * model.eigenvalues_[k - 1] + 1e-13 * model.eigenvalues_[0]  # when no axis was dropped
    limits = limits._replace(residual=float(max(limits.residual, rounding)))
    residual = np.where(residual < rounding, 0, residual)
    unusual = (t2 > (1 + 1e-9) * limits.t2) | (residual > (1 + 1e-9) * limits.residual)
    cos2 = row_cosines(along, Y, residual)
    given = row_names(True if labels is None else labels, X, len(Y))
    names = [] if given is None else [level_name(level_of(name)) for name in given]
    return Diagnosis(names, Y @ turn, cos2, contributions, t2, residual, unusual, limits)


def _dropped_variances(model: Linear) -> Vector:
    """If the solver did not find them all, the rest are taken to be as large as they could be."""
    known = model.eigenvalues_
    total = model.explained_variance_[0] / (model.explained_variance_ratio_[0] or np.inf)
    n_unknown = round(max(total - known.sum() - 1e-9 * total, 0) / known[-1])
    return np.concatenate([known[model.n_components_ :], np.full(min(n_unknown, 10**6), known[-1])])
