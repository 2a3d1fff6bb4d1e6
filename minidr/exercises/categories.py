"""The exercises on correspondence analysis and MCA. No table here is symmetric, or has equal margins."""

import numpy as np

from ..maths.notation import Matrix, Vector
from .exercise import Exercise, Slip

SMALL = [[3, 1], [2, 6]]
WIDE = [[4, 1, 3], [1, 6, 5]]
TALL = [[8, 1, 2], [2, 6, 1], [1, 3, 9], [4, 4, 2]]
SURVEYS = [
    [[1, 0], [0, 1], [0, 0]],
    [[2, 0], [0, 1], [1, 1], [0, 0], [2, 0]],
    [[0, 2, 1], [1, 0, 1], [0, 1, 0], [1, 0, 0], [0, 2, 1]],
]

COUNTS = "You have counts where shares belong. Doubling every count should leave the answer as it is."
NOT_OUTER = (
    "r * c pairs the masses cell by cell. You need every r times every c: the outer product, np.outer(r, c)."
)
NOT_SUBTRACTED = "Nothing is subtracted. S should be all zeros if rows and columns are independent."
NO_ROOT = "A square root is missing. It is the squares of S that should add up to chi-square / n."
RAW = "These residuals are raw. A gap matters more in a cell where little was expected."
NO_MASSES = "The masses are left out. U and V still carry the weights that S gave them."
MASS_POWER = "The masses come in at the wrong power. How did S weigh each row and column? Undo just that."
NO_SIGMA = (
    "Sigma is left out, which gives standard coordinates, equally spread on every axis. Principal"
    " coordinates spread further on an axis that holds more inertia."
)
SQUARED_SIGMA = "Each axis is stretched by its inertia, which is a squared length. Stretch it by sigma."
EQUAL_WIDTHS = "Some columns are empty. Questions need not all have the same number of categories."
SHARED = (
    "The questions share columns. Answer 0 to one question is not the same category as answer 0 to the next."
)
TRIVIAL_AXIS = (
    "The profiles are not centred. That adds a first axis with a trivial 1 for its inertia, on which everyone"
    " has the same score."
)
BURT = "These are the Burt table's inertias, which are the squares of the indicator matrix's."
NOT_SQUARED = "These are singular values. An inertia, like a variance, is in squared units."
TIMES_Q = "These are Q times too large. A profile adds up to 1, and so do the masses c."
N_MINUS_1 = "You divide by n - 1, as PCA does. Here each person's mass is 1 / n."
NOT_WEIGHTED = "The rows are not weighted. Each row of S is multiplied by the root of its mass, 1 / n."


@Exercise("S", cases=[(SMALL,), (WIDE,), (TALL,)])
def standardised_residuals(N: Matrix, slip: Slip) -> Matrix:
    """How far each share is from independence, scaled so that the squares sum to χ²/n."""
    n = N.sum()
    product = slip(np.outer, NOT_OUTER, np.multiply)
    observed, expected = slip(N / n, COUNTS, N), product(N.sum(axis=1), N.sum(axis=0)) / n**2
    expected = slip(expected, COUNTS, expected * n, expected * n**2)
    difference = slip(observed - expected, NOT_SUBTRACTED, observed)
    S = slip(difference / expected**0.5, NO_ROOT, difference / expected)
    S = slip(S, RAW, difference)
    return slip(S, "The sign is reversed. A residual is observed less expected.", -S)


@Exercise("rows, columns", cases=[(SMALL, 1), (WIDE, 1), (TALL, 1), (TALL, 2)], signed_part=0)
def ca_coordinates(N: Matrix, k: int, slip: Slip) -> tuple[Matrix, Matrix]:
    """The points whose distances, over all the axes, are the chi-square distances between profiles."""
    U, sigma, Vt = np.linalg.svd(standardised_residuals(N, slip))
    P = slip(N / N.sum(), COUNTS, N)
    r, c = P.sum(axis=1)[:, None], P.sum(axis=0)[:, None]
    power = slip(0.5, NO_MASSES, 0)
    power = slip(power, MASS_POWER, 1, -0.5)
    stretch = slip(sigma[:k], NO_SIGMA, 1)
    stretch = slip(stretch, SQUARED_SIGMA, stretch**2)
    return U[:, :k] * stretch / r**power, Vt[:k].T * stretch / c**power


@Exercise("Z", cases=[(codes,) for codes in [[[1], [0], [1]], *SURVEYS]], dtype=int)
def indicator_matrix(codes: Matrix, slip: Slip) -> Matrix:
    """A column for each category of each question, with a 1 for each person who chose it."""
    n, Q = codes.shape
    widths = slip(codes.max(axis=0) + 1, EQUAL_WIDTHS, np.full(Q, codes.max() + 1))
    starts = slip(widths.cumsum() - widths, SHARED, 0, np.arange(Q))
    Z = np.zeros((n, slip(widths.sum(), SHARED, widths.max())))
    mark = slip(np.maximum, SHARED, np.add)
    mark.at(Z, (np.arange(n)[:, None], codes + starts), 1)
    return Z


@Exercise(
    "inertias", cases=[(indicator_matrix(np.array(codes), Slip()), k) for k, codes in enumerate(SURVEYS, 1)]
)
def mca_inertias(Z: Matrix, k: int, slip: Slip) -> Vector:
    """The principal inertias in the correspondence analysis of the indicator matrix."""
    n, Q = len(Z), Z[0].sum()
    sigma = np.linalg.svd(standardised_residuals(Z, Slip()), compute_uv=False)
    sigma = slip(sigma, TRIVIAL_AXIS, np.append(1, sigma))[:k]
    inertias = slip(sigma**2, BURT, sigma**4)
    inertias = slip(inertias, NOT_SQUARED, sigma)
    inertias = slip(inertias, TIMES_Q, inertias * Q)
    inertias = slip(inertias, N_MINUS_1, inertias * n / (n - 1))
    return slip(inertias, NOT_WEIGHTED, inertias * n)
