"""The `minidr` command. Results go to stdout, and notes and errors to stderr."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from functools import cache

from .. import Note
from .outputs import in_flags, say
from .parser import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    os.environ["MPLBACKEND"] = "agg"  # figures go only to files
    args = build_parser().parse_args(argv)
    say_once = cache(say)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Note)  # each command prints its model's notes_ itself
            warnings.showwarning = lambda message, *_, **__: say_once(_reworded(str(message)))
            args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has stopped reading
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


def _reworded(warning: str) -> str:
    """matplotlib gives a warning for every character that its font lacks. One message replaces them all."""
    if warning.startswith("Glyph") or "does not support" in warning:
        return "Some characters cannot be drawn. Set font.family, in a matplotlibrc file, to a font that has them."
    return warning
