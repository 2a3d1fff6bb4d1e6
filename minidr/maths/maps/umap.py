"""UMAP: can we draw a map whose graph of neighbours matches the data's?

The graph gives each pair of rows a weight, the chance that they are joined (affinities.py). On the
map, two points at squared distance s are joined with chance q(s) = 1 / (1 + a sᵇ). We lower the
cross-entropy between the two by sampling. Each step pulls every point towards one neighbour, drawn
by weight, and pushes it from a few random points (negative samples), which are seldom neighbours:

    pull:   descend −log q          yᵢ ← yᵢ − rate · 2ab sᵇ⁻¹ / (1 + a sᵇ) · (yᵢ − yⱼ)
    push:   descend −log(1 − q)     yᵢ ← yᵢ + rate · 2b / (s (1 + a sᵇ)) · (yᵢ − yⱼ)

Thousands of points move at once, so that a step is a handful of array operations.

McInnes, Healy and Melville (2018), UMAP: uniform manifold approximation and projection.
"""

from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Progress, Vector
from ..numerics.minimize import Local, minimize
from .affinities import Graph

DRAWS = 64  # how finely a row's weights are turned into chances


class Curve(NamedTuple):
    a: float
    b: float

    def pull(self, s: Vector) -> Vector:
        """The gradient of −log q is this times yᵢ − yⱼ."""
        power = self.a * s**self.b
        return 2 * self.b * power / ((s + 1e-12) * (1 + power))

    def push(self, s: Vector) -> Vector:
        """The gradient of −log(1 − q) is minus this times yᵢ − yⱼ. The 0.001 keeps it finite at s = 0."""
        return 2 * self.b / ((s + 0.001) * (1 + self.a * s**self.b))


def fit_curve(min_dist: float) -> Curve:
    """Choose a and b, by least squares, so that q is 1 out to `min_dist` and then decays exponentially."""
    d = np.linspace(0, 3, 300)[1:]
    wanted, log_s = np.exp(-np.maximum(d - min_dist, 0)), np.log(d**2)

    def misfit(x: Vector) -> Local:  # x = (log a, b)
        q = 1 / (1 + np.exp(x[0] + x[1] * log_s))
        slopes = -q * (1 - q) * np.array([np.ones_like(d), log_s])  # ∂q/∂x, (2, points)
        return Local(np.sum((q - wanted) ** 2) / 2, slopes @ (q - wanted), slopes @ slopes.T)

    log_a, b = minimize(misfit, np.array([0.0, 1.0])).x
    return Curve(float(np.exp(log_a)), float(b))


def neighbor_draws(graph: Graph, rng: np.random.Generator) -> Matrix:
    """(DRAWS, n): column i lists i's neighbours, each about in proportion to its weight, in random order."""
    running = np.concatenate([[0], np.cumsum(graph.weight, dtype=float)])
    first, last = running[graph.starts[:-1], None], running[graph.starts[1:], None]
    draws = np.empty((DRAWS, len(first)), np.intp)
    for rows in blocks(len(first), DRAWS, cells=2**16):
        evenly_spaced = first[rows] + (last[rows] - first[rows]) * (np.arange(DRAWS) + 0.5) / DRAWS
        neighbors = graph.neighbor[np.searchsorted(running, evenly_spaced) - 1]
        draws[:, rows] = rng.permuted(neighbors, axis=1).T
    return draws


def smoothed(start: Matrix, draws: Matrix) -> Matrix:
    """Draw each point towards its neighbours, again and again, and scale the result to a width of 10.

    This leans the start towards the graph's smoothest eigenvectors, the usual start for UMAP. Stopping
    early keeps the parts of a disconnected graph where the start had put them.
    """
    Y: Matrix = start.T.astype(np.float32)
    for neighbors in draws:
        Y = (Y + Y.take(neighbors, axis=1)) / 2
    Y = Y + 0.01 * start.T
    return (10 * Y / np.ptp(Y, axis=1).max()).astype(np.float32)


def embed(
    graph: Graph,
    start: Matrix,
    curve: Curve,
    steps: int,
    negatives: int,
    rng: np.random.Generator,
    progress: Progress = iter,
) -> Matrix:
    """Move the points from their start, with a rate that falls to zero."""
    n, draws = len(start), neighbor_draws(graph, rng)
    Y = np.ascontiguousarray(smoothed(start, draws))  # (k, n): each coordinate in one run, for quick look-ups
    # A row with more weight would be drawn more often. Here it is drawn as often, but moves further:
    # by the square root, which adds as much jitter as the extra draws would have.
    degrees = np.add.reduceat(graph.weight, graph.starts[:-1])
    reach = np.sqrt(degrees / degrees.mean())
    width = min(n, 4096)  # points move a block at a time, so that the work stays in the processor's cache
    room = 1.0 if len(Y) > 1 else 0.5  # on a line, points cannot step round each other, so go gently

    for step in progress(range(steps)):
        # Start boldly, and leave many small steps for the end, when the jitter of sampling has to die down.
        rates = 2 * room * (1 - step / steps) ** 3 * reach
        strangers = Y.take(rng.integers(n, size=(negatives, width)), axis=1)  # the same for every block
        for points in blocks(n, 1, most_rows=width):
            y, rate = Y[:, points], rates[points]
            for turn in (2 * step, 2 * step + 1):  # an edge pulls at both its ends, so twice
                D = y - Y.take(draws[turn % DRAWS, points], axis=1)
                y -= rate * _move(curve.pull(_squared(D)), D)
            D = y[:, None] - strangers[:, :, : len(rate)]  # (k, negatives, points)
            y += room * rate * _move(curve.push(_squared(D)), D).sum(axis=1)
    return (Y.T - Y.mean(axis=1)).astype(float)


def _squared(D: Matrix) -> Matrix:
    """s for each pair, from differences that have their k coordinates along the first axis."""
    return np.einsum("k...,k...->...", D, D)


def _move(size: Matrix, D: Matrix) -> Matrix:
    """size · D, kept within ±4, or a pair that is very close would be flung far apart."""
    return (size * D).clip(-4, 4)
