"""The PCA estimator. The mathematics is in maths/pca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np

from ...maths import pca
from ...maths.analysis.diagnostics import Limits
from ...maths.factors import rotations
from ...maths.large import streaming
from ...maths.large.streaming import Digest
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale, Scaling
from ...tables.cells import counted
from ...tables.columns import Columns, Table
from ..analysis.description import Description, relate, supplementary_tables
from ..analysis.dimensions import Advice, choose_count, matrix_to_count, rows_to_count, take_advice
from ..analysis.resampling import AxisSet
from ..core import batches, rebuilding
from ..core.checks import require_at_most
from ..core.covariance import read_for, refuse_matrix_as_rows
from ..core.estimator import afresh
from ..core.numeric import NumericEstimator, scale_option
from ..core.options import estimator, option, result
from ..core.summary import variance_table
from ..core.weights import read_weights
from . import geometry, pca_routes, sparse_routes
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
            sparse_routes.fit_pca(self, table, read_weights(sample_weight, table))
            return self
        refuse_matrix_as_rows(table)
        extra = self._set_aside(table, self.supplementary)
        all_weights = None if sample_weight is None else read_weights(sample_weight, table)
        rows, used = self._training_rows(table, on_demand=True, weights=all_weights)
        weights = None if all_weights is None else all_weights[used]
        k, fraction = self._wanted()

        if isinstance(self.n_components, str):
            k = self._by_rule(self.n_components, table.matrix(self.columns_)[used], weights)
        solution = pca_routes.solve(rows, k, self.scale, self.solver, fraction, self.random_state, weights)

        self._keep(solution, k, fraction)
        self.limits_ = geometry.pca_limits(self, rows)
        if len(rows) > rows.shape[1]:  # a wide table's digest would be the table itself
            self.digest_ = solution.digest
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
    score = geometry.pca_score
    _geometry = geometry.of_pca

    def spectrum(self) -> Vector:
        """The variances of all the axes that were found, before any rotation."""
        return self.eigenvalues_

    def score_correlations(self) -> Matrix:
        """The correlation of each column with each score, (p, k)."""
        return np.sign(self.loadings_ @ self.component_correlations_) * np.sqrt(self.cos2_)

    def _transform(self, table: Columns) -> Matrix:
        return sparse_routes.pca_scores(self, table) if table.is_sparse else super()._transform(table)

    def _encode(self, X: Matrix) -> Matrix:
        return pca.scores(X, self.mean_, self.weights_)

    def _decode(self, Y: Matrix) -> Matrix:
        in_own_units = self.scaling_.unit[:, None] * self.components_.T * self.score_units_
        return pca.reconstruct(Y, self.mean_, in_own_units)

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

    def _by_rule(self, rule: str, X: Matrix, weights: Vector | None) -> int:
        """Let the rows, with their gaps, choose how many components to keep."""
        if rule == "cv":
            return take_advice(self, rule, cross_validate(X, self.scale, self.random_state, weights=weights))
        return choose_count(self, rule, rows_to_count(X, self.columns_, weights))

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
                counted = matrix_to_count(digest.root.T @ digest.root, self.columns_, digest.n)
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
