"""How a table becomes numbers, and how rebuilt numbers become a table again.

A fit calls `read_training`, and keeps the Coding that it returns. `transform` then calls `read_new`, which
treats new rows in the same way. Both give Rows (rows.py).
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..maths import mca
from ..maths.large.blocks import blocks
from ..maths.notation import Matrix, Vector
from ..tables.cells import is_categorical, is_quantity, listed
from ..tables.columns import Columns, with_logarithms
from .answers import check_answers, refuse_stray_words, with_known_answers
from .checks import require_rows
from .options import WAYS, ways_of
from .rows import Category, Rows, questions, read_rows
from .scikit_learn import require_fit
from .weights import require_some_weight


class Coding(NamedTuple):
    """The coded table has the numeric columns, and then a column of ones and zeros for each category."""

    inputs: list[str]  # every column of the training table
    has_names: bool  # False if those are only x0, x1, …
    columns: list[str]  # the ones that the model reads
    numeric: list[str]  # those of them that hold numbers
    categories: Sequence[Category] = ()  # every answer that the fit met in the others
    ordered: Sequence[str] = ()  # the columns whose categories have a declared order
    unweighted: Sequence[Category] = ()  # answers that only rows of weight 0 gave
    fill_values: Vector | None = None  # the training means, if they fill missing values
    fill_codes: Vector | None = None  # the commonest answers, likewise
    logged: Sequence[str] = ()  # the columns that are replaced by their logarithms
    takes_sparse: bool = False
    from_matrix: bool = False  # whether the fit saw only a covariance matrix

    @property
    def owners(self) -> list[str]:
        """The column behind each column of the coded table."""
        return self.numeric + [name for name, _ in self.categories]

    @property
    def categorical(self) -> list[str]:
        """The columns that hold categories."""
        return list(dict.fromkeys(name for name, _ in self.categories))

    def with_logarithms(self, table: Columns) -> Columns:
        if not self.logged:
            return table
        return Columns(with_logarithms({name: table[name] for name in self.columns}, self.logged))

    def without_logarithms(self, T: Matrix) -> Matrix:
        """Coded rows, with each number in its own units."""
        return np.exp(T, where=np.isin(self.owners, self.logged), out=T.copy()) if self.logged else T

    def decode(self, T: Matrix) -> Matrix:
        """Coded rows as the table's columns: the numbers in their own units, and each question's likeliest answer."""
        T = self.without_logarithms(T)
        if not self.categories:
            return T
        codes = mca.largest_by_question(T[:, len(self.numeric) :], questions(self.categories))
        answers = np.array([level for _, level in self.categories], object)[codes]
        answers[np.isnan(T).any(axis=1)] = None
        columns = dict(zip(self.numeric, T.T.astype(object))) | dict(zip(self.categorical, answers.T))
        return np.column_stack([columns[name] for name in self.columns])

    def rebuild(self, Y: Matrix, reconstruct: Callable[[Matrix], Matrix]) -> Matrix:
        """The table behind the scores Y. `reconstruct` turns a block of scores into coded rows."""
        X = np.empty((len(Y), len(self.columns)), object if self.categories else float)
        for rows in blocks(len(Y), len(self.columns) + len(self.categories), cells=2**16):
            X[rows] = self.decode(reconstruct(Y[rows]))
        return X


def read_training(
    model: Any,
    table: Columns,
    weights: Any = None,
    columns: list[str] | None = None,
    categorical: Sequence[str] = (),
    takes_sparse: bool = False,
    is_batch: bool = False,
) -> tuple[Coding, Rows]:
    """The rows that a model can fit, by its option `missing`, and how they were coded. A batch may have none."""
    columns = list(table.names) if columns is None else columns
    rows = _read(model, model.missing, table, columns, categorical, weights, takes_sparse)
    if rows.weights is not None and not is_batch:
        require_some_weight(rows.weights)
    if rows.has_gaps:
        rows = rows.usable(model.missing, needs_values=not is_batch)

    unweighted = []
    if (
        rows.categories and rows.places is not None
    ):  # some answers may have gone with the rows that were left out
        met, rows = rows.categories, rows.with_own_categories()
        if rows.weights is not None:
            unweighted = sorted(set(met) - set(rows.categories), key=repr)
    if not is_batch:
        require_rows(
            rows.n, 2, "" if rows.places is None else ", with a weight and few enough missing values"
        )

    ordered = [name for name in rows.categorical if rows.orders[name]]
    coding = Coding(
        inputs=list(table.names),
        has_names=table.is_named,
        columns=columns,
        numeric=list(rows.numeric),
        categories=rows.categories,
        ordered=ordered,
        unweighted=unweighted,
        takes_sparse=takes_sparse,
    )
    if model.missing not in ("impute", "category") or not rows.n:
        return coding, rows
    means, commonest = rows.means(), rows.commonest()
    return coding._replace(fill_values=means, fill_codes=commonest), rows.filled(means, commonest)


def read_mixed(
    model: Any, table: Columns, weights: Any = None, columns: list[str] | None = None
) -> tuple[Coding, Rows]:
    """The same for numbers and categories together. A column is what its type says, unless `categorical` names it."""
    coded = table.resolve(model.categorical, "categorical")
    categorical = [name for name in columns or table.names if name in coded or not is_quantity(table[name])]
    coding, rows = read_training(model, table, weights, columns, categorical)
    if categorical:
        model.notes_ += check_answers(rows, categorical, categorical)
        undeclared = [name for name in categorical if not (name in coded or is_categorical(table[name]))]
        refuse_stray_words(rows, undeclared)
    return coding, rows


def read_new(model: Any, X: Any, weights: Any = None) -> Rows:
    """The rows of X that a fitted model can score, with missing values and categories treated as in its fit."""
    table = matched(model, X)
    coding, missing = model.coding_, model.options_.missing
    table, categorical = coding.with_logarithms(table), coding.categorical
    rows = _read(model, missing, table, coding.columns, categorical, weights, coding.takes_sparse)
    if rows.has_gaps and coding.fill_values is None:
        rows = rows.usable(missing, needs_values=False)
    if categorical:
        rows = with_known_answers(rows, list(coding.categories), model.unknown, coding.unweighted)
    return rows if coding.fill_values is None else rows.filled(coding.fill_values, coding.fill_codes)


def read_scores(model: Any, Y: Any) -> Matrix:
    """Scores that a fitted model is to turn back into rows."""
    require_rows_seen(model)
    table, names = Columns(Y), list(model.get_feature_names_out())
    scores = table.matrix(names if set(names) <= set(table.names) else None).astype(float, copy=False)
    if scores.shape[1] != len(names):
        raise ValueError(f"Expected {len(names)} columns of scores, but got {scores.shape[1]}.")
    return scores


def matched(model: Any, X: Any) -> Columns:
    """X, with its columns under the names that they had in the model's fit."""
    require_rows_seen(model)
    coding = model.coding_
    return Columns(X).matched(coding.inputs, coding.columns, coding.has_names, type(model).__name__)


def require_rows_seen(model: Any) -> None:
    require_fit(model)
    if model.coding_.from_matrix:
        raise ValueError(
            f"This {type(model).__name__} was fitted to a matrix, so it lacks the columns' means, which it needs"
            " to score or rebuild rows. Fit it to the rows instead."
        )


def _read(
    model: Any,
    missing: str,
    table: Columns,
    columns: list[str],
    categorical: Sequence[str],
    weights: Any,
    takes_sparse: bool,
) -> Rows:
    """Every row that has a weight. By default, a missing value is an error."""
    rows = read_rows(table, columns, categorical, weights, missing == "category", takes_sparse)
    if rows.has_gaps and missing == "error" and (names := rows.gappy_columns()):
        choices = "; or ".join(f'missing="{way}", which {WAYS[way]}' for way in ways_of(model))
        raise ValueError(f"There are missing values (NaN or empty cells) in {listed(names)}. Pass {choices}.")
    return rows
