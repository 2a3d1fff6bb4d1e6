"""The CFA estimator. The mathematics is in maths/factors/cfa.py."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, Self

import numpy as np

from ...maths.analysis.correlation import correlation
from ...maths.factors import cfa, cfa_search, cfa_start, goodness
from ...maths.large.blocks import blocks
from ...maths.large.moments import mean_and_covariance
from ...maths.notation import Matrix, Vector
from ...maths.numerics.distributions import chi_square_test, normal_cdf
from ...maths.numerics.minimize import Minimum
from ...tables.cells import listed
from ...tables.columns import Table
from ..analysis.chi_square import ChiSquareTest
from ..analysis.correlations import require_invertible, require_variation
from ..core.checks import require_rows
from ..core.estimator import afresh
from ..core.gaps import columns_where
from ..core.numeric import NumericEstimator
from ..core.options import REQUIRED, estimator, option, result
from ..core.summary import PrintedTable, values_table
from .cfa_syntax import Term, as_cells, as_model, read_model, term_key


@estimator
class CFA(NumericEstimator):
    """Confirmatory factor analysis: fit a measurement model by maximum likelihood, and test it.

    Columns that the model does not name are ignored. `transform` gives regression scores. A model that
    is not identified, or whose fit does not converge, raises ValueError.

    Results, for p columns and k factors:
        parameters_: a table of lhs, op, rhs, label, estimate, se, z, p_value and standardized.
        fit_indices_: chi2, df, p_value, cfi, tli, rmsea, rmsea_low, rmsea_high, srmr, log_likelihood, aic, bic.
        factors_: their names. loadings_ (p, k), standardised; factor_correlations_ (k, k).
        covariance_, implied_covariance_, residual_correlations_ (p, p).
        improper_: the variables with a negative variance, or with impossible correlations.

    >>> from minidr import datasets
    >>> model = CFA('''visual =~ t01_visperc + t02_cubes + t04_lozenges
    ...                textual =~ t06_paracomp + t07_sentcomp + t09_wordmean''')
    >>> model.fit(datasets.load("holzinger_swineford").data).fit_indices_["df"]
    8
    """

    model: str = option(
        REQUIRED, "The model, in lavaan's syntax: a line such as `f =~ x1 + x2 + x3` for each factor."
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
    mean_: Vector = result()
    weights_: Matrix = result()  # from centred rows to scores
    pattern_: cfa.Model = result()
    estimates_: Vector = result()  # of the free parameters
    is_imputed_: bool = result(False)  # whether any gap was filled with a mean

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        terms, self.columns_, self.factors_ = read_model(self.model, table.position)
        self.pattern_ = as_model(terms, self.columns_, self.factors_)
        X, used = self._training_rows(table)
        n, p = X.shape
        require_rows(n, p + 1, f" for {p} columns")
        require_variation(X, self.columns_)
        self.mean_, C = mean_and_covariance(X)
        self.covariance_ = C * (n - 1) / n  # the maximum likelihood estimate, as in lavaan
        require_invertible(correlation(C), self.columns_)

        x, at, _ = self._estimate(terms)
        se = cfa.standard_errors(self.pattern_, at.curvature, n)

        self._keep(terms, x, se)
        self.fit_indices_ = self._indices(at.value)
        if self.missing == "impute" and np.isnan(table.matrix(self.columns_)[used]).any():
            self._withhold_tests()
        return self

    def modification_indices(self) -> PrintedTable:
        """How far chi-square would fall (mi), and the term move (change), if each absent or fixed term were freed."""
        self._require_fit()
        written = zip(*(self.parameters_[part].tolist() for part in ("lhs", "op", "rhs")))
        is_free = {term_key(*term): bool(row.any()) for term, row in zip(written, self.pattern_.K)}
        terms = [(factor, "=~", name) for factor, name in product(self.factors_, self.columns_)]
        terms += [(a, "~~", b) for names in (self.columns_, self.factors_) for a, b in combinations(names, 2)]
        terms = [term for term in terms if not is_free.get(term_key(*term))]
        fall, change = np.empty((2, len(terms)))
        for block in blocks(len(terms), len(self.pattern_.K), cells=2**23, most_rows=len(terms)):
            extra = as_cells(terms[block], self.columns_ + self.factors_)
            fall[block], change[block] = cfa.modification_indices(
                self.pattern_, self.covariance_, self.estimates_, extra
            )
        order = np.argsort(-fall, kind="stable")[: np.sum(~np.isnan(fall))]
        lhs, op, rhs = np.array(terms, str).reshape(-1, 3)[order].T
        return PrintedTable(lhs=lhs, op=op, rhs=rhs, mi=self.n_rows_ * fall[order], change=change[order])

    def _estimate(self, terms: list[Term]) -> Minimum:
        model, S = self.pattern_, self.covariance_
        facts, unknowns = model.p * (model.p + 1) // 2, model.K.shape[1]
        cure = (
            "Give each factor three indicators, or two and a correlated factor, and fix one loading or its"
            " variance."
        )
        if unknowns > facts:
            raise ValueError(
                f"The model is not identified: it has {unknowns} free parameters, but the data have only "
                f"{facts} variances and covariances. {cure}"
            )
        start = cfa_start.start(model, S)
        if start is None:
            raise ValueError(
                "The model's fixed values imply an impossible covariance matrix. Free some variances."
            )
        found = cfa_search.search(model, S, self._with_written_starts(start, terms))
        if unknowns:
            curvatures, V = np.linalg.eigh(correlation(found.at.curvature))
            flattest = model.K @ np.abs(V[:, 0])
            names = [f"{term.lhs} {term.op} {term.rhs}" for term in terms]
            loose = listed(columns_where(flattest > 0.2 * flattest.max(), names))
            if not found.converged:
                raise ValueError(
                    f"The fit did not converge; least settled are {loose}. The model may not suit the data,"
                    " or be barely identified. Put a strong indicator first in each factor, or try EFA."
                )
            if curvatures[0] < 1e-9:
                raise ValueError(
                    f"The model is not identified: the data cannot tell the values of {loose}. {cure}"
                )
        return found

    def _with_written_starts(self, start: Vector, terms: list[Term]) -> Vector:
        """A start(…) is only a hint, so it is passed over if it implies an impossible covariance matrix."""
        hinted = start.copy()
        for term, parameter in zip(terms, self.pattern_.K):
            if not np.isnan(term.start):
                hinted[parameter == 1] = term.start
        is_possible = cfa.misfit(self.pattern_, self.covariance_, hinted) is not None
        return hinted if is_possible else start

    def _keep(self, terms: list[Term], x: Vector, se: Vector) -> None:
        model, S, p = self.pattern_, self.covariance_, len(self.columns_)
        values, standardised = model.fixed + model.K @ x, cfa.standardised(model, x)
        z = values / np.where(se > 0, se, np.nan)
        self.n_components_, self.estimates_ = len(self.factors_), x
        self.parameters_ = PrintedTable(
            lhs=np.array([term.lhs for term in terms]),
            op=np.array([term.op for term in terms]),
            rhs=np.array([term.rhs for term in terms]),
            label=np.array([term.label for term in terms]),
            estimate=values,
            se=se,
            z=z,
            p_value=2 * normal_cdf(-np.abs(z)),
            standardized=standardised,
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
        self.is_imputed_ = True
        self.fit_indices_["p_value"] = np.nan
        self.parameters_["p_value"] = np.full_like(self.parameters_["z"], np.nan)
        self.notes_.append(
            "There are no p-values, and the standard errors are too small, because means were filled in as if"
            ' they were answers. Use missing="fiml".'
        )

    def _indices(self, F: float) -> dict[str, Any]:
        S, n, p, unknowns = self.covariance_, self.n_rows_, len(self.columns_), len(self.estimates_)
        test = chi_square_test(n * F, p * (p + 1) // 2 - unknowns)
        null = chi_square_test(n * goodness.discrepancy(S, np.diag(S.diagonal()))[0], p * (p - 1) // 2)
        (low, high), log_likelihood = goodness.rmsea_interval(test, n), goodness.log_likelihood(S, F, n)
        return test._asdict() | {
            "cfi": goodness.cfi(test, null),
            "tli": goodness.tli(test, null),
            "rmsea": goodness.rmsea(test, n),
            "rmsea_low": low,
            "rmsea_high": high,
            "srmr": goodness.srmr(S, self.implied_covariance_),
            "log_likelihood": log_likelihood,
            "aic": 2 * unknowns - 2 * log_likelihood,
            "bic": float(np.log(n)) * unknowns - 2 * log_likelihood,
        }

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
                "The model is probably wrong, or the rows too few."
            )

    def _encode(self, X: Matrix) -> Matrix:
        return (X - self.mean_) @ self.weights_

    def _output_names(self, input_names: Sequence[str] | None = None) -> list[str]:
        return self.factors_

    def _summary(self) -> tuple[list[str], dict[str, Table]]:
        fit = self.fit_indices_
        line = (
            "Chi-square is {chi2:.3f} on {df} df. CFI {cfi:.3f}, RMSEA {rmsea:.3f}, SRMR {srmr:.3f}.".format(
                **fit
            )
        )
        tables: dict[str, Table] = {"Fit": values_table(fit), "Parameters": self.parameters_}
        if len((indices := self.modification_indices())["mi"]):
            tables["Largest modification indices"] = {name: values[:5] for name, values in indices.items()}
        return [line], tables


def likelihood_ratio_test(a: CFA, b: CFA) -> ChiSquareTest:
    """Test whether the freer of two nested CFA models, fitted to the same rows, fits better than chance allows."""
    for model in (a, b):
        if not isinstance(model, CFA):
            raise TypeError(
                f"likelihood_ratio_test takes two fitted CFA models, not a {type(model).__name__}."
            )
        model._require_fit()
        if model.is_imputed_:
            raise ValueError('The test cannot be trusted once means fill the gaps. Fit with missing="fiml".')
    is_same = set(a.columns_) == set(b.columns_) and a.n_rows_ == b.n_rows_
    order = [b.columns_.index(name) for name in a.columns_] if is_same else []
    if not (is_same and np.allclose(a.covariance_, b.covariance_[np.ix_(order, order)], rtol=1e-8, atol=0)):
        raise ValueError("The two models must be fitted to the same rows and the same columns.")
    free, strict = sorted((a.fit_indices_, b.fit_indices_), key=lambda fit: fit["df"])
    if strict["df"] == free["df"] or strict["chi2"] < free["chi2"] - 1e-6:
        raise ValueError(
            "The models are not nested: one must be the other with more constraints. Compare their AIC."
        )
    return ChiSquareTest(*chi_square_test(strict["chi2"] - free["chi2"], strict["df"] - free["df"]))
