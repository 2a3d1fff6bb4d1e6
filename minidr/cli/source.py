"""Read a command's FILE, and find the columns that its flags name."""

import os
import re
from argparse import Namespace
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import datasets, read_csv
from ..analysis.traits import as_categories
from ..maths.notation import Matrix, Vector
from ..tables.categories import is_known, level_of
from ..tables.cells import listed
from ..tables.columns import Columns, Table, as_table
from ..tables.guess.labels import is_text, kind_of_label
from .outputs import note


@dataclass
class Source:
    """A command's table, and the role of each column. `read_source` reads it, and `select` decides the roles."""

    table: Table
    keep_na: dict[str, bool]  # for each text column, whether an unquoted NA was read as a label
    labels: Collection[str] = ()  # the columns that a bundled data set declares to be labels
    active: Sequence[str] = ()  # the columns that are analysed
    supplementary: Sequence[str] = ()
    dropped: Sequence[str] = ()
    carried: Sequence[str] = ()  # the columns that are written beside the scores
    categorical: Sequence[str] = ()  # columns of numbers that the user has declared to be codes
    set_aside: dict[str, str] = field(default_factory=dict)  # the reason for each
    label: str | None = None  # the column that names the rows
    weights: Vector | None = None

    def part(self, names: Iterable[str], coded: Collection[str] = ()) -> Table:
        """These columns. The `coded` ones become text, so that they are not mistaken for quantities."""
        return {
            name: as_categories(self.table[name]) if name in coded else self.table[name] for name in names
        }

    def row_names(self) -> Vector:
        """The names in the column `label`, or else in the first identifier. A row with no name gets its number."""
        numbers = np.arange(1, Columns(self.table).n_rows + 1)
        identifiers = (name for name, why in self.set_aside.items() if why == "an identifier")
        for column in self.part([self.label] if self.label else identifiers).values():
            if self.label or is_text(column):
                return np.where(is_known(column), column.astype(object), numbers)
        return numbers

    def score_table(self, model: Any, X: Table, Y: Matrix, by_row: Table) -> Table:
        """What --scores writes: the rows' names, the other carried columns, the scores Y of X, and `by_row`."""
        carried = {name: _as_written(name, column) for name, column in self.part(self.carried).items()}
        if hasattr(model, "transform_table"):  # a cleaned table keeps the order and the types of its columns
            cleaned = carried | model.transform_table(X)
            return {name: cleaned[name] for name in self.table | cleaned if name in cleaned}
        scores = dict(zip(model.get_feature_names_out(), Y.T)) | by_row
        labels = {}
        for name in sorted(carried, key=lambda name: name != self.label):
            free = name  # a column is renamed if a score has its name
            while free in scores or (free != name and free in self.table):
                free += " (input)"
            labels[free] = carried[name]
        return labels | scores


def _as_written(name: str, column: Vector) -> Vector:
    """One missing value turns a column of integers into floats, but the identifier 17 must not become 17.0."""
    if column.dtype.kind == "f" and kind_of_label(name, column):
        return np.array(list(map(level_of, column)), object)
    return column


def read_source(
    args: Namespace, is_needed: Callable[[str], bool] | None = None, keep_na: dict[str, bool] | None = None
) -> Source:
    """Columns that will not be analysed are read as text, so that a mistake in one of them causes no error."""
    if not os.path.exists(args.file):
        if args.file not in datasets.names():
            raise ValueError(
                f"There is no file {args.file!r}. The bundled data sets are {', '.join(datasets.names())}."
            )
        data, labels, _ = datasets.load(args.file)
        return Source(as_table(data) | labels, {}, labels)

    def keeps_text(name: str) -> bool:
        if args.matrix is not None or name == args.weights:
            return False
        if mentions(args.text + args.drop, name) or (name == args.label and not mentions(args.columns, name)):
            return True
        if is_needed:
            return not is_needed(name)
        is_named = name == args.group or mentions(args.columns + args.supplementary + args.categorical, name)
        return bool(args.columns) and not is_named

    notes: list[str] = []
    keep_na = keep_na or {}
    options = {name: vars(args)[name] for name in ("encoding", "separator", "decimal", "header", "skip_rows")}
    table = read_csv(args.file, text=keeps_text, na=args.na or (), keep_na=keep_na, notes=notes, **options)
    find_columns(args.text, table, "--text")
    note(args, *notes)
    return Source(table, keep_na)


def mentions(words: Iterable[str], name: str) -> bool:
    """Whether a flag's words include this column."""
    return any(word == name or any(_matches(part, name) for part in word.split(",")) for word in words)


def find_columns(words: Iterable[str], names: Collection[str], flag: str) -> list[str]:
    """The columns that a flag's words name. Each word is a column's name, or patterns separated by commas."""
    found = []
    for word in words:
        for part in [word] if word in names else word.split(","):
            matching = [part] if part in names else [name for name in names if _matches(part, name)]
            if not matching:
                raise ValueError(
                    f"{flag} names {part!r}, which is not a column. There are {listed(names, 12)}."
                )
            found += matching
    return list(dict.fromkeys(found))


def _matches(pattern: str, name: str) -> bool:
    if "*" not in pattern:
        return pattern.strip() == name
    return bool(re.fullmatch(re.escape(pattern.strip()).replace(r"\*", ".*"), name))
