"""What commands write: notes, JSON, score tables and figures, and never over an input."""

import argparse
import json
import math
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..maths.notation import Vector
from ..models.cleaning.same_columns import ColumnEstimator
from ..models.core.options import ESTIMATORS, options_of
from ..models.core.summary import printable
from ..models.protocols import Model
from ..tables.categories import level_of
from ..tables.cells import listed
from ..tables.columns import Table
from ..tables.csv.writer import write_csv
from ..tables.files import replacing
from ..tables.guess.labels import is_identifier

TABLE_NAME = re.compile(  # of every file that --tables can write
    r"(supplementary_)?(correlations|coordinates|eta_squared|v_tests)|(variance|loading|coordinate)_intervals|variance"
    r"|loadings|contributions|categories|associations|rows|columns|(component|factor)_correlations|standardised_weights"
    r"|class_means|fit|parameters|reliability|largest_modification_indices|numbers_of_factors|sampling_adequacy|items"
    r"|filled|dropped|error|layers|unusual_rows|clusters|what_characterises_each_cluster"
)
PLOT_FORMATS = ("png", "pdf", "svg", "jpg", "jpeg")


def say(message: str, kind: str = "note") -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def note(args: argparse.Namespace, *notes: str) -> None:
    """Say these now, and keep them for the JSON or the page."""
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


def check_outputs(outputs: list[str | None], inputs: list[str | None]) -> None:
    """Refuse a bad path before any work is done, or any file changed."""
    paths = [path for path in outputs if path is not None]
    for place, path in enumerate(paths):
        if os.path.isdir(path) or not Path(path).resolve().parent.is_dir() or not path:
            raise ValueError(f"Cannot write {path!r}: give the name of a file, in a folder that exists.")
        if any(source and os.path.exists(source) and _is_same(path, source) for source in inputs):
            raise ValueError(f"{path} is an input, and writing there would destroy it. Choose another name.")
        if any(_is_same(path, other) for other in paths[:place]):
            raise ValueError(f"{path} is given for two outputs. Choose a name for each.")


def _is_same(a: str, b: str) -> bool:
    return (
        os.path.samefile(a, b)
        if os.path.exists(a) and os.path.exists(b)
        else Path(a).resolve() == Path(b).resolve()
    )


def plot_format(path: str) -> str:
    suffix = Path(path).suffix[1:].lower() or "png"
    if suffix not in PLOT_FORMATS:
        raise ValueError(f"Cannot draw a .{suffix} file. End the name with .png, .pdf or .svg.")
    return suffix


def check_folder(folder: str | None, outputs: list[str | None]) -> None:
    if folder is None:
        return
    is_file = os.path.lexists(folder) and not os.path.isdir(folder)
    if is_file or not folder or not Path(folder).resolve().parent.is_dir():
        raise ValueError(
            f"Cannot write tables to {folder!r}: name a folder, or a new one in a folder that exists."
        )
    if any(path and _is_same(path, folder) for path in outputs):
        raise ValueError(f"{folder} is given for two outputs. Choose a name for each.")


def write_tables(
    tables: dict[str, Table], folder: str, outputs: list[str | None], inputs: list[str | None]
) -> None:
    """A file for each table, named after its heading: "Eta squared" is eta_squared.csv."""
    names = ["_".join(re.findall(r"\w+", heading.lower())) or "results" for heading in tables]
    paths = [os.path.join(folder, f"{name}.csv") for name in names]
    os.makedirs(folder, exist_ok=True)
    ours = {Path(path).resolve() for path in [*paths, *outputs, *inputs] if path}
    if stale := [
        path.name
        for path in Path(folder).glob("*.csv")
        if TABLE_NAME.fullmatch(path.stem) and path.resolve() not in ours
    ]:
        raise ValueError(
            f"{folder} holds {listed(sorted(stale))} from an earlier run, which would be taken for results of this"
            " one. Choose another folder, or move them away."
        )
    check_outputs([*outputs, *paths], inputs)
    for path, table in zip(paths, tables.values()):
        write_csv(table, path)


def save_figure(figure: Any, path: str) -> None:
    from matplotlib import pyplot

    with replacing(path) as scratch:
        figure.savefig(scratch, format=plot_format(path), dpi=130)
    pyplot.close(figure)


def plots_without_windows() -> Any:
    """minidr.plot, which is slow to import, and so waits until a command needs it."""
    import matplotlib

    matplotlib.use("agg")
    from .. import plot

    return plot


def score_table(model: Model, X: Table, Y: Any, by_row: Table) -> Table:
    """The scores Y of the rows X, and then any other results for each row."""
    if isinstance(model, ColumnEstimator):  # whose columns keep their types
        return model.transform_table(X)
    return dict(zip(model.get_feature_names_out(), Y.T)) | by_row


def with_labels(model: Model, scores: Table, table: Table, carried: list[str], label: str | None) -> Table:
    """The rows' names, the other carried columns, then the scores. One whose name a score has taken is renamed."""
    table = table | {name: _as_written(name, table[name]) for name in carried}
    if isinstance(model, ColumnEstimator):  # a cleaned table keeps its order
        return {name: table[name] for name in table if name in scores or name in carried} | scores
    labels = {}
    for name in sorted(carried, key=lambda name: name != label):
        free = name
        while free in scores or (free != name and free in table):
            free += " (input)"
        labels[free] = table[name]
    return labels | scores


def _as_written(name: str, column: Vector) -> Vector:
    """One gap makes floats of a column of whole numbers, but an identifier must not go from 17 to 17.0."""
    if column.dtype.kind == "f" and is_identifier(name, column):
        return np.array([level_of(value) for value in column], object)
    return column


def as_json(value: Any) -> str:
    return json.dumps(_plain(value), indent=1, allow_nan=False)


def _plain(value: Any) -> Any:
    """JSON has no arrays of numpy's, and no NaN."""
    if isinstance(value, np.ndarray | np.generic):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
