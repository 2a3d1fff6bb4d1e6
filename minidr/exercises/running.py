"""Call a student's function so that nothing it does by accident can harm the session.

It runs in a thread, which can be put to sleep on any system. Another process would be safer
still, but could not see a function that was defined in a notebook.
"""

import inspect
import io
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, NamedTuple

SECONDS_FOR_ALL_CALLS = 1.5
SECONDS_TO_STOP = 0.1


class Outcome(NamedTuple):
    """How one call ended."""

    value: Any = None
    error: BaseException | None = None
    finished: bool = True


def run(function: Callable[..., Any], calls: list[list[Any]]) -> list[Outcome]:
    """The outcome of each call in turn. If time runs out, the list ends with the unfinished one."""
    outcomes: list[Outcome] = []
    students_names = getattr(inspect.unwrap(function), "__globals__", {})
    abandoned = threading.Event()

    def before_each_step(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_globals is not students_names:
            return None  # a library may hold a lock, so it is never stopped half-way
        if abandoned.is_set():
            threading.Event().wait()  # for good: an exception could be swallowed by a bare `except:`
        frame.f_trace_opcodes = True  # `while True: pass` never reaches another line
        return before_each_step

    def call_each() -> None:
        sys.settrace(before_each_step)
        for arguments in calls:
            try:
                outcomes.append(Outcome(function(*arguments)))
            except BaseException as error:  # SystemExit too
                outcomes.append(Outcome(error=error))

    thread = threading.Thread(target=call_each, daemon=True)
    with silence(), plain_exit(students_names):
        thread.start()
        try:
            thread.join(SECONDS_FOR_ALL_CALLS)
            in_time = list(outcomes)
        finally:
            abandoned.set()
            thread.join(SECONDS_TO_STOP)
    if len(in_time) < len(calls):
        in_time.append(Outcome(finished=False))
    return in_time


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
