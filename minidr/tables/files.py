"""Write a file completely, or not at all."""

import os
import re
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FilePath = str | os.PathLike[str]
DESCRIPTOR = re.compile(r"/(?:dev|proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")
MOST_LINKS = 40


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a temporary path to write to. It replaces `path` only if the writing succeeds.

    If `path` is a stream, such as a pipe or /dev/stdout, the output is appended to it instead.
    """
    if (stream := _stream(path)) is not None:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder, "output")
            yield scratch
            _send(scratch, stream)
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: its folder does not exist.")
    scratch = target.with_name(f".{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        scratch.touch()
        if target.exists():  # a private file stays private
            shutil.copymode(target, scratch)
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _stream(path: FilePath) -> int | FilePath | None:
    """If the path is a stream, what to open: one of this process's file descriptors, or else the path itself."""
    link = Path(path)
    for _ in range(
        MOST_LINKS
    ):  # follow one link at a time, since the last one leads past the stream to its file
        link = link.parent.resolve() / link.name
        if found := DESCRIPTOR.fullmatch(str(link)):
            is_ours = found["process"] in (None, str(os.getpid())) and link.exists()
            return int(found["number"]) if is_ours else path
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return path if os.path.exists(path) and not os.path.isfile(path) else None


def _send(scratch: Path, stream: int | FilePath) -> None:
    for printed in filter(None, (sys.stdout, sys.stderr)):  # what was printed earlier comes first
        printed.flush()
    with open(scratch, "rb") as source, open(stream, "ab", closefd=not isinstance(stream, int)) as target:
        shutil.copyfileobj(source, target)
