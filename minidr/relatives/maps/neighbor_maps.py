"""What t-SNE and UMAP share: distinct rows, their neighbours, a start, and the placing of new rows."""

from collections.abc import Callable
from dataclasses import KW_ONLY
from typing import Any, Literal

import numpy as np

from ...base.checks import require_rows
from ...base.coding import read_new, read_training
from ...base.estimator import Estimator
from ...base.options import (
    declared,
    missing_option,
    option,
    result,
    scale_option,
)
from ...base.rows import Rows, plain_rows
from ...base.summary import Summary, values_table
from ...maths.large.moments import mean_and_sd
from ...maths.maps.cells import Cells, cut_into_cells, nearest_by_cells
from ...maths.maps.neighbors import Neighbors, nearest
from ...maths.maps.placement import place
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.scaling import Scale, Scaling, scaling
from ...pca import principal_axes
from ...tables.cells import counted
from ...tables.columns import Columns
from ...tables.split import first_copies

MOST_ROWS_FOR_EXACT_SEARCH = 10_000
MISREADING = (
    "The map shows which rows are neighbours. The sizes of clusters, and the distances between them,"
    " mean little."
)


def starting_positions(Z: Matrix, k: int, rng: np.random.Generator) -> Matrix:
    """Principal components keep the large-scale layout. A little noise opens any dimension that they lack."""
    solution = principal_axes(plain_rows(Z), k, solver="eigh")
    V = solution.axes.V[:, :k]
    start = 0.001 * rng.standard_normal((len(Z), k))
    if V.size:
        start[:, : V.shape[1]] += (Z @ V - solution.to_Z.origin @ V) / np.sqrt(solution.axes.variances[0])
    return start


@declared
class NeighborMap(Estimator):
    """The options, results and steps of both. Copies of a row are mapped as one point."""

    _: KW_ONLY
    scale: Scale = scale_option()
    missing: Literal["error", "drop", "impute"] = missing_option()
    random_state: int | None = option(
        0, "The seed for the starting positions and for any sampling.", at_least=0
    )

    embedding_: Matrix = result()
    n_iter_: int = result()
    _n_neighbors: int = result()
    _scaling: Scaling = result()
    _rows: Matrix = result()  # the distinct training rows, scaled
    _positions: Matrix = result()  # and their places
    _cells: Cells | None = result(None)  # for finding neighbours among many rows

    def fit_transform(self: Any, X: Any, y: Any = None, **fit_options: Any) -> Any:
        """Fit the model, and return `embedding_`."""
        Y = self.fit(X, y, **fit_options).embedding_
        # A row that the fit left out may still get a place, as a new row would.
        return (
            self.transform(X) if np.isnan(Y).any() and self.missing == "impute" else self._output(Y.copy(), X)
        )

    def _read_points(self, X: Any) -> tuple[Rows, Vector]:
        """Keep the distinct rows as points. Returns all the rows, and which point each one is."""
        self.coding_, rows = read_training(self, Columns(X))
        self.n_rows_, self._scaling = rows.n, scaling(self.scale, rows.X, *mean_and_sd(rows.X))
        Z = self._points(rows)
        firsts, point = np.unique(first_copies(Z), return_inverse=True)
        require_rows(len(firsts), 3, " that are not identical")
        self._rows = Z[firsts] if len(firsts) < len(Z) else Z
        return rows, point

    def _prepare_search(self, n_neighbors: int, point: Vector, rng: np.random.Generator) -> Vector:
        """Many points are listed cell by cell, so that neighbours are close in memory too. Renumbers `point`."""
        self._n_neighbors = n_neighbors
        if len(self._rows) > MOST_ROWS_FOR_EXACT_SEARCH:
            self._cells = cut_into_cells(self._rows, n_neighbors, rng)
        if self._cells is None:
            return point
        order = np.argsort(self._cells.home, kind="stable")
        self._rows, self._cells = self._rows[order], self._cells._replace(visits=self._cells.visits[order])
        return np.argsort(order)[point]

    def _keep(self, positions: Matrix, rows: Rows, point: Vector, n_iter: int) -> None:
        self._positions, self.n_components_, self.n_iter_ = positions, positions.shape[1], int(n_iter)
        self.embedding_ = np.full((rows.n_table, self.n_components_), np.nan)
        self.embedding_[rows.used] = positions[point]

    def _points(self, rows: Rows) -> Matrix:
        """The rows, as points whose Euclidean distances are the ones that count."""
        Z, is_cosine = self._scaling.apply(rows.X), getattr(self.options_, "metric", None) == "cosine"
        return ratio(Z, np.linalg.norm(Z, axis=1, keepdims=True)) if is_cosine else Z

    def _nearest(self, new: Matrix | None = None) -> Neighbors:
        if self._cells is None:
            return nearest(self._rows, self._n_neighbors, new)
        return nearest_by_cells(self._cells, self._rows, self._n_neighbors, new)

    def _place(self, X: Any, ties: Callable[[Matrix], Matrix]) -> Any:
        """Put each new row among its neighbours. `ties` turns their squared distances into weights."""

        def positions(block: Rows) -> Matrix:
            Z = self._points(block)
            index, squared = self._nearest(Z)
            Y = place(self._positions[index], ties(squared))
            for nearby in index.T[:3]:  # a row that was in the fit goes back to its own place
                is_copy = (self._rows[nearby] == Z).all(axis=1)
                Y[is_copy] = self._positions[nearby[is_copy]]
            return Y

        # The blocks are large, since each prepares the search afresh.
        return self._output(read_new(self, X).each(positions, self.n_components_, cells=2**23), X)

    def _map_summary(self, measures: dict[str, float]) -> Summary:
        lines = [MISREADING]
        if copies := self.n_rows_ - len(self._rows):
            lines.append(
                f"Identical rows share one point on the map. The table has {counted(copies, 'duplicate row')}."
            )
        return self._summary(lines, {"Fit": values_table(measures)})
