"""Find the exercise, run the function on its cases, and say how it went in a dozen lines of ASCII."""

import dis
import inspect
import textwrap
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from . import categories, networks, pca
from .exercise import Case, Exercise, Parts
from .judging import Unreadable, close, general_hint, is_out_of_order, nearest_answer, read, usual_mistakes
from .running import SECONDS_FOR_ALL_CALLS, Outcome, run

EXERCISES = {exercise.name: exercise for topic in (pca, categories, networks) for exercise in topic.EXERCISES}
WIDTH, MOST_LINES, MOST_NUMBERS = 100, 12, 48


def check(function: Callable[..., Any]) -> bool:
    """Try your answer to one of the course's exercises, print how it went, and return whether it is right.

    The function's name says which exercise it is. Any right answer passes, however it is written. For a wrong
    one you see the smallest input that it failed on, what was expected and what came, and the mistake if it
    is a usual one. Whatever the function prints is hidden, and it is stopped after a second and a half.

    >>> def relu_backward(X, dY):
    ...     return dY * (X > 0)
    >>> check(relu_backward)
    relu_backward: right, on all 3 inputs.
    True
    """
    name = getattr(function, "__name__", None)
    if not callable(function) or name not in EXERCISES:
        say(not_an_exercise(function))
        return False
    exercise = EXERCISES[name]
    outcomes = run(function, [exercise.arguments(case) for case in exercise.cases])
    if is_unwritten(function, outcomes[0]):
        say([f"{name}: not written yet. Fill it in when you are ready, and run this again."])
        return False
    with np.errstate(all="ignore"):
        for case, outcome in zip(exercise.cases, outcomes):
            if fault := failure(function, outcome) or wrong_answer(exercise, case, outcome, outcomes):
                say([f"{name}: not right yet.", *given(exercise, case), *fault])
                return False
    say([f"{name}: right, on all {len(outcomes)} inputs."])
    return True


def not_an_exercise(function: object) -> list[str]:
    """Why there is nothing to check."""
    if not callable(function):
        return ["check needs the function itself, without quotes or brackets: check(variance_along)."]
    return paragraph(
        "check knows an exercise by its function's name, so write it with `def` and one of these names: "
        + ", ".join(EXERCISES)
        + ".",
        indent="",
        most_lines=5,
    )


def is_unwritten(function: Callable[..., Any], outcome: Outcome) -> bool:
    """Whether it raises NotImplementedError, returns `...`, or has a body that does nothing."""
    if isinstance(outcome.error, NotImplementedError) or outcome.value is ...:
        return True
    if outcome.value is not None or outcome.error is not None or not inspect.isfunction(function):
        return False
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
    return outcome.finished and all(step.opname in idle for step in dis.get_instructions(function))


def failure(function: Callable[..., Any], outcome: Outcome) -> list[str]:
    """What to say of a call that did not return. Nothing, if it did."""
    if not outcome.finished:
        return paragraph(
            f"It was still running after {SECONDS_FOR_ALL_CALLS} seconds. Can every loop end? One that waits for"
            " exact equality, or for numbers that keep growing, may never do so."
        )
    if outcome.error is None:
        return []
    message = "".join(traceback.format_exception_only(outcome.error))
    lines = paragraph(f"It raised {message}")
    file = function.__code__.co_filename if inspect.isfunction(function) else None
    frames = [frame for frame in traceback.extract_tb(outcome.error.__traceback__) if frame.filename == file]
    if frames:
        lines += paragraph(f"at line {frames[-1].lineno}: {frames[-1].line}", most_lines=1)
    if "mismatch in its core dimension" in message or "not aligned" in message:
        lines += paragraph(
            "Write the shape under each matrix in that product. Is a transpose missing, or extra?"
        )
    elif "broadcast" in message:
        lines += paragraph("Write the shape under each array in that line. Which of them should line up?")
    return lines


def wrong_answer(exercise: Exercise, case: Case, outcome: Outcome, outcomes: list[Outcome]) -> list[str]:
    """What to say of the first wrong part of an answer. Nothing, if all are right."""
    try:
        got = read(exercise, outcome.value)
    except Unreadable as what:
        return paragraph(f"It returned {what}")
    expected = nearest_answer(exercise, case, got)
    for part, name in enumerate(exercise.returns):
        if close(got[part], expected[part], exercise.tolerance):
            continue
        if is_out_of_order(exercise, case, got):
            hints = [f"The parts are right, but in the wrong order. Return {', '.join(exercise.returns)}."]
        elif exercise.diagnose:
            hints = list(filter(None, [exercise.diagnose(case, got)]))
        else:
            hints = usual_mistakes(exercise, readable_results(exercise, outcomes), part)
        lines = labelled("Expected", f"{name} = {show(expected[part])}")
        lines += labelled("Got", f"{name} = {show(got[part])}")
        for hint in hints or [general_hint(got[part], expected[part])]:
            lines_of_hint = paragraph(hint)
            if len(given(exercise, case) + lines + lines_of_hint) < MOST_LINES:
                lines += lines_of_hint
        return lines
    return []


def readable_results(exercise: Exercise, outcomes: list[Outcome]) -> list[tuple[Case, Parts]]:
    """Each case in which the function gave arrays, with those arrays."""
    results = []
    for case, outcome in zip(exercise.cases, outcomes):
        with suppress(Unreadable):
            results.append((case, read(exercise, outcome.value)))
    return results


def given(exercise: Exercise, case: Case) -> list[str]:
    """The input: on one line if it fits, or else an argument to a line."""
    arguments = [f"{name} = {value}" for name, value in zip(exercise.argument_names(), case)]
    together = labelled("Given", ", ".join(arguments))
    if len(together) == 1:
        return together
    labels = ["Given"] + [""] * len(arguments)
    return [line for label, text in zip(labels, arguments) for line in labelled(label, text)]


def show(array: np.ndarray) -> str:
    """Nested lists, with enough digits to tell a near miss from a hit."""
    if array.size > MOST_NUMBERS:
        return f"an array of shape {array.shape}"
    if array.ndim == 0:
        return f"{round(float(array), 8) + 0.0:.5g}"  # adding 0.0 turns -0 into 0
    return f"[{', '.join(show(row) for row in array[:MOST_NUMBERS])}]"


def labelled(label: str, text: str) -> list[str]:
    """At most two lines, with the label in a margin."""
    return textwrap.wrap(
        text, WIDTH, initial_indent=f"  {label:<10}", subsequent_indent=" " * 14, max_lines=2
    )


def paragraph(text: str, indent: str = "  ", most_lines: int = 2) -> list[str]:
    """Wrapped, cut short if need be, and in ASCII, which every console can print."""
    plain = text[: WIDTH * 10].encode("ascii", "backslashreplace").decode()
    return textwrap.wrap(plain, WIDTH, initial_indent=indent, subsequent_indent=indent, max_lines=most_lines)


def say(lines: list[str]) -> None:
    """Print the verdict."""
    print("\n".join(lines))
