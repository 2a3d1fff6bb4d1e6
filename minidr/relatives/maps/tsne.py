"""The TSNE estimator. The mathematics is in maths/maps/tsne.py."""

from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from ...base.options import estimator, option, result
from ...base.progress import progress
from ...base.scikit_learn import require_fit
from ...base.summary import Summary
from ...maths.maps import affinities, tsne
from ...maths.notation import Matrix
from .neighbor_maps import NeighborMap, starting_positions

MAX_ROWS_IN_3D = 20_000  # about a minute


@estimator
class TSNE(NeighborMap):
    """A t-SNE map, which keeps each row close to its nearest neighbours. `transform` places new rows on it.

    In three dimensions it takes at most 20,000 rows.

    Results:
        embedding_ (n, k): the positions of the training rows. perplexity_: the perplexity that was used.
        kl_divergence_: the Kullback-Leibler divergence, which is lower for a better map.
        n_iter_: the number of gradient steps.

    >>> from minidr import datasets
    >>> TSNE().fit(datasets.load("iris").data).kl_divergence_ < 0.2
    True
    """

    n_components: int = option(2, "How many dimensions the map has.", above=0, at_most=3)
    _: KW_ONLY
    perplexity: float = option(30.0, "The effective number of neighbours of each row.", above=0)
    early_exaggeration: float | None = option(
        None,
        "How much stronger attraction is in the first steps. None chooses 2 to 6, from the number of rows.",
        at_least=1,
    )
    max_iter: int = option(400, "The total number of gradient steps.", above=0)

    kl_divergence_: float = result()
    perplexity_: float = result()

    _prefix = "TSNE"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X."""
        with self._new_fit():
            rng = np.random.default_rng(self.random_state)
            rows, point = self._read_points(X)
            point = self._prepare_search(self._neighborhood(len(self._rows)), point, rng)
            index, squared = self._nearest()
            P = affinities.joint_probabilities(index, self._ties(squared))

            start = starting_positions(self._rows, int(self.n_components), rng)
            # Too much exaggeration crushes a small map into a point, and its start is lost.
            exaggeration = float(self.early_exaggeration or np.clip(len(start) / 300, 2, 6))
            Y = tsne.embed(P, start, int(self.max_iter), exaggeration, progress("t-SNE step"))
            self.kl_divergence_ = tsne.kl_divergence(P, Y)
            self._keep(Y, rows, point, self.max_iter)
        return self

    def transform(self, X: Any) -> Any:
        """The places of the rows on the fitted map, (n, k)."""
        return self._place(X, self._ties)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        return self._map_summary({"perplexity": self.perplexity_, "KL divergence": self.kl_divergence_})

    def _neighborhood(self, n: int) -> int:
        """How many neighbours each of n distinct rows gets."""
        if self.n_components == 3 and n > MAX_ROWS_IN_3D:
            raise ValueError(
                f"In three dimensions t-SNE compares every pair of rows, so its limit is {MAX_ROWS_IN_3D:,}"
                f" distinct rows, and there are {n:,}. Use n_components=2 or UMAP, or fit it on a sample and"
                " transform the rest."
            )
        self.perplexity_ = float(max(1, min(self.perplexity, (n - 1) / 2)))
        if self.perplexity_ < self.perplexity:
            self.notes_.append(
                f"Perplexity was reduced from {self.perplexity:g} to {self.perplexity_:.3g}, to suit {n}"
                " distinct rows."
            )
        return min(n - 1, int(3 * self.perplexity_))  # ties beyond that are too faint to matter

    def _ties(self, squared_distance: Matrix) -> Matrix:
        return affinities.perplexity_ties(squared_distance, self.perplexity_)
