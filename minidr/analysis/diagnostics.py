"""How well a model shows each row, and which rows are unusual. See maths/space.py and maths/analysis/outliers.py."""

from typing import Any, NamedTuple

import numpy as np

from ..base.coding import read_new
from ..base.geometry import ordinary_rows
from ..base.options import check_value
from ..base.rows import Rows
from ..base.summary import PrintedTable, Summary, displayed
from ..base.weights import read_weights, require_some_weight
from ..maths.analysis import outliers
from ..maths.analysis.outliers import MOST_EXCESS, Limits
from ..maths.notation import Matrix, Vector
from ..maths.space import row_contributions, row_cosines
from ..tables.categories import level_name, level_of
from ..tables.columns import Columns, Table
from ..tables.names import row_names

# The summary's headings, and the columns of `table()` that stand under them.
SHOWN = {"row": "row", "T squared": "T2", "robust T squared": "robust_T2"}
SHOWN |= {name: name for name in ("residual", "excess", "culprit")}


@displayed
class Diagnosis(NamedTuple):
    """For n rows and k axes. A row that gets no scores has NaN, and is not unusual."""

    names: list[str]
    scores: Matrix  # (n, k)
    cos2: Matrix  # (n, k)
    contributions: Matrix  # (n, k)
    t2: Vector
    residual: Vector
    unusual: Vector
    limits: Limits
    robust_t2: Vector
    culprits: Vector
    level: float
    axes: list[str]
    excess: Vector

    def oddest_first(self) -> Vector:
        """The numbers of the unusual rows, by how far each goes beyond a limit."""
        reach = _reach(self.robust_t2, self.residual, self.excess, self.limits)
        return np.argsort(-reach, kind="stable")[: self.unusual.sum()]

    def columns(self) -> Table:
        """What a command adds to a file of scores."""
        table = {f"cos2_{axis}": values for axis, values in zip(self.axes, self.cos2.T)}
        table |= {f"contribution_{axis}": values for axis, values in zip(self.axes, self.contributions.T)}
        distances = {
            "T2": self.t2,
            "robust_T2": self.robust_t2,
            "residual": self.residual,
            "excess": self.excess,
        }
        return table | distances | {"unusual": self.unusual, "culprit": self.culprits}

    def table(self) -> PrintedTable:
        """Everything, as a dict of columns with a row for each row."""
        names = np.array(self.names, object) if self.names else np.arange(1, len(self.t2) + 1)
        return PrintedTable({"row": names} | dict(zip(self.axes, self.scores.T)) | self.columns())

    def summary(self) -> Summary:
        """The unusual rows, oddest first."""
        rows, (t2, residual) = self.oddest_first(), self.limits
        limits = [f"{t2:.3g} for the robust T squared (far out along the axes)"] * (t2 < np.inf)
        if residual < np.inf and np.any(self.residual > 0):  # with every axis kept, no row has one
            limits.append(f"{residual:.3g} for the residual (far from the axes)")
        line = f"About {100 * (1 - self.level):.2g}% of ordinary rows exceed a limit: {', or '.join(limits)}."
        if not limits:
            line = "There were too few rows to set limits for so many axes."
        if np.any(self.excess > MOST_EXCESS):
            line += f" An excess above {MOST_EXCESS} marks a value that lies far outside its column's range."
        table = self.table()
        tables = {"": {heading: table[name][rows] for heading, name in SHOWN.items()}} if len(rows) else {}
        return Summary(
            f"Unusual rows: {len(rows):,} of {np.count_nonzero(~np.isnan(self.t2)):,}", [line], tables
        )


def diagnose(
    model: Any, X: Any, *, level: float = 0.99, labels: Any = None, weights: Any = None
) -> Diagnosis:
    """How well a PCA, CA, MCA, FAMD, Autoencoder or VAE shows each row of X, and which rows are outliers.

    X may hold the training rows or new ones. The result has:
        names; scores, cos2 and contributions (n, k). Contributions sum to 1 over the training rows.
        t2: Hotelling's squared distance along the kept axes. robust_t2: the same, with medians and quartiles in
            place of means and standard deviations, so that outliers cannot hide one another.
        residual: the squared distance from the axes, in scaled units. For a network it is the summed
            squared reconstruction error, and is all that is judged.
        excess: how far the row's most extreme number lies outside its column's range from the 10th to the 90th
            percentile, in lengths of that range. It finds gross errors that the model has bent towards.
        unusual: whether robust_t2 exceeds limits.t2, the residual exceeds limits.residual, or the excess is above 4.
            By default, about 1% of ordinary rows do: `level` is the share that should not.
        culprits: for each row, the column with such an excess, or else the one that adds most to the distances.
        table(): all of these, as a dict of columns.

    Beside measurements, robust_t2 and the residual ignore categories and columns of two values. The limits never
    come from X. Rows are named by `labels`, a column or its name; or else by an index, or by a column of names.
    After a weighted fit, pass the same `weights`.

    >>> from minidr import PCA, datasets
    >>> athletes = datasets.load("athletes").data
    >>> print(diagnose(PCA(3, scale="standard").fit(athletes), athletes).cos2[0].round(3))
    [0.305 0.276 0.144]
    """
    if not hasattr(type(model), "geometry_"):
        raise TypeError(
            f"diagnose takes a fitted PCA, CA, MCA or FAMD, or a network, not a {type(model).__name__}."
        )
    check_value("level", level, float, at_least=0.5, below=1)
    rows, geometry = read_new(model, X), model.geometry_
    space, turn = geometry.space, geometry.turn
    w = require_some_weight(read_weights(weights, Columns(X), "weights"))
    k, p = model.n_components_, len(rows.numeric)
    ordinary = ordinary_rows(model) or outliers.normal_rows(model.eigenvalues_, k, space.total, model.n_rows_)
    t2_limit, residual_limit = ordinary.limits(level)
    limits = Limits(t2_limit, max(residual_limit, geometry.rounding))

    def measure(block: Rows) -> Matrix:
        Y, E = geometry.place(block)
        judged_Y, judged_E = geometry.without(Y, E, ordinary.is_category)
        blame = outliers.blame(judged_Y, judged_E, space.V, ordinary, limits)
        blame = blame if ordinary.is_category is None else blame * ~ordinary.is_category
        excesses = np.zeros_like(blame)
        excesses[:, :p] = ordinary.excess(block.coded()[:, :p])
        excess = excesses.max(axis=1)
        culprits = np.where(excess > MOST_EXCESS, excesses.argmax(axis=1), blame.argmax(axis=1))
        distances = geometry.residuals(E), ordinary.robust_t2(judged_Y), geometry.residuals(judged_E), excess
        return np.column_stack([Y, *distances, geometry.masses(block), culprits])

    found = rows.each(measure, k + 6)
    Y, (whole_residual, robust_t2, residual, excess, masses, culprits) = found[:, :k], found[:, k:].T
    counted = w[(w > 0) & ~np.isnan(masses)]
    masses = masses * w / (counted.mean() if len(counted) else 1)
    given = row_names(True if labels is None else labels, X, len(Y))
    return Diagnosis(
        names=[] if given is None else _as_text(given),
        scores=geometry.own_scores(Y),
        cos2=row_cosines(Y @ np.linalg.inv(turn).T, Y, whole_residual),
        contributions=row_contributions(Y @ turn, masses, space.variances @ turn**2),
        t2=space.hotelling(Y),
        residual=residual,
        unusual=_reach(robust_t2, residual, excess, limits) > 1 + 1e-6,
        limits=limits,
        robust_t2=robust_t2,
        culprits=np.array([*model.coding_.owners, None], object)[np.nan_to_num(culprits, nan=-1).astype(int)],
        level=float(level),
        axes=list(model.get_feature_names_out()),
        excess=excess,
    )


def _reach(robust_t2: Vector, residual: Vector, excess: Vector, limits: Limits) -> Vector:
    """Each row's largest distance, as a multiple of its limit."""
    return np.max([robust_t2 / limits.t2, residual / limits.residual, excess / MOST_EXCESS], axis=0)


def _as_text(names: Vector) -> list[str]:
    levels = names.tolist() if names.dtype.kind == "i" else map(level_of, names.tolist())
    return list(map(level_name, levels))
