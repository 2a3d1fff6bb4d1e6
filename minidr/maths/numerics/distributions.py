"""The normal and chi-square distributions, from which p-values and confidence intervals are read.

Both kinds of chi-square come from one series. With a = df/2 and h = x/2, take Poisson-like terms

    t(s) = hˢ e⁻ʰ / Γ(s + 1)

Integrating the density by parts again and again gives P(χ² ≤ x) = t(a) + t(a + 1) + t(a + 2) + …,
and the terms t(a − 1) + t(a − 2) + … below make up the other tail. A non-central χ², which is what
a slightly wrong model produces, is a central one whose df has 2j added, with j drawn from a
Poisson distribution of mean ncp/2. The non-centrality, ncp, is how far its mean exceeds df.

Abramowitz and Stegun (1964), Handbook of Mathematical Functions, sections 26.3 and 26.4.
"""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector
from .minimize import bisect


def normal_cdf(z: Matrix) -> Matrix:
    """P(Z ≤ z). erfc keeps its accuracy far out in the tail."""
    return _each(math.erfc, -np.asarray(z) / math.sqrt(2)) / 2


def normal_quantile(probability: Matrix) -> Matrix:
    """The z with P(Z ≤ z) = probability. It stays finite, even for 0 and 1."""
    return _each(NormalDist().inv_cdf, np.clip(probability, 1e-300, 1 - 1e-16))


def chi2_upper_tail(x: float, df: int) -> float:
    """P(χ² > x), the p-value. For odd df the terms stop at s = 1/2, and a normal tail completes them."""
    if x <= 0:
        return 1.0
    s = df / 2 - np.arange(1, df // 2 + 1)
    rest = math.erfc(math.sqrt(x / 2)) if df % 2 else 0.0
    return min(1.0, float(_terms(s, x / 2, _each(math.lgamma, s + 1)).sum()) + rest)


def share_upper_tail(share: float, df: float, df_left: float) -> float:
    """P(a / (a + b) > share) for independent χ² variables a and b, on df and df_left degrees of freedom.

    That is the p-value of the F-test. Such a share follows the beta distribution, and like χ² its lower
    tail is a series, which converges quickly up to about the mean. Beyond it, ask about b's share instead.
    """
    if not 0 < share < 1:
        return float(share <= 0)
    a, b = df / 2, df_left / 2
    if share < (a + 1) / (a + b + 2):
        return 1 - _beta_lower_tail(share, a, b)
    return _beta_lower_tail(1 - share, b, a)


def _beta_lower_tail(x: float, a: float, b: float) -> float:
    """Abramowitz and Stegun's 26.5.4: each term is the last one times x (a + b + j) / (a + 1 + j)."""
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    term = total = math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a
    j = np.arange(256.0)
    while term > 1e-17 * total:
        terms = term * np.cumprod(x * (a + b + j) / (a + 1 + j))
        term, total, j = terms[-1], total + terms.sum(), j[-1] + 1 + np.arange(min(2 * len(j), 2**20))
    return min(1.0, float(total))


class ChiSquareTest(NamedTuple):
    """A test statistic, its degrees of freedom, and its p-value."""

    chi2: float
    df: int
    p_value: float  # NaN if df is 0: a model with as many parameters as facts cannot be tested


def chi_square_test(chi2: float, df: int) -> ChiSquareTest:
    chi2 = max(float(chi2), 0.0)
    return ChiSquareTest(chi2, df, chi2_upper_tail(chi2, df) if df else np.nan)


def noncentrality(x: float, df: int, probabilities: Vector) -> Vector:
    """For each probability, the ncp at which P(χ² ≤ x) equals it; or 0 if even ncp = 0 gives less."""
    if x <= 0:
        return np.zeros(len(probabilities))
    # Only terms within a few standard deviations of s = h matter, which keeps the sums short for any x.
    centre, reach = max(0.0, (x - df) / 2), 12 * math.sqrt(x / 2) + 40
    j = np.arange(max(0, int(centre - reach)), int(centre + reach))
    t = _terms(df / 2 + j, x / 2, _each(math.lgamma, df / 2 + j + 1))
    central = np.cumsum(t[::-1])[::-1]  # P(χ² ≤ x) on df + 2j degrees of freedom
    log_factorials = _each(math.lgamma, j + 1.0)

    def cdf(ncp: Vector) -> Vector:
        return _terms(j, ncp[:, None] / 2, log_factorials) @ central

    low, high = (np.full(len(probabilities), max(0, 2 * centre + side * reach)) for side in (-1, 1))
    ncp = bisect(lambda ncp: probabilities - cdf(ncp), low, high, halvings=40)
    return np.where(central[0] > probabilities, ncp, 0.0)


def bivariate_normal(x: Matrix, y: Matrix, rho: Matrix) -> tuple[Matrix, Matrix]:
    """P(X ≤ x, Y ≤ y) − P(X ≤ x) P(Y ≤ y) for standard normals with correlation ρ, and its slope in ρ.

    That slope is the density at (x, y), so we integrate the density from 0 to ρ. Writing ρ = sin θ
    removes its pole at ρ = ±1, and leaves a smooth curve that a few Gauss–Legendre points capture.
    """

    def curve(theta: Matrix) -> Matrix:
        return np.exp((x * y * np.sin(theta) - (x * x + y * y) / 2) / np.cos(theta) ** 2) / (2 * np.pi)

    end = np.arcsin(rho)
    points, weights = np.polynomial.legendre.leggauss(12 if np.abs(rho).max() < 0.8 else 48)  # on (−1, 1)
    area = sum(weight * curve(end * (point + 1) / 2) for point, weight in zip(points, weights)) * end / 2
    return area, curve(end) / np.cos(end)


def _terms(s: Vector, h: Matrix | float, log_gamma: Vector) -> Matrix:
    """t(s), through logarithms, since hˢ and Γ(s + 1) both overflow."""
    return np.exp(s * np.log(h) - h - log_gamma)


def _each(f: Callable[[float], float], x: Matrix) -> Matrix:
    return np.array([f(value) for value in x.ravel().tolist()]).reshape(x.shape)


def hypergeometric_p(count: float, marked: float, drawn: float, n: float) -> float:
    """Two-sided mid-p: of n rows some are `marked`, and `count` of those are among the rows `drawn` at random."""
    count, marked, drawn, n = (round(x) for x in (count, marked, drawn, n))
    x = np.arange(max(0, marked + drawn - n), min(marked, drawn) + 1.0)  # the possible counts
    # The logarithms of P(x + 1) / P(x).
    steps = np.log((marked - x[:-1]) * (drawn - x[:-1]) / (x[1:] * (n - marked - drawn + x[1:])))
    logs = np.append(0, np.cumsum(steps))
    chances = np.exp(logs - logs.max())
    count = np.clip(count, x[0], x[-1])  # rounded weights may overshoot
    tail = min(chances[x < count].sum(), chances[x > count].sum())
    return float((2 * tail + chances[x == count].sum()) / chances.sum())
