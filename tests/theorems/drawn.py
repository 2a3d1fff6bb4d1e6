"""The arrays that the theorems are tried on.

Hypothesis draws every cell, as a small whole number. When a theorem fails, it drops rows and columns and
moves cells towards zero for as long as the failure remains, which leaves an example to work by hand.
Such tables often have ties, constant columns and more columns than rows, and the theorems hold for those too.
"""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from minidr.tables.guess.totals import ends_in_sum


def whole_numbers(shape, low=-9, high=9, dtype=float):
    """Each side of `shape` is a length, or a pair of the least and the most."""
    sides = [st.integers(*side) if isinstance(side, tuple) else st.just(side) for side in shape]
    return arrays(dtype, st.tuples(*sides), elements=st.integers(low, high), fill=st.nothing())


def like(array, low=-9, high=9):
    """Another array of the same shape."""
    return whole_numbers(array.shape, low, high)


def has_variance(X):
    return np.ptp(X, axis=0).any()


def every_column_varies(X):
    return np.ptp(X, axis=0).all()


def has_a_map(N):
    """No row or column is empty or a total, and the rows are not all in proportion."""
    has_margins = N.any(axis=0).all() and N.any(axis=1).all()
    return has_margins and np.linalg.matrix_rank(N) > 1 and not ends_in_sum(N) and not ends_in_sum(N.T)


def answers(choices):
    """A row for each person and a column for each question, with answers numbered from 0."""
    return whole_numbers([(3, 10), (2, 4)], 0, choices - 1, int).filter(every_column_varies)


tables = whole_numbers([(3, 8), (2, 5)]).filter(has_variance)
tables_without_constants = tables.filter(every_column_varies)
counts = whole_numbers([(2, 5), (2, 5)], 0, 20).filter(has_a_map)
surveys = answers(choices=4)


def categories_of(A):
    """Each (question, answer) that occurs."""
    return [(q, answer) for q, column in enumerate(A.T) for answer in np.unique(column)]


def indicator_of(A):
    return np.column_stack([A[:, q] == answer for q, answer in categories_of(A)]).astype(float)
