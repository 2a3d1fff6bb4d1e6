"""The MCA estimator. The mathematics is in maths/mca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...maths import ca, mca
from ...maths.analysis.association import chance_variances, v_test
from ...maths.analysis.diagnostics import Limits
from ...maths.ca import ColumnMap
from ...maths.large.blocks import blocks
from ...maths.large.burt import burt_in_blocks
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.spectrum import signs
from ...tables.categories import Level, declared_order, level_name, level_of
from ...tables.cells import counted, is_categorical, listed
from ...tables.columns import Columns, Table
from ...tables.labels import is_measurement
from ..analysis.description import Description, category_columns, relate, supplementary_tables
from ..analysis.resampling import AxisSet
from ..core import batches
from ..core.checks import require_at_most, require_rows
from ..core.estimator import Estimator, afresh
from ..core.options import estimator, option, result
from ..core.summary import variance_table
from ..core.weights import read_weights, require_some_weight
from . import answers, geometry
from .answers import Answers, Category
from .tally import Tally, add_tallies

ORDINARY_CELLS = 500_000  # in the indicator matrix. Beyond this, the Burt table is far quicker
MAX_SVD_CELLS = 20_000_000


@estimator
class MCA(Estimator):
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
    supplementary: Sequence[Any] | str | None = option(
        None, "Columns to place on the map without shaping it."
    )
    exclude: Sequence[Any] | None = option(None, "(column, value) pairs that should not shape the map.")
    correction: Literal["benzecri", "greenacre"] | None = option(
        None, "Correct the percentages of variance, which plain MCA understates."
    )
    missing: Literal["error", "drop", "impute", "category"] = option(
        "error",
        'What to do about empty cells. "drop" fits on the complete rows and gives the others NaN scores; '
        '"impute" fills in the commonest answer; "category" treats them as an answer.',
    )
    unknown: Literal["error", "ignore"] = answers.unknown_option()
    frequency_weights: bool = option(
        False,
        "Take weights as counts of identical rows, which makes v-tests stronger. Otherwise they only weigh.",
    )

    categories_: list[Category] = result()
    category_coordinates_: Matrix = result()
    contributions_: Matrix = result()
    cos2_: Matrix = result()
    v_test_: Matrix = result()
    eta2_: Matrix = result()
    eigenvalues_: Vector = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    all_categories_: list[Category] = result()  # with the excluded ones, as are the next two
    map_: ColumnMap = result()
    answer_scores_: Matrix = result()
    fill_values_: dict[str, Level] | None = result(None)  # the commonest answers, for missing="impute"
    supplementary_: Description | None = result(None)
    limits_: Limits | None = result(None)
    digest_: Tally | None = result(None)

    _input_tags = {"categorical": True, "string": True}

    @afresh
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Weights say how much each row counts beside the others."""
        table = self._read(X)
        extra = self._set_aside(table, self.supplementary)
        all_weights = read_weights(sample_weight, table)
        require_some_weight(all_weights)
        read, weights = self._answers(table, all_weights, is_whole_table=True)
        self._check(read)

        found, B = self._solve(read, weights)

        tally = self._tally(table, read, weights, B)
        self._keep(found, tally)
        self.limits_ = geometry.mca_limits(self, read.codes)
        if len(B) <= max(len(weights), 500):  # a wide table's tally would be larger than the table
            self.digest_ = tally
        if extra:
            Y = self._transform(table, rows=all_weights > 0)
            coded = [name for name, column in extra.items() if not is_measurement(column)]
            means = relate(Y, extra, all_weights, self._output_names(), coded, self.frequency_weights)
            stretch = 1 / np.sqrt(self.map_.inertias)  # the transition formula
            self.supplementary_ = means._replace(coordinates=means.coordinates * stretch)
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows, with new categories or not. The result is that of one `fit` on all rows so far."""

        def tally_of(model: Self, table: Columns) -> Tally | None:
            if self.digest_ is None and not self.frequency_weights:
                answers.refuse_measurements({name: table[name] for name in model.columns_})
            read, weights = model._answers(table, read_weights(sample_weight, table))
            if not len(weights):
                return None
            return model._tally(
                table, read, weights, burt_in_blocks(read.codes, weights, len(read.categories))
            )

        return batches.add_batch(self, X, tally_of)

    merge = batches.merge
    _geometry = geometry.of_mca

    def inverse_transform(self, Y: Any) -> Matrix:
        """The likeliest answer to each question at each point, as an (n, Q) array of labels."""
        scores = self._scores(Y)
        labels = np.array([level for _, level in self.all_categories_], object)
        question = answers.questions(self.all_categories_)
        parts = (
            mca.likeliest_answers(scores[rows], self.map_, question)
            for rows in blocks(len(scores), len(labels))
        )
        likeliest = labels[np.vstack(list(parts))]
        likeliest[np.isnan(scores).any(axis=1)] = None
        return likeliest

    def spectrum(self) -> Vector:
        """The inertias of all the axes, kept or not, after any correction."""
        if self.options_.correction is None:
            return self.eigenvalues_
        return mca.adjusted_inertias(self.eigenvalues_, len(self.columns_))

    def _answers(
        self, table: Columns, weights: Vector, is_whole_table: bool = False
    ) -> tuple[Answers, Vector]:
        """The usable rows' answers, and their weights."""
        factors, used = answers.read_factors(table, self.columns_, self.missing)
        used &= weights > 0
        if not used.all():
            factors = {name: factor.rows(used) for name, factor in factors.items()}
        if is_whole_table and not self.frequency_weights:  # in a table of counts, no row need repeat
            for name, factor in factors.items():
                answers.refuse_identifier(name, factor, is_categorical(table[name]))
        if self.missing == "impute":
            self.fill_values_ = answers.commonest_answers(factors, weights[used])
        return answers.number_answers(answers.filled(factors, self.fill_values_), used.sum()), weights[used]

    def _check(self, read: Answers) -> None:
        J, Q = len(read.categories), len(self.columns_)
        require_rows(len(read.codes), 2)
        self.notes_ += answers.lookalike_notes(read.categories)
        if absent := [pair for pair in self._excluded() if pair not in read.categories]:
            raise ValueError(
                f"exclude names {listed(absent)}, which is not a (column, value) in the active columns."
            )
        if J > Q:
            require_at_most(self.n_components, J - Q, f"{J} categories in {counted(Q, 'column')} can give")

    def _solve(self, read: Answers, weights: Vector) -> tuple[ColumnMap, Matrix]:
        """The map, by the SVD of the indicator matrix unless that is large; and the Burt table."""
        n, J, active = len(weights), len(read.categories), self._active(read.categories)
        is_ordinary = n * J <= ORDINARY_CELLS or 4 * n < J  # a wide table's Burt table is the larger problem
        if self.solver == "eigh" or (self.solver == "auto" and not is_ordinary):
            B = burt_in_blocks(read.codes, weights, J)
            return mca.by_burt(B, active), B
        if n * J > MAX_SVD_CELLS:
            raise ValueError(
                f"The indicator matrix would have {n * J:,} cells, and the limit is {MAX_SVD_CELLS:,}. "
                'Use solver="eigh", or fewer categories.'
            )
        Z = mca.indicator(read.codes, J)
        found = mca.by_svd(Z, weights) if active.all() else mca.excluding(Z, weights, active)
        return found, mca.burt_table(Z, weights)

    def _tally(self, table: Columns, read: Answers, weights: Vector, B: Matrix) -> Tally:
        squares = B.diagonal()
        if not (self.frequency_weights or np.all(weights == 1)):
            squares = np.sum([np.bincount(codes, weights**2, len(B)) for codes in read.codes.T], axis=0)
        orders = {name: declared_order(table[name]) for name in self.columns_}
        return Tally(read.categories, B, len(weights), squares, orders)

    def _excluded(self) -> list[Category]:
        exclude = self.options_.exclude
        pairs = [] if exclude is None else list(exclude)
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise ValueError(f"exclude must be a list of (column, value) pairs, not {exclude!r}.")
        prefix = "" if self.has_names_ else "x"
        return [
            (name if isinstance(name, str) else f"{prefix}{name}", level_of(value)) for name, value in pairs
        ]

    def _active(self, categories: list[Category]) -> Vector:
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
        active, question = self._active(categories), answers.questions(categories)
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
        self.v_test_ = v_test(G, chance_variances(Q * found.c, squares, squares.sum() / Q))[active]

        self.eigenvalues_ = found.inertias
        if self.correction is not None and Q < 2:
            raise ValueError("A correction needs at least two active columns. Pass correction=None.")
        variances = self.spectrum()
        total = (
            mca.adjusted_total(found, active, question) if self.correction == "greenacre" else variances.sum()
        )
        self.explained_variance_, self.explained_variance_ratio_ = variances[:k], ratio(variances[:k], total)

    def _codes(self, table: Columns, rows: Vector | bool = True) -> tuple[Matrix, Vector]:
        """The answers' places in `all_categories_`, and which rows get scores."""
        factors, used = answers.read_factors(table, self.columns_, self.options_.missing)
        used &= rows
        factors = answers.filled(factors, self.fill_values_)
        return answers.look_up(factors, self.all_categories_, used, self.unknown), used

    def _transform(self, table: Columns, rows: Vector | bool = True) -> Matrix:
        codes, used = self._codes(table, rows)
        Y = answers.add_up(codes, self.answer_scores_)
        Y[~used] = np.nan
        return Y

    def _axis_set(self) -> AxisSet:
        G = self.category_coordinates_
        unit_axes = np.sign(G) * np.sqrt(self.contributions_)
        return AxisSet(
            self.explained_variance_, self.explained_variance_ratio_, [], self.categories_, G, unit_axes
        )

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        names, categories = self._output_names(), category_columns(self.categories_)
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
            "Variance": variance_table(names, self.explained_variance_, self.explained_variance_ratio_),
            "Coordinates": self._by_component(self.category_coordinates_, **categories),
            "Contributions": self._by_component(self.contributions_, **categories),
            "Eta squared": self._by_component(self.eta2_, column=self.columns_),
        } | supplementary_tables(self.supplementary_, names)
