"""The MCA estimator. The mathematics is in maths/mca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...maths import ca, mca
from ...maths.analysis.association import v_test
from ...maths.ca import ColumnMap
from ...maths.large.blocks import blocks
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.spectrum import signs
from ...tables.categories import Factor, Level, factorize, level_name, level_of
from ...tables.cells import is_categorical, listed
from ...tables.columns import Columns, Table
from ..analysis.description import Description, category_columns, relate, supplementary_tables
from ..core import batches
from ..core.checks import missing_cells_error, require_at_most, require_rows
from ..core.estimator import Estimator, afresh
from ..core.gaps import require_values
from ..core.options import estimator, option, result
from ..core.summary import variance_table
from ..core.weights import read_weights, require_some_weight
from . import answers
from .answers import Answers, Category, Tally

ORDINARY_CELLS = 500_000  # in the indicator matrix. Beyond this, the Burt table is far quicker
MAX_INDICATOR_CELLS = 200_000_000


@estimator
class MCA(Estimator):
    """Multiple correspondence analysis: a map of categorical columns, on which answers that go together are close.

    Results, for J categories, Q columns and k components:
        categories_: J pairs (column, value), without the excluded ones. A missing answer's value is None.
        category_coordinates_, contributions_, cos2_, v_test_ (J, k); eta2_ (Q, k).
        eigenvalues_: all of them, uncorrected. explained_variance_, explained_variance_ratio_ (k,).
        supplementary_: a Description on the categories' scale, or None.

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
    unknown: Literal["error", "ignore"] = option(
        "error",
        'For an answer not seen in the fit, "ignore" stands in the average answer to its question. '
        "Unlike other options, this takes effect without a new fit.",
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
    digest_: Tally | None = result(None)

    _input_tags = {"categorical": True, "string": True}

    @afresh
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. A row of weight 2 counts as two rows."""
        table = self._read(X)
        extra = self._set_aside(table, self.supplementary)
        weights = read_weights(sample_weight, table)
        require_some_weight(weights)
        read = self._answers(table, weights, is_whole_table=True)
        self._check(read)

        found = self._solve(read)

        self.n_rows_ = len(read.codes)
        size = float(read.weights.sum()) if answers.are_whole(read.weights) else self.n_rows_
        self._keep(found, read.categories, size)
        if extra:
            Y = self._transform(table, rows=weights > 0)
            means = relate(Y, extra, weights * size / read.weights.sum())
            stretch = 1 / np.sqrt(self.map_.inertias)  # the transition formula
            self.supplementary_ = means._replace(coordinates=means.coordinates * stretch)
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows, with new categories or not. The result is that of one `fit` on all rows so far."""

        def tally_of(model: Self, table: Columns) -> Tally | None:
            read = model._answers(table, read_weights(sample_weight, table))
            return answers.tally(read) if len(read.codes) else None

        return batches.add_batch(self, X, tally_of)

    merge = batches.merge

    def inverse_transform(self, Y: Any) -> Matrix:
        """The likeliest answer to each question at each point, as an (n, Q) array of labels."""
        scores = self._scores(Y)
        labels = np.array([level for _, level in self.all_categories_], object)
        question = self._questions(self.all_categories_)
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

    def _check(self, read: Answers) -> None:
        J, Q = len(read.categories), len(self.columns_)
        require_rows(len(read.codes), 2)
        self.notes_ += answers.lookalike_notes(read.categories)
        if absent := [pair for pair in self._excluded() if pair not in read.categories]:
            raise ValueError(
                f"exclude names {listed(absent)}, which is not a (column, value) in the active columns."
            )
        if J > Q:
            require_at_most(self.n_components, J - Q, f"{J} categories in {Q} feature(s) can give")

    def _solve(self, read: Answers) -> ColumnMap:
        """By the SVD of the indicator matrix, unless that is large and the Burt table is smaller."""
        n, J, active = len(read.codes), len(read.categories), self._active(read.categories)
        is_burt_small = max(n, 500) >= J
        if self.solver == "eigh" or (self.solver == "auto" and n * J > ORDINARY_CELLS and is_burt_small):
            self.digest_ = answers.tally(read)
            return mca.by_burt(self.digest_.B, active)
        if n * J > MAX_INDICATOR_CELLS:
            raise ValueError(
                f"The indicator matrix would have {n * J:,} cells, and the limit is {MAX_INDICATOR_CELLS:,}. "
                'Use solver="eigh", or fewer categories.'
            )
        Z = mca.indicator(read.codes, J)
        if is_burt_small:
            self.digest_ = answers.tally(read, Z)  # for partial_fit
        return mca.by_svd(Z, read.weights) if active.all() else mca.excluding(Z, read.weights, active)

    def _answers(self, table: Columns, weights: Vector, is_whole_table: bool = False) -> Answers:
        """The usable rows' answers."""
        factors, used = self._factors(table)
        used &= weights > 0
        if not used.all():
            factors = {name: factor.rows(used) for name, factor in factors.items()}
        if is_whole_table:
            for name, factor in factors.items():
                answers.refuse_identifier(name, factor, is_categorical(table[name]))
        if self.missing == "impute":
            fills = self.fill_values_ = {
                name: factor.commonest(weights[used]) for name, factor in factors.items()
            }
            require_values([level is None for level in fills.values()], self.columns_)
            factors = {name: factor.filled(fills[name]) for name, factor in factors.items()}
        return answers.number_answers(factors, weights[used])

    def _factors(self, table: Columns) -> tuple[dict[str, Factor], Vector]:
        """Each active column, and which rows `missing` lets in."""
        factors = {name: factorize(table[name]) for name in self.columns_}
        gappy = [name for name, factor in factors.items() if None in factor.levels[-1:]]
        if gappy and self.options_.missing == "error":
            raise missing_cells_error(gappy, '"drop", "impute" (the commonest answer) or "category"')
        used = np.ones(table.n_rows, bool)
        for name in gappy:
            if self.options_.missing == "drop":
                used &= factors[name].is_known()
            elif self.fill_values_ is not None:
                factors[name] = factors[name].filled(self.fill_values_[name])
        return factors, used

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

    def _questions(self, categories: list[Category]) -> Vector:
        number = {name: q for q, name in enumerate(self.columns_)}
        return np.array([number[name] for name, _ in categories])

    def _add_digests(self, a: Tally, b: Tally) -> Tally:
        return answers.add_tallies(a, b, self.columns_)

    def _fit_digest(self, digest: Tally) -> None:
        categories, B, self.n_rows_, has_whole_weights = digest
        found = mca.by_burt(B, self._active(categories))
        if len(found.inertias):
            self._keep(
                found, categories, np.trace(B) / len(self.columns_) if has_whole_weights else self.n_rows_
            )

    def _keep(self, found: ColumnMap, categories: list[Category], size: float) -> None:
        """`size` is the sample size for v-tests: whole weights count rows, and others only weigh them."""
        active, question, Q = self._active(categories), self._questions(categories), len(self.columns_)
        k = self._count(self.n_components, len(found.inertias))
        G = found.G[:, :k] * signs(found.G[active, :k])
        kept = self.map_ = ColumnMap(found.inertias[:k], G, found.c)
        self.all_categories_, self.answer_scores_ = categories, mca.scores_excluding(kept, active, question)
        self.categories_ = [category for category, is_active in zip(categories, active) if is_active]
        self.category_coordinates_, self.eta2_ = G[active], mca.correlation_ratios(kept, active, question)
        self.contributions_, self.cos2_ = ca.contributions(kept)[active], mca.squared_cosines(kept, Q)[active]
        self.v_test_ = v_test(G, Q * found.c, size)[active]
        variances = self.eigenvalues_ = found.inertias
        total = variances.sum()
        if self.correction is not None:
            if Q < 2:
                raise ValueError("A correction needs at least two active columns. Pass correction=None.")
            variances = mca.adjusted_inertias(found.inertias, Q)
            total = (
                variances.sum()
                if self.correction == "benzecri"
                else mca.adjusted_total(found, active, question)
            )
        self.explained_variance_, self.explained_variance_ratio_ = variances[:k], ratio(variances[:k], total)

    def _transform(self, table: Columns, rows: Vector | bool = True) -> Matrix:
        factors, used = self._factors(table)
        used &= rows
        place = {category: j for j, category in enumerate(self.all_categories_)}
        unseen = len(place)
        codes = np.empty((table.n_rows, len(factors)), np.int32, order="F")
        for q, (name, (levels, own_codes)) in enumerate(factors.items()):
            codes[:, q] = np.array([place.get((name, level), unseen) for level in levels]).take(own_codes)
            if self.unknown == "error" and (is_new := (codes[:, q] == unseen) & used).any():
                known = [level for column, level in self.all_categories_ if column == name]
                raise ValueError(
                    f"Column {name!r} has the value {levels[own_codes[is_new.argmax()]]!r}, which was not in"
                    f' the fit (that had {listed(known)}). Correct it, or pass unknown="ignore".'
                )
        average_answer = np.zeros(self.n_components_)
        Y = mca.row_coordinates(codes, np.vstack([self.answer_scores_, average_answer]))
        Y[~used] = np.nan
        return Y

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        names, categories = self._output_names(), category_columns(self.categories_)
        corrected = {
            None: "",
            "benzecri": ", after Benzécri's correction",
            "greenacre": ", after Greenacre's correction",
        }
        lines = [
            f"{len(self.categories_)} categories. The {len(names)} axes kept hold "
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
