"""Whatever it is given, the checker answers in a few plain lines and leaves the session as it was."""

import itertools
import re
import subprocess
import sys
import time

import numpy as np
import pytest

from minidr.exercises import check
from minidr.exercises.exercise import EXERCISES

QUICK = ["power_iteration", "indicator_matrix", "dense_backward", "train_autoencoder"]  # one of each kind


@pytest.mark.parametrize("body", ["pass", "...", "'''To do.'''", "return ...", "raise NotImplementedError"])
def test_a_stub_is_told_so_kindly(verdict, body):
    passed, said = verdict("pca_by_svd", body)
    assert not passed and "not written yet" in said and "Given" not in said


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in EXERCISES]
)
@pytest.mark.parametrize(
    "part",
    [
        "None",
        "np.nan",
        "'1'",
        "[]",
        "[[1], [2, 3]]",
        "{}",
        "1j",
        "10**400",
        "np.ones((300, 300))",
        "np.ones((6, 8)) / 7",
    ],
)
def test_nonsense_never_passes(verdict, name, part):
    parts = ", ".join([part] * len(getattr(EXERCISES[name], "part_names", "1")))
    assert not verdict(name, f"return {parts}")[0]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("Z = X - 1", "returned None"),
        ("return X", "one thing, and should return 2: variances, axes"),
        ("return X, X, X", "3 things"),
        ("return [1j], X", "complex"),
        ("return [np.nan], X", "NaN"),
        ("return 1 / 0", "ZeroDivisionError: division by zero at line 2"),
        ("raise ValueError('σ\\n' * 9999)", "ValueError: \\u03c3"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("import sys; sys.exit(1)", "SystemExit"),
        ("exit()", "SystemExit"),
        ("input()", "EOFError"),
        ("return pca_by_svd(X, k)", "RecursionError"),
    ],
)
def test_an_accident_is_described(verdict, body, words):
    passed, said = verdict("pca_by_svd", body)
    assert not passed and words in said and "Given X = [[" in said


@pytest.mark.parametrize(
    "body",
    [
        "return np.var(Z @ v, ddof=1) / (v @ v)",
        "Y = (X - X.mean(0)) @ v; return Y @ Y / (v @ v) / (n - 1)",
        "return np.var([Z[i] @ v for i in range(len(X))], ddof=1)",
        "return np.var(X @ Z)",
    ],
)
def test_a_variable_left_over_from_the_lesson_is_named(verdict, body):
    passed, said = verdict("variance_along", body, Z=np.ones((5, 2)), n=5)
    assert not passed and re.search("It reads [Zn] from outside", said)


def test_an_argument_an_attribute_or_a_constant_is_not_taken_for_a_leftover(verdict):
    lesson = {"X": np.ones(2), "T": np.ones(2), "TWO": 2}
    assert verdict("variance_along", "return v @ np.cov(X.T) @ v / (v**TWO).sum()", **lesson)[0]
    passed, said = verdict("variance_along", "return X.T.sum()", **lesson)
    assert not passed and "outside" not in said


def test_a_notebook_shows_no_true_or_false_but_can_still_count_them():
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    formatter.ipython_display_formatter.enabled = True

    def relu_backward(X, dY):
        return dY * (X > 0)

    verdicts = [check(relu_backward), check(len)]
    assert verdicts == [True, False] and sum(verdicts) == 1
    assert [formatter.format(verdict)[0] for verdict in verdicts] == [{}, {}]
    assert formatter.format(False)[0] == {"text/plain": "False"}


def test_a_notebook_is_not_shut_down(verdict):
    shutdowns = []
    _, said = verdict("pca_by_svd", "exit()", exit=lambda: shutdowns.append(1))
    assert "SystemExit" in said and shutdowns == []


def test_prints_warnings_and_changed_arguments_do_no_harm(verdict):
    body = "print('λ\\n' * 9999); np.log(-X); dX = dY * (X > 0); X[:] = dY[:] = 0; return dX"
    assert verdict("relu_backward", body) == (True, "relu_backward: right, on all 3 inputs.")


@pytest.mark.parametrize(
    "loop", ["pass", "print(next(turns))", "\n try: print(C @ C, next(turns))\n except: pass"]
)
def test_an_endless_loop_is_stopped(verdict, monkeypatch, loop):
    monkeypatch.setattr(EXERCISES["power_iteration"], "seconds", 0.02)
    turns = itertools.count()
    passed, said = verdict("power_iteration", f"while True: {loop}", turns=turns)
    assert not passed and "still running" in said
    before = next(turns)
    time.sleep(0.02)
    assert next(turns) == before + 1


@pytest.mark.parametrize("thing", [lambda X: X, len, int, None, 3.0, "variance_along", [1], pytest])
def test_what_is_not_an_exercise_is_shown_one_that_is(thing, capsys):
    assert not check(thing)
    assert "variance_along" in capsys.readouterr().out


def test_the_checker_loads_on_first_use_and_needs_no_test_library():
    code = (
        "import sys, minidr; assert 'minidr.exercises' not in sys.modules; "
        "assert minidr.exercises.check(len) is False;"
        "assert not {'pytest', 'hypothesis', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
