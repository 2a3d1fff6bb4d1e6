"""t-SNE: can we draw a map on which each row keeps its nearest neighbours?

P holds the rows' ties in the data (affinities.py). On the map, two points are tied by

    wᵢⱼ = 1 / (1 + ‖yᵢ − yⱼ‖²)        Qᵢⱼ = wᵢⱼ / W,  where the number W = Σᵢ Σⱼ wᵢⱼ for i ≠ j

The heavy tail of w gives unrelated rows room to move far apart. We move the points to minimise

    KL = Σ Pᵢⱼ log(Pᵢⱼ / Qᵢⱼ)

    ∂KL/∂yᵢ = 4 Σⱼ Pᵢⱼ wᵢⱼ (yᵢ − yⱼ)  −  4 Σⱼ w²ᵢⱼ (yᵢ − yⱼ) / W
                attraction, to neighbours     repulsion, from every point (repulsion.py)

At first the attraction is exaggerated, so that clusters form before they have to find their places.
Most of a row's ties are faint, so on a large map its strong ties stand in for them until the last steps.

van der Maaten and Hinton (2008), Visualizing data using t-SNE.
"""

from collections.abc import Iterator

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Progress, Vector
from .affinities import Graph
from .repulsion import repulsion


def _edges(P: Graph, Y: Matrix) -> Iterator[tuple[slice, slice, Matrix, Vector]]:
    """For each cache-sized block of rows: the rows, their entries in P, yᵢ − yⱼ (k, entries), and 1/w."""
    coordinates, degrees = Y.T.copy(), np.diff(P.starts)  # each coordinate in one run, for quick look-ups
    for rows in blocks(len(Y), int(degrees.mean()), cells=2**16):
        entries = slice(P.starts[rows.start], P.starts[rows.stop])
        D = np.repeat(coordinates[:, rows], degrees[rows], axis=1)
        for d, y in zip(D, coordinates):
            d -= y.take(P.neighbor[entries], mode="wrap")  # nothing wraps; the mode skips a check
        yield rows, entries, D, 1 + np.einsum("ke,ke->e", D, D)


def attraction(P: Graph, Y: Matrix) -> Matrix:
    """Σⱼ Pᵢⱼ wᵢⱼ (yᵢ − yⱼ), summed only where P is not zero."""
    pull = np.empty_like(Y)
    for rows, entries, D, inverse_w in _edges(P, Y):
        D *= P.weight[entries] / inverse_w
        pull[rows] = np.add.reduceat(D, P.starts[rows] - entries.start, axis=1).T  # sums each row's entries
    return pull


def gradient(P: Graph, Y: Matrix, exaggeration: float = 1.0) -> Matrix:
    """∂KL/∂Y."""
    push, W = repulsion(Y)
    return 4 * (exaggeration * attraction(P, Y) - push / W)


def kl_divergence(P: Graph, Y: Matrix) -> float:
    """Σ P log(P/w) + log W, since P sums to 1."""
    terms = (
        P.weight[entries] @ np.log(P.weight[entries] * inverse_w + 1e-300)
        for _, entries, _, inverse_w in _edges(P, Y)
    )
    return float(sum(terms) + np.log(repulsion(Y).W))


def strong_ties(P: Graph) -> Graph:
    """Each row's ties above two thirds of its mean, raised to the sum of them all: about a quarter of P."""
    degrees, totals = np.diff(P.starts), np.add.reduceat(P.weight, P.starts[:-1])
    least = (2 / 3 * totals / degrees).astype(P.weight.dtype)
    kept = np.flatnonzero(P.weight >= np.repeat(least, degrees))
    starts, weight = np.searchsorted(kept, P.starts), P.weight[kept]
    weight *= np.repeat(totals / np.add.reduceat(weight, starts[:-1]), np.diff(starts))
    return Graph(starts, P.neighbor[kept], weight)


def embed(P: Graph, start: Matrix, steps: int, exaggeration: float, progress: Progress = iter) -> Matrix:
    """Gradient descent with momentum, from a start shrunk almost to a point."""
    n = len(start)
    strong = strong_ties(P) if n > 2000 else P
    Y = (1e-4 * start / start[:, 0].std()).astype(np.float32, order="F")  # each coordinate in one run
    velocity, gains = np.zeros_like(Y), np.ones_like(Y)
    for step in progress(range(steps)):
        # A row's ties sum to about 1/n, so a rate near n moves it about as far as its neighbours' centre.
        if step < steps // 4:
            boost, rate, momentum = exaggeration, n / (4 * exaggeration), 0.8
        else:  # spread out boldly, and slow down over the last tenth of the steps so as to settle
            boost, rate, momentum = 1, n / 2 * min(1, 10 * (1 - step / steps)), 0.9
        dY = gradient(strong if step < 0.88 * steps else P, Y, boost)
        # Each coordinate's gain grows while it keeps going downhill, and shrinks when it overshoots.
        gains = np.where(dY * velocity < 0, gains + 0.2, np.maximum(0.8 * gains, 0.01))
        velocity = momentum * velocity - np.clip(rate * gains * dY, -5, 5)
        Y += velocity
        Y -= Y.mean(axis=0)
    return Y.astype(float)
