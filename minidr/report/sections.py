"""The page: the findings, then the evidence for each, and last what was read."""

import string

import numpy as np

from .. import plot
from ..base.progress import progress
from ..base.summary import variance_table
from ..mca import MCA
from ..pca import PCA
from ..plot.figures.series import is_smooth
from ..relatives.famd import FAMD
from ..tables.categories import factorize, is_known
from ..tables.cells import counted
from ..tables.columns import Table
from ..tables.guess.labels import is_text
from ..tables.names import SMALL_TABLE, are_text
from .findings import CLEAR_GAIN, MOST_TESTED, Findings, Study, analyse
from .page import Page
from .summary import quoted, summarise

METHODS = {
    PCA: "The columns are all numbers, so this is principal component analysis (PCA). Each is standardised, so its"
    " units do not matter.",
    MCA: "The columns all hold categories, so this is multiple correspondence analysis (MCA). Every category adds"
    " a dimension, which keeps the percentages low even for a strong axis.",
    FAMD: "The table mixes numbers and categories, so this is factor analysis of mixed data (FAMD), in which every"
    " column has the same weight.",
}


def write_report(study: Study) -> str:
    """The whole page, as HTML."""
    found = analyse(study)
    kinds = {"numeric column": len(study.numbers), "categorical column": len(study.X) - len(study.numbers)}
    columns = " and ".join(counted(n, kind) for kind, n in kinds.items() if n)
    page = Page(study.title, f"An analysis of {columns}, in {found.model.n_rows_:,} rows.", summarise(found))
    sections = _axes, _map, _relations, _groups, _unusual_rows
    for i in progress("Drawing section")(range(len(sections))):
        sections[i](page, found)
    page.heading("What was read")
    page.say(*study.notes, *(note for note in found.model.notes_ if not note.startswith("Kept")))
    if not all(is_known(column).all() for column in study.X.values()):
        page.figure(
            plot.missing(study.X),
            "Missing values. Stripes or blocks suggest that they are not missing by chance.",
        )
    return page.html()


def _axes(page: Page, found: Findings) -> None:
    advice, intervals, model = found.advice, found.intervals, found.model
    page.heading("The axes")
    page.say(METHODS[type(model)])
    table = variance_table(model)["Variance"]
    if found.autocorrelations is not None:
        page.say(
            "The autocorrelation compares each row’s score with that of the date before. Chance gives about 0."
        )
        table["autocorrelation"] = found.autocorrelations
    else:
        page.say(
            "An axis stands out from chance if it, and each one before it, holds more variance than in 95% of copies"
            " of the table with each column shuffled (parallel analysis)."
        )
        table["percent by chance"] = 100 * advice.values[: model.n_components_] / advice.eigenvalues.sum()
    if found.errors is not None:
        page.say(
            "Cross-validation hides cells, and predicts them from the rest of their rows. Its error is a percentage"
            f" of the error of guessing the mean. A small axis is read if it lowers that by {CLEAR_GAIN:.0%} or more."
        )
        table["error"] = 100 * np.append(found.errors, np.nan)  # the last axis of all cannot be tried
    if intervals:
        page.say(
            f"The 95% intervals of the percentages come from {len(intervals.category_draws)} bootstrap resamples of"
            " the rows. An axis is stable if it agrees with its resampled self by 0.9 or more, and its interval is"
            " clear of its neighbours’."
        )
        bounds = [f"{low:.2%} to {high:.2%}" for low, high in intervals.explained_variance_ratio]
        table |= {"95% interval": np.array(bounds), "stability": intervals.stability}
    if found.study.sample() is not found.study:
        page.say(
            f"These tests used {MOST_TESTED:,} of the rows, drawn at random, so they err on the safe side."
        )
    shown = min(found.n_named() + 1, model.n_components_)
    page.table({name: column[:shown] for name, column in table.items()})
    page.say(f"The table shows {shown} of the {len(advice.eigenvalues):,} axes.")
    page.figure(plot.scree(model, parallel=None if found.is_series else advice), "The variance of each axis.")


def _colors(found: Findings) -> Table | None:
    """The first related column; or else the clusters, or the first column of a few categories."""
    study = found.study
    clusters = found.groups.colors() if found.groups and not found.restated else {}
    few = {name: x for name, x in study.X.items() if is_text(x) and len(factorize(x).levels) <= 10}
    restated = {name: few[name] for name in found.restated if name in few}
    for name, column in (study.related | clusters | restated | few).items():
        # Ratings were made text to be analysed as categories. As numbers, they get colours in their order.
        are_ratings = name in study.related and is_text(column) and set(column) <= {*string.digits, None}
        return {name: column.astype(float) if are_ratings else column}
    return None


def _map(page: Page, found: Findings) -> None:
    study, model = found.study, found.model
    axes = range(1, found.n_named() + 1)
    if not axes:
        return
    # Every row of a short table is named. In any other, only the most unusual are.
    is_named = np.full(len(study.names), len(study.names) <= SMALL_TABLE and are_text(study.names))
    is_named[found.diagnosis.oddest_first()[:3]] = True
    ax = plot.scores(model, study.X, _colors(found), labels=np.where(is_named, study.names, np.array(None)))
    page.heading("The map, and what each axis means")
    warning = " The second is not among the findings." * (found.k == 1)
    page.figure(ax, "Rows that lie close together are alike on these axes." + warning)
    if model.coding_.categories and model.n_components_ > 1:
        for a in axes[::2]:
            ax = plot.category_map(model, components=(a, a + 1 if a < model.n_components_ else 1), top=20)
            page.figure(
                ax, "Answers that are often given together lie in the same direction from the centre."
            )
    if study.numbers and is_smooth(model):
        page.figure(plot.loading_curves(model, components=axes), "Each axis as a curve along the columns.")
    elif study.numbers:
        # A sample's would not fit these bars.
        intervals = found.intervals if study.sample() is study else None
        for a in axes[::4]:
            panels = plot.loadings(model, components=axes[a - 1 : a + 3], intervals=intervals, top=30)
            page.figure(panels[0], "Loadings: each numeric column’s correlation with each axis.")


def _relations(page: Page, found: Findings) -> None:
    if (relations := found.relations) is None:
        return
    page.heading("The other columns and the axes")
    page.say(
        "These columns had no part in making the axes. Each number is the percentage of an axis’s variance that a"
        " column accounts for: η² for categories, and r² for numbers. A link that chance could give is not"
        " among the findings."
    )
    shares = 100 * np.array(list(map(relations.shares, relations.p_values)))
    page.table({"column": np.array(list(relations.p_values))} | dict(zip(relations.axes, shares.T)))
    column = next(iter(found.study.related))  # the one that colours the points
    if max(found.links().get(column, [])[:2], default=0) > 1:  # the first map does not show it
        plane = np.argsort(-relations.shares(column))[:2] + 1
        ax = plot.scores(found.model, found.study.X, _colors(found), components=plane.tolist(), labels=False)
        page.figure(ax, f"The axes on which {quoted([column])} differs most.")


def _groups(page: Page, found: Findings) -> None:
    if found.groups is None:
        return
    page.heading("Clusters")
    if found.restated:
        page.say(f"The numeric columns fall into clusters, but these mostly repeat {quoted(found.restated)}.")
        return
    page.say(
        "These come from k-means on the numeric columns’ principal components. Few rows lie between them."
    )
    for table in found.groups.tables().values():
        page.table(table)


def _unusual_rows(page: Page, found: Findings) -> None:
    summary = found.diagnosis.summary()
    page.heading("Unusual rows")
    page.say(
        f"{summary.title}. {summary.lines[0]} Skewed columns give more. The culprit is the column"
        " that does most to make a row unusual."
    )
    if summary.tables:
        table = {name: column for name, column in summary[""].items() if name != "T squared"}
        values = [found.study.X[name][i] for name, i in zip(table["culprit"], found.diagnosis.oddest_first())]
        page.table(table | {"its value": np.array(values, object)}, most=10)
        page.figure(
            plot.diagnostics(found.diagnosis), "Check the outermost for mistakes before you leave any out."
        )
