"""The LDA estimator. The mathematics is in maths/lda.py."""

from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ..base import scikit_learn
from ..base.checks import require_rows
from ..base.coding import read_new, read_training
from ..base.estimator import Estimator
from ..base.gaps import columns_where
from ..base.options import (
    estimator,
    missing_option,
    option,
    result,
    scale_option,
)
from ..base.rows import Rows, plain_rows
from ..base.scikit_learn import require_fit
from ..base.summary import Summary, by_component, variance_table
from ..base.weights import read_weights, weighted_mean
from ..maths import lda
from ..maths.large.blocks import rows_on_demand
from ..maths.notation import EPSILON, Matrix, Vector
from ..maths.numerics.scaling import Scale
from ..pca import principal_axes
from ..tables.categories import Factor, factorize, labels_array, level_name
from ..tables.cells import listed
from ..tables.columns import Columns
from ..tables.index import aligned


@estimator
class LDA(Estimator):
    """Linear discriminant analysis: the directions that best separate known classes. Fit it with `fit(X, y)`.

    Its scores do not depend on the columns' units, so `scale` has no effect.

    Results, for p columns, g classes and k components:
        components_ (k, p): the weights of the centred columns, in their own units.
        explained_variance_ (k,): between-class variance divided by within-class variance.
        explained_variance_ratio_ (k,): each axis's share of the total of those.
        classes_, priors_ (g,); means_ (g, p), and their weighted mean, mean_ (p,).
        shrinkage_: the amount of shrinkage that was used.

    >>> from minidr import datasets
    >>> flowers = datasets.load("iris")
    >>> LDA().fit(flowers.data, flowers.labels["species"]).score(flowers.data, flowers.labels["species"])
    0.98
    """

    n_components: int | None = option(
        None, "How many axes, or None for all, which is one fewer than the number of classes.", above=0
    )
    _: KW_ONLY
    scale: Scale = scale_option()
    missing: Literal["error", "drop", "impute"] = missing_option()
    shrinkage: float | Literal["auto"] | None = option(
        None,
        "Shrink the within-class correlations towards zero by this share. It helps when there are few rows.",
        at_least=0,
        at_most=1,
    )

    classes_: Vector = result()
    priors_: Vector = result()
    means_: Matrix = result()
    mean_: Vector = result()
    _within_sd: Vector = result()
    shrinkage_: float = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    _weights: Matrix = result()  # for every axis, however many were kept
    _centres: Matrix = result()  # the class means on those axes

    _prefix = "LD"
    _needs_labels = True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X, and their classes y."""
        with self._new_fit():
            table = Columns(X)
            rows, classes = self._labelled_rows(table, y)
            n, g = len(rows), len(classes.levels)
            require_rows(n, g + 1, f" for {g} classes")

            within = _within_classes(rows, classes.codes)
            self.n_rows_, self.priors_ = n, within.sizes / n
            self.mean_ = within.means[0] + self.priors_ @ (within.means - within.means[0])
            self.shrinkage_ = self._shrinkage(within)
            unit = np.where(within.sd > 0, within.sd, np.inf)  # a constant column gets no weight
            self._require_spread(within, unit)
            ratios, weights = lda.discriminants(within, unit, self.shrinkage_)
            if not len(ratios):
                raise ValueError("The classes all have the same mean, so no direction separates them.")

            k = self._count(self.n_components, len(ratios))
            self.classes_, self.means_, self._within_sd = (
                labels_array(classes.levels),
                within.means,
                within.sd,
            )
            self._weights = weights
            self._centres = (within.means - self.mean_) @ weights
            self.explained_variance_, self.explained_variance_ratio_ = ratios[:k], ratios[:k] / ratios.sum()
        return self

    def transform(self, X: Any) -> Any:
        """The scores of the rows, (n, k). Named columns are matched by name, and others by position."""
        rows, W = read_new(self, X), self.components_.T
        return self._output(rows.each(lambda block: (block.numbers - self.mean_) @ W, self.n_components_), X)

    @property
    def components_(self) -> Matrix:
        return self._weights[:, : self.n_components_].T.copy()

    def predict_proba(self, X: Any) -> Matrix:
        """Each row's probability for each of `classes_`. It uses all the axes, whatever n_components is."""

        def posteriors(rows: Rows) -> Matrix:
            return lda.posteriors((rows.numbers - self.mean_) @ self._weights, self._centres, self.priors_)

        return read_new(self, X).each(posteriors, len(self.classes_))

    def predict(self, X: Any) -> Vector:
        """Each row's most probable class, or None for a row that missing="drop" leaves out."""
        probabilities = self.predict_proba(X)
        classes, is_dropped = self.classes_[probabilities.argmax(axis=1)], np.isnan(probabilities[:, 0])
        return np.where(is_dropped, np.array(None), classes) if is_dropped.any() else classes

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose class is predicted correctly, among those with a class and a prediction."""
        predicted = factorize(self.predict(X))
        actual = _classes(y, X, len(predicted.codes))
        guesses, truths = (np.array(levels, object)[codes] for levels, codes in (predicted, actual))
        counts = predicted.is_known() & actual.is_known()
        return weighted_mean(guesses == truths, counts * read_weights(sample_weight, Columns(X)))

    def standardized_weights(self) -> Matrix:
        """The weights, (p, k), for columns that are divided by their within-class standard deviations."""
        require_fit(self)
        return (self.components_ * self._within_sd).T

    def _labelled_rows(self, table: Columns, y: Any) -> tuple[Matrix, Factor]:
        classes = _classes(y, table.source, table.n_rows)
        self.coding_, rows = read_training(self, table)
        X, classes = rows.X, classes.rows(rows.used)
        if not (is_known := classes.is_known()).all():
            if self.missing == "error":
                raise ValueError(
                    f'y has {np.sum(~is_known)} missing labels (NaN or None). Pass missing="drop" to skip'
                    " those rows."
                )
            X, classes = X[is_known], classes.rows(is_known)
        g = len(classes.levels)
        if g < 2:
            raise ValueError(f"LDA needs at least two classes, but y has {g} class.")
        fractions = [level for level in classes.levels if isinstance(level, float)]
        if fractions and g > max(20, len(X) / 2):
            raise ValueError(
                f"Unknown label type: y looks continuous ({listed(fractions, 3)}). LDA needs classes."
            )
        return X, classes

    def _shrinkage(self, within: lda.Within) -> float:
        varying = max(1, int(np.count_nonzero(within.sd)))
        if self.shrinkage == "auto":
            return lda.advised_shrinkage(within.axes.variances, self.n_rows_, varying)
        if not self.shrinkage and varying > self.n_rows_ - len(within.sizes):
            self.notes_.append(
                'With more columns than rows, plain LDA ignores most directions. Try shrinkage="auto".'
            )
        return float(self.shrinkage or 0)

    def _require_spread(self, within: lda.Within, unit: Vector) -> None:
        """A direction that differs between classes but never within them would need an infinite weight."""
        offsets, V = within.means - self.mean_, within.axes.V
        rounding = 8 * EPSILON * np.abs(within.means).max(axis=0)
        is_leak = (within.sd <= rounding) & (np.abs(offsets).max(axis=0) > rounding)
        if names := columns_where(is_leak, self.columns_):
            raise ValueError(
                f"Within each class there is no spread in {listed(names)}, which alone reveals the class."
                " Leave it out."
            )
        # With few rows some such direction always exists, by chance, and is dropped.
        df = self.n_rows_ - len(offsets)
        if self.shrinkage_ or V.shape[1] >= df or np.count_nonzero(within.sd) > df:
            return
        D = offsets / unit
        outside = np.abs(D - D @ V @ V.T).max(axis=0)
        if outside.max() > 1e-4 * np.abs(D).max():
            names = columns_where(outside > 0.1 * outside.max(), self.columns_)
            raise ValueError(
                f"A combination of {listed(names)} has no spread within classes, and alone reveals the"
                ' class. Leave one of them out, or pass shrinkage="auto".'
            )

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        classes = [level_name(level) for level in self.classes_.tolist()]
        shrunk = f", with shrinkage {self.shrinkage_:.3f}" if self.shrinkage_ else ""
        return self._summary(
            [
                f"{len(classes)} classes{shrunk}. Each variance is the between-class variance divided by the"
                " within-class variance."
            ],
            variance_table(self)
            | {
                "Standardised weights": by_component(self, self.standardized_weights(), column=self.columns_),
                "Class means": by_component(
                    self, self._centres[:, : self.n_components_], **{"class": classes, "prior": self.priors_}
                ),
            },
        )


def _classes(y: Any, X: Any, n: int) -> Factor:
    """The class of each of X's n rows."""
    if y is None:
        raise ValueError(
            "LDA requires y to be passed, but the target y is None. Call fit(X, y) with each row's class."
        )
    y = aligned(y, X, "y")
    if getattr(y, "shape", None) == (n, 1):
        scikit_learn.warn_of_column_vector()
        y = Columns(y)[Columns(y).names[0]]
    factor = factorize(y)
    if len(factor.codes) != n:
        raise ValueError(f"X has {n} rows, but y has {len(factor.codes)} labels.")
    return factor


def _within_classes(X: Matrix, labels: Vector) -> lda.Within:
    """PCA of each row's difference from its class's mean."""
    means, sizes = lda.class_means(X, labels), np.bincount(labels)
    n, g = len(X), len(sizes)
    differences = rows_on_demand(lambda rows: X[rows] - means[labels[rows]], X.shape, np.dtype(float))
    solution = principal_axes(plain_rows(differences), n - g, "standard")
    # W divides by n − g, since g means were estimated.
    sd = solution.to_Z.unit * (solution.column_variances > 0) * np.sqrt((n - 1) / (n - g))
    return lda.Within(means, sizes, sd, solution.axes)
