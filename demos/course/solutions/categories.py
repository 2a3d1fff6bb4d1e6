"""Worked solutions for lessons 10 and 11. Try each exercise first: `check` will give you hints."""

import numpy as np

from minidr.exercises import check


def standardised_residuals(N):
    """How far each cell is from independence. The squares of S sum to χ²/n."""
    P = N / N.sum()  # shares, so that the size of the sample drops out
    r, c = P.sum(axis=1), P.sum(axis=0)  # the masses of the rows and of the columns
    expected = np.outer(r, c)  # the shares if rows and columns were independent
    return (P - expected) / np.sqrt(expected)  # squared, this is (observed − expected)² / expected


def ca_coordinates(N, k):
    """The principal coordinates of the rows, and of the columns."""
    r, c = N.sum(axis=1) / N.sum(), N.sum(axis=0) / N.sum()
    U, sigma, Vt = np.linalg.svd(standardised_residuals(N), full_matrices=False)
    # S weighs each row by the root of its mass. Undoing that gives standard coordinates, of variance 1.
    standard_rows = U[:, :k] / np.sqrt(r)[:, None]
    standard_columns = Vt[:k].T / np.sqrt(c)[:, None]
    # Stretched by σ, an axis has its inertia for a variance, and the map shows chi-square distances.
    return standard_rows * sigma[:k], standard_columns * sigma[:k]


def indicator_matrix(codes):
    """A column for each category of each question, with a 1 for each person who chose it."""
    blocks = []
    for answers in codes.T:  # one question at a time, since each needs columns of its own
        categories = np.arange(answers.max() + 1)
        blocks.append(answers[:, None] == categories)  # (n, 1) against (categories,) gives (n, categories)
    return np.hstack(blocks).astype(float)


def mca_inertias(Z, k):
    """MCA is the correspondence analysis of the indicator matrix."""
    S = standardised_residuals(Z)  # subtracting what independence predicts removes the trivial axis
    sigma = np.linalg.svd(S, compute_uv=False)  # largest first
    return sigma[:k] ** 2  # the Burt table ZᵀZ would give σ⁴


if __name__ == "__main__":
    for solution in (standardised_residuals, ca_coordinates, indicator_matrix, mca_inertias):
        check(solution)
