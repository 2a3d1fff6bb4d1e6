"""`minidr report`: choose the columns and rows, and say what may be wrong with that choice."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..analysis.traits import as_categories
from ..maths.notation import Vector
from ..maths.numerics.weighting import effective_rows
from ..models.core.rows import read_rows
from ..tables.categories import factorize, is_known
from ..tables.cells import listed
from ..tables.columns import Columns, Table, with_logarithms
from ..tables.files import replacing
from ..tables.guess import objections as against
from ..tables.guess.labels import is_measurement, is_text, names_rows, needs_logarithm, why_not_categories
from ..tables.guess.objections import Objection
from ..tables.guess.weights import may_be_of_design
from .fitting import columns_to_log, default_missing, note_missing
from .outputs import check_outputs, note, plots_without_windows, say
from .selection import refuse_codes, select, weights_in
from .source import read_source

MOST_COLUMNS = 2_000
MOST_CATEGORIES = 1_000  # in all: each shuffle costs their number cubed
MOST_LEVELS = 60  # in one column


def report(args: Namespace) -> None:
    plots_without_windows()
    from ..report.findings import Study  # these draw, and matplotlib is slow to import
    from ..report.sections import write_report

    check_outputs([args.out], [args.file])
    objections = against.survey_weight, against.uninformative, against.only_names, _crowded, _duplicates()
    columns = select(read_source(args), args, *objections)
    table, X = columns.source.table, columns.as_analysed(columns.active)
    refuse_codes(X, args, ())
    X = with_logarithms(X, columns_to_log(args, X, []))
    others = [*filter(None, [args.group]), *columns.supplementary]
    others = others or [name for name in columns.source.labels if name in columns.set_aside]
    related = {name: _to_relate(name, x) for name, x in columns.as_analysed(others).items()}

    missing = args.missing or default_missing(X, ("drop", "pairwise"))
    note_missing(args, X, missing)
    if missing == "category":
        X, missing = (
            {name: np.where(is_known(x), x, "(missing)") if is_text(x) else x for name, x in X.items()},
            "pairwise",
        )
    weights = weights_in(table, args.weights)
    rows = read_rows(Columns(X), None, [name for name in X if is_text(X[name])], weights).usable(missing)
    if not 2 <= len(X) <= MOST_COLUMNS or len(rows.categories) > MOST_CATEGORIES or rows.n < 3:
        raise ValueError(
            "The report needs at least 3 rows and at least two columns, and takes at most"
            f" {MOST_COLUMNS:,} columns and"
            f" {MOST_CATEGORIES:,} categories. There are {rows.n:,} usable rows, {len(X):,} columns and"
            f" {len(rows.categories):,} categories. Choose others with --columns, or use `minidr"
            " pca`, `mca` or `famd`."
        )
    if weights is not None:
        note(
            args,
            f"The rows are weighted by {args.weights!r}, for an effective sample size of"
            f" {effective_rows(rows.w):,.0f}.",
        )

    X, related = ({name: column[rows.used] for name, column in part.items()} for part in (X, related))
    title, remarks = f"Dimensions of {Path(args.file).name}", list(_remarks(X, table))
    page = write_report(
        Study(title, X, related, columns.row_names()[rows.used], rows.weights, missing, remarks, args.notes)
    )
    with replacing(args.out) as scratch:
        scratch.write_text(page, encoding="utf-8")
    say(f"Wrote {args.out}.")


def _remarks(X: Table, table: Table) -> Iterator[str]:
    """What the reader might do better to change."""
    first, *others = table
    is_counts = len(others) > 1 and all(
        table[name].dtype.kind == "i" and table[name].min() >= 0 for name in others
    )
    if (
        is_counts
        and names_rows(first, table[first], by_values=True)
        and len(set(table[first])) == len(table[first]) <= 50
    ):
        yield "If this is a table of counts, use correspondence analysis (minidr ca) in place of this report."
    if names := [name for name in X if may_be_of_design(name, table)]:
        yield (
            f"The analysis includes {listed(names)}. A column that only tells how a survey was drawn should not shape"
            " the axes: pass it to --weights or --drop."
        )
    if names := [name for name, column in X.items() if needs_logarithm(column)]:
        yield (
            f"A few large values dominate {listed(names, 20)}, because of strong skew. To analyse logarithms, add"
            f" --log {shlex.join(names[:20])}"
        )


def _to_relate(name: str, column: Vector) -> Vector:
    if is_measurement(column):
        return column
    if why_not_categories(name, factorize(column).counts(), is_declared=True):
        raise ValueError(f"{name!r} differs in nearly every row, so it forms no groups. Pass it to --label.")
    return as_categories(column)


def _crowded(name: str, table: Table) -> str | None:
    is_crowded = is_text(table[name]) and len(factorize(table[name]).levels) > MOST_LEVELS
    return f"over {MOST_LEVELS} categories, which would swamp the map" if is_crowded else None


def _duplicates() -> Objection:
    """An objection to any column that repeats one that it was asked about before."""
    first_with: dict[bytes, str] = {}

    def duplicate(name: str, table: Table) -> str | None:
        column = table[name]
        content = repr(column.tolist()).encode() if is_text(column) else column.astype(float).tobytes()
        original = first_with.setdefault(content, name)
        return None if original == name else f"a duplicate of {original!r}"

    return duplicate
