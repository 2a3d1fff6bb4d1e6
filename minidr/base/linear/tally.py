"""The sums over rows that MCA keeps, so that more rows can be added."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...maths import mca
from ...maths.analysis.association import chance_variances
from ...maths.notation import Matrix, Vector
from ...tables.categories import Level, in_order
from ..answers import check_categories
from ..rows import Category, Rows, questions
from ..statistics.incomplete_rows import rescaled_root


class Tally(NamedTuple):
    categories: list[Category]
    B: Matrix  # the Burt table
    n: int
    squares: Vector  # each category's sum of squared weights, for its v-test
    orders: dict[str, list[Level]]  # of the columns that declare one

    def counts(self, weights_are_counts: bool) -> Vector:
        """How many rows chose each category. Unless the weights are counts themselves, they average 1."""
        totals = self.B.diagonal()
        return totals.copy() if weights_are_counts else totals * self.n / self._weight()

    def chance_variances(self, masses: Vector) -> Vector:
        """How far chance alone would put each category from the origin, for its v-test."""
        question = questions(self.categories)
        shares = masses * (question.max() + 1)
        squares = self.squares / self._weight() ** 2  # as if the weights summed to 1
        return chance_variances(shares, squares, mca.sum_by_question(squares, question)[question])

    def _weight(self) -> float:
        """The rows' total weight. Each row is on the diagonal of B once for each question."""
        return np.trace(self.B) / len(dict(self.categories))


def tally_of(rows: Rows, B: Matrix, weights_are_counts: bool) -> Tally:
    are_counts = weights_are_counts or rows.weights is None
    squares = B.diagonal() if are_counts else rows.totals(rows.w**2)
    if rows.has_gaps:  # each answer that was given stands for more rows, so it weighs more
        stands_for = rows.shares() * rows.w.sum() / rows.totals(rows.w)
        squares = stands_for**2 * rows.totals(rows.w if are_counts else rows.w**2)
    return Tally(rows.categories, B, rows.n, squares, rows.orders)


def burt_by_em(rows: Rows, weights_are_counts: bool) -> Matrix:
    """The Burt table that the complete answers would have had: B / Σw = covariance + share · share."""
    (shares, unit), root = rescaled_root(rows, weights_are_counts)
    root *= unit
    return (root.T @ root + np.outer(shares, shares)) * rows.w.sum()


def add_tallies(a: Tally, b: Tally, columns: Sequence[str]) -> Tally:
    """Counts add. A category that only one side has seen was chosen zero times on the other."""
    orders = {name: a.orders.get(name) or b.orders.get(name, []) for name in columns}
    levels: dict[str, list[Level]] = {name: [] for name in columns}
    for name, level in a.categories + b.categories:
        levels[name].append(level)
    categories = [(name, level) for name in columns for level in in_order(levels[name], orders[name])]
    check_categories(categories)
    place = {category: j for j, category in enumerate(categories)}
    B, squares = np.zeros((len(place), len(place))), np.zeros(len(place))
    for part in (a, b):
        places = [place[category] for category in part.categories]
        B[np.ix_(places, places)] += part.B
        squares[places] += part.squares
    return Tally(categories, B, a.n + b.n, squares, orders)
