"""The commands and their flags. An estimator's command is made from its declared options."""

import argparse
import re
from collections.abc import Callable

from .. import __version__, datasets
from ..models.core.options import ESTIMATORS
from . import commands, flags
from .transform import transform as transform_rows

EXAMPLES = {
    "pca": "minidr pca iris -k 2 --group species --plot iris.png",
    "mca": "minidr mca tea --supplementary sex --correction greenacre",
    "famd": "minidr famd athletes --clusters --plot map.png",
    "ca": "minidr ca counts.csv --plot map.png",
    "lda": "minidr lda iris --group species --scores scores.csv",
    "efa": "minidr efa bfi -k 5 --method ml --rotation varimax",
    "cfa": "minidr cfa bfi --model 'calm =~ N1 + N2 + N3 + N4' --plot paths.png",
    "scale-score": "minidr scale-score bfi --columns 'A*' --reverse A1 --limits 1 6",
    "imputer": "minidr imputer bfi --strategy knn --scores filled.csv",
    "feature-filter": "minidr feature-filter athletes --max-correlation 0.9",
    "transform": "minidr transform model.npz new_rows.csv --scores scores.csv",
    "report": "minidr report athletes -o report.html",
}


def command_name(estimator: type) -> str:
    """KernelPCA is kernel-pca."""
    return re.sub("(?<=[a-z])(?=[A-Z])", "-", estimator.__name__).lower()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="minidr",
        description="Dimensionality reduction for a CSV file or a bundled data set.",
        epilog="examples:\n"
        + "".join(f"  {EXAMPLES[name]}\n" for name in ("report", "pca", "mca", "famd", "efa", "transform"))
        + f"\nbundled data sets: {', '.join(datasets.names())}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"minidr {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND", title="commands")

    def add(name: str, about: str, run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        example = EXAMPLES.get(name, f"minidr {name} iris --group species --plot {name}.png")
        command = subparsers.add_parser(
            name,
            help=re.split("[:.,](?: |$)", about)[0],
            description=about,
            epilog=f"example: {example}",
            allow_abbrev=False,
        )
        command.set_defaults(run=run, **flags.UNSET)
        return command

    report = add("report", "An HTML write-up of a table: its axes, groups and unusual rows.", commands.report)
    flags.add_input(report)
    columns = flags.add_selection(report)
    flags.add_weights(columns)
    flags.add_categorical(columns)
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
    flags.add_label(transform)
    flags.add_diagnostics(transform)
    return parser
