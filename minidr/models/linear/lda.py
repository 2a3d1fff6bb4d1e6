"""The LDA estimator. The mathematics is in maths/lda.py."""

from dataclasses import KW_ONLY
from typing import Any, Literal

import numpy as np

from ...maths import lda
from ...maths.notation import EPSILON, Matrix, Vector
from ...tables.categories import Factor, factorize, labels_array, level_name
from ...tables.cells import listed, to_array
from ...tables.columns import Columns, Table
from ..core.estimator import require_at_most, require_rows
from ..core.gaps import columns_where
from ..core.numeric import ScaledEstimator
from ..core.options import estimator, option
from ..core.summary import variance_table


@estimator
class LDA(ScaledEstimator):
    """Linear discriminant analysis: the directions that best separate known classes. Fit it with `fit(X, y)`.

    Its scores do not depend on the columns' units, so `scale` changes nothing.

    Results, for p columns, g classes and k components:
        components_ (k, p): weights for the centred columns in their own units.
        explained_variance_ (k,): variance between classes over that within. explained_variance_ratio_.
        classes_, priors_ (g,); means_ (g, p); shrinkage_: the amount that was used.

    >>> from minidr import datasets
    >>> flowers = datasets.load("iris")
    >>> LDA().fit(flowers.data, flowers.labels["species"]).score(flowers.data, flowers.labels["species"])
    0.98
    """

    n_components: int | None = option(
        None, "How many axes, or None for all: one fewer than the classes.", above=0
    )
    _: KW_ONLY
    shrinkage: float | Literal["auto"] | None = option(
        None,
        "Shrink the correlations within classes towards zero by this share. It helps when rows are few.",
        at_least=0,
        at_most=1,
    )

    _prefix = "LD"
    _needs_labels = True

    def predict_proba(self, X: Any) -> Matrix:
        """Each row's probability of each of `classes_`, using every axis, however many `transform` returns."""

        def posteriors(block: Matrix) -> Matrix:
            return lda.posteriors((block - self.mean_) @ self.weights_, self.centres_, self.priors_)

        return self._for_each_row(self._match(X), posteriors)

    def predict(self, X: Any) -> Vector:
        """Each row's likeliest class, or None for a row that missing="drop" leaves out."""
        probabilities = self.predict_proba(X)
        classes, is_dropped = self.classes_[probabilities.argmax(axis=1)], np.isnan(probabilities[:, 0])
        return np.where(is_dropped, np.array(None), classes.astype(object)) if is_dropped.any() else classes

    def score(self, X: Any, y: Any) -> float:
        """The share of rows whose class is predicted correctly, among those with a class and a prediction."""
        predicted = self.predict(X)
        actual, guessed = self._labels(y, len(predicted)), factorize(predicted)
        is_right = (
            np.array(actual.levels, object)[actual.codes] == np.array(guessed.levels, object)[guessed.codes]
        )
        return float(is_right[actual.is_known() & guessed.is_known()].mean())

    def _labels(self, y: Any, n: int) -> Factor:
        if y is None:
            raise ValueError(
                "LDA requires y to be passed, but the target y is None. Call fit(X, y) with each row's class."
            )
        factor = factorize(to_array(y)[:, 0] if getattr(y, "shape", None) == (n, 1) else y)
        if len(factor.codes) != n:
            raise ValueError(f"X has {n} rows, but y has {len(factor.codes)} labels.")
        return factor

    def _fit(self, table: Columns, y: Any) -> None:
        factor = self._labels(y, table.n_rows)
        X, used = self._training_rows(table)
        factor = factor.rows(np.arange(table.n_rows)[used])
        if not (is_known := factor.is_known()).all():
            if self.missing == "error":
                raise ValueError(
                    f'y has {np.sum(~is_known)} missing labels (NaN or None). Pass missing="drop" to skip'
                    " those rows."
                )
            X, factor = X[is_known], factor.rows(is_known)
        (self.n_rows_, p), g = X.shape, len(factor.levels)
        if g < 2:
            raise ValueError(f"LDA needs at least two classes, but y has {g} class.")
        if fractions := [
            level for level in factor.levels if isinstance(level, float) and g > max(20, len(X) / 2)
        ]:
            raise ValueError(
                f"Unknown label type: y looks continuous ({listed(fractions, 3)}). LDA needs classes."
            )
        require_rows(len(X), g + 1, f" for {g} classes")
        require_at_most(self.n_components, min(g - 1, p), f"{g} classes and {p} feature(s) can give")

        within = lda.within_classes(X, factor.codes)
        self.classes_, self.means_, self.priors_ = (
            labels_array(factor.levels),
            within.means,
            within.sizes / len(X),
        )
        self.mean_ = within.means[0] + self.priors_ @ (within.means - within.means[0])
        advised = self.shrinkage == "auto"
        varying = max(1, int(np.count_nonzero(within.sd)))
        self.shrinkage_ = (
            lda.advised_shrinkage(within.axes.variances, len(X), varying)
            if advised
            else float(self.shrinkage or 0)
        )
        if not self.shrinkage_ and varying > len(X) - g:
            self.notes_.append(
                'With more columns than rows, plain LDA ignores most directions. Try shrinkage="auto".'
            )
        unit = np.where(within.sd > 0, within.sd, np.inf)  # a constant column gets no weight
        self._require_spread(within, unit)
        ratios, self.weights_ = lda.discriminants(within, unit, self.shrinkage_)
        if not len(ratios):
            raise ValueError("The classes all have the same mean, so no direction separates them.")
        k = self._keep(self.n_components, len(ratios))
        self.components_, self.centres_ = (
            self.weights_[:, :k].T.copy(),
            (within.means - self.mean_) @ self.weights_,
        )
        self.explained_variance_, self.explained_variance_ratio_ = ratios[:k], ratios[:k] / ratios.sum()
        self.within_sd_ = within.sd

    def _require_spread(self, within: lda.Within, unit: Vector) -> None:
        """A direction that differs between classes but never within them would need an infinite weight."""
        gaps, V = within.means - self.mean_, within.axes.V
        rounding = 8 * EPSILON * np.abs(within.means).max(axis=0)
        if names := columns_where(
            (within.sd <= rounding) & (np.abs(gaps).max(axis=0) > rounding), self.columns_
        ):
            raise ValueError(
                f"Within each class there is no spread in {listed(names)}, which alone gives the class away."
                " Leave it out."
            )
        # With few rows some such direction always exists, by chance, and is dropped.
        if not self.shrinkage_ and V.shape[1] < self.n_rows_ - len(gaps):
            outside = np.abs(gaps / unit - gaps / unit @ V @ V.T).max(axis=0)
            if outside.max() > 1e-4 * np.abs(gaps / unit).max() and np.count_nonzero(
                within.sd
            ) <= self.n_rows_ - len(gaps):
                names = columns_where(outside > 0.1 * outside.max(), self.columns_)
                raise ValueError(
                    f"A combination of {listed(names)} has no spread within classes, and alone gives the"
                    ' class away. Leave one of them out, or pass shrinkage="auto".'
                )

    def _encode(self, X: Matrix) -> Matrix:
        return (X - self.mean_) @ self.components_.T

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        classes = [level_name(level) for level in self.classes_.tolist()]
        shrunk = f", with shrinkage {self.shrinkage_:.3f}" if self.shrinkage_ else ""
        return [
            f"{len(classes)} classes{shrunk}. Variance is that between classes, over that within them."
        ], {
            "Variance": variance_table(
                self._output_names(), self.explained_variance_, self.explained_variance_ratio_
            ),
            "Standardised weights": self._by_component(
                (self.components_ * self.within_sd_).T, column=self.columns_
            ),
            "Class means": self._by_component(
                self.centres_[:, : self.n_components_], **{"class": classes, "prior": self.priors_}
            ),
        }
