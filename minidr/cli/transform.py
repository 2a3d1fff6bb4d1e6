"""`minidr transform`: score new rows, after treating them in the same way as the training rows."""

import sys
from argparse import Namespace
from typing import Any

from .. import diagnose, load, write_csv
from ..analysis.clustering import nearest_centres
from ..analysis.traits import numbered
from ..tables.categories import split_at
from ..tables.cells import to_numbers
from ..tables.columns import Columns
from ..tables.csv.writer import csv_lines
from ..tables.guess.labels import counts_rows, is_text, kind_of_label
from ..tables.spelling import GAP_WORDS
from .fitting import note_missing, scores_of
from .matrix import refuse_matrix
from .outputs import check_outputs, say
from .selection import carried_columns, refuse_codes, weights_in
from .source import Source, read_source

# A model that was fitted in Python, or by an earlier release, may not have saved all of a command's choices.
NO_CHOICES: dict[str, Any] = {"na": None, "keep_na": {}, "median_cuts": {}, "carried": [], "dropped": []}


def transform(args: Namespace) -> None:
    check_outputs([args.scores], [args.file, args.saved])
    model = load(args.saved).set_output(transform="default")
    if args.unknown:
        model.set_params(unknown=args.unknown)
    choices = NO_CHOICES | (model.command_line_ or {})
    source = _read_as_fitted(args, model, choices)
    used = model.columns_ if model.coding_.has_names else _unnamed_columns(source, len(model.columns_))
    X = source.part(name for name in used if name in source.table) or source.table
    if choices.get("codes_checked"):
        refuse_codes(X, args, model.coding_.categorical)
    elif args.na is None:  # the training rows may have held such numbers too
        refuse_codes(X, args, only_glaring=True)
    X |= {
        name: split_at(to_numbers(X[name], name), cut)
        for name, cut in choices["median_cuts"].items()
        if name in X
    }

    Y, by_row = scores_of(model, X), {}
    note_missing(args, X, vars(model.options_).get("missing", ""))
    if args.diagnostics:
        found = diagnose(model, X, labels=False, weights=weights_in(source.table, args.weights))
        by_row = found.columns()
        say(f"{found.summary().title}.")
    if "centres" in choices:
        by_row["cluster"] = numbered(nearest_centres(Y, choices["centres"]))
    source.label = args.label or choices.get("label")
    source.carried = carried_columns(
        source, {*choices["carried"], source.label}, {*used, *choices["dropped"]}
    )
    scores = source.score_table(model, X, Y, by_row)
    if args.scores:
        write_csv(scores, args.scores)
        say(f"Wrote {args.scores}.")
    else:
        sys.stdout.writelines(csv_lines(scores))


def _read_as_fitted(args: Namespace, model: Any, choices: dict[str, Any]) -> Source:
    """Read the file with the same missing values, and the same column types, as the training file had."""
    if choices["na"] is not None:
        args.na = choices["na"] + (args.na or [])
    if args.diagnostics:  # a row's contribution grows with its weight
        args.weights = choices.get("weights")
    # A column that was text in the fit is text now, even if these rows hold only "01" or "NA".
    categories = model.coding_.categories
    text = {name for name, level in categories if isinstance(level, str)} - set(choices["median_cuts"])
    numeric = set(model.coding_.owners) - text
    # If no command recorded where NA is a label, the model's categories show it.
    keep_na = {name: (name, "NA") in categories for name in text} | choices["keep_na"]
    keep_na |= {name: True for name, level in categories if level in GAP_WORDS[1:]}
    source = read_source(args, numeric.__contains__ if model.coding_.has_names else None, keep_na)
    refuse_matrix(source.table)
    Columns(source.table).resolve(args.label, "--label")  # an error if there is no such column
    return source


def _unnamed_columns(source: Source, p: int) -> list[str]:
    """The numeric columns, for a model fitted on an array with p columns. An extra one may only number the rows."""
    names = [
        name
        for name, x in source.table.items()
        if not (is_text(x) or kind_of_label(name, x) or name in source.labels)
    ]
    counter = next((name for name in names if len(names) > p and counts_rows(source.table[name])), None)
    return [name for name in names if name != counter]
