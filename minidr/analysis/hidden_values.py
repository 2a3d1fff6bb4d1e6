"""Has a model found a pattern, or has it only bent itself closer to every point?

To rebuild a row, a model may look at the whole of it, so a crumpled sheet rebuilds even noise better than a flat
one does. To guess a value that is hidden, it must know how the columns go together. On noise, nothing beats the mean.

Bro, Kjeldahl, Smilde and Kiers (2008), Cross-validation of component models: a critical look at current methods.
"""

from typing import Any

import numpy as np

from ..base.rows import Rows
from ..maths.analysis.means import standard_error
from ..maths.notation import Matrix, Vector, ratio

MOST_HIDDEN = 20  # values in each row. Each takes a call of `fill`


def hidden_error(model: Any, train: Rows, test: Rows, unit: Vector, copies: Vector) -> tuple[float, float]:
    """The model's error on hidden values, over that of a guess that ignores the row; and its standard error.

    `unit` is that of each numeric column, and test rows that have the same number in `copies` are equal.
    """
    names, p = test.numeric + test.categorical, len(test.numeric)
    levels = np.array([level for _, level in test.categories], object)
    commonest = train.commonest()
    truth = np.hstack([test.X, levels[test.codes]]) if test.categories else test.X  # (n, columns)
    # A wrong answer costs so much that always giving the commonest costs 1, as a standardised column's mean does.
    misses = 1 - train.shares()[commonest]
    weights = np.append(1 / unit**2, ratio(np.ones(len(misses)), misses))

    def costs(guesses: Matrix) -> Matrix:
        squares = (guesses[:, :p] - test.X).astype(float) ** 2
        return weights * np.hstack([squares, guesses[:, p:] != truth[:, p:]])

    blind_costs = costs(np.append(train.means(), levels[commonest])[None])
    places = [model.columns_.index(name) for name in names]
    columns = np.arange(len(names))
    turns = np.random.default_rng(0).permuted(np.tile(columns, (test.n, 1)), axis=1)  # each row's own order
    own, blind = np.zeros((2, test.n))
    for hidden in turns.T[:MOST_HIDDEN]:
        is_hidden = columns == hidden[:, None]  # one cell in each row
        gappy = np.where(is_hidden, np.nan, truth)
        filled = np.asarray(model.fill(dict(zip(names, gappy.T))))[:, places]
        own += costs(filled)[is_hidden]
        blind += blind_costs[is_hidden]
    if not blind.any():
        return np.nan, np.nan
    error = own.sum() / blind.sum()
    return error, standard_error(own - error * blind, copies) / blind.mean()  # by the delta method
