"""Refusals that several estimators share."""

from typing import Any

from ..tables.categories import factorize
from ..tables.cells import is_numeric
from ..tables.guess.labels import why_not_categories


def require_rows(n: int, least: int, reason: str = "") -> None:
    if n < least:
        raise ValueError(
            f"At least {least} usable rows are needed{reason}, but there are {n} (n_samples={n})."
        )


def require_at_most(k: int | None, most: int, what: str) -> None:
    if k is not None and k > most:
        raise ValueError(
            f"n_components={k} is more than the {most} that {what}. Ask for {max(most, 1)} or fewer."
        )


def refuse_names(name: str, column: Any) -> None:
    """A supplementary category's position is kept in the model. For a column of names, that would be every row."""
    if is_numeric(column):
        return
    counts = factorize(column).counts()
    if why_not_categories(name, counts, is_declared=True) or (len(counts) > 2 and max(counts.values()) == 1):
        raise ValueError(
            f"The supplementary column {name!r} has a value of its own for nearly every row, like an identifier,"
            " so the model would keep every row's name and scores. Leave it out. To name the rows on a map, pass"
            " it to the plot as labels (--label)."
        )
