"""Call a student's function so that nothing it does by accident can harm the session.

It runs in a thread, which can be put to sleep on any system. Another process would be safer
still, but could not see a function that was defined in a notebook.
"""

import io
import os
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, NamedTuple

from .exercise import Function

SECONDS_TO_STOP = 0.1


class Outcome(NamedTuple):
    """How one call ended."""

    value: Any = None
    error: BaseException | None = None
    steps: int = 0  # how many lines of the student's own code ran


def run(function: Function, calls: list[list[Any]], names: dict[str, Any], seconds: float) -> list[Outcome]:
    """The outcome of each call in turn. If time runs out, the list ends with a TimeoutError.

    `names` are the student's global variables, by which we can tell their code from a library's.
    """
    outcomes: list[Outcome] = []
    deadline, steps = time.monotonic() + seconds, 0

    def before_each_step(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal steps
        if frame.f_globals is not names:
            return None  # a library may hold a lock, so it is never stopped half-way
        # The thread watches the clock itself, because a loop that prints can keep others waiting for seconds.
        if time.monotonic() > deadline:
            threading.Event().wait()  # for good: an exception could be swallowed by a bare `except:`
        steps += event == "line"
        frame.f_trace_opcodes = True  # `while True: pass` never reaches another line
        return before_each_step

    def call_each() -> None:
        sys.settrace(before_each_step)
        for arguments in calls:
            steps_before = steps
            try:
                value = function(*arguments)
                outcomes.append(Outcome(value, steps=steps - steps_before))
            except BaseException as error:  # SystemExit too
                outcomes.append(Outcome(error=error))

    thread = threading.Thread(target=call_each, daemon=True)
    with silence(), plain_exit(names):
        thread.start()
        try:
            thread.join(seconds)
        finally:
            deadline = 0  # stop it at once, if the student has interrupted us
            thread.join(SECONDS_TO_STOP)
    too_slow = TimeoutError(
        f"It was still running after {seconds} seconds. Can every loop end? One that waits for exact equality,"
        " or for numbers that keep growing, may never do so."
    )
    return [*outcomes, Outcome(error=too_slow)][: len(calls)]


@contextmanager
def silence() -> Iterator[None]:
    """Hide prints and warnings. Hide the keyboard too: `input()` would wait for it, and `exit()` close it."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            open(os.devnull, "w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        sys.stdin = keyboard


@contextmanager
def plain_exit(names: dict[str, Any]) -> Iterator[None]:
    """A notebook has its own `exit` and `quit`, which shut the kernel down. Swap them for Python's."""
    originals = {name: names[name] for name in ("exit", "quit") if callable(names.get(name))}
    names.update(dict.fromkeys(originals, sys.exit))
    try:
        yield
    finally:
        names.update(originals)
