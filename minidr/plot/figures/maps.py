"""Maps with a labelled point for each category, or for each column."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ...analysis.resampling import Intervals
from ...base.protocols import HasCategories, categories_of
from ...base.rows import Category
from ...maths.notation import Vector
from ...mca import MCA
from ...relatives.ca import CA
from ...relatives.famd import FAMD
from ...tables.categories import level_name
from ...tables.cells import listed
from ..colors import BLUE, GREEN, GREY, RED, for_text, group_look
from ..parts.coloring import Look, looks_for, rest_look
from ..parts.intervals import draw_regions, percent, require_intervals
from ..parts.labels import Label, draw_labels, furthest, in_turns
from ..parts.style import chosen_plane, distinct, finish_plane, one_axes, require, side_legend

MOST_IN_LEGEND = 30
MOST_LINES = 6  # more would be a tangle
MOST_IN_CORNER = 5  # columns that have little to do with either axis. More than this go unnamed
HOLLOW = {"fillstyle": "none"}


class Mark(NamedTuple):
    """A point on a map."""

    name: str
    place: Vector  # on all k components
    key: str  # its line in the legend
    look: Look
    is_second_set: bool = False  # a supplementary category, or a CA's row
    line: str = ""  # the ordered column of which it is a step


def category_map(
    model: HasCategories | CA,
    *,
    columns: Sequence[str] | str | None = None,
    components: Sequence[int] | None = None,
    intervals: Intervals | None = None,
    top: int = 30,
    ax: Any = None,
) -> Axes:
    """A map of the categories, coloured by their column, or of the rows and columns of a CA.

    A line joins the categories of each ordered column, in their order. A column is ordered if its type declares an
    order, or if its categories are three or more numbers, as ratings are. A missing answer is not on the line.
    More than 6 lines would be a tangle, so a long survey gets none, and its categories are coloured by answer if its
    questions share their answers. `columns` chooses the columns to draw, active or supplementary.

    Supplementary categories are hollow. The `top` points furthest from the centre are labelled, if there is room.
    So are `top` of a CA's rows, or a third as many supplementary categories.
    `intervals`, from `bootstrap`, adds confidence ellipses for the 10 categories that contribute most to the map.
    """
    require(model, HasCategories | CA, "category_map", "categories")
    require_intervals(intervals, model)
    plane = chosen_plane(model, components)
    if not isinstance(model, CA):
        marks = _answers(model, columns)
    elif columns is None:
        marks = _rows_and_columns(model)
    else:
        raise ValueError("columns chooses among questions, and a CA has none.")
    order = sorted(marks, key=lambda j: -np.hypot(*marks[j].place[plane]))
    first, second = ([j for j in order if marks[j].is_second_set == which] for which in (False, True))
    most_second = top if isinstance(model, CA) else max(top // 3, top - len(first))
    wanted = in_turns(first[:top], second[:most_second])

    ax = one_axes(ax, *((10.5, 8.5) if len(marks) > 25 else (8, 6)))
    title = "Category map" if columns is None else "Category map of the chosen columns"
    if intervals:
        circled = draw_regions(ax, intervals, plane, {j: marks[j].look["color"] for j in first})
        wanted = list(dict.fromkeys(circled + wanted))  # an ellipse needs a name
        title += f", with {percent(intervals.level)} ellipses"
        if len(circled) < len(first):
            title += f" for the {len(circled)} main contributors"
    for is_second_set in (False, True):
        steps = [mark for mark in marks.values() if mark.line and mark.is_second_set == is_second_set]
        lines = [list(line) for _, line in groupby(steps, lambda mark: mark.line)]
        if len(lines) > MOST_LINES:
            title += f"\n{len(lines)} ordered columns are too many to join by lines"
            continue
        for line in lines:
            G = np.array([mark.place[plane] for mark in line])
            ax.plot(*G.T, color=line[0].look["color"], linewidth=0.9, alpha=0.5, zorder=1)
    _draw_marks(ax, marks, plane, wanted, "categories")
    return finish_plane(ax, model, plane, title)


def associations(
    model: FAMD | MCA, *, components: Sequence[int] | None = None, top: int = 30, ax: Any = None
) -> Axes:
    """How much of each of two axes each column explains: r² for a numeric column, and η² for a categorical one.

    Supplementary columns are hollow. The `top` columns furthest from the origin are labelled, except for a crowd
    close to it.
    """
    require(model, FAMD | MCA, "associations", "categories")
    plane, marks = chosen_plane(model, components), _columns(model)
    points = np.array([mark.place[plane] for mark in marks])
    side = min(1.08, 1.2 * np.nanmax(points))
    wanted = furthest(points, top)
    is_in_corner = points[wanted].max(axis=1) < 0.1 * side
    if is_in_corner.sum() > MOST_IN_CORNER:
        wanted = wanted[~is_in_corner]

    ax = one_axes(ax, 8.2, 6.4)
    _draw_marks(ax, dict(enumerate(marks)), plane, list(wanted), "columns")
    return finish_plane(ax, model, plane, "Each column's association with the axes", (-0.04 * side, side))


def _draw_marks(ax: Any, marks: dict[int, Mark], plane: list[int], wanted: list[int], kind: str) -> None:
    """The points, their legend, and labels for those whose numbers are `wanted`."""
    keys = {mark.key: mark.look for mark in marks.values()}
    points = np.array([mark.place[plane] for mark in marks.values()])
    owners, is_named = np.array([mark.key for mark in marks.values()]), np.isin(list(marks), wanted)
    for key, look in keys.items():
        # Points that get no label are small and faint, so that a label is not taken for theirs.
        ax.plot(*points[(owners == key) & ~is_named].T, linestyle="", markersize=3.5, alpha=0.6, **look)
        ax.plot(*points[(owners == key) & is_named].T, linestyle="", markersize=6, zorder=3, **look)
    named = [marks[j] for j in wanted]
    labels = [Label(mark.place[plane], mark.name, for_text(mark.look["color"]), kind) for mark in named]
    draw_labels(ax, labels, {kind: len(marks)}, points)

    if len(keys) > MOST_IN_LEGEND:  # the labels name their columns in any case
        if not any(mark.is_second_set for mark in marks.values()):
            return
        keys = {"active": {"color": GREY, "marker": "o"}}
        keys["supplementary"] = keys["active"] | HOLLOW
    side_legend(ax, list(keys), keys.values())


def _rows_and_columns(model: CA) -> dict[int, Mark]:
    sets = [
        ("columns", model.columns_, model.column_coordinates_, {"color": BLUE, "marker": "o"}),
        ("rows", model.row_names_, model.row_coordinates_, {"color": RED, "marker": "^"}),
    ]
    if extra := model.supplementary_:
        names = [level_name(level) for _, level in extra.categories]
        sets.append(("supplementary", names, extra.coordinates, {"color": GREEN, "marker": "s"}))
    marks = (Mark(*pair, key, look, key == "rows") for key, names, G, look in sets for pair in zip(names, G))
    return dict(enumerate(marks))


def _answers(model: HasCategories, columns: Sequence[str] | str | None) -> dict[int, Mark]:
    """The categories of these columns, by their numbers in the model. The supplementary ones come last."""
    categories, G = categories_of(model), model.category_coordinates_
    if extra := getattr(model, "supplementary_", None):
        categories, G = categories + extra.categories, np.vstack([G, extra.coordinates])
    if not categories:
        raise ValueError("The model has no categorical columns, so there are no categories to map.")
    answers: dict[str, Any] = {column: [] for column, _ in categories}  # without the missing one
    for column, level in categories:
        answers[column] += [level] * (level is not None)
    chosen = list(answers) if columns is None else np.ravel(columns).tolist()
    if not chosen or set(chosen) - set(answers):
        raise ValueError(f"columns must name some of {listed(answers, 12)}, not {columns!r}.")

    def is_ordered(column: str) -> bool:
        is_rating = len(answers[column]) >= 3 and not any(isinstance(level, str) for level in answers[column])
        return is_rating or column in model.ordered_

    # A long survey whose questions all offer the answers of one of them is coloured by answer.
    active = [column for column in chosen if column in model.columns_]
    by_column, by_answer = looks_for(chosen, False), {}
    if len(active) > MOST_LINES:
        usual = Counter(tuple(answers[column]) for column in active).most_common(1)[0][0]
        if all(set(answers[column]) <= set(usual) for column in active):
            by_answer = looks_for(usual, all(map(is_ordered, active))) | {None: rest_look()}

    marks = {}
    for j, (name, (column, level)) in enumerate(zip(category_names(categories), categories)):
        if column in by_column:
            key, look = column, by_column[column]
            if is_extra := column not in model.columns_:
                key, look = f"{column} (suppl.)", look | HOLLOW
            elif by_answer:
                key, look = level_name(level), by_answer[level]
            marks[j] = Mark(
                name, G[j], key, look, is_extra, column if level is not None and is_ordered(column) else ""
            )
    return marks


def _columns(model: FAMD | MCA) -> list[Mark]:
    """Each column of the model, with r² or η² as its coordinates."""
    active = dict(zip(model.columns_, model.eta2_ if isinstance(model, MCA) else model.associations_))
    numeric = {name: active.pop(name) for name in model.numeric_columns_}
    kinds = [("numeric (r²)", numeric, group_look(0)), ("categorical (η²)", active, group_look(2))]
    if extra := model.supplementary_:
        squares = {name: r**2 for name, r in extra.correlations.items()}
        kinds.append(("supplementary (r²)", squares, {"color": RED, "marker": "o", **HOLLOW}))
        kinds.append(("supplementary (η²)", extra.eta2, {"color": RED, "marker": "s", **HOLLOW}))
    return [Mark(name, place, key, look) for key, own, look in kinds for name, place in own.items()]


def category_names(categories: Sequence[Category]) -> list[str]:
    """`column: value`; or the value alone if it names its column, as "no sugar" does, and no other has it."""
    uses = Counter(level_name(level) for _, level in categories)
    columns = list(dict(categories))
    short = dict(zip(columns, (name.replace(r"\$", "$") for name in distinct(columns, 24))))
    names = []
    for column, level in categories:
        value = level_name(level)
        names_column = isinstance(level, str) and _words(column) in _words(value)
        names.append(value if names_column and uses[value] == 1 else f"{short[column]}: {value}")
    return names


def _words(name: str) -> str:
    """With one space round each word, so that tea_time is found in "Not.tea time", and not in "tea timer"."""
    return " " + re.sub(r"[\s_.-]+", " ", name) + " "
