"""What commands write: notes, JSON and tables. An output never replaces an input."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np

from .. import write_csv
from ..base.options import ESTIMATORS, options_of
from ..base.summary import printable
from ..tables.cells import listed
from ..tables.columns import Table

TABLE_NAME = re.compile(  # of every file that --tables can write
    r"(supplementary_)?(correlations|coordinates|eta_squared|v_tests)|(variance|loading|coordinate)_intervals|variance"
    r"|(largest_)?loadings|contributions|categories|associations|rows|columns|(component|factor)_correlations"
    r"|class_means|fit|parameters|reliability|largest_modification_indices|numbers_of_factors|sampling_adequacy|items"
    r"|standardised_weights|filled|dropped|error|layers|unusual_rows|clusters|what_characterises_each_cluster"
)
Paths = list[str | None]  # None stands for a flag that was not given


def say(message: str, kind: str = "note") -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def note(args: Namespace, *notes: str) -> None:
    """Print these notes now, and keep them for the JSON or the report."""
    args.notes += notes
    for text in notes:
        say(in_flags(text))


def flag_of(option: str) -> str:
    return "-k" if option == "n_components" else "--" + option.replace("_", "-")


def in_flags(message: str) -> str:
    """Reword a library message for the command line: missing="drop" becomes --missing drop."""
    options = "|".join({option.name for cls in ESTIMATORS.values() for option in options_of(cls)})
    message = re.sub(
        rf'(?<![\w\'])({options})=(?:"(\w+)"|(?=[\dN]))', lambda m: f"{flag_of(m[1])} {m[2] or ''}", message
    )
    return re.sub(rf"^({options})(?= must | names )", lambda m: flag_of(m[1]), message)


def check_outputs(outputs: Paths, inputs: Paths, folder: str | None = None) -> None:
    """Refuse a bad path before any work is done, and before any file is changed."""
    existing = filter(os.path.exists, filter(None, inputs))
    taken = {_identity(path): "is an input, and writing there would destroy it" for path in existing}
    for path in [*outputs, folder]:
        if path is None:
            continue
        is_wrong_kind = os.path.lexists(path) and os.path.isdir(path) != (path == folder)
        if is_wrong_kind or not path or not Path(path).resolve().parent.is_dir():
            kind = "folder" if path == folder else "file"
            raise ValueError(
                f"Cannot write {path!r}: give the name of a {kind}, inside a folder that exists."
            )
        if problem := taken.get(_identity(path)):
            raise ValueError(f"{path} {problem}. Choose another name.")
        taken[_identity(path)] = "is given for two outputs"


def _identity(path: str | Path) -> Hashable:
    """A value that is the same for all the names of one file: its inode and device, if it exists."""
    return os.stat(path)[1:3] if os.path.exists(path) else os.path.realpath(path)


def plot_format(path: str) -> str:
    suffix = Path(path).suffix[1:].lower() or "png"
    if suffix not in ("png", "pdf", "svg", "jpg", "jpeg"):
        raise ValueError(f"Cannot draw a .{suffix} file. End the name with .png, .pdf or .svg.")
    return suffix


def write_tables(tables: dict[str, Table], folder: str, outputs: Paths, inputs: Paths) -> None:
    """Write a file for each table, named after its heading: "Eta squared" becomes eta_squared.csv."""
    names = ["_".join(re.findall(r"\w+", heading.lower())) or "results" for heading in tables]
    paths = [os.path.join(folder, f"{name}.csv") for name in names]
    os.makedirs(folder, exist_ok=True)
    ours = {_identity(path) for path in [*paths, *outputs, *inputs] if path}
    others = (path for path in Path(folder).glob("*.csv") if _identity(path) not in ours)
    if stale := sorted(path.name for path in others if TABLE_NAME.fullmatch(path.stem)):
        raise ValueError(
            f"{folder} holds {listed(stale)} from an earlier run, which could be mistaken for results of this"
            " run. Choose another folder, or move them away."
        )
    check_outputs([*outputs, *paths], inputs)
    for path, table in zip(paths, tables.values()):
        # A summary masks the values that are too small to print, but a file gets them all.
        write_csv({name: np.asarray(column) for name, column in table.items()}, path)


def as_json(value: Any) -> str:
    """numpy's arrays become lists. NaN and infinity, which JSON does not allow, become null."""
    text = json.dumps(value, default=lambda array: np.asarray(array).tolist())
    return json.dumps(json.loads(text, parse_constant=lambda _: None), indent=1)
