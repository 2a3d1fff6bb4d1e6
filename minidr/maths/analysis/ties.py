"""Are two neighbouring axes really different, or could another sample have swapped them?

If two axes hold the same variance, any rotation of the pair is as good, so neither means anything alone.
Their scores u and v then have E[u² − v²] = E[2uv] = 0, and the gap between their eigenvalues is only the
length of the sampling error in those two means. Each row's part in that error can be written down, so

    (λᵤ − λᵥ)² > 3 (Var[u² − v²] + Var[2uv]) / n

happens in about 5% of tied pairs: 3 is half of χ²'s 95th percentile on two degrees of freedom.

Tyler (1981), Asymptotic inference for eigenvectors.
"""

import numpy as np

from ..notation import Matrix, Vector


def is_tied_with_next(Y: Matrix, V: Matrix, spreads: Matrix) -> Vector:
    """For each axis but the last, from the scores Y (n, k) and the unit axes V (p, k) of scaled columns.

    A row that widens a column also widens what that column is divided by, which takes some of its effect
    back. `spreads` (n, p) is each row's part in those divisors: z² in PCA, and indicator / share in MCA.
    """
    variances = np.mean(Y**2, axis=0)
    level = (variances[:-1] + variances[1:]) / 2
    u, v, a, b = Y[:, :-1], Y[:, 1:], V[:, :-1], V[:, 1:]  # each axis beside the next
    stretch = u**2 - v**2 - level * (spreads @ (a**2 - b**2))
    turn = 2 * u * v - level * (spreads @ (2 * a * b))
    error = (stretch.var(axis=0) + turn.var(axis=0)) / len(Y)
    return np.diff(variances) ** 2 <= 3 * error + 1e-18
