"""The MCA estimator: it reads a table of answers, calls the mathematics in maths/mca.py, and keeps the results.

docs/reading-guide.md explains the names that recur here, such as Rows and Coding.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from .base.answers import add_up, check_answers, check_categories, check_first_batch, named_categories
from .base.coding import Coding, read_new, read_scores, read_training
from .base.estimator import Estimator
from .base.filling import filled_table
from .base.geometry import Geometry, linear_geometry, mixed_errors
from .base.linear import batches
from .base.linear.summaries import mca_summary
from .base.linear.supplementary import active_columns, relate_to_axes
from .base.linear.tally import Tally, add_tallies, burt_by_em, tally_of
from .base.options import (
    count_option,
    estimator,
    missing_option,
    option,
    result,
    supplementary_option,
    unknown_option,
)
from .base.rows import Category, Rows, questions
from .base.scikit_learn import require_fit
from .base.statistics.counting import Advice, count_by_rule, count_for
from .base.statistics.description import Description
from .base.summary import Summary
from .maths import ca, mca
from .maths.analysis.association import v_test
from .maths.ca import ColumnMap
from .maths.large.burt import burt_in_blocks
from .maths.notation import Matrix, Vector, ratio
from .maths.numerics.spectrum import signs
from .maths.space import Space
from .tables.cells import is_categorical, listed
from .tables.columns import Columns

ORDINARY_CELLS = 20_000  # in the indicator matrix. Beyond this, the Burt table is far quicker
MAX_SVD_CELLS = 20_000_000


@estimator
class MCA(Estimator):
    """Multiple correspondence analysis: a map of categorical columns, on which answers that go together are close.

    Results, for J categories, Q columns and k components:
        categories_: J pairs (column, value), without the excluded ones. A missing answer's value is None.
        category_coordinates_, contributions_, cos2_ (J, k); eta2_ (Q, k).
        v_test_ (J, k): each category's distance from the origin, in standard errors.
        eigenvalues_: all of them, uncorrected. explained_variance_, explained_variance_ratio_ (k,).
        supplementary_: a Description on the categories' scale, or None. Numbers get correlations.
        advice_: the numbers behind parallel analysis, or None.

    >>> from minidr import datasets
    >>> mca = MCA(2, correction="greenacre").fit(datasets.load("tea").data)
    >>> mca.explained_variance_ratio_.round(3).tolist()
    [0.408, 0.206]
    """

    n_components: int | float | Literal["parallel"] | None = count_option()
    _: KW_ONLY
    solver: Literal["auto", "svd", "eigh"] = option(
        "auto",
        '"svd" factors the indicator matrix. "eigh" gets the same from the Burt table, as "auto" does for many rows.',
    )
    exclude: Sequence[Any] | None = option(None, "(column, value) pairs that should not affect the axes.")
    correction: Literal["benzecri", "greenacre"] | None = option(
        None, "Correct the percentages of variance, which plain MCA understates."
    )
    missing: Literal["error", "drop", "impute", "em", "category"] = missing_option("em", "category")
    unknown: Literal["error", "ignore"] = unknown_option()
    supplementary: Sequence[Any] | str | None = supplementary_option()
    categorical: Sequence[Any] | str | None = option(
        None, "Supplementary columns of numbers that are codes for categories."
    )
    frequency_weights: bool = option(
        False,
        "Take weights as counts of identical rows, which makes v-tests stronger. Otherwise only their ratios matter.",
    )
    random_state: int | None = option(0, "The seed for parallel analysis.", at_least=0)

    eigenvalues_: Vector = result()
    advice_: Advice | None = result(None)
    v_test_: Matrix = result()
    supplementary_: Description | None = result(None)
    _map: ColumnMap = result()  # the k axes that were kept, with a point for every category, even if excluded
    _counts: Vector = result()  # how many rows chose each category
    _digest: Tally | None = result(None)  # the sums to which `partial_fit` adds more rows

    _input_tags = {"categorical": True, "string": True}

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Each weight says how much its row counts, relative to the others."""
        with self._new_fit():
            # Read each answer as the number of its category.
            table = Columns(X)
            columns = active_columns(table, self.supplementary)
            self.coding_, rows = read_training(self, table, sample_weight, columns, categorical=columns)
            self._check(table, rows)

            # Find the map of the categories, and keep as many axes as were asked for.
            found, tally = self._find_map(rows)
            wanted = count_by_rule(self, rows) if self.n_components == "parallel" else self.n_components
            self._keep(found, tally, wanted)
            self._counts = rows.totals(rows.w if self.frequency_weights else rows.w / rows.w.mean())

            if self.supplementary is not None:
                self.supplementary_ = self._place_supplementary(table, rows)
            self._sample = rows.sample()  # for `diagnose`
            # With more categories than rows, the Burt table would be larger than the data.
            if len(rows.categories) <= max(rows.n, 500):
                self._digest = tally
        return self

    def transform(self, X: Any) -> Any:
        """The coordinates of the rows, (n, k). Named columns are matched by name, and others by position."""
        rows = read_new(self, X)
        if rows.has_gaps:
            return self._output(self.geometry_.scores(rows), X)
        # Each answer has a score on each axis, and a row's coordinate is the sum of its answers' scores.
        # If no category is excluded, these are simply mca.answer_scores.
        scores = mca.scores_excluding(self._map, self._active(), questions(self.coding_.categories))
        return self._output(rows.each(lambda block: add_up(block.codes, scores), self.n_components_), X)

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their coordinates: an array of each likeliest answer, in the order of `columns_`."""
        F = read_scores(self, Y)
        return self.coding_.rebuild(F, lambda block: ca.reconstruct(block, self._map))

    def fill(self, X: Any) -> Any:
        """The `columns_` of X, with each missing value estimated from the rest of its row and the k axes.

        A missing answer gets the likeliest category. The result follows `set_output`.
        """
        return filled_table(self, X, self.geometry_.complete)

    # The steps of those methods.

    def _check(self, table: Columns, rows: Rows) -> None:
        """Refuse columns that cannot be answers, and excluded categories that are not there."""
        # In a table of counts, no row need repeat.
        repeating = [] if self.frequency_weights else self.columns_
        declared = [name for name in repeating if is_categorical(table[name])]
        self.notes_ += check_answers(rows, repeating, declared)
        if absent := [pair for pair in self._excluded() if pair not in rows.categories]:
            raise ValueError(
                f"exclude names {listed(absent)}, which is not a (column, value) in the active columns."
            )
        if self.n_components == "parallel" and (self.exclude is not None or self.frequency_weights):
            raise ValueError(
                'n_components="parallel" shuffles each person\'s answers, so it cannot be used with exclude or'
                " frequency_weights. Give a number, or a fraction of the variance."
            )

    def _find_map(self, rows: Rows) -> tuple[ColumnMap, Tally]:
        """The categories on every axis, by the SVD of the indicator matrix Z, or from the Burt table B = ZᵀZ."""
        J, active = len(rows.categories), self._active()
        if rows.has_gaps:
            B = burt_by_em(rows, self.frequency_weights)
            found = mca.by_burt(B, active)
        elif self._takes_svd(rows.n, J):
            Z = mca.indicator(rows.codes, J)  # (n, J)
            found = mca.by_svd(Z, rows.w) if active.all() else mca.excluding(Z, rows.w, active)
            B = mca.burt_table(Z, rows.w)  # for the v-tests, and for any later batches
        else:
            B = burt_in_blocks(rows.codes, rows.w, J)
            found = mca.by_burt(B, active)
        return found, tally_of(rows, B, self.frequency_weights)

    def _takes_svd(self, n: int, J: int) -> bool:
        """Whether to factor the indicator matrix. If that is large, the Burt table gives the same far sooner."""
        is_ordinary = n * J <= ORDINARY_CELLS or 4 * n < J  # a wide table's Burt table is the larger problem
        takes_svd = self.solver == "svd" or (self.solver == "auto" and is_ordinary)
        if takes_svd and n * J > MAX_SVD_CELLS:
            raise ValueError(
                f"The indicator matrix would have {n * J:,} cells, and the limit is {MAX_SVD_CELLS:,}. "
                'Use solver="eigh", or fewer categories.'
            )
        return takes_svd

    def _keep(self, found: ColumnMap, tally: Tally, wanted: Any) -> None:
        """Keep the axes wanted. An axis and its mirror image are the same, so `signs` chooses one of them."""
        if self.correction is not None and len(self.columns_) < 2:
            raise ValueError("A correction needs at least two active columns. Pass correction=None.")
        self.eigenvalues_, active = found.inertias, self._active()
        if not isinstance(wanted, int):
            wanted = count_for(wanted, self.spectrum(), self._total_inertia(found))
        k = self._count(wanted, available=len(found.inertias))
        G = found.G[:, :k] * signs(found.G[active, :k])  # (J, k)
        self._map = ColumnMap(found.inertias[:k].copy(), G, found.c)
        self.v_test_ = v_test(G, tally.chance_variances(found.c))[active]
        self.n_rows_ = tally.n

    def _place_supplementary(self, table: Columns, rows: Rows) -> Description | None:
        """By the transition formula, a category lies at the mean of its rows, stretched by 1/√λ."""
        means = relate_to_axes(self, table, rows, self.categorical, self.frequency_weights)
        return means and means._replace(coordinates=means.coordinates / np.sqrt(self._map.inertias))

    def _excluded(self) -> list[Category]:
        pairs = self.options_.exclude
        return [] if pairs is None else named_categories(pairs, self.coding_.has_names)

    def _active(self) -> Vector:
        """(J,): False for each excluded category."""
        excluded = set(self._excluded())
        return np.array([category not in excluded for category in self.coding_.categories])

    # Reading the map.

    @property
    def categories_(self) -> list[Category]:
        return [category for category, is_active in zip(self.coding_.categories, self._active()) if is_active]

    @property
    def category_coordinates_(self) -> Matrix:
        return self._map.G[self._active()]

    @property
    def contributions_(self) -> Matrix:
        return ca.contributions(self._map)[self._active()]

    @property
    def cos2_(self) -> Matrix:
        return mca.squared_cosines(self._map, len(self.columns_))[self._active()]

    @property
    def eta2_(self) -> Matrix:
        return mca.correlation_ratios(self._map, self._active(), questions(self.coding_.categories))

    @property
    def explained_variance_(self) -> Vector:
        return self.spectrum()[: self.n_components_]

    @property
    def explained_variance_ratio_(self) -> Vector:
        return ratio(self.explained_variance_, self._total_inertia(self._map))

    def _total_inertia(self, found: ColumnMap) -> float:
        if self.options_.correction != "greenacre":
            return self.spectrum().sum()
        every_axis = found._replace(inertias=self.eigenvalues_)
        return mca.adjusted_total(every_axis, self._active(), questions(self.coding_.categories))

    def spectrum(self) -> Vector:
        """The inertias of all the axes, kept or not, after any correction."""
        if self.options_.correction is None:
            return self.eigenvalues_.copy()
        return mca.adjusted_inertias(self.eigenvalues_, len(self.columns_))

    def summary(self) -> Summary:
        """The results, for printing. Its `tables` holds them as dicts of columns."""
        require_fit(self)
        return self._summary(*mca_summary(self, self._counts[self._active()], self._excluded()))

    # How well the axes fit rows.

    @property
    def space_(self) -> Space:
        (inertias, G, c), active, Q = self._map, self._active(), len(self.columns_)
        V = (active * np.sqrt(c))[:, None] * G / np.sqrt(inertias)
        return Space(Q * c, active / (Q * np.sqrt(c)), V, inertias, self.eigenvalues_.sum())

    @property
    def geometry_(self) -> Geometry:
        return linear_geometry(self.space_, self.n_rows_, self._active() / len(self.columns_), self._noise)

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error over its columns, in the networks' units: with no axes it would average 1."""
        return mixed_errors(read_new(self, X), self.geometry_, self.n_rows_)

    # Other ways to fit.

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows, with new categories or not. The result is that of one `fit` on all rows so far."""
        batches.require_sums(self)
        coding, table, rows = batches.read_batch(self, X, sample_weight, are_answers=True)
        if not rows.n:
            return self._add(coding, None)
        if self._digest is None and not self.frequency_weights:
            check_first_batch(rows, [name for name in coding.columns if not is_categorical(table[name])])
        check_categories(rows.categories)
        B = burt_in_blocks(rows.codes, rows.w, len(rows.categories))
        return self._add(coding, tally_of(rows, B, self.frequency_weights))

    def merge(self, other: Self) -> Self:
        """A new model, as if one `fit` had seen this model's rows and the other's. Both are left unchanged."""
        merged, tally = batches.to_merge(self, other)
        return merged._add(self.coding_, tally)

    def refitted(self, rows: Rows, k: int) -> Self:
        """A copy with k axes, fitted to rows that have been read already. `bootstrap` calls it for each resample."""
        twin = self._twin(rows, k)
        twin._keep(*twin._find_map(rows), k)
        return twin

    def _add(self, coding: Coding, tally: Tally | None) -> Self:
        """Add to the sums, and keep their results, or none if the rows do not differ yet."""
        with self._new_fit(*batches.CARRIED):
            if self.n_components == "parallel":
                raise ValueError('n_components="parallel" shuffles the rows, so it needs them all at once.')
            tally = batches.total(partial(add_tallies, columns=coding.columns), self._digest, tally)
            self.coding_, self._digest = coding._replace(categories=tally.categories if tally else []), tally
            if tally and len((found := mca.by_burt(tally.B, self._active())).inertias):
                self._keep(found, tally, self.n_components)
                self._counts = tally.counts(self.frequency_weights)
            batches.finish(self)
        return self
