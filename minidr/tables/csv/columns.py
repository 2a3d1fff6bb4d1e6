"""Convert a CSV file's rows into columns of numbers or of text. Anything ambiguous is an error.

For speed, a column that starts with plain numbers is parsed as it is read. In every other column, the
distinct spellings are collected first, and then each spelling is examined once.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, count
from typing import Any

import numpy as np

from ...maths.notation import Vector
from .. import spelling
from ..columns import Table
from ..guess.labels import ID_NAME, is_named
from ..spelling import GAP_WORDS, MISSING_MARKERS, is_word, looks_numeric, to_number
from .header import Sample
from .sheet import WAS_QUOTED, Sheet

Parser = Callable[[str], float]  # `float` and `int` stand for numpy's own parsers
AS_TEXT = "or read the column as text (--text NAME; text=[...])."


class Column:
    """A column that is not parsed yet. Row i is spelt `spellings[codes[i]]`."""

    def __init__(self, name: str, spellings: list[str], codes: Vector, sheet: Sheet, na: Collection[str]):
        self.name, self.spellings, self.codes, self.sheet = name, spellings, codes.astype(int), sheet
        self.texts = ["" if text in na else text for text in map(str.strip, spellings)]

    def error(self, text: str, problem: str) -> ValueError:
        row = np.argmax(self.codes == self.texts.index(text))
        line = list(self.sheet.texts)[row]
        return ValueError(f"{text[:60]!r} in column {self.name!r}, row {row + 1} (line {line}) {problem}")

    def count(self, texts: set[str]) -> int:
        """How many rows hold one of these texts."""
        return np.bincount(self.codes)[[text in texts for text in self.texts]].sum()

    def holds_lists(self) -> bool:
        """Whether it holds integers, and in a few cells several of them, such as the references "4,6"."""
        lists = set(filter(spelling.is_list, self.texts))
        return bool(lists) and self.count(lists) < len(self.codes) / 2 and "." not in "".join(self.texts)

    def holds_numbers(self) -> bool:
        """Whether it is numeric. A few words among many numbers are an error, and do not make it text."""
        numbers = set(filter(looks_numeric, self.texts))
        words = list(filter(is_word, (text for text in self.texts if text not in numbers)))
        are_digits = all(map(str.isdigit, numbers))
        if not numbers or (are_digits and any(map(spelling.CODE.fullmatch, numbers))):
            return not (numbers or words)
        if not words:
            return True
        if all(map(spelling.ACCOUNTING.fullmatch, words)):
            raise self.error(
                words[0], f"may be a negative number. If so, write it with a minus sign in front, {AS_TEXT}"
            )
        n_words, n_numbers = self.count(set(words)), self.count(numbers)
        are_stray = n_words <= max(1, n_numbers / 9) or (len(set(words)) <= 3 and len(numbers) > 10)
        is_identifier = are_digits and is_named(self.name, ID_NAME)  # such as 17, 18, A4
        if n_numbers > n_words and are_stray and not is_identifier:
            raise self.error(
                words[0],
                "is not a number, but most of the column is. Correct it, or declare it missing"
                f" (--na VALUE; na=[...]), {AS_TEXT}",
            )
        return False

    def as_numbers(self, mark: str) -> Vector:
        """Integers if every cell is written as one, and otherwise floats. `mark` is "" if it is unknown."""
        values = np.empty(len(self.texts))
        for k, text in enumerate(self.texts):
            if not mark and spelling.EITHER_WAY.fullmatch(text):
                raise self.error(
                    text,
                    "could have a decimal mark or a thousands separator. Say which mark is the decimal one"
                    " (--decimal , or --decimal .; decimal=...), or save the file without thousands separators.",
                )
            try:
                values[k] = to_number(mark, (), text)
            except ValueError:
                raise self.error(
                    text,
                    "has a thousands separator, or a different decimal mark from the rest of the file. Save the"
                    f" numbers without thousands separators and with one decimal mark, {AS_TEXT}",
                ) from None
        is_whole = not re.search("[.,eE]", "".join(self.texts)) and np.abs(values).max() < 2**53
        return values.astype(np.int64 if is_whole else float)[self.codes]

    def as_labels(self, keep_na: dict[str, bool]) -> Vector:
        """Text, with None for missing values. How NA was read is recorded in `keep_na`."""
        are_codes, gaps = self._has_unquoted_codes(), GAP_WORDS
        if keep_na.setdefault(self.name, are_codes):
            gaps = GAP_WORDS[1:] if are_codes else []
        labels = [
            None if not text or (text in gaps and WAS_QUOTED not in written) else spelling.tidy(text)
            for text, written in zip(self.texts, self.spellings)
        ]
        return np.array(labels, object)[self.codes]

    def _has_unquoted_codes(self) -> bool:
        """Whether it holds codes such as FR and DE without quotes. Only then is an unquoted NA a label."""
        if "NA" + WAS_QUOTED in self.spellings or not spelling.are_capital_codes(self.texts):
            return False
        cells = zip(map(self.texts.__getitem__, self.codes), self.sheet.texts.values())
        return next(f'"{cell}"' not in line for cell, line in cells if cell not in ("", *GAP_WORDS))


def typed_table(
    sheet: Sheet,
    sample: dict[str, Sample],
    as_text: Collection[str],
    decimal: str | None,
    na: Collection[str],
    keep_na: dict[str, bool],
) -> Table:
    """Each column as numbers or as text. `sample` holds the first cells of each."""
    numbers = {
        name: list(filter(looks_numeric, top))
        for name, top in sample.items()
        if name not in as_text and not any(map(is_word, top))
    }
    mark = decimal or spelling.decimal_mark(chain(*numbers.values()), sheet.separator)
    decimals = [name for name, top in numbers.items() if mark and mark in "".join(top)]
    whole = [name for name, top in numbers.items() if "".join(top).replace("-", "").isdigit()]
    table, spellings = _load(sheet, list(sample), _plans(sheet, decimals, whole, mark, na), whole)

    columns = [Column(name, list(spellings[name]), table[name], sheet, na) for name in spellings]
    if sheet.separator == "," and mark == ".":  # then a comma in a cell is not a decimal mark
        as_text = {*as_text, *(column.name for column in columns if column.holds_lists())}
    numeric = {column for column in columns if column.name not in as_text and column.holds_numbers()}
    mark = mark or spelling.decimal_mark(chain(*(column.texts for column in numeric)), sheet.separator)
    for column in columns:
        table[column.name] = column.as_numbers(mark) if column in numeric else column.as_labels(keep_na)

    # A number that is declared missing matches any spelling of it: -99 also matches -99.0.
    codes = [to_number(".", (), text.replace(",", ".")) for text in filter(spelling.NUMBER.fullmatch, na)]
    for name, values in table.items():
        if codes and values.dtype != object and (is_code := np.isin(values, codes)).any():
            table[name] = np.where(is_code, np.nan, values)
    return table


def _plans(
    sheet: Sheet, decimals: list[str], whole: list[str], mark: str, na: Collection[str]
) -> Iterator[dict[str, Parser]]:
    """Ways to parse the columns that start with numbers, from the fastest to the most tolerant."""
    in_cell = rf'[^{re.escape(sheet.separator)}"\s]'
    leading_zero = re.compile(rf"0(?<!{in_cell}0)\d")  # 007 must not become 7
    underscored = re.compile(rf"(?<!{in_cell})[-+.\deE]+_\d")  # 1_000 must not become 1000, as in Python
    lines = sheet.texts.values()
    if whole and any(map(leading_zero.search, lines)):
        whole = []
    tolerant: Parser = lru_cache(4096)(partial(to_number, mark, na))
    yield dict.fromkeys(decimals, float if mark == "." else tolerant) | dict.fromkeys(whole, int)
    if not any("_" in text and underscored.search(text) for text in lines):
        with_gaps = _or_missing(float, na) if mark == "." else tolerant
        yield dict.fromkeys(decimals, with_gaps) | dict.fromkeys(whole, _or_missing(int, na))
    yield dict.fromkeys(decimals, tolerant)


def _or_missing(parse: Parser, na: Collection[str]) -> Parser:
    """A parser that also accepts missing values. It is a dict lookup, which is faster than a Python function."""

    class Lookup(dict[str, float]):
        __missing__ = staticmethod(parse)

    return Lookup.fromkeys([*MISSING_MARKERS, *map(str.upper, MISSING_MARKERS), *na], np.nan).__getitem__


def _load(
    sheet: Sheet, names: list[str], plans: Iterator[dict[str, Parser]], whole: list[str]
) -> tuple[Table, dict[str, Any]]:
    """Follow the first plan that can parse every cell. If none can, parse nothing yet."""
    for parsers in plans:
        with suppress(ValueError):
            return _follow(parsers, sheet, names, whole)
        too_long = [line for line, text in sheet.texts.items() if text.count(sheet.separator) >= len(names)]
        sheet.even_out(too_long, len(names))
    sheet.even_out(sheet.texts, len(names))
    return _follow({}, sheet, names, whole)


def _follow(
    parsers: dict[str, Parser], sheet: Sheet, names: list[str], whole: list[str]
) -> tuple[Table, dict[str, Any]]:
    """Parse the columns that have a parser. For the others, return codes, and the spelling of each code."""
    spellings = {name: defaultdict[str, int](count().__next__) for name in names if name not in parsers}
    readers = [parsers.get(name) or spellings[name].__getitem__ for name in names]
    fields = [(str(j), "int64" if reader is int else "float64") for j, reader in enumerate(readers)]
    converters = {j: reader for j, reader in enumerate(readers) if reader not in (float, int)}
    with warnings.catch_warnings(action="error"):  # numpy 1 only warns when it truncates 1.5 to 1
        records: Any = sheet.load(sheet.texts.values(), fields, converters=converters)
    table = {name: records[str(j)].copy() for j, name in enumerate(names)}
    for name in parsers.keys() & whole:
        if np.any(np.abs(table[name], dtype=float) >= 1e15):
            raise ValueError("A number with so many digits may be a code.")
        if not np.isnan(table[name]).any():
            table[name] = table[name].astype(np.int64, copy=False)
    return table, spellings
