"""How strongly is each row tied to its neighbours? t-SNE and UMAP both begin with this graph.

A tie fades as exp(−β · gap), where the gap is how much further a neighbour is than the nearest one.
Each row gets its own β, so that rows in dense and in sparse regions have equally many ties.

    t-SNE    gaps in squared distance. The ties p(j|i) sum to 1, and β makes their perplexity,
             exp(−Σ p log p), which is an effective number of neighbours, equal to the one asked for.
             Then Pᵢⱼ = (p(j|i) + p(i|j)) / 2n.
    UMAP     gaps in distance. β makes the ties sum to log₂(neighbours). Each is read as the chance
             that an edge exists, so the two directions a and b combine as a + b − ab.

van der Maaten and Hinton (2008), Visualizing data using t-SNE; McInnes, Healy and Melville (2018), UMAP.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Vector, ratio
from ..numerics.minimize import bisect


class Graph(NamedTuple):
    """A sparse symmetric matrix. Row i's entries are at positions starts[i] to starts[i + 1]."""

    starts: Vector  # (n + 1,)
    neighbor: Vector  # each entry's column
    weight: Vector


def perplexity_ties(squared_distance: Matrix, perplexity: float) -> Matrix:
    """p(j|i) for each row's neighbours, (n, m)."""

    def entropy(exponents: Matrix) -> Vector:  # −Σ p log p, where p = e⁻ˣ / Σe⁻ˣ
        ties = np.exp(-exponents)
        total = ties.sum(axis=1)
        return np.log(total) + np.einsum("ij,ij->i", ties, exponents) / total

    ties = _fading_ties(squared_distance, entropy, np.log(perplexity))
    return ties / ties.sum(axis=1, keepdims=True)


def fuzzy_ties(squared_distance: Matrix) -> Matrix:
    """UMAP's ties, (n, m). As in umap-learn, a row counts as one of its own neighbours, making m + 1."""
    target = np.log2(squared_distance.shape[1] + 1)
    return _fading_ties(np.sqrt(squared_distance), lambda exponents: np.exp(-exponents).sum(axis=1), target)


def _fading_ties(distance: Matrix, spread: Callable[[Matrix], Vector], target: float) -> Matrix:
    """exp(−β · gap), with each row's β chosen so that spread(β · gap), which falls with β, is the target."""

    def solve(gaps: Matrix) -> Matrix:
        gaps = ratio(gaps, gaps[:, -1:]).astype(np.float32)  # from 0 to 1, whatever the data's units

        def exponents(log_beta: Vector) -> Matrix:
            return np.minimum(np.exp(log_beta)[:, None] * gaps, 60)  # e⁻⁶⁰ is as good as 0, and quicker

        # β from e⁻⁸ to e⁵⁶.
        low = np.full(len(gaps), -8, np.float32)
        high = np.full(len(gaps), 56, np.float32)
        log_beta = bisect(lambda guess: target - spread(exponents(guess)), low, high, halvings=25)
        return np.exp(-exponents(log_beta))

    parts = (solve(distance[rows] - distance[rows, :1]) for rows in blocks(*distance.shape, cells=2**16))
    return np.vstack(list(parts)).astype(float)


def symmetric_graph(index: Matrix, ties: Matrix, combine: np.ufunc) -> Graph:
    """List every tie both ways round, sort by (row, column), and `combine` the pairs that meet."""
    n = len(index)
    own = np.arange(n)[:, None]
    keys = np.concatenate([(own * n + index).ravel(), (index * n + own).ravel()])
    order = np.argsort(keys)
    keys.sort()
    firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    # The keys list the ties twice, so positions past the end wrap round.
    weight = combine.reduceat(ties.astype(np.float32).take(order, mode="wrap"), firsts)
    keys = keys[firsts]
    return Graph(np.searchsorted(keys, n * np.arange(n + 1)), keys % n, weight)


def joint_probabilities(index: Matrix, ties: Matrix) -> Graph:
    """t-SNE's P, which sums to 1."""
    return symmetric_graph(index, ties / (2 * len(index)), np.add)


def fuzzy_union(index: Matrix, ties: Matrix) -> Graph:
    """UMAP's graph. An edge is absent only if both its directions are: 1 − (1 − a)(1 − b) = a + b − ab."""
    absent = symmetric_graph(index, 1 - ties, np.multiply)
    return absent._replace(weight=1 - absent.weight)
