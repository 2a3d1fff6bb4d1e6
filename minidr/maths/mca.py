"""Multiple correspondence analysis: which answers to Q categorical questions go together?

Give each of the J categories a column, and mark each row's Q answers with ones. That is the
indicator matrix Z, and MCA is nothing more than correspondence analysis (ca.py) of it:

    S = standardised residuals of Z        S = U diag(σ) Vᵀ        λ = σ²

Z is tall, but as in PCA the axes need only SᵀS, which is J × J. Multiplying it out shows that

    SᵀS = standardised residuals of B,   where B = ZᵀZ

is the Burt table: the number of rows that chose each pair of categories.

Here `codes` (n, Q) holds each answer's column in Z, and `question` (J,) each category's question.
A category's mass is c = share / Q, where its share is the fraction of rows that chose it.
`active` (J,) is False for categories, such as "no answer", that keep their mass but do not shape the axes.

Le Roux and Rouanet (2010), Multiple Correspondence Analysis.
"""

import numpy as np

from .ca import ColumnMap, correspondence_analysis, standardised_residuals
from .large.blocks import blocks
from .notation import Matrix, Vector, ratio
from .numerics.spectrum import eigen


def indicator(codes: Matrix, J: int, dtype: type = float) -> Matrix:
    """Z, (n, J): a one in the column of each of a row's answers."""
    Z: Matrix = np.zeros((len(codes), J), dtype)
    Z.ravel()[J * np.arange(len(codes))[:, None] + codes] = 1  # Z[i, j] is cell Ji + j, counting row by row
    return Z


def by_svd(codes: Matrix, weights: Vector, active: Vector) -> ColumnMap:
    """The definition: the chi-square SVD of the indicator matrix. A row of weight 2 counts twice."""
    Z = indicator(codes, len(active))
    return correspondence_analysis(weights[:, None] * Z, active)


def burt_table(codes: Matrix, weights: Vector, J: int) -> Matrix:
    """B = ZᵀZ with weighted rows, added up in blocks so that Z never exists whole."""
    B = np.zeros((J, J))
    for rows in blocks(len(codes), J, cells=max(2**18, J * J)):
        if np.all(weights[rows] == 1):  # plain counts are exact in float32, which is twice as fast
            Z = indicator(codes[rows], J, np.float32)
        else:
            Z = indicator(codes[rows], J) * np.sqrt(weights[rows, None])
        B += Z.T @ Z
    return B


def by_counts(B: Matrix, active: Vector) -> ColumnMap:
    """The same map from the Burt table, at a cost that does not depend on n."""
    StS, c = standardised_residuals(B)
    inertias, V = eigen(StS[np.ix_(active, active)])
    is_real = inertias > 1e-12
    inertias, V = inertias[is_real], V[:, is_real]
    StU = StS[:, active] @ V / np.sqrt(inertias)  # since U = SV / σ
    return ColumnMap(inertias, StU / np.sqrt(c)[:, None], c)


def answer_scores(columns: ColumnMap, active: Vector, question: Vector) -> Matrix:
    """What each answer adds to a row's coordinates, (J, k).

    By the transition formula (ca.py) a row is the mean of G / √λ over its Q answers. An excluded
    category adds nothing, so each question is centred again to keep the average row at the origin.
    """
    Q = question.max() + 1
    scores = active[:, None] * columns.G / np.sqrt(columns.inertias) / Q
    average = _sum_by_question(Q * columns.c[:, None] * scores, question)
    return scores - average[question]


def row_coordinates(codes: Matrix, scores: Matrix) -> Matrix:
    """Y = Z · scores. Looking up Q rows of `scores` does the same as multiplying by Z's ones."""
    Y = np.zeros((len(codes), scores.shape[1]))
    for answers in codes.T:
        Y += scores.take(answers, axis=0)
    return Y


def squared_cosines(columns: ColumnMap, Q: int) -> Matrix:
    """Each axis's share of a category's squared distance from the origin, which is 1/share − 1."""
    share = Q * columns.c[:, None]
    return ratio(columns.G**2, np.where(share > 1 - 1e-12, 0, 1 / share - 1))


def correlation_ratios(columns: ColumnMap, active: Vector, question: Vector) -> Matrix:
    """η², (Q, k): the part of an axis's variance that lies between a question's active categories."""
    share = (question.max() + 1) * (active * columns.c)[:, None]
    return _sum_by_question(share * columns.G**2, question)


def likeliest_answers(Y: Matrix, columns: ColumnMap, question: Vector) -> Matrix:
    """Rebuild Z from k axes, Zᵢⱼ ≈ Q cⱼ (1 + Σₐ YᵢₐGⱼₐ / √λₐ), and take each question's largest."""
    Z_over_Q = columns.c * (1 + Y @ (columns.G / np.sqrt(columns.inertias)).T)
    choices = [np.flatnonzero(question == q) for q in range(question.max() + 1)]
    return np.column_stack([js[Z_over_Q[:, js].argmax(axis=1)] for js in choices])


def adjusted_inertias(inertias: Vector, Q: int) -> Vector:
    """Benzécri's correction. Unrelated questions already give every axis 1/Q, so count only the excess."""
    excess = inertias - 1 / Q
    return (Q / (Q - 1) * np.where(excess > 1e-12, excess, 0)) ** 2


def adjusted_total(columns: ColumnMap, active: Vector, question: Vector) -> float:
    """Greenacre's total: the Burt table's inertia, Σλ², less that of each question crossed with itself.

    Such a block holds (categories kept − 1 + (share excluded)²) / Q², whatever the data.
    """
    Q = question.max() + 1
    share_kept = _sum_by_question(Q * columns.c * active, question)
    own_blocks = (active.sum() - Q + np.sum((1 - share_kept) ** 2)) / Q**2
    return Q / (Q - 1) * (np.sum(columns.inertias**2) - own_blocks)


def _sum_by_question(values: Matrix, question: Vector) -> Matrix:
    """Add up the rows of each question's categories, which lie next to each other."""
    starts = np.flatnonzero(np.diff(question, prepend=-1))
    return np.add.reduceat(values, starts)
