"""The commands that analyse a table: what each writes, from its parsed flags."""

import argparse

import numpy as np

from .. import CA, save, write_csv
from ..tables.columns import Columns
from ..tables.files import replacing
from ..tables.names import row_names
from .fitting import fit_model
from .matrix import refuse_matrix
from .outputs import (
    as_json,
    check_folder,
    check_outputs,
    in_flags,
    plot_format,
    plots_without_windows,
    save_figure,
    say,
    score_table,
    with_labels,
    write_tables,
)
from .results import Results, names_of_rows
from .source import read_source


def fit(args: argparse.Namespace) -> None:
    """`minidr pca`, and the command of every other estimator."""
    outputs, inputs = [args.scores, args.plot, args.save], [args.file, getattr(args, "model", None)]
    check_outputs(outputs, inputs)
    check_folder(args.tables, outputs)
    if args.plot:
        plot_format(args.plot)
    notes: list[str] = []
    try:
        fitted = model, X, source, columns, _ = fit_model(args, notes)
    finally:
        for note in notes:
            say(in_flags(note))
    results = Results(fitted, args)
    summary = results.summary
    if args.tables:
        write_tables(summary.tables, args.tables, outputs, inputs)
    if args.save:
        save(model, args.save)
    if args.scores:
        scores = score_table(model, X, results.scores, results.by_row)
        write_csv(with_labels(model, scores, source.table, columns.carried, columns.label), args.scores)
    if args.plot:
        _draw(results, args)
    for path in filter(None, (args.tables, args.save, args.scores, args.plot)):
        say(f"Wrote {path}.")
    if not args.json:
        print(summary)
        return
    about = {"method": type(model).__name__, "options": model.get_params(), "n_rows": model.n_rows_}
    about |= {"n_components": model.n_components_, "columns": model.columns_, "set_aside": columns.set_aside}
    shown = {"notes": notes, "summary": summary.lines, "tables": summary.tables}
    print(as_json(about | results.headlines | shown))


def _draw(results: Results, args: argparse.Namespace) -> None:
    _, X, source, columns, _ = results.fitted
    labels = None
    if columns.label is not None and not isinstance(results.model, CA):  # whose map names its own rows
        names = {columns.label: source.table[columns.label]}
        labels = row_names(args.label, names, Columns(names).n_rows)
    if labels is None and args.diagnostics and not isinstance(results.model, CA):
        labels = np.where(
            results.by_row["unusual"], names_of_rows(source.table, columns.label), np.array(None)
        )
    rows = X if args.matrix is None else None
    plot = plots_without_windows()
    figure = plot.overview(results.model, rows, results.color, labels=labels, intervals=results.intervals)
    save_figure(figure, args.plot)


def report(args: argparse.Namespace) -> None:
    """`minidr report`."""
    from .report.writing import build_report  # it draws, and matplotlib is slow to import

    check_outputs([args.out], [args.file])
    source = read_source(args)
    refuse_matrix(source.table)
    page, notes = build_report(source, args)
    with replacing(args.out) as scratch:
        scratch.write_text(page, encoding="utf-8")
    for note in [*notes, f"Wrote {args.out}."]:
        say(note)
