"""The FAMD estimator. The mathematics is in maths/famd.py."""

from dataclasses import KW_ONLY
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..base.answers import add_up
from ..base.checks import require_at_most
from ..base.linear import pca_routes
from ..base.linear.base import Linear
from ..base.options import estimator, option, result
from ..base.protocols import AxisSet
from ..base.reducer import Decoder, Mixed, missing_option
from ..base.rows import Category, Rows
from ..base.statistics.description import category_columns
from ..base.statistics.known_values import known_covariance, mixed_coding
from ..maths import famd, pca
from ..maths.large.blocks import rows_on_demand
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.scaling import Scaling
from ..maths.space import Space
from ..tables.columns import Columns, Table

MAX_WORK = 5e11  # rows × columns of Z × the smaller of the two


@estimator
class FAMD(Linear, Mixed, Decoder):
    """Factor analysis of mixed data: one map of numeric and categorical columns, in which each has the same weight.

    Text, truth values and declared categories are categorical. Numbers are standardised.

    Results, for p columns, J categories and k components, on FactoMineR's scale:
        associations_ (p, k): r² for a number, and η² for a categorical column. contributions_ (p, k).
        loadings_: the correlations with the axes of each of numeric_columns_.
        categories_: J pairs (column, value). category_coordinates_ (J, k): the mean score of each one's rows.
        category_contributions_, category_cos2_ (J, k): as in FactoMineR's quali.var.
        eigenvalues_: all of them. explained_variance_, explained_variance_ratio_ (k,).
        supplementary_: a Description, or None.

    >>> from minidr import datasets
    >>> athletes = datasets.load("athletes")
    >>> FAMD(2).fit(athletes.data | athletes.labels).explained_variance_.round(3).tolist()
    [6.174, 3.215]
    """

    n_components: int | None = option(2, "How many axes, or None for all.", above=0)
    _: KW_ONLY
    missing: Literal["error", "drop", "impute", "pairwise", "category"] = missing_option(
        "pairwise", "category"
    )  # type: ignore[assignment]

    associations_: Matrix = result()
    loadings_: Matrix = result()
    categories_: list[Category] = result()
    category_coordinates_: Matrix = result()
    category_cos2_: Matrix | None = result(None)
    scaling_: Scaling = result()  # of the numeric columns; a constant one has an infinite unit
    shares_: Vector = result()  # of the categories
    axes_: Matrix = result()  # V, with a row for each numeric column and then for each category

    def learn(self, rows: Rows) -> None:
        """Find the axes of rows that have been checked, and keep the results."""
        (centre, unit), p = mixed_coding(rows), len(rows.numeric)
        self.scaling_, self.shares_ = Scaling(centre[:p], unit[:p]), centre[p:]
        self.categories_ = rows.categories

        def rescaled(i: Any) -> Matrix:
            return famd.rescaled(self.scaling_.apply(rows.numbers[i]), rows.codes[i], self.shares_)

        if rows.has_gaps:
            C = known_covariance(rows, centre, 1 / unit)
            variances, V = pca_routes.from_covariance(C, Scaling(centre, unit)).axes
        else:
            Z = rows_on_demand(rescaled, (rows.n, rows.width), np.dtype(float))
            variances, V = pca_routes.solve(Z, None, solver="eigh", weights=rows.weights).axes
            variances = variances * (rows.n - 1) / rows.n
        self._keep(variances, V)

    @property
    def category_contributions_(self) -> Matrix:
        return self.axes_[len(self.loadings_) :] ** 2

    @cached_property
    def space_(self) -> Space:
        (mean, sd), variances = self.scaling_, self.explained_variance_
        centre, metric = np.append(mean, self.shares_), 1 / np.append(sd, np.sqrt(self.shares_))
        return Space(centre, metric, self.axes_, variances, variances[0] / self.explained_variance_ratio_[0])

    def score_correlations(self) -> Matrix:
        """The correlation of each numeric column with each score: its loadings."""
        return self.loadings_

    def _checked_rows(self, table: Columns, sample_weight: Any) -> Rows:
        rows = self._training_rows(table, sample_weight)
        n, width = rows.n, rows.width
        most = width - len(rows.categorical)  # a column's categories sum to 1
        require_at_most(self.n_components if most else None, most, "the columns can give")
        if n * width * min(n, width) > MAX_WORK:
            raise ValueError(
                f"{n:,} rows of {width:,} numbers and categories are too many for FAMD. Fit it on a sample and"
                " transform the rest, or group the categories."
            )
        return rows

    def _score(self, rows: Rows) -> Matrix:
        p = len(rows.numeric)
        of_answers = add_up(rows.codes, famd.answer_scores(self.axes_[p:], self.shares_))
        return self.scaling_.apply(rows.numbers) @ self.axes_[:p] + of_answers

    def _decode(self, Y: Matrix) -> Matrix:
        return self.space_.rebuild(Y)

    def _keep(self, eigenvalues: Vector, V: Matrix) -> None:
        k, p = self._count(self.n_components, len(eigenvalues)), len(self.scaling_.unit)
        self.eigenvalues_, self.axes_ = eigenvalues, V[:, :k].copy()
        self.explained_variance_ = eigenvalues[:k]
        self.explained_variance_ratio_ = eigenvalues[:k] / eigenvalues.sum()
        L = pca.loadings(eigenvalues[:k], self.axes_)
        G = famd.category_coordinates(V[p:], eigenvalues, self.shares_)
        self.loadings_, self.category_coordinates_ = L[:p], G[:, :k].copy()
        self.category_cos2_ = ratio(G[:, :k] ** 2, (G**2).sum(axis=1, keepdims=True))
        place = {name: j for j, name in enumerate(self.columns_)}
        self.associations_ = famd.associations(L, np.array([place[name] for name in self.owners_]))
        self.contributions_ = self.associations_ / eigenvalues[:k]

    def axis_set(self) -> AxisSet:
        """The axes, as `bootstrap` compares them."""
        values = np.vstack([self.loadings_, self.category_coordinates_])
        variances, shares = self.explained_variance_, self.explained_variance_ratio_
        return AxisSet(variances, shares, self.numeric_columns_, self.categories_, values, self.axes_)

    def _own_summary(self) -> tuple[list[str], dict[str, Table]]:
        p = len(self.numeric_columns_)
        line = (
            f"Numeric columns: {p}. Categorical columns: {len(self.columns_) - p}. The axes kept hold"
            f" {self.explained_variance_ratio_.sum():.1%} of the variance."
        )
        tables = {"Associations": self._by_component(self.associations_, column=self.columns_)}
        if self.numeric_columns_:
            tables["Loadings"] = self._by_component(self.loadings_, column=self.numeric_columns_)
        if self.categories_:
            tables["Coordinates"] = self._by_component(
                self.category_coordinates_, **category_columns(self.categories_)
            )
        return [line], tables
