"""The CA estimator. The mathematics is in maths/ca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from ...maths import ca
from ...maths.analysis.diagnostics import Limits
from ...maths.ca import ColumnMap
from ...maths.large.sparse import Sparse
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.spectrum import signs
from ...tables.categories import level_name, level_of
from ...tables.cells import is_numeric, listed, to_array, to_numbers
from ...tables.columns import Columns, Table
from ...tables.labels import names_rows
from ...tables.totals import ends_in_sum
from ..analysis.description import Description, relate, supplementary_tables
from ..core.checks import require_at_most
from ..core.estimator import afresh
from ..core.gaps import columns_where
from ..core.numeric import NumericEstimator
from ..core.options import estimator, option, result
from ..core.summary import variance_table
from . import geometry, sparse_routes


@estimator
class CA(NumericEstimator):
    """Correspondence analysis: a map of the rows and columns of a table of counts.

    Rows are named by a first column of text, or by a pandas index, or else by a first column of years or the like.

    Results, for k components:
        row_coordinates_, column_coordinates_: principal coordinates, named by row_names_ and columns_.
        contributions_, cos2_: for the columns. chi2_: the test of independence, total × inertia.
        eigenvalues_: all that were found. explained_variance_, explained_variance_ratio_ (k,).
        supplementary_: a Description, or None. Its `coordinates` start with those of the columns of counts.

    >>> CA().fit([[5, 1, 2], [2, 6, 1], [1, 2, 7]]).eigenvalues_.round(4).tolist()
    [0.2892, 0.2234]
    """

    n_components: int | None = option(None, "How many axes, or None for all.", above=0)
    _: KW_ONLY
    supplementary: Sequence[Any] | str | None = option(
        None, "Further columns of counts, or groups of rows, to place on the map without shaping it."
    )

    row_names_: list[str] = result()
    row_coordinates_: Matrix = result()
    column_coordinates_: Matrix = result()
    contributions_: Matrix = result()
    cos2_: Matrix = result()
    chi2_: float = result()
    eigenvalues_: Vector = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    map_: ColumnMap = result()
    supplementary_: Description | None = result(None)
    limits_: Limits | None = result(None)

    _input_tags = {"positive_only": True, "sparse": True}

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        if table.is_sparse:
            return self._fit_sparse(table)
        extra = self._set_aside(table, self.supplementary)
        names = self._take_row_names(table)
        rows, used = self._training_rows(table)
        N, self.row_names_ = self._counts(rows), np.array(names, object)[used].tolist()
        self._check_margins(N.sum(axis=1), N.sum(axis=0))
        for margin, M in (("row", N), ("column", N.T)):
            if min(M.shape) > 2 and ends_in_sum(M):
                raise ValueError(f"The last {margin} is the sum of the others. Leave out totals.")

        found = ca.by_svd(N)

        self._keep(found, (found.G**2).sum(axis=1), N.sum())
        self.row_coordinates_ = self._encode(N)
        self.limits_ = geometry.ca_limits(self, N)
        if extra:
            self.supplementary_ = self._place(
                {name: to_array(extra[name])[used] for name in extra}, N.sum(axis=1)
            )
        return self

    def _fit_sparse(self, table: Columns) -> Self:
        sparse_routes.require_plain(self.get_params())
        N, (n, p) = self._sparse_counts(table), table.source.shape
        self.row_names_ = [str(i + 1) for i in range(n)]
        self._check_margins(N @ np.ones(p), N.T @ np.ones(n))
        self._keep(*sparse_routes.solve_ca(N, self.n_components), N.sum())
        self.row_coordinates_ = sparse_routes.row_coordinates(N, self.map_)
        return self

    def _check_margins(self, row_totals: Vector, column_totals: Vector) -> None:
        n, p = len(row_totals), len(column_totals)
        if p < 2 or not row_totals.any():
            raise ValueError(
                f"CA needs counts in at least two columns, but they total {row_totals.sum():g}"
                f" (n_features={p})."
            )
        require_at_most(self.n_components, min(n, p) - 1, f"a {n} × {p} table can give")
        empty = columns_where(column_totals == 0, self.columns_) + columns_where(
            row_totals == 0, self.row_names_
        )
        if empty:
            self.notes_.append(f"There are no counts for {listed(empty)}, which are left at the origin.")

    def _keep(self, found: ColumnMap, squared_distances: Vector, grand_total: float) -> None:
        """`squared_distances` are the columns' from the origin, on all the axes."""
        k, inertia = self._count(self.n_components, len(found.inertias)), found.c @ squared_distances
        G = self.column_coordinates_ = found.G[:, :k] * signs(found.G[:, :k])
        self.map_ = ColumnMap(found.inertias[:k], G, found.c)
        self.contributions_ = ca.contributions(self.map_)
        self.cos2_ = ratio(G**2, squared_distances[:, None])
        self.eigenvalues_, self.chi2_ = found.inertias, float(grand_total * inertia)
        self.explained_variance_ = found.inertias[:k]
        self.explained_variance_ratio_ = found.inertias[:k] / inertia

    def _inertia(self) -> float:
        return float(self.explained_variance_[0] / self.explained_variance_ratio_[0])

    _geometry = geometry.of_ca

    def spectrum(self) -> Vector:
        """The inertias of all the axes, kept or not."""
        return self.eigenvalues_

    def _take_row_names(self, table: Columns) -> list[str]:
        """The rows' names. If the first column holds them, it is taken out of those that are analysed."""
        first, index = self.columns_[0], table.row_names()
        column, numbers = to_array(table[first]), [str(i + 1) for i in range(table.n_rows)]
        if not (table.is_named and len(self.columns_) > 1 and names_rows(first, column)):
            return index or numbers
        if is_numeric(column):
            if index or len(self.columns_) == 2:
                return index or numbers
            self.notes_.append(
                f"{first!r} names the rows. If it holds counts, put a column of names before it."
            )
        self.columns_ = self.columns_[1:]
        return [level_name(level_of(name)) for name in column]

    def _place(self, extra: Table, totals: Vector) -> Description:
        """A column of counts sits at the average of the rows, weighted by its counts and stretched by 1/√λ.

        That is the transition formula, with rows and columns exchanged. Other columns are related to the rows.
        """
        F = self.row_coordinates_
        numbers = {name: to_numbers(column, name) for name, column in extra.items() if is_numeric(column)}
        counts = {name: column for name, column in numbers.items() if not np.any(column < 0)}
        if unknown := [name for name, column in counts.items() if not np.isfinite(column).all()]:
            raise ValueError(f"Supplementary counts are missing in {listed(unknown)}. Fill them in.")
        M = np.array(list(counts.values()), float).reshape(len(counts), len(F)) * (totals > 0)
        G = ca.row_coordinates(M, ColumnMap(self.map_.inertias, F, totals / totals.sum()))
        v_test = G * np.sqrt(M.sum(axis=1, keepdims=True))  # by chance, G has variance 1 / the column's total
        rest = {name: extra[name] for name in extra if name not in counts}
        others = relate(F, rest, totals, self._output_names())
        return others._replace(
            categories=[*((name, name) for name in counts), *others.categories],
            coordinates=np.vstack([G, others.coordinates]),
            v_test=np.vstack([v_test, others.v_test]),
        )

    def _counts(self, N: Matrix) -> Matrix:
        self._refuse_negative(columns_where((N < 0).any(axis=0), self.columns_))
        return N.astype(float)

    def _sparse_counts(self, table: Columns) -> Sparse:
        N = sparse_routes.compressed_rows(table, self.columns_)
        self._refuse_negative([self.columns_[j] for j in np.unique(N.indices[N.data < 0])])
        return N

    def _refuse_negative(self, names: list[str]) -> None:
        if names:
            raise ValueError(
                f"Negative values in data, in {listed(names)}. CA needs counts; for measurements, use PCA."
            )

    def _transform(self, table: Columns) -> Matrix:
        if table.is_sparse:
            return sparse_routes.row_coordinates(self._sparse_counts(table), self.map_)
        return self._for_each_row(table, self._encode)

    def _encode(self, X: Matrix) -> Matrix:
        return ca.row_coordinates(self._counts(X), self.map_)

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        return [f"Chi-square is {self.chi2_:,.2f}, and the total inertia {self._inertia():.4f}."], {
            "Variance": variance_table(
                self._output_names(), self.explained_variance_, self.explained_variance_ratio_
            ),
            "Rows": self._by_component(self.row_coordinates_, row=self.row_names_),
            "Columns": self._by_component(self.column_coordinates_, column=self.columns_),
        } | supplementary_tables(self.supplementary_, self._output_names())
