"""The EFA estimator. The mathematics is in maths/factors/efa.py."""

from collections.abc import Iterable
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...maths.analysis.correlation import correlation
from ...maths.analysis.dimensions import sphericity
from ...maths.cleaning.imputation import GapModel, fill_from_model
from ...maths.factors import efa, goodness, rotations
from ...maths.large.moments import mean_and_sd
from ...maths.notation import Matrix, Vector
from ...maths.numerics.distributions import chi_square_test
from ...maths.numerics.scaling import Scale, Scaling
from ...tables.cells import listed
from ...tables.columns import Table
from ..analysis.correlations import Correlation, correlations, require_invertible
from ..analysis.dimensions import Advice, choose_count
from ..analysis.resampling import AxisSet
from ..core import rebuilding
from ..core.estimator import afresh
from ..core.gaps import columns_where
from ..core.numeric import MISSING_HELP, NumericEstimator, scale_option
from ..core.options import estimator, option, result
from ..core.summary import PrintedTable, values_table, variance_table


@estimator
class EFA(NumericEstimator):
    """Exploratory factor analysis: a few hidden factors that account for the columns' correlations.

    It works from correlations, so `scale` changes nothing. `transform` gives regression scores.

    Results, for p columns and k factors:
        loadings_ (p, k): the pattern matrix. factor_correlations_ (k, k). correlation_ (p, p).
        communalities_, uniquenesses_, complexity_ (p,). explained_variance_, explained_variance_ratio_ (k,).
        fit_indices_: chi2, df, p_value, tli, rmsea and bic.
        converged_; improper_: the columns that were left with no variance of their own (Heywood cases).

    >>> from minidr import datasets
    >>> model = EFA(4, method="ml").fit(datasets.load("holzinger_swineford").data)
    >>> round(model.fit_indices_["chi2"], 1), model.fit_indices_["df"]
    (263.1, 186)
    """

    n_components: int | Literal["parallel", "map"] = option(
        "parallel", 'How many factors: a count, or "parallel" or "map" to let the data decide.', above=0
    )
    _: KW_ONLY
    scale: Scale = scale_option()
    method: efa.Method = option("minres", "Minimum residual, maximum likelihood, or principal axes.")
    rotation: rotations.Rotation = option(
        "oblimin", "How to rotate. All but varimax let the factors correlate."
    )
    correlation: Correlation = option("pearson", '"polychoric" treats the columns as ordered ratings.')
    missing: Literal["error", "drop", "impute", "pairwise"] = option(  # type: ignore[assignment]
        "error", MISSING_HELP + ' "pairwise" correlates each pair over its own rows, and scores every row.'
    )
    random_state: int | None = option(0, "The seed for parallel analysis.", at_least=0)

    loadings_: Matrix = result()
    factor_correlations_: Matrix = result()
    correlation_: Matrix = result()
    communalities_: Vector = result()
    uniquenesses_: Vector = result()
    complexity_: Vector = result()
    explained_variance_: Vector = result()
    explained_variance_ratio_: Vector = result()
    fit_indices_: dict[str, Any] = result()
    converged_: bool = result()
    improper_: list[str] = result()
    scaling_: Scaling = result()
    weights_: Matrix = result()  # from standardised rows to scores
    gap_model_: GapModel = result()  # fills the gaps in a row that is to be scored
    advice_: Advice | None = result(None)

    _prefix = "F"

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        X, _ = self._training_rows(table)
        if self.correlation == "polychoric" and self.missing == "impute":
            raise ValueError(
                'A mean is not a rating, so polychoric correlations need missing="pairwise" or "drop".'
            )
        R = self.correlation_ = self._possible(correlations(X, self.columns_, self.correlation))
        require_invertible(R, self.columns_)
        k = self.n_components
        if isinstance(k, str):
            advised = choose_count(self, k, R, len(X))
            k = min(advised, max(1, self._most()))
            if k < advised:
                self.notes_.append(f"{advised} factors were advised, but {len(R)} columns identify only {k}.")
        found = self._extract(k)
        A = found.L[:, : self._count(k, max(1, int(np.sum((found.L**2).sum(axis=0) > 1e-6))))]
        if (A**2).sum() <= 1e-6:
            raise ValueError("The columns do not correlate at all, so there is no factor to find.")
        self.loadings_, self.factor_correlations_, has_rotated = rotations.rotate(A, self.rotation)
        self.communalities_ = efa.communalities(A)
        self.uniquenesses_, self.complexity_ = 1 - self.communalities_, efa.complexity(self.loadings_)
        self.explained_variance_ = rotations.factor_variances(self.loadings_, self.factor_correlations_)
        self.explained_variance_ratio_ = self.explained_variance_ / len(R)
        self.fit_indices_ = self._indices(found, self.n_components_)
        self.converged_, self.improper_ = found.converged and has_rotated, self._improper(found)
        if not self.converged_:
            step = self.rotation if found.converged else self.method
            self.notes_.append(f"{step} did not converge, so do not trust these loadings. Try fewer factors.")
        if self.improper_:
            self.notes_.append(
                f"Improper solution (a Heywood case): the factors leave {listed(self.improper_)} no variance of "
                "its own. Try fewer factors, more rows, or leaving that column out."
            )
        has_gaps = self.missing == "pairwise" and np.isnan(X).any()
        mean, sd = (np.nanmean(X, 0, float), np.nanstd(X, 0, float, ddof=1)) if has_gaps else mean_and_sd(X)
        self.scaling_, noise = Scaling(mean, sd), np.sqrt(found.psi)
        self.gap_model_ = GapModel(Scaling(mean, sd * noise), A / noise[:, None])
        self.weights_ = efa.score_weights(R, self.loadings_, self.factor_correlations_)
        return self

    def spectrum(self) -> Vector:
        """The eigenvalues of the correlation matrix, largest first."""
        return np.linalg.eigvalsh(self.correlation_)[::-1]

    def sorted_loadings(self, cutoff: float = 0.3) -> PrintedTable:
        """The columns grouped by their main factor, largest first, with loadings below the cutoff masked."""
        self._require_fit()
        size = np.abs(self.loadings_)
        order = np.lexsort((-size.max(axis=1), size.argmax(axis=1)))
        shown = np.ma.masked_where(size < cutoff, self.loadings_)
        table = self._by_component(shown, column=self.columns_)
        table |= {"communality": self.communalities_, "complexity": self.complexity_}
        return PrintedTable({name: values[order] for name, values in table.items()})

    def compare_factors(self, counts: Iterable[int] | None = None) -> PrintedTable:
        """The fit of each number of factors to the same correlations; by default, up to two either side."""
        self._require_fit()
        k = self.n_components_
        rows = []
        for count in range(max(1, k - 2), min(k + 2, self._most()) + 1) if counts is None else counts:
            found = self._extract(count)
            share = efa.communalities(found.L).mean()
            problem = (
                "did not converge" if not found.converged else "improper" if self._improper(found) else ""
            )
            rows.append(
                {"factors": count, "percent": 100 * share, **self._indices(found, count), "problem": problem}
            )
        if not rows:
            raise ValueError("Pass at least one number of factors to compare.")
        return PrintedTable({name: np.array([row[name] for row in rows]) for name in rows[0]})

    inverse_transform = rebuilding.inverse_transform
    reconstruction_error = rebuilding.reconstruction_error

    def _possible(self, R: Matrix) -> Matrix:
        """Correlations that were found one pair at a time may contradict each other."""
        variances, V = np.linalg.eigh(R)
        if variances[0] > -1e-10:
            return R
        smoothed = correlation(V * np.maximum(variances, 0.01) @ V.T)
        self.notes_.append(
            f"No table could have all these correlations at once, so they were moved by up to "
            f"{np.abs(smoothed - R).max():.3f}. Do not trust the fit indices."
        )
        return smoothed

    def _most(self) -> int:
        p = len(self.columns_)
        return sum(efa.degrees_of_freedom(p, k) >= 0 for k in range(1, p))

    def _extract(self, k: int) -> efa.Factors:
        if not 0 < k <= self._most():
            raise ValueError(
                f"A model with {k} factor(s) is not identified: {len(self.columns_)} feature(s) have enough "
                f"correlations for at most {self._most()}. Ask for fewer factors, add columns, or use PCA."
            )
        return efa.extract(self.correlation_, int(k), self.options_.method)

    def _improper(self, found: efa.Factors) -> list[str]:
        return columns_where(found.psi <= efa.LEAST_UNIQUENESS, self.columns_)

    def _indices(self, found: efa.Factors, k: int) -> dict[str, Any]:
        R, n, p = self.correlation_, self.n_rows_, len(self.columns_)
        F, _ = goodness.discrepancy(R, found.L @ found.L.T + np.diag(found.psi))
        # Bartlett's multiplier, a little below n, brings the statistic nearer to χ² when rows are few.
        test = chi_square_test((n - 1 - (2 * p + 5) / 6 - 2 * k / 3) * F, efa.degrees_of_freedom(p, k))
        return test._asdict() | {
            "tli": goodness.tli(test, sphericity(R, n)),
            "rmsea": goodness.rmsea(test, n - 1),
            "bic": float(test.chi2 - test.df * np.log(n)),
        }

    def _encode(self, X: Matrix) -> Matrix:
        if self.options_.missing != "pairwise":
            return self.scaling_.apply(X) @ self.weights_
        Y = self.scaling_.apply(fill_from_model(X, self.gap_model_)) @ self.weights_
        Y[np.isnan(X).all(axis=1)] = np.nan
        return Y

    def _axis_set(self) -> AxisSet:
        L = self.loadings_
        return AxisSet(self.explained_variance_, self.explained_variance_ratio_, self.columns_, [], L, L)

    def _decode(self, Y: Matrix) -> Matrix:
        return self.scaling_.undo(Y @ self.loadings_.T)

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        names, options = self._output_names(), self.options_
        lines = [
            f"{len(names)} factor(s) by {options.method}, from {options.correlation} correlations, with "
            f"{options.rotation or 'no'} rotation. They hold "
            f"{self.explained_variance_ratio_.sum():.1%} of the variance."
        ]
        if self.options_.correlation == "polychoric":
            lines.append(
                "The fit indices assume Pearson correlations, and overstate the misfit of polychoric ones."
            )
        tables = {
            "Variance": variance_table(names, self.explained_variance_, self.explained_variance_ratio_),
            "Loadings": self.sorted_loadings(),
            "Fit": values_table(self.fit_indices_),
        }
        if self.options_.rotation in ("promax", "oblimin") and len(names) > 1:
            tables["Factor correlations"] = self._by_component(self.factor_correlations_, factor=names)
        return lines, tables
