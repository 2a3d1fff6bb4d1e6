"""Groups of flags. Those of a method are made from its declared options, and from what it accepts."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import Field
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from .. import MCA, datasets
from ..models.core.options import REQUIRED, alternatives, options_of
from .abilities import FitsMatrix, PairsAxes, PlacesRows, can_be_clustered, takes_weights
from .outputs import flag_of

CLI_HELP = {
    "scale": "Put columns on a common scale (default: standard).",
    "exclude": "Categories that should not shape the map, each as COLUMN=VALUE.",
    "model": "The model in lavaan's syntax, or a file that holds it.",
}
# A command that lacks one of these flags behaves as if it had not been given.
UNSET = dict.fromkeys(["columns", "drop", "group", "label", "weights", "supplementary", "categorical"])
UNSET |= dict.fromkeys(["matrix", "median_split", "diagnostics", "bootstrap", "clusters"])
NAMES: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}


def add_input(command: argparse.ArgumentParser) -> None:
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


def add_selection(command: argparse.ArgumentParser) -> Any:
    group = command.add_argument_group(
        "choosing columns", "Separate names by spaces or commas; * matches any text."
    )
    group.add_argument("--columns", help="Analyse these columns, and set none of them aside.", **NAMES)
    group.add_argument("--drop", help="Leave these columns out.", **NAMES)
    group.add_argument(
        "--group", metavar="NAME", help="The column that colours the points; for lda, the classes."
    )
    add_label(group)
    return group


def add_label(group: Any) -> None:
    group.add_argument("--label", metavar="NAME", help="The column that names the rows.")


def add_weights(group: Any) -> None:
    group.add_argument("--weights", metavar="NAME", help="The column that says how much each row counts.")


def add_categorical(group: Any) -> None:
    group.add_argument("--categorical", help="Columns of numbers that are codes for categories.", **NAMES)


def add_diagnostics(group: Any) -> None:
    about = "Find unusual rows, and add cos2, contributions, T2, residual and unusual to the scores."
    group.add_argument("--diagnostics", action="store_true", help=about)


def add_method(command: argparse.ArgumentParser, estimator: type) -> None:
    """Every flag of an estimator's command."""
    own = command.add_argument_group("the method")
    options = {option.name: option for option in options_of(estimator)}
    for name, option in options.items():
        if name not in UNSET:
            _add_option(own, option)
    add_input(command)
    if issubclass(estimator, FitsMatrix):
        about = "FILE is the covariance or correlation matrix of N rows, whole or one triangle."
        command.add_argument("--matrix", type=int, metavar="N", help=about)

    selection = add_selection(command)
    selection.add_argument(
        "--supplementary", help="Columns to relate to the result without shaping it.", **NAMES
    )
    if takes_weights(estimator):
        add_weights(selection)
    if "categorical" in options:
        add_categorical(selection)
    if estimator is MCA:
        selection.add_argument("--median-split", action="store_true", help="Recode numbers as high or low.")
    _add_questions(command.add_argument_group("further questions"), estimator)
    _add_outputs(command.add_argument_group("outputs"))


def _add_questions(group: Any, estimator: type) -> None:
    if issubclass(estimator, PlacesRows):
        add_diagnostics(group)
    if issubclass(estimator, PairsAxes):
        about = "Give 95%% intervals, and each axis's stability, from N resamples (default: 200)."
        group.add_argument("--bootstrap", nargs="?", const=200, type=_at_least(2), metavar="N", help=about)
    if can_be_clustered(estimator):
        about = "Cut the rows into N groups by k-means (default: as many as there are, which may be 1)."
        group.add_argument("--clusters", nargs="?", const=True, type=_at_least(1), metavar="N", help=about)


def _add_outputs(group: Any) -> None:
    group.add_argument("--scores", metavar="OUT.csv", help="Write each row's result, with its label columns.")
    group.add_argument("--plot", metavar="OUT.png", help="Draw the main plots, as PNG, JPEG, PDF or SVG.")
    group.add_argument(
        "--tables", metavar="DIR", help="Write each table of the summary there, as a CSV file."
    )
    group.add_argument("--save", metavar="MODEL.npz", help="Save the model, for `minidr transform`.")
    group.add_argument("--json", action="store_true", help="Print the summary as JSON, with every digit.")


def _at_least(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"N must be a whole number from {least} up, not {text!r}")
        return int(text)

    return read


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
