"""The table that the report analyses, the method that suits it, and its shuffled copies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..maths.analysis.shuffling import by_chance
from ..maths.notation import Matrix, Vector
from ..models.linear.famd import FAMD
from ..models.linear.mca import MCA
from ..models.linear.pca import PCA
from ..tables.categories import Factor, factorize
from ..tables.columns import Columns, Table
from ..tables.guess.labels import is_text
from ..tables.split import take_rows

MOST_ROWS = 5_000  # chance and stability are judged on a sample of this many
MOST_WORK = 1e9  # or of fewer, so that rows × width² stays below this
LEAST_ROWS = 500
Model = PCA | MCA | FAMD


@dataclass
class Study:
    """Text columns are categorical. Every row is used: a gap counts as the mean, or the commonest answer."""

    X: Table
    weights: Vector | None = None

    @cached_property
    def n_rows(self) -> int:
        return Columns(self.X).n_rows

    @cached_property
    def numbers(self) -> Table:
        return {name: column for name, column in self.X.items() if not is_text(column)}

    @cached_property
    def answers(self) -> dict[str, Factor]:
        return {name: factorize(column) for name, column in self.X.items() if is_text(column)}

    @cached_property
    def width(self) -> int:
        """How many numeric columns and categories there are."""
        return len(self.numbers) + sum(len(factor.levels) for factor in self.answers.values())

    def fit(self, k: int | None) -> Model:
        """PCA of numbers, MCA of categories, or FAMD of both."""
        model: Model
        if not self.answers:
            model = PCA(k, scale="standard", missing="impute")
        elif not self.numbers:
            model = MCA(k, solver="eigh", missing="impute")
        else:
            model = FAMD(k, missing="impute")
        return model.fit(self.X, sample_weight=self.weights)

    def only(self, rows: Vector) -> "Study":
        return Study(take_rows(self.X, rows), None if self.weights is None else self.weights[rows])

    def sample(self, most: int = MOST_ROWS) -> "Study":
        """Itself, unless it is too large to be fitted a hundred times."""
        most = int(np.clip(MOST_WORK / self.width**2, LEAST_ROWS, most))
        if self.n_rows <= most:
            return self
        return self.only(np.random.default_rng(0).permutation(self.n_rows)[:most])

    def by_chance(self, statistic: Callable[["Study"], Matrix | float], draws: int) -> Matrix:
        """The statistic of copies in which each column is shuffled. Gaps and weights stay with their rows."""
        codes = [np.where(factor.is_known(), factor.codes, np.nan) for factor in self.answers.values()]
        cells = np.column_stack([*self.numbers.values(), *codes]).astype(float)
        return by_chance(
            lambda mixed: statistic(self._holding(mixed)), cells, draws, np.random.default_rng(0)
        )

    def _holding(self, cells: Matrix) -> "Study":
        """A study of these numbers, and of the answers that these codes stand for."""
        X = dict(zip([*self.numbers, *self.answers], cells.T))
        for name, factor in self.answers.items():
            codes = np.nan_to_num(X[name], nan=-1).astype(int)  # a factor's last level is its gap
            X[name] = np.array(factor.levels, object)[codes]
        return Study(X, self.weights)
