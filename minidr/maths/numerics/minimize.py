"""Two ways to solve a problem that has no formula: bisection for a root, and Newton's method for a minimum.

Near x, a smooth function is about f + gᵀd + ½dᵀHd, with gradient g and curvature H. The lowest
point of that bowl is at d = −H⁻¹g. Far from the minimum such a step may overshoot, so we damp it:

    d = −(H + damping · diag H)⁻¹ g

More damping gives a shorter step, closer to straight downhill. It is raised whenever a step fails
and lowered whenever one works. H need only be roughly right, with no negative eigenvalue.
Because each parameter is damped by its own curvature, the path does not depend on their units.

A rough H can make the last stretch a crawl. So once f has stopped falling fast, H is corrected by what the
last step s did to the gradient, y: the BFGS formula changes H a little, so that Hs = y.

Descent ends in the valley where it began, and that need not be the deepest. So `lowest` tries several starts.

Marquardt (1963), An algorithm for least-squares estimation of nonlinear parameters.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from ..notation import Matrix, Vector, ratio

Found = TypeVar("Found")


class Local(NamedTuple):
    """A function near one point."""

    value: float
    gradient: Vector
    curvature: Matrix


class Minimum(NamedTuple):
    x: Vector
    at: Local
    converged: bool


def minimize(
    f: Callable[[Vector], Local | None], x: Vector, lower: float = -np.inf, steps: int = 500
) -> Minimum:
    """Descend from x, keeping every entry at or above `lower`. f returns None where it is undefined."""
    here, damping = f(x), 1e-4
    assert here is not None, "the start must be a point where f is defined"
    curvature = here.curvature
    for _ in range(steps):
        free = (x > lower) | (here.gradient < 0)  # a parameter pressed against its bound stays there
        # Measure each parameter in the unit that makes diag H = I.
        unit = np.sqrt(here.curvature.diagonal()[free].clip(0)) + 1e-150
        g = here.gradient[free] / unit
        if g @ g < 1e-15:  # about twice what is left to gain
            return Minimum(x, here, True)
        H = curvature[free][:, free] / np.outer(unit, unit)
        trial = x.copy()
        trial[free] -= np.linalg.solve(H + damping * np.eye(len(g)), g) / unit
        trial = np.maximum(trial, lower)
        there = f(trial)
        if there is not None and there.value < here.value:
            is_crawling = here.value - there.value < 1e-3 * abs(here.value)
            s, y = trial - x, there.gradient - here.gradient
            curvature = _corrected(curvature, s, y) if is_crawling and s @ y > 0 else there.curvature
            x, here, damping = trial, there, max(damping / 10, 1e-10)
        elif damping < 1e6:
            curvature, damping = here.curvature, max(10 * damping, 0.01)
        else:  # no step helps: at a minimum if what is left is rounding error, and stuck otherwise
            return Minimum(x, here, bool(g @ g < 1e-9 * max(1, abs(here.value))))
    return Minimum(x, here, False)


def _corrected(H: Matrix, s: Vector, y: Vector) -> Matrix:
    """Take out what H said of the direction s, and put in what was seen."""
    said = H @ s
    return H - ratio(np.outer(said, said), s @ said) + np.outer(y, y) / (s @ y)


def lowest(descents: Iterable[Found], height: Callable[[Found], float], patience: int) -> Found:
    """The lowest of several descents, or the first of equals. Pass a generator, so that few are run.

    We stop after `patience` of them if they all end at one height. Each new height is a sign of more
    valleys still unseen, so for m heights we wait m² times as long.
    """
    valleys: list[Found] = []
    for count, found in enumerate(descents, 1):
        if not any(math.isclose(height(found), height(seen), rel_tol=1e-7, abs_tol=1e-9) for seen in valleys):
            valleys.append(found)
        if count >= patience * len(valleys) ** 2:
            break
    return min(valleys, key=height)


def bisect(f: Callable[[Vector], Vector], low: Vector, high: Vector, halvings: int = 50) -> Vector:
    """Where each entry of a rising function crosses zero, or the nearer end if it never does."""
    for _ in range(halvings):
        middle = (low + high) / 2
        is_past = f(middle) > 0
        low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
    return (low + high) / 2
