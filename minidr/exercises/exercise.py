"""What an exercise is made of."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..maths.notation import Matrix

Parts = list[Matrix]  # the things that a function returns, each as an array
Case = tuple[Any, ...]  # the arguments of one call, with lists for arrays


class Mistake:
    """A usual mistake: what to tell the student, and the options that make the definition commit it too."""

    def __init__(self, hint: str, **options: Any) -> None:
        self.hint = hint
        self.options = options


@dataclass(frozen=True)
class Exercise:
    """A function to write. Its definition takes the same arguments, and an option for each way to go wrong."""

    name: str
    returns: tuple[str, ...]  # what to call each part of the answer
    definition: Callable[..., Any]
    cases: Sequence[Case]  # smallest first
    mistakes: Sequence[Mistake] = ()
    align: Callable[[Parts, Parts], Parts] | None = (
        None  # where many answers are right, the one nearest to theirs
    )
    diagnose: Callable[[Case, Parts], str | None] | None = None  # for mistakes that give no one fixed answer
    tolerance: float = 1e-5  # as a share of the largest expected number
    dtype: type = float

    def arguments(self, case: Case) -> list[Any]:
        """Fresh arrays for each call, so that a function is free to change them."""
        return [np.array(value, self.dtype) if isinstance(value, list) else value for value in case]

    def argument_names(self) -> list[str]:
        """As the lesson's stub has them."""
        return list(inspect.signature(self.definition).parameters)[: len(self.cases[0])]

    def answer(self, case: Case, **options: Any) -> Parts:
        """The right answer or, given a mistake's options, the answer of a student who makes it."""
        with np.errstate(all="ignore"):
            result = self.definition(*self.arguments(case), **options)
        parts = result if len(self.returns) > 1 else [result]
        return [np.asarray(part, float) for part in parts]


def same_shape(A: Matrix, B: Matrix) -> bool:
    """A vector may come as (k,), (1, k) or (k, 1), and a number as an array that holds one."""
    return A.squeeze().shape == B.squeeze().shape


def signs_towards(V: Matrix, theirs: Matrix) -> Matrix:
    """1 or −1 for each column of V: whichever points it the same way as theirs."""
    if not same_shape(V, theirs):
        return np.ones(V.shape[1:])
    agreement = (V * theirs.reshape(V.shape)).sum(axis=0)
    return np.where(agreement < 0, -1.0, 1.0)
