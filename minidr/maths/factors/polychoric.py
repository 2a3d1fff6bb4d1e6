"""Polychoric correlation: how strongly related are the continuous opinions behind two rating scales?

Suppose that each rating is a standard normal variable, cut at its own thresholds τ. The share of
answers at or below each level gives the thresholds, through the normal quantile. For two items with
correlation ρ, cell (a, b) of their cross-table N then has the probability of a rectangle,

    πₐb(ρ) = F(τₐ, τb) − F(τₐ₋₁, τb) − F(τₐ, τb₋₁) + F(τₐ₋₁, τb₋₁)

where F is the bivariate normal distribution function. We maximise Σ N log π by Fisher scoring,

    ρ ← ρ + (Σ N π′/π) / (n Σ π′²/π)

for all the pairs of items at once.

If no two rows put the items in opposite orders, as when a 2 × 2 table has an empty cell, then the maximum
is at ρ = 1, however few rows say so. So such a table's empty cells share half a row. They never get more
than unrelated items would give them, which would turn their silence into evidence for the opposite sign.

Olsson (1979), Maximum likelihood estimation of the polychoric correlation coefficient.
"""

import numpy as np

from ..large.blocks import blocks
from ..large.burt import burt_in_blocks
from ..notation import Matrix, Vector, ratio
from ..numerics.distributions import bivariate_normal, normal_quantile

LIMIT = 0.9999  # at ρ = ±1 the density is infinite


def cell_probabilities(tau: Matrix, shares: Matrix, pairs: Matrix, rho: Vector) -> tuple[Matrix, Matrix]:
    """π and π′ = dπ/dρ, each (pairs, levels, levels), for the items numbered in `pairs`, (2, pairs)."""
    first, second = pairs
    excess, slope = bivariate_normal(tau[first][:, :, None], tau[second][:, None, :], rho[:, None, None])

    # F is its value under independence, plus an excess. The excess and its slope are 0 at the thresholds ±∞.
    def rectangles(corners: Matrix) -> Matrix:
        return np.diff(np.diff(np.pad(corners, ((0, 0), (1, 1), (1, 1))), axis=1), axis=2)

    if_independent = shares[first][:, :, None] * shares[second][:, None, :]
    return np.maximum(if_independent + rectangles(excess), 1e-15), rectangles(slope)


def polychoric(codes: Matrix, weights: Vector | None = None) -> Matrix:
    """R for ratings coded 0, 1, 2, …, with −1 for a missing answer."""
    tables = cross_tables(codes, weights)
    p, _, levels, _ = tables.shape
    counts = np.einsum("jjaa->ja", tables)  # an item's table with itself has its counts on the diagonal
    shares = counts / counts.sum(axis=1, keepdims=True)
    tau = normal_quantile(shares.cumsum(axis=1)[:, :-1])

    R, all_pairs = np.eye(p), np.array(np.triu_indices(p, 1))
    for block in blocks(all_pairs.shape[1], levels**2):
        first, second = pairs = all_pairs[:, block]
        N = with_half_a_row(tables[first, second])
        R[first, second] = R[second, first] = _most_likely(N, tau, shares, pairs)
    return R


def cross_tables(codes: Matrix, weights: Vector | None = None) -> Matrix:
    """N for every two items, (p, p, levels, levels). An average row counts as 1."""
    n, p = codes.shape
    weights = np.ones(n) if weights is None else weights / weights.mean()
    slots = codes.max() + 2  # slot 0 collects an item's missing answers, and is then cut off
    B = burt_in_blocks(codes + 1 + slots * np.arange(p), weights, p * slots)
    return B.reshape(p, slots, p, slots)[:, 1:, :, 1:].transpose(0, 2, 1, 3)


def is_one_sided(N: Matrix) -> Vector:
    """For each table, whether it lacks two rows that rise together, or lacks two that go opposite ways."""

    def rise_together(N: Matrix) -> Vector:
        at_or_below = N.cumsum(axis=1).cumsum(axis=2)
        return (N[:, 1:, 1:] * at_or_below[:, :-1, :-1]).any(axis=(1, 2))

    return ~rise_together(N) | ~rise_together(N[:, ::-1])


def with_half_a_row(N: Matrix) -> Matrix:
    """The tables, with the empty cells of each one-sided table filled."""
    n = N.sum(axis=(1, 2), keepdims=True)
    if_independent = ratio(N.sum(axis=2, keepdims=True) * N.sum(axis=1, keepdims=True), n)
    added = np.where(N == 0, if_independent, 0)
    added *= 0.5 / np.maximum(added.sum(axis=(1, 2), keepdims=True), 0.5)
    return np.where(is_one_sided(N)[:, None, None], N + added, N)


def empty_corners(codes: Matrix) -> Matrix:
    """The pairs of items whose tables are one-sided, (pairs, 2)."""
    first, second = np.triu_indices(codes.shape[1], 1)
    return np.column_stack([first, second])[is_one_sided(cross_tables(codes)[first, second])]


def _most_likely(N: Matrix, tau: Matrix, shares: Matrix, pairs: Matrix) -> Vector:
    """Each step's sign tells on which side the maximum lies. A step that leaves that bracket is a bisection."""
    rho, low, high = np.zeros(len(N)), np.full(len(N), -LIMIT), np.full(len(N), LIMIT)
    todo = np.arange(len(N))
    for attempt in range(100):
        pi, slope = cell_probabilities(tau, shares, pairs[:, todo], rho[todo])
        score = (N[todo] * slope / pi).sum(axis=(1, 2))
        information = N[todo].sum(axis=(1, 2)) * (slope**2 / pi).sum(axis=(1, 2))
        low[todo] = np.where(score > 0, rho[todo], low[todo])
        high[todo] = np.where(score < 0, rho[todo], high[todo])
        proposed = rho[todo] + score / (information + 1e-300)
        is_inside = (low[todo] <= proposed) & (proposed <= high[todo]) & (attempt < 20)
        proposed = np.where(is_inside, proposed, (low[todo] + high[todo]) / 2)
        is_moving = np.abs(proposed - rho[todo]) > 1e-7
        rho[todo] = proposed
        if not len(todo := todo[is_moving]):
            break
    return rho
