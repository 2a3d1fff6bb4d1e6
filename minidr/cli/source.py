"""Read a command's FILE, and find the columns that its flags name."""

import argparse
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from .. import datasets
from ..tables.cells import listed
from ..tables.columns import Table, as_table
from ..tables.csv.reader import read_csv
from .outputs import note


class Source(NamedTuple):
    table: Table
    labels: Collection[str]  # the columns that a bundled data set declares to be labels
    keep_na: dict[str, bool]  # for each text column, whether a bare NA was read as a label


def read_source(
    args: argparse.Namespace,
    is_wanted: Callable[[str], bool] | None = None,
    keep_na: Mapping[str, bool] | None = None,
) -> Source:
    """Columns that will not be analysed are read as text, so that a flaw in one of them stops nothing."""
    if not os.path.exists(args.file):
        if args.file not in datasets.names():
            raise ValueError(
                f"There is no file {args.file!r}. The bundled data sets are {', '.join(datasets.names())}."
            )
        data, labels, _ = datasets.load(args.file)
        return Source(as_table(data) | labels, list(labels), {})

    def is_text(name: str) -> bool:
        if args.matrix is not None or name == args.weights:
            return False
        if mentions(args.text, name) or mentions(args.drop, name):
            return True
        if name == args.label and not mentions(args.columns, name):
            return True
        if is_wanted is not None:
            return not is_wanted(name)
        named = [*(args.columns or ()), *(args.supplementary or ()), *(args.categorical or ())]
        if mentions(named, name) or name == args.group:
            return False
        return bool(args.columns)

    notes: list[str] = []
    keep_na = dict(keep_na or {})
    separator = "\t" if args.separator in ("tab", r"\t") else args.separator
    table = read_csv(
        args.file,
        encoding=args.encoding,
        separator=separator,
        decimal=args.decimal,
        header=args.header,
        skip_rows=args.skip_rows,
        text=is_text,
        na=args.na or (),
        keep_na=keep_na,
        notes=notes,
    )
    find_columns(args.text, table, "--text")
    note(args, *notes)
    return Source(table, [], keep_na)


def mentions(words: Sequence[str] | None, name: str) -> bool:
    return any(word == name or any(_matches(part, name) for part in word.split(",")) for word in words or ())


def find_columns(words: Sequence[str] | None, names: Collection[str], flag: str) -> list[str]:
    """The columns that a flag's words name. A word is a column, or else patterns with commas between."""
    found = []
    for word in words or ():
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
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.strip().split("*"))), name))
