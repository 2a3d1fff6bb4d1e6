"""The FAMD estimator. The mathematics is in maths/famd.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...maths import famd, mca, pca
from ...maths.analysis.diagnostics import Limits
from ...maths.large.blocks import rows_on_demand
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scaling, is_constant
from ...maths.numerics.spectrum import Axes
from ...tables.categories import Level
from ...tables.cells import counted
from ...tables.columns import Columns, Table
from ..analysis.description import Description, category_columns, relate, supplementary_tables
from ..analysis.diagnostics import Geometry, residuals_from, sample_rows
from ..analysis.resampling import AxisSet
from ..core.checks import require_at_most, require_rows
from ..core.estimator import Estimator, afresh
from ..core.gaps import require_values, take_census
from ..core.options import estimator, option, result
from ..core.summary import variance_table
from ..core.weights import read_weights, require_some_weight
from . import answers, pca_routes
from .answers import Category
from .mixed_rows import MixedRows, numeric_among, read_mixed

MAX_WORK = 5e11  # rows × columns of Z × the smaller of the two


@estimator
class FAMD(Estimator):
    """Factor analysis of mixed data: one map of numeric and categorical columns, in which each has an equal say.

    Text, truth values and declared categories are categorical. Numbers are standardised.

    Results, for p columns, J categories and k components, on FactoMineR's scale:
        associations_ (p, k): r² for a number, and η² for a categorical column. contributions_ (p, k).
        loadings_: the correlations with the axes of each of numeric_columns_.
        categories_: J pairs (column, value). category_coordinates_ (J, k): the mean score of each one's rows.
        eigenvalues_: all that the solver found. explained_variance_, explained_variance_ratio_ (k,).
        supplementary_: a Description, or None.

    >>> from minidr import datasets
    >>> athletes = datasets.load("athletes")
    >>> FAMD(2).fit(athletes.data | athletes.labels).explained_variance_.round(3).tolist()
    [6.174, 3.215]
    """

    n_components: int | None = option(2, "How many axes, or None for all.", above=0)
    _: KW_ONLY
    categorical: Sequence[Any] | str | None = option(
        None, "Columns of numbers that are codes for categories."
    )
    supplementary: Sequence[Any] | str | None = option(
        None, "Columns to relate to the axes without shaping them."
    )
    missing: Literal["error", "drop", "impute", "category"] = option(
        "error",
        'What to do about empty cells. "drop" fits on the complete rows and gives the others NaN scores; "impute" '
        'fills in the mean or the commonest answer; "category" fills in means, and treats other gaps as an answer.',
    )
    unknown: Literal["error", "ignore"] = answers.unknown_option()

    eigenvalues_: Vector = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    associations_: Matrix = result()
    contributions_: Matrix = result()
    numeric_columns_: list[str] = result()
    loadings_: Matrix = result()
    categories_: list[Category] = result()
    category_coordinates_: Matrix = result()
    scaling_: Scaling = result()  # of the numeric columns; a constant one has an infinite unit
    shares_: Vector = result()  # of the categories
    axes_: Matrix = result()  # V, with a row for each numeric column and then for each category
    limits_: Limits | None = result(None)
    fill_values_: dict[str, Level] | None = result(None)  # the commonest answers, for missing="impute"
    supplementary_: Description | None = result(None)

    _input_tags = {"categorical": True, "string": True}

    @afresh
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Weights say how much each row counts beside the others."""
        table = self._read(X)
        extra = self._set_aside(table, self.supplementary)
        coded = table.resolve(self.categorical, "categorical")
        self.numeric_columns_ = numeric_among(table, self.columns_, coded)
        all_weights = read_weights(sample_weight, table)
        require_some_weight(all_weights)
        rows = read_mixed(table, self.columns_, self.numeric_columns_, self.missing)
        used = rows.used & (all_weights > 0)
        self.n_rows_ = n = int(used.sum())
        require_rows(n, 2)
        weights = all_weights[used] / all_weights[used].sum()
        numbers, codes = self._learn_columns(rows.only(used), weights)
        width = len(self.numeric_columns_) + len(self.categories_)
        self._check_size(n, width)

        Z = rows_on_demand(
            lambda i: famd.rescaled(numbers[i], codes[i], self.shares_), (n, width), np.dtype(float)
        )
        solution = pca_routes.solve(
            Z, self.n_components, solver="eigh", weights=weights if np.ptp(weights) else None
        )

        to_n = (n - 1) / n
        self._keep(
            Axes(to_n * solution.axes.variances, solution.axes.V), to_n * solution.column_variances.sum()
        )
        sample = sample_rows(n)
        self.limits_ = self._geometry_of(numbers[sample], codes[sample]).observed_limits(n)
        if extra:
            Y = self._geometry(table, all_weights > 0).Y
            self.supplementary_ = relate(Y, extra, all_weights, self._output_names(), coded)
        return self

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores, in the order of `columns_`: each number, and each likeliest answer."""
        scores, p = self._scores(Y), len(self.numeric_columns_)
        mean, unit = self.scaling_
        numbers = pca.reconstruct(scores, mean, np.where(np.isinf(unit), 0, unit)[:, None] * self.axes_[:p])
        if not self.categories_:
            return numbers
        indicators = famd.rebuilt_indicators(scores, self.axes_[p:], self.shares_)
        codes = mca.largest_by_question(indicators, answers.questions(self.categories_))
        labels = np.array([level for _, level in self.categories_], object)[codes]
        labels[np.isnan(scores).any(axis=1)] = None
        columns = dict(zip(self.numeric_columns_, numbers.T)) | dict(zip(dict(self.categories_), labels.T))
        return np.column_stack([columns[name].astype(object) for name in self.columns_])

    def spectrum(self) -> Vector:
        """The variances of all the axes that were found."""
        return self.eigenvalues_

    def score_correlations(self) -> Matrix:
        """The correlation of each numeric column with each score: its loadings."""
        return self.loadings_

    def _learn_columns(self, rows: MixedRows, weights: Vector) -> tuple[Matrix, Matrix]:
        """Learn the scaling and the shares, and return the standardised numbers and the answers' codes."""
        X, factors, _ = rows
        census = take_census(X, self.numeric_columns_, weights)
        require_values(census.in_columns == len(X), self.numeric_columns_)
        D = X - census.means
        D[np.isnan(D)] = 0  # a gap holds the mean
        sd = np.sqrt(weights @ D**2)
        self.scaling_ = Scaling(census.means, np.where(is_constant(census.means, sd), np.inf, sd))

        for name, factor in factors.items():
            answers.refuse_identifier(name, factor, is_declared=True)
        if self.missing == "impute":
            self.fill_values_ = answers.commonest_answers(factors, weights)
        self.categories_, codes = answers.number_answers(answers.filled(factors, self.fill_values_), len(X))
        self.notes_ += answers.lookalike_notes(self.categories_)
        self.shares_ = np.zeros(len(self.categories_))
        for column in codes.T:
            self.shares_ += np.bincount(column, weights, len(self.shares_))
        return D / self.scaling_.unit, codes

    def _check_size(self, n: int, width: int) -> None:
        most = width - len(dict(self.categories_))  # a column's categories sum to 1
        require_at_most(
            self.n_components if most else None, most, f"{counted(len(self.columns_), 'column')} can give"
        )
        if n * width * min(n, width) > MAX_WORK:
            raise ValueError(
                f"{n:,} rows of {width:,} numbers and categories are too many for FAMD. Fit it on a sample and"
                " transform the rest, or group the categories."
            )

    def _keep(self, axes: Axes, total: float) -> None:
        self.eigenvalues_, p = axes.variances, len(self.numeric_columns_)
        variances, V = axes.first(self._count(self.n_components, axes.V.shape[1]))
        self.axes_, L = V.copy(), pca.loadings(variances, V)
        self.explained_variance_, self.explained_variance_ratio_ = variances, variances / total
        self.loadings_ = L[:p]
        self.category_coordinates_ = famd.category_coordinates(V[p:], variances, self.shares_)
        place = {name: j for j, name in enumerate(self.columns_)}
        column = [place[name] for name in self.numeric_columns_] + [
            place[name] for name, _ in self.categories_
        ]
        self.associations_ = famd.associations(L, np.array(column))
        self.contributions_ = self.associations_ / variances

    def _transform(self, table: Columns) -> Matrix:
        return self._geometry(table).Y

    def _geometry(self, table: Columns, rows: Vector | bool = True) -> Geometry:
        X, factors, used = read_mixed(table, self.columns_, self.numeric_columns_, self.options_.missing)
        used &= rows
        codes = answers.look_up(
            answers.filled(factors, self.fill_values_), self.categories_, used, self.unknown
        )
        numbers = self.scaling_.apply(X)
        numbers[np.isnan(numbers)] = 0
        return self._geometry_of(numbers, codes).only(used)

    def _geometry_of(self, numbers: Matrix, codes: Matrix) -> Geometry:
        p = numbers.shape[1]
        distances = 1 / self.shares_ - 1  # what each answer adds to a row's squared length in Z
        sums = answers.add_up(
            codes, np.column_stack([famd.answer_scores(self.axes_[p:], self.shares_), distances])
        )
        Y = numbers @ self.axes_[:p] + sums[:, :-1]
        squared_lengths = np.einsum("ij,ij->i", numbers, numbers) + sums[:, -1]
        return Geometry(
            Y, residuals_from(squared_lengths, Y), 1 / self.n_rows_, np.diag(self.explained_variance_)
        )

    def _axis_set(self) -> AxisSet:
        values = np.vstack([self.loadings_, self.category_coordinates_])
        variances, shares = self.explained_variance_, self.explained_variance_ratio_
        return AxisSet(variances, shares, self.numeric_columns_, self.categories_, values, self.axes_)

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        names, p = self._output_names(), len(self.numeric_columns_)
        line = (
            f"Numeric columns: {p}. Categorical columns: {len(self.columns_) - p}. The axes kept hold"
            f" {self.explained_variance_ratio_.sum():.1%} of the variance."
        )
        tables = {
            "Variance": variance_table(names, self.explained_variance_, self.explained_variance_ratio_),
            "Associations": self._by_component(self.associations_, column=self.columns_),
        }
        if self.numeric_columns_:
            tables["Loadings"] = self._by_component(self.loadings_, column=self.numeric_columns_)
        if self.categories_:
            tables["Coordinates"] = self._by_component(
                self.category_coordinates_, **category_columns(self.categories_)
            )
        return [line], tables | supplementary_tables(self.supplementary_, names)
