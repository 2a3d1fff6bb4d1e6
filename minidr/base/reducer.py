"""The base of every estimator that turns rows into scores: it reads them as Rows, and handles missing values."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, ClassVar, Literal, get_args

import numpy as np

from ..maths import mca
from ..maths.large.blocks import blocks
from ..maths.large.moments import mean_and_sd
from ..maths.notation import Matrix, Vector
from ..maths.numerics.scaling import Scale, Scaling, scaling
from ..tables.cells import is_categorical, is_quantity, listed
from ..tables.columns import Columns
from .answers import check_answers, refuse_stray_words, with_known_answers
from .checks import require_rows
from .estimator import Estimator
from .options import declared, option, result
from .rows import Category, Rows, questions, read_rows
from .weights import require_some_weight

# What each value of the option `missing` does.
WAYS = {
    "drop": "fits on the complete rows, and gives the others NaN scores",
    "impute": "fills in the training mean, or the most frequent answer",
    "category": "treats a missing answer as one more category, and fills numbers with their mean",
    "pairwise": "takes each pair of columns over the rows that have both, and scores a row from its known values",
    "fiml": "uses every known value, by full information maximum likelihood",
    "mask": "trains on the known values, and can then `fill` the others",
    "prorate": "scores a row from its other answers, if it has at least half of them",
}


def missing_option(*further: str) -> Any:
    ways = (f'"{way}" {WAYS[way]}.' for way in ("drop", "impute", *further))
    return option("error", f"What to do about missing values. {' '.join(ways)}")


def scale_option() -> Any:
    return option(
        None, 'Put columns on a common scale: "standard" (mean 0, variance 1) or "minmax" (from 0 to 1).'
    )


@declared
class Reducer(Estimator):
    """A subclass writes `fit`, from `_training_rows`, and `_encode`, which gives the scores of a block of rows."""

    _: KW_ONLY
    missing: Literal["error", "drop", "impute"] = missing_option()

    all_categories_: Sequence[Category] = result(())  # every answer that the fit met
    ordered_: Sequence[str] = result(())  # the columns whose categories have a declared order
    unweighted_: Sequence[Category] = result(())  # answers that only rows of weight 0 gave
    # True in files of format 1 and 2, which gave them average scores.
    scores_empty_rows_: bool = result(False)
    fill_values_: Vector | None = result(None)  # the training means, if they fill missing values
    fill_codes_: Vector | None = result(None)  # the commonest answers, likewise

    _cells: ClassVar[int] = 2**19  # in a block of rows that is encoded at once

    @property
    def numeric_columns_(self) -> list[str]:
        categorical = dict(self.all_categories_)
        return [name for name in self.columns_ if name not in categorical]

    @property
    def owners_(self) -> list[str]:
        """The column behind each column of the coded table: the numbers, and then the categories."""
        return self.numeric_columns_ + [name for name, _ in self.all_categories_]

    def rows(self, X: Any, weights: Any = None) -> Rows:
        """The rows of X that get scores, with missing values and categories treated as they were in the fit."""
        rows = self._usable_rows(self._match(X), list(dict(self.all_categories_)), weights, is_fit=False)
        if rows.categorical:
            rows = with_known_answers(
                rows, list(self.all_categories_), self.get_params()["unknown"], self.unweighted_
            )
        return rows if self.fill_values_ is None else rows.filled(self.fill_values_, self.fill_codes_)

    def _encode(self, rows: Rows) -> Matrix:
        raise NotImplementedError

    def _transform(self, X: Any) -> Matrix:
        return self.rows(X).each(self._encode, self.n_components_, self._cells)

    def _categorical(self, table: Columns) -> list[str]:
        """The columns of a training table that hold categories."""
        return []

    def _training_rows(self, table: Columns, sample_weight: Any = None, least: int = 2) -> Rows:
        """The rows to fit. There must be at least `least`."""
        rows = self._usable_rows(table, self._categorical(table), sample_weight, is_fit=least > 0)
        if rows.categories and rows.places is not None:
            met, rows = rows.categories, rows.with_own_categories()
            if rows.weights is not None:
                self.unweighted_ = sorted(set(met) - set(rows.categories), key=repr)
        self.ordered_ = [name for name in rows.categorical if rows.orders[name]]
        require_rows(
            rows.n, least, "" if rows.places is None else ", with a weight and few enough missing values"
        )
        self.n_rows_, self.all_categories_ = rows.n, rows.categories
        if self.missing in ("impute", "category") and rows.n:
            self.fill_values_, self.fill_codes_ = rows.means(), rows.commonest()
        return rows if self.fill_values_ is None else rows.filled(self.fill_values_, self.fill_codes_)

    def _usable_rows(self, table: Columns, categorical: list[str], weights: Any, is_fit: bool) -> Rows:
        missing: str = self.options_.missing
        may_be_sparse = "sparse" in self._input_tags
        rows = read_rows(table, self.columns_, categorical, weights, missing == "category", may_be_sparse)
        if is_fit and rows.weights is not None:
            require_some_weight(rows.weights)
        if not rows.has_gaps:
            return rows
        if missing == "error" and (names := rows.gappy_columns()):
            ways = get_args(self.__dataclass_fields__["missing"].type)[1:]
            choices = "; or ".join(f'missing="{way}", which {WAYS[way]}' for way in ways)
            raise ValueError(
                f"There are missing values (NaN or empty cells) in {listed(names)}. Pass {choices}."
            )
        return rows.usable("category" if self.scores_empty_rows_ else missing, needs_values=is_fit)


@declared
class Categorical(Reducer):
    """A reducer that takes categories."""

    _: KW_ONLY
    unknown: Literal["error", "ignore"] = option(
        "error",
        'For an answer not seen in the fit, "ignore" uses the average answer to its question. '
        "Unlike other options, this takes effect without a new fit.",
    )

    _input_tags = {"categorical": True, "string": True}


@declared
class Mixed(Categorical):
    """A reducer that takes numbers and categories together. A column is what its type says."""

    _: KW_ONLY
    categorical: Sequence[Any] | str | None = option(
        None, "Columns of numbers that are codes for categories."
    )

    def _categorical(self, table: Columns) -> list[str]:
        coded = table.resolve(self.categorical, "categorical")
        return [name for name in self.columns_ if name in coded or not is_quantity(table[name])]

    def _training_rows(self, table: Columns, sample_weight: Any = None, least: int = 2) -> Rows:
        rows = super()._training_rows(table, sample_weight, least)
        if not rows.categorical:
            return rows
        self.notes_ += check_answers(rows, rows.categorical, rows.categorical)
        coded = table.resolve(self.categorical, "categorical")
        refuse_stray_words(
            rows, [name for name in rows.categorical if not (name in coded or is_categorical(table[name]))]
        )
        return rows


class Decoder(Reducer):
    """A reducer that can go back from scores to rows. A subclass writes `_decode`."""

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores: each number in its own units, and each likeliest answer.

        The columns are in the order of `columns_`. If any holds categories, the array holds objects.
        """
        self._require_rows_seen()
        table, names = Columns(Y), self._output_names()
        scores = table.matrix(names if set(names) <= set(table.names) else None).astype(float, copy=False)
        if scores.shape[1] != self.n_components_:
            raise ValueError(f"Expected {self.n_components_} columns of scores, but got {scores.shape[1]}.")
        X = np.empty((len(scores), len(self.columns_)), object if self.all_categories_ else float)
        for rows in blocks(len(X), len(self.columns_) + len(self.all_categories_), cells=2**16):
            X[rows] = self._as_columns(self._decode(scores[rows]))
        return X

    def _decode(self, Y: Matrix) -> Matrix:
        """The numbers in their own units, and then a column for each category, highest for the likeliest."""
        raise NotImplementedError

    def _as_columns(self, T: Matrix) -> Matrix:
        """What `_decode` gave, with each question's likeliest answer in place of its categories."""
        if not self.all_categories_:
            return T
        numeric, categories = self.numeric_columns_, self.all_categories_
        codes = mca.largest_by_question(T[:, len(numeric) :], questions(categories))
        answers = np.array([level for _, level in categories], object)[codes]
        answers[np.isnan(T).any(axis=1)] = None
        columns = dict(zip(numeric, T.T.astype(object))) | dict(zip(dict(categories), answers.T))
        return np.column_stack([columns[name] for name in self.columns_])


@declared
class Rebuilder(Decoder):
    """A decoder whose rebuilt numbers can be compared with the real ones."""

    scaling_: Scaling = result()

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error after reducing and rebuilding it, in scaled units."""

        def errors(rows: Rows) -> Matrix:
            return np.nanmean(self._squared_errors(rows), axis=1, keepdims=True)

        return self.rows(X).each(errors, 1)[:, 0]

    def _squared_errors(self, rows: Rows) -> Matrix:
        """One for each row and column, or NaN where the value is missing."""
        return ((rows.coded() - self._decode(self._encode(rows))) / self.scaling_.unit) ** 2


def learn_scaling(X: Matrix, scale: Scale, centre: bool) -> Scaling:
    mean, sd = mean_and_sd(X)
    origin, unit = scaling(scale, X, mean, sd)
    return Scaling(mean if centre else origin, unit)
