"""Show a long fit's progress to someone who is watching, and stay silent otherwise."""

import sys
from collections.abc import Iterator
from time import monotonic

from ..maths.notation import Progress


def progress(label: str) -> Progress:
    """Counts steps on stderr after the first second, in a terminal or a notebook."""

    def watch(steps: range) -> Iterator[int]:
        is_watched = sys.stderr is not None and (
            sys.stderr.isatty() or "ipykernel" in type(sys.stderr).__module__
        )
        due, line = monotonic() + 1, ""
        try:
            for done, step in enumerate(steps):
                if is_watched and monotonic() > due:
                    due, line = monotonic() + 0.2, f"{label} {done + 1:,} of {len(steps):,}"
                    print(f"\r{line}", end="", file=sys.stderr, flush=True)
                yield step
        finally:
            if line:
                print("\r" + " " * len(line) + "\r", end="", file=sys.stderr, flush=True)

    return watch
