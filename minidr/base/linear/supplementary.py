"""Supplementary columns: those that do not shape the axes, but are related to them afterwards."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ...tables.categories import are_nearly_unique, factorize
from ...tables.cells import is_numeric
from ...tables.columns import Columns
from ..rows import Rows
from ..statistics.description import Description, relate


def active_columns(table: Columns, supplementary: Any) -> list[str]:
    """The columns that shape the axes."""
    if supplementary is None:
        return list(table.names)
    if table.is_sparse:
        raise ValueError("supplementary columns need a dense table. Leave them out, or pass X.toarray().")
    extra = table.resolve(supplementary, "supplementary")
    if len(extra) == len(table.names):
        raise ValueError("Every column is supplementary, so none is left to analyse.")
    for name in extra:
        _refuse_names(name, table[name])
    return [name for name in table.names if name not in extra]


def supplementary_columns(model: Any, table: Columns) -> dict[str, Any]:
    return {name: table[name] for name in table.resolve(model.supplementary, "supplementary")}


def relate_to_axes(
    model: Any,
    table: Columns,
    rows: Rows,
    categorical: Collection[Any] | None = None,
    are_counts: bool = False,
) -> Description | None:
    """The model's supplementary columns, beside the scores of its training rows."""
    if not (extra := supplementary_columns(model, table)):
        return None
    weights = np.zeros(rows.n_table)
    weights[rows.used] = rows.w
    axes, coded = list(model.get_feature_names_out()), table.resolve(categorical, "categorical")
    return relate(model.geometry_.scores(rows), extra, weights, axes, coded, are_counts)


def _refuse_names(name: str, column: Any) -> None:
    """A supplementary category's position is kept in the model. For a column of names, that would be every row."""
    if is_numeric(column):
        return
    counts = factorize(column).counts()
    if are_nearly_unique(counts) or (len(counts) > 2 and max(counts.values()) == 1):
        raise ValueError(
            f"The supplementary column {name!r} has a value of its own for nearly every row, like an identifier,"
            " so the model would keep every row's name and scores. Leave it out. To name the rows on a map, pass"
            " it to the plot as labels (--label)."
        )
