"""Each file of a class gets its own marks, whatever the other files do."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from minidr.exercises.__main__ import main, marks_of
from minidr.exercises.exercise import EXERCISES
from minidr.exercises.marking import mark

COURSE = Path(__file__).parents[2] / "demos/course"
RIGHT = "def relu_backward(X, dY):\n    return dY * (X > 0)\n"
WRONG = "def mse_gradient(output, target):\n    return output - target\n"
EMPTY = "def cronbach_alpha(X):\n    raise NotImplementedError\n"


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "My answers, in σ order."}, *cells]})


@pytest.fixture
def marks(tmp_path):
    """Mark a text in this process, which is quick."""

    def of(text, name="answers.py", encoding="utf-8", seconds=5):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return dict(mark(tmp_path / name, seconds))

    return of


def table_for(*arguments, folder):
    command = [sys.executable, "-m", "minidr.exercises", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    assert "Running the code in" in done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_right_is_1_wrong_is_0_and_not_attempted_is_nothing(marks):
    assert marks(RIGHT + WRONG + EMPTY) == {"relu_backward": "1", "mse_gradient": "0"}


@pytest.mark.parametrize(
    ("accident", "note"),
    [
        ("1 / 0", "line 1: ZeroDivisionError"),
        ("import no_such_module", "line 1: ModuleNotFoundError"),
        ("raise SystemExit", "line 1: SystemExit"),
        ("input()", "line 1: EOFError"),
        ("def broken(:\n# %%", "line 1: SyntaxError"),
        ("# %%\n\n# %%\nx\ny", "line 4: NameError: name 'x' is not defined (and 1 more)"),
        ("return 1", "line 1: SyntaxError"),
    ],
)
def test_a_statement_that_fails_costs_only_itself(marks, accident, note):
    found = marks(f"{accident}\n{RIGHT}")
    assert found["relu_backward"] == "1" and found["note"].startswith(note)


def test_so_does_one_that_hangs(marks):
    found = marks(f"while True: pass\n{RIGHT}", seconds=0.2)
    assert found["relu_backward"] == "1" and found["note"].startswith("line 1: TimeoutError")


def test_the_note_names_each_function_that_crashed_or_ran_out_of_time(marks, monkeypatch):
    monkeypatch.setattr(EXERCISES["power_iteration"], "seconds", 0.05)
    found = marks(
        "x\ndef power_iteration(C):\n    while True: C = C + 0\ndef cronbach_alpha(X):\n    return 1 / 0\n"
        + WRONG
    )
    first, *others = found.pop("note").split("; ")
    assert first.startswith("line 1: NameError") and set(found.values()) == {"0"}
    assert sorted(others) == [
        "cronbach_alpha: ZeroDivisionError: division by zero",
        "power_iteration: TimeoutError: It was still running after 0.05 seconds",
    ]


@pytest.mark.parametrize(
    ("body", "has_crashed"),
    [("assert X is None", False), ("assert np.allclose(V.T @ V, np.eye(3))", False), ("X @ X", True)],
)
def test_a_failed_assertion_is_not_a_crash(marks, body, has_crashed):
    found = marks(f"import numpy as np\ndef pca_theorems(X, variances, V):\n    {body}")
    assert found["pca_theorems"] == "0" and ("note" in found) == has_crashed


@pytest.mark.parametrize("name", ["submissions/*.ipynb", "absent.py", "empty"])
def test_a_name_with_nothing_to_mark_is_an_error_and_gets_no_row(tmp_path, monkeypatch, capsys, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.py").write_text(RIGHT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["", "a.py", name])
    with pytest.raises(SystemExit, match="2"):
        main()
    printed = capsys.readouterr()
    assert printed.out == "" and repr(name) in printed.err


def test_a_notebook_may_have_magics_and_broken_cells(marks):
    text = notebook("%matplotlib inline\n!pip list\nlen?", "def (", f"%%time\n{RIGHT}", WRONG)
    found = marks(text, "answers.ipynb")
    assert found.pop("note").startswith("cell 3, line 1: SyntaxError")
    assert found == {"relu_backward": "1", "mse_gradient": "0"}


def test_the_last_definition_counts_even_if_its_name_is_then_used_for_a_result(marks):
    assert marks(RIGHT.replace(">", "<") + RIGHT + "relu_backward = 3") == {"relu_backward": "1"}


def test_a_function_from_the_library_earns_no_mark(marks):
    assert marks("from minidr.maths.ca import standardised_residuals\nfrom minidr.maths.eigen import *") == {}


def test_a_script_may_come_from_windows_or_the_future(marks):
    text = "from __future__ import annotations\n# σ\n" + RIGHT.replace("(X,", "(X: Matrix,")
    assert marks(text.replace("\n", "\r\n"), encoding="utf-8-sig") == {"relu_backward": "1"}


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ("{", "a.ipynb", "utf-8"),
        ("[]", "a.ipynb", "utf-8"),
        ("{}", "a.ipynb", "utf-8"),
        (RIGHT, "a.py", "utf-16"),
    ],
)
def test_a_file_that_cannot_be_read_says_so(marks, text, name, encoding):
    assert marks(text, name, encoding)["note"].startswith("It could not be read.")


@pytest.mark.slow
def test_a_class_with_every_kind_of_accident(tmp_path):
    files = {
        "prints.py": f"import os\nprint('a,b\\n' * 9999)\nos.write(1, b'c,d')\nopen('litter', 'w')\n{RIGHT}",
        "dies.py": RIGHT + "def softmax_gradient(O, T):\n    import os; os._exit(0)",
        "=1+1.py": "raise ValueError('σ\\n=1+1,\"; \\ud800')\n" + WRONG,
        "Zoë, late.ipynb": notebook(RIGHT, WRONG),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    prints, dies, formula, late = rows = table_for(*files, folder=tmp_path)
    assert list(prints) == ["file", "total", *EXERCISES, "note"]
    assert [row["total"] for row in rows] == ["1", "1", "0", "1"]
    assert prints["note"] == "" and "Python stopped" in dies["note"]
    assert formula["file"] == "'=1+1.py" and formula["note"].startswith("line 1: ValueError: σ =1+1")
    assert (late["file"], late["mse_gradient"], late["adam_step"]) == ("Zoë, late.ipynb", "0", "")
    assert not (tmp_path / "litter").exists()


@pytest.mark.slow
def test_a_file_that_runs_out_of_time_keeps_the_marks_that_it_had(tmp_path):
    (tmp_path / "slow.py").write_text(RIGHT + "def train_autoencoder(Z, k):\n    while True: Z = Z + 1")
    (tmp_path / "codeop.py").write_text("raise SystemExit")  # a classmate's file, named like a module
    found = marks_of(str(tmp_path / "slow.py"), seconds=8)
    assert found["total"] == "1" and "stopped after 8 seconds" in found["note"]


@pytest.mark.slow
def test_a_lesson_can_be_handed_in_with_its_stubs_filled(tmp_path):
    answer = "return np.var(X @ v, ddof=1) / (v @ v)"
    lesson = (COURSE / "02_turn_a_line.py").read_text("utf-8").replace("raise NotImplementedError", answer)
    (tmp_path / "02_turn_a_line.py").write_text(lesson, "utf-8")
    (tmp_path / "essay.txt").touch()
    [row] = table_for(".", folder=tmp_path)
    assert (row["total"], row["variance_along"], row["note"]) == ("1", "1", "")
