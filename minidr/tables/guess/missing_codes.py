"""Recognise numbers such as −9, 99 or 999 that stand for "no answer".

Any of them can also be a real value. So a number is suspected only if it is one of the usual codes, lies
beyond all the others, and is cut off from them in a way that the tail of a real distribution is not.
"""

from typing import NamedTuple

import numpy as np

from ...maths.notation import Matrix, Vector
from ..categories import is_known
from ..columns import Table
from .labels import is_text

NINES = [99, 999, 9_999, 99_999, 999_999, 9_999_999, 99_999_999]
LONG_CODES = [nines - less for nines in NINES for less in range(4)]  # 99, 98, 97, 96, 999, …
LONG_CODES += [nines * digit // 9 for nines in NINES for digit in (6, 7, 8)]  # 66, 77, 88, 666, …
LONG_CODES_WITH_POINTS = [99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
HIGH_CODES = np.array([7, 8, 9, *LONG_CODES, *LONG_CODES_WITH_POINTS])
LOW_CODES = -np.array([1, 2, 3, 4, 5, 6, *HIGH_CODES])


class Counted(NamedTuple):
    values: Vector  # distinct, from the far side of the data out towards the end that is examined
    counts: Vector

    def part(self, places: slice) -> "Counted":
        return Counted(self.values[places], self.counts[places])


def suspected_codes(values: Matrix, only_glaring: bool = False) -> list[float]:
    """The numbers that seem to mean "no answer", smallest first. Glaring ones are nines, far from the rest."""
    rising = Counted(*np.unique(values[np.isfinite(values)].astype(float).round(4), return_counts=True))
    # There may be codes at both ends. Those at one end would hide those at the other.
    low = _codes_at_end(rising.part(slice(None, None, -1)), LOW_CODES, only_glaring)
    high = _codes_at_end(rising.part(slice(len(low), None)), HIGH_CODES, only_glaring)
    if high and not low:
        rest = rising.part(slice(-len(high)))
        low = _codes_at_end(rest.part(slice(None, None, -1)), LOW_CODES, only_glaring)
    return sorted(low + high)


def listed_codes(codes: list[float]) -> str:
    """As they would be typed after --na."""
    return " ".join(f"{code:.10g}" for code in codes)


def _codes_at_end(column: Counted, usual: Vector, only_glaring: bool) -> list[float]:
    """The longest run of usual codes at the end that stands apart from two or more other values."""
    run = int(np.cumprod(np.isin(column.values[::-1], usual)).sum())
    for size in range(min(run, len(column.values) - 2), 0, -1):
        rest, codes = column.part(slice(-size)), column.part(slice(-size, None))
        if _is_glaring(rest, codes) or (not only_glaring and _stands_apart(rest, codes)):
            return list(codes.values.tolist())
    return []


def _is_glaring(rest: Counted, codes: Counted) -> bool:
    has_nines = np.isin(np.abs(codes.values), NINES).any() or -9 in codes.values
    return bool(has_nines and len(rest.values) > 2 and _gap(rest, codes) > 2 * np.ptp(rest.values))


def _stands_apart(rest: Counted, codes: Counted) -> bool:
    if len({*rest.counts, *codes.counts}) == 1 and codes.counts[0] > 1:
        return False  # the levels of an experiment, each used equally often
    if codes.values[0] < 0 <= rest.values[-1]:
        return _is_below_floor(rest, codes)
    if abs(codes.values[0]) < 10:
        return codes.values[0] > 0 and _is_above_scale(rest, codes)
    is_far = _gap(rest, codes) > 2 * np.ptp(rest.values) and rest.counts.sum() >= 10
    usual_step = np.median(np.abs(np.diff(rest.values[-6:])))
    return bool(is_far or (_gap(rest, codes) > 4 * usual_step and _is_heaped(rest, codes)))


def _is_below_floor(rest: Counted, codes: Counted) -> bool:
    """Negative codes, in a column where nothing else is below zero."""
    lowest, gap = codes.values[-1], _gap(rest, codes)
    if lowest <= -66 or (lowest <= -7 and gap > np.ptp(rest.values)):
        return bool(rest.counts.sum() >= 4)
    if lowest > -9 and rest.values[0] <= 1 - lowest and gap <= 2:
        return False  # a scale such as −1, 0, 1 or −2, −1, 1, 2
    # A real tail thins out. Here many rows lie just above the floor, and none in as wide a stretch below it.
    near_floor = rest.counts[rest.values < rest.values[-1] + gap].sum()
    is_cliff = gap > 1 and near_floor * codes.counts.max() >= (8 if gap >= 7 else 30)
    return bool(is_cliff or (len(rest.values) > 5 and _is_heaped(rest, codes)))


def _is_above_scale(rest: Counted, codes: Counted) -> bool:
    """7, 8 or 9, above a rating scale that starts at 0 or 1 and skips no value."""
    is_scale = rest.values[0] in (0, 1) and np.all(np.diff(rest.values) == 1) and rest.counts.sum() >= 15
    if not is_scale or _gap(rest, codes) < (2 if codes.values[0] == 9 else 3):
        return False
    if len(rest.values) == 2:
        return bool(rest.counts.min() >= 5 and codes.values[-1] >= 9)
    # Counts thin out towards a stray large one. Ratings stop short, or else the codes outnumber the top rating.
    top = rest.counts[-1]
    stops_short = top >= max(3, rest.counts.max() / 4) and codes.values[-1] >= 9
    return bool(stops_short or codes.counts.max() >= max(3, top))


def _is_heaped(rest: Counted, codes: Counted) -> bool:
    """Whether a code is much commoner than the values nearest to it."""
    return bool(codes.counts.max() > 2 * rest.counts[-3:].max())


def _gap(rest: Counted, codes: Counted) -> float:
    return float(abs(codes.values[0] - rest.values[-1]))


def columns_with_codes(X: Table, only_glaring: bool = False) -> dict[str, list[float]]:
    numeric = {name: column for name, column in X.items() if not is_text(column)}
    found = {name: suspected_codes(column, only_glaring) for name, column in numeric.items()}
    # Where other items are rated up to 9, a 9 is a rating.
    rates_to_nine = any(not found[name] and _is_scale_of_nine(column) for name, column in numeric.items())
    return {
        name: codes
        for name, codes in found.items()
        if codes and not (rates_to_nine and set(codes) <= {7, 8, 9})
    }


def _is_scale_of_nine(column: Vector) -> bool:
    values = set(np.unique(column[is_known(column)]).tolist())
    return {6, 7, 8, 9} <= values <= set(range(10))
