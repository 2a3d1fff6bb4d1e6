"""How can columns in different units be given an equal say?

Variances and distances add up the columns as they stand, so a column in grams outweighs one in
kilograms. Scaling measures each from its own origin, in its own unit:

    standard    z = (x − mean) / standard deviation
    minmax      z = (x − smallest) / (largest − smallest)

Bro and Smilde (2003), Centering and scaling in component analysis.
"""

from typing import Literal, NamedTuple

import numpy as np

from ..notation import EPSILON, Matrix, Vector

Scale = Literal["standard", "minmax"] | None


class Scaling(NamedTuple):
    """z = (x − origin) / unit, column by column."""

    origin: Vector
    unit: Vector

    def apply(self, X: Matrix) -> Matrix:
        Z = X - self.origin
        return Z if np.all(self.unit == 1) else np.divide(Z, self.unit, out=Z)

    def undo(self, Z: Matrix) -> Matrix:
        return Z * self.unit + self.origin


def scaling(scale: Scale, X: Matrix, mean: Vector, sd: Vector) -> Scaling:
    """Mean 0 and variance 1 ("standard"), from 0 to 1 ("minmax"), or unchanged (None)."""
    if scale == "standard":
        origin, unit = mean, sd
    elif scale == "minmax":
        origin = X.min(axis=0).astype(float)
        unit = X.max(axis=0) - origin
    else:
        origin, unit = np.zeros_like(mean), np.ones_like(mean)
    return Scaling(origin, np.where(is_constant(mean, sd), 1.0, unit))


def is_constant(mean: Vector, sd: Vector) -> Vector:
    """Columns that vary by no more than rounding, as 0.1 + 0.2 differs from 0.3."""
    return sd <= 2 * EPSILON * np.abs(mean)


def centring(scale: Scale, X: Matrix, mean: Vector, sd: Vector) -> tuple[Scaling, Vector]:
    """The map from X to PCA's Z, and the variances of Z's columns. An infinite unit silences a constant column.

    Only the ranges of X's columns are read, so its extremes can stand in for it.
    """
    unit = np.where(is_constant(mean, sd), np.inf, scaling(scale, X, mean, sd).unit)
    return Scaling(mean, unit), (sd / unit) ** 2
