"""The PCA estimator. The mathematics is in maths/pca.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np

from ...maths import pca
from ...maths.factors import rotations
from ...maths.large import pca_solver, streaming
from ...maths.large.moments import mean_and_covariance
from ...maths.large.pca_solver import Solution, Solver
from ...maths.notation import Matrix
from ...tables.columns import Columns, Table
from ..analysis.description import Description, relate, supplementary_tables
from ..analysis.dimensions import choose_count
from ..core.batches import Mergeable
from ..core.estimator import require_at_most
from ..core.numeric import Reconstructing
from ..core.options import estimator, option
from ..core.summary import variance_table


@estimator
class PCA(Reconstructing, Mergeable):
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

    n_components: int | float | Literal["parallel", "map"] | None = option(
        None,
        'How many components: a count, a fraction of the variance such as 0.95, "parallel" or "map" '
        "to let the data decide, or None for all.",
        above=0,
    )
    _: KW_ONLY
    solver: Solver = option(
        "auto",
        '"auto" is exact, by "eigh" where that is accurate and otherwise "svd". "randomized" approximates.',
    )
    whiten: bool = option(False, "Give every score a variance of 1.")
    rotation: rotations.Rotation = option(None, "Rotate the loadings to make them easier to read.")
    supplementary: Sequence[Any] | str | None = option(
        None, "Columns to relate to the axes without shaping them."
    )
    random_state: int | None = option(
        0, "The seed for the randomized solver and parallel analysis.", at_least=0
    )

    _prefix = "PC"

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Add a batch of rows. The result is that of one `fit` on all the rows so far."""

        def digest_of(model: Self, table: Columns) -> streaming.Digest | None:
            rows, _ = model._training_rows(table, least=0)
            model._wanted()
            return streaming.digest(rows) if len(rows) else None

        return self._add_batch(X, digest_of)

    def _fit(self, table: Columns, y: Any) -> None:
        extra = self._set_aside(table, self.supplementary)
        X, _ = self._training_rows(table, in_blocks=True)
        k, fraction = self._wanted()
        if isinstance(self.n_components, str):
            k = choose_count(self, self.n_components, mean_and_covariance(X)[1], len(X))
        if self.solver == "randomized":
            if k is None:
                raise ValueError('solver="randomized" needs a whole number for n_components.')
            solution = pca_solver.by_random_projection(
                X, k, self.scale, np.random.default_rng(self.random_state)
            )
        elif self.solver == "svd":
            solution = pca_solver.by_svd(streaming.digest(X), self.scale)
        elif self.solver == "eigh":
            solution = pca_solver.by_eigh(X, k, self.scale)
        else:
            solution = pca_solver.solve(X, k, self.scale, fraction)
        self._keep_solution(solution, k, fraction)
        # A wide table's digest would be the table itself.
        if solution.digest is not None and len(X) > X.shape[1]:
            self.digest_ = solution.digest
        if extra:
            self.supplementary_: Description | None = relate(
                self._transform(table), {name: table[name] for name in extra}
            )

    def _wanted(self) -> tuple[int | None, float]:
        """n_components as a count, or else as a fraction of the variance."""
        k, p = self.n_components, len(self.columns_)
        if isinstance(k, Integral):
            require_at_most(int(k), p, f"{p} feature(s) can give")
            return int(k), 1.0
        if k is None or isinstance(k, str):
            return None, 1.0
        if k > 1:
            raise ValueError(
                f"n_components={k} must be a whole number, or a fraction of the variance up to 1."
            )
        return None, float(k)

    def _merge_digests(self, a: streaming.Digest, b: streaming.Digest) -> streaming.Digest:
        return streaming.merge(a, b)

    def _finish(self) -> None:
        rows = self.digest_
        self.n_rows_ = rows.n
        if rows.n > 1 and len((solution := pca_solver.by_svd(rows, self.scale)).axes.variances):
            k, fraction = self._wanted()
            if isinstance(self.n_components, str):
                k = choose_count(self, self.n_components, rows.root.T @ rows.root, rows.n)
            self._keep_solution(solution, k, fraction)

    def _keep_solution(self, solution: Solution, k: int | None, fraction: float) -> None:
        total = self.total_variance_ = float(solution.column_variances.sum())
        self.eigenvalues_, self.solver_ = solution.axes.variances, solution.route
        if fraction < 1:
            k = min(pca.components_for_fraction(self.eigenvalues_, total, fraction), len(self.eigenvalues_))
        axes = solution.first(self._keep(k, solution.axes.V.shape[1]))
        self.scaling_, self.mean_ = solution.to_Z, solution.to_Z.origin
        self.loadings_, variances = pca.loadings(axes), axes.variances.copy()
        self.components_ = axes.V.T.copy()
        self.component_correlations_ = np.eye(self.n_components_)
        weights = self.components_.T
        if self.rotation is not None:
            self.loadings_, self.component_correlations_, converged = rotations.rotate(
                self.loadings_, self.rotation
            )
            if not converged:
                self.notes_.append(f"The {self.rotation} rotation did not converge. Try fewer components.")
            variances = rotations.factor_variances(self.loadings_, self.component_correlations_)
            self.components_ = (self.loadings_ / np.sqrt(variances)).T.copy()
            weights = np.linalg.pinv(self.components_)  # rotated axes are no longer orthogonal
        self.explained_variance_, self.explained_variance_ratio_ = variances, variances / total
        self.contributions_ = pca.contributions(self.loadings_)
        self.cos2_ = pca.squared_cosines(
            self.loadings_ @ self.component_correlations_, solution.column_variances
        )
        self.column_variances_ = solution.column_variances
        self.score_units_ = np.sqrt(variances) if self.whiten else np.ones_like(variances)
        # Scaling and whitening are folded into the weights, to save two passes over the data.
        self.weights_ = np.ascontiguousarray(weights / self.scaling_.unit[:, None] / self.score_units_)
        self.supplementary_ = None

    def _encode(self, X: Matrix) -> Matrix:
        return (X - self.mean_) @ self.weights_

    def _decode(self, Y: Matrix) -> Matrix:
        return (Y * self.score_units_) @ self.components_

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        names = self._output_names()
        scaled = {None: "centred but not scaled", "standard": "standardised", "minmax": "scaled from 0 to 1"}
        lines = [
            f"Columns are {scaled[self.scale]}. The {len(names)} component(s) kept hold "
            f"{self.explained_variance_ratio_.sum():.1%} of the variance."
        ]
        tables = {
            "Variance": variance_table(names, self.explained_variance_, self.explained_variance_ratio_),
            "Loadings": self._by_component(self.loadings_, column=self.columns_),
        }
        if self.rotation in ("promax", "oblimin"):
            tables["Component correlations"] = self._by_component(
                self.component_correlations_, component=names
            )
        return lines, tables | supplementary_tables(self.supplementary_, names)
