"""Multiple correspondence analysis: which answers to Q categorical questions go together?

Give each of the J categories a column, and mark each row's Q answers with ones. That is the
indicator matrix Z, and MCA is nothing more than correspondence analysis (ca.py) of it:

    S = standardised residuals of Z        S = U diag(σ) Vᵀ        λ = σ²

`codes` (n, Q) holds each answer's column in Z, and `question` (J,) each category's question. So for

    tea milk           0 2         1 0 1 0
    tea lemon   codes  0 3     Z   1 0 0 1      question  0 0 1 1
    coffee milk        1 2         0 1 1 0

The codes do not start again from 0 at each question: they run on, from 0 to J − 1.
A category's mass is c = share / Q, where its share is the fraction of rows that chose it.

Le Roux and Rouanet (2010), Multiple Correspondence Analysis.
"""

import numpy as np

from . import ca
from .ca import ColumnMap
from .notation import Matrix, Vector, ratio


def indicator(codes: Matrix, J: int, dtype: type = float) -> Matrix:
    """Z, (n, J): a one in the column of each of a row's answers."""
    Z: Matrix = np.zeros((len(codes), J), dtype)
    rows = np.arange(len(codes))[:, None]
    Z[rows, codes] = 1
    return Z


def by_svd(Z: Matrix, weights: Vector) -> ColumnMap:
    """The categories' map: the CA of the indicator matrix. A row of weight 2 weighs as two."""
    return ca.by_svd(weights[:, None] * Z)


def answer_scores(columns: ColumnMap, Q: int) -> Matrix:
    """What each answer adds to a row's coordinates, (J, k).

    A row's profile is 1/Q for each of its answers. So by the transition formula, F = Z · (G / √λ) / Q.
    """
    return columns.G / np.sqrt(columns.inertias) / Q


def row_coordinates(codes: Matrix, scores: Matrix) -> Matrix:
    """F = Z · scores, (n, k). Multiplying by Z's ones just adds up Q rows of `scores`."""
    F = np.zeros((len(codes), scores.shape[1]))
    for answers in codes.T:
        F += scores.take(answers, axis=0)  # scores[answers]
    return F


def largest_by_question(profiles: Matrix, question: Vector) -> Matrix:
    """Codes, (n, Q): in each row, the column that is largest among each question's categories."""
    answers = []
    for q in np.unique(question):
        choices = np.flatnonzero(question == q)
        answers.append(choices[profiles[:, choices].argmax(axis=1)])
    return np.column_stack(answers)


# The Burt table. As in PCA, the axes need only SᵀS, which is J × J however many rows there are.


def burt_table(Z: Matrix, weights: Vector) -> Matrix:
    """B = ZᵀZ, (J, J): how many rows chose each pair of categories."""
    return Z.T @ (weights[:, None] * Z)


def by_burt(B: Matrix, active: Vector | None = None) -> ColumnMap:
    """The same map as `by_svd`, or with `active` as `excluding`, from the counts alone.

    Every row of Z has mass 1/n, so (SᵀS)ⱼₗ = Σᵢ SᵢⱼSᵢₗ = (Bⱼₗ / nQ² − cⱼcₗ) / √(cⱼcₗ). B sums to nQ²,
    so those are B's own standardised residuals. Their eigenvalues are λ, and their eigenvectors V.
    """
    StS, c = ca.standardised_residuals(B)
    kept = np.arange(len(B)) if active is None else np.flatnonzero(active)
    inertias, V = np.linalg.eigh(StS[np.ix_(kept, kept)])
    real = np.flatnonzero(inertias > 1e-12)[::-1]  # largest first, without those that are rounding error
    sigma, V = np.sqrt(inertias[real]), V[:, real]
    return ca.column_map(sigma, StS[:, kept] @ V / sigma, c)  # SᵀSV / σ = Vσ


# Excluded categories, such as "no answer", keep their mass but do not shape the axes.
# `active` (J,) is False for them.


def excluding(Z: Matrix, weights: Vector, active: Vector) -> ColumnMap:
    """Take the SVD of the active columns of S alone. SᵀU is Vσ for those, and places the others too."""
    S, c = ca.standardised_residuals(weights[:, None] * Z)
    U, sigma, _ = np.linalg.svd(S[:, active], full_matrices=False)
    return ca.column_map(sigma, S.T @ U, c)


def scores_excluding(columns: ColumnMap, active: Vector, question: Vector) -> Matrix:
    """An excluded answer adds nothing, so each question is centred again to keep the average row at 0."""
    Q = question.max() + 1
    scores = active[:, None] * answer_scores(columns, Q)
    shares = Q * columns.c[:, None]
    average = sum_by_question(shares * scores, question)  # (Q, k)
    return scores - average[question]


# Reading the map.


def squared_cosines(columns: ColumnMap, Q: int) -> Matrix:
    """Each axis's share of a category's squared distance from the origin, which is 1/share − 1."""
    shares = Q * columns.c[:, None]
    is_unanimous = shares > 1 - 1e-12  # such a category is at the origin
    return ratio(columns.G**2, np.where(is_unanimous, 0, 1 / shares - 1))


def correlation_ratios(columns: ColumnMap, active: Vector, question: Vector) -> Matrix:
    """η², (Q, k): the part of an axis's variance that lies between a question's active categories."""
    Q = question.max() + 1
    shares = Q * columns.c * active
    return sum_by_question(shares[:, None] * columns.G**2, question)


def adjusted_inertias(inertias: Vector, Q: int) -> Vector:
    """Benzécri's correction. Unrelated questions already give every axis 1/Q, so count only the excess."""
    excess = inertias - 1 / Q
    return (Q / (Q - 1) * np.where(excess > 1e-12, excess, 0)) ** 2


def adjusted_total(columns: ColumnMap, active: Vector, question: Vector) -> float:
    """Greenacre's total: the Burt table's inertia, Σλ², less that of each question crossed with itself.

    Such a block holds (categories kept − 1 + (share excluded)²) / Q², whatever the data.
    """
    Q = question.max() + 1
    share_kept = sum_by_question(Q * columns.c * active, question)
    own_blocks = (active.sum() - Q + np.sum((1 - share_kept) ** 2)) / Q**2
    return Q / (Q - 1) * (np.sum(columns.inertias**2) - own_blocks)


def sum_by_question(values: Matrix, question: Vector) -> Matrix:
    """Add up the rows of each question's categories: (J, …) becomes (Q, …)."""
    totals = np.zeros((question.max() + 1, *values.shape[1:]))
    np.add.at(totals, question, values)
    return totals
