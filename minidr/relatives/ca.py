"""The CA estimator. The mathematics is in maths/ca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ..base.coding import read_new, read_training
from ..base.estimator import Estimator
from ..base.gaps import columns_where
from ..base.geometry import Geometry
from ..base.linear.summaries import linear_tables
from ..base.linear.supplementary import active_columns, supplementary_columns
from ..base.options import estimator, missing_option, option, result
from ..base.rows import Rows
from ..base.scikit_learn import require_fit
from ..base.statistics.description import Description, relate
from ..base.summary import Summary, by_component
from ..maths import ca
from ..maths.ca import ColumnMap
from ..maths.large import sparse
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.spectrum import signs
from ..maths.space import Space
from ..tables.categories import level_name, level_of
from ..tables.cells import is_numeric, is_sparse, listed, to_array, to_numbers
from ..tables.columns import Columns
from ..tables.guess.totals import ends_in_sum, names_a_total


@estimator
class CA(Estimator):
    """Correspondence analysis: a map of the rows and columns of a table of counts.

    Rows are named by a first column of text, or else by a pandas index.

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
    missing: Literal["error", "drop", "impute"] = missing_option()
    supplementary: Sequence[Any] | str | None = option(
        None,
        "Further columns of counts, or groups of rows, which are placed on the map but not used in the fit.",
    )

    row_names_: list[str] = result()
    row_coordinates_: Matrix = result()
    cos2_: Matrix = result()
    chi2_: float = result()
    eigenvalues_: Vector = result()
    explained_variance_ratio_: Vector = result()
    supplementary_: Description | None = result(None)
    _map: ColumnMap = result()

    _input_tags = {"positive_only": True, "sparse": True}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. A row's weight is its total."""
        with self._new_fit():
            table = Columns(X)
            columns, names = _without_row_names(table, active_columns(table, self.supplementary))
            self.coding_, rows = read_training(self, table, None, columns, takes_sparse=True)
            self.n_rows_, self.row_names_ = rows.n, np.array(names, object)[rows.used].tolist()
            self._check(rows)

            if is_sparse(rows.numbers):
                found, squared_distances = sparse.by_ca(rows.numbers, self.n_components)
            else:
                found = ca.by_svd(rows.X.astype(float))
                squared_distances = (found.G**2).sum(axis=1)  # the columns', from the origin

            k, inertia = self._count(self.n_components, len(found.inertias)), found.c @ squared_distances
            G = found.G[:, :k] * signs(found.G[:, :k])
            self._map = ColumnMap(found.inertias[:k].copy(), G, found.c)
            self.eigenvalues_, self.explained_variance_ratio_ = found.inertias, found.inertias[:k] / inertia
            self.cos2_, self.chi2_ = (
                ratio(G**2, squared_distances[:, None]),
                float(_totals(rows).sum() * inertia),
            )
            self.row_coordinates_ = self._coordinates(rows)

            if extra := supplementary_columns(self, table):
                self.supplementary_ = self._relate(rows, extra)
            self._sample = rows.sample()
        return self

    def transform(self, X: Any) -> Any:
        """The coordinates of the rows, (n, k). Named columns are matched by name, and others by position."""
        return self._output(read_new(self, X).each(self._coordinates, self.n_components_), X)

    @property
    def column_coordinates_(self) -> Matrix:
        return self._map.G.copy()

    @property
    def contributions_(self) -> Matrix:
        return ca.contributions(self._map)

    @property
    def explained_variance_(self) -> Vector:
        return self._map.inertias.copy()

    def spectrum(self) -> Vector:
        """The variances of all the axes that were found, kept or not, before any rotation."""
        return self.eigenvalues_.copy()

    @property
    def space_(self) -> Space:
        inertias, G, c = self._map
        V, total = G * np.sqrt(c[:, None] / inertias), inertias[0] / self.explained_variance_ratio_[0]
        return Space(c, ratio(np.ones_like(c), np.sqrt(c)), V, inertias, total)

    @property
    def geometry_(self) -> Geometry:
        space, total_count = self.space_, self.chi2_ / self.space_.total

        def place(rows: Rows) -> tuple[Matrix, Matrix]:
            """An empty row has no profile, and is left at the origin."""
            _refuse_negative(rows)
            N = rows.coded()
            totals = N.sum(axis=1, keepdims=True)
            return space.place(np.where(totals > 0, ratio(N, totals), space.centre))

        turn = np.eye(self.n_components_)
        return Geometry(space, place, lambda rows: _totals(rows) / total_count, turn, has_measurements=False)

    def _coordinates(self, rows: Rows) -> Matrix:
        _refuse_negative(rows)
        if not is_sparse(rows.numbers):
            return ca.row_coordinates(rows.X.astype(float), self._map)
        inertias, G, c = self._map
        return sparse.scores(sparse.profiles(rows.numbers)[0], c, G / np.sqrt(inertias))

    def _check(self, rows: Rows) -> None:
        _refuse_negative(rows)
        N, totals, p = rows.X, _totals(rows), len(self.columns_)
        if p < 2 or not totals.any():
            raise ValueError(
                f"CA needs counts in at least two columns, but they total {totals.sum():g} (n_features={p})."
            )
        # One margin can be a sum by chance. It is refused if it is called a total, or if both are sums.
        sums = [not is_sparse(N) and ends_in_sum(M) for M in (N, N.T)]
        for margin, name, is_sum in zip(("row", "column"), (self.row_names_[-1], self.columns_[-1]), sums):
            if is_sum and (all(sums) or names_a_total(name) or name == "All"):
                raise ValueError(f"The last {margin} is the sum of the others. Leave out totals.")
        is_empty = np.append(np.ones(rows.n) @ N, totals) == 0
        if empty := columns_where(is_empty, self.columns_ + self.row_names_):
            self.notes_.append(f"There are no counts for {listed(empty)}, which are left at the origin.")

    def _relate(self, rows: Rows, extra: dict[str, Any]) -> Description:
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
        G = ca.row_coordinates(M, ColumnMap(self._map.inertias, F, totals / totals.sum()))
        v_test = G * np.sqrt(M.sum(axis=1, keepdims=True))  # by chance, G has variance 1 / the column's total
        rest = {name: extra[name] for name in extra if name not in counts}
        others = relate(F, rest, totals, list(self.get_feature_names_out()))
        return others._replace(
            categories=[*((name, name) for name in counts), *others.categories],
            coordinates=np.vstack([G, others.coordinates]),
            v_test=np.vstack([v_test, others.v_test]),
        )

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        line = f"Chi-square is {self.chi2_:,.2f}, and the total inertia {self.space_.total:.4f}."
        tables = {
            "Rows": by_component(self, self.row_coordinates_, row=self.row_names_),
            "Columns": by_component(self, self.column_coordinates_, column=self.columns_),
        }
        return self._summary([line], linear_tables(self, tables))


def _totals(rows: Rows) -> Vector:
    return rows.X @ np.ones(len(rows.numeric))


def _without_row_names(table: Columns, columns: list[str]) -> tuple[list[str], list[str]]:
    """The columns of counts, and the rows' names."""
    if table.is_named and len(columns) > 1:
        first = to_array(table[columns[0]])
        if any(isinstance(cell, str) for cell in first):
            return columns[1:], [level_name(level_of(name)) for name in first]
    return columns, table.row_names() or [str(i + 1) for i in range(table.n_rows)]


def _refuse_negative(rows: Rows) -> None:
    if negative := columns_where(np.ones(rows.n) @ (rows.X < 0), rows.numeric):
        raise ValueError(
            f"Negative values in data, in {listed(negative)}. CA needs counts; for measurements, use PCA."
        )
