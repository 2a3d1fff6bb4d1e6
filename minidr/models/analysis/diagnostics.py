"""How well a model shows each row, and which rows are odd. See maths/analysis/diagnostics.py."""

from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from ...maths.analysis import diagnostics
from ...maths.analysis.diagnostics import Limits
from ...maths.notation import Matrix, Vector, ratio
from ...tables.categories import level_name, level_of
from ...tables.columns import Columns
from ...tables.names import row_names
from ..core.summary import Summary, displayed
from ..core.weights import read_weights, require_some_weight


class Geometry(NamedTuple):
    """Some rows, in the space that a model reduces."""

    Y: Matrix  # their scores, unwhitened; NaN for a row that is left out
    residual: Vector
    masses: Vector | float  # each row's share of the training rows
    covariance: Matrix  # of the training rows' scores
    overlaps: Matrix | None = None  # the axes' dot products, if they are not at right angles

    def only(self, used: Vector) -> "Geometry":
        """With NaN for the other rows."""
        return self._replace(
            Y=np.where(used[:, None], self.Y, np.nan), residual=np.where(used, self.residual, np.nan)
        )

    def observed_limits(self, n: int) -> Limits:
        """From some of the n training rows, which the axes fit a little better than they will fit new ones."""
        k = self.Y.shape[1]
        optimism = (n + k) / max(n - k - 1, 1)
        return diagnostics.observed_limits(
            diagnostics.hotelling(self.Y, self.covariance), optimism * self.residual
        )


@runtime_checkable
class Diagnosable(Protocol):
    columns_: list[str]
    eigenvalues_: Vector
    explained_variance_: Vector
    explained_variance_ratio_: Vector
    n_components_: int
    limits_: Limits | None  # from the training rows, where a normal model of them would not do

    def _geometry(self, table: Columns) -> Geometry: ...
    def _match(self, X: Any) -> Columns: ...
    def _transform(self, table: Columns) -> Matrix: ...
    def get_feature_names_out(self) -> Vector: ...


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
    if hasattr(model, "_require_fit"):
        model._require_fit()
    if not isinstance(model, Diagnosable):
        raise TypeError(f"diagnose takes a fitted PCA, CA, MCA or FAMD, not a {type(model).__name__}.")
    table = model._match(X)
    w = read_weights(weights, table, "weights")
    require_some_weight(w)
    Y, residual, masses, covariance, overlaps = model._geometry(table)

    along = Y if overlaps is None else Y @ overlaps
    squared_distances = (Y * along).sum(axis=1) + residual
    is_counted = (w > 0) & ~np.isnan(residual)
    relative_masses = masses * w / (w[is_counted].mean() if is_counted.any() else 1)
    contributions = relative_masses[:, None] * Y**2 / covariance.diagonal()
    t2 = diagnostics.hotelling(Y, covariance)

    k = model.n_components_
    limits = model.limits_ or diagnostics.normal_limits(k, _dropped_variances(model))
    rounding = 1e-10 * model.eigenvalues_[k - 1] + 1e-13 * model.eigenvalues_[0]  # when no axis was dropped
    limits = limits._replace(residual=float(max(limits.residual, rounding)))
    residual = np.where(residual < rounding, 0, residual)
    unusual = (t2 > (1 + 1e-9) * limits.t2) | (residual > (1 + 1e-9) * limits.residual)
    cos2 = ratio(along**2, squared_distances[:, None])
    given = row_names(True if labels is None else labels, X, table.n_rows)
    names = [] if given is None else [level_name(level_of(name)) for name in given]
    return Diagnosis(names, model._transform(table), cos2, contributions, t2, residual, unusual, limits)


def _dropped_variances(model: Diagnosable) -> Vector:
    """If the solver did not find them all, the rest are taken to be as large as they could be."""
    known = model.eigenvalues_
    total = model.explained_variance_[0] / (model.explained_variance_ratio_[0] or np.inf)
    n_unknown = round(max(total - known.sum() - 1e-9 * total, 0) / known[-1])
    return np.concatenate([known[model.n_components_ :], np.full(min(n_unknown, 10**6), known[-1])])


def residuals_from(squared_distances: Vector, Y: Matrix) -> Vector:
    """What is left of each row's squared distance, by Pythagoras."""
    return (squared_distances - (Y**2).sum(axis=1)).clip(0)


def sample_rows(n: int) -> slice:
    """Enough evenly spaced rows to find limits from."""
    return slice(None, None, -(-n // 1000))
