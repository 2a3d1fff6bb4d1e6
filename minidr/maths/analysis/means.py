"""How far might a mean over some rows be from the mean over all rows of their kind?

Copies of a row bring no new evidence, so the deviations d = x − mean are first added up within each of the
g groups of equal rows. Without copies, this is the usual s / √n.

    standard error = √(g / (g − 1) · Σ (a group's sum of d)²) / n

Cochran (1977), Sampling Techniques, chapter 9A.
"""

import numpy as np

from ..notation import Vector


def standard_error(x: Vector, group: Vector) -> float:
    """That of the mean of x. It is infinite if there is only one group."""
    sums = np.bincount(np.unique(group, return_inverse=True)[1], x - x.mean())
    g = len(sums)
    return float(np.sqrt(g / (g - 1) * sums @ sums) / len(x)) if g > 1 else np.inf
