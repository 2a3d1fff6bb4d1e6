"""The evidence for each finding: how it was judged, with its table and figures."""

import numpy as np

from .. import plot
from ..maths.notation import Matrix, Vector
from ..models.linear.famd import FAMD
from ..models.linear.mca import MCA
from ..models.linear.pca import PCA
from ..models.maps.neighbor_maps import MISREADING
from ..plot.parts.groups import MOST_GROUPS
from ..tables.categories import factorize
from ..tables.columns import Table
from ..tables.guess.labels import is_text
from ..tables.names import SMALL_TABLE
from ..tables.split import take_rows
from . import curves
from .findings import Findings
from .page import Page
from .rows import DRAWS, extreme_cells
from .wording import answer, beside, of_cell, percent, quoted, requoted, shortened

METHODS = {
    PCA: "The columns are all numbers, so this is principal component analysis (PCA). Each is standardised, and"
    " its units do not matter.",
    MCA: "The columns all hold categories, so this is multiple correspondence analysis (MCA). Every category adds"
    " a dimension, which keeps the percentages low even for a strong axis.",
    FAMD: "The table mixes numbers and categories, so this is factor analysis of mixed data (FAMD), in which every"
    " column has the same say in an axis.",
}


def show_evidence(page: Page, found: Findings) -> None:
    _axes(page, found)
    _map(page, found)
    _relations(page, found)
    _groups(page, found)
    _unusual_rows(page, found)
    _curves(page, found)


def _axes(page: Page, found: Findings) -> None:
    advice, judged, intervals = found.axes
    page.heading("How many axes, and how stable")
    page.say(METHODS[type(found.model)], *map(requoted, found.model.notes_))
    how = [
        "An axis counts if it holds more variance than in 95% of copies of the table with each column shuffled."
    ]
    shown = range(judged.n_components_)
    total = advice.eigenvalues.sum()
    table = {
        "axis": found.axis_names[: len(shown)],
        "variance": [f"{advice.eigenvalues[a] / total:.1%}" for a in shown],
        "to beat": [f"{advice.values[a] / total:.1%}" for a in shown],
    }
    if intervals is not None:
        how.append(
            f"It is stable if, over {len(intervals.category_draws)} resamples of the rows, it agrees with itself by"
            " 0.9 or more (a median squared cosine), and its interval is clear of its neighbours’."
        )
        table["95% interval"] = [
            f"{low:.1%} to {high:.1%}" for low, high in intervals.explained_variance_ratio
        ]
        table["agreement"] = [f"{value:.2f}" for value in intervals.stability]
    table["verdict"] = [_verdict(found, a) for a in shown]
    if judged is not found.model:
        how.append(f"This is judged on a random {judged.n_rows_:,} of the rows.")
    page.say(" ".join(how))
    page.table(table)
    page.figure(
        plot.scree(judged, parallel=advice, intervals=intervals), "Each axis beside what chance gives."
    )


def _verdict(found: Findings, a: int) -> str:
    if a >= found.axes.n_read:
        return "within chance" if a >= found.axes.advice.n_components else "not read"
    if found.axes.intervals is None:
        return "beats chance"
    return "stable" if found.axes.is_stable(a) else "unstable"


def _colors(found: Findings) -> Table | None:
    """The --group column; or else the clusters, or the first column of a few categories."""
    study, _, related, columns, _ = found.chosen
    asked_for = {name: column for name, column in related.items() if name not in columns.set_aside}
    if asked_for or found.groups is not None:
        return asked_for or (found.groups and found.groups.colors())
    for name, column in (related | study.X).items():
        if is_text(column) and 2 <= len(factorize(column).levels) <= 10:
            return {name: column}
    return None


def _labels(found: Findings) -> Vector:
    """Every name in a short table. In any other, only the most unusual rows are labelled."""
    names, diagnosis = found.chosen.names, found.oddness.diagnosis
    if found.chosen.columns.label is not None and len(names) <= SMALL_TABLE:
        return names
    is_oddest = np.isin(np.arange(len(names)), diagnosis.oddest_first()[:3])
    is_named = is_oddest & diagnosis.unusual
    if found.oddness.overlooked is not None and diagnosis.unusual.sum() < 2:  # the summary names it
        is_named[found.oddness.overlooked] = True
    return np.where(is_named, names, np.array(None))


def _map(page: Page, found: Findings) -> None:
    study, model, k = found.chosen.study, found.model, found.axes.n_read
    intervals = found.axes.intervals if found.axes.model is model else None
    has_plane = model.n_components_ > 1
    rows = {"color": _colors(found), "labels": _labels(found)}
    page.heading("The map")
    if k < 2 and has_plane:
        page.say(
            "Only the axis that runs across the page beats chance."
            if k
            else "Another sample would give other axes than these two."
        )
    if isinstance(model, FAMD) and has_plane:
        caption = (
            "A row lies near its categories, and far along the arrows of the numbers that it is high in."
        )
        page.figure(plot.biplot(model, study.X, top=20, **rows), caption)
    else:
        page.figure(
            plot.scores(model, study.X, **rows), "Rows that lie close together are alike on these axes."
        )
    if not k:
        return
    if isinstance(model, MCA) and has_plane:
        caption = "Answers that are often given together lie in the same direction from the centre."
        page.figure(plot.category_map(model, intervals=intervals), caption)
    elif isinstance(model, PCA) and has_plane:
        caption = (
            "Columns whose arrows point the same way rise together. A short arrow belongs to other axes."
        )
        page.figure(plot.correlation_circle(model, top=30), caption)
    elif has_plane:
        page.figure(
            plot.associations(model, top=20), "How much each column has to do with the first two axes."
        )
    if study.numbers:
        panels = plot.loadings(model, components=range(1, k + 1), intervals=intervals, top=30)
        page.figure(panels[0], "Loadings: each numeric column’s correlation with each axis.")
    else:
        page.figure(plot.contributions(model), "The answers that shape the first axis most.")
    if len(study.numbers) > 2:
        assert not isinstance(model, MCA)
        leading = sorted(np.argsort(-np.sum(model.loadings_[:, :k] ** 2, axis=1))[:60])
        shown = {name: study.numbers[name] for name in np.array(list(study.numbers), object)[leading]}
        which = (
            "numeric columns" if len(shown) == len(study.numbers) else "60 columns that the axes show best"
        )
        kind = "Correlations" if study.weights is None else "Unweighted correlations"
        page.figure(plot.correlation_heatmap(shown), f"{kind} between the {which}.")


def _relations(page: Page, found: Findings) -> None:
    if (relations := found.relations) is None:
        return
    names = list(relations.p_values)
    page.heading(f"{quoted(names[0])} and the axes" if len(names) == 1 else "The other columns and the axes")
    key = ["A star marks a link that is beyond chance, at 5% over the whole table."]
    if relations.eta2:
        key.append("η² is the share of an axis’s variance that lies between a column’s categories.")
    if relations.correlations:
        key.append("For a numeric column, r is its correlation with the axis.")
    page.say(" ".join(key))
    table = {"column": list(map(shortened, names))}
    table["measure"] = ["r" if name in relations.correlations else "η²" for name in names]
    for a, axis in enumerate(relations.axes):
        linked = {link.column for link in relations.links(a)}
        values = relations.correlations | relations.eta2
        table[axis] = [f"{values[name][a]:z.2f}{'*' if name in linked else ' '}" for name in names]
    page.table(table)
    if len(relations.eta2) == 1:
        page.say("Each category’s mean score:")
        means = {
            axis: [f"{mean:z.2f}" for mean in own]
            for axis, own in zip(relations.axes, relations.coordinates.T)
        }
        page.table({"category": [shortened(level) for _, level in relations.categories]} | means)


def _groups(page: Page, found: Findings) -> None:
    if (groups := found.groups) is None:
        return
    page.heading("The clusters")
    page.say(
        "These come from k-means on the axes that count. The rows thin out between any two of them, and they are"
        f" tighter than in any of {DRAWS} shuffled copies."
    )
    table: dict[str, list[str]] = {"cluster": [], "trait": [], "in the cluster": [], "overall": []}
    for number, (size, traits) in enumerate(zip(groups.sizes, groups.traits), 1):
        for place, trait in enumerate(traits[:5]):
            if trait.category is None:
                cells = f"mean {quoted(trait.column)}", *beside(trait.inside, trait.overall)
            else:
                cells = answer(trait.column, trait.category), f"{trait.inside:.0f}%", f"{trait.overall:.0f}%"
            heading = "" if place else f"Cluster {number}, of {size:,} rows"
            for column, cell in zip(table.values(), [heading, *cells]):
                column.append(cell)
    page.table(table)
    if "cluster" not in (_colors(found) or {}) or found.axes.n_read > 2:
        plane = [1, 3] if "cluster" in (_colors(found) or {}) else None
        ax = plot.scores(found.model, found.chosen.study.X, groups.colors(), components=plane, labels=False)
        page.figure(ax, "The rows, coloured by cluster.")


def _unusual_rows(page: Page, found: Findings) -> None:
    diagnosis, by_chance = found.oddness.diagnosis, found.oddness.by_chance
    page.heading("Unusual rows")
    page.say(
        "A row is unusual if it lies far out along the axes (T²), or far off them (the residual). About 1% of rows"
        f" would be if the data were normal, and up to {percent(by_chance)} are in {DRAWS} shuffled"
        " copies of these columns."
    )
    if len(rows := diagnosis.oddest_first()[: min(diagnosis.unusual.sum(), 10)]):
        cells = extreme_cells(found.chosen.study, rows)
        page.table(
            {
                "row": [shortened(diagnosis.names[i]) for i in rows],
                f"T² (limit {diagnosis.limits.t2:.1f})": [f"{t2:,.1f}" for t2 in diagnosis.t2[rows]],
                f"residual (limit {diagnosis.limits.residual:.2f})": [
                    f"{d2:,.2f}" for d2 in diagnosis.residual[rows]
                ],
                "most extreme cells": [", ".join(map(of_cell, own[:2])) for own in cells],
            }
        )
        page.figure(plot.diagnostics(diagnosis), "Check the outermost for mistakes before you leave any out.")


def _curves(page: Page, found: Findings) -> None:
    if found.sample is None or found.curvature is None:
        return
    comparison, k, ratio, is_curved = found.curvature
    page.heading("Is there a curve?")
    if ratio < 0.95:
        result = f"At best, with k = {k}, its error on that quarter is {1 - ratio:.0%} below PCA’s."
    else:
        result = "It rebuilds that quarter hardly better than PCA, if at all."
    if is_curved:
        result += " It gains less on shuffled columns, and the rows lie closer together than in a flat cloud."
    elif ratio < curves.CLEAR_GAIN:
        result += " But a flat cloud with the same values could give as much."
    elif ratio < 0.95:
        result += " A curve should save at least a fifth."
    drawn = "" if found.chosen.study.weights is None else ", drawn by their weights,"
    page.say(
        "An autoencoder can bend where PCA cannot. One learned the numeric columns of"
        f" {len(found.sample.rows):,} rows{drawn} with a quarter held out. {result}"
    )
    if is_curved:
        page.figure(
            plot.error_curves(comparison),
            "Each method’s error. Lower is better.",
        )
    if is_curved or (found.axes.n_read and found.sample.Z.shape[1] > 2):
        points, trust, pca_trust = curves.neighbour_map(found.sample.Z)
        ax = plot.embedding(
            *_with_every_group(points, found.sample.rows, _colors(found)), names=["UMAP1", "UMAP2"]
        )
        page.figure(
            ax,
            f"A UMAP map of those rows. {MISREADING} Its trustworthiness is {trust:.2f} to PCA’s {pca_trust:.2f}, but"
            " UMAP wins by that measure even on noise.",
        )


def _with_every_group(points: Matrix, rows: Vector, color: Table | None) -> tuple[Matrix, Table | None]:
    """A sample may lack a group, which would shift the others' colours. So each gets a row that has no place."""
    if color is None:
        return points, None
    [column] = color.values()
    one_of_each = np.unique(factorize(column).codes, return_index=True)[1][:MOST_GROUPS]
    nowhere = np.full((len(one_of_each), 2), np.nan)
    return np.vstack([points, nowhere]), take_rows(color, np.append(rows, one_of_each))
