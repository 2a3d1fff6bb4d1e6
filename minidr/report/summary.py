"""The findings in words, for the top of the page. Nothing is decided here, and no evidence is given."""

import numpy as np

from ..maths.notation import Vector
from ..models.statistics.description import Description
from ..plot.figures.maps import category_names
from .findings import Findings
from .page import Point
from .rows import extreme_cells
from .wording import joined, of_cell, of_row, of_trait, percent, quoted, some


def summarise(found: Findings) -> list[Point]:
    points = [_of_axes(found)]
    if found.relations is not None:
        points.append(_of_relations(found.relations))
    if found.axes.n_read:
        points.append(_of_groups(found))
    points.append(_of_unusual_rows(found))
    if found.curvature is not None and found.curvature.is_curved:
        points.append(
            Point(
                "The numeric columns follow a curve, which straight axes partly miss. Use the autoencoder"
                " (minidr autoencoder) if the aim is to compress them."
            )
        )
    elif found.curvature is not None and found.axes.n_read:
        points.append(
            Point("The numeric columns show no clear curve, so there is no case for an autoencoder.")
        )
    return points


def _of_axes(found: Findings) -> Point:
    k, n_columns = found.axes.n_read, len(found.model.columns_)
    if not k:
        return Point(
            f"The {n_columns:,} columns are no more related than chance would make them in a table of this size."
            " No axis is worth reading, and reducing them would mostly lose information."
        )
    share = percent(found.model.explained_variance_ratio_[:k].sum())
    axes, n_found = some(k, "axis", "axes"), found.axes.advice.n_components
    if n_found > k:
        lead = (
            f"In all, {n_found:,} axes stand out from chance. The first {axes} hold {share} of the variance."
        )
    else:
        lead = f"What the {n_columns:,} columns share comes down to {axes}, with {share} of the variance."
    return Point(f"{lead} {_of_stability(found)}", [_of_run(found, run) for run in found.axes.runs()])


def _of_stability(found: Findings) -> str:
    if found.axes.intervals is None:
        return "Too few rows differ to tell whether another sample would give the same."
    k = found.axes.n_read
    stable = [found.axis_names[a] for a in range(k) if found.axes.is_stable(a)]
    if len(stable) == k:
        subject = {1: "It is", 2: "Both are"}.get(k, "All are")
        return f"{subject} stable, and should come back in another sample."
    if stable:
        verb = "is" if len(stable) == 1 else "are"
        return f"Only {joined(stable, 8)} {verb} stable; another sample could change the rest."
    subject = {1: "It is not", 2: "Neither is"}.get(k, "None is")
    return f"{subject} stable on its own, and another sample could change the details."


def _of_run(found: Findings, run: range) -> str:
    """However tied axes are turned, the sum of each column's squared parts in them stays the same."""
    axis_set = found.model.axis_set()
    names = [quoted(name) for name in [*axis_set.columns, *category_names(axis_set.categories)]]
    parts = axis_set.directions[:, run]
    strong = _strongest(np.linalg.norm(parts, axis=1))
    axes = f"{joined([found.axis_names[a] for a in run], 8)} ({percent(axis_set.shares[run].sum())})"
    if len(run) > 1:
        shapers = joined([names[j] for j in strong], 7)
        return f"{axes} are too alike in size to be read apart. Together they rest on {shapers}."
    high, low = ([names[j] for j in strong if sign * parts[j, 0] > 0] for sign in (1, -1))
    if high and low:
        return f"{axes} sets {joined(high)} against {joined(low)}."
    return f"{axes} {'rises' if high else 'falls'} with {joined(high or low, 6)}."


def _strongest(importance: Vector) -> list[int]:
    """Those with at least half of the greatest importance, greatest first."""
    order = np.argsort(-importance, kind="stable").tolist()
    return [j for j in order if importance[j] >= importance.max() / 2]


def _of_relations(relations: Description) -> Point:
    """Each column that is linked to any axis, with the axis that it goes with most."""
    links = [(a, link) for a in range(len(relations.axes)) for link in relations.links(a)]
    best: dict[str, str] = {}
    for a, link in sorted(links, key=lambda pair: -pair[1].share):
        if link.column in best or link.measure == "v-test":
            continue
        manner = "slightly " if link.share < 0.06 else ""  # below Cohen's medium effect
        if link.measure == "correlation":
            verb = "rises" if link.value > 0 else "falls"
            best[link.column] = f"{quoted(link.column)} {verb} {manner}along {relations.axes[a]}."
            continue
        own = [j for j, (column, _) in enumerate(relations.categories) if column == link.column]
        low, *_, high = (
            relations.categories[j][1] for j in sorted(own, key=lambda j: relations.v_test[j, a])
        )
        best[link.column] = (
            f"{quoted(link.column)} differs {manner}along {relations.axes[a]}, with {quoted(high)} high and"
            f" {quoted(low)} low."
        )
    columns = list(map(quoted, relations.p_values))
    if not best:
        return Point(f"No axis is clearly related to {joined(columns).replace(' and ', ' or ')}.")
    if len(columns) == 1:
        [only] = best.values()
        return Point(f"{only} It had no part in making the axes.")
    lead = "Columns that had no part in making the axes go with them too, and these most strongly."
    return Point(lead, list(best.values())[:4])


def _of_groups(found: Findings) -> Point:
    if found.groups is None:
        return Point("The rows fall into no clear groups.")
    details = []
    for number, (share, traits) in enumerate(zip(found.groups.shares, found.groups.traits), 1):
        marks = f"has {joined(list(map(of_trait, traits[:3])))}" if traits else "is near the average"
        details.append(f"Cluster {number} ({percent(share)}) {marks}.")
    return Point(f"The rows fall into {some(len(details), 'cluster')}.", details[:8])


def _of_unusual_rows(found: Findings) -> Point:
    diagnosis, share, _, is_excess, _ = found.oddness
    count = int(diagnosis.unusual.sum())
    if not count:
        return Point(f"No row {_of_the_rest(found)}.")
    oddest = diagnosis.oddest_first()[: min(count, 3)]
    first, *others = (of_row(diagnosis.names[i], found.chosen.columns.label is not None) for i in oddest)
    [cells] = extreme_cells(found.chosen.study, oddest[:1])
    who = f"Of the rows, the most unusual is {first}"
    if abs(cells[0].distance) > 3:
        who += f", with {of_cell(cells[0])}"
    if not others:
        return Point(f"{who}. No other {_of_the_rest(found)}.")
    verdict = (
        "more than chance would give" if is_excess else "a count that chance could give with such columns"
    )
    amount = percent(share) if found.chosen.study.weights is None else f"{percent(share)} by weight"
    return Point(
        f"{who}, followed by {joined(others)}. In all, {some(count, 'row')} ({amount}) stand out, {verdict}."
    )


def _of_the_rest(found: Findings) -> str:
    """What follows "No row" or "No other"."""
    if (row := found.oddness.overlooked) is None:
        return "stands out"
    [cells] = extreme_cells(found.chosen.study, np.array([row]))
    number = next(cell for cell in cells if cell.share is None)
    name = of_row(found.oddness.diagnosis.names[row], found.chosen.columns.label is not None)
    return f"is unusual as a whole, but {name} has {of_cell(number)}"
