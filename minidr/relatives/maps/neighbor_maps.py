"""What t-SNE and UMAP share: distinct rows, their neighbours, a start, and the placing of new rows."""

from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from ...base.checks import require_rows
from ...base.estimator import afresh
from ...base.linear import pca_routes
from ...base.options import declared, option, result
from ...base.reducer import Reducer, learn_scaling, scale_option
from ...base.rows import Rows
from ...base.summary import values_table
from ...maths.maps.cells import Cells, cut_into_cells, nearest_by_cells
from ...maths.maps.neighbors import Neighbors, nearest
from ...maths.maps.placement import place
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale, Scaling
from ...tables.cells import counted
from ...tables.columns import Table

MOST_ROWS_FOR_EXACT_SEARCH = 10_000
MISREADING = (
    "The map shows which rows are neighbours. The sizes of clusters, and the distances between them,"
    " mean little."
)


def distinct_rows(Z: Matrix) -> tuple[Vector, Vector]:
    """The first row of each kind, and for every row which kind it is."""
    first_seen: dict[bytes, int] = {}
    # Adding zero turns −0.0 into 0.0.
    original = [first_seen.setdefault((row + 0.0).tobytes(), i) for i, row in enumerate(Z)]
    return np.unique(original, return_inverse=True)


def _start(Z: Matrix, k: int, rng: np.random.Generator) -> Matrix:
    """Principal components keep the large-scale layout. A little noise opens any dimension that they lack."""
    solution = pca_routes.solve(Z, k, solver="eigh")
    V = solution.axes.V[:, :k]
    start = 0.001 * rng.standard_normal((len(Z), k))
    if V.size:
        start[:, : V.shape[1]] += (Z @ V - solution.to_Z.origin @ V) / np.sqrt(solution.axes.variances[0])
    return start


@declared
class NeighborMap(Reducer):
    """A subclass writes `_neighborhood`, `_ties` and `_embed`. Copies of a row are mapped as one point."""

    _: KW_ONLY
    scale: Scale = scale_option()
    random_state: int | None = option(
        0, "The seed for the starting positions and for any sampling.", at_least=0
    )

    embedding_: Matrix = result()
    n_iter_: int = result()
    n_neighbors_: int = result()
    scaling_: Scaling = result()
    rows_: Matrix = result()  # the distinct training rows, scaled
    positions_: Matrix = result()  # and their places
    cells_: Cells | None = result(None)  # for finding neighbours among many rows

    _cells = 2**23  # each block of new rows prepares the search afresh

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        rows = self._training_rows(self._read(X))
        self.scaling_ = learn_scaling(rows.X, self.scale, centre=False)
        Z = self._points(rows)
        firsts, kind = distinct_rows(Z)
        require_rows(len(firsts), 3, " that are not identical")
        if len(firsts) < len(Z):
            Z = Z[firsts]
        self.n_neighbors_ = self._neighborhood(len(Z))

        k = self.n_components_ = int(self.get_params()["n_components"])
        self.n_iter_ = int(self.get_params()["max_iter"])
        rng = np.random.default_rng(self.random_state)
        if len(Z) > MOST_ROWS_FOR_EXACT_SEARCH:
            self.cells_ = cut_into_cells(Z, self.n_neighbors_, rng)
        if self.cells_ is not None:  # list the rows cell by cell: neighbours are then close in memory too
            order = np.argsort(self.cells_.home, kind="stable")
            Z, kind = Z[order], np.argsort(order)[kind]
            self.cells_ = self.cells_._replace(visits=self.cells_.visits[order])
        index, squared = self._nearest(Z)
        self.rows_ = Z
        self.positions_ = self._embed(index, self._ties(squared), _start(Z, k, rng), rng)
        self.embedding_ = np.full((rows.n_table, k), np.nan)
        self.embedding_[rows.used] = self.positions_[kind]
        return self

    def fit_transform(self, X: Any, y: Any = None, **fit_options: Any) -> Any:
        """Fit the model, and return `embedding_`."""
        return self._output(self.fit(X, y, **fit_options).embedding_.copy(), X)

    def _neighborhood(self, n: int) -> int:
        """How many neighbours each of n distinct rows gets, with a note if that is fewer than was asked."""
        raise NotImplementedError

    def _ties(self, squared_distance: Matrix) -> Matrix:
        raise NotImplementedError

    def _embed(self, index: Matrix, ties: Matrix, start: Matrix, rng: np.random.Generator) -> Matrix:
        raise NotImplementedError

    def _measures(self) -> dict[str, float]:
        raise NotImplementedError

    def _points(self, rows: Rows) -> Matrix:
        """The rows, as points whose Euclidean distances are the ones that count."""
        return self.scaling_.apply(rows.X)

    def _nearest(self, rows: Matrix, new: Matrix | None = None) -> Neighbors:
        if self.cells_ is None:
            return nearest(rows, self.n_neighbors_, new)
        return nearest_by_cells(self.cells_, rows, self.n_neighbors_, new)

    def _encode(self, rows: Rows) -> Matrix:
        Z = self._points(rows)
        index, squared = self._nearest(self.rows_, Z)
        Y = place(self.positions_[index], self._ties(squared))
        for nearby in index.T[:3]:  # a row that was in the fit goes back to its own place
            is_copy = (self.rows_[nearby] == Z).all(axis=1)
            Y[is_copy] = self.positions_[nearby[is_copy]]
        return Y

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        lines = [MISREADING]
        if copies := self.n_rows_ - len(self.rows_):
            lines.append(
                f"Identical rows share one point on the map. The table has {counted(copies, 'duplicate row')}."
            )
        return lines, {"Fit": values_table(self._measures())}
