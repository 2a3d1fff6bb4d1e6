"""What the report finds by PCA and MCA: numbers and decisions, which wording.py puts into sentences.

Nothing counts as found unless it beats what the same columns give once each is shuffled.
"""

from typing import Literal, NamedTuple

import numpy as np

from .. import MCA, PCA, parallel_analysis
from ..maths import ca, mca
from ..maths.analysis.parallel import count_above
from ..maths.analysis.shuffling import by_chance
from ..maths.analysis.ties import is_tied_with_next
from ..maths.large.burt import burt_in_blocks
from ..maths.large.moments import mean_and_sd
from ..maths.notation import Matrix, Vector
from ..maths.numerics.scaling import scaling
from ..models.analysis.dimensions import Advice
from ..tables.categories import factorize
from ..tables.columns import Columns, Table
from ..tables.labels import names_rows

MOST_ROWS = 5_000  # simulations and the map use a sample of this many
MOST_AXES = 8
MOST_CATEGORIES = 1_000  # each shuffle costs their number cubed
Missing = Literal["drop", "impute"]


class Components(NamedTuple):
    model: PCA
    advice: Advice
    axes: list[range]  # those that beat chance. Tied axes share a range, and cannot be read one by one


class Correspondences(NamedTuple):
    model: MCA
    axes: list[range]  # as above


def principal_components(X: Table, missing: Missing) -> Components:
    model = PCA("parallel", scale="standard", missing=missing).fit(X)
    advice = model.advice_ or parallel_analysis(X)
    found = min(advice.n_components, MOST_AXES)
    model.set_params(n_components=min(max(2, found), len(model.eigenvalues_))).fit(X)
    matrix = _usable_rows(Columns(X).matrix(), missing, most=10_000_000 // len(X))
    Z = standardised(np.where(np.isnan(matrix), model.mean_, matrix))
    V = PCA(min(found + 1, len(model.eigenvalues_))).fit(Z).components_.T
    return Components(model, advice, _untangled(found, is_tied_with_next(Z @ V, V, Z**2)))


def correspondences(X: Table, missing: Missing) -> Correspondences:
    factors = [factorize(column) for column in X.values()]
    if (J := sum(len(factor.levels) for factor in factors)) > MOST_CATEGORIES:
        raise ValueError(
            f"There are {J:,} categories, and the report takes {MOST_CATEGORIES:,}. Use `minidr mca`."
        )
    model = MCA(1, correction="greenacre", missing=missing).fit(X)
    answers = np.column_stack([np.where(factor.is_known(), factor.codes, np.nan) for factor in factors])
    answers = _usable_rows(answers, missing, most=MOST_ROWS)

    draws = 19 if J > 150 else 59  # of 20 or 60 tables alike, the real one is in the top 5% once in 20
    chance = np.sort(by_chance(_inertias, answers, draws, np.random.default_rng(0)), axis=0)
    thresholds = chance[-(draws + 1) // 20] + 1e-9
    found = count_above(_inertias(answers)[:MOST_AXES], thresholds[:MOST_AXES])
    model.set_params(n_components=min(max(2, found), len(model.eigenvalues_))).fit(X)
    return Correspondences(model, _untangled(found, _mca_ties(answers, found + 1)) if found else [])


def looks_like_counts(table: Table, numeric: list[str]) -> bool:
    """A few rows with names, and nothing beside them but whole numbers from 0 up."""
    first, *others = table
    is_counts = all(table[name].dtype.kind == "i" and table[name].min() >= 0 for name in others)
    has_names = names_rows(first, table[first]) and len(set(table[first])) == len(table[first]) <= 50
    return is_counts and has_names and set(others) <= set(numeric)


def standardised(X: Matrix) -> Matrix:
    return scaling("standard", X, *mean_and_sd(X)).apply(X)


def _untangled(found: int, is_tied: Vector) -> list[range]:
    """The first `found` axes, grouped with those that they are tied to. The last may be tied to one more."""
    groups, start = [], 0
    while start < found:
        size = 1 + int(np.cumprod(is_tied[start:]).sum())
        groups.append(range(start, start + size))
        start += size
    return groups


def _usable_rows(X: Matrix, missing: Missing, most: int) -> Matrix:
    usable = X[~np.isnan(X).any(axis=1)] if missing == "drop" else X
    return usable[np.random.default_rng(0).permutation(len(usable))[:most]]


def _numbered(answers: Matrix) -> tuple[Matrix, int]:
    """Codes that run on from one question to the next, with the commonest answer in each gap; and how many."""
    codes, J = np.empty(answers.shape, int), 0
    for q, column in enumerate(answers.T):
        counts = np.bincount(column[~np.isnan(column)].astype(int), minlength=1)
        codes[:, q] = J + np.where(np.isnan(column), counts.argmax(), column)
        J += len(counts)
    return codes, J


def _inertias(answers: Matrix) -> Vector:
    """MCA's eigenvalues, by way of the Burt table."""
    codes, J = _numbered(answers)
    StS, _ = ca.standardised_residuals(burt_in_blocks(codes, np.ones(len(codes)), J))
    return np.linalg.eigvalsh(StS)[::-1]


def _mca_ties(answers: Matrix, k: int) -> Vector:
    codes, J = _numbered(answers)
    Z = mca.indicator(codes, J)
    Z = Z[:, Z.any(axis=0)]
    columns = mca.by_burt(mca.burt_table(Z, np.ones(len(Z))))
    V = columns.G * np.sqrt(columns.c[:, None] / columns.inertias)
    return is_tied_with_next(ca.row_coordinates(Z, columns)[:, :k], V[:, :k], Z / Z.mean(axis=0))
