"""The `minidr` command. Results go to stdout, and notes and errors to stderr."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from ..models.core.estimator import Note
from .outputs import in_flags, say
from .parser import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    args = build_parser().parse_args(argv)
    said: set[str] = set()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Note)  # each command passes on its model's notes_ itself
            warnings.showwarning = lambda message, *_, **__: _pass_on(str(message), said)
            args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"{error.filename}: {error.strerror}." if error.filename else str(error), "error")
        return 1
    except (ValueError, TypeError) as error:
        say(in_flags(str(error)), "error")
        return 1
    except MemoryError:
        say("There is not enough memory. Use fewer rows or columns.", "error")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _pass_on(warning: str, said: set[str]) -> None:
    """Another library's warning, once. matplotlib has one for every character that its font lacks."""
    if warning.startswith("Glyph") or "does not support" in warning:
        warning = (
            "Some characters cannot be drawn. Name a font that has them under font.family, in a matplotlibrc"
            " file."
        )
    if warning not in said:
        said.add(warning)
        say(warning)
