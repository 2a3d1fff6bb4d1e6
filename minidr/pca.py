"""The PCA estimator: it reads a table, calls the mathematics in maths/pca.py, and keeps the results.

docs/reading-guide.md explains the names that recur here, such as Rows and Coding.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from .base.coding import Coding, read_new, read_scores, read_training, require_rows_seen
from .base.covariance import read_matrix, refuse_matrix_as_rows
from .base.estimator import Estimator
from .base.filling import filled_table
from .base.geometry import Geometry, linear_geometry, mean_squared_errors
from .base.linear import batches, routes
from .base.linear.cross_validation import cross_validate
from .base.linear.rotation import rotated, unrotated
from .base.linear.routes import Solver
from .base.linear.summaries import pca_summary
from .base.linear.supplementary import active_columns, relate_to_axes
from .base.options import estimator, missing_option, option, result, scale_option, supplementary_option
from .base.rows import Rows
from .base.statistics.correlations import Source, Summarised
from .base.statistics.counting import Advice, count_by_rule, count_for, count_or_fraction, follow
from .base.statistics.description import Description
from .base.summary import Summary
from .base.weights import weighted_mean
from .maths import pca
from .maths.analysis.validation import log_likelihoods
from .maths.factors.rotations import Rotation
from .maths.large import sparse, streaming
from .maths.large.streaming import Digest
from .maths.notation import EPSILON, Matrix, Vector
from .maths.numerics.rounding import Decomposition
from .maths.numerics.scaling import Scale
from .maths.space import Space, residuals
from .tables.cells import is_sparse
from .tables.columns import Columns


@estimator
class PCA(Estimator):
    """Principal component analysis: the orthogonal directions along which numeric columns vary most.

    Results, for p columns and k components:
        components_ (k, p): the unit axes. mean_ (p,): the point that they pass through.
        explained_variance_, explained_variance_ratio_ (k,); eigenvalues_: all that the solver found.
        column_variances_ (p,), and their sum total_variance_, both after scaling.
        loadings_ (p, k): each axis times the square root of its variance. contributions_, cos2_ (p, k).
        component_correlations_ (k, k): the identity, unless a rotation lets the scores correlate.
        supplementary_: a Description, or None. solver_: the route that was taken.
        advice_: the numbers behind the rule that chose k, or None.

    >>> from minidr import datasets
    >>> pca = PCA(2, scale="standard").fit(datasets.load("iris").data)
    >>> pca.explained_variance_ratio_.round(4).tolist()
    [0.7296, 0.2285]
    """

    n_components: int | float | Literal["parallel", "map", "cv"] | None = option(
        None,
        'How many components: a count, a fraction of the variance such as 0.95, "parallel", "map" or "cv" '
        "to let the data decide, or None for all.",
        above=0,
    )
    _: KW_ONLY
    scale: Scale = scale_option()
    solver: Solver = option(
        "auto",
        '"auto" is exact, by "eigh" where that is accurate and otherwise "svd". "power" and "jacobi" get '
        'the same by hand, for small tables. "randomized" approximates.',
    )
    whiten: bool = option(False, "Give every score a variance of 1.")
    rotation: Rotation = option(None, "Rotate the loadings to make them easier to read.")
    missing: Literal["error", "drop", "impute", "em"] = missing_option("em")
    supplementary: Sequence[Any] | str | None = supplementary_option()
    random_state: int | None = option(
        0, "The seed for the randomized solver, parallel analysis and cross-validation.", at_least=0
    )

    mean_: Vector = result()
    components_: Matrix = result()
    explained_variance_: Vector = result()
    eigenvalues_: Vector = result()
    column_variances_: Vector = result()
    component_correlations_: Matrix = result()
    solver_: str = result()
    advice_: Advice | None = result(None)
    supplementary_: Description | None = result(None)
    _unit: Vector = result()  # what scaling divided each column by
    _digest: Digest | None = result(None)  # the sums to which `partial_fit` adds more rows

    _prefix = "PC"
    _input_tags = {"sparse": True}

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Each weight says how much its row counts, relative to the others."""
        with self._new_fit():
            # Read the table as numbers.
            table = Columns(X)
            refuse_matrix_as_rows(table)
            columns = active_columns(table, self.supplementary)
            self.coding_, rows = read_training(self, table, sample_weight, columns, takes_sparse=True)

            # Find the principal axes, and keep as many as were asked for.
            wanted = self._follow_rule(rows) if isinstance(self.n_components, str) else self.n_components
            k, fraction = count_or_fraction(wanted)
            found = principal_axes(rows, k, self.scale, self.solver, fraction, self.random_state)
            self._keep(found, rows.n, k, fraction)

            if self.supplementary is not None:
                self.supplementary_ = relate_to_axes(self, table, rows)
            self._sample = rows.sample()  # for `diagnose`
            # A wide table's sums would be as large as the table, and would reveal its rows.
            if rows.n > len(columns):
                self._digest = found.digest
        return self

    def transform(self, X: Any) -> Any:
        """The scores of the rows, (n, k). Named columns are matched by name, and others by position."""
        rows = read_new(self, X)
        W = self._projection()  # Y = ZV, with Z = (X − mean) / unit, is (X − mean)W
        if rows.has_gaps:
            Y = self.geometry_.scores(rows)
        elif is_sparse(rows.numbers):
            Y = rows.each(lambda block: sparse.scores(block.numbers, self.mean_, W), self.n_components_)
        else:
            Y = rows.each(lambda block: pca.scores(block.numbers, self.mean_, W), self.n_components_)
        return self._output(Y, X)

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores, in the original units. The columns are in the order of `columns_`."""
        Y = read_scores(self, Y)
        # The axes, with scaling and whitening undone.
        V = self._unit[:, None] * self.components_.T * self._score_units()
        return self.coding_.rebuild(Y, lambda block: pca.reconstruct(block, self.mean_, V))

    def fill(self, X: Any) -> Any:
        """The `columns_` of X, with each missing value estimated from the rest of its row and the k axes."""
        return filled_table(self, X, self.geometry_.complete)

    # The steps of those methods.

    def _follow_rule(self, source: Source) -> int:
        """The number of axes that the rule "parallel", "map" or "cv" chooses."""
        if self.n_components != "cv":
            return count_by_rule(self, source)
        self.advice_ = cross_validate(source, self.scale, self.random_state)
        return follow(self.advice_, self.notes_)

    def _keep(self, found: Decomposition, n_rows: int, k: int | None, fraction: float) -> None:
        """Keep the first k axes, or enough to hold the fraction, and rotate them if that was asked for."""
        self.n_rows_, self.solver_ = n_rows, found.route
        self.mean_, self._unit = found.to_Z.origin.copy(), found.to_Z.unit
        self.eigenvalues_, self.column_variances_ = found.axes.variances, found.column_variances
        if fraction < 1:
            k = count_for(fraction, self.eigenvalues_, self.total_variance_)
        k = self._count(k, available=found.axes.V.shape[1])

        variances, V, Phi = self.eigenvalues_[:k], found.axes.V[:, :k], np.eye(k)
        if self.rotation is not None:
            variances, V, Phi = rotated(variances, V, self.rotation, self.notes_)
        self.explained_variance_, self.components_ = variances.copy(), V.T.copy()
        self.component_correlations_ = Phi

    def _projection(self) -> Matrix:
        """(p, k): the axes, with scaling and whitening folded in, which saves two passes over the data."""
        V = self.components_.T
        if self.options_.rotation is not None:
            V = np.linalg.pinv(V.T)  # rotated axes are no longer orthogonal
        return np.ascontiguousarray(V / self._unit[:, None] / self._score_units())

    def _score_units(self) -> Vector | float:
        """What whitening divides each score by."""
        return np.sqrt(self.explained_variance_) if self.options_.whiten else 1.0

    # Reading the result.

    @property
    def total_variance_(self) -> float:
        return float(self.column_variances_.sum())

    @property
    def explained_variance_ratio_(self) -> Vector:
        return self.explained_variance_ / self.total_variance_

    @property
    def loadings_(self) -> Matrix:
        return pca.loadings(self.explained_variance_, self.components_.T)

    @property
    def contributions_(self) -> Matrix:
        return pca.contributions(self.loadings_)

    @property
    def cos2_(self) -> Matrix:
        return pca.squared_cosines(self.loadings_ @ self.component_correlations_, self.column_variances_)

    def score_correlations(self) -> Matrix:
        """The correlation of each column with each score, (p, k)."""
        return np.sign(self.loadings_ @ self.component_correlations_) * np.sqrt(self.cos2_)

    def spectrum(self) -> Vector:
        """The variances of all the axes that were found, kept or not, before any rotation."""
        return self.eigenvalues_.copy()

    def summary(self) -> Summary:
        """The results, for printing. Its `tables` holds them as dicts of columns."""
        return self._summary(*pca_summary(self))

    # How well the axes fit rows.

    @property
    def space_(self) -> Space:
        require_rows_seen(self)
        V = self.components_.T
        if self.options_.rotation is not None:
            V = unrotated(self.loadings_, self.component_correlations_)
        variances = self.eigenvalues_[: self.n_components_]
        return Space(self.mean_, 1 / self._unit, V, variances, self.total_variance_)

    @property
    def geometry_(self) -> Geometry:
        space, units = self.space_, self._score_units()
        turn = space.V.T @ (self._unit[:, None] * self._projection() * units)
        plain = linear_geometry(space, self.n_rows_, self.column_variances_, self._noise, ddof=1)
        return plain._replace(turn=turn, units=units)

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error after reducing and rebuilding it, in scaled units."""
        rows, place = read_new(self, X), self.geometry_.place
        return mean_squared_errors(rows, lambda block: block.where_known(place(block)[1]))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The rows' mean log-likelihood under probabilistic PCA, in scaled units, as in scikit-learn."""
        rows, geometry = read_new(self, X, sample_weight), self.geometry_
        space, p = geometry.space, len(self.columns_)
        n_dropped = max(min(self.n_rows_, p) - self.n_components_, 1)
        s2 = max((space.total - space.variances.sum()) / n_dropped, EPSILON * space.variances[-1])

        def of_each(block: Rows) -> Matrix:
            Y, E = geometry.place(block)
            return log_likelihoods(space.hotelling(Y), residuals(E), space.variances, s2, p)[:, None]

        return weighted_mean(rows.each(of_each, 1)[rows.used, 0], rows.w)

    # Other ways to fit.

    def fit_covariance(self, C: Any, n_rows: int) -> Self:
        """Learn from the covariance or correlation matrix of n_rows rows, whole or one triangle.

        Such a model does not know the columns' means, so it cannot `transform`.
        """
        with self._new_fit():
            if self.scale == "minmax" or self.supplementary is not None:
                raise ValueError(
                    'A matrix holds no rows, which scale="minmax" and supplementary columns need.'
                )
            self.coding_, C = read_matrix(C, n_rows)
            self._fit_digest(streaming.of_covariance(C, n_rows))
            self.mean_ = np.full(len(C), np.nan)
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add a batch of rows. The result is that of one `fit` on all the rows so far."""
        batches.require_sums(self)
        if self._digest and repr(self) != repr(self.options_):
            routes.require_axes_kept(self._digest, self.scale, self.n_components)
        coding, _, rows = batches.read_batch(self, X)
        return self._add(coding, streaming.digest(rows.numbers) if rows.n else None)

    def merge(self, other: Self) -> Self:
        """A new model, as if one `fit` had seen this model's rows and the other's. Both are left unchanged."""
        merged, digest = batches.to_merge(self, other)
        return merged._add(self.coding_, digest)

    def refitted(self, rows: Rows, k: int) -> Self:
        """A copy with k axes, fitted to rows that have been read already. `bootstrap` calls it for each resample."""
        twin = self._twin(rows, k)
        twin._keep(principal_axes(rows, k, twin.scale, twin.solver, seed=twin.random_state), rows.n, k, 1)
        return twin

    def _add(self, coding: Coding, digest: Digest | None) -> Self:
        """Add to the sums, and keep their results."""
        with self._new_fit(*batches.CARRIED):
            self.coding_, self._digest = coding, batches.total(streaming.merge, self._digest, digest)
            if self._digest:
                self._fit_digest(self._digest)
            batches.finish(self)
        return self

    def _fit_digest(self, digest: Digest) -> None:
        """Keep the results, or none if the rows do not differ yet."""
        if digest.n > 1 and len((found := routes.of_digest(digest, self.scale)).axes.variances):
            wanted = self.n_components
            if isinstance(wanted, str):
                wanted = self._follow_rule(Summarised(digest.root.T @ digest.root, self.columns_, digest.n))
            self._keep(found, digest.n, *count_or_fraction(wanted))


def principal_axes(
    rows: Rows,
    k: int | None,
    scale: Scale = None,
    solver: Solver = "auto",
    fraction: float = 1.0,
    seed: int | None = 0,
) -> Decomposition:
    """At least the first k principal axes, or enough to hold a fraction of the variance, or all there are."""
    if rows.has_gaps:
        return routes.of_incomplete(rows, scale)
    if is_sparse(rows.numbers):
        return routes.of_sparse(rows, k, scale, solver, fraction)
    if rows.weights is not None:
        unweighted = partial(principal_axes, k=k, solver=solver, fraction=fraction, seed=seed)
        return routes.of_weighted(rows.numbers, rows.weights, scale, unweighted)
    if not routes.is_ordinary(rows.numbers, solver):
        return routes.of_large(rows.numbers, k, scale, solver, fraction, seed)

    # An ordinary table goes to the textbook. It is centred already, so the mean found there is 0.
    table = routes.centred(rows.X, scale)
    if solver in ("power", "jacobi"):
        return table.without_rounding(routes.by_hand(table.Z, k, solver), solver)
    if solver != "svd":
        found = table.without_rounding(pca.by_eigh(table.Z), "eigh")
        if solver == "eigh" or routes.has_enough(found, rows.n, k, fraction):
            return found
    # The SVD is slower, but it can see axes that are too small for eigh.
    return table.without_rounding(pca.by_svd(table.Z), "svd")
