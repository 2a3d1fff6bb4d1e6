"""A confirmatory factor model's fit indices."""

from typing import Any

import numpy as np

from ...maths.factors import goodness
from ...maths.notation import Matrix
from ...maths.numerics.distributions import chi_square_test

Indices = dict[str, Any]


def fit_indices(
    S: Matrix, Sigma: Matrix, n: int, unknowns: int, log_likelihoods: list[float], n_means: int = 0
) -> Indices:
    """From the log-likelihoods of the model, of the saturated model, and of the one with no correlations."""
    p, (own, saturated, independent) = len(S), log_likelihoods
    test = chi_square_test(2 * (saturated - own), p * (p + 1) // 2 - unknowns)
    null = chi_square_test(2 * (saturated - independent), p * (p - 1) // 2)
    low, high = goodness.rmsea_interval(test, n)
    return test._asdict() | {
        "cfi": goodness.cfi(test.chi2 - test.df, null.chi2 - null.df),
        "tli": goodness.tli(test, null),
        "rmsea": goodness.rmsea(test, n),
        "rmsea_low": low,
        "rmsea_high": high,
        "srmr": goodness.srmr(S, Sigma),
        "log_likelihood": own,
        "aic": 2 * (unknowns + n_means) - 2 * own,
        "bic": float(np.log(n)) * (unknowns + n_means) - 2 * own,
    }


def robust_indices(plain: Indices, S: Matrix, n: int, mean_chi2: float, mean_null_chi2: float) -> Indices:
    """Each chi-square's excess is now measured from its own mean, and not from its df."""
    chi2, df = plain["chi2"], plain["df"]
    c = mean_chi2 / df if df else 1.0
    scaled = chi_square_test(chi2 / c, df)
    return {
        "chi2_scaled": scaled.chi2,
        "p_value_scaled": scaled.p_value,
        "scaling_factor": c,
        "cfi_robust": goodness.cfi(chi2 - c * df, n * goodness.null_discrepancy(S) - mean_null_chi2),
        "rmsea_robust": goodness.rmsea(scaled, n / c),
    }


def in_words(indices: Indices) -> str:
    text = "Chi-square is {chi2:.3f} on {df} df. CFI {cfi:.3f}, RMSEA {rmsea:.3f}, SRMR {srmr:.3f}."
    if "chi2_scaled" in indices:
        text = (
            "Scaled chi-square is {chi2_scaled:.3f} on {df} df. Robust CFI {cfi_robust:.3f}, robust RMSEA"
            " {rmsea_robust:.3f}, SRMR {srmr:.3f}."
        )
    return text.format(**indices)
