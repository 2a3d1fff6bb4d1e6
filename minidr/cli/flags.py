"""Groups of flags. Those of a method are made from its declared options, and from what it accepts."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import Field
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from .. import datasets
from ..models.core.options import REQUIRED, alternatives, options_of
from .methods import command_for
from .outputs import flag_of

CLI_HELP = {
    "scale": "Put columns on a common scale (default: standard).",
    "exclude": "Categories that should not shape the map, each as COLUMN=VALUE.",
    "model": "The model in lavaan's syntax, or a file that holds it.",
}
NAMES: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}
COUNT: dict[str, Any] = {"nargs": "?", "metavar": "N"}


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


def _at_least(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"N must be a whole number from {least} up, not {text!r}")
        return int(text)

    return read


# The flags that only some commands have. A command that lacks one behaves as if it had not been given.
FLAGS: dict[str, dict[str, Any]] = {
    "columns": NAMES
    | {
        "help": (
            "Analyse these columns, and set none of them aside. Separate names by spaces or commas; *"
            " matches any text."
        )
    },
    "drop": NAMES | {"help": "Leave these columns out."},
    "group": {"metavar": "NAME", "help": "The column that colours the points; for lda, the classes."},
    "label": {"metavar": "NAME", "help": "The column that names the rows."},
    "supplementary": NAMES | {"help": "Columns to relate to the result without shaping it."},
    "weights": {"metavar": "NAME", "help": "The column that says how much each row counts."},
    "categorical": NAMES | {"help": "Columns of numbers that are codes for categories."},
    "log": NAMES | {"help": "Analyse the natural logarithms of these columns, whose values must be above 0."},
    "median_split": {"action": "store_true", "help": "Recode numbers as high or low."},
    "matrix": {
        "type": int,
        "metavar": "N",
        "help": "FILE is the covariance or correlation matrix of N rows, whole or one triangle.",
    },
    "diagnostics": {
        "action": "store_true",
        "help": "Find unusual rows, and add cos2, contributions, T2, residual and unusual to the scores.",
    },
    "bootstrap": COUNT
    | {
        "const": 200,
        "type": _at_least(2),
        "help": "Give 95%% intervals, and each axis's stability, from N resamples (default: 200).",
    },
    "clusters": COUNT
    | {
        "const": True,
        "type": _at_least(1),
        "help": "Cut the rows into N groups by k-means (default: as many as there are, which may be 1).",
    },
    "scores": {"metavar": "OUT.csv", "help": "Write each row's result, with its label columns."},
    "plot": {"metavar": "OUT.png", "help": "Draw the main plots, as PNG, JPEG, PDF or SVG."},
    "tables": {"metavar": "DIR", "help": "Write each table of the summary there, as a CSV file."},
    "save": {"metavar": "MODEL.npz", "help": "Save the model, for `minidr transform`."},
    "json": {"action": "store_true", "help": "Print the summary as JSON, with every digit."},
}
CHOOSING = "columns drop group label supplementary"


def add_flags(command: argparse.ArgumentParser, title: str, names: str) -> None:
    group = command.add_argument_group(title)
    for name in names.split():
        group.add_argument(flag_of(name), **FLAGS[name])


def add_method(command: argparse.ArgumentParser, estimator: type) -> None:
    """Every flag of an estimator's command."""
    own = command.add_argument_group("the method")
    for option in options_of(estimator):
        if option.name not in FLAGS:
            _add_option(own, option)
    add_input(command)
    add_flags(command, "choosing columns", CHOOSING + " log" * command_for(estimator).takes_numbers)
    add_flags(command, "further choices and questions", command_for(estimator).flags)
    add_flags(command, "outputs", "scores plot tables save json")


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
