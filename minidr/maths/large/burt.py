"""The Burt table (mca.py) of more rows than an indicator matrix could hold.

B = ZᵀZ is a sum over rows, so it can be added up in blocks, and Z never has to exist whole.

Burt (1950), The factorial analysis of qualitative data.
"""

import numpy as np

from .. import mca
from ..notation import Matrix, Vector
from .blocks import blocks


def burt_in_blocks(codes: Matrix, weights: Vector, J: int) -> Matrix:
    """B, (J, J), from the answers' codes, (n, Q)."""
    if 20 * codes.shape[1] < J:  # Z would be nearly all zeros
        return burt_by_counting(codes, weights, J)
    B = np.zeros((J, J))
    for rows in blocks(len(codes), J, cells=max(2**18, J * J)):
        if np.all(weights[rows] == 1):  # plain counts are exact in float32, which is twice as fast
            Z = mca.indicator(codes[rows], J, np.float32)
            B += Z.T @ Z
        else:
            B += mca.burt_table(mca.indicator(codes[rows], J), weights[rows])
    return B


def burt_by_counting(codes: Matrix, weights: Vector, J: int) -> Matrix:
    """The same in time nQ², not nJ²: each row adds its weight to the cell of each pair of its answers."""
    B = np.zeros((J, J))
    for answers in codes.T:
        for others in codes.T:
            np.add.at(B.ravel(), J * answers.astype(np.intp) + others, weights)  # cell (j, l) is at Jj + l
    return B
