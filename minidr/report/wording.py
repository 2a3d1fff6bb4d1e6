"""Small pieces of English, for the summary and the sections."""

import re
from collections.abc import Sequence

import numpy as np

from ..analysis.traits import Trait
from ..tables.categories import Level, level_name, level_of
from .rows import Cell

NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
LONGEST_NAME = 60


def quoted(name: Level) -> str:
    return f"“{shortened(name)}”"


def shortened(name: Level) -> str:
    text = level_name(level_of(name))
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def answer(column: str, level: Level) -> str:
    return f"“{shortened(column)}: {shortened(level)}”"


def requoted(note: str) -> str:
    """A note that was written for the terminal, with a page's quotation marks."""
    return re.sub(r"""(?<!\w)(['"])(.*?)\1(?!\w)""", r"“\2”", note)


def joined(items: Sequence[str], most: int = 5) -> str:
    """a, b and c. A longer list ends in how many more there are."""
    shown = list(items) if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def some(n: int, one: str, many: str | None = None) -> str:
    """one axis, three axes, 12 axes."""
    count = NUMBERS[n] if n < len(NUMBERS) else f"{n:,}"
    return f"{count} {one if n == 1 else many or one + 's'}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def figure(value: float, digits: int = 3) -> str:
    """A few significant digits, but never fewer than the whole part has."""
    if 10**digits <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:z.{digits}g}"


def beside(inside: float, overall: float) -> tuple[str, str]:
    """Two means, with enough digits to tell them apart."""
    gap = abs(inside - overall) / (max(abs(inside), abs(overall)) or 1)
    digits = int(np.clip(1 - np.floor(np.log10(gap or 1)), 3, 10))
    return figure(inside, digits), figure(overall, digits)


def of_trait(trait: Trait) -> str:
    is_above = trait.inside > trait.overall
    if trait.category is None:
        mean, _ = beside(trait.inside, trait.overall)
        return f"{'high' if is_above else 'low'} {quoted(trait.column)} (mean {mean})"
    if np.isclose(trait.inside, 100 * is_above):
        return f"{'only' if is_above else 'no'} {answer(trait.column, trait.category)}"
    return f"{'more' if is_above else 'less'} {answer(trait.column, trait.category)} ({trait.inside:.0f}%)"


def of_cell(cell: Cell) -> str:
    if cell.share is not None:
        return f"{answer(cell.column, cell.value)} ({percent(cell.share)} of rows)"
    assert isinstance(cell.value, float)
    return f"{quoted(cell.column)} {figure(cell.value, 4)} ({cell.distance:+.1f} SD)"


def of_row(name: str, has_label: bool) -> str:
    return quoted(name) if has_label else f"row {name}"
