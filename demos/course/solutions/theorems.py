"""Worked solutions for lesson 13. Try each exercise first: `check` will name the bugs that get through."""

import numpy as np

from minidr.exercises import check


def pca_theorems(X, variances, V):
    """These three are the definition of PCA, so no wrong answer can keep them all."""
    C = np.cov(X.T)
    assert np.allclose(C @ V, V * variances)  # each axis is an eigenvector, with its variance for eigenvalue
    assert np.allclose(V.T @ V, np.eye(len(C)))  # there are p of them, of length 1 and at right angles
    assert np.all(np.diff(variances) <= 1e-9)  # largest first, though rounding may swap a tie


def mca_theorems(Z, inertias, G):
    """The same three ideas, and two more: no axis is the trivial one, and none is missing."""
    J, Q = Z.shape[1], Z[0].sum()
    c = Z.sum(axis=0) / Z.sum()
    # The transition formulas, one after the other, make each axis an eigenvector.
    F = Z @ G / Q / np.sqrt(inertias)  # each person, at the stretched average of their answers
    assert np.allclose(
        G, Z.T @ F / Z.sum(axis=0)[:, None] / np.sqrt(inertias)
    )  # and each answer, of its people
    assert np.allclose(G.T @ (c[:, None] * G), np.diag(inertias))  # uncorrelated, with those variances
    assert np.all(np.diff(inertias) <= 1e-9)
    assert np.allclose(c @ G, 0)  # the average category is at the origin
    assert np.isclose(inertias.sum(), J / Q - 1)


if __name__ == "__main__":
    for solution in (pca_theorems, mca_theorems):
        check(solution)
