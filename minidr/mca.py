"""The MCA estimator. The mathematics is in maths/mca.py."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from .base.answers import add_up, check_answers
from .base.checks import require_at_most
from .base.linear.batches import Batched
from .base.linear.tally import Tally, add_tallies
from .base.options import estimator, option, result
from .base.protocols import AxisSet
from .base.reducer import Categorical, Decoder, missing_option
from .base.rows import Category, Rows, questions
from .base.statistics.description import Description, category_columns, relate
from .base.statistics.known_values import known_covariance
from .maths import ca, mca
from .maths.analysis.association import chance_variances, v_test
from .maths.ca import ColumnMap
from .maths.large.burt import burt_in_blocks
from .maths.notation import Matrix, Vector, ratio
from .maths.numerics.spectrum import signs
from .maths.space import Space
from .tables.categories import level_name, level_of
from .tables.cells import is_categorical, listed
from .tables.columns import Columns, Table
from .tables.guess.labels import MOST_LEVELS, is_measurement

ORDINARY_CELLS = 20_000  # in the indicator matrix. Beyond this, the Burt table is far quicker
MAX_SVD_CELLS = 20_000_000


@estimator
class MCA(Batched, Categorical, Decoder):
    """Multiple correspondence analysis: a map of categorical columns, on which answers that go together are close.

    Results, for J categories, Q columns and k components:
        categories_: J pairs (column, value), without the excluded ones. A missing answer's value is None.
        category_coordinates_, contributions_, cos2_, v_test_ (J, k); eta2_ (Q, k).
        eigenvalues_: all of them, uncorrected. explained_variance_, explained_variance_ratio_ (k,).
        supplementary_: a Description on the categories' scale, or None. Measurements get correlations.

    >>> from minidr import datasets
    >>> mca = MCA(2, correction="greenacre").fit(datasets.load("tea").data)
    >>> mca.explained_variance_ratio_.round(3).tolist()
    [0.408, 0.206]
    """

    n_components: int | None = option(2, "How many axes, or None for all.", above=0)
    _: KW_ONLY
    solver: Literal["auto", "svd", "eigh"] = option(
        "auto",
        '"svd" factors the indicator matrix. "eigh" gets the same from the Burt table, as "auto" does for many rows.',
    )
    exclude: Sequence[Any] | None = option(None, "(column, value) pairs that should not affect the axes.")
    correction: Literal["benzecri", "greenacre"] | None = option(
        None, "Correct the percentages of variance, which plain MCA understates."
    )
    missing: Literal["error", "drop", "impute", "pairwise", "category"] = missing_option(
        "pairwise", "category"
    )  # type: ignore[assignment]
    frequency_weights: bool = option(
        False,
        "Take weights as counts of identical rows, which makes v-tests stronger. Otherwise only their ratios matter.",
    )

    categories_: list[Category] = result()
    category_coordinates_: Matrix = result()
    cos2_: Matrix = result()
    v_test_: Matrix = result()
    eta2_: Matrix = result()
    map_: ColumnMap = result()  # with the excluded categories, as is the next
    answer_scores_: Matrix = result()
    counts_: Vector = result()
    digest_: Tally | None = result(None)

    def learn(self, rows: Rows) -> None:
        """Find the axes of rows that have been checked, and keep the results."""
        J, active = len(rows.categories), self._active(rows.categories)
        if rows.has_gaps:
            B = _burt_of_known_answers(rows)
            found = mca.by_burt(B, active)
        elif self._takes_svd(rows.n, J):
            Z = mca.indicator(rows.codes, J)
            found = mca.by_svd(Z, rows.w) if active.all() else mca.excluding(Z, rows.w, active)
            B = mca.burt_table(Z, rows.w)
        else:
            B = burt_in_blocks(rows.codes, rows.w, J)
            found = mca.by_burt(B, active)

        tally = self._tally(rows, B)
        self._keep(found, tally)
        if rows.has_gaps:
            self.counts_ = rows.totals(rows.w if self.frequency_weights else rows.w / rows.w.mean())
        # With more categories than rows, the Burt table would be larger than the data.
        self.digest_ = tally if max(rows.n, 500) >= J else None

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows, with new categories or not. The result is that of one `fit` on all rows so far."""
        return self._add_batch(X, sample_weight)

    @cached_property
    def space_(self) -> Space:
        (inertias, G, c), active = self.map_, self._active(self.all_categories_)
        V = (active * np.sqrt(c))[:, None] * G / np.sqrt(inertias)
        Q = len(self.columns_)
        return Space(Q * c, active / (Q * np.sqrt(c)), V, inertias, self.eigenvalues_.sum())

    def spectrum(self) -> Vector:
        """The inertias of all the axes, kept or not, after any correction."""
        if self.options_.correction is None:
            return self.eigenvalues_
        return mca.adjusted_inertias(self.eigenvalues_, len(self.columns_))

    def _categorical(self, table: Columns) -> list[str]:
        return self.columns_

    def _checked_rows(self, table: Columns, sample_weight: Any) -> Rows:
        rows = self._training_rows(table, sample_weight)
        # In a table of counts, no row need repeat.
        repeating = [] if self.frequency_weights else self.columns_
        declared = [name for name in repeating if is_categorical(table[name])]
        self.notes_ += check_answers(rows, repeating, declared)
        if absent := [pair for pair in self._excluded() if pair not in rows.categories]:
            raise ValueError(
                f"exclude names {listed(absent)}, which is not a (column, value) in the active columns."
            )
        J, Q = len(rows.categories), len(self.columns_)
        if J > Q:
            require_at_most(self.n_components, J - Q, f"these {J} categories can give")
        return rows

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

    def _score(self, rows: Rows) -> Matrix:
        return add_up(rows.codes, self.answer_scores_)

    def _decode(self, Y: Matrix) -> Matrix:
        return ca.reconstruct(Y, self.map_)

    def _relate(self, rows: Rows, extra: dict[str, Any], weights: Vector, table: Columns) -> Description:
        Y = rows.each(self._encode, self.n_components_)
        coded = [name for name, column in extra.items() if not is_measurement(column)]
        means = relate(Y, extra, weights, self._output_names(), coded, self.frequency_weights)
        # The transition formula.
        return means._replace(coordinates=means.coordinates / np.sqrt(self.map_.inertias))

    def _digest_of(self, rows: Rows, table: Columns) -> Tally:
        measured = []
        if self.digest_ is None and not self.frequency_weights:
            # In a batch, answers may not repeat yet. But too many different numbers will not become fewer.
            sizes = Counter(name for name, level in rows.categories if isinstance(level, int | float))
            measured = [
                name for name in sizes if sizes[name] > MOST_LEVELS and not is_categorical(table[name])
            ]
        check_answers(rows, measured)
        return self._tally(rows, burt_in_blocks(rows.codes, rows.w, len(rows.categories)))

    def _tally(self, rows: Rows, B: Matrix) -> Tally:
        are_counts = self.frequency_weights or rows.weights is None
        squares = B.diagonal() if are_counts else rows.totals(rows.w**2)
        if rows.has_gaps:  # each answer that was given stands for more rows, so it weighs more
            stands_for = rows.shares() * rows.w.sum() / rows.totals(rows.w)
            squares = stands_for**2 * rows.totals(rows.w if are_counts else rows.w**2)
        return Tally(rows.categories, B, rows.n, squares, rows.orders)

    def _excluded(self) -> list[Category]:
        exclude = self.options_.exclude
        pairs = [] if exclude is None else list(exclude)
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise ValueError(f"exclude must be a list of (column, value) pairs, not {exclude!r}.")
        prefix = "" if self.has_names_ else "x"
        return [
            (name if isinstance(name, str) else f"{prefix}{name}", level_of(value)) for name, value in pairs
        ]

    def _active(self, categories: Sequence[Category]) -> Vector:
        excluded = set(self._excluded())
        return np.array([category not in excluded for category in categories])

    def _add_digests(self, a: Tally, b: Tally) -> Tally:
        return add_tallies(a, b, self.columns_)

    def _fit_digest(self, digest: Tally) -> None:
        found = mca.by_burt(digest.B, self._active(digest.categories))
        if len(found.inertias):
            self._keep(found, digest)

    def _keep(self, found: ColumnMap, tally: Tally) -> None:
        categories, Q = tally.categories, len(self.columns_)
        active, question = self._active(categories), questions(categories)
        k = self._count(self.n_components, len(found.inertias))
        G = found.G[:, :k] * signs(found.G[active, :k])
        kept = self.map_ = ColumnMap(found.inertias[:k], G, found.c)
        self.n_rows_, self.all_categories_ = tally.n, categories
        self.answer_scores_ = mca.scores_excluding(kept, active, question)
        self.categories_ = [category for category, is_active in zip(categories, active) if is_active]
        self.category_coordinates_ = G[active]
        self.contributions_ = ca.contributions(kept)[active]
        self.cos2_ = mca.squared_cosines(kept, Q)[active]
        self.eta2_ = mca.correlation_ratios(kept, active, question)
        squares = tally.squares / (np.trace(tally.B) / Q) ** 2  # as if the weights summed to 1
        chance = chance_variances(Q * found.c, squares, mca.sum_by_question(squares, question)[question])
        self.v_test_ = v_test(G, chance)[active]

        self.counts_ = tally.B.diagonal() if self.frequency_weights else Q * found.c * tally.n
        self.eigenvalues_ = found.inertias
        if self.correction is not None and Q < 2:
            raise ValueError("A correction needs at least two active columns. Pass correction=None.")
        variances = self.spectrum()
        total = (
            mca.adjusted_total(found, active, question) if self.correction == "greenacre" else variances.sum()
        )
        self.explained_variance_, self.explained_variance_ratio_ = variances[:k], ratio(variances[:k], total)

    def axis_set(self) -> AxisSet:
        """The axes, as `bootstrap` compares them."""
        G = self.category_coordinates_
        unit_axes = np.sign(G) * np.sqrt(self.contributions_)
        return AxisSet(
            self.explained_variance_, self.explained_variance_ratio_, [], self.categories_, G, unit_axes
        )

    def _counts(self) -> Vector:
        """How many rows gave each active answer. With weights, those average 1 unless they are counts themselves."""
        counts = self.counts_[self._active(self.all_categories_)]
        return counts.round().astype(int) if np.allclose(counts, counts.round()) else counts

    def _own_summary(self) -> tuple[list[str], dict[str, Table]]:
        categories = category_columns(self.categories_)
        paper = categories | {"count": self._counts()}
        measures = {"": self.category_coordinates_, "contribution ": self.contributions_, "cos2 ": self.cos2_}
        for measure, values in measures.items():
            paper |= {measure + name: column for name, column in self._by_component(values).items()}
        corrected = {
            None: "",
            "benzecri": ", after Benzécri's correction",
            "greenacre": ", after Greenacre's correction",
        }
        lines = [
            f"{len(self.categories_)} categories. The axes kept hold "
            f"{self.explained_variance_ratio_.sum():.1%} of the inertia{corrected[self.options_.correction]}."
        ]
        if excluded := self._excluded():
            lines.append(
                f"Excluded: {', '.join(f'{name} = {level_name(level)}' for name, level in excluded)}."
            )
        return lines, {
            "Coordinates": self._by_component(self.category_coordinates_, **categories),
            "Contributions": self._by_component(self.contributions_, **categories),
            "Categories": paper,
            "Eta squared": self._by_component(self.eta2_, column=self.columns_),
        }


def _burt_of_known_answers(rows: Rows) -> Matrix:
    """The Burt table that the indicators' pairwise covariances stand for: B / Σw = covariance + share · share."""
    shares = rows.shares()
    root = np.sqrt(shares)
    C = known_covariance(rows, shares, 1 / root) * np.outer(root, root)
    return (C + np.outer(shares, shares)) * rows.w.sum()
