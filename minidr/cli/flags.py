"""Every flag. Those that belong to one estimator are built from its declared options."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import Field
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from .. import datasets
from ..base.options import REQUIRED, alternatives, options_of
from .methods import command_for
from .outputs import flag_of

Settings = dict[str, Any]  # the arguments of `add_argument`


def _one(metavar: str, about: str, **more: Any) -> Settings:
    """A flag that takes one value."""
    return {"metavar": metavar, "help": about, **more}


def _several(about: str, **more: Any) -> Settings:
    """A flag that takes one or more values, which by default are the names of columns."""
    return _one("NAME", about, nargs="+", action="extend", default=[]) | more


def _switch(about: str) -> Settings:
    return {"action": "store_true", "help": about}


def _count(about: str, least: int, usual: int) -> Settings:
    """A flag that may be followed by a number."""

    def read(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"N must be a whole number of at least {least}, not {text!r}")
        return int(text)

    return _one("N", about, nargs="?", type=read, const=usual)


# A command that does not have one of these flags behaves as if it had not been given.
FLAGS = {
    "encoding": _one("ENCODING", "Such as cp1252 or utf-16 (default: UTF-8).", default="utf-8-sig"),
    "separator": _one(
        "SEPARATOR",
        "The character between cells, or tab (default: detected).",
        type=lambda text: "\t" if text in ("tab", r"\t") else text,
    ),
    "decimal": _one("MARK", "The decimal mark: a point or a comma (default: detected).", choices=[".", ","]),
    "header": {"action": BooleanOptionalAction, "help": "Whether the first row names the columns."},
    "skip_rows": _one("N", "The number of lines above the table.", type=int),
    "text": _several("Read these columns as text, even if they look like numbers."),
    "na": _several("Treat these values as missing.", metavar="VALUE", default=None),
    "columns": _several(
        "Analyse exactly these columns. Separate the names with spaces or commas. A * matches any text."
    ),
    "drop": _several("Leave these columns out."),
    "group": _one("NAME", "The column that colours the points. For lda, it holds the classes."),
    "label": _one("NAME", "The column that names the rows."),
    "supplementary": _several("Relate these columns to the result, but do not use them in the fit."),
    "weights": _one("NAME", "The column that holds each row's weight."),
    "categorical": _several("Treat the numbers in these columns as codes for categories."),
    "log": _several("Analyse the natural logarithms of these columns, whose values must be above 0."),
    "median_split": _switch("Recode numbers as high or low, by comparing them with their median."),
    "matrix": _one(
        "N", "FILE is the covariance or correlation matrix of N rows, or one triangle of it.", type=int
    ),
    "diagnostics": _switch(
        "Find outliers, and add cos2, contributions, T2, residual and unusual to the scores."
    ),
    "bootstrap": _count(
        "Give 95%% intervals and each axis's stability, from N resamples (default: 200).", 2, 200
    ),
    "clusters": _count(
        "Divide the rows into N groups by k-means (default: as many as are found, possibly 1).", 1, True
    ),
    "scores": _one("OUT.csv", "Write each row's scores, together with the columns that label it."),
    "plot": _one("OUT.png", "Draw the main plots, as PNG, JPEG, PDF or SVG."),
    "tables": _one("DIR", "Write each table of the summary to this folder, as a CSV file."),
    "save": _one("MODEL.npz", "Save the model, for use with `minidr transform`."),
    "json": _switch("Print the summary as JSON, with every digit."),
}
CHOOSING = "columns drop group label supplementary"

# These options are explained differently on the command line than in Python.
OWN_HELP = {
    "scale": "Put the columns on a common scale (default: standard).",
    "exclude": "Leave these categories out of the fit. Write each as COLUMN=VALUE.",
    "model": "The model in lavaan's syntax, or a file that holds it.",
}


def add_flags(command: ArgumentParser, title: str, names: str) -> None:
    group = command.add_argument_group(title)
    for name in names.split():
        group.add_argument(flag_of(name), **FLAGS[name])


def add_input(command: ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help=f"A CSV file, or one of {', '.join(datasets.names())}.")
    add_flags(command, "reading the file", "encoding separator decimal header skip_rows text na")


def add_method(command: ArgumentParser, estimator: type) -> None:
    """Add all the flags of an estimator's command."""
    group, about = command.add_argument_group("the method"), command_for(estimator)
    for option in options_of(estimator):
        if option.name not in FLAGS:
            aliases = ["--n-components"] if option.name == "n_components" else []
            settings: Settings = _settings(option) | {"dest": option.name, "default": SUPPRESS}
            group.add_argument(flag_of(option.name), *aliases, **settings)
    add_input(command)
    add_flags(command, "choosing columns", CHOOSING + " log" * about.takes_numbers)
    add_flags(command, "further choices and questions", about.flags)
    add_flags(command, "outputs", "scores plot tables save json")


def _settings(option: Field[Any]) -> Settings:
    """How to read an option from the command line, according to its declared type."""
    about = OWN_HELP.get(option.name, option.metadata["help"]).replace("%", "%%")
    if option.type is bool:
        return _switch(about)
    if option.name == "missing":
        about += " (default: chosen to suit the table, with a note)"
    elif option.name != "scale" and option.default not in (None, REQUIRED):
        about += f" (default: {option.default})"
    if option.type is str:
        return {"help": about, "required": option.default is REQUIRED}
    if option.name == "exclude":
        return _several(about, metavar="COLUMN=VALUE")
    kinds = alternatives(option.type)
    if Sequence[Any] in kinds:
        return _several(about)
    if Sequence[int] in kinds or Sequence[float] in kinds:
        return _several(about, metavar="N", type=lambda text: list(map(_value, text.split(","))))
    words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
    if NoneType in kinds:
        words.append("none")
    return _one("N" if int in kinds or float in kinds else "|".join(words), about, type=_value)


def _value(text: str) -> Any:
    """A number, None or a word. The estimator checks the value, and its error says what is allowed."""
    for read in (int, float):
        with suppress(ValueError):
            return read(text)
    return None if text.lower() == "none" else text
