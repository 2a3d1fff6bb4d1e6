"""A file that holds a covariance or correlation matrix is read with --matrix, and refused without it."""

from argparse import Namespace
from contextlib import suppress

import numpy as np

from ..base.covariance import refuse_matrix_as_rows
from ..maths.notation import Vector
from ..tables.columns import Columns, Table
from ..tables.guess.labels import has_words, is_text
from .source import find_columns

NEED_ROWS = [
    "scores",
    "weights",
    "label",
    "group",
    "supplementary",
    "diagnostics",
    "bootstrap",
    "clusters",
    "log",
]


def chosen_matrix(table: Table, args: Namespace) -> Table:
    """The rows and columns that are left after --columns and --drop, without the column of names."""
    if flags := list(filter(vars(args).get, NEED_ROWS)):
        raise ValueError(
            f"--{flags[0]} needs the rows, and a matrix holds only their covariances. Leave it out, or analyse"
            " the table that the matrix came from."
        )
    n = Columns(table).n_rows
    row_names = list(table)
    if len(table) == n + 1:
        row_names = list(map(str, table.pop(row_names[0])))
        if args.header is False:
            table = dict(zip(row_names, table.values()))
        elif set(row_names) != set(table):  # the rows are named differently, so they go by position
            row_names = list(table)
    if len(table) != n:
        return table  # the estimator will refuse it, since it is not square
    wanted = find_columns(args.columns, table, "--columns") or table
    dropped = find_columns(args.drop, table, "--drop")
    kept = [name for name in table if name in wanted and name not in dropped]
    if not kept:
        raise ValueError("No column is left to analyse. Name some with --columns.")
    rows = list(map(row_names.index, kept))
    return {name: table[name][rows] for name in kept}


def refuse_matrix(table: Table) -> None:
    if len(table) - Columns(table).n_rows in (0, 1):
        refuse_matrix_as_rows(Columns({name: as_numbers(column) for name, column in table.items()}))


def as_numbers(column: Vector) -> Vector:
    """Convert a column of text if it holds only numbers. Columns that were not chosen are all read as text."""
    if is_text(column) and not has_words(column, or_codes=True):
        with suppress(ValueError):
            return np.array([float((cell or "nan").replace(",", ".")) for cell in column])
    return column
