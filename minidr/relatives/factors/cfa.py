"""The CFA estimator. The mathematics is in maths/factors/cfa.py."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from itertools import combinations, product
from typing import Any, Literal, Self

import numpy as np

from ...base.checks import require_rows
from ...base.coding import read_new, read_training
from ...base.covariance import read_matrix, refuse_matrix_as_rows
from ...base.estimator import Estimator
from ...base.gaps import columns_where
from ...base.options import REQUIRED, estimator, missing_option, option, result
from ...base.rows import Rows
from ...base.scikit_learn import require_fit
from ...base.statistics.correlations import require_invertible, require_variation
from ...base.summary import PrintedTable, Summary, values_table
from ...maths import em
from ...maths.analysis.correlation import correlation
from ...maths.factors import cfa, factors_with_gaps, fiml, goodness, omega, robust
from ...maths.large.blocks import blocks
from ...maths.large.moments import mean_and_covariance
from ...maths.notation import Matrix, Vector
from ...maths.numerics.distributions import normal_cdf
from ...tables.cells import listed
from ...tables.columns import Columns, Table
from . import cfa_indices, gaps
from .cfa_estimation import estimate, estimate_with_gaps, require_settled
from .cfa_syntax import Term, as_cells, as_model, read_model, term_key

MAX_INDEXED = 300  # columns. The work on modification indices grows as their fourth power


@estimator
class CFA(Estimator):
    """Confirmatory factor analysis: fit a measurement model by maximum likelihood, and test it.

    Columns that the model does not name are ignored. `transform` gives factor scores, by the regression method.
    If the model is not identified, or the fit does not converge, `fit` raises ValueError.

    Results, for p columns and k factors:
        parameters_: a table of lhs, op, rhs, label, estimate, se, z, p_value and standardized.
        fit_indices_: chi2, df, p_value, cfi, tli, rmsea, rmsea_low, rmsea_high, srmr, log_likelihood, aic, bic.
            A robust fit also has chi2_scaled, p_value_scaled, scaling_factor, cfi_robust and rmsea_robust.
        reliability_: a table of factor, omega and ave (average variance extracted). Items with negative
            loadings are reversed first.
        factors_: the factors' names. loadings_ (p, k): standardised loadings. factor_correlations_ (k, k).
        weights_ (p, k): from centred rows to their scores.
        covariance_, implied_covariance_, residual_correlations_ (p, p).
        improper_: the variables that have a negative variance or impossible correlations (Heywood cases).
        has_gaps_: whether the rows that it used had missing values.

    >>> from minidr import datasets
    >>> model = CFA('''visual =~ t01_visperc + t02_cubes + t04_lozenges
    ...                textual =~ t06_paracomp + t07_sentcomp + t09_wordmean''')
    >>> model.fit(datasets.load("holzinger_swineford").data).fit_indices_["df"]
    8
    """

    model: str = option(
        REQUIRED, "The model, in lavaan's syntax: a line such as `f =~ x1 + x2 + x3` for each factor."
    )
    _: KW_ONLY
    missing: Literal["error", "drop", "impute", "fiml"] = missing_option("fiml")
    robust: bool = option(
        False, "Correct chi-square and the standard errors for non-normal data (Satorra-Bentler)."
    )

    factors_: list[str] = result()
    parameters_: PrintedTable = result()
    fit_indices_: dict[str, Any] = result()
    loadings_: Matrix = result()
    factor_correlations_: Matrix = result()
    covariance_: Matrix = result()
    implied_covariance_: Matrix = result()
    residual_correlations_: Matrix = result()
    improper_: list[str] = result()
    _mean: Vector = result()
    weights_: Matrix = result()
    _pattern: cfa.Model = result()
    _estimates: Vector = result()  # of the free parameters
    has_gaps_: bool = result(False)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        with self._new_fit():
            if self.robust and self.missing in ("impute", "fiml"):
                raise ValueError('robust=True needs complete rows. Use missing="drop" with it.')
            table = Columns(X)
            refuse_matrix_as_rows(table)
            terms, columns = self._read_model(table.names)
            self.coding_, rows = read_training(self, table, None, columns)
            X, self.n_rows_ = rows.X, rows.n
            self.has_gaps_ = (rows.unfilled or rows).has_gaps
            if rows.has_gaps:
                self._fit_known_cells(terms, rows)
            else:
                require_rows(rows.n, rows.width + 1, f" for {rows.width} columns")
                require_variation(X, self.columns_)
                self._mean, C = mean_and_covariance(X)
                self._fit_moments(terms, C, X if self.robust else None)
            if rows.unfilled:
                self._withhold_tests()
        return self

    def transform(self, X: Any) -> Any:
        """The scores of the rows, (n, k). Named columns are matched by name, and others by position."""
        return self._output(read_new(self, X).each(self._encode, self.n_components_), X)

    def fit_covariance(self, C: Any, n_rows: int) -> Self:
        """Learn from the covariance or correlation matrix of n_rows rows. Pass all of it, or one triangle.

        Such a model does not know the columns' means, so it cannot `transform`.
        """
        with self._new_fit():
            if self.robust:
                raise ValueError(
                    "A matrix has no rows, and robust=True needs them. Fit the rows, or leave that option out."
                )
            coding, whole = read_matrix(C, n_rows)
            terms, columns = self._read_model(coding.inputs)
            self.coding_, self.n_rows_ = coding._replace(columns=columns, numeric=list(columns)), int(n_rows)
            named = [coding.inputs.index(name) for name in columns]
            require_rows(n_rows, len(named) + 1, f" for {len(named)} columns")
            self._mean = np.full(len(named), np.nan)
            self._fit_moments(terms, whole[np.ix_(named, named)])
        return self

    @property
    def reliability_(self) -> PrintedTable:
        factors = range(self._pattern.p, self._pattern.size)
        omegas, aves = np.transpose([omega.of_factor(self._pattern, self._estimates, f) for f in factors])
        return PrintedTable(factor=np.array(self.factors_), omega=omegas, ave=aves)

    def modification_indices(self) -> PrintedTable:
        """For each absent or fixed term, how much chi-square would fall if it were freed (mi), and its `change`.

        They assume complete, normally distributed rows, so they are refused for a robust fit or missing values.
        """
        require_fit(self)
        if obstacle := self._why_no_indices():
            raise ValueError(obstacle)
        table = self.parameters_
        written = zip(table["lhs"], table["op"], table["rhs"])
        free = {term_key(*term) for term, row in zip(written, self._pattern.K) if row.any()}
        terms = [(factor, "=~", name) for factor, name in product(self.factors_, self.columns_)]
        terms += [(a, "~~", b) for names in (self.columns_, self.factors_) for a, b in combinations(names, 2)]
        terms = [term for term in terms if term_key(*term) not in free]
        fall, change = np.empty((2, len(terms)))
        for block in blocks(len(terms), len(self._pattern.K), cells=2**23, most_rows=2**23):
            extra = as_cells(terms[block], self.columns_ + self.factors_)
            fall[block], change[block] = cfa.modification_indices(
                self._pattern, self.covariance_, self._estimates, extra
            )
        order = np.argsort(-fall, kind="stable")[: np.sum(~np.isnan(fall))]
        lhs, op, rhs = np.array(terms, str).reshape(-1, 3)[order].T
        return PrintedTable(lhs=lhs, op=op, rhs=rhs, mi=self.n_rows_ * fall[order], change=change[order])

    def _why_no_indices(self) -> str | None:
        if self.options_.robust or self.has_gaps_:
            return (
                "Modification indices need complete normal rows. To get them, fit the model with"
                ' missing="drop" and robust=False.'
            )
        if len(self.columns_) > MAX_INDEXED:
            return f"Modification indices take at most {MAX_INDEXED} columns. Read residual_correlations_ instead."
        return None

    def _read_model(self, inputs: list[str]) -> tuple[list[Term], list[str]]:
        """The model's terms, and the columns that they name."""
        terms, columns, self.factors_ = read_model(self.model, dict.fromkeys(inputs))
        self._pattern = as_model(terms, columns, self.factors_)
        return terms, columns

    def _fit_moments(self, terms: list[Term], C: Matrix, X: Matrix | None = None) -> None:
        """From the covariances of complete rows. If the rows X are given, they serve for the robust correction."""
        model, n = self._pattern, self.n_rows_
        require_invertible(correlation(C), self.columns_)
        S = self.covariance_ = C * (n - 1) / n  # the maximum likelihood estimate, as in lavaan
        x, at, _ = estimate(model, terms, S)
        Sigma, se = cfa.implied_covariance(model, x), cfa.standard_errors(model, at.curvature, n)
        discrepancies = goodness.discrepancy(S, Sigma)[0], 0, goodness.null_discrepancy(S)
        log_likelihoods = [goodness.log_likelihood(S, F, n) for F in discrepancies]
        indices = self.fit_indices_ = cfa_indices.fit_indices(S, Sigma, n, len(x), log_likelihoods)
        if X is not None:
            Z = X - self._mean
            se, mean_chi2 = robust.correct(model, Z, S, x, at.curvature)
            indices |= cfa_indices.robust_indices(indices, S, n, mean_chi2, robust.mean_null_chi2(Z, S))
        self._keep(terms, x, se)

    def _fit_known_cells(self, terms: list[Term], rows: Rows) -> None:
        """From rows with missing values, by full information maximum likelihood."""
        model, X, n, p = self._pattern, rows.X.astype(float), rows.n, rows.width
        saturated = gaps.saturated(rows)
        S = self.covariance_ = saturated.Sigma
        x, found = estimate_with_gaps(model, terms, X, saturated)
        self._mean = found.mean
        H = factors_with_gaps.observed_curvature(X, model, found.mean, x)
        require_settled(model, terms, H, found.converged)
        log_likelihoods = [fit.log_likelihood for fit in (found, saturated, fiml.independent(X))]
        self.fit_indices_ = cfa_indices.fit_indices(S, found.Sigma, n, len(x), log_likelihoods, n_means=p)
        self._keep(terms, x, cfa.standard_errors(model, H, n))

    def _keep(self, terms: list[Term], x: Vector, se: Vector) -> None:
        """Keep what follows from the estimates x and the standard errors."""
        model, S, p = self._pattern, self.covariance_, len(self.columns_)
        values, standardised = model.fixed + model.K @ x, cfa.standardised(model, x)
        z = values / np.where(se > 0, se, np.nan)
        self.n_components_, self._estimates = len(self.factors_), x
        names = {
            part: np.array([getattr(term, part) for term in terms]) for part in ("lhs", "op", "rhs", "label")
        }
        self.parameters_ = PrintedTable(
            names, estimate=values, se=se, z=z, p_value=2 * normal_cdf(-np.abs(z)), standardized=standardised
        )

        P, _, Omega = cfa.implied(model, x)
        Sigma = self.implied_covariance_ = Omega[:p, :p]
        self.residual_correlations_ = correlation(S) - correlation(Sigma)
        self.weights_ = goodness.discrepancy(S, Sigma)[1] @ Omega[:p, p:]
        is_loading, i, j = model.cells
        loadings = np.zeros((model.size, model.size))
        loadings[i[is_loading], j[is_loading]] = standardised[is_loading]
        self.loadings_ = loadings[:p, p:]
        sd = np.sqrt(np.where(Omega.diagonal() > 0, Omega.diagonal(), np.nan))[p:]
        self.factor_correlations_ = Omega[p:, p:] / np.outer(sd, sd)
        self._flag_improper(P)

    def _withhold_tests(self) -> None:
        self.fit_indices_["p_value"] = np.nan
        self.parameters_["p_value"].fill(np.nan)
        self.notes_.append(
            "There are no p-values, and the standard errors are too small, because missing values were"
            ' replaced by means. Use missing="fiml".'
        )

    def _flag_improper(self, P: Matrix) -> None:
        variables = self.columns_ + self.factors_
        self.improper_, problem = columns_where(P.diagonal() < 0, variables), "a negative variance"
        if not self.improper_:
            values, V = np.linalg.eigh(correlation(P))
            self.improper_ = columns_where((np.abs(V[:, 0]) > 0.2) & (values[0] < -1e-8), variables)
            problem = "correlations that no real variables could have"
        if self.improper_:
            self.notes_.append(
                f"Improper solution (a Heywood case): the fit gives {listed(self.improper_)} {problem}. "
                "The model is probably wrong, or there are too few rows."
            )

    def _encode(self, rows: Rows) -> Matrix:
        X = rows.numbers
        if rows.has_gaps:
            X = em.fill(X, em.with_every_axis(em.Normal(self._mean, self.implied_covariance_)))
        return (X - self._mean) @ self.weights_

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Vector:
        """The names of the columns that `transform` returns."""
        self._check_features(input_features)
        return np.array(self.factors_, object)

    def summary(self) -> Summary:
        """The results, for printing."""
        require_fit(self)
        tables: dict[str, Table] = {
            "Fit": values_table(self.fit_indices_),
            "Parameters": self.parameters_,
            "Reliability": self.reliability_,
        }
        lines = [cfa_indices.in_words(self.fit_indices_)]
        if obstacle := self._why_no_indices():
            lines.append(obstacle)
        elif len((indices := self.modification_indices())["mi"]):
            tables["Largest modification indices"] = {name: values[:5] for name, values in indices.items()}
        return self._summary(lines, tables)
