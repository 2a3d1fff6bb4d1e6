"""Read a measurement model in lavaan's syntax, and add what lavaan's cfa() assumes."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

import numpy as np

from ...maths.factors.cfa import Cells, Model
from ...tables.cells import listed

MAX_TERMS = 1_500
OPERATOR = re.compile(r"=\s?~|~\*~|~~|<~|:=|==|[~|<>=]")
START = re.compile(r"start\s*\((.*)\)")
LABEL = re.compile(r"[^\W\d][\w.]*")


@dataclass
class Term:
    """One cell of the model: `lhs =~ rhs` is a loading, and `lhs ~~ rhs` a variance or covariance."""

    lhs: str
    op: str
    rhs: str
    line: int = 0
    value: float | None = None  # what it is fixed at
    is_freed: bool = False  # by NA*
    label: str = ""
    start: float = math.nan  # where the search begins, from start(0.5)*


def term_key(lhs: str, op: str, rhs: str) -> tuple[str, ...]:
    """The same for `a ~~ b` and `b ~~ a`."""
    return (op, lhs, rhs) if op == "=~" else (op, *sorted((lhs, rhs)))


def read_model(text: str, columns: Collection[str]) -> tuple[list[Term], list[str], list[str]]:
    """Every term, written or assumed, and the names of the observed variables and of the factors."""
    terms = _written_terms(text)
    loadings = [term for term in terms.values() if term.op == "=~"]
    if not loadings:
        raise ValueError("The model defines no factor. Write a line for each, such as: speed =~ x1 + x2 + x3")
    factors = list(dict.fromkeys(term.lhs for term in loadings))
    first_line: dict[str, int] = {}
    for term in [*loadings, *terms.values()]:
        for name in (term.lhs, term.rhs):
            first_line.setdefault(name, term.line)
    observed = [name for name in first_line if name not in factors]
    for name in observed:
        if name not in columns:
            raise _error(
                first_line[name], f"{name!r} is neither a factor nor a column. There are {listed(columns)}"
            )
    indicators = {factor: [term for term in loadings if term.lhs == factor] for factor in factors}
    try:
        TopologicalSorter({f: [term.rhs for term in own] for f, own in indicators.items()}).prepare()
    except CycleError as error:
        name = error.args[1][0]
        raise _error(
            indicators[name][0].line, f"{name!r} is measured by itself. Give the factor its own name"
        ) from None
    if len(terms) + len(first_line) + len(factors) ** 2 // 2 > MAX_TERMS:
        raise ValueError(f"The model has more than {MAX_TERMS:,} terms, which is the limit.")

    for first, *_ in indicators.values():  # a factor takes its units from its first indicator
        if first.value is None and not first.is_freed:
            first.value = 1.0
    caused = [term.rhs for term in loadings]
    sole = {own[0].rhs for own in indicators.values() if len(own) == 1 and caused.count(own[0].rhs) == 1}
    exact = sole.difference(factors)  # a factor's only column is taken to measure it without error
    assumed = [Term(name, "~~", name, value=0.0 if name in exact else None) for name in observed + factors]
    assumed += [Term(a, "~~", b) for a, b in combinations([f for f in factors if f not in caused], 2)]
    for term in assumed:
        terms.setdefault(term_key(term.lhs, term.op, term.rhs), term)
    return list(terms.values()), observed, factors


def named_variables(text: str) -> set[str]:
    """Every column and factor that the model mentions."""
    return {name for term in _written_terms(text).values() for name in (term.lhs, term.rhs)}


def as_model(terms: list[Term], observed: list[str], factors: list[str]) -> Model:
    """Number the variables and the free parameters. If one term with a label is fixed, they all are."""
    fixed_labels: dict[str, float] = {}
    for term in terms:
        if (
            term.label
            and term.value is not None
            and fixed_labels.setdefault(term.label, term.value) != term.value
        ):
            raise _error(
                term.line, f"the label {term.label!r} is on terms that are fixed at different values"
            )
    values = [fixed_labels.get(term.label, term.value) for term in terms]
    parameters: dict[str | int, list[int]] = {}  # the free terms, of which those with one label share a value
    for row, term in enumerate(terms):
        if values[row] is None:
            parameters.setdefault(term.label or row, []).append(row)
    K = np.zeros((len(terms), len(parameters)))
    for column, rows in enumerate(parameters.values()):
        K[rows, column] = 1
    variables = observed + factors
    cells = as_cells([(term.lhs, term.op, term.rhs) for term in terms], variables)
    return Model(len(observed), len(variables), cells, np.array([value or 0.0 for value in values]), K)


def as_cells(terms: list[tuple[str, str, str]], variables: list[str]) -> Cells:
    number = {name: v for v, name in enumerate(variables)}
    is_loading, i, j = np.transpose([(op == "=~", number[rhs], number[lhs]) for lhs, op, rhs in terms])
    return Cells(is_loading == 1, i, j)


def _written_terms(text: str) -> dict[tuple[str, ...], Term]:
    """A term may be written twice, as in `NA*x + a*x`, to give it two modifiers."""
    terms: dict[tuple[str, ...], Term] = {}
    for left, op, right in _statements(text):
        for left_line, lhs in left:
            if "*" in lhs:
                raise _error(left_line, f"{lhs!r} has a modifier, which belongs on the right of {op}")
            for line, piece in right:
                *modifiers, rhs = map(str.strip, piece.split("*"))
                if not rhs:
                    raise _error(line, f"{piece!r} lacks a variable after the *")
                term = terms.setdefault(term_key(lhs, op, rhs), Term(lhs, op, rhs, line))
                for modifier in modifiers:
                    _modify(term, modifier, line)
                if len(terms) > MAX_TERMS:
                    raise _error(line, f"the model has more than {MAX_TERMS:,} terms, which is the limit")
    return terms


Pieces = list[tuple[int, str]]  # the text between plus signs, each with its line


def _statements(text: str) -> Iterator[tuple[Pieces, str, Pieces]]:
    """A line without an operator goes on from the line before."""
    statements: list[tuple[Pieces, str, Pieces]] = []
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        for part in filter(str.strip, re.split("[#!]", line)[0].split(";")):
            operators = ["".join(found.split()) for found in OPERATOR.findall(part)]
            if operators == ["~"]:
                raise _error(
                    number,
                    "regressions and intercepts (~) are out of scope. Use =~ to measure a factor, or ~~",
                )
            if operators not in ([], ["=~"], ["~~"]) or not (operators or statements):
                raise _error(number, f"expected one =~ or one ~~ in {part.strip()[:60]!r}")
            if operators:
                left, right = OPERATOR.split(part)
                statements.append(([(number, left)], operators[0], [(number, right)]))
            else:
                statements[-1][2].append((number, part))
    return ((_pieces(left), op, _pieces(right)) for left, op, right in statements)


def _pieces(lines: Pieces) -> Pieces:
    pieces: Pieces = []
    wants_name = True
    for number, text in lines:
        for token in filter(None, map(str.strip, re.split(r"(\+)", text))):
            if (token == "+") == wants_name:
                raise _error(
                    number,
                    "a name is missing before a +" if wants_name else f"a + is missing before {token!r}",
                )
            if wants_name:
                pieces.append((number, token))
            wants_name = not wants_name
    if wants_name:
        raise _error(lines[-1][0], "a name is missing beside the operator, or after the last +")
    return pieces


def _modify(term: Term, modifier: str, line: int) -> None:
    if modifier == "NA":
        term.is_freed = True
    elif LABEL.fullmatch(modifier):
        term.label = modifier
    elif start := START.fullmatch(modifier):
        term.start = _number(start[1], modifier, line)
    else:
        term.value = _number(modifier.removeprefix("(").removesuffix(")"), modifier, line)


def _number(text: str, modifier: str, line: int) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not abs(number) < 1e50:
        raise _error(line, f"{modifier!r} before the * must be a number, NA, a label, or start(number)")
    return number


def _error(line: int, problem: str) -> ValueError:
    return ValueError(f"In line {line} of the model, {problem}.")
