"""How well a model shows each row, and which rows are unusual. See maths/space.py and maths/analysis/outliers.py."""

from typing import Any, NamedTuple

import numpy as np

from ..base.coding import read_new
from ..base.geometry import Geometry, ordinary_rows
from ..base.options import check_value
from ..base.rows import Rows
from ..base.summary import PrintedTable, Summary, displayed
from ..base.weights import read_weights, require_some_weight
from ..maths.analysis import outliers
from ..maths.analysis.outliers import Limits, Ordinary
from ..maths.notation import Matrix, Vector
from ..maths.space import row_contributions, row_cosines
from ..tables.categories import level_name, level_of
from ..tables.columns import Columns, Table
from ..tables.names import row_names

FEWEST_ROWS = 10  # for limits, where they must come from the rows that are asked about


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

    def oddest_first(self) -> Vector:
        """The numbers of the unusual rows, by how far each goes beyond a limit."""
        reach = np.maximum(self.robust_t2 / self.limits.t2, self.residual / self.limits.residual)
        return np.argsort(-reach, kind="stable")[: self.unusual.sum()]

    def columns(self) -> Table:
        """What a command adds to a file of scores."""
        table = {f"cos2_{axis}": values for axis, values in zip(self.axes, self.cos2.T)}
        table |= {f"contribution_{axis}": values for axis, values in zip(self.axes, self.contributions.T)}
        distances = {"T2": self.t2, "robust_T2": self.robust_t2, "residual": self.residual}
        return table | distances | {"unusual": self.unusual, "culprit": self.culprits}

    def table(self) -> PrintedTable:
        """Everything, as a dict of columns with a row for each row."""
        names = np.array(self.names, object) if self.names else np.arange(1, len(self.t2) + 1)
        return PrintedTable({"row": names} | dict(zip(self.axes, self.scores.T)) | self.columns())

    def summary(self) -> Summary:
        """The unusual rows, oddest first."""
        rows, table = self.oddest_first(), self.table()
        line = (
            f"About {100 * (1 - self.level):.2g}% of ordinary rows pass a limit: {self.limits.t2:.3g}"
            " for the robust T"
            f" squared (far out along the axes), or {self.limits.residual:.3g} for the residual (far from them)."
        )
        if np.isinf(self.limits.t2):
            line = (
                f"About {100 * (1 - self.level):.2g}% of ordinary rows have a residual above"
                f" {self.limits.residual:.3g}."
            )
        if np.isinf(self.limits.residual):
            line = "No row can be judged, because there are too few rows to set limits for so many axes."
        shown = {
            "row": "row",
            "T squared": "T2",
            "robust T squared": "robust_T2",
            "residual": "residual",
            "culprit": "culprit",
        }
        tables = {"": {heading: table[name][rows] for heading, name in shown.items()}} if len(rows) else {}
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
        unusual: whether robust_t2 passes limits.t2, or the residual passes limits.residual. About the share
            `level` of ordinary rows passes neither.
        culprits: for each row, the column that adds most to those two distances.
        table(): all of these, as a dict of columns.

    The limits come from the training rows. A model that was fitted in batches has kept none, so it takes its limits
    from X, which then needs ten rows. Rows are named by `labels`, a column or its name; or else by an index, or by
    a column of names. After a weighted fit, pass the same `weights`.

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
    counted = rows._replace(weights=w[rows.used]).where(w[rows.used] > 0)
    ordinary, limits = _limits(ordinary_rows(model), geometry, counted, float(level))

    def measure(block: Rows) -> Matrix:
        Y, E = geometry.place(block)
        culprits = outliers.blame(Y, E, space.V, ordinary, limits).argmax(axis=1)
        return np.column_stack([Y, geometry.residuals(E), geometry.masses(block), culprits])

    found = rows.each(measure, model.n_components_ + 3)
    Y, (residual, masses, culprits) = found[:, :-3], found[:, -3:].T
    robust_t2 = ordinary.robust_t2(Y)
    along = Y @ np.linalg.inv(turn).T
    given = row_names(True if labels is None else labels, X, len(Y))
    masses = masses * w / (counted.w.mean() if counted.n else 1)
    return Diagnosis(
        names=[] if given is None else _as_text(given),
        scores=np.asarray(model.transform(X)),
        cos2=row_cosines(along, Y, residual),
        contributions=row_contributions(Y @ turn, masses, space.variances @ turn**2),
        t2=space.hotelling(Y),
        residual=residual,
        unusual=(robust_t2 > (1 + 1e-6) * limits.t2) | (residual > (1 + 1e-6) * limits.residual),
        limits=limits,
        robust_t2=robust_t2,
        culprits=np.array([*model.coding_.owners, None], object)[np.nan_to_num(culprits, nan=-1).astype(int)],
        level=float(level),
        axes=list(model.get_feature_names_out()),
    )


def _limits(
    ordinary: Ordinary | None, geometry: Geometry, rows: Rows, level: float
) -> tuple[Ordinary, Limits]:
    ordinary = ordinary or (geometry.ordinary_among(rows) if rows.n >= FEWEST_ROWS else None)
    if ordinary is None:
        sd = np.sqrt(geometry.space.variances)
        ordinary = Ordinary(0 * sd, sd, np.zeros((2, 2)), np.full(2, np.inf), 1)
    t2, residual = ordinary.limits(level)
    return ordinary, Limits(t2, max(residual, geometry.rounding))


def _as_text(names: Vector) -> list[str]:
    levels = names.tolist() if names.dtype.kind == "i" else map(level_of, names.tolist())
    return list(map(level_name, levels))
