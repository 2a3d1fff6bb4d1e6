"""A file that holds a covariance or correlation matrix: read it for --matrix, and refuse it otherwise."""

import argparse

import numpy as np

from ..maths.notation import Vector
from ..models.core.covariance import refuse_matrix_as_rows
from ..tables.columns import Columns, Table
from ..tables.guess.labels import is_text
from .source import find_columns

NEED_ROWS = (
    "scores",
    "weights",
    "label",
    "group",
    "supplementary",
    "diagnostics",
    "bootstrap",
    "clusters",
    "log",
)


def check_matrix_flags(args: argparse.Namespace) -> None:
    if args.matrix < 3:
        raise ValueError(
            f"--matrix takes the number of rows behind the matrix, at least 3, not {args.matrix}."
        )
    for flag in NEED_ROWS:
        if getattr(args, flag) not in (None, False, []):
            raise ValueError(
                f"--{flag} needs the rows, and a matrix holds only their covariances. Leave it out, or analyse"
                " the table that the matrix came from."
            )


def chosen_matrix(table: Table, args: argparse.Namespace) -> Table:
    """The rows and columns that --columns and --drop leave, without the column of names."""
    names, n = list(table), Columns(table).n_rows
    rows = list(range(n))
    if len(names) == n + 1:
        row_names = list(map(str, table[names.pop(0)]))
        if args.header is False:
            table = dict(zip(row_names, (table[name] for name in names)))
            names = list(table)
        elif set(row_names) == set(names):
            rows = [row_names.index(name) for name in names]
    if len(names) != n:
        return table  # which the estimator refuses, since it is not square
    wanted = find_columns(args.columns, names, "--columns") or names
    dropped = find_columns(args.drop, names, "--drop")
    kept = {name: row for name, row in zip(names, rows) if name in wanted and name not in dropped}
    if not kept:
        raise ValueError("No column is left to analyse. Name some with --columns.")
    return {name: table[name][list(kept.values())] for name in kept}


def has_units(C: Table) -> bool:
    """Whether it holds covariances. A correlation matrix has ones, or blanks, on its diagonal."""
    diagonal = [column[j] for j, column in enumerate(C.values()) if j < len(column) and not is_text(column)]
    return any(value != 1 and not np.isnan(value) for value in diagonal)


def refuse_matrix(table: Table) -> None:
    if len(table) - Columns(table).n_rows not in (0, 1):
        return
    try:
        refuse_matrix_as_rows(Columns({name: as_numbers(column) for name, column in table.items()}))
    except ValueError:
        raise ValueError(
            "This is a correlation or covariance matrix, not a table of rows. Analyse it by pca, efa or cfa with"
            " --matrix N, where N is the number of rows behind it."
        ) from None


def as_numbers(column: Vector) -> Vector:
    """A column that was not chosen is read as text, whatever it holds."""
    if not is_text(column):
        return column
    try:
        return np.array([float((cell or "nan").replace(",", ".")) for cell in column])
    except ValueError:
        return column
