"""The sums over rows that MCA keeps, so that more rows can be added."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...maths.notation import Matrix, Vector
from ...tables.categories import Level, in_order
from ..answers import check_categories
from ..rows import Category


class Tally(NamedTuple):
    categories: list[Category]
    B: Matrix  # the Burt table
    n: int
    squares: Vector  # each category's sum of squared weights, for its v-test
    orders: dict[str, list[Level]]  # of the columns that declare one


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
