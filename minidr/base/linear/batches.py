"""Fit PCA or MCA from rows that arrive in batches.

Their results depend only on sums over the rows (sufficient statistics), which a model keeps as its digest.
Such sums can be added.
"""

import copy
from collections.abc import Callable
from typing import Any, TypeVar

from ...tables.columns import Columns
from ..coding import Coding, read_training
from ..rows import Rows

Sums = TypeVar("Sums")
CARRIED = "command_line_", "_digest"  # the results that pass from one batch to the next


def require_sums(model: Any) -> None:
    """Raise an error unless more rows can be added to this model."""
    both = model, vars(model).get("options_", model)  # today's options, and those of the last fit
    if any(own.supplementary is not None or own.missing in ("impute", "em") for own in both):
        raise ValueError(
            'partial_fit and merge see each row once, so they cannot use supplementary columns, missing="impute"'
            ' or missing="em". Start a new model with missing="drop", and call describe on its scores.'
        )
    if vars(model).get("_digest") is None and model.__sklearn_is_fitted__():
        raise ValueError(
            f"This {type(model).__name__} kept no sums to add rows to. "
            "Start a new model, and give it every batch through partial_fit."
        )


def to_merge(a: Any, b: Any) -> tuple[Any, Any]:
    """A copy of one model, and the digest of another that can be added to it."""
    if repr(a) != repr(b):
        raise ValueError(f"Only models with the same options merge, not {a!r} and {b!r}.")
    if not hasattr(a, "columns_") or a.columns_ != getattr(b, "columns_", None):
        raise ValueError("Only models fitted on the same columns, in the same order, merge.")
    require_sums(a)
    require_sums(b)
    return copy.copy(a), vars(b).get("_digest")


def read_batch(
    model: Any, X: Any, weights: Any = None, are_answers: bool = False
) -> tuple[Coding, Columns, Rows]:
    """The first batch sets the columns, and later ones are matched to those."""
    table, earlier = Columns(X), vars(model).get("coding_")
    if earlier:
        table = table.matched(earlier.inputs, earlier.columns, earlier.has_names, type(model).__name__)
        table = earlier.with_logarithms(table)
    columns = earlier.columns if earlier else list(table.names)
    coding, rows = read_training(model, table, weights, columns, columns * are_answers, is_batch=True)
    if earlier:
        coding = coding._replace(inputs=earlier.inputs, has_names=earlier.has_names, logged=earlier.logged)
    return coding._replace(takes_sparse=not are_answers), table, rows


def total(add: Callable[[Sums, Sums], Sums], a: Sums | None, b: Sums | None) -> Sums | None:
    """The sum of two digests. A digest is None until a usable row has arrived."""
    return add(a, b) if a and b else a or b


def finish(model: Any) -> None:
    """Early batches may span too few dimensions, which is no cause for a note. And any clusters have moved."""
    model.notes_ = []
    if model.command_line_:
        model.command_line_ = {key: value for key, value in model.command_line_.items() if key != "centres"}
