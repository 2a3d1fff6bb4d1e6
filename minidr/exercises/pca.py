"""The exercises on principal components. No table here is centred, and most are not square."""

from collections.abc import Callable

import numpy as np

from ..maths.notation import Matrix, Vector
from .exercise import Case, Exercise, Mistake, Parts, same_shape, signs_towards

TALL = [[1, 2], [3, 3], [5, 7]]
LARGER = [[2, 0, 1], [4, 1, 7], [3, 5, 2], [9, 4, 4], [1, -2, 3]]
SQUARE = [[1, 4, 0], [3, 1, 5], [8, 2, 1]]

NOT_CENTRED = "The data are not centred. Variance is spread about the mean: yours is spread about zero."
ONE_MEAN = "One mean was taken off the whole table. Each column has a mean of its own."
N_FOR_N_MINUS_1 = "You divide by n, as np.var does. A sample's variance divides by n - 1, which is ddof=1."
NOT_DIVIDED = "This is a sum of squares, which grows with the number of rows. A variance does not."
NOT_SQUARED = "A singular value is a length, and a variance is in squared units. Yours are not squared."
SMALLEST_FIRST = (
    "The smallest come first, as eigh gives them. Variances and axes must both start from the largest."
)
ROWS_FOR_COLUMNS = (
    "Rows and columns are mixed up. Each axis is a column: eigh gives them so, but svd gives rows."
)

SPREAD_MISTAKES = [
    Mistake(NOT_CENTRED, centre=lambda X: X),
    Mistake(ONE_MEAN, centre=lambda X: X - X.mean()),
    Mistake(N_FOR_N_MINUS_1, divisor=lambda n: n),
    Mistake(NOT_DIVIDED, divisor=lambda n: 1),
]


def centred(X: Matrix) -> Matrix:
    """Each column less its mean."""
    return X - X.mean(axis=0)


def variance_along(
    X: Matrix,
    v: Vector,
    unit: bool = True,
    centre: Callable[[Matrix], Matrix] = centred,
    divisor: Callable[[int], float] = lambda n: n - 1,
    power: float = 1,
) -> float:
    """The sample variance of the rows' positions along a direction."""
    scores = centre(X) @ v
    if unit:
        scores = scores / np.linalg.norm(v)
    return ((scores**2).sum() / divisor(len(X))) ** power


def principal_axes(
    X: Matrix,
    k: int,
    centre: Callable[[Matrix], Matrix] = centred,
    divisor: Callable[[int], float] = lambda n: n - 1,
    variance: Callable[[Vector, float], Vector] = lambda squares, divisor: squares / divisor,
    keep: Callable[[int], slice] = lambda k: slice(-1, -k - 1, -1),
    arrange: Callable[[Matrix, slice], Matrix] = lambda V, kept: V[:, kept],
) -> tuple[Vector, Matrix]:
    """The k largest solutions of Cv = λv."""
    Z = centre(X)
    squares, V = np.linalg.eigh(Z.T @ Z)  # smallest first
    kept = keep(k)
    return variance(abs(squares[kept]), divisor(len(X))), arrange(V, kept)


def either_sign(expected: Parts, got: Parts) -> Parts:
    """An eigenvector is as good pointing one way as the other."""
    values, V = expected
    return [values, V * signs_towards(V, got[1])]


def reconstruct(
    X: Matrix, mean: Vector, V: Matrix, take_off: bool = True, put_back: bool = True, own_mean: bool = False
) -> Matrix:
    """The nearest point to each row on the plane that passes through the mean along V's columns."""
    if own_mean:
        mean = X.mean(axis=0)
    Z = X - mean if take_off else X
    nearest = (V @ np.linalg.lstsq(V, Z.T, rcond=None)[0]).T
    return nearest + mean if put_back else nearest


def largest_eigenpair(C: Matrix) -> tuple[float, Vector]:
    """Where power iteration should end up."""
    values, V = np.linalg.eigh(C)
    return values[-1], V[:, -1]


def diagnose_iteration(case: Case, got: Parts) -> str | None:
    """An iteration's wrong answers depend on where it started, so they are known by their symptoms."""
    C = np.array(case[0], float)
    value, v = got[0].squeeze(), got[1].squeeze()
    largest, axis = largest_eigenpair(C)
    if value.ndim > 0 or not same_shape(v, axis):
        return None
    if not abs(np.linalg.norm(v) - 1) < 1e-3:
        return (
            "The vector is not normalised. Each product with C stretches it, and it must keep a length of 1."
        )
    off_the_axis = np.linalg.norm(v - (v @ axis) * axis) > 1e-3
    still_turning = np.linalg.norm(C @ v - (v @ C @ v) * v) > 1e-6
    if off_the_axis and still_turning and 0 < value < 1.1 * largest:
        return "Too few steps: the vector is still turning. The closer the top two eigenvalues, the more it needs."
    if off_the_axis and not still_turning:
        return "This is an eigenvector, but not the first: the start had no part along that. Start at random."
    if not off_the_axis:
        return "The vector is right, but not the eigenvalue. By how much does C stretch that vector?"
    return None


PCA_CASES = [(TALL, 1), (TALL, 2), (SQUARE, 2), (LARGER, 2), (LARGER, 3)]
PCA_MISTAKES = [
    *SPREAD_MISTAKES,
    Mistake(NOT_SQUARED, variance=lambda squares, divisor: np.sqrt(squares) / divisor),
    Mistake(NOT_SQUARED, variance=lambda squares, divisor: np.sqrt(squares / divisor)),
    Mistake(NOT_SQUARED, variance=lambda squares, divisor: np.sqrt(squares)),
    Mistake(SMALLEST_FIRST, keep=lambda k: slice(k)),
    Mistake(SMALLEST_FIRST, keep=lambda k: slice(-k, None)),
    Mistake(ROWS_FOR_COLUMNS, arrange=lambda V, kept: V[:, kept].T),
    Mistake(ROWS_FOR_COLUMNS, arrange=lambda V, kept: V[kept]),
    Mistake(ROWS_FOR_COLUMNS, arrange=lambda V, kept: V[kept].T),
    Mistake(ROWS_FOR_COLUMNS, arrange=lambda V, kept: V[::-1, ::-1][kept]),
    Mistake(ROWS_FOR_COLUMNS, arrange=lambda V, kept: V[::-1, ::-1][:, kept]),
    Mistake(ROWS_FOR_COLUMNS, arrange=lambda V, kept: V[::-1, ::-1][kept].T),
    Mistake(
        "The columns were scaled as well as centred. This exercise leaves them in their own units.",
        centre=lambda X: centred(X) / X.std(axis=0, ddof=1),
    ),
]

EXERCISES = [
    Exercise(
        "variance_along",
        ("variance",),
        variance_along,
        cases=[([[1, 2], [3, 3]], [1, 0]), (TALL, [3, 4]), (LARGER, [1, -2, 0.5])],
        mistakes=[
            Mistake(
                "v is not normalised. Only its direction should matter, but your answer depends on its length.",
                unit=False,
            ),
            *SPREAD_MISTAKES,
            Mistake("This is the standard deviation. The variance is its square.", power=0.5),
        ],
    ),
    Exercise(
        "pca_by_eigh", ("variances", "axes"), principal_axes, PCA_CASES, PCA_MISTAKES, align=either_sign
    ),
    Exercise("pca_by_svd", ("variances", "axes"), principal_axes, PCA_CASES, PCA_MISTAKES, align=either_sign),
    Exercise(
        "reconstruct",
        ("rebuilt",),
        reconstruct,
        cases=[
            ([[1, 2], [5, 4]], [3, 3], [[1], [0]]),
            (TALL, [2, 1], [[0.6], [0.8]]),
            (LARGER[:4], [3, 1, 2], [[0.36, 0.8], [0.48, -0.6], [0.8, 0]]),
        ],
        mistakes=[
            Mistake(
                "The mean is not taken off. The axes pass through the mean, not through zero.", take_off=False
            ),
            Mistake(
                "The mean is not put back. Your rows have the right shape, but sit around zero.",
                put_back=False,
            ),
            Mistake(
                "Use the mean that you are given: these may be new rows, with a mean of their own.",
                own_mean=True,
            ),
        ],
    ),
    Exercise(
        "power_iteration",
        ("eigenvalue", "vector"),
        largest_eigenpair,
        # λ₂/λ₁ is at most 0.7, so ten steps are too few. The last two catch a tidy start: all ones is a
        # lesser axis of one, and every coordinate misses the first axis of one or the other.
        cases=[
            ([[5, 2], [2, 2]],),
            ([[9, -1], [-1, 7]],),
            ([[6, -2, 1], [-2, 3, 0], [1, 0, 4]],),
            ([[2, -1, 0], [-1, 2, 0], [0, 0, 1]],),
            ([[1, 0, 0], [0, 1, 0], [0, 0, 2]],),
        ],
        align=either_sign,
        diagnose=diagnose_iteration,
        tolerance=3e-3,
    ),
]
