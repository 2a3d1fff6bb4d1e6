"""The exercises on prediction, missing values and scales."""

import numpy as np
from numpy import nan

from ..maths.notation import Matrix, Vector
from .exercise import Exercise, Slip
from .pca import LARGER, ONE_MEAN, SCALED, TALL, leading_axes

NOT_CENTRED = "X is not centred before its axes are found. They must pass through its mean."
NEW_MEAN = (
    "The new rows are centred on their own mean. Use the training rows' mean, so that a row's prediction does"
    " not depend on the rows that come with it."
)
NEW_NOT_CENTRED = "The new rows are not centred. Treat them just as you treated the training rows."
NO_INTERCEPT = "The intercept is missing. The scores average zero, and y does not."
TWO_INTERCEPTS = "The mean of y is added twice. A column of ones has already put it into the intercept."
EVERY_COLUMN = "k is not used. This is the regression on all the columns, or on all the components."
TRAINING_ROWS = (
    "These are the predictions for the training rows. Your function must use the rows it is given."
)

ONLY_MEANS = "Each missing value is only given its column's mean. The known values should move it from there."
STILL_MISSING = "The NaN is still there. NaN equals nothing, not even itself, so find it with np.isnan."
NOT_TAKEN_OFF = "The known values are not centred. What matters is how far each is from its own mean."
NOT_PUT_BACK = "The mean is not put back. The regression says only how far from its mean the value lies."
NO_INVERSE = (
    "The covariances are used as weights. Solve for the weights with the known columns' own covariances."
)
ONE_AT_A_TIME = (
    "The known columns are treated as unrelated, so what they share is counted twice. Use their whole"
    " covariance matrix, and not only its diagonal."
)
WRONG_BLOCK = (
    "You divide by the covariances of the missing columns. It is those of the known ones that belong."
)
INVERTED_FIRST = "You invert C and then take the known columns' block. Take the block first."
ONLY_MISSING = "These are the missing values alone. Return the whole row, with the known values as they were."
NOT_A_BLOCK = (
    "A block has the wrong shape. C[missing, known] picks single cells, and not a block. Write"
    " C[np.ix_(missing, known)], which has a row for each missing value, and C[np.ix_(known, known)]."
)
NONE_MISSING = "Nothing is missing here, so the row should come back as it is."
NONE_KNOWN = "Nothing is known here, so the best guess is the mean."

NO_FACTOR = "The factor p / (p - 1) is missing. Without it, even copies of one item would fall short of 1."
PEOPLE_FOR_ITEMS = "The factor p / (p - 1) counts the items, which are the columns. You count the people."
TRANSPOSED = "Rows and columns are mixed up. Each item is a column, and each person's sum runs along a row."
MIXED_DIVISORS = "One variance divides by n and the other by n - 1. Either will do, if it is used for both."
MEAN_SCORE = "You take the variance of each person's mean rating. The formula needs that of their sum."
ALL_CELLS = "You take the variance of all the ratings together. The formula needs that of each person's sum."
MEAN_VARIANCE = "You average the items' variances. Add them up."
DEVIATIONS = "You use standard deviations. It is variances that add up."
STANDARDISED = "This is the standardised alpha, from the correlations. Leave the items in their own units."
NOT_FROM_ONE = "The ratio is not taken from 1. Alpha is high when the items' own variances are a small share."
NO_BRACKETS = "The factor multiplies only the 1. The whole difference needs brackets round it."
NEGATIVE = "Alpha is negative if the items disagree, as when one is worded in reverse. Do not hide that."


@Exercise(
    "predictions",
    cases=[
        (TALL, [2, 3, 7], 1, [[0, 1], [4, 4]]),
        (LARGER, [4, 1, 6, 9, 2], 1, (2, 3)),
        (LARGER, [4, 1, 6, 9, 2], 2, (4, 3)),
        (LARGER, [4, 1, 6, 9, 2], 3, (1, 3)),
    ],
    returns_function=True,
)
def component_regression(X: Matrix, y: Vector, k: int, new_rows: Matrix, slip: Slip) -> Vector:
    """Least squares with an intercept, on the scores of k centred, unscaled components."""
    mean = slip(X.mean(axis=0), NOT_CENTRED, 0)
    mean = slip(mean, ONE_MEAN, X.mean())
    unit = slip(1, SCALED, X.std(axis=0))
    _, V = leading_axes((X - mean) / unit, slip(k, EVERY_COLUMN, X.shape[1]), slip)
    new_rows = slip(new_rows, TRAINING_ROWS, X)
    new_mean = slip(mean, NEW_MEAN, new_rows.mean(axis=0))
    new_mean = slip(new_mean, NEW_NOT_CENTRED, 0)
    Y, new_Y = (X - mean) / unit @ V, (new_rows - new_mean) / unit @ V
    ones = slip(np.ones(len(X)), NO_INTERCEPT, np.zeros(len(X)))
    weights = np.linalg.lstsq(np.column_stack([ones, Y]), y, rcond=None)[0]
    return slip(weights[0], TWO_INTERCEPTS, weights[0] + y.mean()) + new_Y @ weights[1:]


COVARIANCES = [[4, 2, 1], [2, 3, -1], [1, -1, 5]]


@Exercise(
    "row",
    cases=[
        ([5, nan], [3, 10], [[4, 2], [2, 3]]),
        ([5, nan, 0], [3, 10, 1], COVARIANCES),  # a known 0 is not a missing value
        ([nan, 7, nan], [3, 10, 1], COVARIANCES),
        ([nan, 1, 4, nan], [2, 3, 1, -1], [[5, 1, 2, 0], [1, 4, 1, 2], [2, 1, 3, -1], [0, 2, -1, 6]]),
    ],
    traps={
        NONE_MISSING: ([5, 7, 2], [3, 10, 1], COVARIANCES),
        NONE_KNOWN: ([nan] * 3, [3, 10, 1], COVARIANCES),
    },
    keeps_arguments=True,
    error_hints={
        "core dimension|not aligned|indexing arrays|indexed array|dimensional array given": NOT_A_BLOCK
    },
)
def expected_row(x: Vector, mean: Vector, C: Matrix, slip: Slip) -> Vector:
    """The mean of a normal row, given its known values: their regression, worked out from C."""
    missing, known = np.isnan(x), ~np.isnan(x)
    z = slip(x - mean, NOT_TAKEN_OFF, x)[known]
    C_known, C_missing = C[np.ix_(known, known)], C[np.ix_(missing, missing)]
    across = C[np.ix_(missing, known)]
    weights = slip(across @ np.linalg.inv(C_known), NO_INVERSE, across)
    weights = slip(weights, ONE_AT_A_TIME, across / C_known.diagonal())
    weights = slip(weights, WRONG_BLOCK, np.linalg.inv(C_missing) @ across)
    weights = slip(weights, INVERTED_FIRST, across @ np.linalg.inv(C)[np.ix_(known, known)])
    shift = slip(weights @ z, ONLY_MEANS, 0)
    shift = slip(shift, "The sign is reversed. A positive covariance moves two values the same way.", -shift)
    row = x.copy()
    row[missing] = slip(mean[missing], NOT_PUT_BACK, 0) + shift
    return slip(slip(row, ONLY_MISSING, row[missing]), STILL_MISSING, x)


@Exercise(
    "alpha",
    cases=[
        ([[1, 2], [2, 2], [3, 5]],),
        ([[1, 2, 2], [2, 1, 4], [4, 5, 3], [5, 4, 6], [3, 6, 5]],),
        ([[1, 2, 1, 3], [4, 3, 5, 4], [5, 6, 4, 3]],),
    ],
    traps={NEGATIVE: ([[1, 5], [2, 2], [4, 3], [5, 2]],)},
)
def cronbach_alpha(X: Matrix, slip: Slip) -> float:
    """p / (p − 1) times the share of the sum score's variance that comes from the items' covariances."""
    X = slip(X, TRANSPOSED, X.T)
    X = slip(X, STANDARDISED, X / X.std(axis=0))
    n, p = X.shape
    total = slip(X.sum(axis=1).var(), MEAN_SCORE, X.mean(axis=1).var())
    total = slip(total, ALL_CELLS, X.var())
    power = slip(1, DEVIATIONS, 0.5)
    share = np.sum(X.var(axis=0) ** power) / total**power
    share = slip(share, MEAN_VARIANCE, share / p)
    share = slip(share, MIXED_DIVISORS, share * n / (n - 1), share * (n - 1) / n)
    factor = slip(p / (p - 1), NO_FACTOR, 1)
    factor = slip(factor, PEOPLE_FOR_ITEMS, n / (n - 1))
    return slip(factor * slip(1 - share, NOT_FROM_ONE, share), NO_BRACKETS, factor - share)
