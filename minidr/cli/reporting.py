"""`minidr report`: choose the columns and rows, and point out possible problems with that choice."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..analysis.traits import as_categories
from ..base.rows import read_rows
from ..maths.notation import Vector
from ..maths.numerics.weighting import effective_rows
from ..tables.categories import factorize, is_known
from ..tables.cells import listed
from ..tables.columns import Columns, Table, with_logarithms
from ..tables.files import replacing
from ..tables.guess import objections as against
from ..tables.guess.labels import (
    date_order,
    is_measurement,
    is_text,
    names_rows,
    needs_logarithm,
    tells_rows_apart,
)
from ..tables.guess.objections import Objection
from .fitting import columns_to_log, default_missing, note_missing
from .outputs import check_outputs, note, say
from .selection import DECLARED_LABEL, refuse_codes, select, weights_in
from .source import read_source

MOST_COLUMNS = 2_000
MOST_CATEGORIES = 1_000  # in total, since the cost of each shuffle grows with the cube of their number
MOST_LEVELS = 60  # in one column


def report(args: Namespace) -> None:
    from ..report.findings import Study  # these import matplotlib, which is slow
    from ..report.sections import write_report

    check_outputs([args.out], [args.file])
    objections = against.survey_weight, against.uninformative, against.only_names, _crowded, _duplicates()
    source = select(read_source(args), args, *objections)
    X = source.part(source.active, source.categorical)
    others = [*filter(None, [args.group]), *source.supplementary]
    others = others or [name for name, why in source.set_aside.items() if why == DECLARED_LABEL]
    text = [name for name in X if is_text(X[name])]
    if text and len(X) - len(text) > MOST_COLUMNS:
        note(args, f"Treated {listed(text)} as supplementary, since categories count for little here.")
        X, others, text = {name: X[name] for name in X if name not in text}, others + text, []
    refuse_codes(X, args)
    X = with_logarithms(X, columns_to_log(args, X))
    missing = args.missing or default_missing(X, ("drop", "em"))
    note_missing(args, X, missing)
    if missing == "category":
        X |= {name: np.where(is_known(X[name]), X[name], "(missing)") for name in text}
        missing = "em"
    rows = read_rows(Columns(X), None, text, weights_in(source.table, args.weights)).usable(missing)
    is_too_wide = text and (len(X) > MOST_COLUMNS or len(rows.categories) > MOST_CATEGORIES)
    if len(X) < 2 or rows.n < 3 or is_too_wide:
        raise ValueError(
            "The report needs at least 3 rows and at least two columns. With categories, it takes at most"
            f" {MOST_COLUMNS:,} columns and {MOST_CATEGORIES:,} categories. There are {rows.n:,} usable rows,"
            f" {len(X):,} columns and {len(rows.categories):,} categories. Choose other columns with --columns,"
            " or use `minidr pca`, `mca` or `famd`."
        )
    if args.weights:
        size = effective_rows(rows.w)
        note(args, f"The rows are weighted by {args.weights!r}, for an effective sample size of {size:,.0f}.")

    X = {name: column[rows.used] for name, column in X.items()}
    related = {
        name: _to_relate(name, x)[rows.used] for name, x in source.part(others, source.categorical).items()
    }
    title, remarks = f"Dimensions of {Path(args.file).name}", list(_remarks(X, source.table))
    dates = (date_order(name, column[rows.used]) for name, column in source.table.items())
    order = next((order for order in dates if order is not None), None)
    names = source.row_names()[rows.used]
    study = Study(title, X, related, names, rows.weights, missing, remarks, args.notes, order)
    if rows.n * len(X) > 1e6:
        say(f"Analysing {rows.n:,} rows of {len(X):,} columns. This takes a while.")
    with replacing(args.out) as scratch:
        scratch.write_text(write_report(study), "utf-8")
    say(f"Wrote {args.out}.")


def _remarks(X: Table, table: Table) -> Iterator[str]:
    """Suggestions for a better analysis of this table."""
    name, first = next(iter(table.items()))
    are_counts = all(x.dtype.kind == "i" and x.min() >= 0 for x in X.values())
    if are_counts and len(first) <= 50 and names_rows(name, first):
        yield "If this is a table of counts, use correspondence analysis (minidr ca) instead of this report."
    if names := [name for name, column in X.items() if needs_logarithm(column)]:
        yield (
            f"A few large values dominate {listed(names, 20)}, which are strongly skewed. To analyse logarithms, add"
            f" --log {shlex.join(names[:20])}"
        )


def _to_relate(name: str, column: Vector) -> Vector:
    """The column as a quantity, or as categories. Dates become years, such as 2020.5."""
    from ..plot.parts.coloring import quantities

    if is_measurement(column):
        return column
    if is_text(column) and (dates := quantities(column)) is not None:
        return 1970 + (dates - np.datetime64("1970")) / np.timedelta64(1, "D") / 365.2425
    if tells_rows_apart(name, factorize(column).counts()):
        raise ValueError(f"{name!r} differs in nearly every row, so it forms no groups. Pass it to --label.")
    return as_categories(column)


def _crowded(name: str, table: Table) -> str | None:
    is_crowded = is_text(table[name]) and len(set(table[name])) > MOST_LEVELS
    return f"over {MOST_LEVELS} categories, which would overcrowd the map" if is_crowded else None


def _duplicates() -> Objection:
    """An objection to any column that has the same values as an earlier column."""
    first_with: dict[bytes, str] = {}

    def duplicate(name: str, table: Table) -> str | None:
        column = table[name]
        content = repr(column.tolist()).encode() if is_text(column) else column.astype(float).tobytes()
        original = first_with.setdefault(content, name)
        return None if original == name else f"a duplicate of {original!r}"

    return duplicate
