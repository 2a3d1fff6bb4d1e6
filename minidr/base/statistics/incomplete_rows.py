"""The moments of rows that have missing values, for missing="em". The mathematics is in maths/incomplete.py."""

import numpy as np

from ...maths import incomplete
from ...maths.incomplete import Moments
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scaling, is_constant
from ..gaps import require_values
from ..rows import MISSING, Rows, questions

MAX_CELLS, MAX_WORK = 1e8, 5e11  # of the coded table, and of one round of EM


def require_affordable(rows: Rows) -> None:
    """A round multiplies the table by a square matrix, and inverts an m × m one for each row that lacks m values."""
    n, width = rows.n, rows.width
    if n * width <= MAX_CELLS:
        is_missing = np.hstack([np.isnan(rows.X), (rows.codes == MISSING)[:, questions(rows.categories)]])
        m = is_missing.sum(axis=int(n > width))  # in a wide table, columns take the place of rows
        if n * width * min(n, width) + 3 * np.sum(m**3.0) <= MAX_WORK:
            return
    raise ValueError(
        f"{n:,} rows of {width:,} numbers and categories, with so many missing values, are too many for EM."
        " Fit on a sample of the rows, or fill in the columns' means."
    )


def moments_of(rows: Rows, weights_are_counts: bool = False) -> Moments:
    """Of the coded table. Unless they are counts, unequal weights make the rows count for fewer, by Kish's rule."""
    require_affordable(rows)
    require_values((rows.codes == MISSING).all(axis=0), rows.categorical)  # as a resample may leave them
    w = rows.w / rows.w.max()
    return incomplete.moments(rows.coded(), rows.w if weights_are_counts else w * w.sum() / (w @ w))


def rescaled_root(rows: Rows, weights_are_counts: bool = False) -> tuple[Scaling, Matrix]:
    """FAMD's map from the coded table to Z, and a root of Z's covariance matrix."""
    (centre, root), p = moments_of(rows, weights_are_counts), len(rows.numeric)
    sd = np.linalg.norm(root[:, :p], axis=0)
    question, least = questions(rows.categories), rows.totals(rows.weights) / rows.w.sum()
    for q in range(len(rows.categorical)):
        own = p + np.flatnonzero(question == q)
        centre[own], root[:, own] = incomplete.rescaled_answers(
            Moments(centre[own], root[:, own]), least[own - p]
        )
    to_Z = mixed_scaling(centre[:p], sd, centre[p:])
    root[:, :p] /= to_Z.unit[:p]
    return to_Z, root


def mixed_scaling(mean: Vector, sd: Vector, shares: Vector) -> Scaling:
    """FAMD's centre and unit for each coded column. A constant column has an infinite unit."""
    return Scaling(
        np.append(mean, shares), np.append(np.where(is_constant(mean, sd), np.inf, sd), np.sqrt(shares))
    )
