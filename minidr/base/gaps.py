"""Find the missing cells in a matrix, without copying it."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ..maths.large.blocks import blocks
from ..maths.notation import Matrix, Vector, ratio
from ..tables.cells import listed


@np.errstate(all="ignore")
def is_clean(X: Matrix) -> bool:
    """One quick pass rules out NaN, infinity and overflow alike, since each spoils a sum of squares."""
    if X.dtype.kind != "f":
        return True
    return float(np.vdot(X.ravel("K"), X.ravel("K")) if X.flags.forc else np.einsum("ij,ij->", X, X)) < 1e200


def find_gaps(X: Matrix, names: Sequence[str]) -> Matrix | None:
    """Which cells are NaN, or None if none is. Infinite and absurdly large values are errors."""
    if is_clean(X):
        return None
    if X.size and max(float(np.fmax.reduce(X, axis=None)), -float(np.fmin.reduce(X, axis=None))) > 1e100:
        too_large = columns_where(np.fmax.reduce(np.abs(X), axis=0).astype(float) > 1e100, names)
        raise ValueError(
            f"There are infinite values (inf, or beyond 1e100) in {listed(too_large)}. Correct them, or make"
            " them NaN."
        )
    gaps = np.isnan(X)
    return gaps if gaps.any() else None


def columns_where(is_chosen: Any, names: Sequence[str]) -> list[str]:
    return list(compress(names, is_chosen))


def require_values(is_empty: Any, names: Sequence[str]) -> None:
    if empty := columns_where(is_empty, names):
        raise ValueError(f"There are no values at all in {listed(empty)}. Leave out empty columns.")


class Census(NamedTuple):
    in_rows: Vector  # how many cells are missing
    in_columns: Vector
    means: Vector  # of each column's known cells


def take_census(X: Matrix, names: Sequence[str], weights: Vector | None = None) -> Census:
    """Count the gaps a block at a time."""
    n, p = X.shape
    w = np.ones(n) if weights is None else weights
    in_rows, in_columns = np.zeros(n, np.int32), np.zeros(p, int)
    sums, known_weight = np.zeros(p), np.full(p, w.sum())
    # Measuring from a real value, where the first rows have one, keeps a constant column exact.
    origin = np.nan_to_num(np.fmax.reduce(X[:1000], axis=0).astype(float), posinf=0, neginf=0)
    for rows in blocks(n, p, cells=2**16):
        gaps, D = find_gaps(X[rows], names), X[rows] - origin
        if gaps is not None:
            i, j = np.divmod(np.flatnonzero(gaps), p)
            D[i, j] = 0
            in_rows[rows] = np.bincount(i, minlength=len(D))
            in_columns += np.bincount(j, minlength=p)
            known_weight -= np.bincount(j, w[rows][i], minlength=p)
        sums += w[rows] @ D
    return Census(in_rows, in_columns, origin + ratio(sums, known_weight))
