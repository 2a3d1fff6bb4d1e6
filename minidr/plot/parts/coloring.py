"""What `color=` and `palette=` mean: a colour and a marker for each group, or a scale for numbers and dates."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import Colormap
from matplotlib.ticker import Formatter

from ...maths.notation import Vector
from ...tables.categories import Level, declared_levels, declared_order, factorize, level_of
from ...tables.cells import GroupNumbers, is_categorical, is_numeric, listed, to_array, to_numbers
from ...tables.names import column_for, titled
from ..colors import group_look, number_scale, shade
from .style import largest

MOST_GROUPS = 20
MOST_STEPS = 12  # of numbers or dates that get a legend. More get a colour bar

Look = dict[str, Any]  # a colour and a marker


class Coloring(NamedTuple):
    """Each row's group, and each group's look. Without names there is one group, which `values` may colour."""

    codes: Vector
    looks: list[Look]
    title: str = ""
    names: Sequence[str] = ()
    has_rest: bool = False  # whether the last is no true group: rows that have none, or the smallest pooled
    values: Vector | None = None  # numbers or dates
    scale: Colormap | None = None

    def legend_width(self) -> float:
        """In inches."""
        return 0.5 + 0.07 * min(28, max(map(len, self.names), default=0))


def coloring(color: Any, X: Any, n: int, palette: Any = None) -> Coloring:
    """What `color=` asks for X's n rows. The column's name, if it has one, titles the legend."""
    if color is None:
        return Coloring(np.zeros(n), [group_look(0)])
    if isinstance(palette, str):
        raise TypeError(f"palette takes a dict from group to colour, or a list of colours, not {palette!r}.")
    title, color = titled(column_for(color, X, "color"), n, "color")
    values = quantities(color)
    if values is not None and len(np.unique(values)) > MOST_STEPS and not isinstance(palette, Mapping):
        return Coloring(np.zeros(n), [group_look(0)], title, values=values, scale=number_scale(palette))

    levels, codes = factorize(color)
    shown: list[Any] = [level for level in levels if level is not None]
    rest = "(missing)"
    if isinstance(color, GroupNumbers):  # from `cluster`
        title, rest = title or "group", "(none)"
    if len(levels) > MOST_GROUPS:
        shown = [shown[g] for g in np.sort(largest(np.bincount(codes)[: len(shown)], MOST_GROUPS - 1))]
        rest = f"({len(levels) - len(shown):,} others)"
    every = declared_levels(color) or shown  # absent ones hold their place, so that the others keep theirs
    if not (is_ordered := bool(declared_order(color))):
        every, shown = sorted(every, key=_naturally), sorted(shown, key=_naturally)
        # Ten numbers are more often the digits, or other classes, than the steps of a rating.
        is_ordered = values is not None and 2 < len(shown) < 10

    look_of, place = looks_for(every, is_ordered, palette), {level: g for g, level in enumerate(shown)}
    looks = [look_of[level] for level in shown]
    names = [level if isinstance(level, str) else Formatter.fix_minus(str(level)) for level in shown]
    if has_rest := len(shown) < len(levels):
        looks, names = [*looks, rest_look()], [*names, rest]
    codes = np.array([place.get(level, len(shown)) for level in levels])[codes]
    return Coloring(codes, looks, title, names, has_rest)


def looks_for(levels: Sequence[Level], is_ordered: bool, palette: Any = None) -> dict[Level, Look]:
    """Colours that run from dark to light if the levels have an order, and otherwise differ as much as they can."""
    if palette is None and not is_ordered:
        return {level: group_look(g) for g, level in enumerate(levels)}
    if palette is None:
        palette = map(tuple, number_scale()(np.linspace(0, 1, len(levels))))
    pairs = palette.items() if isinstance(palette, Mapping) else zip(levels, palette)
    color_of = {level_of(level): color for level, color in pairs}
    if lacking := [level for level in levels if level not in color_of]:
        raise ValueError(f"palette has no colour for {listed(lacking)}. Give one for each group.")
    return {level: group_look(g) | {"color": color_of[level]} for g, level in enumerate(levels)}


def rest_look() -> Look:
    return {"color": shade(0.45), "marker": "X"}


def quantities(column: Any) -> Vector | None:
    """A column of numbers, or of dates, which may be text such as 2024-03-31. For any other, None."""
    if is_categorical(column):
        return None
    if is_numeric(column):
        return to_numbers(column, "")
    if (cells := to_array(column)).dtype.kind == "M":
        return cells
    levels, codes = factorize(column)
    if all(re.match(r"\d{4}-", str(level)) for level in levels if level is not None):
        with suppress(ValueError):  # as for the season 2018-19
            # The first 19 characters are the local time, without its zone.
            return np.array([level and str(level)[:19] for level in levels], "datetime64[s]")[codes]
    return None


def _naturally(level: Level) -> Any:
    """A key that sorts site2 before site10. Numbers come first, and keep their order."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), level) if isinstance(level, str) else ""
