"""The covariance matrix of a coded table with missing values. The mathematics is in maths/pairwise.py."""

import numpy as np

from ...maths import pairwise
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import is_constant
from ..rows import Rows, questions

MAX_WIDTH, MAX_WORK = 5_000, 5e11  # coded columns, and rows × their square


def known_covariance(rows: Rows, centre: Vector, metric: Vector, ddof: int = 0) -> Matrix:
    """Of Z = (coded rows − centre) · metric."""
    if rows.width > MAX_WIDTH or rows.n * rows.width**2 > MAX_WORK:
        raise ValueError(
            f'{rows.n:,} rows of {rows.width:,} numbers and categories are too many for missing="pairwise". Use'
            ' fewer, or pass missing="drop" or missing="impute".'
        )
    C, n = pairwise.covariance((((part.coded() - centre) * metric, part.w) for part in rows.parts()), ddof)
    column = np.append(np.arange(len(rows.numeric)), len(rows.numeric) + questions(rows.categories))
    if n.min() < 2:
        a, b = ((rows.numeric + rows.categorical)[column[j]] for j in divmod(n.argmin(), len(n)))
        raise ValueError(
            f"Fewer than 2 rows have values for both {a!r} and {b!r}, so their covariance is unknown. Leave one out."
        )
    return pairwise.nearest_possible(C, column)


def mixed_coding(rows: Rows) -> tuple[Vector, Vector]:
    """FAMD's centre and unit for each coded column. A constant column has an infinite unit."""
    (mean, sd), shares = rows.scaling(ddof=0), rows.shares()
    return np.append(mean, shares), np.append(np.where(is_constant(mean, sd), np.inf, sd), np.sqrt(shares))
