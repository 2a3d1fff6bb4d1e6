"""Read a CSV file as people save it: the right table, or a message that says what is in the way."""

import os
from collections.abc import Callable, Collection
from numbers import Integral
from pathlib import Path
from typing import Literal

from ..cells import listed
from ..columns import Table
from ..files import FilePath
from ..guess.totals import ends_in_totals, names_a_total
from ..spelling import looks_numeric
from .columns import typed_table
from .layout import find_table

MAX_BYTES = 1_000_000_000
# Files that people mistake for CSV, each with its endings and its first bytes.
OTHER_FORMATS = {
    "an SPSS file": ((".sav", ".zsav", ".por"), (b"$FL2", b"$FL3")),
    "a Stata file": ((".dta",), (b"<stata_dta>",)),
    "a Parquet file": ((".parquet", ".pq"), (b"PAR1",)),
    "an Arrow file": ((".feather", ".arrow"), (b"ARROW1",)),
    "a SAS file": ((".sas7bdat", ".xpt"), (b"HEADER RECORD",)),
    "an R data file": ((".rds", ".rda", ".rdata"), ()),
}


def read_csv(
    path: FilePath,
    *,
    encoding: str = "utf-8-sig",
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    text: Collection[str] | Callable[[str], bool] = (),
    na: Collection[str] = (),
    keep_na: dict[str, bool] | None = None,
    notes: list[str] | None = None,
) -> Table:
    """Read a CSV file into a dict of columns. Missing numbers are NaN, and missing text is None.

    The separator, the decimal mark and the header are found from the file unless given. `skip_rows` is
    the number of lines above the table, in place of any guess. `text` names columns to keep as text (or
    is a test of a column's name). `na` lists further values that mean "missing". `keep_na` says, by
    name, whether a bare NA in a text column is a label. The choice made for every other text column is
    added to it, so that the same dict reads a later file the same way. If `notes` is a list, a sentence
    is added to it for each thing that was skipped.
    """
    if skip_rows is not None and not (isinstance(skip_rows, Integral) and skip_rows >= 0):
        raise ValueError(f"--skip-rows (skip_rows=) must be a number of lines, 0 or more, not {skip_rows!r}.")
    if decimal not in (".", ",", None) or (
        separator is not None and len(separator.encode().strip(b'"\n')) != 1
    ):
        raise ValueError('The decimal mark must be "." or ",", and the separator one ASCII character.')
    na = [na] if isinstance(na, str) else [str(value) for value in na]
    sheet, sample = find_table(_read_lines(path, encoding), separator, header, skip_rows, na)
    last_row = sheet.row(max(sheet.texts)).cells
    *above, _ = next(iter(sample.values()))
    if names_a_total(last_row[0]) and above and all(map(looks_numeric, above)):
        raise _totals_error(last_row)  # before its label is mistaken for a stray word
    as_text = _text_columns(text, list(sample))
    table = typed_table(sheet, sample, as_text, decimal, na, {} if keep_na is None else keep_na)
    if ends_in_totals(table):
        raise _totals_error(last_row)
    if notes is not None:
        notes += sheet.notes
    return table


def _read_lines(path: FilePath, encoding: str) -> list[str]:
    too_large = (
        f"{path} is larger than the limit of {MAX_BYTES / 1e9:g} GB. Use a memory-mapped array, or"
        " partial_fit."
    )
    if os.path.getsize(path) > MAX_BYTES:
        raise ValueError(too_large)
    if os.fspath(path).lower().endswith((".xlsx", ".xlsm", ".xls", ".ods", ".numbers")):
        raise ValueError(
            f"{path} is an Excel or other spreadsheet workbook. Save the sheet as CSV (UTF-8) first."
        )
    try:
        with open(path, encoding=encoding) as file:
            content = file.read(os.path.getsize(path) or MAX_BYTES + 1)  # a pipe has no size to check first
    except UnicodeError:
        raise _not_text(path, encoding) from None
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    if "\0" in content:
        raise _not_text(path, encoding)
    if len(content) > MAX_BYTES:
        raise ValueError(too_large)
    return content.removeprefix("\ufeff").split("\n")


def _not_text(path: FilePath, encoding: str) -> ValueError:
    start = b""
    if os.path.isfile(path):  # a pipe cannot be read again
        with open(path, "rb") as file:
            start = file.read(16)
    for kind, (endings, signatures) in OTHER_FORMATS.items():
        if Path(path).suffix.lower() in endings or start.startswith(signatures):
            return ValueError(
                f"{path} is {kind}, not CSV. Export it as CSV, or in Python read it with another library,"
                " such as pandas, and pass the table."
            )
    if start.startswith(b"\x1f\x8b") or Path(path).suffix.lower() in (".zip", ".bz2", ".xz"):
        return ValueError(f"{path} is compressed. Unpack it first.")
    return ValueError(
        f"{path} is not {encoding.removesuffix('-sig')} text. If it has another encoding, name it, as in"
        " --encoding cp1252 or --encoding utf-16 (encoding=...). If it is an Excel workbook, save the sheet"
        " as CSV."
    )


def _text_columns(text: Collection[str] | Callable[[str], bool], names: list[str]) -> set[str]:
    if callable(text):
        return set(filter(text, names))
    wanted = {text} if isinstance(text, str) else set(text)
    if unknown := wanted - set(names):
        raise ValueError(
            f"There is no column {listed(unknown)} to read as text. There are {listed(names, 12)}."
        )
    return wanted


def _totals_error(last_row: list[str]) -> ValueError:
    return ValueError(
        f"The last row ({listed(last_row, 3)}) looks like a totals row, not an observation. "
        "Delete it, or if it is data, move it higher up."
    )
