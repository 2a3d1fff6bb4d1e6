"""The commands and their flags. An estimator's command is made from its declared options."""

import argparse
import re
from collections.abc import Callable

from .. import __version__, datasets
from ..models.core.options import ESTIMATORS
from . import commands, flags, reporting
from .methods import command_for
from .transform import transform as transform_rows


def command_name(estimator: type) -> str:
    """KernelPCA is kernel-pca."""
    return re.sub("(?<=[a-z])(?=[A-Z])", "-", estimator.__name__).lower()


EXAMPLES = {"report": "athletes -o report.html", "transform": "model.npz new_rows.csv --scores scores.csv"}
EXAMPLES |= {command_name(estimator): command_for(estimator).example for estimator in ESTIMATORS.values()}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="minidr",
        description="Dimensionality reduction for a CSV file or a bundled data set.",
        epilog="examples:\n"
        + "".join(
            f"  minidr {name} {EXAMPLES[name]}\n"
            for name in ("report", "pca", "mca", "famd", "efa", "transform")
        )
        + f"\nbundled data sets: {', '.join(datasets.names())}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"minidr {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND", title="commands")

    def add(name: str, about: str, run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        command = subparsers.add_parser(
            name,
            help=re.split("[:.,](?: |$)", about)[0],
            description=about,
            epilog=f"example: minidr {name} {EXAMPLES[name]}",
            allow_abbrev=False,
        )
        command.set_defaults(run=run, notes=[], **dict.fromkeys(flags.FLAGS))
        return command

    report = add(
        "report", "An HTML write-up of a table: its axes, groups and unusual rows.", reporting.report
    )
    flags.add_input(report)
    flags.add_flags(report, "choosing columns", f"{flags.CHOOSING} log weights categorical")
    about = "What to do about missing values (default: chosen to suit the table, with a note)."
    report.add_argument("--missing", choices=["drop", "impute", "pairwise", "category"], help=about)
    report.add_argument(
        "-o", "--out", default="report.html", metavar="OUT.html", help="(default: report.html)"
    )

    for estimator in sorted(ESTIMATORS.values(), key=command_name):
        command = add(command_name(estimator), str(estimator.__doc__).splitlines()[0], commands.fit)
        command.set_defaults(estimator=estimator)
        flags.add_method(command, estimator)

    transform = add("transform", "Score new rows with a saved model.", transform_rows)
    transform.add_argument("saved", metavar="MODEL.npz", help="A file that --save wrote.")
    flags.add_input(transform)
    transform.add_argument(
        "-o", "--scores", metavar="OUT.csv", help="Write the scores here, and not to stdout."
    )
    transform.add_argument(
        "--unknown", choices=["error", "ignore"], help="For MCA and FAMD: what to do with a new category."
    )
    flags.add_flags(transform, "further choices and questions", "label diagnostics")
    return parser
