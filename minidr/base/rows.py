"""Rows: a table as a method sees it. Every estimator, analysis and the report reads its table this way."""

from collections.abc import Callable, Collection, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ..maths import mca
from ..maths.incomplete import known_scaling
from ..maths.large.blocks import blocks, rows_on_demand
from ..maths.large.moments import mean_and_sd
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.scaling import Scaling
from ..tables.categories import Level, declared_order, factorize
from ..tables.cells import is_sparse, listed
from ..tables.columns import Columns
from .gaps import columns_where, is_clean, require_values, take_census
from .weights import read_weights

Category = tuple[str, Level]  # (column, value)
MISSING, UNKNOWN = -1, -2  # the codes of no answer, and of an answer that a fit did not meet


class Rows(NamedTuple):
    """n of a table's rows, with p numeric columns and Q categorical ones."""

    n: int
    numeric: list[str]
    numbers: Matrix  # (n, p), with NaN for a missing value. It may be sparse, or be read on demand
    categorical: list[str]
    categories: list[Category]  # column by column, and in order within each
    codes: Matrix  # (n, Q): each answer's place in `categories`
    orders: dict[str, list[Level]]  # each ordered column's levels, from lowest to highest
    weights: Vector | None
    has_gaps: bool  # False only if no value is missing
    n_table: int  # how many rows the whole table has
    places: Vector | None = None  # these rows' places in it, unless they are all of its rows
    unfilled: Any = None  # the Rows as they were, if missing values have been filled in

    @property
    def width(self) -> int:
        """How many columns the coded table has."""
        return len(self.numeric) + len(self.categories)

    @property
    def X(self) -> Matrix:
        """The numbers, as an array."""
        return self.numbers[:]

    @property
    def w(self) -> Vector:
        """The weights, which are all 1 if none were given."""
        return np.ones(self.n) if self.weights is None else self.weights

    # Choosing rows.

    def take(self, chosen: Vector) -> "Rows":
        """The rows with these numbers. A tall table's are not copied, but read from it when they are needed."""
        X, shape = self.numbers, (len(chosen), len(self.numeric))
        return self._replace(
            n=len(chosen),
            numbers=X[chosen] if is_sparse(X) else rows_on_demand(lambda i: X[chosen[i]], shape, X.dtype),
            codes=self.codes.T.take(chosen, axis=1).T,
            weights=None if self.weights is None else self.weights[chosen],
            places=chosen if self.places is None else self.places[chosen],
            unfilled=None,
        )

    def where(self, is_chosen: Vector) -> "Rows":
        return self if is_chosen.all() else self.take(np.flatnonzero(is_chosen))

    def sample(self, most: int = 2_000) -> "Rows":
        """A copy of the rows, or of a random `most` of them, which is the same every time.

        A very wide table gives fewer, down to 200, so that the copy stays within about five million cells.
        """
        most = min(most, max(200, 5_000_000 // (len(self.numeric) + len(self.categories))))
        chosen = (
            np.random.default_rng(0).choice(self.n, most, replace=False)
            if self.n > most
            else np.arange(self.n)
        )
        return self._part(chosen)._replace(n_table=len(chosen), places=None)

    def _part(self, rows: Any) -> "Rows":
        codes, weights = self.codes[rows], None if self.weights is None else self.weights[rows]
        return self._replace(
            n=len(codes), numbers=self.numbers[rows], codes=codes, weights=weights, unfilled=None
        )

    def usable(self, missing: str, needs_values: bool = True) -> "Rows":
        """The rows that this way with missing values lets in. With `needs_values`, an empty column is refused."""
        if not self.has_gaps:
            return self
        census, unanswered = take_census(self.numbers, self.numeric), self.codes == MISSING
        in_rows = census.in_rows + unanswered.sum(axis=1)
        if needs_values:
            in_columns = np.append(census.in_columns, unanswered.sum(axis=0))
            require_values(in_columns == self.n, self.numeric + self.categorical)
        p = len(self.numeric) + len(self.categorical)
        is_usable = in_rows <= {"drop": 0, "category": p}.get(missing, p - 1)
        return self.where(is_usable)._replace(has_gaps=bool(in_rows[is_usable].any()))

    # Missing values, means and spreads.

    def gappy_columns(self) -> list[str]:
        """The columns that have missing values."""
        in_numbers = take_census(self.numbers, self.numeric).in_columns
        return columns_where(
            [*in_numbers, *(self.codes == MISSING).any(axis=0)], self.numeric + self.categorical
        )

    def means(self) -> Vector:
        """Each numeric column's weighted mean, over its known values."""
        if is_sparse(self.numbers):
            return self.numbers.T @ self.w / self.w.sum()
        return take_census(self.numbers, self.numeric, self.weights).means

    def scaling(self, ddof: int = 1) -> Scaling:
        """The means, and the weighted standard deviations of the known values, which divide by n − ddof."""
        if not self.has_gaps and self.weights is None:
            mean, sd = mean_and_sd(self.numbers)
            return Scaling(mean, sd * np.sqrt((self.n - 1) / (self.n - ddof)))
        (mean, sd), counts = known_scaling(self.X, self.w), np.sum(~np.isnan(self.X), axis=0)
        return Scaling(mean, sd * np.sqrt(ratio(counts, counts - ddof)))

    def totals(self, weights: Vector | None) -> Vector:
        """Each category's sum of these weights, or without any, its number of rows."""
        # Two more places, at the front, take the codes −2 and −1, and are then dropped.
        totals = np.zeros(len(self.categories) - UNKNOWN)
        for answers in self.codes.T:
            totals += np.bincount(answers - UNKNOWN, weights, len(totals))
        return totals[-UNKNOWN:]

    def shares(self) -> Vector:
        """Each category's weighted share of the answers to its question."""
        totals, question = self.totals(self.weights), questions(self.categories)
        return totals / np.bincount(question, totals)[question]

    def commonest(self) -> Vector:
        """The code of each question's commonest answer, or of the first in a tie."""
        if not self.categories:
            return np.zeros(0, int)
        return mca.largest_by_question(self.totals(self.weights)[None], questions(self.categories))[0]

    def filled(self, means: Vector, answers: Vector | None) -> "Rows":
        """With these numbers, and these codes, in place of the missing values."""
        if not self.has_gaps:
            return self
        X = self.numbers

        def read(rows: Any) -> Matrix:
            block = X[rows]
            return np.where(np.isnan(block), means.astype(np.result_type(X.dtype, np.float32)), block)

        codes = self.codes if answers is None else np.where(self.codes == MISSING, answers, self.codes)
        return self._replace(
            numbers=rows_on_demand(read, X.shape, X.dtype), codes=codes, has_gaps=False, unfilled=self
        )

    # Categories.

    def renumbered(self, categories: list[Category]) -> "Rows":
        """With codes into another list of categories. An answer that is not in it becomes UNKNOWN."""
        if categories == self.categories:
            return self
        place = {category: j for j, category in enumerate(categories)}
        new_codes = np.array([*(place.get(own, UNKNOWN) for own in self.categories), UNKNOWN, MISSING])
        codes = np.empty_like(self.codes)
        for q, answers in enumerate(self.codes.T):
            codes[:, q] = new_codes.take(answers)
        return self._replace(categories=categories, codes=codes)

    def with_own_categories(self) -> "Rows":
        """Without the categories that none of these rows has."""
        return self.renumbered(list(compress(self.categories, self.totals(None))))

    def coded(self, shares: Vector | float = np.nan) -> Matrix:
        """The numbers, and then the indicator matrix: NaN for a missing answer, and `shares` for an unknown one."""
        if not self.categories:
            return self.X.toarray() if is_sparse(self.numbers) else self.X  # type: ignore[attr-defined]
        # Two more columns, at the end, take the codes −2 and −1, and are then dropped.
        indicators = mca.indicator(self.codes, len(self.categories) - UNKNOWN)[:, :UNKNOWN]
        if self.codes.min() < 0:
            answers = self.codes[:, questions(self.categories)]
            indicators = np.select([answers == MISSING, answers == UNKNOWN], [np.nan, shares], indicators)
        return np.hstack([self.X, indicators])

    def where_known(self, E: Matrix) -> Matrix:
        """E, which has a column for each coded column, with NaN where the value is missing."""
        return np.where(np.isnan(self.coded(0)), np.nan, E) if self.has_gaps else E

    # Results for each row.

    def each(
        self, compute: Callable[["Rows"], Matrix], width: int, cells: int = 2**19, dtype: type = float
    ) -> Matrix:
        """`width` results for each row of the table, a block of rows at a time. A row that was left out has NaN."""
        shape = self.n_table, width
        results: Matrix = np.empty(shape, dtype) if self.places is None else np.full(shape, np.nan, dtype)
        for part in blocks(self.n, self.width, cells=cells):
            results[part if self.places is None else self.places[part]] = compute(self._part(part))
        return results

    @property
    def used(self) -> Any:
        """What picks these rows from a column of the whole table."""
        return slice(None) if self.places is None else self.places


def read_rows(
    table: Columns,
    names: Sequence[str] | None = None,
    categorical: Collection[str] = (),
    weights: Any = None,
    blank_is_answer: bool = False,
    may_be_sparse: bool = False,
) -> Rows:
    """The named columns of all the rows that have any weight."""
    names, n = table.names if names is None else names, table.n_rows
    numeric = [name for name in names if name not in categorical] if categorical else list(names)
    if table.is_sparse and may_be_sparse:
        X, has_gaps = table.compressed_rows(numeric), False
    else:
        X = table.matrix(numeric) if numeric else np.empty((n, 0))
        has_gaps = not is_clean(X)

    categories: list[Category] = []
    codes = np.empty((n, len(categorical)), np.int32, order="F")
    for q, name in enumerate(categorical):
        levels, own_codes = factorize(table[name])
        codes[:, q] = own_codes + len(categories)
        if levels[-1] is None and not blank_is_answer:
            codes[own_codes == len(levels) - 1, q] = MISSING
            levels, has_gaps = levels[:-1], True
        categories += [(name, level) for level in levels]

    orders = {name: declared_order(table[name]) for name in categorical}
    w = None if weights is None else read_weights(weights, table)
    rows = Rows(n, numeric, X, list(categorical), categories, codes, orders, w, has_gaps, n)
    return rows if w is None else rows.where(w > 0)


def plain_rows(X: Matrix, weights: Vector | None = None) -> Rows:
    """A complete matrix whose columns need no names."""
    n, p = X.shape
    return Rows(n, [""] * p, X, [], [], np.empty((n, 0), np.int32), {}, weights, False, n)


def complete_matrix(X: Any) -> Matrix:
    """A table's numbers, for functions that cannot work around missing values."""
    rows = read_rows(Columns(X))
    if rows.has_gaps and (names := rows.gappy_columns()):
        raise ValueError(
            f"There are missing values (NaN) in {listed(names)}. Drop those rows, or fill them with Imputer."
        )
    return rows.X


def questions(categories: Sequence[Category]) -> Vector:
    """Each category's column, numbered from 0."""
    number: dict[str, int] = {}
    return np.array([number.setdefault(name, len(number)) for name, _ in categories], int)
