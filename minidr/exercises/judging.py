"""Compare what a function returned with the definition, and work out why they differ."""

import reprlib
from itertools import combinations, permutations
from typing import Any

import numpy as np

from ..maths.notation import Matrix
from .exercise import Case, Exercise, Parts, Slip

MOST_MISTAKES_AT_ONCE = 3


class Unreadable(Exception):
    """A result that is not the right count of real arrays. The message says what it is."""


def read(exercise: Exercise, result: Any) -> Parts:
    """What a function returned, as arrays of real numbers."""
    names = exercise.part_names
    if result is None:
        raise Unreadable("None. Does every path through it end with `return`?")
    parts = result if len(names) > 1 and isinstance(result, tuple | list) else [result]
    if len(parts) != len(names):
        things = "one thing" if len(parts) == 1 else f"{len(parts)} things"
        raise Unreadable(f"{things}, and should return {len(names)}: {exercise.returns}.")
    return list(map(real_array, parts, names))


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


def same_shape(A: Matrix, B: Matrix) -> bool:
    """A vector may come as (k,), (1, k) or (k, 1), and a number as an array that holds one."""
    return A.squeeze().shape == B.squeeze().shape


def close(got: Matrix, expected: Matrix, tolerance: float) -> bool:
    """Equal but for rounding. NaN equals NaN, so that a mistake which gives one can be recognised."""
    return same_shape(got, expected) and np.allclose(
        got.squeeze(), expected.squeeze(), tolerance, tolerance, equal_nan=True
    )


def nearest_answer(exercise: Exercise, case: Case, got: Parts) -> Parts:
    """The right answer, with each axis pointing the same way as the student's, and one way in all the parts."""
    expected, first = exercise.answer(case, Slip()), exercise.signed_part
    if first is not None and same_shape(got[first], expected[first]):
        agreement = (expected[first] * got[first].reshape(expected[first].shape)).sum(axis=0)
        expected[first:] = [np.where(agreement < 0, -axes, axes) for axes in expected[first:]]
    return expected


def wrong_parts(exercise: Exercise, case: Case, got: Parts) -> list[int]:
    """The positions of the parts of an answer that are not right."""
    expected = nearest_answer(exercise, case, got)
    return [part for part in range(len(got)) if not close(got[part], expected[part], exercise.tolerance)]


def hints_for(exercise: Exercise, case: Case, got: Parts, part: int, results: list[Any]) -> list[str]:
    """The mistakes behind a wrong part of an answer, if they are usual. `results` are from all the cases."""
    if any(not wrong_parts(exercise, case, list(parts)) for parts in permutations(got)):
        return [f"The parts are right, but in the wrong order. Return {exercise.returns}."]
    if exercise.diagnose:
        symptom = exercise.diagnose(*exercise.arguments(case), *map(np.squeeze, got))
        return [symptom] if symptom else []
    flaws = [flaw for flaw, trap in exercise.traps.items() if trap is case]
    return flaws or usual_mistakes(exercise, results, part)


def usual_mistakes(exercise: Exercise, results: list[Any], part: int) -> list[str]:
    """The hints of the fewest mistakes that, made together, give this part of the answer in every case."""

    def reproduces(mistakes: tuple[int, ...], case: Case, result: Any) -> bool:
        try:
            theirs = read(exercise, result)[part]
            mistaken = exercise.answer(case, Slip(*mistakes))[part]
        except Unreadable:  # this call failed, so it tells us nothing
            return True
        except (ValueError, IndexError):  # these mistakes would have made it fail, and it did not
            return False
        if exercise.signed_part is not None:  # a mistake can scatter an axis's arbitrary sign anywhere
            theirs, mistaken = abs(theirs), abs(mistaken)
        return close(theirs, mistaken, exercise.tolerance)

    possible = Slip()
    exercise.answer(exercise.cases[0], possible)
    for count in range(MOST_MISTAKES_AT_ONCE + 1):
        for mistakes in combinations(range(len(possible.hints)), count):
            if all(reproduces(mistakes, case, result) for case, result in zip(exercise.cases, results)):
                return list(dict.fromkeys(possible.hints[mistake] for mistake in mistakes)) or [
                    "The sizes are right, but not the signs. An axis may be flipped, but only all of it at once."
                ]
    return []


def general_hint(got: Matrix, expected: Matrix) -> str:
    """What can be said of a wrong answer that is none of the usual ones."""
    if not same_shape(got, expected):
        question = " Is a transpose missing, or extra?" if same_shape(got.T, expected) else ""
        return f"The shape is {got.shape} and should be {expected.shape}.{question}"
    if not np.isfinite(got).all():
        return "NaN and inf come from dividing by zero, from the root of a negative number, or from overflow."
    if got.ndim == expected.ndim == 2 and sorted(got.T.tolist()) == sorted(expected.T.tolist()):
        return "These are the right columns, but not in the order that the exercise asks for."
    return "Work this input through on paper, then call your function on it and print each step."
