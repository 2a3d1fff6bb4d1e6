"""The commands that fit an estimator: check the paths, fit the model, and write what the flags ask for."""

from argparse import Namespace
from dataclasses import replace
from functools import cache

import numpy as np

from .. import EFA, bootstrap, describe, diagnose, save, write_csv
from ..analysis.traits import find_groups, numbered
from ..base.statistics.description import supplementary_tables
from ..relatives.maps.neighbor_maps import NeighborMap
from ..tables.columns import with_logarithms
from ..tables.files import replacing
from ..tables.names import row_names
from . import results
from .fitting import fit_model, scores_of
from .outputs import as_json, check_outputs, in_flags, plot_format, say, write_tables

# The results, and the parts of a bootstrap, that have their own keys in the JSON.
HEADLINES = ["explained_variance", "explained_variance_ratio", "eigenvalues", "fit_indices", "alpha"]
HEADLINES += ["kl_divergence", "validation_error", "pca_error", "converged", "improper", "dropped"]
INTERVALS = ["level", "explained_variance", "explained_variance_ratio", "loadings", "category_coordinates"]
INTERVALS += ["stability", "is_stable"]


def fit(args: Namespace) -> None:
    """Run `minidr pca`, or the command of any other estimator."""
    outputs, inputs = [args.scores, args.plot, args.save], [args.file, vars(args).get("model")]
    check_outputs(outputs, inputs, args.tables)
    picture_format = args.plot and plot_format(args.plot)
    model, X, source = fit_model(args)
    summary, weights = model.summary(), source.weights
    summary.lines = list(map(in_flags, summary.lines))
    scores = cache(lambda: model.embedding_ if isinstance(model, NeighborMap) else scores_of(model, X))
    headlines = {name: getattr(model, f"{name}_") for name in HEADLINES if hasattr(model, f"{name}_")}
    color, labels, intervals = source.part(filter(None, [args.group])), None, None
    by_row = {}  # the columns that follow the scores in a score file

    # Answer the questions that the flags ask.
    if args.weights:
        summary.lines.append(f"Rows are weighted by {args.weights!r}.")
    if source.supplementary and not hasattr(model, "supplementary"):
        extra = with_logarithms(source.part(source.supplementary, source.categorical), model.coding_.logged)
        related = describe(scores(), extra, weights=weights)
        summary.tables |= supplementary_tables(related, model.get_feature_names_out())
    if isinstance(model, EFA) and len(model.columns_) <= 200:  # each number of factors needs another fit
        results.add_factor_checks(summary, model, X, args)
    if args.bootstrap:
        intervals = bootstrap(model, X, n_draws=args.bootstrap, sample_weight=weights)
        results.add_intervals(summary, intervals)
        headlines["intervals"] = {name: getattr(intervals, name) for name in INTERVALS}
    if args.diagnostics:
        found = diagnose(model, X, labels=source.row_names(), weights=weights)
        results.add_summary(summary, "Unusual rows", found.summary())
        by_row, labels = found.columns(), np.where(found.unusual, source.row_names(), np.array(None))
    if args.clusters:
        # The groups are described by the columns as the model read them, so codes stay categories.
        coded = {*source.categorical, *model.coding_.categorical}
        table = replace(source, table=source.table | X).part(
            [*model.columns_, *source.supplementary, *color], coded
        )
        count = None if args.clusters is True else args.clusters  # True if no N was given
        groups = find_groups(scores(), table, weights, count)
        results.add_clusters(summary, groups, bool(count))
        by_row["cluster"], headlines["n_clusters"] = numbered(groups.clusters.labels), len(groups.shares)
        model.command_line_["centres"] = groups.clusters.centres
        if len(groups.shares) > 1:
            color = color or groups.colors()

    # Write the files, and then the summary.
    if args.tables:
        write_tables(summary.tables, args.tables, outputs, inputs)
    if args.save:
        save(model, args.save)
    if args.scores:
        write_csv(source.score_table(model, X, scores(), by_row), args.scores)
    if args.plot:
        from ..plot import overview  # matplotlib is slow to import

        if hasattr(model, "row_names_"):  # CA's map already names its rows
            labels = None
        elif source.label:
            names = row_names(args.label, source.part([source.label]), len(scores()))
            labels = labels if names is None else names
        figure = overview(
            model, None if args.matrix else X, color or None, labels=labels, intervals=intervals
        )
        with replacing(args.plot) as scratch:
            figure.savefig(scratch, format=picture_format, dpi=130)
    for path in filter(None, (args.tables, *outputs)):
        say(f"Wrote {path}.")
    about = {
        "method": type(model).__name__,
        "options": model.get_params(),
        "n_rows": model.n_rows_,
        "n_components": model.n_components_,
        "columns": model.columns_,
        "set_aside": source.set_aside,
        **headlines,
        "notes": args.notes,
        "summary": summary.lines,
        "tables": summary.tables,
    }
    print(as_json(about) if args.json else summary)
