"""Rewrite the part of api.md that comes from the docstrings."""

import inspect
import re
from collections import defaultdict
from pathlib import Path

import minidr
from minidr import datasets, exercises, plot
from minidr.base.estimator import Estimator
from minidr.base.options import ESTIMATORS, REQUIRED, WAYS, in_words, options_of

PAGE = Path(__file__).with_name("api.md")
MARK = "<!-- make_api.py writes the rest from the docstrings. -->\n"
SHARED = set(dir(Estimator))
FIRST = ["PCA", "MCA", "Autoencoder"]
EVERYWHERE = {"transform", "summary"}  # the conventions describe these


def call(name, function):
    """The signature, without types."""
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    return f"{name}{signature.replace(parameters=parameters, return_annotation=signature.empty)}"


def prose(thing):
    """A docstring up to its example. An indented line is an item of a list, and a deeper one continues it."""
    text = re.split(r"\n\n(?:>>>|Options:)", inspect.getdoc(thing))[0]
    text = re.sub(r"\n {8}", " ", re.sub(r"(?<![`\w])([a-z]\w*_)(?![`\w])", r"`\1`", text))
    return re.sub(r"(?m)^    ", "- ", text)


def function_entry(name, function):
    return f"**`{call(name, function)}`**\n\n{prose(function)}"


def own_methods(cls):
    return [
        (name, f)
        for name, f in inspect.getmembers(cls, inspect.isfunction)
        if name[0] != "_"
        and name not in EVERYWHERE
        and name not in SHARED
        and call(name, f) != "fit(X, y=None)"
    ]


def estimator_entry(cls, first_said):
    """`first_said` holds each text so far, with its estimator, so that a repeat can be a link."""
    rows, methods, repeats = [], [], defaultdict(list)

    def add(lines, name, line):
        first = first_said.setdefault(line, cls.__name__)
        if first == cls.__name__:
            lines.append(line)
        else:
            repeats[first].append(f"`{name}`")

    for option in options_of(cls):
        default = "required" if option.default is REQUIRED else repr(option.default)
        meaning = (
            "[Missing values](#missing-values)." if option.name == "missing" else option.metadata["help"]
        )
        add(rows, option.name, f"| `{option.name}` | {in_words(option.type)} | {default} | {meaning} |")
    for name, f in own_methods(cls):
        add(methods, call(name, f), f"- `{call(name, f)}`: {' '.join(prose(f).split())}")
    for first, names in repeats.items():
        methods.append(f"- As in [{first}](#{first.lower()}): {', '.join(names)}.")
    table = ["| Option | Takes | Default | Meaning |", "|---|---|---|---|", *rows] if rows else []
    return "\n\n".join(
        filter(None, [f"### {cls.__name__}", prose(cls), "\n".join(table), "\n".join(methods)])
    )


def page():
    functions = [(name, f) for name in minidr.__all__ if inspect.isfunction(f := getattr(minidr, name))]
    functions += [("datasets.load", datasets.load), ("datasets.names", datasets.names)]
    functions += [("exercises.check", exercises.check)]
    ways, first_said = "\n".join(f'- `"{way}"` {meaning}.' for way, meaning in WAYS.items()), {}
    parts = [
        "## Missing values",
        "By default, a missing value is an error. The option `missing` has these choices:",
        ways,
    ]
    parts += [
        "## Estimators",
        *(
            estimator_entry(ESTIMATORS[name], first_said)
            for name in FIRST + sorted(ESTIMATORS.keys() - FIRST)
        ),
    ]
    parts += ["## Functions", *(function_entry(*pair) for pair in functions)]
    parts += [
        "## Plots",
        prose(plot),
        *(function_entry(f"plot.{name}", getattr(plot, name)) for name in plot.__all__),
    ]
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n" + "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
