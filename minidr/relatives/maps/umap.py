"""The UMAP estimator. The mathematics is in maths/maps/umap.py."""

from dataclasses import KW_ONLY
from typing import Literal

import numpy as np

from ...base.options import estimator, option, result
from ...base.progress import progress
from ...base.rows import Rows
from ...maths.maps import affinities, umap
from ...maths.notation import Matrix, ratio
from .neighbor_maps import NeighborMap


@estimator
class UMAP(NeighborMap):
    """A UMAP map, which keeps the data's graph of nearest neighbours. `transform` places new rows on it.

    Results:
        embedding_ (n, k): the positions of the training rows.
        a_, b_: the parameters of the map's similarity curve, which follow from `min_dist`.

    >>> from minidr import datasets
    >>> UMAP().fit_transform(datasets.load("iris").data).shape
    (150, 2)
    """

    n_components: int = option(2, "How many dimensions the map has.", above=0, at_most=1000)
    _: KW_ONLY
    n_neighbors: int = option(
        15, "The size of each row's neighbourhood, including the row itself.", at_least=2
    )
    min_dist: float = option(0.1, "How close neighbours may come on the map.", at_least=0, at_most=1)
    metric: Literal["euclidean", "cosine"] = option(
        "euclidean", '"cosine" compares rows only by their direction.'
    )
    negative_sample_rate: int = option(10, "How many random rows repel each row at each step.", above=0)
    max_iter: int = option(500, "The number of gradient steps.", above=0)

    a_: float = result()
    b_: float = result()

    _prefix = "UMAP"

    def _points(self, rows: Rows) -> Matrix:
        Z = super()._points(rows)
        return ratio(Z, np.linalg.norm(Z, axis=1, keepdims=True)) if self.options_.metric == "cosine" else Z

    def _neighborhood(self, n: int) -> int:
        if self.n_neighbors > n:
            self.notes_.append(
                f"n_neighbors was reduced from {self.n_neighbors} to {n}, the number of distinct rows."
            )
        return int(min(self.n_neighbors, n)) - 1

    def _ties(self, squared_distance: Matrix) -> Matrix:
        if self.options_.metric == "cosine":  # between unit rows, 1 − cos is half the squared distance
            squared_distance = (squared_distance / 2) ** 2
        return affinities.fuzzy_ties(squared_distance)

    def _embed(self, index: Matrix, ties: Matrix, start: Matrix, rng: np.random.Generator) -> Matrix:
        graph = affinities.fuzzy_union(index, ties)
        curve = umap.fit_curve(float(self.min_dist))
        self.a_, self.b_ = curve
        return umap.embed(
            graph, start, curve, self.n_iter_, int(self.negative_sample_rate), rng, progress("UMAP step")
        )

    def _measures(self) -> dict[str, float]:
        return {
            "neighbours": self.n_neighbors_ + 1,
            "min_dist": self.options_.min_dist,
            "a": self.a_,
            "b": self.b_,
        }
