"""The ScaleScore estimator. The mathematics is in maths/factors/reliability.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...base.coding import read_new, read_training
from ...base.covariance import refuse_matrix_as_rows
from ...base.estimator import Estimator
from ...base.gaps import columns_where
from ...base.options import estimator, missing_option, option, result
from ...base.rows import Rows
from ...base.scikit_learn import require_fit
from ...base.statistics.correlations import is_invertible
from ...base.summary import Summary
from ...maths.analysis.correlation import correlation
from ...maths.factors import omega, reliability
from ...maths.large.moments import mean_and_covariance
from ...maths.notation import Matrix, Vector
from ...tables.cells import listed
from ...tables.columns import Columns
from ...tables.guess.missing_codes import listed_codes, suspected_codes

MAX_ITEMS = 2_000
MAX_OMEGA_ITEMS = 300


@estimator
class ScaleScore(Estimator):
    """One score from the items of a questionnaire scale, with its reliability.

    A missing answer never counts as zero. Alpha and omega always come from the complete rows.

    Results, for p items:
        alpha_: Cronbach's alpha. alpha_interval_: its 95% confidence interval, by Feldt's method.
        omega_: McDonald's omega, from one factor. It is NaN unless there are 3 to 300 items, and none of them is
            a linear combination of the others.
        alpha_if_dropped_, item_rest_correlations_, item_means_ (p,): all computed after reversing.
        limits_: the lowest and highest rating. suspect_items_: the items that seem to be scored in the wrong
            direction.
        reversed_: the items that were reversed. n_complete_rows_: how many rows alpha and omega come from.

    >>> from minidr import datasets
    >>> items = {name: v for name, v in datasets.load("bfi").data.items() if name.startswith("A")}
    >>> round(ScaleScore(reverse=["A1"], limits=(1, 6), missing="prorate").fit(items).alpha_, 3)
    0.704
    """

    method: Literal["mean", "sum"] = option("mean", "How the items are combined.")
    _: KW_ONLY
    reverse: Sequence[Any] | str | None = option(
        None, "Reverse-worded items. Each is scored as low + high − answer."
    )
    limits: Sequence[float] | None = option(
        None,
        "The lowest and highest possible answer. None takes the lowest and highest in the training rows.",
    )
    missing: Literal["error", "drop", "impute", "prorate"] = missing_option("prorate")

    alpha_: float = result()
    alpha_interval_: tuple[float, float] = result((np.nan, np.nan))
    omega_: float = result(np.nan)
    alpha_if_dropped_: Vector = result()
    item_rest_correlations_: Vector = result()
    item_means_: Vector = result()
    limits_: tuple[float, float] = result()
    reversed_: list[str] = result()
    suspect_items_: list[str] = result()
    n_complete_rows_: int = result()

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        with self._new_fit():
            table = Columns(X)
            if len(table.names) > MAX_ITEMS:
                raise ValueError(
                    f"A scale has at most {MAX_ITEMS:,} items, but there are {len(table.names):,} columns."
                    " Choose the items of one scale."
                )
            refuse_matrix_as_rows(table)
            self.coding_, rows = read_training(self, table)
            X = table.matrix()
            self.reversed_ = table.resolve(self.reverse, "reverse")
            self.limits_ = self._limits(X)

            keyed = self._keyed(X)
            complete = keyed[~np.isnan(keyed).any(axis=1)]
            n, p = complete.shape
            C = mean_and_covariance(complete)[1] if n > 1 else np.zeros((p, p))

            self.n_components_, self.n_rows_, self.n_complete_rows_ = 1, rows.n, n
            self.item_means_ = np.nanmean(keyed, axis=0)
            self.alpha_ = reliability.alpha(C)
            self.alpha_interval_ = reliability.alpha_interval(self.alpha_, n, p)
            if 3 <= p <= MAX_OMEGA_ITEMS and is_invertible(correlation(C)):
                self.omega_ = omega.of_covariances(C)
            self.alpha_if_dropped_ = reliability.alpha_if_dropped(C)
            self.item_rest_correlations_ = reliability.item_rest_correlations(C)
            self.suspect_items_ = columns_where(reliability.runs_backwards(C), self.columns_)
            self._advise(X)
        return self

    def transform(self, X: Any) -> Any:
        """The rows' scores, (n, 1). Named columns are matched by name, and others by position."""
        return self._output(read_new(self, X).each(self._encode, 1), X)

    def _limits(self, X: Matrix) -> tuple[float, float]:
        if self.limits is None:
            if codes := suspected_codes(X):
                raise ValueError(
                    f"The answer {listed_codes(codes)} looks like a code for no answer. Replace it with NaN,"
                    " or if it is a real answer, pass limits."
                )
            return float(np.nanmin(X)), float(np.nanmax(X))
        if len(limits := list(map(float, self.limits))) != 2 or limits[0] >= limits[1]:
            raise ValueError(
                f"limits must be the lowest and then the highest answer, as (1, 5), not {self.limits!r}."
            )
        return limits[0], limits[1]

    def _advise(self, X: Matrix) -> None:
        ranges = np.nanmax(X, axis=0).astype(float) - np.nanmin(X, axis=0)
        if wide := columns_where(ranges > 5 * max(np.median(ranges), 1), self.columns_):
            self.notes_.append(
                f"The score will be dominated by {listed(wide)}, with a far wider range than the other items."
            )
        if np.isnan(self.alpha_):
            self.notes_.append(
                "Alpha cannot be computed: it needs two or more items, and complete rows whose sums differ."
            )
        for is_reversed, advice in ((False, "should be reversed"), (True, "should not be reversed")):
            if names := [name for name in self.suspect_items_ if (name in self.reversed_) == is_reversed]:
                verb = "runs" if len(names) == 1 else "run"
                self.notes_.append(
                    f"{listed(names)} {verb} opposite to the other items, and probably {advice}."
                )

    def _keyed(self, X: Matrix) -> Matrix:
        """The answers, with the reversed items turned round."""
        low, high = self.limits_
        # The training rows may not have reached the ends.
        margin = 0 if self.options_.limits is not None else high - low
        if len(outside := np.argwhere((low - margin > X) | (high + margin < X))):
            i, j = outside[0]
            raise ValueError(
                f"Item {self.columns_[j]!r} has the answer {X[i, j]:g}, outside the limits {low:g} to"
                f" {high:g}. Correct it, or if it is a code for no answer, replace it with NaN."
            )
        X = X.astype(float)
        return np.where(np.isin(self.columns_, self.reversed_), low + high - X, X)

    def _encode(self, rows: Rows) -> Matrix:
        keyed, p = self._keyed(rows.numbers), len(self.columns_)
        answered = (~np.isnan(keyed)).sum(axis=1, keepdims=True)
        total = np.nansum(keyed, axis=1, keepdims=True)
        if self.options_.method == "sum":
            total *= p  # so that a prorated sum counts the unanswered items too
        return total / np.where(answered >= p / 2, answered, np.nan)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector:
        """The names of the columns that `transform` returns."""
        self._check_features(input_features)
        return np.array(["Score"], object)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        lines = [f"Cronbach's alpha is {self.alpha_:.3f}, on {self.n_complete_rows_:,} complete rows."]
        if not np.isnan(self.alpha_interval_[0]):
            lines.append("Its 95% interval is {:.3f} to {:.3f}.".format(*self.alpha_interval_))
        if not np.isnan(self.omega_):
            lines.append(f"McDonald's omega is {self.omega_:.3f}.")
        if self.reversed_:
            source = "the lowest and highest answers given" if self.options_.limits is None else "the limits"
            lines.append(f"Reversed between {self.limits_[0]:g} and {self.limits_[1]:g}, {source}.")
        items = {
            "item": np.array(self.columns_),
            "reversed": np.where(np.isin(self.columns_, self.reversed_), "yes", ""),
            "mean": self.item_means_,
            "correlation with rest": self.item_rest_correlations_,
            "alpha if dropped": self.alpha_if_dropped_,
        }
        return self._summary(lines, {"Items": items})
