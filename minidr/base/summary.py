"""Results laid out for reading, in a terminal or in a notebook."""

import html
import math
import textwrap
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ..maths.notation import Matrix, Vector
from ..tables.cells import counted, is_numeric
from ..tables.columns import Table

T = TypeVar("T")
MOST_ROWS, MOST_COLUMNS = 60, 10  # what is printed; `tables` holds everything
UNEVEN = ("value", "p_value")  # columns whose numbers differ too much in size to share decimal places


@dataclass(repr=False, eq=False)
class Summary:
    """A title, some sentences (`lines`), and `tables`: a dict of columns under each heading."""

    title: str
    lines: list[str]
    tables: dict[str, Table]

    def __getitem__(self, heading: str) -> Table:
        return self.tables[heading]

    def brief(self) -> "Summary":
        """The sentences and the first table, with a line that names the others."""
        first, others = list(self.tables)[:1], list(self.tables)[1:]
        lines = list(self.lines)
        if others:
            lines.append(f"summary() also has: {', '.join(others)}.")
        return Summary(self.title, lines, {heading: self.tables[heading] for heading in first})

    def __repr__(self) -> str:
        parts = ["\n".join([self.title, *(textwrap.fill(printable(line), 100) for line in self.lines)])]
        parts += [f"{heading}\n{table_as_text(table)}".lstrip("\n") for heading, table in self.tables.items()]
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{html.escape(self.title)}</strong></p>"]
        parts += [f"<p>{html.escape(line)}</p>" for line in self.lines]
        for heading, table in self.tables.items():
            if heading:
                parts.append(f"<p><em>{html.escape(heading)}</em></p>")
            parts.append(table_as_html(table))
        return _without_mathjax("\n".join(parts))


def displayed(cls: type[T]) -> type[T]:
    """Make a class, even a NamedTuple, show its `summary()`: as text in a terminal, as tables in a notebook."""
    shown: Any = cls
    shown.__repr__ = lambda self: repr(self.summary())
    shown._repr_html_ = lambda self: self.summary()._repr_html_()
    return cls


class PrintedTable(dict[str, Vector]):
    """A dict of columns that prints as a table."""

    def __repr__(self) -> str:
        return table_as_text(self)

    def _repr_html_(self) -> str:
        return _without_mathjax(table_as_html(self))


def _without_mathjax(markup: str) -> str:
    """A notebook would otherwise read the text between two $ signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def printable(text: str) -> str:
    """Text without the line breaks and control codes that would disturb a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def table_as_text(table: Table) -> str:
    columns, remark = _shown(table)
    padded = []
    for cells, are_numbers in columns:
        width = max(map(len, cells))
        padded.append([cell.rjust(width) if are_numbers else cell.ljust(width) for cell in cells])
    lines = ["  ".join(row).rstrip() for row in zip(*padded)]
    if remark:
        lines.append(remark)
    return "\n".join(f"  {line}" for line in lines)


def table_as_html(table: Table, most: int | None = None) -> str:
    """The first `most` rows, with numbers to the right, and a line that counts what is left out."""
    columns, remark = _shown(table, most)
    sides = ["right" if are_numbers else "left" for _, are_numbers in columns]
    rows = []
    for i, row in enumerate(zip(*(cells for cells, _ in columns))):
        tag = "td" if i else "th"
        cells = (
            f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>' for cell, side in zip(row, sides)
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(rows)}</table>" + (f"<p>{remark}</p>" if remark else "")


def _shown(table: Table, most: int | None = None) -> tuple[list[tuple[list[str], bool]], str]:
    """Each printed column's heading and cells and whether it is numeric, and a remark on what is left out."""
    n = len(next(iter(table.values())))
    height = min(n, most or (n if n <= MOST_ROWS else 20))
    shown = {name: x[:height] for name, x in list(table.items())[:MOST_COLUMNS]}
    # Numbers that are kept as objects are laid out as numbers too.
    shown = {name: np.array(x.tolist()) if is_numeric(x) else x for name, x in shown.items()}
    largest: dict[str, float] = {}  # by family: PC1, PC2, … share their decimal places
    for name, values in shown.items():
        if values.dtype.kind == "f":
            family = name.rstrip("0123456789")
            largest[family] = np.abs(values[np.isfinite(values)]).max(initial=largest.get(family, 0))
    columns = []
    for name, values in shown.items():
        size = None if name in UNEVEN else largest.get(name.rstrip("0123456789"))
        cells = [_formatted(cell, size) for cell in values.tolist()]
        for i, measure in enumerate(shown.get("measure", cells) if name == "value" else [name] * len(cells)):
            # So far out, a test's assumptions no longer hold.
            if "p_value" in str(measure) and values[i] < 0.001:
                cells[i] = "<0.001"
        columns.append(([printable(name), *cells], values.dtype.kind in "iuf"))
    hidden = {"row": n - height, "column": len(table) - len(columns)}
    remark = " and ".join(counted(count, f"more {what}") for what, count in hidden.items() if count)
    return columns, remark and f"… {remark}"


def _formatted(cell: Any, largest: float | None) -> str:
    """The largest number in a column, or else each one, gets three digits or more. NaN and None are blank."""
    if not isinstance(cell, float):
        return "" if cell is None else printable(str(cell))
    if not math.isfinite(cell) or (largest is None and cell.is_integer()):
        return "" if math.isnan(cell) else f"{cell:z.15g}"
    largest = largest or abs(cell) or 1
    decimals = int(np.clip(2 - math.floor(math.log10(largest)), 3 if largest < 1e5 else 1, 7))
    return format(cell, f"z.{decimals}f" if 1e-4 <= largest < 1e9 else ".2e")


def by_component(model: Any, values: Matrix, **labels: Any) -> Table:
    """A table of label columns, and then a column of `values` for each of a model's components."""
    table = {name: np.asarray(column) for name, column in labels.items()}
    return table | dict(zip(model.get_feature_names_out(), values.T.copy()))


def variance_table(model: Any) -> dict[str, Table]:
    """The table of a model's explained variance, under its heading."""
    shares = model.explained_variance_ratio_
    table = {"component": model.get_feature_names_out().astype(str), "variance": model.explained_variance_}
    return {"Variance": table | {"percent": 100 * shares, "cumulative": 100 * np.cumsum(shares)}}


def values_table(values: dict[str, Any], heading: str = "measure") -> Table:
    """A table of named numbers."""
    return {heading: np.array(list(values), object), "value": np.array(list(values.values()), float)}
