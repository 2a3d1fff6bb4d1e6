"""The test between two confirmatory factor models."""

import numpy as np

from ...base.scikit_learn import require_fit
from ...base.statistics.chi_square import ChiSquareTest
from ...maths.numerics.distributions import chi_square_test
from .cfa import CFA


def likelihood_ratio_test(a: CFA, b: CFA) -> ChiSquareTest:
    """The chi-square difference test of two nested CFA models, which were fitted to the same rows.

    A small p-value means that the model with more free parameters fits better. For two robust models, this is
    Satorra and Bentler's scaled difference test (2001), as in lavaan.
    """
    _require_comparable(a, b)
    free, strict = sorted((a.fit_indices_, b.fit_indices_), key=lambda fit: fit["df"])
    difference, df = strict["chi2"] - free["chi2"], strict["df"] - free["df"]
    if df == 0 or difference < -1e-6:
        raise ValueError(
            "The models are not nested: one must be the other with more constraints. Compare their AIC."
        )
    if a.options_.robust:
        # The difference is scaled by its own mean, which is the difference of the two models' means.
        mean = strict["scaling_factor"] * strict["df"] - free["scaling_factor"] * free["df"]
        if mean <= 0:
            raise ValueError(
                "The scaled difference is not positive, as can happen with few rows or a poor model. Judge the"
                " freed terms by their robust standard errors instead."
            )
        difference *= df / mean
    return ChiSquareTest(*chi_square_test(difference, df))


def _require_comparable(a: CFA, b: CFA) -> None:
    for model in (a, b):
        if not isinstance(model, CFA):
            raise TypeError(
                f"likelihood_ratio_test takes two fitted CFA models, not a {type(model).__name__}."
            )
        require_fit(model)
        if model.has_gaps_ and model.options_.missing == "impute":
            raise ValueError(
                "The test cannot be trusted when missing values are replaced by means."
                ' Fit with missing="fiml".'
            )
    if a.options_.robust != b.options_.robust:
        raise ValueError("Fit both models with robust=True, or neither.")
    if set(a.columns_) == set(b.columns_) and a.n_rows_ == b.n_rows_:
        order = [b.columns_.index(name) for name in a.columns_]
        sd = np.sqrt(a.covariance_.diagonal())
        if np.all(np.abs(a.covariance_ - b.covariance_[np.ix_(order, order)]) <= 1e-8 * np.outer(sd, sd)):
            return
    raise ValueError("The two models must be fitted to the same rows and the same columns.")
