"""The commands and their flags. An estimator's command is built from its declared options."""

import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable

from .. import __version__, datasets
from ..base.options import ESTIMATORS
from . import commands, flags, reporting, transform
from .methods import command_for


def command_name(estimator: type) -> str:
    """The class KernelPCA has the command kernel-pca."""
    return re.sub("(?<=[a-z])(?=[A-Z])", "-", estimator.__name__).lower()


EXAMPLES = {"report": "athletes -o report.html", "transform": "model.npz new_rows.csv --scores scores.csv"}
EXAMPLES |= {command_name(estimator): command_for(estimator).example for estimator in ESTIMATORS.values()}


def build_parser() -> ArgumentParser:
    shown = "report", "pca", "mca", "famd", "efa", "transform"
    examples = "".join(f"  minidr {name} {EXAMPLES[name]}\n" for name in shown)
    parser = ArgumentParser(
        prog="minidr",
        description="Dimensionality reduction for a CSV file or a bundled data set.",
        epilog=f"examples:\n{examples}\nbundled data sets: {', '.join(datasets.names())}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"minidr {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND", title="commands")

    def add(name: str, about: str, run: Callable[[Namespace], None]) -> ArgumentParser:
        command = subparsers.add_parser(
            name,
            help=re.split("[:.,](?: |$)", about)[0],
            description=about,
            epilog=f"example: minidr {name} {EXAMPLES[name]}",
            allow_abbrev=False,
        )
        not_given = {flag: settings.get("default") for flag, settings in flags.FLAGS.items()}
        command.set_defaults(run=run, notes=[], **not_given)
        return command

    report = add(
        "report", "Write an HTML report on a table: its axes, groups and outliers.", reporting.report
    )
    flags.add_input(report)
    flags.add_flags(report, "choosing columns", f"{flags.CHOOSING} log weights categorical")
    about = "What to do about missing values (default: chosen to suit the table, with a note)."
    report.add_argument("--missing", choices=["drop", "impute", "em", "category"], help=about)
    report.add_argument(
        "-o",
        "--out",
        default="report.html",
        metavar="OUT.html",
        help="Write the report here (default: report.html).",
    )

    for estimator in sorted(ESTIMATORS.values(), key=command_name):
        command = add(command_name(estimator), str(estimator.__doc__).splitlines()[0], commands.fit)
        command.set_defaults(estimator=estimator)
        flags.add_method(command, estimator)

    scoring = add("transform", "Score new rows with a saved model.", transform.transform)
    scoring.add_argument("saved", metavar="MODEL.npz", help="A file that --save wrote.")
    flags.add_input(scoring)
    scoring.add_argument(
        "-o", "--scores", metavar="OUT.csv", help="Write the scores to this file instead of stdout."
    )
    scoring.add_argument(
        "--unknown",
        choices=["error", "ignore"],
        help="What to do with a category that the model has not seen.",
    )
    flags.add_flags(scoring, "further choices and questions", "label diagnostics")
    return parser
