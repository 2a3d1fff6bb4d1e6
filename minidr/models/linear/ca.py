"""The CA estimator. The mathematics is in maths/ca.py."""

from typing import Any, Self

import numpy as np

from ...maths import ca
from ...maths.ca import ColumnMap
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.spectrum import signs
from ...tables.categories import level_name, level_of
from ...tables.cells import library_of, listed, to_array
from ...tables.columns import Table
from ...tables.totals import ends_in_sum
from ..core.checks import require_at_most
from ..core.estimator import afresh
from ..core.gaps import columns_where
from ..core.numeric import NumericEstimator
from ..core.options import estimator, option, result
from ..core.summary import variance_table


@estimator
class CA(NumericEstimator):
    """Correspondence analysis: a map of the rows and columns of a table of counts.

    Rows are named by a first column of text, if there is one, or by a pandas index.

    Results, for k components:
        row_coordinates_, column_coordinates_: principal coordinates, named by row_names_ and columns_.
        contributions_, cos2_: for the columns. chi2_: the test of independence, total × inertia.
        eigenvalues_: all of them. explained_variance_, explained_variance_ratio_ (k,).

    >>> CA().fit([[5, 1, 2], [2, 6, 1], [1, 2, 7]]).eigenvalues_.round(4).tolist()
    [0.2892, 0.2234]
    """

    n_components: int | None = option(None, "How many axes, or None for all.", above=0)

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

    _input_tags = {"positive_only": True}

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        names = table.source.index if library_of(table.source) == "pandas" else range(1, table.n_rows + 1)
        first = to_array(table[table.names[0]])
        if table.is_named and len(table.names) > 2 and all(isinstance(cell, str) for cell in first):
            names, self.columns_ = first, table.names[1:]
        elif table.is_named and first.dtype.kind in "iu" and len(first) > 3 and set(np.diff(first)) == {1}:
            self.notes_.append(
                f"{table.names[0]!r} was taken as counts, but looks like labels. If so, make it text."
            )
        N, used = self._training_rows(table)
        N, p = self._counts(N), len(self.columns_)
        if p < 2 or not N.any():
            raise ValueError(
                f"CA needs counts in at least two columns, but there are {p} feature(s), with total"
                f" {N.sum():g}."
            )
        for margin, M in (("row", N), ("column", N.T)):
            if min(M.shape) > 2 and ends_in_sum(M):
                raise ValueError(f"The last {margin} is the sum of the others. Leave out totals.")
        require_at_most(self.n_components, min(N.shape) - 1, f"a {len(N)} × {p} table can give")
        self.row_names_ = np.array([level_name(level_of(name)) for name in names], object)[used].tolist()
        empty = columns_where(~N.any(axis=0), self.columns_) + columns_where(~N.any(axis=1), self.row_names_)
        if empty:
            self.notes_.append(f"There are no counts for {listed(empty)}, which are left at the origin.")

        found = ca.by_svd(N)

        k = self._count(self.n_components, len(found.inertias))
        G = found.G[:, :k] * signs(found.G[:, :k])
        self.map_ = ColumnMap(found.inertias[:k], G, found.c)
        self.column_coordinates_, self.row_coordinates_ = G, self._encode(N)
        self.contributions_ = ca.contributions(self.map_)
        self.cos2_ = ratio(G**2, (found.G**2).sum(axis=1, keepdims=True))
        self.eigenvalues_, self.chi2_ = found.inertias, float(N.sum() * found.inertias.sum())
        self.explained_variance_ = found.inertias[:k]
        self.explained_variance_ratio_ = found.inertias[:k] / found.inertias.sum()
        return self

    def spectrum(self) -> Vector:
        """The inertias of all the axes, kept or not."""
        return self.eigenvalues_

    def _counts(self, N: Matrix) -> Matrix:
        if negative := columns_where((N < 0).any(axis=0), self.columns_):
            raise ValueError(
                f"Negative values in data, in {listed(negative)}. CA needs counts; for measurements, use PCA."
            )
        return N.astype(float)

    def _encode(self, X: Matrix) -> Matrix:
        return ca.row_coordinates(self._counts(X), self.map_)

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        return [f"Chi-square is {self.chi2_:,.2f}, and the total inertia {self.eigenvalues_.sum():.4f}."], {
            "Variance": variance_table(
                self._output_names(), self.explained_variance_, self.explained_variance_ratio_
            ),
            "Rows": self._by_component(self.row_coordinates_, row=self.row_names_),
            "Columns": self._by_component(self.column_coordinates_, column=self.columns_),
        }
