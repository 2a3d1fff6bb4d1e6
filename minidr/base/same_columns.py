"""What Imputer, FeatureFilter and `fill` share: they return a table's own columns, with their own names and types."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..maths.notation import Matrix
from ..tables.cells import is_numeric
from ..tables.columns import Columns, Table
from ..tables.unchanged import as_objects, exact_array, may_have_lost_digits
from . import scikit_learn
from .coding import Coding


def coding_of(table: Columns) -> Coding:
    numeric = [name for name in table.names if is_numeric(table[name])]
    return Coding(list(table.names), table.is_named, list(table.names), numeric)


def as_table(table: Columns, kept: list[str], changed: Table) -> Table:
    """The kept columns, with the changed ones in their places."""
    return {name: changed[name] if name in changed else exact_array(table[name]) for name in kept}


def as_output(
    model: Any, table: Columns, kept: list[str], numbers: Callable[[], Matrix], changed: Callable[[], Table]
) -> Any:
    """The same, in the container that `set_output` asks for. If all are numeric, `numbers` gives them sooner."""
    container = scikit_learn.container_for(model)
    if container != "default":
        originals = {name: table[name] for name in kept}
        return scikit_learn.columns_as_frame(container, originals, changed(), table.source)
    if set(kept) <= set(model.numeric_columns_):
        X = numbers()
        if all(
            exact_array(table[name]).dtype.kind == "f" for name in np.array(kept)[may_have_lost_digits(X)]
        ):
            return X
    return np.column_stack([as_objects(column) for column in as_table(table, kept, changed()).values()])
