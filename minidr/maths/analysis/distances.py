"""How far apart are two rows? Maps and k-means ask this of a great many pairs.

Expanding the square turns all the distances from a block of rows into one matrix product:

    ‖a − b‖² = ‖a‖² − 2a·b + ‖b‖²

That is quick, but only an estimate. When a and b are close together and far from the origin, the
three terms cancel, and what is left may be all rounding error. With p columns the error is at most
about pε (‖a‖ + ‖b‖)², which for close rows is 4pε‖a‖². So we estimate every distance, and then measure
Σ(a − b)² directly for the few pairs where an error of that size could matter.

Higham (2002), Accuracy and Stability of Numerical Algorithms, chapter 3.
"""

from collections.abc import Iterator

import numpy as np

from ..large.blocks import blocks
from ..notation import EPSILON, Matrix, Vector


def middle(X: Matrix) -> Vector:
    """A point among the rows, which no outlier can drag away: the medians of up to 100 of them."""
    sample = np.sort(X[:: len(X) // 100 + 1], axis=0)
    return sample[len(sample) // 2].astype(float)


def squared_lengths(A: Matrix) -> Vector:
    return np.einsum("ij,ij->i", A, A)


def rounding_error(A: Matrix) -> Vector:
    """For each row of A, the most by which its estimated squared distance to a close row can be wrong."""
    return 4 * (A.shape[1] + 2) * EPSILON * squared_lengths(A)


def estimates(A: Matrix, B: Matrix) -> Iterator[tuple[slice, Matrix, Vector]]:
    """For each block of A's rows: the rows, their squared distances to all of B's, and the rounding error."""
    origin = middle(B)
    right = np.ones((len(B), B.shape[1] + 2))  # rows [b, ‖b‖², 1]
    right[:, :-2] = B - origin
    right[:, -2] = squared_lengths(right[:, :-2])
    for rows in blocks(len(A), len(B), cells=max(2**18, 64 * len(B))):
        a = A[rows] - origin
        left = np.column_stack([-2 * a, np.ones(len(a)), squared_lengths(a)])
        yield rows, left @ right.T, rounding_error(a)


def measured(A: Matrix, B: Matrix, i: Vector, j: Vector) -> Vector:
    """Σ(a − b)² for the pairs of rows A[i] and B[j]."""
    squared = np.empty(len(i))
    for pairs in blocks(len(i), A.shape[1], cells=2**16):
        differences = np.subtract(A.take(i[pairs], axis=0), B.take(j[pairs], axis=0), dtype=float)
        squared[pairs] = squared_lengths(differences)
    return squared


def mend(D: Matrix, A: Matrix, B: Matrix, below: Vector) -> None:
    """Replace, in place, each row's estimates that fall below its limit by their measured values."""
    i, j = positions(below[:, None] > D)
    D[i, j] = measured(A, B, i, j)


def positions(mask: Matrix) -> tuple[Vector, Vector]:
    """The rows and columns of the true entries, as np.nonzero gives them, but several times as fast."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])
