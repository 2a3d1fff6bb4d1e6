"""Declare an estimator's options and results, once each.

    @estimator
    class Example(Estimator):
        rate: float = option(0.1, "How far each step goes.", above=0)
        weights_: Matrix = result()

From its options come its constructor, its checks, its docstring and its command. Its results are what
a fit keeps, and all that a model file holds. A result whose name begins with _ is for the estimator's own use.
"""

import inspect
import math
import operator
import textwrap
from collections.abc import Sequence
from dataclasses import MISSING, Field, dataclass, field, fields
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, dataclass_transform, get_args, get_origin

import numpy as np

from ..tables.cells import joined

T = TypeVar("T")
REQUIRED: Any = MISSING
ESTIMATORS: dict[str, type[Any]] = {}
LIMITS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}

# What each value of the option `missing` does.
WAYS = {
    "drop": "fits on the complete rows, and gives the others NaN scores",
    "impute": "fills in the training mean, or the most frequent answer",
    "category": "treats a missing answer as one more category, and fills numbers with their mean",
    "em": "estimates the axes from every known value, by the EM algorithm, and scores a row from its known values",
    "pairwise": "takes each pair of columns over the rows that have both, and scores a row from its known values",
    "fiml": "uses every known value, by full information maximum likelihood",
    "mask": "trains on the known values alone",
    "prorate": "scores a row from its other answers, if it has at least half of them",
}


def option(default: Any, help: str, **limits: float) -> Any:
    """An option's default and meaning, and any LIMITS on its numbers."""
    return field(default=default, metadata={"help": help, "limits": limits})


def missing_option(*further: str) -> Any:
    ways = (f'"{way}" {WAYS[way]}.' for way in ("drop", "impute", *further))
    return option("error", f"What to do about missing values. {' '.join(ways)}")


def ways_of(model: Any) -> tuple[str, ...]:
    """The values, other than "error", that a model's option `missing` takes."""
    return get_args(model.__dataclass_fields__["missing"].type)[1:]


def count_option() -> Any:
    return option(
        2,
        'How many axes: a count, a fraction of the variance such as 0.8, "parallel" to let the data decide, '
        "or None for all.",
        above=0,
    )


def scale_option() -> Any:
    return option(
        None, 'Put columns on a common scale: "standard" (mean 0, variance 1) or "minmax" (from 0 to 1).'
    )


def unknown_option() -> Any:
    return option(
        "error",
        'For an answer not seen in the fit, "ignore" uses the average answer to its question. '
        "Unlike other options, this takes effect without a new fit.",
    )


def categorical_option() -> Any:
    return option(None, "Columns of numbers that are codes for categories.")


def supplementary_option() -> Any:
    return option(None, "Columns that are related to the axes, but not used in the fit.")


def result(default: Any = MISSING, init: Literal[False] = False) -> Any:
    """Something that a fit keeps. Give a default for one that some fits lack."""
    return field(default=default, init=init)


@dataclass_transform(eq_default=False, field_specifiers=(result,))
def declared(cls: type[T]) -> type[T]:
    """Gather the declarations of a class that estimators build on."""
    return dataclass(eq=False, repr=False)(cls)


@dataclass_transform(eq_default=False, field_specifiers=(result,))
def estimator(cls: type[T]) -> type[T]:
    """Give a class a constructor that stores its options untouched, and list them in its docstring."""
    cls = declared(cls)
    lines = [
        textwrap.fill(f"{o.name}: {o.metadata['help']}", 96, subsequent_indent="    ")
        for o in options_of(cls)
    ]
    cls.__doc__ = (
        inspect.cleandoc(cls.__doc__ or "") + "\n\nOptions:\n" + textwrap.indent("\n".join(lines), "    ")
    )
    if cls.__module__.startswith("minidr."):
        ESTIMATORS[cls.__name__] = cls
    return cls


def options_of(model: Any) -> list[Field[Any]]:
    """An estimator's options, or its class's, positional ones first."""
    return _declarations(model if isinstance(model, type) else type(model))[0]


def results_of(model: Any) -> list[Field[Any]]:
    return _declarations(model if isinstance(model, type) else type(model))[1]


@cache
def _declarations(cls: Any) -> tuple[list[Field[Any]], list[Field[Any]]]:
    options = sorted((f for f in fields(cls) if f.init), key=lambda option: bool(option.kw_only))
    return options, [f for f in fields(cls) if not f.init]


def alternatives(kind: Any) -> list[Any]:
    """The parts of a union type."""
    return list(get_args(kind)) if get_origin(kind) in (Union, UnionType) else [kind]


def check_value(name: str, value: Any, kind: Any, **limits: float) -> None:
    """Raise ValueError unless an option, or a function's argument, has this type and is within these LIMITS."""
    if not _allows(kind, limits, value):
        bounds = " and ".join(f"{word.replace('_', ' ')} {limit:g}" for word, limit in limits.items())
        wanted = in_words(kind) + (f" ({bounds})" if bounds else "")
        raise ValueError(f"{name} must be {wanted}, not {value!r}.")


def _allows(kind: Any, limits: dict[str, float], value: Any) -> bool:
    origin = get_origin(kind)
    if origin in (Union, UnionType):
        return any(_allows(part, limits, value) for part in get_args(kind))
    if origin is Literal:
        return isinstance(value, str) and value in get_args(kind)
    if origin is Sequence:
        is_list = isinstance(value, list | tuple | range | np.ndarray) or hasattr(value, "to_list")
        return is_list and all(_allows(get_args(kind)[0], limits, item) for item in value)
    if kind in (int, float):
        is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        return (
            is_number
            and math.isfinite(value)
            and all(LIMITS[word](value, limit) for word, limit in limits.items())
        )
    return kind is Any or isinstance(value, (bool, np.bool_) if kind is bool else kind)


def in_words(kind: Any) -> str:
    """A type, as in "a list of whole numbers or None"."""
    return joined(_alternatives(kind), word="or")


def _alternatives(kind: Any) -> list[str]:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return [words for part in parts for words in _alternatives(part)]
    if origin is Literal:
        return list(map(repr, parts))
    if origin is Sequence:
        return [{Any: "a list", int: "a list of whole numbers", float: "a list of numbers"}[parts[0]]]
    names = {int: "a whole number", float: "a number", bool: "True or False", str: "text", NoneType: "None"}
    return [names[kind]]
