"""Maps with a labelled point for each category, or for each column."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from ...analysis.resampling import Intervals
from ...base.protocols import HasCategories, categories_of
from ...base.rows import Category
from ...maths.notation import Vector
from ...mca import MCA
from ...relatives.ca import CA
from ...relatives.famd import FAMD
from ...tables.categories import level_name
from ...tables.cells import listed
from ..colors import GREY, for_text, group_look
from ..parts.coloring import Look, looks_for, rest_look
from ..parts.groups import rings
from ..parts.labels import Label, draw_labels, furthest, in_turns
from ..parts.style import (
    Components,
    chosen_plane,
    distinct,
    finish_plane,
    largest,
    one_axes,
    require,
    side_legend,
)

MOST_IN_LEGEND = 30
MOST_LINES = 6  # more would be a tangle
MOST_ELLIPSES = 10  # more would bury the map
MOST_WIDENING = 1.5  # of the map, to hold its ellipses. A rare category's could dwarf it
MOST_IN_CORNER = 5  # columns that have little to do with either axis. More than this go unnamed
HOLLOW = {"fillstyle": "none"}


class Mark(NamedTuple):
    """A point on a map."""

    name: str
    place: Vector  # on all k components
    key: str  # its line in the legend
    look: Look
    is_second_set: bool = False  # a supplementary category, or a CA's row


def category_map(
    model: HasCategories | CA,
    *,
    columns: Sequence[str] | str | None = None,
    components: Components = None,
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
    require(model, HasCategories | CA if columns is None else HasCategories, "categorical columns", intervals)
    plane = chosen_plane(model, components)
    marks, lines = (_rows_and_columns(model), []) if isinstance(model, CA) else _answers(model, columns)
    order = sorted(marks, key=lambda j: -np.hypot(*marks[j].place[plane]))
    first, second = ([j for j in order if marks[j].is_second_set == which] for which in (False, True))
    most_second = top if isinstance(model, CA) else max(top // 3, top - len(first))
    wanted = in_turns(first[:top], second[:most_second])

    ax = one_axes(ax, *((10.5, 8.5) if len(wanted) > 25 else (8, 6)))
    title = "Category map" if columns is None else "Category map of the chosen columns"
    if intervals:
        circled = _draw_regions(ax, intervals, plane, marks)
        wanted = list(dict.fromkeys(circled + wanted))  # an ellipse needs a name
        title += f", with {100 * intervals.level:g}% ellipses"
        if len(circled) < len(first):
            title += f" for the {len(circled)} main contributors"
    if len(lines) > MOST_LINES:
        title += f"\n{len(lines)} ordered columns are too many to join by lines"
    else:
        for steps in lines:
            G = np.array([marks[j].place[plane] for j in steps])
            ax.plot(*G.T, color=marks[steps[0]].look["color"], linewidth=0.9, alpha=0.5, zorder=1)
    _draw_marks(ax, marks, plane, wanted, "categories")
    return finish_plane(ax, model, plane, title)


def associations(model: FAMD | MCA, *, components: Components = None, top: int = 30, ax: Any = None) -> Axes:
    """How much of each of two axes each column explains: r² for a numeric column, and η² for a categorical one.

    Supplementary columns are hollow. The `top` columns furthest from the origin are labelled, except for a crowd
    close to it.
    """
    require(model, FAMD | MCA, "categories")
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
    _, places, owners, _, is_second_set = map(np.array, zip(*marks.values()))
    points, is_named = places[:, plane], np.isin(list(marks), wanted)
    for key, look in keys.items():
        # Points that get no label are small and faint, so that a label is not taken for theirs.
        ax.plot(*points[(owners == key) & ~is_named].T, linestyle="", markersize=3.5, alpha=0.6, **look)
        ax.plot(*points[(owners == key) & is_named].T, linestyle="", markersize=6, zorder=3, **look)
    named = [marks[j] for j in wanted]
    labels = [Label(mark.place[plane], mark.name, for_text(mark.look["color"]), kind) for mark in named]
    draw_labels(ax, labels, {kind: len(marks)}, points)

    if len(keys) <= MOST_IN_LEGEND:
        side_legend(ax, keys, keys.values())
    elif is_second_set.any():  # the labels name their columns in any case
        dot = {"color": GREY, "marker": "o"}
        side_legend(ax, ["active", "supplementary"], [dot, dot | HOLLOW])


def _draw_regions(ax: Any, intervals: Intervals, plane: list[int], marks: dict[int, Mark]) -> list[int]:
    """An ellipse round each of the categories that hold the most of the plane's variance. Returns their numbers."""
    estimate = intervals.estimate
    held = estimate.directions[len(estimate.columns) :, plane] ** 2 @ estimate.variances[plane]
    circled = [j for j in largest(held) if j in marks][:MOST_ELLIPSES]
    reach = MOST_WIDENING * np.abs(estimate.values[:, plane]).max()
    for j in circled:
        draws = intervals.category_draws[:, j, plane]
        draws = draws[~np.isnan(draws).any(axis=1)]
        if len(draws) > 2:
            # The ellipse has the shape of the draws, and is just large enough to hold `level` of them.
            D = draws - draws.mean(axis=0)
            distances = np.sqrt(np.sum(D @ np.linalg.pinv(np.cov(D.T)) * D, axis=1))
            outline = marks[j].place[plane] + np.quantile(distances, intervals.level) * rings(draws)[0]
            color = marks[j].look["color"]
            ax.add_artist(Polygon(outline, facecolor=(color, 0.07), edgecolor=(color, 0.6), linewidth=0.7))
            ax.update_datalim(outline.clip(-reach, reach))
    return circled


def _rows_and_columns(model: CA) -> dict[int, Mark]:
    sets = [
        ("columns", model.columns_, model.column_coordinates_),
        ("rows", model.row_names_, model.row_coordinates_),
    ]
    if extra := model.supplementary_:
        sets.append(
            ("supplementary", [level_name(level) for _, level in extra.categories], extra.coordinates)
        )
    marks = []
    for g, (key, names, G) in enumerate(sets):
        marks += [Mark(name, place, key, group_look(g), key == "rows") for name, place in zip(names, G)]
    return dict(enumerate(marks))


def _columns(model: FAMD | MCA) -> list[Mark]:
    """Each column of the model, with r² or η² as its coordinates."""
    active = dict(zip(model.columns_, model.eta2_ if isinstance(model, MCA) else model.associations_))
    numeric = {name: active.pop(name) for name in model.numeric_columns_}
    kinds = [("numeric (r²)", numeric, group_look(0)), ("categorical (η²)", active, group_look(2))]
    if extra := model.supplementary_:
        squares = {name: r**2 for name, r in extra.correlations.items()}
        kinds.append(("supplementary (r²)", squares, group_look(0) | HOLLOW))
        kinds.append(("supplementary (η²)", extra.eta2, group_look(2) | HOLLOW))
    return [Mark(name, place, key, look) for key, own, look in kinds for name, place in own.items()]


def _answers(model: HasCategories, columns: Any) -> tuple[dict[int, Mark], list[list[int]]]:
    """The categories of these columns, by their numbers in the model; and the numbers along each ordered column."""
    categories, G = categories_of(model), model.category_coordinates_
    if extra := getattr(model, "supplementary_", None):
        categories, G = categories + extra.categories, np.vstack([G, extra.coordinates])
    if not categories:
        raise ValueError("The model has no categorical columns, so there are no categories to map.")
    answers: Any = defaultdict(dict)  # for each column, the number of each answer but the missing one
    for j, (column, level) in enumerate(categories):
        if level is not None:
            answers[column][level] = j
    chosen = list(dict(categories)) if columns is None else np.ravel(columns).tolist()
    if not chosen or set(chosen) - set(dict(categories)):
        raise ValueError(f"columns must name some of {listed(answers, 12)}, not {columns!r}.")
    ratings = [
        column for column in chosen if len(answers[column]) > 2 and str not in map(type, answers[column])
    ]
    lines = [
        list(answers[column].values()) for column in chosen if column in {*ratings, *model.coding_.ordered}
    ]

    # A long survey is coloured by answer, if no question has an answer beyond those of the most usual.
    offered = [tuple(answers[column]) for column in chosen if column in model.columns_]
    by_column, by_answer = looks_for(chosen, False), {}
    if len(offered) > MOST_LINES and set().union(*offered) == set(usual := mode(offered)):
        by_answer = looks_for(usual, len(lines) >= len(offered)) | {None: rest_look()}

    marks = {}
    for j, (name, (column, level)) in enumerate(zip(category_names(categories), categories)):
        if column not in by_column:
            continue
        if column not in model.columns_:
            marks[j] = Mark(name, G[j], f"{column} (suppl.)", by_column[column] | HOLLOW, True)
        elif by_answer:
            marks[j] = Mark(name, G[j], level_name(level), by_answer[level])
        else:
            marks[j] = Mark(name, G[j], column, by_column[column])
    return marks, lines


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
