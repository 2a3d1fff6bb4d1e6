"""The CA estimator. The mathematics is in maths/ca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..base.checks import require_at_most
from ..base.gaps import columns_where
from ..base.linear.base import Linear
from ..base.options import estimator, option, result
from ..base.rows import Rows
from ..base.statistics.description import Description, relate
from ..maths import ca
from ..maths.ca import ColumnMap
from ..maths.large import sparse
from ..maths.large.sparse import Sparse
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.spectrum import signs
from ..maths.space import Space
from ..tables.categories import level_name, level_of
from ..tables.cells import is_numeric, is_sparse, listed, to_array, to_numbers
from ..tables.columns import Columns, Table
from ..tables.guess.labels import names_rows
from ..tables.guess.totals import ends_in_sum, names_a_total


@estimator
class CA(Linear):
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
        None,
        "Further columns of counts, or groups of rows, which are placed on the map but not used in the fit.",
    )

    row_names_: list[str] = result()
    row_coordinates_: Matrix = result()
    column_coordinates_: Matrix = result()
    cos2_: Matrix = result()
    chi2_: float = result()
    map_: ColumnMap = result()

    _input_tags = {"positive_only": True, "sparse": True}

    def fit(self, X: Any, y: Any = None) -> Self:  # type: ignore[override]
        """Learn from the rows of X. A row's weight is its total."""
        return super().fit(X)

    def learn(self, rows: Rows) -> None:
        """Find the axes of rows that have been checked, and keep the results."""
        if is_sparse(rows.numbers):
            found, squared_distances = sparse.by_ca(rows.numbers, self.n_components)
        else:
            found = ca.by_svd(rows.X.astype(float))
            squared_distances = (found.G**2).sum(axis=1)  # the columns', from the origin

        k, inertia = self._count(self.n_components, len(found.inertias)), found.c @ squared_distances
        G = self.column_coordinates_ = found.G[:, :k] * signs(found.G[:, :k])
        self.map_ = ColumnMap(found.inertias[:k], G, found.c)
        self.contributions_ = ca.contributions(self.map_)
        self.cos2_ = ratio(G**2, squared_distances[:, None])
        self.eigenvalues_, self.chi2_ = found.inertias, float(_totals(rows).sum() * inertia)
        self.explained_variance_ = found.inertias[:k]
        self.explained_variance_ratio_ = found.inertias[:k] / inertia
        self.row_coordinates_ = self._encode(rows)

    @cached_property
    def space_(self) -> Space:
        inertias, G, c = self.map_
        V = G * np.sqrt(c[:, None] / inertias)
        return Space(
            c,
            ratio(np.ones_like(c), np.sqrt(c)),
            V,
            inertias,
            inertias[0] / self.explained_variance_ratio_[0],
        )

    def place(self, rows: Rows) -> tuple[Matrix, Matrix]:
        """The rows' profiles in `space_`. An empty row is at the origin."""
        N = rows.coded()
        totals = N.sum(axis=1, keepdims=True)
        return self.space_.place(np.where(totals > 0, ratio(N, totals), self.map_.c))

    def masses(self, rows: Rows) -> Vector:
        """Each row's total, as a share of the training table's."""
        return _totals(rows) * self.space_.total / self.chi2_

    def _usable_rows(self, *args: Any, **options: Any) -> Rows:
        """Every table, for a fit or for scores, passes through here."""
        rows = super()._usable_rows(*args, **options)
        if negative := columns_where(np.ones(rows.n) @ (rows.X < 0), self.columns_):
            raise ValueError(
                f"Negative values in data, in {listed(negative)}. CA needs counts; for measurements, use PCA."
            )
        return rows

    def _checked_rows(self, table: Columns, sample_weight: Any) -> Rows:
        names = self._take_row_names(table)
        rows = self._training_rows(table)
        self.row_names_ = np.array(names, object)[rows.used].tolist()
        N, totals, p = rows.X, _totals(rows), len(self.columns_)
        if p < 2 or not totals.any():
            raise ValueError(
                f"CA needs counts in at least two columns, but they total {totals.sum():g} (n_features={p})."
            )
        require_at_most(self.n_components, min(rows.n, p) - 1, f"a {rows.n} × {p} table can give")
        # One margin can be a sum by chance. It is refused if it is called a total, or if both are sums.
        sums = [not table.is_sparse and ends_in_sum(M) for M in (N, N.T)]
        for margin, name, is_sum in zip(("row", "column"), (self.row_names_[-1], self.columns_[-1]), sums):
            if is_sum and (all(sums) or names_a_total(name) or name == "All"):
                raise ValueError(f"The last {margin} is the sum of the others. Leave out totals.")
        is_empty = np.append(np.ones(rows.n) @ N, totals) == 0
        if empty := columns_where(is_empty, self.columns_ + self.row_names_):
            self.notes_.append(f"There are no counts for {listed(empty)}, which are left at the origin.")
        return rows

    def _take_row_names(self, table: Columns) -> list[str]:
        """The rows' names. If the first column holds them, it is taken out of those that are analysed."""
        first, index, numbers = self.columns_[0], table.row_names(), [str(i + 1) for i in range(table.n_rows)]
        may_hold_names = table.is_named and len(self.columns_) > 1
        if not (may_hold_names and names_rows(first, column := to_array(table[first]))):
            return index or numbers
        if is_numeric(column):
            if index or len(self.columns_) == 2:
                return index or numbers
            self.notes_.append(
                f"{first!r} names the rows. If it holds counts, put a column of names before it."
            )
        self.columns_ = self.columns_[1:]
        return [level_name(level_of(name)) for name in column]

    def _relate(self, rows: Rows, extra: dict[str, Any], weights: Vector, table: Columns) -> Description:
        """A column of counts sits at the average of the rows, weighted by its counts and stretched by 1/√λ.

        That is the transition formula, with rows and columns exchanged. Other columns are related to the rows.
        """
        F, totals = self.row_coordinates_, _totals(rows)
        extra = {name: to_array(column)[rows.used] for name, column in extra.items()}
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

    def _score(self, rows: Rows) -> Matrix:
        return ca.row_coordinates(rows.X.astype(float), self.map_)

    def _as_sparse(self, rows: Rows) -> Sparse:
        return sparse.profiles(rows.numbers)[0]

    def _own_summary(self) -> tuple[list[str], dict[str, Table]]:
        return [f"Chi-square is {self.chi2_:,.2f}, and the total inertia {self.space_.total:.4f}."], {
            "Rows": self._by_component(self.row_coordinates_, row=self.row_names_),
            "Columns": self._by_component(self.column_coordinates_, column=self.columns_),
        }


def _totals(rows: Rows) -> Vector:
    return rows.X @ np.ones(len(rows.numeric))
