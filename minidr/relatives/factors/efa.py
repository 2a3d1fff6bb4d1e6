"""The EFA estimator. The mathematics is in maths/factors/efa.py."""

from collections.abc import Iterable
from dataclasses import KW_ONLY
from typing import Any, Literal, Self

import numpy as np

from ...base.checks import require_rows
from ...base.coding import read_new, read_scores, read_training
from ...base.covariance import read_matrix, refuse_matrix_as_rows
from ...base.estimator import Estimator
from ...base.gaps import columns_where
from ...base.geometry import mean_squared_errors
from ...base.options import estimator, missing_option, option, result, scale_option
from ...base.rows import Rows
from ...base.scikit_learn import require_fit
from ...base.statistics.chance import require_countable
from ...base.statistics.correlations import (
    Correlation,
    Source,
    Summarised,
    as_given,
    correlations,
    made_possible,
    polychoric_notes,
    require_invertible,
    require_width,
)
from ...base.statistics.counting import Advice, advise, follow
from ...base.summary import PrintedTable, Summary, by_component, values_table, variance_table
from ...maths import em
from ...maths.analysis.correlation import correlation
from ...maths.factors import efa, factors_with_gaps, rotations
from ...maths.notation import Matrix, Vector
from ...maths.numerics.scaling import Scale, Scaling
from ...tables.cells import counted, listed
from ...tables.columns import Columns
from . import gaps
from .efa_indices import Evidence, fit_indices, giving, weigh_evidence


@estimator
class EFA(Estimator):
    """Exploratory factor analysis: find a few latent factors that explain the correlations between the columns.

    It works from correlations, so `scale` has no effect. `transform` gives factor scores, by the regression method.

    Results, for p columns and k factors:
        loadings_ (p, k): the pattern matrix. factor_correlations_ (k, k). correlation_ (p, p).
        communalities_, uniquenesses_, complexity_ (p,). explained_variance_, explained_variance_ratio_ (k,).
        fit_indices_: chi2, df, p_value, tli, rmsea and bic. The p-value is NaN if it would be unreliable.
        effective_rows_: the effective sample size behind the fit indices, if there are missing values, weights
            or polychoric correlations. Otherwise None.
        converged_: whether the fit converged. improper_: the columns with no unique variance (Heywood cases).
        advice_: the numbers behind the rule that chose k, or None.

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
        "oblimin", "How to rotate. Every rotation except varimax lets the factors correlate."
    )
    correlation: Correlation = option("pearson", '"polychoric" treats the columns as ordered ratings.')
    missing: Literal["error", "drop", "impute", "pairwise", "fiml"] = missing_option("pairwise", "fiml")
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
    _weights: Matrix = result()  # from standardised rows to scores
    _gap_model: em.GapModel = result()  # fills the missing values in a row that is to be scored
    _scaling: Scaling = result()
    effective_rows_: float | None = result(None)
    advice_: Advice | None = result(None)

    _prefix = "F"

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from the rows of X. Each weight says how much its row counts, relative to the others."""
        with self._new_fit():
            table = Columns(X)
            refuse_matrix_as_rows(table)
            self.coding_, rows = read_training(self, table, sample_weight)
            self._fit_rows(as_given(rows))
        return self

    def transform(self, X: Any) -> Any:
        """The scores of the rows, (n, k). Named columns are matched by name, and others by position."""
        return self._output(read_new(self, X).each(self._encode, self.n_components_), X)

    def inverse_transform(self, Y: Any) -> Matrix:
        """Rebuild rows from their scores, in the original units. The columns are in the order of `columns_`."""
        Y = read_scores(self, Y)
        return self.coding_.rebuild(Y, self._decode)

    def reconstruction_error(self, X: Any) -> Vector:
        """Each row's mean squared error after reducing and rebuilding it, in scaled units."""
        rows = read_new(self, X)
        return mean_squared_errors(
            rows, lambda block: (block.X - self._decode(self._encode(block))) / self._scaling.unit
        )

    def refitted(self, rows: Rows, k: int) -> Self:
        """A copy with k axes, fitted to rows that have been read already. `bootstrap` calls it for each resample."""
        twin = self._twin(rows, k)
        twin._fit_rows(as_given(rows))
        return twin

    def fit_covariance(self, C: Any, n_rows: int) -> Self:
        """Learn from the covariance or correlation matrix of n_rows rows. Pass all of it, or one triangle.

        Such a model does not know the columns' means, so it cannot `transform`.
        """
        with self._new_fit():
            if self.correlation == "polychoric":
                raise ValueError(
                    "A matrix has no rows, and polychoric correlations need them. Leave that option out."
                )
            self.coding_, C = read_matrix(C, n_rows)
            self.n_rows_ = int(n_rows)
            require_width(len(C))
            require_rows(n_rows, len(C) + 1, f" for {len(C)} columns")

            self.correlation_ = self._usable(correlation(C))
            found = self._find_factors(Summarised(self.correlation_, self.columns_, self.n_rows_))

            self._scaling = Scaling(np.full(len(C), np.nan), np.sqrt(C.diagonal()))
            self._keep(found, Evidence())
        return self

    def spectrum(self) -> Vector:
        """The eigenvalues of the correlation matrix, largest first."""
        return np.linalg.eigvalsh(self.correlation_)[::-1]

    def sorted_loadings(self, cutoff: float = 0.3) -> PrintedTable:
        """The loadings, with the columns sorted by their main factor. Loadings below the cutoff are masked."""
        require_fit(self)
        size = np.abs(self.loadings_)
        order = np.lexsort((-size.max(axis=1), size.argmax(axis=1)))
        shown = np.ma.masked_where(size < cutoff, self.loadings_)
        table = by_component(self, shown, column=self.columns_)
        table |= {"communality": self.communalities_, "complexity": self.complexity_}
        return PrintedTable({name: values[order] for name, values in table.items()})

    def compare_factors(self, counts: Iterable[int] | None = None) -> PrintedTable:
        """Fit indices for several numbers of factors: by default, from two fewer to two more than were fitted.

        With missing values or weights, the effective sample size was estimated only for the fitted number of
        factors, so only that number has a p-value. To test another number, fit it.
        """
        require_fit(self)
        k = self.n_components_
        if counts is None:
            counts = range(max(1, k - 2), min(k + 2, self._most()) + 1)
        evidence = Evidence(self.effective_rows_, has_p_value=self.effective_rows_ is None)
        rows = []
        for count in counts:
            found = self._extract(count)
            indices = fit_indices(self.correlation_, found, self.n_rows_, evidence)
            if count == k and self.effective_rows_ is not None:
                indices = self.fit_indices_
            percent = 100 * efa.communalities(found.L).mean()
            problem = (
                "did not converge" if not found.converged else "improper" if self._improper(found) else ""
            )
            rows.append({"factors": count, "percent": percent, **indices, "problem": problem})
        if not rows:
            raise ValueError("Pass at least one number of factors to compare.")
        return PrintedTable({name: np.array([row[name] for row in rows]) for name in rows[0]})

    def _fit_rows(self, rows: Rows) -> None:
        self.n_rows_, is_polychoric = rows.n, self.correlation == "polychoric"
        if self.missing == "fiml" and (is_polychoric or rows.weights is not None):
            raise ValueError(
                'missing="fiml" is for unweighted rows of normally distributed columns. With weights or'
                ' polychoric correlations, use missing="pairwise".'
            )
        if self.missing == "impute" and is_polychoric:
            raise ValueError(
                'A mean is not a rating, so polychoric correlations need missing="pairwise" or "drop".'
            )
        if self.n_components == "parallel" and is_polychoric:
            require_countable(rows.n, rows.width, is_slow=True)
        if self.missing == "fiml" and rows.has_gaps:
            self._fit_known_cells(rows)
            return

        R = correlations(rows, self.correlation)
        self.correlation_ = self._usable(R)
        self._scaling = (rows.filled(rows.means(), None) if rows.unfilled else rows).scaling()
        if is_polychoric:
            self.notes_ += polychoric_notes(rows)
        found = self._find_factors(rows)
        was_changed = self.correlation_ is not R
        self._keep(
            found,
            weigh_evidence(rows, self.correlation, self._scaling, self.correlation_, was_changed, found),
        )

    def _fit_known_cells(self, rows: Rows) -> None:
        """The correlations and the test are by maximum likelihood, whichever method gives the loadings."""
        saturated, n = gaps.saturated(rows), rows.n
        R = self.correlation_ = correlation(saturated.Sigma)
        # Parallel analysis shuffles the rows, pair by pair, since FIML on every draw would be slow.
        found = self._find_factors(
            rows if self.n_components == "parallel" else Summarised(R, self.columns_, n)
        )

        # Go on from there to the factors that make the known values likeliest, and test those.
        start = found if self.method == "ml" else efa.extract(R, self.n_components_, "ml")
        likeliest, estimate = factors_with_gaps.exploratory(rows.X.astype(float), saturated, start)
        chi2 = 2 * (saturated.log_likelihood - estimate.log_likelihood)
        if self.method == "ml":
            found, moments = likeliest, estimate
        else:  # the other methods have a misfit of their own, which they have already minimised
            found, moments = found._replace(converged=found.converged and likeliest.converged), saturated
        self._scaling = Scaling(moments.mean, np.sqrt(moments.Sigma.diagonal() * n / (n - 1)))
        self._keep(found, giving(chi2, rows, R, found))

    def _usable(self, R: Matrix) -> Matrix:
        possible = made_possible(R)
        if possible is not R:
            self.notes_.append(
                "No table could have all these correlations at once (the matrix is not positive definite), so"
                f" they were changed by up to {np.abs(possible - R).max():.3f}. Do not trust the fit indices."
            )
        require_invertible(possible, self.columns_)
        return possible

    def _find_factors(self, source: Source) -> efa.Factors:
        """As many as were asked for or advised, less any that the correlations leave empty."""
        k = self.n_components
        if isinstance(k, str):
            self.advice_ = advise(k, source, self.random_state, self.correlation)
            advised = follow(self.advice_, self.notes_)
            k = min(advised, max(1, self._most()))
            if k < advised:
                self.notes_.append(
                    f"{advised} factors were advised, but {len(self.columns_)} columns can identify only {k}."
                )
        found = self._extract(k)
        n_real = int(np.sum((found.L**2).sum(axis=0) > 1e-6))
        # Without any correlation, a factor that loads on one column would fit too, and would mean nothing.
        if n_real == 0 or np.abs(np.triu(self.correlation_, 1)).max() < 1e-6:
            raise ValueError("The columns do not correlate at all, so there is no factor to find.")
        return found._replace(L=found.L[:, : self._count(k, n_real)])

    def _keep(self, found: efa.Factors, evidence: Evidence) -> None:
        """Rotate, and keep what follows from the loadings."""
        R = self.correlation_
        L, Phi, has_rotated = rotations.rotate(found.L, self.rotation)
        self.loadings_, self.factor_correlations_ = L, Phi
        self.communalities_ = efa.communalities(found.L)
        self.uniquenesses_ = 1 - self.communalities_
        self.complexity_ = efa.complexity(L)
        self.explained_variance_ = rotations.factor_variances(L, Phi)
        self.explained_variance_ratio_ = self.explained_variance_ / len(R)
        self._weights = efa.score_weights(R, L, Phi)
        (mean, sd), noise = self._scaling, np.sqrt(found.psi)
        self._gap_model = em.GapModel(Scaling(mean, sd * noise), found.L / noise[:, None])

        self.fit_indices_ = fit_indices(R, found, self.n_rows_, evidence)
        self.effective_rows_ = evidence.effective_rows
        self.converged_ = found.converged and has_rotated
        self.improper_ = self._improper(found)
        if evidence.note:
            self.notes_.append(evidence.note)
        if not self.converged_:
            step = self.rotation if found.converged else self.method
            self.notes_.append(f"{step} did not converge, so do not trust these loadings. Try fewer factors.")
        if self.improper_:
            self.notes_.append(
                f"Improper solution (a Heywood case): the factors leave {listed(self.improper_)} no unique "
                "variance. Try fewer factors, more rows, or leaving that column out."
            )

    def _most(self) -> int:
        p = len(self.columns_)
        return sum(efa.degrees_of_freedom(p, k) >= 0 for k in range(1, p))

    def _extract(self, k: int) -> efa.Factors:
        if not 0 < k <= self._most():
            raise ValueError(
                f"A model with {counted(k, 'factor')} is not identified: the columns"
                f" (n_features={len(self.columns_)}) have enough correlations for at most {self._most()}."
                " Ask for fewer factors, add columns, or use PCA."
            )
        return efa.extract(self.correlation_, int(k), self.options_.method)

    def _improper(self, found: efa.Factors) -> list[str]:
        return columns_where(found.psi <= efa.LEAST_UNIQUENESS, self.columns_)

    def _encode(self, rows: Rows) -> Matrix:
        X = em.fill(rows.numbers, self._gap_model) if rows.has_gaps else rows.numbers
        return self._scaling.apply(X) @ self._weights

    def _decode(self, Y: Matrix) -> Matrix:
        return self._scaling.undo(Y @ self.loadings_.T)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        names, options = list(self.get_feature_names_out()), self.options_
        lines = [
            f"{counted(len(names), 'factor')} by {options.method}, from {options.correlation} correlations, with "
            f"{options.rotation or 'no'} rotation, explaining "
            f"{self.explained_variance_ratio_.sum():.1%} of the variance."
        ]
        if options.correlation == "polychoric":
            lines.append(
                "The fit indices overstate the misfit of polychoric correlations, so there is no p-value."
            )
        elif self.effective_rows_ is not None:
            lines.append(f"The fit indices use an effective sample size of {self.effective_rows_:,.0f} rows.")
        tables = variance_table(self) | {
            "Loadings": self.sorted_loadings(),
            "Fit": values_table(self.fit_indices_),
        }
        if options.rotation in ("promax", "oblimin") and len(names) > 1:
            tables["Factor correlations"] = by_component(self, self.factor_correlations_, factor=names)
        return self._summary(lines, tables)
