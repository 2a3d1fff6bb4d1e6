"""The PCA estimator. The mathematics is in maths/pca.py."""

from dataclasses import KW_ONLY
from functools import cached_property
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np

from .base.checks import require_at_most
from .base.covariance import read_for, refuse_matrix_as_rows
from .base.estimator import afresh
from .base.linear import pca_routes
from .base.linear.batches import Batched
from .base.linear.cross_validation import cross_validate
from .base.linear.pca_routes import Solver
from .base.options import estimator, option, result
from .base.protocols import AxisSet
from .base.reducer import Rebuilder, missing_option, scale_option
from .base.rows import Rows
from .base.statistics.correlations import varying_sample
from .base.statistics.counting import Advice, choose_count, matrix_to_count, take_advice
from .maths import pca
from .maths.analysis.validation import log_likelihoods
from .maths.factors import rotations
from .maths.large import streaming
from .maths.large.streaming import Digest
from .maths.notation import EPSILON, Matrix, Vector
from .maths.numerics.rounding import Decomposition
from .maths.numerics.scaling import Scale
from .maths.numerics.spectrum import signs
from .maths.space import Space, residuals
from .tables.cells import counted
from .tables.columns import Columns, Table


@estimator
class PCA(Batched, Rebuilder):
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
    missing: Literal["error", "drop", "impute", "pairwise"] = missing_option("pairwise")  # type: ignore[assignment]
    whiten: bool = option(False, "Give every score a variance of 1.")
    rotation: rotations.Rotation = option(None, "Rotate the loadings to make them easier to read.")
    random_state: int | None = option(
        0, "The seed for the randomized solver, parallel analysis and cross-validation.", at_least=0
    )

    mean_: Vector = result()
    column_variances_: Vector = result()  # after scaling
    total_variance_: float = result()
    components_: Matrix = result()
    loadings_: Matrix = result()
    cos2_: Matrix = result()
    component_correlations_: Matrix = result()
    weights_: Matrix = result()  # from a centred row, in its own units, to its scores
    score_units_: Vector = result()  # what whitening divided each score by
    solver_: str = result()
    advice_: Advice | None = result(None)
    digest_: Digest | None = result(None)

    _prefix = "PC"
    _input_tags = {"sparse": True}

    def learn(self, rows: Rows) -> None:
        """Find the axes of rows that have been checked, and keep the results."""
        k, fraction = self._wanted()
        if self.n_components == "cv":
            k = take_advice(self, cross_validate(rows.unfilled or rows, self.scale, self.random_state))
        elif isinstance(self.n_components, str):
            k = choose_count(self, self.n_components, varying_sample(rows))

        if rows.has_gaps:
            found = pca_routes.from_known_values(rows, self.scale)
        else:
            found = pca_routes.solve(
                rows.numbers, k, self.scale, self.solver, fraction, self.random_state, rows.weights
            )

        self._keep(found, k, fraction)
        # A wide table's digest would be as large as the table, and would reveal its rows.
        self.digest_ = found.digest if rows.n > len(self.columns_) else None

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
        if (
            self.digest_
            and repr(self) != repr(self.options_)
            and pca_routes.has_lost_axes(self.digest_, self.scale, self._wanted()[0])
        ):
            raise ValueError(
                "The earlier fit lost, to rounding, some axes that the new options need. Start a new model, and give"
                " it every batch through partial_fit."
            )
        return self._add_batch(X)

    def score(self, X: Any, y: Any = None) -> float:
        """The rows' mean log-likelihood under probabilistic PCA, in scaled units, as in scikit-learn."""
        space, p = self.space_, len(self.columns_)
        n_dropped = max(min(self.n_rows_, p) - self.n_components_, 1)
        s2 = max((space.total - space.variances.sum()) / n_dropped, EPSILON * space.variances[-1])

        def of_each(rows: Rows) -> Matrix:
            Y, E = self.place(rows)
            return log_likelihoods(space.hotelling(Y), residuals(E), space.variances, s2, p)[:, None]

        return float(np.nanmean(self.rows(X).each(of_each, 1)))

    @cached_property
    def space_(self) -> Space:
        self._require_rows_seen()
        V = self.components_.T
        if self.options_.rotation is not None:  # the kept covariances LΦLᵀ are still VΛVᵀ
            root = self.loadings_ @ np.linalg.cholesky(self.component_correlations_)
            V = np.linalg.svd(root, full_matrices=False)[0]
            V *= signs(V)
        variances = self.eigenvalues_[: self.n_components_]
        return Space(self.mean_, 1 / self.scaling_.unit, V, variances, self.total_variance_)

    @cached_property
    def turn_(self) -> Matrix:
        return self.space_.V.T @ (self.scaling_.unit[:, None] * self.weights_)

    def masses(self, rows: Rows) -> Vector:
        """Each row's share of the training rows, whose variances divide by n − 1."""
        return np.full(rows.n, 1 / (self.n_rows_ - 1))

    def score_correlations(self) -> Matrix:
        """The correlation of each column with each score, (p, k)."""
        return np.sign(self.loadings_ @ self.component_correlations_) * np.sqrt(self.cos2_)

    def _checked_rows(self, table: Columns, sample_weight: Any) -> Rows:
        if table.is_sparse and isinstance(self.n_components, str):
            raise ValueError(
                f"n_components={self.n_components!r} needs a dense table. Give a number, or pass X.toarray()."
            )
        refuse_matrix_as_rows(table)
        return self._training_rows(table, sample_weight)

    def _score(self, rows: Rows) -> Matrix:
        return pca.scores(rows.numbers, self.mean_, self.weights_)

    def _decode(self, Y: Matrix) -> Matrix:
        in_own_units = self.scaling_.unit[:, None] * self.components_.T * self.score_units_
        return pca.reconstruct(Y, self.mean_, in_own_units)

    def axis_set(self) -> AxisSet:
        """The axes, as `bootstrap` compares them."""
        L = self.loadings_
        return AxisSet(self.explained_variance_, self.explained_variance_ratio_, self.columns_, [], L, L)

    def _wanted(self) -> tuple[int | None, float]:
        """n_components as a count, or else as a fraction of the variance."""
        k, p = self.n_components, len(self.columns_)
        if isinstance(k, Integral):
            require_at_most(int(k), p, "the columns can give")
            return int(k), 1.0
        if k is None or isinstance(k, str):
            return None, 1.0
        if k > 1:
            raise ValueError(
                f"n_components={k} must be a whole number, or a fraction of the variance up to 1."
            )
        return None, float(k)

    def _keep(self, solution: Decomposition, k: int | None, fraction: float) -> None:
        self.scaling_, self.column_variances_, axes, self.solver_, _ = solution
        self.mean_, self.eigenvalues_ = self.scaling_.origin, axes.variances
        self.total_variance_ = float(self.column_variances_.sum())
        if fraction < 1:
            enough = pca.components_for_fraction(axes.variances, self.total_variance_, fraction)
            k = min(enough, len(axes.variances))
        k = self._count(k, axes.V.shape[1])
        variances, V = axes.variances[:k], axes.V[:, :k]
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

    def _digest_of(self, rows: Rows, table: Columns) -> Digest:
        self._wanted()
        # `matrix` refuses a sparse table, which cannot be added in batches.
        return streaming.digest(table.matrix() if table.is_sparse else rows.numbers)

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

    def _own_summary(self) -> tuple[list[str], dict[str, Table]]:
        names = self._output_names()
        scaled = {None: "centred but not scaled", "standard": "standardised", "minmax": "scaled from 0 to 1"}
        lines = [
            f"Columns are {scaled[self.options_.scale]}. The variance held by "
            f"{counted(len(names), 'component')} is {self.explained_variance_ratio_.sum():.1%}."
        ]
        tables = {"Loadings": self._by_component(self.loadings_, column=self.columns_)}
        if self.options_.rotation in ("promax", "oblimin"):
            tables["Component correlations"] = self._by_component(
                self.component_correlations_, component=names
            )
        return lines, tables
