"""How can the search for a confirmatory factor model's parameters (cfa.py) avoid getting lost?

A factor has no units. Multiply it by c, and nothing that can be observed changes, if

    its loadings are divided by c,   its covariances multiplied by c,   and its variance by c²

A model pins c down by fixing one loading, the marker, at 1. That builds a wall. If the marker's true
loading is small, then to carry it through zero the other loadings must pass through infinity, and a
search that begins on the wrong side never arrives. So we let the markers go, search, and only then choose
the c that brings each one back to 1. F can also have several minima, so we try several starts.

Bollen and others (2022), Selecting scaling indicators in structural equation models.
"""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from ..notation import Matrix, Vector
from ..numerics.minimize import Minimum, lowest
from .cfa import Model, estimate, is_proper, misfit
from .cfa_start import nearest_parameters, start
from .goodness import null_discrepancy


def search(model: Model, S: Matrix, first_start: Vector) -> Minimum:
    """The lowest minimum that is found, or else the first descent that failed to reach one."""
    affordable = 1e11 / (len(model.fixed) + 100) ** 3  # roughly, the steps that take twenty seconds
    steps = int(np.clip(affordable, 30, 150))
    first = estimate(model, S, first_start, steps)

    # Rival minima are rare if the model accounts for most of the correlations, in a way that is possible.
    is_clear = first.converged and is_proper(model, first.x) and first.at.value < 0.3 * null_discrepancy(S)
    attempts = range(int(np.clip(affordable / 100, 1, 24)))
    starts = (start(model, S, attempt) for attempt in attempts)
    best = _best(model, S, first, starts, steps, patience=2 if is_clear else 10)
    if best.converged and is_proper(model, best.x):
        return best

    # The last wall: the best fit may give a factor a negative variance. That is improper, but worth showing.
    starts = (_turned_negative(model, S, attempt) for attempt in attempts[:6])
    return _best(model, S, best, starts, steps, patience=6)


def without_markers(model: Model, S: Matrix, x: Vector, steps: int) -> Vector | None:
    """Descend from x with the markers set free, and return to the model's units. None if that fails."""
    is_loading, i, j = model.cells
    fixed_loadings = np.flatnonzero(is_loading & (model.fixed != 0))
    factors, places = np.unique(j[fixed_loadings], return_index=True)
    markers = fixed_loadings[places]

    # Each marker gets a parameter, which is added to its fixed value. Damping copes with the spare units.
    shifts = np.eye(len(model.fixed))[:, markers]
    loose = model._replace(K=np.hstack([model.K, shifts]))
    found = estimate(loose, S, np.append(x, np.zeros(len(markers))), steps)
    values = loose.fixed + loose.K @ found.x

    c = np.ones(model.size)
    for _ in factors:  # a factor's marker may be another factor, whose own c must settle first
        c[factors] = values[markers] * c[i[markers]] / model.fixed[markers]
    if not (found.converged and c.all()):
        return None
    x = nearest_parameters(model, values * np.where(is_loading, c[i] / c[j], c[i] * c[j]))
    return x if misfit(model, S, x) is not None else None


def _best(
    model: Model, S: Matrix, first: Minimum, starts: Iterable[Vector | None], steps: int, patience: int
) -> Minimum:
    arrivals = (without_markers(model, S, x, steps) for x in starts if x is not None)
    descents = (estimate(model, S, x, steps) for x in arrivals if x is not None)
    minima = (found for found in descents if found.converged)
    if not first.converged:
        first = next(minima, first)
    return lowest(chain([first], minima), lambda found: found.at.value, patience)


def _turned_negative(model: Model, S: Matrix, attempt: int) -> Vector | None:
    """A start at which one factor has a small negative variance, and no covariances."""
    x = start(model, S, attempt + 1)
    if x is None:
        return None
    is_loading, i, j = model.cells
    factor = model.p + attempt % (model.size - model.p)
    values = model.fixed + model.K @ x
    is_noise = (i == j) & (i < model.p)
    values[is_noise] = S.diagonal()[i[is_noise]]
    values[~is_loading & ((i == factor) != (j == factor))] = 0
    values[~is_loading & (i == factor) & (j == factor)] *= -0.1
    x = nearest_parameters(model, values)
    return x if misfit(model, S, x) is not None else None
