"""What does an axis have to do with a grouping that played no part in making it?

Let a score y have mean ȳ and variance s² over n rows, and mean ȳ_g over the n_g rows of group g.

    η² = Σ n_g (ȳ_g − ȳ)² / (n s²)                         the share of variance between groups
    v  = (ȳ_g − ȳ) / √(s²/n_g · (n − n_g)/(n − 1))         the v-test of group g

The denominator of v is the standard error of the mean of n_g rows drawn without replacement.
So v reads like a z-score: beyond ±2, the group is further out than a random one would be.

Husson, Lê and Pagès (2017), Exploratory Multivariate Analysis by Example Using R.
"""

from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector, ratio


class Groups(NamedTuple):
    means: Matrix  # (groups, k)
    v_test: Matrix  # (groups, k)
    eta2: Vector  # (k,)


def compare_groups(Y: Matrix, group: Vector, weights: Vector) -> Groups:
    """Relate the scores Y to groups numbered from 0. A row of weight 2 counts twice."""
    sizes = np.bincount(group, weights)
    n = sizes.sum()
    centre = weights @ Y / n
    D = Y - centre
    variance = weights @ D**2 / n
    gaps = np.column_stack([np.bincount(group, weights * d) for d in D.T]) / sizes[:, None]
    eta2 = ratio(sizes @ gaps**2 / n, variance)
    return Groups(centre + gaps, v_test(ratio(gaps, np.sqrt(variance)), sizes / n, n), eta2)


def v_test(gaps: Matrix, shares: Vector, n: float) -> Matrix:
    """v from gaps (ȳ_g − ȳ) / s and shares n_g / n. A group that holds every row has v = 0."""
    rest = np.where(shares > 1 - 1e-12, 0, 1 - shares)
    return gaps * np.sqrt(ratio(shares * (n - 1), rest))[:, None]
