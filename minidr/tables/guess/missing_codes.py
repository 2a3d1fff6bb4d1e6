"""Recognise numbers such as −9, 99 or 999 that stand for "no answer".

Any of them can also be a real value. So a number is suspected only if it is one of the usual codes, lies
beyond all the others, and is cut off from them in a way that the tail of a real distribution is not.
"""

import numpy as np

from ...maths.notation import Matrix, Vector
from ..categories import known_values
from ..columns import Table
from .labels import is_text

NINES = [99, 999, 9_999, 99_999, 999_999, 9_999_999, 99_999_999]
LONG_CODES = [nines - less for nines in NINES for less in range(4)]  # 99, 98, 97, 96, 999, …
LONG_CODES += [nines * digit // 9 for nines in NINES for digit in (6, 7, 8)]  # 66, 77, 88, 666, …
LONG_CODES_WITH_POINTS = [99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
HIGH_CODES = np.array([7, 8, 9, *LONG_CODES, *LONG_CODES_WITH_POINTS])
LOW_CODES = -np.array([1, 2, 3, 4, 5, 6, *HIGH_CODES])


def suspected_codes(values: Matrix, only_glaring: bool = False) -> list[float]:
    """The numbers that seem to mean "no answer", smallest first. Glaring codes are nines, far from the rest."""
    distinct, counts = np.unique(values[np.isfinite(values)].astype(float).round(4), return_counts=True)
    found: list[float] = []
    # Codes at one end widen the range, which hides codes at the other. So the low end is examined twice.
    for direction, usual in ((-1, LOW_CODES), (1, HIGH_CODES), (-1, LOW_CODES)):
        left = np.flatnonzero(~np.isin(distinct, found))[::direction]
        longest = np.cumprod(np.isin(distinct[left[::-1]], usual)).sum()  # the run of usual codes at this end
        for size in range(min(longest, len(left) - 2), 0, -1):
            tail = Tail(distinct[left], counts[left], size)
            if tail.is_glaring() or (not only_glaring and tail.stands_apart()):
                found += tail.codes.tolist()
                break
    return sorted(found)


def listed_codes(codes: list[float]) -> str:
    """The codes as the user would type them after --na."""
    return " ".join(f"{code:.10g}" for code in codes)


class Tail:
    """A column's distinct values, cut in two: the last `size` are possible `codes`, and the others are the `rest`.

    The values are in order, from the far side of the data towards the end that is being examined.
    """

    def __init__(self, values: Vector, counts: Vector, size: int) -> None:
        self.rest, self.codes, self.counts = values[:-size], values[-size:], counts[:-size]
        self.n = self.counts.sum()  # the number of rows in the rest
        self.peak = counts[-size:].max()  # the number of rows with the commonest code
        self.gap = abs(self.codes[0] - self.rest[-1])
        self.is_far = self.gap > 2 * np.ptp(self.rest)
        self.is_heaped = self.peak > 2 * self.counts[-3:].max()  # much commoner than the nearest values
        self.is_balanced = counts.min() == counts.max() > 1  # as the levels of an experiment are

    def is_glaring(self) -> bool:
        has_nines = -9 in self.codes or any(abs(code) in NINES for code in self.codes)
        return has_nines and len(self.rest) > 2 and self.is_far

    def stands_apart(self) -> bool:
        nearest = self.codes[0]
        if self.is_balanced:
            return False
        if nearest < 0 <= self.rest[-1]:
            return self._is_below_floor()
        if abs(nearest) < 10:
            return nearest > 0 and self._is_above_scale()
        usual_step = np.median(abs(np.diff(self.rest[-6:])))
        return (self.is_far and self.n >= 10) or (self.gap > 4 * usual_step and self.is_heaped)

    def _is_below_floor(self) -> bool:
        """The test for negative codes, in a column where nothing else is below zero."""
        rest, lowest, gap = self.rest, self.codes[-1], self.gap
        if lowest <= -66 or (lowest <= -7 and gap > np.ptp(rest)):
            return self.n >= 4
        if lowest > -9 and rest[0] <= 1 - lowest and gap <= 2:
            return False  # a scale such as −1, 0, 1 or −2, −1, 1, 2
        # A real tail thins out gradually. At a cliff, many rows lie just above the floor, and none just below it.
        near_floor = self.counts[rest < rest[-1] + gap].sum()
        is_cliff = gap > 1 and near_floor * self.peak >= (8 if gap >= 7 else 30)
        return is_cliff or (len(rest) > 5 and self.is_heaped)

    def _is_above_scale(self) -> bool:
        """The test for 7, 8 or 9, above a rating scale that starts at 0 or 1 and skips no value."""
        rest, counts, has_nine = self.rest, self.counts, self.codes[-1] >= 9
        is_scale = rest[0] in (0, 1) and all(np.diff(rest) == 1) and self.n >= 15
        if not is_scale or self.gap < (2 if self.codes[0] == 9 else 3):
            return False
        if len(rest) == 2:
            return has_nine and counts.min() >= 5
        # Counts thin out gradually. Ratings stop suddenly, or else a code is as common as the top rating.
        stops_suddenly = has_nine and counts[-1] >= max(3, counts.max() / 4)
        return stops_suddenly or self.peak >= max(3, counts[-1])


def columns_with_codes(X: Table, only_glaring: bool = False) -> dict[str, list[float]]:
    """The suspected codes of each column that has some."""
    found = {name: suspected_codes(x, only_glaring) for name, x in X.items() if not is_text(x)}
    # If another item is rated up to 9, then 7, 8 and 9 are ratings.
    scales = (set(np.unique(known_values(X[name]))) for name in found if not found[name])
    ratings = {7, 8, 9} if any({6, 7, 8, 9} <= scale <= set(range(10)) for scale in scales) else set()
    return {name: codes for name, codes in found.items() if set(codes) - ratings}
