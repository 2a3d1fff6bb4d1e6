"""Mark students' scripts or notebooks, and print a CSV table with a row for each file.

An exercise gets 1 if it is right, 0 if it is wrong, and nothing if it was not attempted.

This RUNS the code in the files, which can do whatever you can. Each file has a process and a working folder of
its own. That contains accidents, but not malice, so mark files that you do not trust in a virtual machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import chain
from pathlib import Path

from ..tables.csv.writer import csv_lines
from .exercise import EXERCISES

PACKAGES = str(Path(__file__).parents[2])  # where this copy of minidr is found


def marks_of(file: str, seconds: float) -> dict[str, str]:
    """One row of the table. A single statement of the file may take a tenth of the time."""
    search_path = os.pathsep.join(filter(None, [PACKAGES, os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": search_path, "MPLBACKEND": "agg"}
    environment.pop("PYTHONOPTIMIZE", None)  # it would switch off the students' `assert`
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        report, desk = Path(folder, "marks"), Path(folder, "desk")
        report.touch()
        desk.mkdir()
        command = [sys.executable, "-m", "minidr.exercises.marking", os.path.abspath(file), str(report)]
        try:
            subprocess.run(
                [*command, str(seconds / 10)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=desk,
                env=environment,
                timeout=seconds,
            )
            ending = "Python stopped before every exercise was marked."
        except subprocess.TimeoutExpired:
            ending = f"It was stopped after {seconds:g} seconds, before every exercise was marked."
        marks = dict(map(json.loads, report.read_text("utf-8").splitlines()))
    if not marks.pop("finished", ""):
        marks["note"] = f"{ending} {marks.get('note', '')}".strip()
    return {"file": file, "total": str(sum(marks.get(name) == "1" for name in EXERCISES)), **marks}


def submissions(name: str) -> list[str]:
    """The file itself, or the scripts and notebooks in a folder."""
    if os.path.isfile(name):
        return [name]
    if not os.path.isdir(name):
        raise argparse.ArgumentTypeError(f"there is no file or folder {name!r}")
    files = sorted(str(path) for path in Path(name).iterdir() if path.suffix.lower() in (".py", ".ipynb"))
    if not files:
        raise argparse.ArgumentTypeError(f"the folder {name!r} holds no .py or .ipynb file")
    return files


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m minidr.exercises",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "files",
        nargs="+",
        type=submissions,
        metavar="FILE",
        help="a .py script, an .ipynb notebook, or a folder of them",
    )
    parser.add_argument(
        "--seconds", type=float, default=120, help="the time limit for each file (default: 120)"
    )
    options = parser.parse_args()
    if not 0 < options.seconds <= 86_400:
        parser.error("--seconds must be above 0, and at most 86400, which is a day")

    rows = []
    for file in chain(*options.files):
        print(f"Running the code in {file!r}", file=sys.stderr)
        rows.append(marks_of(file, options.seconds))
    table = {column: [row.get(column) for row in rows] for column in ["file", "total", *EXERCISES, "note"]}
    sys.stdout.buffer.writelines(line.encode("utf-8", "backslashreplace") for line in csv_lines(table))


if __name__ == "__main__":
    main()
