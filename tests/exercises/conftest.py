"""Write a student's function in a line, and see what the checker says of it."""

import linecache
import textwrap

import numpy as np
import pytest

from minidr.exercises import check
from minidr.exercises.exercise import EXERCISES


@pytest.fixture
def verdict(capsys, monkeypatch):
    """Whether a function with this name and body passes, and what was printed, as one line."""

    def check_body(name, body, **names):
        arguments = ", ".join(EXERCISES[name].argument_names).removesuffix(", new_rows")
        names["np"] = np
        source = f"def {name}({arguments}):\n{textwrap.indent(body, '    ')}"
        # A notebook keeps the source of its cells in the same way.
        monkeypatch.setitem(linecache.cache, "cell", (len(source), None, source.splitlines(True), "cell"))
        exec(compile(source, "cell", "exec"), names)
        passed = check(names[name])
        printed = capsys.readouterr()
        lines = printed.out.splitlines()
        assert passed in (True, False) and printed.err == "" and printed.out.isascii()
        assert 1 <= len(lines) <= 12 and max(map(len, lines)) <= 100
        return bool(passed), " ".join(printed.out.split())

    return check_body
