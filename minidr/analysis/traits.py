"""Find groups among the rows, and describe each group in the columns' own units."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from ..base.statistics.description import Link
from ..maths.notation import Matrix, Vector
from ..tables.categories import factorize, is_known, level_name
from ..tables.columns import Table
from ..tables.guess.labels import is_measurement
from .clustering import Clusters, cluster
from .description import describe

MOST_TRAITS = 8  # for each group


class Trait(NamedTuple):
    column: str
    category: str | None  # None for a numeric column
    inside: float  # the group's mean, or the percentage of its rows that are in the category
    overall: float  # the same for all the rows


class Grouping(NamedTuple):
    """Groups are numbered from 1, largest first."""

    clusters: Clusters
    shares: Vector  # each group's share of the total weight
    traits: list[list[Trait]]  # strongest first

    def tables(self) -> dict[str, Table]:
        numbers = np.arange(len(self.shares)) + 1
        tables = {"Clusters": {"cluster": numbers, "rows": self.clusters.sizes, "percent": 100 * self.shares}}
        rows = [
            (number, column, category, "mean" if category is None else "percent", inside, overall)
            for number, traits in zip(numbers, self.traits)
            for column, category, inside, overall in traits
        ]
        if rows:
            headings = "cluster", "column", "category", "measure", "in cluster", "overall"
            tables["What characterises each cluster"] = dict(zip(headings, map(np.array, zip(*rows))))
        return tables

    def colors(self) -> Table:
        names = [number and f"cluster {number}" for number in numbered(self.clusters.labels)]
        return {"cluster": np.array(names, object)}


def find_groups(Y: Matrix, table: Table, weights: Vector | None, count: int | None = None) -> Grouping:
    """Cluster the scores Y. k-means counts every row once, but the groups' shares and traits are weighted."""
    w = np.ones(len(Y)) if weights is None else weights
    found = cluster(np.where(w[:, None] > 0, Y, np.nan), count)
    w = w * (found.labels >= 0)
    traits: list[list[Trait]] = [[]]
    if found.n_clusters > 1:
        related = describe(found.labels, table, weights=w)
        traits = [
            list(islice(_traits(related.links(g), table, w, found.labels == g), MOST_TRAITS))
            for g in range(found.n_clusters)
        ]
    return Grouping(found, np.bincount(np.maximum(found.labels, 0), w) / w.sum(), traits)


def numbered(labels: Vector) -> Vector:
    """Each row's group, counting from 1, with None for a row that has no group."""
    return np.where(labels >= 0, labels + 1, np.array(None))


def as_categories(column: Vector) -> Vector:
    """Convert codes to text, so that they are not mistaken for quantities."""
    levels, codes = factorize(column)
    return np.array([None if level is None else level_name(level) for level in levels], object)[codes]


def _traits(links: list[Link], table: Table, w: Vector, is_member: Vector) -> Iterator[Trait]:
    """A trait for each column that is linked to a group: its mean, or the share of its most typical category."""
    for name, (link, *answers) in groupby(links, lambda link: link.column):
        column, category = table[name], None
        known = is_known(column)
        if answers:
            category = max(answers, key=lambda answer: (round(abs(answer.value), 6), answer.value)).category
            column = 100 * (as_categories(column) == category)
        if answers or link.measure == "correlation":
            inside, overall = (
                np.average(column[rows], weights=w[rows]) for rows in (known & is_member, known)
            )
            yield Trait(name, category, inside, overall)


def restating_columns(labels: Vector, table: Table) -> list[str]:
    """One or two categorical columns that halve the entropy of the groups (Theil's U). Otherwise, an empty list."""
    has_group = labels >= 0
    groups = labels[has_group]
    codes = {name: factorize(x[has_group]).codes for name, x in table.items() if not is_measurement(x)}

    def entropy(names: list[str]) -> float:
        """Of the groups, given these answers. As in AIC, each fitted share costs 1, or rare answers would win."""
        combination = np.zeros(len(groups), int)
        for name in names:
            combination = combination * (codes[name].max() + 1) + codes[name]
        counts = np.zeros((combination.max() + 1, groups.max() + 1))
        np.add.at(counts, (combination, groups), 1)
        shares = counts[combination, groups] / counts.sum(axis=1)[combination]  # of each row's own group
        return float(np.count_nonzero(counts) - np.log(shares).sum())

    chosen: list[str] = []
    while codes and len(chosen) < 2:
        chosen.append(min(codes, key=lambda name: entropy([*chosen, name])))
        if entropy(chosen) < entropy([]) / 2:
            return chosen
    return []
