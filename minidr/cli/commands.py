"""The commands that analyse a table: what each writes, from its parsed flags."""

import argparse

import numpy as np

from ..models.core.storage import save
from ..tables.csv.writer import write_csv
from ..tables.names import row_names
from .fitting import fit_model
from .outputs import (
    as_json,
    check_folder,
    check_outputs,
    plot_format,
    plots_without_windows,
    save_figure,
    say,
    score_table,
    with_labels,
    write_tables,
)
from .results import Results


def fit(args: argparse.Namespace) -> None:
    """`minidr pca`, and the command of every other estimator."""
    outputs, inputs = [args.scores, args.plot, args.save], [args.file, getattr(args, "model", None)]
    check_outputs(outputs, inputs)
    check_folder(args.tables, outputs)
    if args.plot:
        plot_format(args.plot)
    fitted = model, X, columns, _ = fit_model(args)
    results = Results(fitted, args)
    summary = results.summary
    if args.tables:
        write_tables(summary.tables, args.tables, outputs, inputs)
    if args.save:
        save(model, args.save)
    if args.scores:
        scores = score_table(model, X, results.scores, results.by_row)
        write_csv(
            with_labels(model, scores, columns.source.table, columns.carried, columns.label), args.scores
        )
    if args.plot:
        _draw(results, args)
    for path in filter(None, (args.tables, args.save, args.scores, args.plot)):
        say(f"Wrote {path}.")
    if not args.json:
        print(summary)
        return
    about = {"method": type(model).__name__, "options": model.get_params(), "n_rows": model.n_rows_}
    about |= {"n_components": model.n_components_, "columns": model.columns_, "set_aside": columns.set_aside}
    shown = {"notes": args.notes, "summary": summary.lines, "tables": summary.tables}
    print(as_json(about | results.headlines | shown))


def _draw(results: Results, args: argparse.Namespace) -> None:
    model, X, columns, _ = results.fitted
    labels = None
    if not hasattr(model, "row_names_"):  # CA's map names its own rows
        if columns.label is not None:
            labels = row_names(args.label, columns.part([columns.label]), len(results.scores))
        if labels is None and args.diagnostics:
            labels = np.where(results.by_row["unusual"], columns.row_names(), np.array(None))
    rows = X if args.matrix is None else None
    plot = plots_without_windows()
    figure = plot.overview(results.model, rows, results.color, labels=labels, intervals=results.intervals)
    save_figure(figure, args.plot)
