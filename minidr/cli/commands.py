"""What each command does, from its parsed flags."""

import argparse
import sys

import numpy as np

from .. import EFA, MCA, describe, load, save, write_csv
from ..maths.notation import Matrix
from ..models.analysis.description import supplementary_tables
from ..models.cleaning.same_columns import ColumnEstimator
from ..models.core.summary import Summary
from ..models.maps.neighbor_maps import NeighborMap
from ..models.protocols import HasCategories, HasSupplementary, Model
from ..tables.categories import Level, split_at
from ..tables.columns import Table
from ..tables.csv_writer import csv_lines
from ..tables.files import replacing
from .fitting import Fitted, fit_model, missing_notes
from .outputs import as_json, check_outputs, in_flags, plot_format, save_overview, say, score_table
from .selection import label_columns, not_numbers, refuse_codes, select
from .source import Source, read_source

HEADLINES = ["explained_variance", "explained_variance_ratio", "eigenvalues", "fit_indices", "alpha"]
HEADLINES += ["kl_divergence", "validation_error", "pca_error", "converged", "improper", "dropped"]


def fit(args: argparse.Namespace) -> None:
    """`minidr pca`, and the command of every other estimator."""
    check_outputs([args.scores, args.plot, args.save], [args.file, getattr(args, "model", None)])
    if args.plot:
        plot_format(args.plot)
    notes: list[str] = []
    try:
        fitted = model, X, source, columns = fit_model(args, notes)
    finally:
        for note in notes:
            say(in_flags(note))
    summary = _summary(fitted)
    if args.save:
        save(model, args.save)
    if args.scores:
        write_csv(score_table(model, X, _scores(model, X), source.table, columns.carried), args.scores)
    if args.plot:
        save_overview(model, X, args.group and {args.group: source.table[args.group]}, args.plot)
    for path in filter(None, (args.save, args.scores, args.plot)):
        say(f"Wrote {path}.")
    if not args.json:
        print(summary)
        return
    about = {"method": type(model).__name__, "options": model.get_params(), "n_rows": model.n_rows_}
    about |= {"n_components": model.n_components_, "columns": model.columns_, "set_aside": columns.set_aside}
    results = {name: vars(model)[f"{name}_"] for name in HEADLINES if f"{name}_" in vars(model)}
    print(as_json(about | results | {"notes": notes, "summary": summary.lines, "tables": summary.tables}))


def _scores(model: Model, X: Table) -> Matrix:
    return model.embedding_ if isinstance(model, NeighborMap) else model.transform(X)


def _summary(fitted: Fitted) -> Summary:
    model, X, source, columns = fitted
    summary = model.summary()
    if columns.supplementary and not isinstance(model, HasSupplementary):
        related = describe(_scores(model, X), {name: source.table[name] for name in columns.supplementary})
        summary.tables |= supplementary_tables(related, model.get_feature_names_out())
    if isinstance(model, EFA) and len(model.columns_) <= 200:  # each row of it is another fit
        summary.tables["Numbers of factors"] = model.compare_factors()
    return summary


def transform(args: argparse.Namespace) -> None:
    """`minidr transform`."""
    check_outputs([args.scores], [args.file, args.saved])
    model = load(args.saved).set_output(transform="default")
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
    source = read_source(args, numeric.__contains__ if is_named else None, keep_na)
    used = model.columns_ if is_named else _unnamed_columns(model, source, args)
    X = {name: source.table[name] for name in used if name in source.table} or source.table
    if as_fitted.get("codes_checked"):
        refuse_codes(X, args)
    elif args.na is None:  # the model may have been fitted on such numbers
        refuse_codes(X, args, only_glaring=True)
    X |= split_at(X, {name: cut for name, cut in cuts.items() if name in X})
    Y = np.asarray(model.transform(X))
    for note in source.notes + missing_notes(used, X, model.options_.get_params().get("missing", "")):
        say(note)
    labels = {*label_columns(source, {*used, *as_fitted["dropped"]}), *as_fitted["carried"]}
    scores = score_table(model, X, Y, source.table, [name for name in source.table if name in labels])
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


def report(args: argparse.Namespace) -> None:
    """`minidr report`."""
    from .report import build_report  # it draws, and matplotlib is slow to import

    check_outputs([args.out], [args.file])
    page, notes = build_report(read_source(args), args)
    with replacing(args.out) as scratch:
        scratch.write_text(page, encoding="utf-8")
    for note in [*notes, f"Wrote {args.out}."]:
        say(note)
