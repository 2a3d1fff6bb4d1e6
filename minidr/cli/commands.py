"""The commands that fit an estimator: check the paths, fit the model, and write what the flags ask for."""

from argparse import Namespace

from .. import save, write_csv
from .outputs import as_json, check_outputs, plot_format, say, write_tables
from .results import Results


def fit(args: Namespace) -> None:
    """Run `minidr pca`, or the command of any other estimator."""
    outputs, inputs = [args.scores, args.plot, args.save], [args.file, vars(args).get("model")]
    check_outputs(outputs, inputs, args.tables)
    if args.plot:
        plot_format(args.plot)
    results = Results(args)
    model, source, summary = results.model, results.source, results.summary
    if args.tables:
        write_tables(summary.tables, args.tables, outputs, inputs)
    if args.save:
        save(model, args.save)
    if args.scores:
        write_csv(source.score_table(model, results.X, results.scores, results.by_row), args.scores)
    if args.plot:
        results.draw(args.plot)
    for path in filter(None, (args.tables, *outputs)):
        say(f"Wrote {path}.")
    about = {
        "method": type(model).__name__,
        "options": model.get_params(),
        "n_rows": model.n_rows_,
        "n_components": model.n_components_,
        "columns": model.columns_,
        "set_aside": source.set_aside,
        **results.headlines,
        "notes": args.notes,
        "summary": summary.lines,
        "tables": summary.tables,
    }
    print(as_json(about) if args.json else summary)
