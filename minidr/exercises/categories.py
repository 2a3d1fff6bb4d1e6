"""The exercises on correspondence analysis and MCA. No table here is symmetric, or has equal margins."""

from collections.abc import Callable

import numpy as np

from ..maths.notation import Matrix, Vector
from .exercise import Exercise, Mistake, Parts, signs_towards

SMALL = [[3, 1], [2, 4]]
WIDE = [[4, 1, 3], [1, 6, 5]]
TALL = [[8, 1, 2], [2, 6, 1], [1, 3, 9], [4, 4, 2]]

FEW_ANSWERS = [[1, 0], [0, 1], [0, 0]]
MORE_ANSWERS = [[2, 0], [0, 1], [1, 1], [0, 0], [2, 0]]
THREE_QUESTIONS = [[0, 2, 1], [1, 0, 1], [0, 1, 0], [1, 0, 0], [0, 2, 1]]

COUNTS = "You have counts where shares belong. Doubling every count should leave the answer as it is."
MASS_POWER = "The masses come in at the wrong power. How did S weigh each row and column? Undo just that."
SHARED = (
    "The questions share columns. Answer 0 to one question is not the same category as answer 0 to the next."
)


def independent(P: Matrix) -> Matrix:
    """The product of the margins."""
    return np.outer(P.sum(axis=1), P.sum(axis=0))


def standardised_residuals(
    N: Matrix,
    compare: Callable[[Matrix], tuple[Matrix, Matrix]] = lambda N: (N / N.sum(), independent(N / N.sum())),
    power: float = 0.5,
    subtract: bool = True,
    sign: int = 1,
) -> Matrix:
    """How far each share is from independence, scaled so that the squares sum to χ²/n."""
    observed, expected = compare(N)
    difference = observed - expected if subtract else observed
    return sign * difference / expected**power


def ca_coordinates(
    N: Matrix, k: int, mass_power: float = 0.5, sigma_power: float = 1, shares: bool = True
) -> tuple[Matrix, Matrix]:
    """The points whose distances, over all the axes, are the chi-square distances between profiles."""
    U, sigma, Vt = np.linalg.svd(standardised_residuals(N))
    P = N / N.sum() if shares else N
    row_masses, column_masses = P.sum(axis=1), P.sum(axis=0)
    stretch = sigma[:k] ** sigma_power
    rows = U[:, :k] * stretch / row_masses[:, None] ** mass_power
    columns = Vt[:k].T * stretch / column_masses[:, None] ** mass_power
    return rows, columns


def flipped_together(expected: Parts, got: Parts) -> Parts:
    """An axis may point either way, but the same way for the rows as for the columns."""
    signs = signs_towards(expected[0], got[0])
    return [coordinates * signs for coordinates in expected]


def indicator_matrix(
    codes: Matrix,
    widths: Callable[[Matrix], Vector] = lambda codes: codes.max(axis=0) + 1,
    starts: Callable[[Vector], Vector] = lambda widths: widths.cumsum() - widths,
    total: Callable[[Vector], int] = np.sum,
    combine: np.ufunc = np.maximum,
) -> Matrix:
    """A column for each category of each question, with a 1 for each person who chose it."""
    Z = np.zeros((len(codes), total(widths(codes))))
    people = np.arange(len(codes))[:, None]
    combine.at(Z, (people, codes + starts(widths(codes))), 1)
    return Z


def any_column_order(expected: Parts, got: Parts) -> Parts:
    """The order of the categories makes no difference to MCA."""
    Z, theirs = expected[0], got[0]
    if Z.shape == theirs.shape and sorted(Z.T.tolist()) == sorted(theirs.T.tolist()):
        return got
    return expected


def mca_inertias(
    Z: Matrix,
    k: int,
    power: float = 2,
    trivial: bool = False,
    times_Q: bool = False,
    divisor: Callable[[int], int] = lambda n: n,
) -> Vector:
    """The principal inertias in the correspondence analysis of the indicator matrix."""
    sigma = np.linalg.svd(standardised_residuals(Z, subtract=not trivial), compute_uv=False)
    n, Q = len(Z), Z[0].sum()
    inertias = sigma[:k] ** power * n / divisor(n)
    return inertias * Q if times_Q else inertias


def indicators(codes: list[list[int]]) -> list[list[int]]:
    """An indicator matrix to use as a case."""
    return indicator_matrix(np.array(codes)).astype(int).tolist()


EXERCISES = [
    Exercise(
        "standardised_residuals",
        ("S",),
        standardised_residuals,
        cases=[(SMALL,), (WIDE,), (TALL,)],
        mistakes=[
            Mistake(COUNTS, compare=lambda N: (N, independent(N) / N.sum())),
            Mistake(COUNTS, compare=lambda N: (N, independent(N))),
            Mistake(COUNTS, compare=lambda N: (N, independent(N / N.sum()))),
            Mistake(COUNTS, compare=lambda N: (N / N.sum(), independent(N))),
            Mistake(
                "A square root is missing. It is the squares of S that should add up to chi-square / n.",
                power=1,
            ),
            Mistake(
                "These residuals are raw. A gap matters more in a cell where little was expected.", power=0
            ),
            Mistake(
                "Nothing is subtracted. S should be all zeros if rows and columns are independent.",
                subtract=False,
            ),
            Mistake("The sign is reversed. A residual is observed less expected.", sign=-1),
        ],
    ),
    Exercise(
        "ca_coordinates",
        ("rows", "columns"),
        ca_coordinates,
        cases=[(SMALL, 1), (WIDE, 1), (TALL, 1), (TALL, 2)],
        mistakes=[
            Mistake(
                "The masses are left out. U and V still carry the weights that S gave them.",
                mass_power=0,
            ),
            Mistake(COUNTS, shares=False),
            Mistake(MASS_POWER, mass_power=1),
            Mistake(MASS_POWER, mass_power=-0.5),
            Mistake(
                "Sigma is left out, which gives standard coordinates, equally spread on every axis. Principal"
                " coordinates spread further on an axis that holds more inertia.",
                sigma_power=0,
            ),
            Mistake(
                "Each axis is stretched by its inertia, which is a squared length. Stretch it by sigma.",
                sigma_power=2,
            ),
        ],
        align=flipped_together,
    ),
    Exercise(
        "indicator_matrix",
        ("Z",),
        indicator_matrix,
        cases=[([[1], [0], [1]],), (FEW_ANSWERS,), (MORE_ANSWERS,), (THREE_QUESTIONS,)],
        mistakes=[
            Mistake(SHARED, starts=np.zeros_like),
            Mistake(SHARED, starts=np.zeros_like, total=np.max),
            Mistake(SHARED, combine=np.add),
            Mistake(SHARED, starts=lambda widths: np.arange(len(widths))),
            Mistake(
                "Some columns are empty. Questions need not all have the same number of categories.",
                widths=lambda codes: np.full(codes.shape[1], codes.max() + 1),
            ),
        ],
        align=any_column_order,
        dtype=int,
    ),
    Exercise(
        "mca_inertias",
        ("inertias",),
        mca_inertias,
        cases=[(indicators(FEW_ANSWERS), 1), (indicators(MORE_ANSWERS), 2), (indicators(THREE_QUESTIONS), 3)],
        mistakes=[
            Mistake(
                "These are the Burt table's inertias, which are the squares of the indicator matrix's.",
                power=4,
            ),
            Mistake("These are singular values. An inertia, like a variance, is in squared units.", power=1),
            Mistake(
                "The profiles are not centred. That adds a first axis with a trivial 1 for its inertia, on which"
                " everyone has the same score.",
                trivial=True,
            ),
            Mistake(
                "These are Q times too large. A profile adds up to 1, and so do the masses c.", times_Q=True
            ),
            Mistake(
                "You divide by n - 1, as PCA does. Here each person's mass is 1 / n.", divisor=lambda n: n - 1
            ),
            Mistake(
                "The rows are not weighted. Each row of S is multiplied by the root of its mass, 1 / n.",
                divisor=lambda n: 1,
            ),
        ],
    ),
]
