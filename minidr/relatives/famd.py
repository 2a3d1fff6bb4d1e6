"""The FAMD estimator. The mathematics is in maths/famd.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ..base.answers import add_up
from ..base.coding import read_mixed, read_new, read_scores
from ..base.estimator import Estimator
from ..base.filling import filled_table
from ..base.geometry import Geometry, linear_geometry, mixed_errors
from ..base.linear.summaries import linear_tables
from ..base.linear.supplementary import active_columns, relate_to_axes
from ..base.options import (
    categorical_option,
    count_option,
    estimator,
    missing_option,
    option,
    result,
    supplementary_option,
    unknown_option,
)
from ..base.rows import Category, Rows, plain_rows
from ..base.scikit_learn import require_fit
from ..base.statistics.counting import Advice, count_by_rule, count_for
from ..base.statistics.description import Description, category_columns
from ..base.statistics.incomplete_rows import mixed_scaling, rescaled_root
from ..base.summary import Summary, by_component
from ..maths import famd, pca
from ..maths.large.blocks import rows_on_demand
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.rounding import EIGH_FLOOR
from ..maths.numerics.scaling import Scaling
from ..maths.numerics.spectrum import signs
from ..maths.space import Space
from ..pca import principal_axes
from ..tables.columns import Columns

MAX_WORK = 5e11  # rows × columns of Z × the smaller of the two


@estimator
class FAMD(Estimator):
    """Factor analysis of mixed data: one map of numeric and categorical columns, in which each has the same weight.

    Text, truth values and declared categories are categorical. Numbers are standardised.

    Results, for p columns, J categories and k components, on FactoMineR's scale:
        associations_ (p, k): r² for a number, and η² for a categorical column. contributions_ (p, k).
        loadings_: the correlations with the axes of each of numeric_columns_.
        categories_: J pairs (column, value). category_coordinates_ (J, k): the mean score of each one's rows.
        category_contributions_, category_cos2_ (J, k): as in FactoMineR's quali.var.
        eigenvalues_: all of them. explained_variance_, explained_variance_ratio_ (k,).
        supplementary_: a Description, or None.
        advice_: the numbers behind parallel analysis, or None.

    >>> from minidr import datasets
    >>> athletes = datasets.load("athletes")
    >>> FAMD(2).fit(athletes.data | athletes.labels).explained_variance_.round(3).tolist()
    [6.174, 3.215]
    """

    n_components: int | float | Literal["parallel"] | None = count_option()
    _: KW_ONLY
    missing: Literal["error", "drop", "impute", "em", "category"] = missing_option("em", "category")
    unknown: Literal["error", "ignore"] = unknown_option()
    categorical: Sequence[Any] | str | None = categorical_option()
    supplementary: Sequence[Any] | str | None = supplementary_option()
    random_state: int | None = option(0, "The seed for parallel analysis.", at_least=0)

    eigenvalues_: Vector = result()
    advice_: Advice | None = result(None)
    category_cos2_: Matrix | None = result(None)
    supplementary_: Description | None = result(None)
    _scaling: Scaling = result()  # of the numeric columns; a constant one has an infinite unit
    _shares: Vector = result()  # of the categories
    _axes: Matrix = result()  # V, with a row for each numeric column and then for each category

    _input_tags = {"categorical": True, "string": True}

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Each weight says how much its row counts, relative to the others."""
        with self._new_fit():
            table = Columns(X)
            self.coding_, rows = read_mixed(
                self, table, sample_weight, active_columns(table, self.supplementary)
            )
            if rows.n * rows.width * min(rows.n, rows.width) > MAX_WORK:
                raise ValueError(
                    f"{rows.n:,} rows of {rows.width:,} numbers and categories are too many for FAMD. Fit it on a"
                    " sample and transform the rest, or group the categories."
                )
            wanted = count_by_rule(self, rows) if self.n_components == "parallel" else self.n_components
            self._keep(*self._find_axes(rows), wanted)
            self.supplementary_ = relate_to_axes(self, table, rows, self.categorical)
            self._sample = rows.sample()
        return self

    def transform(self, X: Any) -> Any:
        """The scores of the rows, (n, k). Named columns are matched by name, and others by position."""
        rows = read_new(self, X)
        if rows.has_gaps:
            return self._output(self.geometry_.scores(rows), X)
        p = len(rows.numeric)
        of_answers = famd.answer_scores(self._axes[p:], self._shares)

        def scores(block: Rows) -> Matrix:
            return self._scaling.apply(block.numbers) @ self._axes[:p] + add_up(block.codes, of_answers)

        return self._output(rows.each(scores, self.n_components_), X)

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores: each number in its own units, and each likeliest answer.

        The columns are in the order of `columns_`. If any holds categories, the array holds objects.
        """
        Y = read_scores(self, Y)
        return self.coding_.rebuild(Y, self.space_.rebuild)

    def fill(self, X: Any) -> Any:
        """The `columns_` of X, with each missing value estimated from the rest of its row and the k axes.

        A missing answer gets the likeliest category. The result follows `set_output`.
        """
        return filled_table(self, X, self.geometry_.complete)

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error over its columns, in the networks' units: with no axes it would average 1."""
        return mixed_errors(read_new(self, X), self.geometry_, self.n_rows_)

    def refitted(self, rows: Rows, k: int) -> Self:
        """A copy with k axes, fitted to rows that have been read already. `bootstrap` calls it for each resample."""
        twin = self._twin(rows, k)
        twin._keep(*twin._find_axes(rows), k)
        return twin

    def _find_axes(self, rows: Rows) -> tuple[Vector, Matrix]:
        """PCA of the rescaled table Z, with variances that divide by n."""
        if rows.has_gaps:
            to_Z, root = rescaled_root(rows)
            self._keep_scaling(to_Z, rows)
            _, sigma, Vt = np.linalg.svd(root, full_matrices=False)
            V = Vt[sigma**2 > EIGH_FLOOR * sigma[0] ** 2].T
            return sigma[: V.shape[1]] ** 2, V * signs(V)
        self._keep_scaling(mixed_scaling(*rows.scaling(ddof=0), rows.shares()), rows)

        def rescaled(i: Any) -> Matrix:
            return famd.rescaled(self._scaling.apply(rows.numbers[i]), rows.codes[i], self._shares)

        Z = rows_on_demand(rescaled, (rows.n, rows.width), np.dtype(float))
        variances, V = principal_axes(plain_rows(Z, rows.weights), None, solver="eigh").axes
        return variances * (rows.n - 1) / rows.n, V

    def _keep_scaling(self, to_Z: Scaling, rows: Rows) -> None:
        (centre, unit), p = to_Z, len(rows.numeric)
        self.n_rows_, self._scaling, self._shares = rows.n, Scaling(centre[:p], unit[:p]), centre[p:]

    def _keep(self, eigenvalues: Vector, V: Matrix, wanted: Any) -> None:
        k = self._count(count_for(wanted, eigenvalues, eigenvalues.sum()), len(eigenvalues))
        self.eigenvalues_, self._axes = eigenvalues, V[:, :k].copy()
        G = famd.category_coordinates(V[len(self.numeric_columns_) :], eigenvalues, self._shares)
        self.category_cos2_ = ratio(G[:, :k] ** 2, (G**2).sum(axis=1, keepdims=True))

    # Reading the result.

    @property
    def explained_variance_(self) -> Vector:
        return self.spectrum()[: self.n_components_]

    @property
    def explained_variance_ratio_(self) -> Vector:
        return self.explained_variance_ / self.eigenvalues_.sum()

    @property
    def loadings_(self) -> Matrix:
        return pca.loadings(self.explained_variance_, self._axes[: len(self.numeric_columns_)])

    @property
    def associations_(self) -> Matrix:
        place = {name: j for j, name in enumerate(self.columns_)}
        L = pca.loadings(self.explained_variance_, self._axes)
        return famd.associations(L, np.array([place[name] for name in self.coding_.owners]))

    @property
    def contributions_(self) -> Matrix:
        return self.associations_ / self.explained_variance_

    @property
    def categories_(self) -> list[Category]:
        return list(self.coding_.categories)

    @property
    def category_coordinates_(self) -> Matrix:
        V = self._axes[len(self.numeric_columns_) :]
        return famd.category_coordinates(V, self.explained_variance_, self._shares)

    @property
    def category_contributions_(self) -> Matrix:
        return self._axes[len(self.numeric_columns_) :] ** 2

    def score_correlations(self) -> Matrix:
        """The correlation of each numeric column with each score: its loadings."""
        return self.loadings_

    def spectrum(self) -> Vector:
        """The variances of all the axes that were found, kept or not, before any rotation."""
        return self.eigenvalues_.copy()

    @property
    def space_(self) -> Space:
        mean, sd = self._scaling
        centre, metric = np.append(mean, self._shares), 1 / np.append(sd, np.sqrt(self._shares))
        return Space(centre, metric, self._axes, self.explained_variance_, self.eigenvalues_.sum())

    @property
    def geometry_(self) -> Geometry:
        space = self.space_
        return linear_geometry(space, self.n_rows_, np.sign(space.metric), self._noise)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        p = len(self.numeric_columns_)
        line = (
            f"Numeric columns: {p}. Categorical columns: {len(self.columns_) - p}. The axes kept hold"
            f" {self.explained_variance_ratio_.sum():.1%} of the variance."
        )
        tables = {"Associations": by_component(self, self.associations_, column=self.columns_)}
        if self.numeric_columns_:
            tables["Loadings"] = by_component(self, self.loadings_, column=self.numeric_columns_)
        if self.categories_:
            tables["Coordinates"] = by_component(
                self, self.category_coordinates_, **category_columns(self.categories_)
            )
        return self._summary([line], linear_tables(self, tables))
