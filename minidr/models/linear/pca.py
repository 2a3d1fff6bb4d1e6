"""The PCA estimator. The mathematics is in maths/pca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np

from ...maths import pca
from ...maths.analysis.diagnostics import Limits, hotelling
from ...maths.analysis.validation import log_likelihoods
from ...maths.factors import rotations
from ...maths.large import streaming
from ...maths.large.streaming import Digest
from ...maths.notation import EPSILON, Matrix, Vector
from ...maths.numerics.scaling import Scale, Scaling
from ...maths.numerics.weighting import equivalent_rows
from ...tables.cells import counted
from ...tables.columns import Columns, Table
from ..analysis.description import Description, relate, supplementary_tables
from ..analysis.diagnostics import ENOUGH_FOR_LIMITS, Geometry, sample_rows
from ..analysis.dimensions import Advice, choose_count, matrix_to_count, rows_to_count
from ..analysis.resampling import AxisSet
from ..core import batches, rebuilding
from ..core.checks import require_at_most, require_rows
from ..core.covariance import read_for, refuse_matrix_as_rows
from ..core.estimator import afresh
from ..core.numeric import NumericEstimator, scale_option
from ..core.options import estimator, option, result
from ..core.summary import variance_table
from ..core.weights import read_weights, require_some_weight
from . import pca_routes, sparse_routes
from .cross_validation import cross_validate
from .pca_routes import Solution, Solver


@estimator
class PCA(NumericEstimator):
    """Principal component analysis: the orthogonal directions along which numeric columns vary most.

    Results, for p columns and k components:
        components_ (k, p): the unit axes. mean_ (p,): the point that they pass through.
        explained_variance_, explained_variance_ratio_ (k,); eigenvalues_: all that the solver found.
        loadings_ (p, k): weights × √eigenvalue. contributions_, cos2_ (p, k).
        component_correlations_ (k, k): the identity, unless the rotation is oblique.
        supplementary_: a Description, or None. solver_: the route that was taken.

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
    rotation: rotations.Rotation = option(None, "Rotate the loadings to make them easier to read.")
    supplementary: Sequence[Any] | str | None = option(
        None, "Columns to relate to the axes without shaping them."
    )
    random_state: int | None = option(
        0, "The seed for the randomized solver, parallel analysis and cross-validation.", at_least=0
    )

    mean_: Vector = result()
    scaling_: Scaling = result()
    column_variances_: Vector = result()  # after scaling
    total_variance_: float = result()
    eigenvalues_: Vector = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    components_: Matrix = result()
    loadings_: Matrix = result()
    contributions_: Matrix = result()
    cos2_: Matrix = result()
    component_correlations_: Matrix = result()
    weights_: Matrix = result()  # from a centred row, in its own units, to its scores
    score_units_: Vector = result()  # what whitening divided each score by
    solver_: str = result()
    supplementary_: Description | None = result(None)
    advice_: Advice | None = result(None)
    limits_: Limits | None = result(None)
    digest_: Digest | None = result(None)

    _prefix = "PC"
    _input_tags = {"sparse": True}

    @afresh
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Weights say how much each row counts beside the others."""
        table = self._read(X)
        if table.is_sparse:
            return self._fit_sparse(table, read_weights(sample_weight, table))
        refuse_matrix_as_rows(table)
        extra = self._set_aside(table, self.supplementary)
        all_weights = None if sample_weight is None else read_weights(sample_weight, table)
        rows, used = self._training_rows(table, on_demand=True, weights=all_weights)
        weights = None if all_weights is None else all_weights[used]
        k, fraction = self._wanted()

        if self.n_components == "cv":
            k = self._cross_validated(rows[:], weights)
        elif isinstance(self.n_components, str):
            counted = rows_to_count(table.matrix(self.columns_)[used], self.columns_, weights)
            k = choose_count(self, self.n_components, counted)
        solution = pca_routes.solve(rows, k, self.scale, self.solver, fraction, self.random_state, weights)

        self._keep(solution, k, fraction)
        if len(rows) > rows.shape[1]:  # a wide table's digest would be the table itself
            self.digest_ = solution.digest
        if len(rows) >= ENOUGH_FOR_LIMITS:
            self.limits_ = self._geometry_of(self._placed(rows[sample_rows(len(rows))])).observed_limits(
                len(rows)
            )
        if extra:
            self.supplementary_ = relate(self._transform(table), extra, all_weights, self._output_names())
        return self

    @afresh
    def fit_covariance(self, C: Any, n_rows: int) -> Self:
        """Learn from the covariance or correlation matrix of n_rows rows, whole or one triangle.

        Such a model has no means, and so cannot `transform`.
        """
        if self.scale == "minmax" or self.supplementary is not None:
            raise ValueError('A matrix holds no rows, which scale="minmax" and supplementary columns need.')
        self._fit_digest(streaming.of_covariance(read_for(self, C, n_rows), n_rows))
        self.mean_ = np.full(len(self.columns_), np.nan)
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add a batch of rows. The result is that of one `fit` on all the rows so far."""

        def digest_of(model: Self, table: Columns) -> Digest | None:
            rows, _ = model._training_rows(table, least=0)
            model._wanted()
            return streaming.digest(rows) if len(rows) else None

        return batches.add_batch(self, X, digest_of)

    merge = batches.merge
    inverse_transform = rebuilding.inverse_transform
    reconstruction_error = rebuilding.reconstruction_error

    def score(self, X: Any, y: Any = None) -> float:
        """The rows' mean log-likelihood under probabilistic PCA, in scaled units, as in scikit-learn."""
        Y, residual, _, covariance, _ = self._geometry(self._match(X))
        p, kept = len(self.columns_), self.eigenvalues_[: self.n_components_]
        n_dropped = max(min(self.n_rows_, p) - len(kept), 1)
        s2 = max((self.total_variance_ - kept.sum()) / n_dropped, EPSILON * kept[-1])
        return float(np.nanmean(log_likelihoods(hotelling(Y, covariance), residual, kept, s2, p)))

    def spectrum(self) -> Vector:
        """The variances of all the axes that were found, before any rotation."""
        return self.eigenvalues_

    def score_correlations(self) -> Matrix:
        """The correlation of each column with each score, (p, k)."""
        return np.sign(self.loadings_ @ self.component_correlations_) * np.sqrt(self.cos2_)

    def _fit_sparse(self, table: Columns, weights: Vector) -> Self:
        sparse_routes.require_plain(self.get_params())
        require_some_weight(weights)
        X = sparse_routes.compressed_rows(table)
        if not weights.all():
            X, weights = X[weights > 0], weights[weights > 0]
        self.n_rows_ = len(weights)
        require_rows(self.n_rows_, 2)
        k, fraction = self._wanted()
        self._keep(sparse_routes.solve_pca(X, k, self.scale, weights, table.source), k, fraction)
        if self.missing == "impute":
            self.fill_values_ = self.mean_
        return self

    def _transform(self, table: Columns) -> Matrix:
        if table.is_sparse:
            return sparse_routes.scores(
                sparse_routes.compressed_rows(table, self.columns_), self.mean_, self.weights_
            )
        return self._for_each_row(table, self._encode)

    def _encode(self, X: Matrix) -> Matrix:
        return pca.scores(X, self.mean_, self.weights_)

    def _decode(self, Y: Matrix) -> Matrix:
        in_own_units = self.scaling_.unit[:, None] * self.components_.T * self.score_units_
        return pca.reconstruct(Y, self.mean_, in_own_units)

    def _geometry(self, table: Columns) -> Geometry:
        return self._geometry_of(self._for_each_row(table, self._placed))

    def _placed(self, X: Matrix) -> Matrix:
        """Each row's unwhitened scores, and last its squared distance from the axes."""
        Y = self._encode(X) * self.score_units_
        residuals = self.scaling_.apply(X) - Y @ self.components_
        return np.column_stack([Y, np.einsum("ij,ij->i", residuals, residuals)])

    def _geometry_of(self, placed: Matrix) -> Geometry:
        sd = np.sqrt(self.explained_variance_)
        covariance = self.component_correlations_ * np.outer(sd, sd)
        overlaps = self.components_ @ self.components_.T
        return Geometry(placed[:, :-1], placed[:, -1], 1 / (self.n_rows_ - 1), covariance, overlaps)

    def _learn_axes(self, rows: Matrix, weights: Vector | None) -> None:
        """The least of a fit, for the bootstrap: the rows are checked and filled, and n_components is a count."""
        k, _ = self._wanted()
        self._keep(
            pca_routes.solve(rows, k, self.scale, self.solver, seed=self.random_state, weights=weights), k, 1
        )

    def _axis_set(self) -> AxisSet:
        L = self.loadings_
        return AxisSet(self.explained_variance_, self.explained_variance_ratio_, self.columns_, [], L, L)

    def _wanted(self) -> tuple[int | None, float]:
        """n_components as a count, or else as a fraction of the variance."""
        k, p = self.n_components, len(self.columns_)
        if isinstance(k, Integral):
            require_at_most(int(k), p, f"{counted(p, 'column')} can give")
            return int(k), 1.0
        if k is None or isinstance(k, str):
            return None, 1.0
        if k > 1:
            raise ValueError(
                f"n_components={k} must be a whole number, or a fraction of the variance up to 1."
            )
        return None, float(k)

    def _cross_validated(self, rows: Matrix, weights: Vector | None) -> int:
        plain = rows if weights is None else equivalent_rows(rows, weights)
        self.advice_ = cross_validate(plain, self.scale, self.random_state)
        if self.advice_.n_components == 0:
            self.notes_.append("No component helps to predict held-out cells. One was kept anyway.")
        return max(self.advice_.n_components, 1)

    def _keep(self, solution: Solution, k: int | None, fraction: float) -> None:
        self.scaling_, self.column_variances_, axes, self.solver_, _ = solution
        self.mean_, self.eigenvalues_ = self.scaling_.origin, axes.variances
        self.total_variance_ = float(self.column_variances_.sum())
        if fraction < 1:
            enough = pca.components_for_fraction(axes.variances, self.total_variance_, fraction)
            k = min(enough, len(axes.variances))
        variances, V = axes.first(self._count(k, axes.V.shape[1]))
        L, Phi, weights = pca.loadings(variances, V), np.eye(len(variances)), V

        if self.rotation is not None:
            L, Phi, converged = rotations.rotate(L, self.rotation)
            if not converged:
                self.notes_.append(f"The {self.rotation} rotation did not converge. Try fewer components.")
            variances = rotations.factor_variances(L, Phi)
            if variances.min() <= 0:
                raise ValueError(
                    f"The {self.rotation} rotation made some components nearly the same. Keep fewer components,"
                    ' or use rotation="varimax".'
                )
            V = L / np.sqrt(variances)
            weights = np.linalg.pinv(V.T)  # rotated axes are no longer orthogonal

        self.components_, self.loadings_, self.component_correlations_ = V.T.copy(), L, Phi
        self.explained_variance_ = variances.copy()
        self.explained_variance_ratio_ = variances / self.total_variance_
        self.contributions_ = pca.contributions(L)
        self.cos2_ = pca.squared_cosines(L @ Phi, self.column_variances_)
        self.score_units_ = np.sqrt(variances) if self.whiten else np.ones_like(variances)
        # Scaling and whitening are folded into the weights, to save two passes over the data.
        self.weights_ = np.ascontiguousarray(weights / self.scaling_.unit[:, None] / self.score_units_)

    def _add_digests(self, a: Digest, b: Digest) -> Digest:
        return streaming.merge(a, b)

    def _fit_digest(self, digest: Digest) -> None:
        if self.n_components == "cv":
            raise ValueError(
                'n_components="cv" holds rows out, so it needs them all at once. Use "parallel".'
            )
        self.n_rows_ = digest.n
        if digest.n < 2:
            return
        solution = pca_routes.from_digest(digest, self.scale)
        if len(solution.axes.variances):
            k, fraction = self._wanted()
            if isinstance(self.n_components, str):
                counted = matrix_to_count(digest.root.T @ digest.root, digest.n)
                k = choose_count(self, self.n_components, counted)
            self._keep(solution, k, fraction)

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        names = self._output_names()
        scaled = {None: "centred but not scaled", "standard": "standardised", "minmax": "scaled from 0 to 1"}
        lines = [
            f"Columns are {scaled[self.options_.scale]}. The variance held by "
            f"{counted(len(names), 'component')} is {self.explained_variance_ratio_.sum():.1%}."
        ]
        tables = {
            "Variance": variance_table(names, self.explained_variance_, self.explained_variance_ratio_),
            "Loadings": self._by_component(self.loadings_, column=self.columns_),
        }
        if self.options_.rotation in ("promax", "oblimin"):
            tables["Component correlations"] = self._by_component(
                self.component_correlations_, component=names
            )
        return lines, tables | supplementary_tables(self.supplementary_, names)
