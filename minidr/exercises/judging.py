"""Compare what a function returned with the definition, and work out why they differ."""

import reprlib
from itertools import combinations, permutations
from typing import Any

import numpy as np

from ..maths.notation import Matrix
from .exercise import Case, Exercise, Parts, same_shape

MOST_MISTAKES_AT_ONCE = 3


class Unreadable(Exception):
    """A result that is not the right count of real arrays. The message says what it is."""


def read(exercise: Exercise, result: Any) -> Parts:
    """What a function returned, as arrays of real numbers."""
    names = exercise.returns
    if result is None:
        raise Unreadable("None. Does every path through it end with `return`?")
    if len(names) == 1:
        return [real_array(result, names[0])]
    count = len(result) if isinstance(result, tuple | list) else 1
    if count != len(names):
        things = "one thing" if count == 1 else f"{count} things"
        raise Unreadable(f"{things}, and should return {len(names)}: {', '.join(names)}.")
    return [real_array(part, name) for part, name in zip(result, names)]


def real_array(part: Any, name: str) -> Matrix:
    """Complex numbers will do if they are real in all but type, as those from `np.linalg.eig` can be."""
    try:
        array = np.asarray(part) + 0.0  # fails on None and on text, which a cast would let through
        array = np.asarray(array, complex)
    except Exception:
        raise Unreadable(
            f"{reprlib.repr(part)} for {name}, which is not a number or an array of them."
        ) from None
    if np.any(abs(array.imag) > 1e-9):
        raise Unreadable(
            f"complex numbers for {name}. A symmetric matrix has real eigenvalues: is yours symmetric?"
        )
    return array.real


def close(got: Matrix, expected: Matrix, tolerance: float) -> bool:
    """Equal but for rounding. NaN equals NaN, so that a mistake which gives one can be recognised."""
    if not same_shape(got, expected):
        return False
    size = abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.allclose(got.squeeze(), expected.squeeze(), 0, tolerance * size + 1e-9, equal_nan=True)


def nearest_answer(exercise: Exercise, case: Case, got: Parts) -> Parts:
    """The right answer, with any free choices made as the student made them."""
    expected = exercise.answer(case)
    return exercise.align(expected, got) if exercise.align else expected


def is_out_of_order(exercise: Exercise, case: Case, got: Parts) -> bool:
    """Whether a wrong answer would be right if its parts came in another order."""
    for parts in permutations(got):
        expected = nearest_answer(exercise, case, list(parts))
        if all(close(theirs, ours, exercise.tolerance) for theirs, ours in zip(parts, expected)):
            return True
    return False


def usual_mistakes(exercise: Exercise, results: list[tuple[Case, Parts]], part: int) -> list[str]:
    """The hints of the fewest mistakes that, made together, give this part of the answer in every case."""

    def reproduces(case: Case, got: Parts, options: dict[str, Any]) -> bool:
        theirs, mistaken = got[part], exercise.answer(case, **options)[part]
        if exercise.align:  # a mistake can scatter an axis's arbitrary sign anywhere
            theirs, mistaken = abs(theirs), abs(mistaken)
        return close(theirs, mistaken, exercise.tolerance)

    if all(reproduces(case, got, {}) for case, got in results):
        return ["The sizes are right, but not the signs. An axis may be flipped, but only all of it at once."]
    for count in range(1, MOST_MISTAKES_AT_ONCE + 1):
        for mistakes in combinations(exercise.mistakes, count):
            options = {name: value for mistake in mistakes for name, value in mistake.options.items()}
            if all(reproduces(case, got, options) for case, got in results):
                return list(dict.fromkeys(mistake.hint for mistake in mistakes))
    return []


def general_hint(got: Matrix, expected: Matrix) -> str:
    """What can be said of a wrong answer that is none of the usual ones."""
    if not same_shape(got, expected):
        if same_shape(got.T, expected):
            return (
                f"The shape is {got.shape} and should be {expected.shape}. Is a transpose missing, or extra?"
            )
        return f"The shape is {got.shape} and should be {expected.shape}."
    if not np.isfinite(got).all():
        return "NaN and inf come from dividing by zero, from the root of a negative number, or from overflow."
    return "Work this input through on paper, then call your function on it and print each step."
