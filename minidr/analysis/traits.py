"""Groups among the rows, and what sets each apart, in the columns' own units."""

from typing import NamedTuple

import numpy as np

from ..maths.notation import Matrix, Vector
from ..models.statistics.description import Description
from ..tables.categories import factorize, level_name
from ..tables.columns import Table
from .clustering import cluster
from .description import describe

MOST_TRAITS = 8  # of each group


class Trait(NamedTuple):
    column: str
    category: str | None  # None for a number
    inside: float  # the group's mean, or its percentage in the category
    overall: float
    strength: float  # the correlation with being in the group


class Grouping(NamedTuple):
    """Groups are numbered from 1, largest first."""

    numbers: Vector  # each row's, as objects, with None for a row that has no scores or no weight
    sizes: Vector
    shares: Vector  # of the weight
    traits: list[list[Trait]]  # strongest first

    def tables(self) -> dict[str, Table]:
        numbers = np.arange(1, len(self.sizes) + 1)
        tables = {"Clusters": {"cluster": numbers, "rows": self.sizes, "percent": 100 * self.shares}}
        traits = [trait for own in self.traits for trait in own]
        if traits:
            tables["What characterises each cluster"] = {
                "cluster": np.repeat(numbers, [len(own) for own in self.traits]),
                "column": np.array([trait.column for trait in traits], object),
                "category": np.array([trait.category for trait in traits], object),
                "measure": np.array(["mean" if trait.category is None else "percent" for trait in traits]),
                "in cluster": np.array([trait.inside for trait in traits]),
                "overall": np.array([trait.overall for trait in traits]),
            }
        return tables

    def colors(self) -> Table:
        return {"cluster": np.array([number and f"cluster {number}" for number in self.numbers], object)}


def find_groups(Y: Matrix, table: Table, weights: Vector | None, count: int | None = None) -> Grouping:
    """k-means counts every row once. The groups' shares and traits are weighted."""
    w = np.ones(len(Y)) if weights is None else weights
    found = cluster(np.where(w[:, None] > 0, Y, np.nan), count)
    labels = np.asarray(found.labels)
    w = np.where(labels >= 0, w, 0)
    shares = np.bincount(labels.clip(0), w, found.n_clusters) / w.sum()
    traits: list[list[Trait]] = [[]]
    if found.n_clusters > 1:
        members = labels[:, None] == np.arange(found.n_clusters)
        related = describe(members.astype(float), table, weights=w)
        traits = [_traits(related, g, table, w, members[:, g]) for g in range(found.n_clusters)]
    return Grouping(np.where(labels >= 0, labels + 1, np.array(None)), found.sizes, shares, traits)


def as_categories(column: Vector) -> Vector:
    """Codes as text, so that `describe` does not take them for quantities."""
    levels, codes = factorize(column)
    return np.array([None if level is None else level_name(level) for level in levels], object)[codes]


def _traits(related: Description, g: int, table: Table, w: Vector, is_member: Vector) -> list[Trait]:
    """Of the columns that `describe` links to the group: each number, and the most telling answer of each other."""
    traits, links = [], related.links(g)
    for link in links:
        column, category = table[link.column], None
        if link.measure == "correlation":
            x = column.astype(float)
        elif link.measure == "eta squared":
            answers = [other for other in links if other.column == link.column and other.measure == "v-test"]
            if not answers:
                continue
            category = max(answers, key=lambda answer: (round(abs(answer.value), 6), answer.value)).category
            factor = factorize(column)
            code = [level_name(level) for level in factor.levels].index(category)
            x = np.where(factor.is_known(), 100.0 * (factor.codes == code), np.nan)
        else:
            continue
        known = ~np.isnan(x)
        inside = np.average(x[known & is_member], weights=w[known & is_member])
        overall = np.average(x[known], weights=w[known])
        traits.append(Trait(link.column, category, float(inside), float(overall), link.share**0.5))
        if len(traits) == MOST_TRAITS:
            break
    return traits
