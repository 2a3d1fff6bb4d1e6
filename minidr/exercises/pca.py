"""The exercises on principal components. No ordinary case is centred, and most are not square."""

import numpy as np

from ..maths.notation import Matrix, Vector
from .exercise import Exercise, Slip

TALL = [[1, 2], [3, 3], [5, 7]]
LARGER = [[2, 0, 1], [4, 1, 7], [3, 5, 2], [9, 4, 4], [1, -2, 3]]
SQUARE = [[1, 4, 0], [3, 1, 5], [8, 2, 1]]
THIN = [[1e9, 1e9], [-1e9, -1e9], [1, -1], [-1, 1]]  # in ZᵀZ, the last two rows are lost to rounding
CASES = [(TALL, 1), (TALL, 2), (SQUARE, 2), (LARGER, 2), (LARGER, 3)]

ROWS_AS_VARIABLES = "np.cov(X) takes each row for a variable. Ours are the columns, so use np.cov(X.T)."
NOT_CENTRED = "The data are not centred. Variance is spread about the mean: yours is spread about zero."
ONE_MEAN = "One mean was taken off the whole table. Each column has a mean of its own."
N_FOR_N_MINUS_1 = "You divide by n, as np.var does. A sample's variance divides by n - 1, which is ddof=1."
NOT_DIVIDED = "This is a sum of squares, which grows with the number of rows. A variance does not."
NOT_NORMALISED = (
    "v is not normalised. Only its direction should matter, but your answer depends on its length."
)
SMALLEST_FIRST = (
    "The smallest come first, as eigh gives them. Variances and axes must both start from the largest."
)
UNSORTED = "np.linalg.eig gives its eigenvalues in no fixed order. Sort them, or use eigh, which does."
ROWS_FOR_COLUMNS = (
    "Rows and columns are mixed up. Each axis is a column: eigh gives them so, but svd gives rows."
    " To reverse the columns, write V[:, ::-1]; V[::-1] reverses the rows."
)
SCALED = "The columns were scaled as well as centred. This exercise leaves them in their own units."
NOT_SQUARED = "A singular value is a length, and a variance is in squared units. Yours are not squared."
THROUGH_COVARIANCES = (
    "The small variance is lost to rounding, as it is when the covariance matrix is formed. Use no eigh here:"
    " take the SVD of the centred table itself."
)
NOT_STANDARDISED = "The columns are not standardised. Divide each by its standard deviation before the PCA."
MIXED_DIVISORS = (
    "np.std divides by n unless it is given ddof=1. Use the same divisor there as in the variances."
)
BARE_WEIGHTS = "These are the weights, V. A loading is a weight times the square root of the eigenvalue."
NO_ROOT = "You multiply by each component's variance. Multiply by its standard deviation."
OWN_MEAN = "Use the mean that you are given: these may be new rows, with a mean of their own."
NOT_TAKEN_OFF = "The mean is not taken off. The axes pass through the mean, not through zero."
NOT_PUT_BACK = "The mean is not put back. Your rows have the right shape, but sit around zero."


def centred(X: Matrix, slip: Slip) -> tuple[Matrix, int]:
    """Z, and the divisor that turns its sums of squares into variances."""
    X = slip(X, ROWS_AS_VARIABLES, X.T)
    Z = slip(X - X.mean(axis=0), NOT_CENTRED, X)
    Z = slip(Z, ONE_MEAN, X - X.mean())
    divisor = slip(len(X) - 1, N_FOR_N_MINUS_1, len(X))
    return Z, slip(divisor, NOT_DIVIDED, 1)


def leading_axes(Z: Matrix, k: int, slip: Slip) -> tuple[Vector, Matrix]:
    """The k largest singular values, and their axes as columns."""
    _, sigma, Vt = np.linalg.svd(Z, full_matrices=False)
    ranks = np.arange(len(sigma))
    ranks_from_eig = np.argsort(np.argsort(-np.linalg.eig(Z.T @ Z).eigenvalues))
    kept = slip(ranks[:k], SMALLEST_FIRST, ranks[::-1][:k], ranks[:k][::-1])
    kept = slip(kept, UNSORTED, ranks_from_eig[:k], ranks_from_eig[::-1][:k])
    V = Vt.T
    flipped = V[::-1, ::-1]  # eigh's matrix, with its rows reversed in place of its columns
    axes = slip(V[:, kept], ROWS_FOR_COLUMNS, Vt[:k], V[:k], Vt[:, :k], flipped[:k], flipped[:, :k])
    return sigma[kept], axes


@Exercise("variance", cases=[([[1, 2], [3, 7]], [1, 0]), (TALL, [3, 4]), (LARGER, (3,))])
def variance_along(X: Matrix, v: Vector, slip: Slip) -> float:
    """The sample variance of the rows' positions along a direction."""
    Z, divisor = centred(X, slip)
    scores = Z @ slip(v / np.linalg.norm(v), NOT_NORMALISED, v)
    variance = scores @ scores / divisor
    return slip(variance, "This is the standard deviation. The variance is its square.", variance**0.5)


@Exercise("variances, axes", cases=CASES, signed_part=1)
def pca_by_eigh(X: Matrix, k: int, slip: Slip) -> tuple[Vector, Matrix]:
    """The k largest solutions of Cv = λv."""
    Z, divisor = centred(X, slip)
    sigma, V = leading_axes(slip(Z, SCALED, Z / Z.std(axis=0, ddof=1)), k, slip)
    return slip(sigma**2 / divisor, NOT_SQUARED, sigma, sigma / divisor, sigma / divisor**0.5), V


@Exercise("variances, axes", cases=CASES, traps={THROUGH_COVARIANCES: (THIN, 2)}, signed_part=1)
def pca_by_svd(X: Matrix, k: int, slip: Slip) -> tuple[Vector, Matrix]:
    """The same answer, but right even for an axis with almost no variance."""
    return pca_by_eigh(X, k, slip)


@Exercise("loadings", cases=CASES, signed_part=0)
def loadings(X: Matrix, k: int, slip: Slip) -> Matrix:
    """The correlation of each column with each component of the standardised table: L = V√λ."""
    Z, divisor = centred(X, slip)
    spreads = slip(Z.std(axis=0, ddof=1), MIXED_DIVISORS, Z.std(axis=0))
    sigma, V = leading_axes(slip(Z / spreads, NOT_STANDARDISED, Z), k, slip)
    variances = sigma**2 / divisor
    L = slip(V * variances**0.5, BARE_WEIGHTS, V)
    L = slip(L, NO_ROOT, V * variances)
    return slip(L, NOT_STANDARDISED, L / spreads[:, None])  # the correlations with an unscaled PCA


@Exercise(
    "rebuilt",
    cases=[
        ([[1, 2], [5, 4]], [3, 3], [[1], [0]]),
        (TALL, (2,), [[0.6], [0.8]]),
        (LARGER, (3,), [[0.36, 0.8], [0.48, -0.6], [0.8, 0]]),
    ],
)
def reconstruct(X: Matrix, mean: Vector, V: Matrix, slip: Slip) -> Matrix:
    """The nearest point to each row on the plane that passes through the mean along V's columns."""
    mean = slip(mean, OWN_MEAN, X.mean(axis=0))
    projected = slip(X - mean, NOT_TAKEN_OFF, X) @ V @ V.T
    return slip(mean + projected, NOT_PUT_BACK, projected)


def diagnose_iteration(C: Matrix, value: Vector, v: Vector) -> str:
    """An iteration's wrong answers depend on where it started, so they are known by their symptoms."""
    _, axis = power_iteration(C, Slip())
    if value.ndim > 0 or v.shape != axis.shape:
        return ""
    if not abs(np.linalg.norm(v) - 1) < 1e-3:
        return (
            "The vector is not normalised. Each product with C stretches it, and it must keep a length of 1."
        )
    if np.linalg.norm(v - (v @ axis) * axis) < 1e-3:
        return "The vector is right, but not the eigenvalue. By how much does C stretch that vector?"
    if np.linalg.norm(C @ v - (v @ C @ v) * v) < 1e-6:
        return "This is an eigenvector, but not the first: the start had no part along that. Start at random."
    return (
        "Too few steps: the vector is still turning. The closer the top two eigenvalues, the more it needs, so go"
        " on until C @ v is the eigenvalue times v."
    )


def judge_iteration(steps: list[int]) -> str:
    """An iteration that knows when to stop works longer on the second case, nearly round, than on the last."""
    if steps[1] > steps[-1]:
        return ""
    return (
        "The answers are right, but an easy matrix takes as many steps as a hard one. Write the loop yourself,"
        " without eigh or svd, and leave it as soon as C @ v is the eigenvalue times v."
    )


@Exercise(
    "eigenvalue, vector",
    cases=[
        ([[5, 2], [2, 2]],),
        ([[60, 1, -1], [1, 60, -1], [-1, -1, 60]],),  # λ₂ / λ₁ = 59 / 62, so it needs over 100 steps
        # These two catch a tidy start. All ones is a lesser axis of the first, and every coordinate is
        # orthogonal to the first axis of one or the other.
        ([[2, -1, 0], [-1, 2, 0], [0, 0, 1]],),
        (np.diag([1, 1, 2]),),
    ],
    signed_part=1,
    diagnose=diagnose_iteration,
    judge_steps=judge_iteration,
    tolerance=3e-3,
)
def power_iteration(C: Matrix, slip: Slip) -> tuple[float, Vector]:
    """Where power iteration should end up."""
    values, V = np.linalg.eigh(C)
    return values[-1], V[:, -1]
