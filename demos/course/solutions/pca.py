"""Worked solutions for lessons 2 to 6. Try each exercise first: `check` will give you hints."""

import numpy as np

from minidr.exercises import check


def variance_along(X, v):
    """The sample variance of the rows' positions along v."""
    unit = v / np.linalg.norm(v)  # a v twice as long would double every score
    Z = X - X.mean(axis=0)  # (n, p); axis=0 gives each column its own mean
    scores = Z @ unit  # (n,); their mean is 0, because Z's is
    return (scores**2).sum() / (len(X) - 1)  # the mean used up one of the n degrees of freedom


def pca_by_eigh(X, k):
    """The k largest variances, and their axes as columns."""
    Z = X - X.mean(axis=0)
    C = Z.T @ Z / (len(X) - 1)  # (p, p)
    variances, V = np.linalg.eigh(C)  # smallest first, with an eigenvector in each column
    largest = np.argsort(variances)[::-1][:k]
    return variances[largest], V[:, largest]  # one order for both, so that they stay paired


def pca_by_svd(X, k):
    """The same, without forming C. If Z = U diag(σ) Vᵀ, then ZᵀZ = V diag(σ²) Vᵀ."""
    Z = X - X.mean(axis=0)
    _, sigma, Vt = np.linalg.svd(Z, full_matrices=False)  # largest first, with an axis in each row
    variances = sigma**2 / (len(X) - 1)  # σ is the length of a column of scores
    return variances[:k], Vt[:k].T


def reconstruct(X, mean, V):
    """Each row's nearest point on the plane that passes through the mean along V's columns."""
    scores = (X - mean) @ V  # (n, k): how far to go along each axis
    return mean + scores @ V.T  # (n, p): start from the mean, and go that far


def power_iteration(C):
    """The largest eigenvalue of a covariance matrix, and its unit eigenvector."""
    # Any start will do that is not orthogonal to the answer, and a random one never is.
    v = np.random.default_rng(0).normal(size=len(C))
    for _ in range(10_000):
        v = C @ v  # stretches each eigenvector's share by its eigenvalue, so the largest gains on the rest
        v = v / np.linalg.norm(v)  # or it would overflow
        eigenvalue = v @ C @ v  # if Cv = λv and vᵀv = 1, then vᵀCv = λ
        if np.linalg.norm(C @ v - eigenvalue * v) < 1e-10 * eigenvalue:  # the steps needed depend on λ₂/λ₁
            break
    return eigenvalue, v


def loadings(X, k):
    """The correlation of each column with each of the first k components of the standardised table."""
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)  # n − 1 here too, so that each variance is exactly 1
    variances, V = pca_by_svd(Z, k)
    # Column j's covariance with component a is λₐVⱼₐ. Their standard deviations are 1 and √λₐ.
    return V * np.sqrt(variances)  # (p, k) times (k,) multiplies each column of V by its own number


if __name__ == "__main__":
    for solution in (variance_along, pca_by_eigh, pca_by_svd, reconstruct, power_iteration, loadings):
        check(solution)
