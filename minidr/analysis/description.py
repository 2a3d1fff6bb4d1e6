"""What characterises each axis, or each group of rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base.gaps import find_gaps
from ..base.statistics.description import Description, relate
from ..base.weights import read_weights, require_some_weight
from ..maths.notation import Matrix
from ..tables.categories import factorize, level_name
from ..tables.columns import Columns
from ..tables.index import aligned


def describe(scores: Any, table: Any, *, weights: Any = None) -> Description:
    """Relate scores, (n, k), to the columns of a table with the same rows.

    Numeric columns get `correlations`. Others get `eta2`, and each category its mean score (`coordinates`)
    and `v_test`. `p_values` holds each column's, and `category_p_values` the v-tests'. `summary()` lists what
    characterises each axis, strongest first. Rows with NaN scores, and cells that are missing, are left out.
    A v-test measures from the mean of all the rows that have scores, as in FactoMineR.
    A p-value is a test only for a column that did not shape the scores.

    A fitted model may stand for its scores of the table, which shows what a latent variable stands for.
    In place of scores, one column of labels, such as `cluster` gives, asks what characterises each group.
    Categories are then tested by the hypergeometric distribution, as in FactoMineR's catdes.

    >>> from minidr import PCA, datasets
    >>> flowers = datasets.load("iris")
    >>> scores = PCA(2, scale="standard").fit_transform(flowers.data)
    >>> describe(scores, flowers.labels).eta2["species"].round(2).tolist()
    [0.93, 0.17]
    """
    if hasattr(scores, "get_feature_names_out"):
        scores = dict(zip(scores.get_feature_names_out(), np.asarray(scores.transform(table)).T))
    of_groups = not isinstance(scores, Mapping) and np.ndim(scores) == 1
    Y, axes = _groups_as_axes(scores) if of_groups else _as_axes(scores)
    others = Columns(aligned(table, scores, "the table"))
    if len(Y) != others.n_rows:
        raise ValueError(f"There are {len(Y)} rows of scores, but the table has {others.n_rows}.")
    w = require_some_weight(read_weights(aligned(weights, scores, "weights"), others, "weights"))
    return relate(Y, {name: others[name] for name in others.names}, w, axes, of_groups=of_groups)


def _as_axes(scores: Any) -> tuple[Matrix, list[str]]:
    table = Columns(scores)
    Y = table.matrix().astype(float)
    find_gaps(Y, table.names)
    return Y, table.axis_names()


def _groups_as_axes(labels: Any) -> tuple[Matrix, list[str]]:
    """An axis for each group: 1 inside it, and 0 outside."""
    groups = factorize(labels)
    levels = [level for level in groups.levels if level is not None]
    if len(levels) > 100 or any(isinstance(level, float) for level in levels):
        raise ValueError(
            "One column stands for groups, but this holds measurements. Pass scores.reshape(-1, 1)."
        )
    members = np.where(groups.is_known()[:, None], groups.codes[:, None] == np.arange(len(levels)), np.nan)
    return members, [level_name(level) for level in levels]
