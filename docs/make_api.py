"""Rewrite the part of api.md that comes from the docstrings."""

import inspect
import re
from pathlib import Path

import minidr
from minidr import datasets, exercises, plot
from minidr.models.core.estimator import Estimator
from minidr.models.core.options import ESTIMATORS, REQUIRED, in_words, options_of

PAGE = Path(__file__).with_name("api.md")
MARK = "<!-- make_api.py writes the rest from the docstrings. -->\n"
SHARED = set(dir(Estimator))
# What the analyses call. docs/contributing.md describes them.
FOR_ANALYSES = {"learn", "rows", "place", "masses", "residuals", "ordinary", "ordinary_among", "axis_set"}


def call(name, function):
    """The signature, without types."""
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    return f"{name}{signature.replace(parameters=parameters, return_annotation=signature.empty)}"


def prose(thing):
    """A docstring up to its example, with each indented line as an item of a list."""
    text = re.split(r"\n\n(?:>>>|Options:)", inspect.getdoc(thing))[0]
    return re.sub(r"(?m)^    ", "- ", re.sub(r"(?<![`\w])([a-z]\w*_)(?![`\w])", r"`\1`", text))


def function_entry(name, function):
    return f"**`{call(name, function)}`**\n\n{prose(function)}"


def estimator_entry(cls):
    rows = [
        f"| `{o.name}` | {in_words(o.type)} | {'required' if o.default is REQUIRED else repr(o.default)} |"
        f" {o.metadata['help']} |"
        for o in options_of(cls)
    ]
    own = [
        (name, f)
        for name, f in inspect.getmembers(cls, inspect.isfunction)
        if name[0] != "_"
        and name not in FOR_ANALYSES
        and (name not in SHARED or call("", f) != call("", getattr(Estimator, name)))
    ]
    methods = "\n".join(f"- `{call(name, f)}`: {' '.join(prose(f).split())}" for name, f in own)
    table = "\n".join(["| Option | Takes | Default | Meaning |", "|---|---|---|---|", *rows])
    return "\n\n".join(filter(None, [f"### {cls.__name__}", prose(cls), table, methods]))


def page():
    functions = [(name, f) for name in minidr.__all__ if inspect.isfunction(f := getattr(minidr, name))]
    functions += [("datasets.load", datasets.load), ("datasets.names", datasets.names)]
    functions += [("exercises.check", exercises.check)]
    parts = ["## Estimators", *(estimator_entry(ESTIMATORS[name]) for name in sorted(ESTIMATORS))]
    parts += ["## Functions", *(function_entry(*pair) for pair in functions)]
    parts += [
        "## Plots",
        prose(plot),
        *(function_entry(f"plot.{name}", getattr(plot, name)) for name in plot.__all__),
    ]
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n" + "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
