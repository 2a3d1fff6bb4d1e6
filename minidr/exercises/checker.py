"""Find the exercise, run the function on its cases, and say how it went in about a dozen lines of ASCII."""

import dis
import inspect
import linecache
import re
import sys
import textwrap
import traceback
from functools import partial
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from .exercise import EXERCISES, Case, Exercise, Function, Theorems
from .judging import Unreadable, general_hint, hints_for, nearest_answer, read, wrong_parts
from .running import Outcome, run

WIDTH, MOST_NUMBERS = 100, 48
IDLE_INSTRUCTIONS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
ERROR_HINTS = {  # by a pattern in numpy's message
    "core dimension|not aligned": "Write the shape under each matrix in that product. Is a transpose missing,"
    " or extra?",
    r"shapes \(\d+,\) \(\d+,\)": "Two vectors of different lengths cannot be paired cell by cell. For a table of all"
    " their products, use the outer product, np.outer.",
    "truth value of an array": "An array holds many truths. Say which you mean, with np.all or np.allclose.",
    "broadcast": "Write the shape under each array in that line. Which of them should line up?",
}
EXACT_COMPARISONS = {  # by a pattern in the assertion
    "^(?!.*close).*(==|_equal)": "Rounding makes == fail on numbers that are equal in theory. Use np.allclose.",
    "assert_allclose(?!.*atol)": "If it is, note that assert_allclose compares with 0 exactly. Use np.allclose.",
}


class Verdict(NamedTuple):
    """How a function did."""

    passed: bool | None  # None if it is not written yet
    lines: list[str]  # what to tell the student
    crash: BaseException | None = None  # the first error that it should not have raised, or a TimeoutError


class QuietVerdict(int):
    """Equal to True or False, but a notebook does not show it under the cell."""

    def _ipython_display_(self) -> None:
        """Show nothing, since `check` has printed the verdict."""


def check(function: Function) -> bool | QuietVerdict:
    """Try your answer to one of the course's exercises, print how it went, and return whether it is right.

    The function's name says which exercise it is. Any right answer passes, however it is written. For a wrong
    one you see the smallest input that it failed on, what was expected and what came, and the mistake if it
    is a usual one. Whatever the function prints is hidden, and it is stopped after a few seconds, or
    after 30 if it trains a network. In a notebook, the result equals True or False but is not displayed.

    >>> def relu_backward(X, dY):
    ...     return dY * (X > 0)
    >>> passed = check(relu_backward)
    relu_backward: right, on all 3 inputs.
    """
    passed, lines, _ = verdict(function)
    print(*lines, sep="\n")
    return QuietVerdict(bool(passed)) if "IPython" in sys.modules else bool(passed)


@np.errstate(all="ignore")
def verdict(function: Function) -> Verdict:
    """Try the function on its exercise's cases."""
    if not callable(function):
        advice = "check needs the function itself, without quotes or brackets: check(variance_along)."
        return Verdict(False, [advice])
    name = getattr(function, "__name__", "")
    if name not in EXERCISES:
        advice = (
            "check knows an exercise by its function's name, so write it with `def` and one of these names: "
        )
        return Verdict(False, textwrap.wrap(f"{advice}{', '.join(EXERCISES)}.", WIDTH))

    exercise = EXERCISES[name]
    if isinstance(exercise, Theorems):
        cases, trial = [*exercise.right.values(), *exercise.bugs.values()], function
    else:
        cases, trial = [*exercise.cases, *exercise.traps.values()], trial_of(exercise, function)
    source = inspect.unwrap(function)
    code, names = getattr(source, "__code__", None), getattr(source, "__globals__", {})
    calls = list(map(exercise.arguments, cases))
    outcomes = run(trial, calls, names, exercise.seconds)

    is_empty = code and all(step.opname in IDLE_INSTRUCTIONS for step in instructions(code))
    if is_empty or isinstance(outcomes[0].error, NotImplementedError):
        return Verdict(None, [f"{name}: not written yet. Fill it in when you are ready, and run this again."])
    leftovers = leftover_variables(code, names)
    if isinstance(exercise, Theorems):
        fault = false_alarm(exercise, outcomes, code, leftovers) or missed_bug(exercise, outcomes)
        praise = f"right. It accepts {len(exercise.right)} right answers, and catches all {len(exercise.bugs)} bugs."
    else:
        fault = first_fault(exercise, cases, outcomes, code, leftovers) or changed_argument(
            exercise, cases, calls
        )
        praise = f"right, on all {len(cases)} inputs."
    if fault:
        return Verdict(False, [f"{name}: not right yet.", *fault], first_crash(exercise, outcomes))
    return Verdict(True, [f"{name}: {praise}"])


def first_crash(exercise: Exercise | Theorems, outcomes: list[Outcome]) -> BaseException | None:
    """A test is meant to raise errors: any on a planted bug, and a failed assertion is not a crash."""
    errors = [outcome.error for outcome in outcomes]
    if isinstance(exercise, Theorems):
        on_right = [error for error in errors[: len(exercise.right)] if not isinstance(error, AssertionError)]
        errors = on_right + [error for error in errors if isinstance(error, TimeoutError)]
    return next((error for error in errors if error and not isinstance(error, Unreadable)), None)


def trial_of(exercise: Exercise, function: Function) -> Function:
    """What to call with the arguments of a case."""

    def through_returned_function(*arguments: Any) -> Any:
        returned = function(*arguments[:-1])
        if not callable(returned):
            raise Unreadable("no function. Define one inside yours, and return its name, without brackets.")
        return returned(arguments[-1])

    if exercise.returns_function:
        return through_returned_function
    return function if exercise.returns else partial(exercise.definition, attempt=function)


def first_fault(
    exercise: Exercise,
    cases: list[Case],
    outcomes: list[Outcome],
    code: CodeType | None,
    leftovers: list[str],
) -> list[str]:
    """The smallest input on which the function went wrong, and how. Nothing, if it is right."""
    for case, outcome in zip(cases, outcomes):
        if outcome.error:
            fault = failure(outcome.error, code, leftovers, exercise.error_hints | ERROR_HINTS)
        elif exercise.returns:
            fault = wrong_answer(exercise, case, outcome, outcomes, leftovers)
        else:
            fault = paragraphs(outcome.value)
        if fault:
            return [*given(exercise, case), *fault]
    return (
        paragraphs(exercise.judge_steps([outcome.steps for outcome in outcomes]))
        if exercise.judge_steps
        else []
    )


def changed_argument(exercise: Exercise, cases: list[Case], calls: list[list[Any]]) -> list[str]:
    """The first argument that the function overwrote, if the lesson forbids that."""
    if not exercise.keeps_arguments:
        return []
    for case, call in zip(cases, calls):
        for name, before, after in zip(exercise.argument_names, exercise.arguments(case), call):
            if not np.array_equal(before, after, equal_nan=True):
                complaint = f"The answer is right, but it changed the caller's {name} to {show(after)}."
                return [*given(exercise, case), *paragraphs(complaint, f"Work on {name}.copy().")]
    return []


def false_alarm(
    theorems: Theorems, outcomes: list[Outcome], code: CodeType | None, leftovers: list[str]
) -> list[str]:
    """The first right answer that the student's test rejects, and why it is right."""
    for (reason, case), outcome in zip(theorems.right.items(), outcomes):
        if isinstance(outcome.error, AssertionError):
            place = last_place(outcome.error, code)
            # On the later answers, an exact comparison has already passed once, so it is not the cause.
            exact = matching(EXACT_COMPARISONS, "".join(place)) if outcome is outcomes[0] else []
            complaint = paragraphs("Your assertion fails on a right answer, " + "".join(place))
            return [*complaint, *given(theorems, case), *paragraphs(*leftovers or [reason, *exact])]
        if outcome.error:
            return [*given(theorems, case), *failure(outcome.error, code, leftovers, ERROR_HINTS)]
    return []


def missed_bug(theorems: Theorems, outcomes: list[Outcome]) -> list[str]:
    """The first planted bug that the student's test accepts. As in pytest, any error is a rejection."""
    if isinstance(outcomes[-1].error, TimeoutError):
        return paragraphs(str(outcomes[-1].error))
    on_bugs = dict(zip(theorems.bugs, outcomes[len(theorems.right) :]))
    missed = [bug for bug, outcome in on_bugs.items() if not outcome.error]
    if not missed:
        return []
    bug, caught = missed[0], len(theorems.bugs) - len(missed)
    if on_bugs[bug].value is not None:
        advice = (
            "Your test returns a value, and returned values are ignored. Write `assert` in place of `return`."
        )
    elif caught:
        advice = "Which property of a right answer does this one lack? Assert that too."
    else:
        advice = "A test must raise an error. Does each theorem begin with `assert`?"
    score = f"It catches {caught} of the {len(theorems.bugs)} planted bugs. This one got through:"
    return [
        *paragraphs(score, f"Planted bug: {bug}"),
        *given(theorems, theorems.bugs[bug]),
        *paragraphs(advice),
    ]


def instructions(code: object) -> list[dis.Instruction]:
    """The compiled steps of a function's code, and of the functions and comprehensions inside it."""
    if not isinstance(code, CodeType):
        return []
    return sum(map(instructions, code.co_consts), list(dis.get_instructions(code)))


def leftover_variables(code: object, names: dict[str, Any]) -> list[str]:
    """A hint, if the code reads arrays or counts from outside itself. A lesson leaves many such lying about."""
    outside = {step.argval for step in instructions(code) if step.opname == "LOAD_GLOBAL"}
    found = sorted(name for name in outside if isinstance(names.get(name), np.ndarray | np.number | int))
    hint = (
        f"It reads {', '.join(found)} from outside the function. A global variable that is left over from the"
        " lesson holds the lesson's data. Work out everything from the arguments."
    )
    return [hint] if found else []


def failure(
    error: BaseException, code: CodeType | None, leftovers: list[str], hints: dict[str, str]
) -> list[str]:
    """What to say of a call that did not return."""
    if isinstance(error, TimeoutError):
        return paragraphs(str(error))
    if isinstance(error, Unreadable):
        return paragraphs(f"It returned {error}")
    message = "".join(traceback.format_exception_only(error))
    advice = leftovers + matching(hints, message)
    return paragraphs(f"It raised {message}", *last_place(error, code), *advice[:1])


def matching(hints: dict[str, str], text: str) -> list[str]:
    """The hints whose patterns are found in the text."""
    return [hint for pattern, hint in hints.items() if re.search(pattern, text)]


def last_place(error: BaseException, code: CodeType | None) -> list[str]:
    """The line of the student's file that raised the error, if there is one."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if code and frame.filename == code.co_filename]
    if isinstance(error, AssertionError):  # the theorem says more than the helper that compares for it
        own = own[:1]
    return [f"at line {frame.lineno}: {source_of(frame)}".removesuffix(": ") for frame in own[-1:]]


def source_of(frame: traceback.FrameSummary) -> str:
    """The code that a frame was running, on one line even if it was written on several."""
    lines = linecache.getlines(frame.filename)[(frame.lineno or 1) - 1 : frame.end_lineno or frame.lineno]
    return " ".join(line.strip() for line in lines)


def wrong_answer(
    exercise: Exercise, case: Case, outcome: Outcome, outcomes: list[Outcome], leftovers: list[str]
) -> list[str]:
    """What to say of the first wrong part of an answer. Nothing, if all are right."""
    try:
        got = read(exercise, outcome.value)
    except Unreadable as what:
        return paragraphs(f"It returned {what}")
    wrong = wrong_parts(exercise, case, got)
    if not wrong:
        return []
    part = wrong[0]
    name, expected = exercise.part_names[part], nearest_answer(exercise, case, got)[part]
    hints = hints_for(exercise, case, got, part, [other.value for other in outcomes])
    return [
        *labelled("Expected", f"{name} = {show(expected)}"),
        *labelled("Got", f"{name} = {show(got[part])}"),
        *paragraphs(*hints or leftovers or [general_hint(got[part], expected)]),
    ]


def given(exercise: Exercise | Theorems, case: Case) -> list[str]:
    """The input: on one line if it fits, or else an argument to a line."""
    values = exercise.arguments(case)
    arguments = [f"{name} = {show(value)}" for name, value in zip(exercise.argument_names, values)]
    together = labelled("Given", ", ".join(arguments))
    if len(together) == 1:
        return together
    return [line for i, text in enumerate(arguments) for line in labelled("" if i else "Given", text)]


def show(array: Any) -> str:
    """Nested lists, with enough digits to tell a near miss from a hit."""
    if np.size(array) > MOST_NUMBERS:
        return f"an array of shape {array.shape}"
    if np.ndim(array) == 0:
        return f"{round(float(array), 8) + 0.0:.5g}"  # adding 0.0 turns -0 into 0
    return f"[{', '.join(map(show, array[:MOST_NUMBERS]))}]"


def labelled(label: str, text: str) -> list[str]:
    """At most two lines, with the label in a margin."""
    return wrapped(text, f"  {label:<10}", " " * 14)


def paragraphs(*texts: str) -> list[str]:
    """At most two lines for each text, and none for an empty one."""
    return [line for text in texts for line in wrapped(text, "  ", "  ")]


def wrapped(text: str, first_margin: str, margin: str) -> list[str]:
    """Cut short if need be, and in ASCII, which every console can print."""
    plain = text[: WIDTH * 10].encode("ascii", "backslashreplace").decode()
    return textwrap.wrap(plain, WIDTH, initial_indent=first_margin, subsequent_indent=margin, max_lines=2)
