"""Linear discriminant analysis: along which directions are known classes best told apart?

Fisher's answer is to maximise the variance between classes relative to that within them,

    vᵀBv / vᵀWv

where W is the covariance of the rows about their own class's mean, and B that of the g class means,
each weighted by its number of rows: B = Σ n_c (x̄_c − x̄)(x̄_c − x̄)ᵀ / (g − 1). First change coordinates
so that W = I (whitening), by multiplying by W^(−1/2) = V diag(1/√λ) Vᵀ. The bottom of the ratio is then
1 for every unit vector, and maximising the top is just PCA. So

    LDA = PCA of the class means, after whitening

With g classes there are at most g − 1 axes. If the classes are normal and share W, the likeliest
class for a row is the one that maximises  log(prior) − ½‖y − class mean‖².

Hastie, Tibshirani and Friedman (2009), The Elements of Statistical Learning, section 4.3.
"""

from typing import NamedTuple

import numpy as np

from .large.blocks import blocks
from .mca import indicator
from .notation import Matrix, Vector
from .numerics.spectrum import Axes, signs


class Within(NamedTuple):
    """The classes' means, and the shape of the scatter around them."""

    means: Matrix  # (g, p)
    sizes: Vector  # (g,)
    sd: Vector  # (p,), within classes; 0 for a column with no such spread
    axes: Axes  # of W, with each column divided by its sd


def class_means(X: Matrix, labels: Vector) -> Matrix:
    """(g, p), for `labels` that number the classes from 0."""
    sizes = np.bincount(labels)
    # Measuring from each class's first row keeps the mean of a constant exact.
    firsts = X[np.unique(labels, return_index=True)[1]].astype(float)
    sums = np.zeros_like(firsts)
    for rows in blocks(*X.shape, cells=2**16):
        members = indicator(labels[rows, None], len(sizes))  # (rows, g)
        sums += members.T @ (X[rows] - firsts[labels[rows]])
    return firsts + sums / sizes[:, None]


def whiten(A: Matrix, axes: Axes, shrinkage: float) -> Matrix:
    """Multiply rows by W^(−1/2), after shrinking W towards I, which turns each λ into (1 − s)λ + s.

    Directions in which W is zero are dropped without shrinkage, and have variance s with it.
    """
    variances, V = axes
    along = A @ V
    white = along / np.sqrt((1 - shrinkage) * variances + shrinkage) @ V.T
    return white + (A - along @ V.T) / np.sqrt(shrinkage) if shrinkage else white


def discriminants(within: Within, unit: Vector, shrinkage: float) -> Axes:
    """Each axis's ratio of variance between classes to within, and its weights for the original columns.

    `unit` is within.sd, with ∞ for a constant column. The weights give variance 1 within classes, not length 1.
    """
    means, sizes, _, W_axes = within
    gaps = (means - sizes @ means / sizes.sum()) / unit
    white = whiten(gaps, W_axes, shrinkage)
    _, sigma, Vt = np.linalg.svd(np.sqrt(sizes)[:, None] * white, full_matrices=False)
    ratios, V = sigma**2 / (len(sizes) - 1), Vt.T
    k = int(np.sum(ratios[: len(sizes) - 1] > max(1e-14 * ratios[0], 1e-20)))
    weights = (whiten(V[:, :k].T, W_axes, shrinkage) / unit).T  # W^(−1/2) V, since that matrix is symmetric
    return Axes(ratios[:k], weights * signs(weights))


def advised_shrinkage(variances: Vector, n: int, p: int) -> float:
    """The oracle approximating shrinkage of Chen and others (2010), less its 2/p terms, from W's eigenvalues."""
    trace, trace_of_square = variances.sum(), np.sum(variances**2)
    unevenness = trace_of_square - trace**2 / p
    return float(min(1, (trace_of_square + trace**2) / ((n + 1) * unevenness))) if unevenness > 0 else 1.0


def posteriors(Y: Matrix, centres: Matrix, priors: Vector) -> Matrix:
    """Each class's probability for each row, (n, g). The term ‖y‖² is common to all classes, and cancels."""
    log_odds = Y @ centres.T - (centres**2).sum(axis=1) / 2 + np.log(priors)
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
