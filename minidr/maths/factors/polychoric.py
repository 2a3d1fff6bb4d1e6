"""Polychoric correlation: how strongly related are the continuous opinions behind two rating scales?

Suppose that each rating is a standard normal variable, cut at its own thresholds τ. The share of
answers at or below each level gives the thresholds, through the normal quantile. For two items with
correlation ρ, cell (a, b) of their cross-table N then has the probability of a rectangle,

    πₐb(ρ) = F(τₐ, τb) − F(τₐ₋₁, τb) − F(τₐ, τb₋₁) + F(τₐ₋₁, τb₋₁)

where F is the bivariate normal distribution function. We maximise Σ N log π by Fisher scoring,

    ρ ← ρ + (Σ N π′/π) / (n Σ π′²/π)

for all the pairs of items at once. Olsson (1979), Maximum likelihood estimation of the polychoric
correlation coefficient.
"""

import numpy as np

from ..large.blocks import blocks
from ..large.burt import burt_in_blocks
from ..notation import Matrix, Vector
from ..numerics.distributions import bivariate_normal, normal_quantile

LIMIT = 0.9999  # a table with an empty corner would push ρ all the way to ±1


def cell_probabilities(tau: Matrix, shares: Matrix, pairs: Matrix, rho: Vector) -> tuple[Matrix, Matrix]:
    """π and π′ = dπ/dρ, each (pairs, levels, levels), for the items numbered in `pairs`, (2, pairs)."""
    first, second = pairs
    excess, slope = bivariate_normal(tau[first][:, :, None], tau[second][:, None, :], rho[:, None, None])

    # F is its value under independence, plus an excess. The excess and its slope are 0 at the thresholds ±∞.
    def rectangles(corners: Matrix) -> Matrix:
        return np.diff(np.diff(np.pad(corners, ((0, 0), (1, 1), (1, 1))), axis=1), axis=2)

    if_independent = shares[first][:, :, None] * shares[second][:, None, :]
    return np.maximum(if_independent + rectangles(excess), 1e-15), rectangles(slope)


def polychoric(codes: Matrix) -> Matrix:
    """R for ratings coded 0, 1, 2, …, with −1 for a missing answer."""
    n, p = codes.shape
    slots = codes.max() + 2  # slot 0 collects an item's missing answers, and is then cut off
    B = burt_in_blocks(codes + 1 + slots * np.arange(p), np.ones(n), p * slots)
    tables = B.reshape(p, slots, p, slots)[:, 1:, :, 1:]  # every cross-table
    counts = B.diagonal().reshape(p, slots)[:, 1:]
    shares = counts / counts.sum(axis=1, keepdims=True)
    tau = normal_quantile(shares.cumsum(axis=1)[:, :-1])

    R, all_pairs = np.eye(p), np.array(np.triu_indices(p, 1))
    for block in blocks(all_pairs.shape[1], slots**2):
        first, second = pairs = all_pairs[:, block]
        R[first, second] = R[second, first] = _most_likely(tables[first, :, second], tau, shares, pairs)
    return R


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
