"""`minidr transform`: score new rows, treating them as the rows of the fit were treated."""

import argparse
import sys

import numpy as np

from ..analysis.clustering import nearest_centres
from ..analysis.diagnostics import diagnose
from ..analysis.traits import numbered
from ..models.cleaning.same_columns import ColumnEstimator
from ..models.core.storage import load
from ..models.protocols import Model
from ..tables.categories import split_at
from ..tables.csv.writer import csv_lines, write_csv
from ..tables.guess.labels import counts_rows, is_text, kind_of_label
from ..tables.spelling import GAP_WORDS
from .fitting import note_missing
from .matrix import refuse_matrix
from .methods import command_for
from .outputs import check_outputs, say, score_table, with_labels
from .selection import label_columns, refuse_codes, weights_in
from .source import Source, find_columns, read_source


def transform(args: argparse.Namespace) -> None:
    check_outputs([args.scores], [args.file, args.saved])
    model = load(args.saved).set_output(transform="default")
    if args.diagnostics and "diagnostics" not in command_for(type(model)).flags:
        raise ValueError(
            "--diagnostics takes a model saved by pca, ca, mca, famd, autoencoder or vae, not a"
            f" {type(model).__name__}."
        )
    if model.from_matrix_:
        raise ValueError(
            "This model was fitted with --matrix, so it lacks the columns' means, which scores need."
            " Fit it to the rows instead."
        )
    if args.unknown:
        model.set_params(unknown=args.unknown)
    as_fitted = model.command_line_ or {"na": None, "median_cuts": {}, "carried": [], "dropped": []}
    categories = vars(model).get("all_categories_", ())
    cuts, is_named = as_fitted["median_cuts"], model.has_names_
    if as_fitted["na"] is not None:
        args.na = [*as_fitted["na"], *(args.na or ())]
    # A column that was text in the fit is text now, even if these rows hold only "01" or "NA".
    text = {name for name, level in categories if isinstance(level, str)} - set(cuts)
    numeric = set(model.numeric_columns_ if isinstance(model, ColumnEstimator) else model.columns_) - text
    # A model that no command has noted this for shows by its categories where NA is a label.
    keep_na = {name: (name, "NA") in categories for name in text} | as_fitted.get("keep_na", {})
    keep_na |= {name: True for name, level in categories if level in GAP_WORDS[1:]}
    if args.diagnostics:  # a row's contribution grows with its weight
        args.weights = as_fitted.get("weights")
    source = read_source(args, numeric.__contains__ if is_named else None, keep_na)
    refuse_matrix(source.table)
    find_columns(args.label and [args.label], source.table, "--label")
    used = model.columns_ if is_named else _unnamed_columns(model, source)
    X = {name: source.table[name] for name in used if name in source.table} or source.table
    if as_fitted.get("codes_checked"):
        refuse_codes(X, args, dict(categories))
    elif args.na is None:  # the model may have been fitted on such numbers
        refuse_codes(X, args, (), only_glaring=True)
    X |= split_at(X, {name: cut for name, cut in cuts.items() if name in X})
    Y = np.asarray(model.transform(X))
    note_missing(args, X, model.options_.get_params().get("missing", ""))
    by_row = {}
    if args.diagnostics:
        weights = weights_in(source.table, args.weights if args.weights in source.table else None)
        found = diagnose(model, X, labels=np.arange(len(Y)), weights=weights)
        by_row = found.columns()
        say(f"{found.summary().title}.")
    if "centres" in as_fitted:
        by_row["cluster"] = numbered(nearest_centres(Y, as_fitted["centres"]))
    label = args.label or as_fitted.get("label")
    labels = {*label_columns(source, {*used, *as_fitted["dropped"]}), *as_fitted["carried"], label}
    carried = [name for name in source.table if name in labels]
    scores = with_labels(model, score_table(model, X, Y, by_row), source.table, carried, label)
    if args.scores:
        write_csv(scores, args.scores)
        say(f"Wrote {args.scores}.")
    else:
        sys.stdout.writelines(csv_lines(scores))


def _unnamed_columns(model: Model, source: Source) -> list[str]:
    """The numeric columns, for a model fitted on an array. One too many may be a count of the rows."""
    names = [
        name
        for name, x in source.table.items()
        if not (is_text(x) or kind_of_label(name, x) or name in source.labels)
    ]
    counters = [
        name for name in names if counts_rows(source.table[name]) and len(names) > len(model.columns_)
    ]
    return [name for name in names if name not in counters[:1]]
