"""The commands and their flags. An estimator's command is made from its declared options."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import Field
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from .. import MCA, __version__, datasets
from ..models.core.options import ESTIMATORS, REQUIRED, alternatives, options_of
from . import commands
from .outputs import flag_of

EXAMPLES = {
    "pca": "minidr pca iris -k 2 --group species --plot iris.png",
    "mca": "minidr mca tea --supplementary sex --correction greenacre",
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
CLI_HELP = {
    "scale": "Put columns on a common scale (default: standard).",
    "exclude": "Categories that should not shape the map, each as COLUMN=VALUE.",
    "model": "The model in lavaan's syntax, or a file that holds it.",
}


def command_name(estimator: type) -> str:
    """KernelPCA is kernel-pca."""
    return re.sub("(?<=[a-z])(?=[A-Z])", "-", estimator.__name__).lower()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="minidr",
        description="Dimensionality reduction for a CSV file or a bundled data set.",
        epilog="examples:\n"
        + "".join(f"  {EXAMPLES[name]}\n" for name in ("report", "pca", "mca", "efa", "transform"))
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
        command.set_defaults(
            run=run, columns=None, drop=None, group=None, supplementary=None, median_split=False
        )
        return command

    report = add("report", "One HTML page of analyses: PCA, MCA, an autoencoder and a map.", commands.report)
    _add_input(report)
    _add_selection(report)
    report.add_argument(
        "-o", "--out", default="report.html", metavar="OUT.html", help="(default: report.html)"
    )

    for estimator in sorted(ESTIMATORS.values(), key=command_name):
        command = add(command_name(estimator), str(estimator.__doc__).splitlines()[0], commands.fit)
        command.set_defaults(estimator=estimator)
        own = command.add_argument_group("the method")
        for option in options_of(estimator):
            if option.name != "supplementary":
                _add_option(own, option)
        _add_input(command)
        selection = _add_selection(command)
        selection.add_argument(
            "--supplementary", help="Columns to relate to the result without shaping it.", **NAMES
        )
        if estimator is MCA:
            selection.add_argument(
                "--median-split", action="store_true", help="Recode numbers as high or low."
            )
        outputs = command.add_argument_group("outputs")
        outputs.add_argument(
            "--scores", metavar="OUT.csv", help="Write each row's result, with its label columns."
        )
        outputs.add_argument(
            "--plot", metavar="OUT.png", help="Draw the main plots, as PNG, JPEG, PDF or SVG."
        )
        outputs.add_argument("--save", metavar="MODEL.npz", help="Save the model, for `minidr transform`.")
        outputs.add_argument(
            "--json", action="store_true", help="Print the summary as JSON, with every digit."
        )

    transform = add("transform", "Score new rows with a saved model.", commands.transform)
    transform.add_argument("saved", metavar="MODEL.npz", help="A file that --save wrote.")
    _add_input(transform)
    transform.add_argument(
        "-o", "--scores", metavar="OUT.csv", help="Write the scores here, and not to stdout."
    )
    transform.add_argument(
        "--unknown", choices=["error", "ignore"], help="For MCA: what to do with a new category."
    )
    return parser


NAMES: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}


def _add_input(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help=f"A CSV file, or one of {', '.join(datasets.names())}.")
    group: Any = command.add_argument_group("reading the file")
    group.add_argument("--encoding", default="utf-8-sig", help="Such as cp1252 or utf-16 (default: UTF-8).")
    group.add_argument("--separator", help="One character, or tab (default: found from the file).")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="A point or a comma.")
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="Whether a row names the columns."
    )
    group.add_argument("--skip-rows", type=int, metavar="N", help="The number of lines above the table.")
    group.add_argument("--text", help="Columns to read as text, even if they look like numbers.", **NAMES)
    group.add_argument("--na", help="Further values that mean missing.", **NAMES | {"metavar": "VALUE"})


def _add_selection(command: argparse.ArgumentParser) -> Any:
    group = command.add_argument_group(
        "choosing columns", "Separate names by spaces or commas; * matches any text."
    )
    group.add_argument("--columns", help="Analyse these columns, and set none of them aside.", **NAMES)
    group.add_argument("--drop", help="Leave these columns out.", **NAMES)
    group.add_argument(
        "--group", metavar="NAME", help="The column that colours the points; for lda, the classes."
    )
    return group


def _add_option(group: Any, option: Field[Any]) -> None:
    kinds = alternatives(option.type)
    words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
    if NoneType in kinds:
        words.append("none")
    item = next((get_args(kind)[0] for kind in kinds if get_origin(kind) is Sequence), None)
    about = CLI_HELP.get(option.name, option.metadata["help"])
    if option.name == "missing":
        about += " (default: chosen to suit the table, with a note)"
    elif option.name != "scale" and option.default not in (None, REQUIRED) and option.type is not bool:
        about += f" (default: {option.default})"
    settings: dict[str, Any] = {
        "dest": option.name,
        "default": argparse.SUPPRESS,
        "help": about.replace("%", "%%"),
    }
    if option.name == "exclude":
        settings |= NAMES | {"metavar": "COLUMN=VALUE"}
    elif option.type is bool:
        settings |= {"action": "store_true"}
    elif item is Any:
        settings |= NAMES
    elif item is not None:
        settings |= NAMES | {"metavar": "N", "type": lambda text: [_value(part) for part in text.split(",")]}
    elif option.type is str:
        settings |= {"required": option.default is REQUIRED}
    else:
        settings |= {"type": _value, "metavar": "N" if {int, float} & set(kinds) else "|".join(words)}
    aliases = ["--n-components"] if option.name == "n_components" else []
    group.add_argument(flag_of(option.name), *aliases, **settings)


def _value(text: str) -> Any:
    """A number, None or a word. The estimator checks it, and says what would be right."""
    for read in (int, float):
        try:
            return read(text)
        except ValueError:
            pass
    return None if text.lower() == "none" else text
