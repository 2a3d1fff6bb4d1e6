"""Weighted rows: how much evidence do they hold, and where is their middle?

A few heavy rows make a mean less certain. With weights w it is as precise as one from (Σw)² / Σw² equal rows,
which is called the effective sample size. A weighted quantile counts weight where a plain one counts rows.

Kish (1965), Survey Sampling.
"""

import numpy as np

from ..notation import Matrix, Vector


def effective_rows(weights: Vector) -> float:
    """How many equal rows would give as precise a mean: (Σw)² / Σw²."""
    shares = weights / weights.sum()
    return float(1 / (shares @ shares))


def quantiles(X: Matrix, weights: Vector, share: float) -> Vector:
    """In each column, the value with this share of the weight below it, or the mean of two such values."""
    order = np.argsort(X, axis=0)
    below = np.cumsum(weights[order], axis=0) / weights.sum()
    places = np.array([(below < share - 1e-12).sum(axis=0), (below < share + 1e-12).sum(axis=0)])
    return np.take_along_axis(X, np.take_along_axis(order, places, axis=0), axis=0).mean(axis=0)
