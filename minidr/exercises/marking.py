"""Run one student's script or notebook, and check the exercises that it defines.

This is the program that `__main__.py` starts for each file. It reports each mark as soon as it has it, as a line
of JSON, so that those marks stand even if the process is then killed.
"""

import ast
import codeop
import inspect
import json
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import decode_source
from itertools import chain
from pathlib import Path
from types import ModuleType

from . import checker
from .exercise import EXERCISES, Function
from .running import run

# A line that only a notebook understands.
MAGIC = re.compile(r"(?m)^([ \t]*)(?:[%!].*|\??[\w.]+\?+|\?[\w.]+)$")


def cells_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each cell of code, after the words that say where it is. A script without `# %%` is one cell."""
    if path.suffix.lower() == ".ipynb":
        cells = json.loads(path.read_bytes())["cells"]
        for number, cell in enumerate(cells, 1):
            if cell["cell_type"] == "code":
                yield f"cell {number}, line", "".join(cell["source"])
    else:
        lines_above = 0
        for cell in re.split(r"(?m)^(?=# ?%%)", decode_source(path.read_bytes())):
            yield "line", "\n" * lines_above + cell
            lines_above += cell.count("\n")


def statements_of(cell: str) -> list[ast.stmt]:
    try:
        return ast.parse(cell).body
    except SyntaxError:
        return ast.parse(MAGIC.sub(r"\1pass", cell)).body


def load(path: Path, seconds: float) -> tuple[dict[str, Function], list[str]]:
    """The exercises that a file defines, and what went wrong in running it.

    The statements run one at a time, for `seconds` at most, so one that fails or hangs costs only itself.
    """
    module = sys.modules["submission"] = ModuleType("submission")
    names, compiled = vars(module), codeop.Compile()  # which remembers any `from __future__ import`
    names["__file__"] = str(path)
    functions: dict[str, Function] = {}
    problems = []
    for where, cell in cells_of(path):
        try:
            statements = statements_of(cell)
        except SyntaxError as error:
            problems.append(f"{where} {error.lineno or '?'}: SyntaxError: {error.msg}")
            continue
        for statement in statements:
            code = ast.Module([statement], type_ignores=[])
            [outcome] = run(
                lambda code: exec(compiled(code, str(path), "exec"), names), [[code]], names, seconds
            )
            if outcome.error and not isinstance(outcome.error, NotImplementedError):
                problems.append(f"{where} {statement.lineno}: {describe(outcome.error)}")
            functions |= {name: names[name] for name in EXERCISES if is_own(names.get(name), name)}
    return functions, problems


def is_own(function: object, name: str) -> bool:
    """Whether it was written in the student's file. A lesson may import the library's function of that name."""
    is_named = inspect.isfunction(function) and function.__name__ == name
    return is_named and function.__module__ == "submission"


def describe(error: BaseException) -> str:
    """Its first sentence, on one line."""
    return " ".join(f"{type(error).__name__}: {error}"[:100].split()).partition(". ")[0]


def mark(path: Path, seconds: float) -> Iterator[tuple[str, str]]:
    """Pairs of an exercise and "1" or "0", and of "note" and a text. An empty function gets no mark."""
    try:
        functions, problems = load(path, seconds)
    except (OSError, ValueError, SyntaxError, LookupError, TypeError) as error:
        yield "note", f"It could not be read. {describe(error)}"
        return
    notes = []
    if problems:
        notes.append(problems[0] + (f" (and {len(problems) - 1} more)" if problems[1:] else ""))
        yield "note", notes[0]
    for name in EXERCISES:
        if name not in functions:
            continue
        passed, _, crash = checker.verdict(functions[name])
        if passed is not None:
            yield name, str(int(passed))
        if crash:
            notes.append(f"{name}: {describe(crash)}")
            yield "note", "; ".join(notes)  # it replaces the note before


if __name__ == "__main__":
    file, report, limit = sys.argv[1:]
    sys.argv = [""]  # as in a notebook, so that a lesson's `begin` does not take over
    sys.path.append(str(Path(file).parent))  # last, so that a classmate's random.py hides nothing
    # A lesson's own checks would only be repeated, and nobody would see its figures.
    vars(import_module("minidr.exercises")).update(check=lambda function: True)
    vars(import_module("minidr.lesson")).update(dict.fromkeys(["show", "animate"], lambda *_, **__: None))
    with open(report, "w", encoding="utf-8") as lines:
        for pair in chain(mark(Path(file), float(limit)), [("finished", "yes")]):
            print(json.dumps(pair), file=lines, flush=True)
