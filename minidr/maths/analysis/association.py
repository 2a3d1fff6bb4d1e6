"""What does an axis have to do with a column that played no part in making it?

Let a score y have mean ȳ and variance s² over n rows, and mean ȳ_g over the n_g rows of group g.

    η² = Σ n_g (ȳ_g − ȳ)² / (n s²)                         the share of variance between groups
    v  = (ȳ_g − ȳ) / √(s²/n_g · (n − n_g)/(n − 1))         the v-test of group g

The denominator of v is the standard error of the mean of n_g rows drawn without replacement.
So v reads like a z-score: beyond ±2, the group is further out than a random one would be.
For a numeric column, the squared correlation r² is the share that a straight line explains.

With weights, the means are weighted, and a few heavy rows make them less certain. Any sum Σ aᵢyᵢ has
variance s² Σ aᵢ² by chance, and the tests use that, so that the weights' unit never matters.

Husson, Lê and Pagès (2017), Exploratory Multivariate Analysis by Example Using R.
"""

from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector, ratio
from ..numerics.distributions import hypergeometric_p, normal_quantile, share_upper_tail
from ..numerics.weighting import effective_rows


class Groups(NamedTuple):
    means: Matrix  # (groups, k)
    v_test: Matrix  # (groups, k)
    eta2: Vector  # (k,)
    expected: float  # the η² that chance gives on average


def compare_groups(Y: Matrix, group: Vector, weights: Vector, squares: Vector) -> Groups:
    """Relate the scores Y to groups numbered from 0.

    `squares` holds the squared weights; or, if a weight counts identical rows, the weights themselves.
    """
    sizes, total = np.bincount(group, weights), weights.sum()
    shares = sizes / total
    centre = weights @ Y / total
    D = Y - centre
    sd = np.sqrt(weights @ D**2 / total)
    gaps = np.column_stack([np.bincount(group, weights * d) for d in D.T]) / sizes[:, None]
    chance = chance_variances(shares, np.bincount(group, squares) / total**2, squares.sum() / total**2)
    eta2 = shares @ ratio(gaps, sd) ** 2
    return Groups(centre + gaps, v_test(ratio(gaps, sd), chance), eta2, float(shares @ chance))


def chance_variances(shares: Vector, squares: Vector, all_squares: Vector | float) -> Vector:
    """The variance by chance of each (ȳ_g − ȳ) / s, for weights that sum to 1.

    A group has `shares` of the weight, and its squared weights sum to `squares`. In ȳ_g − ȳ, a row
    inside the group has a = w (1/share − 1), and a row outside has a = −w.
    """
    sums = squares * (1 / shares - 1) ** 2 + (all_squares - squares)
    is_everyone = shares > 1 - 1e-12
    return np.where(is_everyone, 0, ratio(sums, 1 - all_squares))  # the divisor turns n into n − 1


def v_test(gaps: Matrix, chance: Vector) -> Matrix:
    """v from the gaps (ȳ_g − ȳ) / s. A group that holds every row has v = 0."""
    return ratio(gaps, np.sqrt(chance)[:, None])


def correlate(Y: Matrix, x: Vector, weights: Vector, squares: Vector) -> tuple[Vector, float]:
    """The correlation r of x with each score, and the r² that chance gives on average."""
    w, squares = weights / weights.sum(), squares / weights.sum() ** 2
    D, d = Y - Y[0], x - x[0]  # measuring from a real row keeps a constant exact
    D, d = D - w @ D, d - w @ d
    r = ratio((w * d) @ D, np.sqrt(w @ d**2) * np.sqrt(w @ D**2)).clip(-1, 1)
    expected = ratio(squares @ d**2, (w @ d**2) * (1 - squares.sum()))
    return r, float(expected)


def p_value(shares: Vector, df: int, expected: float) -> Vector:
    """The F-test, which for df = 1 is the t-test, of the shares of variance explained by df predictors.

    By chance they explain df / (n − 1), so `expected` tells how many rows the weights are worth.
    """
    left = df / expected - df if expected > 0 else 0
    if left < 1e-6:  # nothing varies, or every group is a single row
        return np.ones(len(shares))
    return np.array([share_upper_tail(share, df, left) for share in shares.tolist()])


def exact_tests(members: Matrix, answer: Vector, weights: Vector) -> tuple[Matrix, Vector]:
    """For groups, given as 0/1 columns: each answer's v-test, (answers, groups), and the column's p-values.

    A count of rare answers in a small group is far from normal, so v is the z that has the exact p-value. The
    column's p-value is the least of its answers', times the number of tests (Bonferroni). Two answers are one test.
    """
    w = weights * effective_rows(weights) / weights.sum()
    givers, sizes = np.bincount(answer, w), w @ members
    counts = np.column_stack([np.bincount(answer, w * is_member) for is_member in members.T])
    p = np.vectorize(hypergeometric_p)(counts, givers[:, None], sizes, w.sum())
    v = -normal_quantile(p / 2) * np.sign(counts - np.outer(givers, sizes) / w.sum())
    return v, (p.min(axis=0) * (len(givers) if len(givers) > 2 else 1)).clip(max=1)
