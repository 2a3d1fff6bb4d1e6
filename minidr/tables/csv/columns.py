"""Read a CSV file's rows into columns of numbers or of text, and never guess where a guess could be wrong.

Columns that start as plain numbers are parsed as they are read. In any other, each spelling is judged once.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np

from ...maths.notation import Vector
from .. import spelling
from ..columns import Table
from ..guess.labels import is_lettered_identifier
from ..spelling import CODE, EITHER_WAY, GAP_WORDS, GROUPED, MISSING_MARKERS, is_word, looks_numeric
from .sheet import WAS_QUOTED, Sheet

Parser = Callable[[str], float]  # `float` and `int` stand for numpy's own parsers
AS_TEXT = "or read the column as text (--text NAME; text=[...])."
LIST = re.compile(r"\d+(,\d+)+")


class Column(NamedTuple):
    name: str
    spellings: list[str]  # each once, in order of appearance
    codes: Vector  # the spelling in each row
    sheet: Sheet

    def error(self, text: str, problem: str) -> ValueError:
        row = int(np.argmax(self.codes == list(map(str.strip, self.spellings)).index(text)))
        line = list(self.sheet.texts)[row]
        return ValueError(f"{text[:60]!r} in column {self.name!r}, row {row + 1} (line {line}) {problem}")


class FloatOrGap(dict[str, float]):
    """Looks a cell up among the gaps, and hands any other to `float`, with no step in Python."""

    __missing__ = staticmethod(float)


class IntOrGap(dict[str, float]):
    __missing__ = staticmethod(int)


def typed_table(
    sheet: Sheet,
    sample: dict[str, tuple[str, ...]],
    as_text: Collection[str],
    decimal: str | None,
    na: Collection[str],
    keep_na: dict[str, bool],
) -> Table:
    """Each column as numbers or as text. `sample` has the first cells of each."""
    likely = {name: top for name, top in sample.items() if name not in as_text and not is_word(top[0], na)}
    has_bare_points = decimal != "," and sheet.separator == "," and _proves_points(likely.values(), na)
    sure_mark = "." if has_bare_points else spelling.sure_mark(likely.values())
    mark = decimal or sure_mark or ("" if sheet.separator == ";" else ".")
    decimals = [name for name, top in likely.items() if mark and _has_decimals(top, mark, na)]
    whole = [name for name, top in likely.items() if _is_whole(top)]
    plans = _plans(sheet, decimals, whole, mark, na)
    table, columns = _load_first(plans, sheet, list(sample), whole)

    if has_bare_points:
        as_text = {*as_text, *(column.name for column in columns if _holds_lists(column))}
    numeric = {c.name: c for c in columns if c.name not in as_text and _holds_numbers(c, na)}
    is_settled = decimal or has_bare_points or mark == ","
    late_mark = mark if is_settled else _late_mark(numeric.values(), has_points=bool(decimals))
    for column in columns:
        if column.name in numeric:
            is_in_doubt = not mark or "," in "".join(column.spellings)
            table[column.name] = _to_numbers(column, late_mark if is_in_doubt else mark, na)
        else:
            table[column.name] = _to_text(column, na, keep_na)
    declared = filter(spelling.NUMBER.fullmatch, na)
    codes = [spelling.to_number(".", (), text.replace(",", ".")) for text in declared]
    return {name: _without_codes(column, codes) for name, column in table.items()}


def _without_codes(column: Vector, codes: list[float]) -> Vector:
    """A number that is declared missing is so however it is spelt: -99 stands for -99.0 too."""
    if not codes or column.dtype == object:
        return column
    is_code = np.isin(column, codes)
    return np.where(is_code, np.nan, column) if is_code.any() else column


def _has_decimals(texts: Collection[str], mark: str, na: Collection[str]) -> bool:
    numbers = [text for text in texts if looks_numeric(text) and text not in na]
    return mark in "".join(numbers) and not any(is_word(text, na) for text in set(texts).difference(numbers))


def _proves_points(columns: Collection[Collection[str]], na: Collection[str]) -> bool:
    return spelling.sure_mark([top for top in columns if _has_decimals(top, ".", na)]) == "."


def _holds_lists(column: Column) -> bool:
    """Whether a column of whole numbers has now and then two or more in a cell, such as the references "4,6"."""
    texts = list(map(str.strip, column.spellings))
    is_list = np.array([bool(LIST.fullmatch(text)) and not GROUPED.fullmatch(text) for text in texts])
    return 0 < is_list[column.codes].mean() < 0.5 and not any("." in text for text in texts)


def _is_whole(texts: Collection[str]) -> bool:
    filled = [text.removeprefix("-") for text in texts if text.lower() not in MISSING_MARKERS]
    return "".join(filled).isdigit()


def _plans(
    sheet: Sheet, decimals: list[str], whole: list[str], mark: str, na: Collection[str]
) -> Iterator[dict[str, Parser]]:
    """A parser for each column that starts as numbers, from the quickest choice to the most forgiving."""
    in_cell = rf'[^{re.escape(sheet.separator)}"\s]'
    leading_zero = re.compile(rf"0(?<!{in_cell}0)\d")  # 007 must not become 7
    underscored = re.compile(rf"(?<!{in_cell})[-+.\deE]+_\d")  # nor 1_000 a thousand, as it would in Python
    if whole and any(map(leading_zero.search, sheet.texts.values())):
        whole = []
    forgiving: Parser = lru_cache(4096)(partial(spelling.to_number, mark, na))
    yield dict.fromkeys(decimals, float if mark == "." else forgiving) | dict.fromkeys(whole, int)
    if not any("_" in text and underscored.search(text) for text in sheet.texts.values()):
        gaps = dict.fromkeys([*MISSING_MARKERS, *map(str.upper, MISSING_MARKERS), *na], np.nan)
        with_gaps = FloatOrGap(gaps).__getitem__ if mark == "." else forgiving
        yield dict.fromkeys(decimals, with_gaps) | dict.fromkeys(whole, IntOrGap(gaps).__getitem__)
    yield dict.fromkeys(decimals, forgiving)


def _load_first(
    plans: Iterator[dict[str, Parser]], sheet: Sheet, names: list[str], whole: list[str]
) -> tuple[Table, list[Column]]:
    """Load by the first plan that takes every cell, or else with no parsers."""
    for parsers in plans:
        with suppress(ValueError):
            return _load(sheet, names, parsers, whole)
        too_long = [line for line, text in sheet.texts.items() if text.count(sheet.separator) >= len(names)]
        sheet.even_out(too_long, len(names))
    sheet.even_out(sheet.texts, len(names))
    return _load(sheet, names, {}, whole)


def _load(
    sheet: Sheet, names: list[str], parsers: dict[str, Parser], whole: list[str]
) -> tuple[Table, list[Column]]:
    """Parse the columns that have a parser. In the others, number the spellings as they turn up."""
    seen = {name: defaultdict[str, int](count().__next__) for name in names if name not in parsers}
    readers = [parsers.get(name) or seen[name].__getitem__ for name in names]
    fields = [(str(j), "int64" if reader is int else "float64") for j, reader in enumerate(readers)]
    converters = {j: reader for j, reader in enumerate(readers) if reader not in (float, int)}
    with warnings.catch_warnings(action="error"):  # numpy 1 only warns as it cuts 1.5 down to 1
        records: Any = sheet.load(sheet.texts.values(), fields, converters=converters)
    table = {name: records[str(j)].copy() for j, name in enumerate(names)}
    for name in parsers.keys() & whole:
        if np.any(np.abs(table[name], dtype=float) >= 1e15):
            raise ValueError("So many digits may be a code.")
        if not np.isnan(table[name]).any():
            table[name] = table[name].astype(np.int64, copy=False)
    return table, [Column(name, list(seen[name]), table[name].astype(int), sheet) for name in seen]


def _holds_numbers(column: Column, na: Collection[str]) -> bool:
    """Whether a column is numeric. A few words among many numbers are an error, not a change of type."""
    texts = list(map(str.strip, column.spellings))
    is_number = [looks_numeric(text) and text not in na for text in texts]
    numbers = set(compress(texts, is_number))
    if all(map(str.isdigit, numbers)) and any(map(CODE.fullmatch, numbers)):
        return False
    words = {text for text in set(texts) - numbers if is_word(text, na)}
    if not words:
        return True
    counts = np.bincount(column.codes)
    n_words, n_numbers = counts[[text in words for text in texts]].sum(), counts[is_number].sum()
    is_stray = n_words <= max(1, n_numbers / 9) or (len(words) <= 3 and len(numbers) > 10)
    if n_numbers > n_words and is_stray and not is_lettered_identifier(column.name, texts):
        raise column.error(
            next(filter(words.__contains__, texts)),
            "is not a number, though the rest of the column mostly is. Correct it, or declare it missing"
            f" (--na VALUE; na=[...]), {AS_TEXT}",
        )
    return False


def _late_mark(columns: Collection[Column], has_points: bool) -> str:
    """The decimal mark, once all the rows are seen, or an error if nothing in the file tells which it is."""
    texts = [list(map(str.strip, column.spellings)) for column in columns]
    if (mark := spelling.sure_mark(texts)) or has_points:
        return mark or "."
    for column, spellings in zip(columns, texts):
        for text in filter(EITHER_WAY.fullmatch, spellings):
            if "," in text or column.sheet.separator == ";":  # where 1.000 may be a thousand
                raise column.error(
                    text,
                    "could have a decimal mark or a thousands separator. Say which mark is the decimal one"
                    " (--decimal , or --decimal .; decimal=...), or save the file without thousands separators.",
                )
    return "."


def _to_numbers(column: Column, mark: str, na: Collection[str]) -> Vector:
    """Integers, if every cell was written as one, and otherwise floats."""
    values = np.empty(len(column.spellings))
    for k, text in enumerate(column.spellings):
        try:
            values[k] = spelling.to_number(mark, na, text)
        except ValueError:
            raise column.error(
                text.strip(),
                f"has a thousands separator, or a decimal mark other than the file's {mark!r}. Save the numbers"
                f" without thousands separators and with one decimal mark, {AS_TEXT}",
            ) from None
    is_whole = not re.search("[.,eE]", "".join(column.spellings)) and np.abs(values).max() < 2**53
    return values.astype(np.int64 if is_whole else float)[column.codes]


def _to_text(column: Column, na: Collection[str], keep_na: dict[str, bool]) -> Vector:
    """Labels, and None for a missing one."""
    labels = [None if text.strip() in ("", *na) else spelling.tidy(text) for text in column.spellings]
    are_codes = _has_bare_codes(column, labels)
    gaps: Sequence[str] = GAP_WORDS
    if keep_na.setdefault(column.name, are_codes):
        gaps = GAP_WORDS[1:] if are_codes else ()
    labels = [
        None if label in gaps and WAS_QUOTED not in text else label
        for label, text in zip(labels, column.spellings)
    ]
    return np.array(labels, object)[column.codes]


def _has_bare_codes(column: Column, labels: list[str | None]) -> bool:
    """Whether a bare NA is a label: only among codes that are themselves unquoted."""
    if "NA" + WAS_QUOTED in column.spellings or not spelling.are_capital_codes(filter(None, labels)):
        return False
    rows = zip(column.codes, column.sheet.texts.values())
    return next(f'"{labels[k]}"' not in text for k, text in rows if labels[k] not in (None, *GAP_WORDS))
