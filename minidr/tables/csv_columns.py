"""Read the rows of a CSV file into columns of numbers and columns of text."""

import sys
from collections.abc import Collection, Iterator

import numpy as np

from ..maths.notation import Vector
from . import csv_cells
from .columns import Table
from .csv_cells import Cells
from .csv_layout import Layout
from .csv_rows import Rows
from .labels import is_lettered_identifier


def typed_table(
    layout: Layout,
    as_text: Collection[str],
    decimal: str | None,
    na: Collection[str],
    keep_na: dict[str, bool],
) -> Table:
    """Each column as numbers or as text. Only those with something unusual in them are judged cell by cell."""
    names, rows = layout.names, layout.rows
    samples = {
        name: sample
        for name, sample in zip(names, layout.sample)
        if name not in as_text and not csv_cells.is_word(sample[0], na)
    }
    usual_mark = "" if rows.separator == ";" else "."
    mark = decimal or csv_cells.sure_mark(list(samples.values())) or usual_mark
    table, texts = _read_columns(layout, samples, mark, na)

    written_numbers = []  # these wait until the file's decimal mark is known
    for name in filter(texts.__contains__, names):
        cells = Cells(name, texts[name], rows)
        is_text = name in as_text or is_lettered_identifier(name, cells.texts)
        if not is_text and csv_cells.holds_numbers(cells, na):
            written_numbers.append(cells)
        else:
            keep_na.setdefault(name, csv_cells.na_is_label(cells, na))
            table[name] = csv_cells.to_text(cells.texts, na, keep_na[name])
    if written_numbers and decimal is None:
        has_points = any(c.dtype.kind == "f" and np.any(c > np.floor(c)) for c in table.values())
        mark = "," if mark == "," else csv_cells.decimal_mark(written_numbers, rows.separator, has_points)
    table |= {cells.name: csv_cells.to_numbers(cells, mark, na) for cells in written_numbers}
    codes = [
        float(text.replace(",", ".").replace("−", "-")) for text in na if csv_cells.NUMBER.fullmatch(text)
    ]
    return {name: _without_codes(table[name], codes) for name in names}


def _without_codes(column: Vector, codes: list[float]) -> Vector:
    """A number that is declared missing is so however it is spelt: -99 stands for -99.0 too."""
    if not codes or column.dtype == object:
        return column
    is_code = np.isin(column, codes)
    return np.where(is_code, np.nan, column) if is_code.any() else column


def _read_columns(
    layout: Layout, samples: dict[str, list[str]], mark: str, na: Collection[str]
) -> tuple[Table, dict[str, list[str]]]:
    """Those columns with a sample that hold plain numbers all the way down, and the cells of all the others."""
    types = {name: _expected_type(sample, mark, na) for name, sample in samples.items()}
    numbers: dict[str, list[Vector]] = {name: [] for name in samples}
    texts: dict[str, list[str]] = {name: [] for name in layout.names if name not in samples}
    for name, cells in _pieces(layout.rows, layout.names, types):
        if name in texts:
            texts[name] += map(sys.intern, cells)  # labels repeat, so each is kept once
        elif name in numbers:
            values = csv_cells.plain_numbers(cells, mark, na) if cells.dtype == object else cells.copy()
            if values is None or (values.dtype.kind == "i" and np.abs(values, dtype=float).max() >= 1e15):
                del numbers[name]
            else:
                numbers[name].append(values)

    if unusual := samples.keys() - numbers.keys():  # read these again, as text
        texts |= {name: [] for name in unusual}
        for name, cells in _pieces(layout.rows, layout.names, {}):
            if name in unusual:
                texts[name] += map(sys.intern, cells)
    return {name: np.concatenate(numbers.pop(name)) for name in list(numbers)}, texts


def _expected_type(sample: list[str], mark: str, na: Collection[str]) -> str:
    """What `np.loadtxt` may make of a column. It knows nothing of gaps, decimal commas or codes for missing."""
    values = csv_cells.plain_numbers(sample, mark, na)
    if values is None or np.isnan(values).any() or any(map(csv_cells.looks_numeric, na)):
        return "object"
    return "object" if values.dtype.kind == "f" and mark != "." else values.dtype.name


def _pieces(rows: Rows, names: list[str], types: dict[str, str]) -> Iterator[tuple[str, Vector]]:
    """Each column's name and cells, a block of rows at a time, so that few cells are strings at once."""
    expected = [types.get(name, "object") for name in names]
    height = max(64, 2**13 // len(names))
    for start in range(0, len(rows.texts), height):
        yield from zip(names, rows.part(start, start + height).typed_columns(expected))
