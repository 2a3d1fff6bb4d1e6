"""Read a CSV file as people really save it. The result is the right table, or an error that explains the problem."""

import os
import re
from collections.abc import Callable, Collection
from numbers import Integral
from typing import Literal

from ..cells import listed
from ..columns import Table
from ..files import FilePath
from ..guess.totals import ends_in_totals, names_a_total
from ..spelling import mostly_numbers
from .columns import typed_table
from .layout import find_table

MAX_BYTES = 1_000_000_000
# Files that people mistake for CSV. A pattern matches the end of the file's name, or its first bytes.
OTHER_FORMATS = {
    "an Excel or other spreadsheet": rb"\.(xls[xm]?|ods|numbers)$",
    "an SPSS": rb"\.(z?sav|por)$|^\$FL[23]",
    "a Stata": rb"\.dta$|^<stata_dta>",
    "a Parquet": rb"\.(parquet|pq)$|^PAR1",
    "an Arrow": rb"\.(feather|arrow)$|^ARROW1",
    "a SAS": rb"\.(sas7bdat|xpt)$|^HEADER RECORD",
    "an R data": rb"\.(rds|rda|rdata)$",
    "a compressed": rb"\.(zip|bz2|xz)$|^\x1f\x8b",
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

    The separator, the decimal mark and the header are detected, unless you give them. `skip_rows` is the
    number of lines above the table, and turns off the detection of titles. `text` names the columns to keep
    as text, or is a function that tests a column's name. `na` lists more values that mean "missing".

    `keep_na` says, for each text column that it names, whether an unquoted NA is a label. The choice made for
    every other text column is added to this dict, so that you can pass it again to read another file in the
    same way. If `notes` is a list, a sentence is added to it for each thing that was skipped.
    """
    if skip_rows is not None and not (isinstance(skip_rows, Integral) and skip_rows >= 0):
        raise ValueError(f"--skip-rows (skip_rows=) must be a number of lines, 0 or more, not {skip_rows!r}.")
    is_one_character = separator is None or len(separator.encode().strip(b'"\n')) == 1
    if decimal not in (".", ",", None) or not is_one_character:
        raise ValueError('The decimal mark must be "." or ",", and the separator one ASCII character.')
    na = [na] if isinstance(na, str) else list(map(str, na))
    sheet, sample = find_table(_read_lines(path, encoding), separator, header, skip_rows, na)
    last_row = sheet.row(max(sheet.texts)).cells
    if names_a_total(last_row[0]) and mostly_numbers(next(iter(sample.values()))[:-1]):
        raise _totals_error(last_row)  # before its label is reported as a stray word among numbers
    if callable(text):
        text = list(filter(text, sample))
    as_text = {text} if isinstance(text, str) else set(text)
    if unknown := as_text - set(sample):
        raise ValueError(
            f"There is no column {listed(unknown)} to read as text. There are {listed(sample, 12)}."
        )
    table = typed_table(sheet, sample, as_text, decimal, na, {} if keep_na is None else keep_na)
    if ends_in_totals(table):
        raise _totals_error(last_row)
    if notes is not None:
        notes += sheet.notes
    return table


def _read_lines(path: FilePath, encoding: str) -> list[str]:
    size = os.path.getsize(path)  # 0 for a pipe, whose size is known only after it has been read
    try:
        with open(path, encoding=encoding) as file:
            start = file.buffer.peek()  # type: ignore[attr-defined]
            content = file.read(-1 if size else MAX_BYTES + 1) if size <= MAX_BYTES else ""
    except UnicodeError:
        raise _not_text(path, start, encoding) from None
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    if "\0" in content:
        raise _not_text(path, start, encoding)
    if max(size, len(content)) > MAX_BYTES:
        raise ValueError(
            f"{path} is larger than the limit of {MAX_BYTES / 1e9:g} GB. Use a memory-mapped array, or partial_fit."
        )
    return content.removeprefix("\ufeff").split("\n")


def _not_text(path: FilePath, start: bytes, encoding: str) -> ValueError:
    """An error that names the file's real format, if its first bytes or its name show it."""
    for kind, pattern in OTHER_FORMATS.items():
        if re.search(pattern, start + os.fsencode(path).lower()):
            return ValueError(
                f"{path} is {kind} file, not CSV. Unpack it or export it as CSV. In Python, you can also read it"
                " with another library, such as pandas, and pass the table."
            )
    return ValueError(
        f"{path} is not {encoding.removesuffix('-sig')} text. If it has another encoding, name it, as in"
        " --encoding cp1252 or --encoding utf-16 (encoding=...). If it is an Excel workbook, save the sheet as CSV."
    )


def _totals_error(last_row: list[str]) -> ValueError:
    return ValueError(
        f"The last row ({listed(last_row, 3)}) looks like a totals row, not an observation. "
        "Delete it, or if it is data, move it higher up."
    )
