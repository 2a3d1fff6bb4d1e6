"""Read millions of plain decimal numbers at once, with array operations in place of a call for each.

Line the cells up on their right edges, so that each row of a byte matrix holds one place of every
number. Closing the gap at the decimal mark leaves a whole number m, and the value is m / 10ᵈ.
The result is the nearest float, exactly as from `float`. Any other kind of cell is left to the caller.
"""

from typing import NamedTuple

import numpy as np

from ..maths.notation import Matrix, Vector

LONGEST = 24  # digits and mark; a multiple of four
POWERS_OF_TEN = np.array([float(10**d) for d in range(LONGEST + 1)])


class Decimals(NamedTuple):
    values: Matrix  # NaN for an empty cell
    is_plain: (
        Matrix  # empty, or digits with at most one mark and a minus, that could not be a code such as 007
    )
    has_mark: Matrix


def parse(content: Vector, starts: Vector, ends: Vector, mark: str) -> Decimals:
    """The cells content[start:end], for an array of bytes."""
    is_negative = content.take(starts) == ord("-")
    starts = starts + is_negative
    lengths = np.minimum(ends - starts, LONGEST + 1).astype(np.uint8)
    width = min(4 * (int(lengths.max()) // 4 + 1), LONGEST, len(content) // 4 * 4)
    if width == 0:
        return Decimals(np.zeros(len(ends)), *np.zeros((2, len(ends)), bool))
    # Every run of `width` bytes.
    windows = np.ndarray(len(content) - width + 1, f"V{width}", content, strides=(1,))
    characters = windows[np.maximum(ends - width, 0)].view(np.uint8).reshape(-1, width).T.copy()
    place = np.arange(width, 0, -1, dtype=np.uint8)[:, None]  # 1 for a cell's last character

    is_inside = place <= lengths
    is_mark = (characters == ord(mark)) & is_inside
    digits = characters - np.uint8(ord("0"))  # anything but a digit wraps round to 10 or more
    is_digit = (digits < 10) & is_inside
    digits *= is_digit.view(np.uint8)
    n_digits, n_marks = (found.view(np.uint8).sum(axis=0, dtype=np.uint8) for found in (is_digit, is_mark))
    mark_place = (is_mark.view(np.uint8) * place).max(axis=0)
    has_mark = n_marks > 0
    before_mark = digits * ((place > mark_place) & has_mark).view(np.uint8)
    digits -= before_mark
    digits[1:] += before_mark[:-1]

    pairs = 10 * digits[::2] + digits[1::2]  # small integer types hold more numbers in each instruction
    fours = 100 * pairs[::2].astype(np.uint16) + pairs[1::2]
    m = fours[0].astype(np.int64)
    for four in fours[1:]:
        m *= 10_000
        m += four
    # 18 digits, 20 decimals, a whole window.
    fits = ~pairs[:-9].any(axis=0) & (mark_place <= 21) & (ends >= width)
    has_leading_zero = (content.take(starts) == ord("0")) & (lengths - mark_place > 1)
    is_plain = (n_digits + n_marks == lengths) & (n_digits > 0) & (n_marks <= 1) & fits & ~has_leading_zero
    is_plain &= has_mark | (n_digits < 16)
    values = _divide(m * is_plain, POWERS_OF_TEN.take(mark_place - has_mark))
    values *= 1 - 2 * is_negative.view(np.int8)
    is_empty = (lengths == 0) & ~is_negative
    values[is_empty] = np.nan
    return Decimals(values, is_plain | is_empty, has_mark & is_plain)


def _divide(m: Vector, power: Vector) -> Vector:
    """m / power, rounded once. Past 2⁵³, m is itself rounded as a float, so add back what the quotient missed."""
    rounded = m.astype(float)
    quotient = rounded / power
    if m.max() < 2**53:
        return quotient
    (a, b), (c, d) = _halves(quotient), _halves(power)
    product = quotient * power
    product_error = a * c - product + a * d + b * c + b * d  # exact, by Dekker (1971)
    remainder = (rounded - product - product_error) + (m - rounded.astype(np.int64))
    return quotient + remainder / power


def _halves(x: Vector) -> tuple[Vector, Vector]:
    """x as the sum of two floats of 26 bits, whose products with each other need no rounding."""
    spread = (2**27 + 1) * x
    high = spread - (spread - x)
    return high, x - high
