"""Two ways to solve a problem that has no formula: bisection for a root, and Newton's method for a minimum.

Near x, a smooth function is about f + gᵀd + ½dᵀHd, with gradient g and curvature H. The lowest
point of that bowl is at d = −H⁻¹g. Far from the minimum such a step may overshoot, so we damp it:

    d = −(H + damping · diag H)⁻¹ g

More damping gives a shorter step, closer to straight downhill. It is raised whenever a step fails
and lowered whenever one works. H need only be roughly right, with no negative eigenvalue.
Because each parameter is damped by its own curvature, the path does not depend on their units.

Marquardt (1963), An algorithm for least-squares estimation of nonlinear parameters.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..notation import Matrix, Vector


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
    for _ in range(steps):
        free = (x > lower) | (here.gradient < 0)  # a parameter pressed against its bound stays there
        # Measure each parameter in the unit that makes diag H = I.
        unit = np.sqrt(here.curvature.diagonal()[free].clip(0)) + 1e-150
        g, H = here.gradient[free] / unit, here.curvature[np.ix_(free, free)] / np.outer(unit, unit)
        if g @ g < 1e-15:  # about twice what is left to gain
            return Minimum(x, here, True)
        trial = x.copy()
        trial[free] -= np.linalg.solve(H + damping * np.eye(len(g)), g) / unit
        trial = np.maximum(trial, lower)
        there = f(trial)
        if there is not None and there.value < here.value:
            x, here, damping = trial, there, max(damping / 10, 1e-10)
        elif damping < 1e6:
            damping = max(10 * damping, 0.01)
        else:  # no step helps: at a minimum if what is left is rounding error, and stuck otherwise
            return Minimum(x, here, bool(g @ g < 1e-9))
    return Minimum(x, here, False)


def bisect(f: Callable[[Vector], Vector], low: Vector, high: Vector, halvings: int = 50) -> Vector:
    """Where each entry of a rising function crosses zero, or the nearer end if it never does."""
    for _ in range(halvings):
        middle = (low + high) / 2
        is_past = f(middle) > 0
        low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
    return (low + high) / 2
