"""One notation holds throughout the mathematics.

    n, p, k    the numbers of rows, of columns, and of dimensions kept
    i, j, a    a row; a column, or another row; an axis
    m          a number of neighbours, or of missing values
    X          the data, (n, p), one observation in each row
    Z          the data made ready: centred and scaled, or for categories the indicator matrix
    T          a table coded as numbers and indicators; in a network's training, the targets
    C, R       the covariance matrix and the correlation matrix, (p, p)
    λ, V       eigenvalues, largest first, and their unit eigenvectors as the columns of V
    U, σ       from the singular value decomposition (SVD), Z = U diag(σ) Vᵀ
    Y          the reduced data, (n, k): scores, codes or map positions
    L          loadings, (p, k)
    dA         the gradient of a loss with respect to A, with A's shape

A file's opening lines define any other symbol that it uses. Capitals are matrices unless it says
otherwise, and a trailing comment such as `# (n, k)` gives a shape. Functions leave their arguments
alone unless they say so.
"""

from collections.abc import Callable, Iterable

import numpy as np

Matrix = np.ndarray
Vector = np.ndarray

# Long loops run `for step in progress(range(steps))`, so that a caller can watch. `iter` watches nothing.
Progress = Callable[[range], Iterable[int]]

EPSILON = float(np.finfo(np.float64).eps)  # the relative rounding error of one operation


def ratio(top: Matrix, bottom: Matrix | float) -> Matrix:
    """top / bottom, and 0 where bottom is 0: an empty category or a constant column has no share."""
    return top / np.where(bottom == 0, np.inf, bottom)
