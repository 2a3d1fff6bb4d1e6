"""The UMAP estimator. The mathematics is in maths/maps/umap.py."""

from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...base.options import estimator, option, result
from ...base.progress import progress
from ...base.scikit_learn import require_fit
from ...base.summary import Summary
from ...maths.maps import affinities, umap
from ...maths.notation import Matrix
from .neighbor_maps import NeighborMap, starting_positions


@estimator
class UMAP(NeighborMap):
    """A UMAP map, which keeps the data's graph of nearest neighbours. `transform` places new rows on it.

    Results:
        embedding_ (n, k): the positions of the training rows.
        a_, b_: the parameters of the map's similarity curve, which follow from `min_dist`.
        n_iter_: the number of gradient steps.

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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X."""
        with self._new_fit():
            rng = np.random.default_rng(self.random_state)
            rows, point = self._read_points(X)
            point = self._prepare_search(self._neighborhood(len(self._rows)), point, rng)
            index, squared = self._nearest()
            graph = affinities.fuzzy_union(index, self._ties(squared))

            start = starting_positions(self._rows, int(self.n_components), rng)
            curve, steps = umap.fit_curve(float(self.min_dist)), int(self.max_iter)
            Y = umap.embed(
                graph, start, curve, steps, int(self.negative_sample_rate), rng, progress("UMAP step")
            )
            self.a_, self.b_ = curve
            self._keep(Y, rows, point, steps)
        return self

    def transform(self, X: Any) -> Any:
        """The places of the rows on the fitted map, (n, k)."""
        return self._place(X, self._ties)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        measures = {"neighbours": self._n_neighbors + 1, "min_dist": self.options_.min_dist}
        return self._map_summary(measures | {"a": self.a_, "b": self.b_})

    def _neighborhood(self, n: int) -> int:
        """How many neighbours each of n distinct rows gets."""
        if self.n_neighbors > n:
            self.notes_.append(
                f"n_neighbors was reduced from {self.n_neighbors} to {n}, the number of distinct rows."
            )
        return int(min(self.n_neighbors, n)) - 1

    def _ties(self, squared_distance: Matrix) -> Matrix:
        if self.options_.metric == "cosine":  # between unit rows, 1 − cos is half the squared distance
            squared_distance = (squared_distance / 2) ** 2
        return affinities.fuzzy_ties(squared_distance)
