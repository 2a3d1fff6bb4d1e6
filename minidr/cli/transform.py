"""`minidr transform`: score new rows, treating them as the rows of the fit were treated."""

import argparse
import sys

import numpy as np

from .. import MCA, diagnose, load, write_csv
from ..models.cleaning.same_columns import ColumnEstimator
from ..models.protocols import HasCategories, Model
from ..tables.categories import Level, split_at
from ..tables.csv_writer import csv_lines
from .abilities import PlacesRows
from .fitting import missing_notes
from .matrix import refuse_matrix
from .outputs import (
    check_outputs,
    say,
    score_table,
    with_labels,
)
from .results import diagnosis_columns
from .selection import label_columns, not_numbers, refuse_codes, select
from .source import Source, find_columns, read_source
from .weights import weights_in


def transform(args: argparse.Namespace) -> None:
    check_outputs([args.scores], [args.file, args.saved])
    model = load(args.saved).set_output(transform="default")
    if args.diagnostics and not isinstance(model, PlacesRows):
        raise ValueError(
            f"--diagnostics takes a model saved by pca, ca, mca or famd, not a {type(model).__name__}."
        )
    if model.from_matrix_:
        raise ValueError(
            "This model was fitted with --matrix, so it lacks the columns' means, which scores need."
            " Fit it to the rows instead."
        )
    if args.unknown:
        model.set_params(unknown=args.unknown)
    as_fitted = model.command_line_ or {"na": None, "median_cuts": {}, "carried": [], "dropped": []}
    cuts, is_named = as_fitted["median_cuts"], model.has_names_
    if as_fitted["na"] is not None:
        args.na = [*as_fitted["na"], *(args.na or ())]
    # A column that was text in the fit is text now, even if these rows hold only "01" or "NA".
    text = {name for name, level in _categories(model) if isinstance(level, str)} - set(cuts)
    numeric = set(model.numeric_columns_ if isinstance(model, ColumnEstimator) else model.columns_) - text
    # A model that no command has noted this for shows by its categories where NA is a label.
    keep_na = {name: (name, "NA") in _categories(model) for name in text} | as_fitted.get("keep_na", {})
    if args.diagnostics:  # a row's contribution grows with its weight
        args.weights = as_fitted.get("weights")
    source = read_source(args, numeric.__contains__ if is_named else None, keep_na)
    refuse_matrix(source.table)
    find_columns(args.label and [args.label], source.table, "--label")
    used = model.columns_ if is_named else _unnamed_columns(model, source, args)
    X = {name: source.table[name] for name in used if name in source.table} or source.table
    if as_fitted.get("codes_checked"):
        coded = dict(_categories(model))
        refuse_codes({name: column for name, column in X.items() if name not in coded}, args)
    elif args.na is None:  # the model may have been fitted on such numbers
        refuse_codes(X, args, only_glaring=True)
    X |= split_at(X, {name: cut for name, cut in cuts.items() if name in X})
    Y = np.asarray(model.transform(X))
    for note in source.notes + missing_notes(used, X, model.options_.get_params().get("missing", "")):
        say(note)
    by_row = {}
    if args.diagnostics:
        weights = weights_in(source.table, args.weights if args.weights in source.table else None)
        found = diagnose(model, X, labels=np.arange(len(Y)), weights=weights)
        by_row = diagnosis_columns(found, model.get_feature_names_out())
        say(f"{found.summary().title}.")
    label = args.label or as_fitted.get("label")
    labels = {*label_columns(source, {*used, *as_fitted["dropped"]}), *as_fitted["carried"], label}
    carried = [name for name in source.table if name in labels]
    scores = with_labels(model, score_table(model, X, Y, by_row), source.table, carried, label)
    if args.scores:
        write_csv(scores, args.scores)
        say(f"Wrote {args.scores}.")
    else:
        sys.stdout.writelines(csv_lines(scores))


def _unnamed_columns(model: Model, source: Source, args: argparse.Namespace) -> list[str]:
    """The numeric columns, for a model fitted on an array. One too many may be a count of the rows."""
    columns = select(source, args, not_numbers)
    spare = columns.counters[:1] if len(columns.active) > len(model.columns_) else []
    return [name for name in columns.active if name not in spare]


def _categories(model: Model) -> list[tuple[str, Level]]:
    """Every (column, value) that the fit met, even those that an MCA was told to exclude."""
    if isinstance(model, MCA):
        return model.all_categories_
    return model.categories_ if isinstance(model, HasCategories) else []
