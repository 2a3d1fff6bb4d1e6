"""Groups among the rows, and what sets each apart, in the columns' own units."""

from typing import NamedTuple

import numpy as np

from ..maths.notation import Matrix, Vector
from ..models.statistics.description import Description
from ..tables.categories import factorize, level_name
from ..tables.columns import Table
from ..tables.guess.labels import is_measurement
from .clustering import Clusters, cluster
from .description import describe

MOST_TRAITS = 8  # of each group


class Trait(NamedTuple):
    column: str
    category: str | None  # None for a number
    inside: float  # the group's mean, or its percentage in the category
    overall: float


class Grouping(NamedTuple):
    """Groups are numbered from 1, largest first."""

    clusters: Clusters
    shares: Vector  # of the weight
    traits: list[list[Trait]]  # strongest first

    def tables(self) -> dict[str, Table]:
        numbers = np.arange(1, len(self.shares) + 1)
        tables = {"Clusters": {"cluster": numbers, "rows": self.clusters.sizes, "percent": 100 * self.shares}}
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
        return {
            "cluster": np.array(
                [number and f"cluster {number}" for number in numbered(self.clusters.labels)], object
            )
        }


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
        related = describe(found.labels, table, weights=w)
        traits = [_traits(related, g, table, w, members[:, g]) for g in range(found.n_clusters)]
    return Grouping(found, shares, traits)


def numbered(labels: Vector) -> Vector:
    """From 1, with None for a row that has no group."""
    return np.where(labels >= 0, labels + 1, np.array(None))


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
        traits.append(Trait(link.column, category, float(inside), float(overall)))
        if len(traits) == MOST_TRAITS:
            break
    return traits


def restating_columns(labels: Vector, table: Table) -> list[str]:
    """One or two columns of categories from which a row's group can be guessed with half the errors, or else none."""
    has_group = np.asarray(labels) >= 0
    groups = np.asarray(labels)[has_group]
    factors = {
        name: factorize(column[has_group]).codes
        for name, column in table.items()
        if not is_measurement(column)
    }

    def errors(names: list[str]) -> int:
        """Of guessing each combination's commonest group. Each guess costs one, or rare answers would win."""
        cells = np.zeros(len(groups), int)
        for name in names:
            cells = cells * (factors[name].max() + 1) + factors[name]
        counts = np.zeros((cells.max() + 1, groups.max() + 1))
        np.add.at(counts, (cells, groups), 1)
        return int(len(groups) - counts.max(axis=1).sum() + np.count_nonzero(counts.any(axis=1)))

    chosen: list[str] = []
    while factors and len(chosen) < 2:
        chosen.append(min(factors, key=lambda name: errors([*chosen, name])))
        if errors(chosen) < errors([]) / 2:
            return chosen
    return []
