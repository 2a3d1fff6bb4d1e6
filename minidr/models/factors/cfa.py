"""The CFA estimator. The mathematics is in maths/factors/cfa.py."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, Self

import numpy as np

from ...maths.analysis.correlation import correlation
from ...maths.factors import cfa, cfa_start, goodness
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
from .cfa_syntax import as_cells, as_model, read_model, term_key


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

    @afresh
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X. If that fails, an earlier fit is kept as it was."""
        table = self._read(X)
        terms, self.columns_, self.factors_ = read_model(self.model, table.position)
        model = self.pattern_ = as_model(terms, self.columns_, self.factors_)
        p, self.n_components_ = model.p, len(self.factors_)
        X, _ = self._training_rows(table)
        n = len(X)
        require_rows(n, p + 1, f" for {p} columns")
        require_variation(X, self.columns_)
        self.mean_, C = mean_and_covariance(X)
        S = self.covariance_ = C * (n - 1) / n  # the maximum likelihood estimate, as in lavaan
        require_invertible(correlation(S), self.columns_)
        x, at, _ = self._estimate(np.array([f"{term.lhs} {term.op} {term.rhs}" for term in terms]))

        self.estimates_, values, se = (
            x,
            model.fixed + model.K @ x,
            cfa.standard_errors(model, at.curvature, n),
        )
        z, standardised = values / np.where(se > 0, se, np.nan), cfa.standardised(model, x)
        names = {
            part: np.array([getattr(term, part) for term in terms]) for part in ("lhs", "op", "rhs", "label")
        }
        self.parameters_ = PrintedTable(
            **names,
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
        self.fit_indices_ = self._indices(at.value)
        is_loading, i, j = model.cells
        loadings = np.zeros((model.size, model.size))
        loadings[i[is_loading], j[is_loading]] = standardised[is_loading]
        sd = np.sqrt(np.where(Omega.diagonal() > 0, Omega.diagonal(), np.nan))[p:]
        self.loadings_, self.factor_correlations_ = loadings[:p, p:], Omega[p:, p:] / np.outer(sd, sd)
        self._flag_improper(P)
        return self

    def modification_indices(self) -> PrintedTable:
        """How far chi-square would fall (mi), and the term move (change), if each absent or fixed term were freed."""
        self._require_fit()
        written = zip(*(self.parameters_[part].tolist() for part in ("lhs", "op", "rhs")))
        is_free = {term_key(*term): bool(row.any()) for term, row in zip(written, self.pattern_.K)}
        terms = [(factor, "=~", name) for factor, name in product(self.factors_, self.columns_)]
        terms += [(a, "~~", b) for names in (self.columns_, self.factors_) for a, b in combinations(names, 2)]
        terms = [term for term in terms if not is_free.get(term_key(*term))]
        extra = as_cells(terms, self.columns_ + self.factors_)
        fall, change = cfa.modification_indices(self.pattern_, self.covariance_, self.estimates_, extra)
        order = np.argsort(-fall, kind="stable")[: np.sum(~np.isnan(fall))]
        lhs, op, rhs = np.array(terms, str).reshape(-1, 3)[order].T
        return PrintedTable(lhs=lhs, op=op, rhs=rhs, mi=self.n_rows_ * fall[order], change=change[order])

    def _estimate(self, names: Vector) -> Minimum:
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
        found = cfa.estimate(model, S, start)
        if unknowns:
            curvatures, V = np.linalg.eigh(correlation(found.at.curvature))
            loose = listed(names[model.K @ (np.abs(V[:, 0]) > 0.2 * np.abs(V[:, 0]).max()) > 0].tolist())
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
