"""Where a fitted model puts rows: along its axes, and away from them. `diagnose` needs nothing else of a model.

The mathematics is in maths/space.py, and the rule for the limits in maths/analysis/outliers.py.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..maths import em
from ..maths.analysis import outliers
from ..maths.analysis.outliers import Ordinary
from ..maths.notation import Matrix, Vector, ratio
from ..maths.space import Space, residuals
from .rows import Rows, questions


class Geometry(NamedTuple):
    space: Space  # the axes, before any rotation
    place: Callable[[Rows], tuple[Matrix, Matrix]]  # a block's scores there, and each coded column's error
    masses: Callable[[Rows], Vector]  # each row's share of the training rows, if all weights were equal
    turn: Matrix  # (k, k): from those scores to the model's own, which may be rotated
    units: Vector | float = 1.0  # what whitening then divides each score by
    leverage: float | None = None  # a network's, which is one number for all its rows
    has_measurements: bool = True  # False for counts, which mean something only beside their row's total
    complete: Any = None  # for straight axes: a block's coded rows, with estimates of their missing values

    def scores(self, rows: Rows) -> Matrix:
        """The model's own scores, for the whole table."""
        return rows.each(lambda block: self.own_scores(self.place(block)[0]), len(self.turn))

    def own_scores(self, Y: Matrix) -> Matrix:
        """From scores in `space`. A network's space has its latent variables centred and scaled."""
        if self.leverage is None:
            return Y @ self.turn / self.units
        return self.space.centre + ratio(Y @ self.turn, self.space.metric)

    @property
    def rounding(self) -> float:
        return float(1e-10 * self.space.variances[-1] + 1e-13 * self.space.variances[0])

    def residuals(self, E: Matrix) -> Vector:
        """Each row's squared distance from the axes, or 0 if that is only rounding error."""
        found = residuals(E)
        return np.where(found < self.rounding, 0, found)

    def without(self, Y: Matrix, E: Matrix, is_category: Vector | None) -> tuple[Matrix, Matrix]:
        """The scores and errors that rows would have with the average value in these columns."""
        if is_category is None:
            return Y, E
        V = self.space.V
        D = (Y @ V.T + E) * is_category  # the part of Z to take away
        return Y - D @ V, E - (D - D @ V @ V.T)

    def ordinary_among(self, rows: Rows) -> Ordinary:
        """What these rows are like, if they are some of the training rows."""
        rows = rows.where(self.masses(rows) > 0).sample()
        ranges, is_category, is_discrete = None, None, not rows.numeric
        if rows.numeric and self.has_measurements:
            known = [x[~np.isnan(x)] for x in rows.coded()[:, : len(rows.numeric)].T]
            ranges = np.transpose([outliers.middle_range(x) if len(x) else (0, 0) for x in known])
            # To belong to a minority is no error, so columns of two values are judged only if there are no others.
            is_binary = np.array([len(np.unique(x)) == 2 for x in known] + [True] * len(rows.categories))
            is_discrete = bool(is_binary.all())
            is_category = is_binary if is_binary.any() and not is_discrete else None

        Y, E = self.place(rows)
        if self.leverage is None:
            leverage = self.masses(rows) * rows.w / rows.w.mean() * (1 + self.space.hotelling(Y))
        else:
            leverage = np.full(rows.n, self.leverage)
        Y, E = self.without(Y, E, is_category)
        found = outliers.ordinary_rows(Y, self.residuals(E), leverage, rows.w, is_discrete)
        found = found._replace(ranges=ranges, is_category=is_category)
        if self.leverage is None:
            return found
        # Only a network's reconstruction error has a limit, since it may stretch its latent space at no cost.
        return found._replace(roots=found.roots * [0, 1], least=found.least + [np.inf, 0])


def linear_geometry(
    space: Space, n: int, column_variances: Any = None, noise: float | None = None, ddof: int = 0
) -> Geometry:
    """For straight axes through n training rows, whose variances divide by n − ddof.

    The variances of Z's columns tell how much of each is noise, unless one `noise` is given for them all.
    """

    @cache
    def gap_model() -> em.GapModel:
        if noise is None:
            return em.gap_model(space, column_variances, n)
        L = space.V * np.sqrt((space.variances - noise).clip(0))
        return em.in_units_of_noise(space, L, np.full(len(L), np.sqrt(noise)))

    def complete(rows: Rows) -> Matrix:
        T = rows.coded(space.centre[len(rows.numeric) :])
        return em.fill(T, gap_model()) if rows.has_gaps else T

    return Geometry(
        space,
        lambda rows: space.place(complete(rows)),
        lambda rows: np.full(rows.n, 1 / (n - ddof)),
        np.eye(len(space.variances)),
        complete=complete,
    )


def ordinary_rows(model: Any) -> Ordinary | None:
    """What a model's training rows were like. Most fits never ask, so it waits for the first question or copy."""
    results = vars(model)
    if (sample := results.get("_sample")) is not None:
        results["_ordinary"], results["_sample"] = model.geometry_.ordinary_among(sample), None
    return results.get("_ordinary")


def mean_squared_errors(rows: Rows, errors: Callable[[Rows], Matrix]) -> Vector:
    """For each row of the table, the mean square of the errors in its cells. An error of NaN does not count."""
    return rows.each(lambda block: np.nanmean(errors(block) ** 2, axis=1, keepdims=True), 1)[:, 0]


def question_variances(shares: Vector, question: Vector) -> Vector:
    """For each category, the summed variances of its question's indicators: what guessing their shares costs."""
    return np.bincount(question, shares * (1 - shares))[question]


def mixed_errors(rows: Rows, geometry: Geometry, n: int) -> Vector:
    """The same for MCA and FAMD of n rows, over the table's own columns. Guessing the centre costs 1 in each."""
    space, p, question = geometry.space, len(rows.numeric), questions(rows.categories)
    shares = space.centre[p:]
    spreads = question_variances(shares, question)
    weights = np.append(space.metric[:p] ** 2 * (n - 1) / n, ratio(np.ones(len(shares)), spreads))

    def errors(block: Rows) -> Matrix:
        E = block.coded(shares) - space.rebuild(geometry.place(block)[0])
        n_known = np.isfinite(E) @ np.append(np.ones(p), 1 / np.bincount(question)[question])
        return (np.nan_to_num(E) ** 2 @ weights / n_known)[:, None]

    return rows.each(errors, 1)[:, 0]
