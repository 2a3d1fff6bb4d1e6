"""What an exercise is made of: some inputs, and a definition that knows where students go wrong.

    @Exercise("centred", cases=[([[1, 2], [3, 5]],), ((4, 3),)])
    def centre(X: Matrix, slip: Slip) -> Matrix:
        return slip(X - X.mean(axis=0), "Each column has a mean of its own.", X - X.mean())

The definition has the name and the arguments of the student's function. It gives the right answer, and on
request the answer of a student who makes some of its mistakes. That is how the checker recognises them.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from ..maths.notation import Matrix

Function = Callable[..., Any]
Parts = list[Matrix]  # the things that a function returns, each as an array
Case = tuple[Any, ...]  # the arguments of one call: a list is an array, and a tuple is the shape of one

SMALL_NUMBERS = [-2, -1, -0.5, 0.5, 1, 2, 3]  # easy to work with on paper, and never at ReLU's corner
EXERCISES: dict[str, "Exercise | Theorems"] = {}


class Slip:
    """Marks the steps at which students go wrong. Mistakes are numbered in the order that a definition meets them."""

    def __init__(self, *mistakes: int) -> None:
        self.mistakes = mistakes  # those to make
        self.hints: list[str] = []  # one for each mistake that has been met

    def __call__(self, right: Any, hint: str, *wrong: Any) -> Any:
        """The right value of a step, unless one of the wrong values is a mistake to make."""
        result = right
        for value in wrong:
            if len(self.hints) in self.mistakes:
                result = value
            self.hints.append(hint)
        return result


@dataclass
class Exercise:
    """A function to write. Use it as the decorator of its definition."""

    # What to call the parts of the answer, separated by commas. If there are none, no one answer is right:
    # the definition is then given the student's function in place of `slip`, and returns what is wrong with it.
    returns: str
    _: KW_ONLY
    cases: Sequence[Case]  # smallest first
    traps: dict[str, Case] = field(default_factory=dict)  # last cases, by the one flaw that each exposes
    # The first of the parts whose columns are axes, which may point either way.
    signed_part: int | None = None
    # Names mistakes by their symptoms, from the arguments and the parts.
    diagnose: Callable[..., str] | None = None
    # Finds fault with the way to a right answer, from the number of steps that each case took.
    judge_steps: Callable[[list[int]], str] | None = None
    # The student returns a function. The definition's last argument is for that, and the answer is what it gives.
    returns_function: bool = False
    keeps_arguments: bool = False  # the lesson says that the function must not change them
    error_hints: dict[str, str] = field(default_factory=dict)  # by a pattern in the message; tried first
    tolerance: float = 1e-5
    seconds: float = 1.5  # for all the calls together
    dtype: type = float

    def __call__(self, definition: Function) -> Function:
        self.definition = definition
        self.argument_names = list(inspect.signature(definition).parameters)[:-1]
        self.part_names = self.returns.split(", ")
        EXERCISES[definition.__name__] = self
        return definition

    def arguments(self, case: Case) -> list[Any]:
        """Fresh arrays for each call, so that a function which changes them spoils no other call."""
        rng = np.random.default_rng(0)
        values = [rng.choice(SMALL_NUMBERS, value) if isinstance(value, tuple) else value for value in case]
        return [np.array(value, self.dtype) if np.ndim(value) else value for value in values]

    def answer(self, case: Case, slip: Slip) -> Parts:
        """The definition's answer, with the mistakes that `slip` makes."""
        result = self.definition(*self.arguments(case), slip)
        return [np.asarray(part, float) for part in (result if len(self.part_names) > 1 else [result])]


@dataclass
class Theorems:
    """A test to write. It is given an answer, and must raise an error if the answer is wrong, and only then."""

    name: str
    argument_names: list[str]
    right: dict[str, Case]  # by what to tell a student whose test rejects it
    bugs: dict[str, Case]  # by the bug that was planted
    seconds: float = 5

    def __post_init__(self) -> None:
        EXERCISES[self.name] = self

    def arguments(self, case: Case) -> list[Any]:
        """Fresh arrays for each call."""
        return [np.array(value, float) for value in case]
