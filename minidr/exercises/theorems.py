"""The exercises in which the student writes the test, and the checker supplies answers, right and wrong.

Most of the bugs break several theorems. The later ones keep nearly all of them, so that only a complete set
of theorems catches every one.
"""

import numpy as np

from ..maths import ca, mca, pca
from ..maths.notation import Matrix
from .exercise import Case, Theorems

TABLE = [[2, 0, 1], [4, 1, 7], [3, 5, 2], [9, 4, 4]]
ROUND = [[1, 1, 2], [3, 1, 0], [1, 3, 0], [3, 3, 2]]  # its variance is the same in every direction
WIDE = [[1, 4, 0], [3, 1, 5]]

# The answers to each question, as columns of Z.
SURVEY = [[0, 2], [0, 2], [0, 3], [1, 3], [1, 4], [1, 4], [0, 4]]
UNRELATED = [[0, 2], [0, 3], [1, 2], [1, 3]]  # both inertias are 1/2
THREE_QUESTIONS = [[0, 2, 4], [0, 2, 5], [1, 3, 5], [1, 3, 6], [0, 2, 6], [0, 2, 4]]  # the first two agree

ORDINARY = "Is the theorem true as you wrote it? Work out both sides for this input, and compare them."
FLIPPED = "Some axes are flipped here. An axis may point either way, so no theorem can fix its sign."
TIED = "Two axes tie here. Any perpendicular pair in their plane is right, and rounding may put either first."
NO_VARIANCE = (
    "Some axes have no variance here. Rounding can make it slightly negative, and you cannot divide by it."
)
FEWER_AXES = (
    "There are three questions here, and two of them agree, so fewer than J - Q axes have any inertia."
)

SMALLEST_FIRST = "The axes are in order from the smallest to the largest."
LAST_SWAPPED = "The first axis is right, but the last two have changed places."
SKEW = "In a tie, two axes are not at right angles, as can happen with np.linalg.eig."
IMPOSTOR = "The lesson's impostor, which only sorts the original columns by their variance."
STOPPED_EARLY = "An iteration stopped too soon, and left the last two axes turned by half a degree."


def turned(A: Matrix, degrees: float) -> Matrix:
    """A, with its last two columns turned in their plane."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.column_stack([A[:, :-2], A[:, -2:] @ [[cos, -sin], [sin, cos]]])


def skewed(A: Matrix) -> Matrix:
    """A, with only its last column turned towards the one before."""
    return np.column_stack([A[:, :-1], turned(A, 30)[:, -1]])


def flipped(A: Matrix) -> Matrix:
    """A, with every second column pointing the other way."""
    return A * (-1) ** np.arange(A.shape[1])


def whole_pca(rows: list[list[int]]) -> Case:
    X = np.array(rows, float)
    return X, *pca.by_eigh(X)[1:]


def right_pcas() -> dict[str, Case]:
    X, variances, V = whole_pca(TABLE)
    round_X, equal, any_V = whole_pca(ROUND)
    wide_X, one_variance, wide_V = whole_pca(WIDE)
    return {
        ORDINARY: (X, variances, V),
        FLIPPED: (X, variances, flipped(V)),
        TIED: (round_X, equal + [0, 0, 4e-16], turned(any_V, 30)),
        NO_VARIANCE: (wide_X, [one_variance[0], 0, -1e-15], wide_V),
    }


def wrong_pcas() -> dict[str, Case]:
    X, variances, V = whole_pca(TABLE)
    round_X, equal, any_V = whole_pca(ROUND)
    n, rough_V = len(X), turned(V, 0.5)
    _, sigma, Vt = np.linalg.svd(X)
    own_variances = X.var(axis=0, ddof=1)
    order = np.argsort(-own_variances)
    return {
        "The table was not centred.": (X, sigma**2 / (n - 1), Vt.T),
        "The variances were divided by n, and not by n - 1.": (X, variances * (n - 1) / n, V),
        "The columns were standardised, which nobody asked for.": (
            X,
            *pca.by_eigh(X / X.std(axis=0, ddof=1))[1:],
        ),
        "V holds the loadings: each axis is stretched by its standard deviation.": (
            X,
            variances,
            V * variances**0.5,
        ),
        "V is transposed, so that the axes are in its rows.": (X, variances, V.T),
        SMALLEST_FIRST: (X, variances[::-1], V[:, ::-1]),
        LAST_SWAPPED: (X, variances[[0, 2, 1]], V[:, [0, 2, 1]]),
        "Deflation was forgotten, so the first axis was found every time.": (
            X,
            variances[[0] * 3],
            V[:, [0] * 3],
        ),
        SKEW: (round_X, equal, skewed(any_V)),
        IMPOSTOR: (X, own_variances[order], np.eye(3)[:, order]),
        STOPPED_EARLY: (X, (X @ rough_V).var(axis=0, ddof=1), rough_V),
    }


def whole_mca(codes: list[list[int]]) -> Case:
    Z = mca.indicator(np.array(codes), np.max(codes) + 1)
    return Z, *ca.by_svd(Z)[:2]


def right_mcas() -> dict[str, Case]:
    Z, inertias, G = whole_mca(SURVEY)
    tied_Z, _, any_G = whole_mca(UNRELATED)
    return {
        ORDINARY: (Z, inertias, G),
        FLIPPED: (Z, inertias, flipped(G)),
        TIED: (tied_Z, [0.5, 0.5 + 2e-16], turned(any_G, 30)),
        FEWER_AXES: whole_mca(THREE_QUESTIONS),
    }


def wrong_mcas() -> dict[str, Case]:
    Z, inertias, G = whole_mca(SURVEY)
    tied_Z, equal, any_G = whole_mca(UNRELATED)
    (n, J), c, rough_G = Z.shape, Z.sum(axis=0) / Z.sum(), turned(G, 0.5)
    too_large = n / (n - 1)
    return {
        "These are the inertias and coordinates of the Burt table.": (Z, inertias**2, G * inertias**0.5),
        "The profiles were not centred, which adds a trivial axis with an inertia of 1.": (
            Z,
            np.append(1, inertias),
            np.column_stack([np.ones(J), G]),
        ),
        "Each person was given a mass of 1 / (n - 1).": (Z, inertias * too_large, G * too_large**0.5),
        "The last axis was lost.": (Z, inertias[:-1], G[:, :-1]),
        "G holds standard coordinates, which are not stretched by sigma.": (Z, inertias, G / inertias**0.5),
        "The coordinates were not divided by the roots of the masses.": (Z, inertias, G * c[:, None] ** 0.5),
        SMALLEST_FIRST: (Z, inertias[::-1], G[:, ::-1]),
        LAST_SWAPPED: (Z, inertias[[0, 2, 1]], G[:, [0, 2, 1]]),
        "Two equally common categories have each other's coordinates.": (Z, inertias, G[[0, 1, 3, 2, 4]]),
        SKEW: (tied_Z, equal, skewed(any_G)),
        STOPPED_EARLY: (Z, c @ rough_G**2, rough_G),
    }


Theorems("pca_theorems", ["X", "variances", "V"], right_pcas(), wrong_pcas())
Theorems("mca_theorems", ["Z", "inertias", "G"], right_mcas(), wrong_mcas())
