"""What the report finds: numbers and decisions. wording.py puts them into sentences, and report.py on a page.

Nothing counts as found unless it beats what the same columns give once each is shuffled.
"""

from typing import Literal, NamedTuple

import numpy as np

from .. import MCA, PCA, UMAP, Autoencoder, Imputer, compare, parallel_analysis, trustworthiness
from ..maths import ca, mca, pca
from ..maths.analysis.dimensions import count_above
from ..maths.analysis.shuffling import by_chance, shuffled
from ..maths.analysis.ties import is_tied_with_next
from ..maths.large.burt import burt_in_blocks
from ..maths.large.moments import mean_and_sd
from ..maths.notation import Matrix, Vector
from ..maths.numerics.scaling import scaling
from ..models.analysis.dimensions import Advice
from ..models.maps.neighbor_maps import distinct_rows
from ..tables.categories import factorize
from ..tables.columns import Columns, Table
from ..tables.labels import names_rows

MOST_ROWS = 5_000  # simulations and the map use a sample of this many
MOST_NETWORK_ROWS = 2_000
FEWEST_ROWS = 30  # the autoencoder and the map need this many different rows
MOST_AXES = 8
MOST_CATEGORIES = 1_000  # each shuffle costs their number cubed
CLEAR_GAIN = 0.7  # a network must get its error below this share of another's to count as better
Missing = Literal["drop", "impute"]


class Components(NamedTuple):
    model: PCA
    advice: Advice
    axes: list[range]  # those that beat chance. Tied axes share a range, and cannot be read one by one


class Correspondences(NamedTuple):
    model: MCA
    axes: list[range]  # as above


class Curvature(NamedTuple):
    comparison: Table  # of PCA and then the autoencoder, from `compare`
    k: int  # the size at which the autoencoder does best
    ratio: float  # its held-out error there, over PCA's
    is_curved: bool


class Map(NamedTuple):
    points: Matrix
    trust: float
    pca_trust: float


class Sample(NamedTuple):
    rows: Vector  # which of the table's
    Z: Matrix  # standardised, with the gaps filled


def principal_components(X: Table, missing: Missing) -> Components:
    model = PCA("parallel", scale="standard", missing=missing).fit(X)
    advice = model.advice_ or parallel_analysis(X)
    found = min(advice.n_components, MOST_AXES)
    model.set_params(n_components=min(max(2, found), len(model.eigenvalues_))).fit(X)
    matrix = _usable_rows(Columns(X).matrix(), missing, most=10_000_000 // len(X))
    Z = _standardised(np.where(np.isnan(matrix), model.mean_, matrix))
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


def sample_of(X: Table) -> Sample | None:
    """Rows for the autoencoder and the map, or None if too few of them differ."""
    matrix = Columns(X).matrix().astype(float)
    has_values = np.flatnonzero(~np.isnan(matrix).all(axis=1))
    rows = np.random.default_rng(0).permutation(has_values)[:MOST_ROWS]
    sample = matrix[rows]
    if len(distinct_rows(np.nan_to_num(sample))[0]) < FEWEST_ROWS:
        return None
    if np.isnan(sample).any():  # means would lie off a straight line, and pass for a bend in it
        sample = Imputer("pca").fit_transform(sample)
    return Sample(rows, _standardised(sample))


def curvature(Z: Matrix, n_components: int) -> Curvature:
    """Whether an autoencoder beats PCA by more than it does where there is no curve.

    It can gain without one: a winding line covers more of any cloud than a straight line does, and more
    still of a few distinct values or a long tail. So it is also tried on shuffled copies. A network is slow
    to train, and so a wide margin over a few copies stands in for a narrow one over many.
    """
    Z = Z[:MOST_NETWORK_ROWS]
    sizes = np.unique(np.clip([1, 2, n_components], 1, min(Z.shape[1] - 1, 10))).tolist()
    comparison = _against_pca(Z, sizes)
    ratios = _error_ratios(comparison)
    k, ratio = sizes[ratios.argmin()], float(ratios.min())

    rng = np.random.default_rng(0)
    copies = (mix(Z, rng) for mix in (_straightened, shuffled, _straightened, _straightened))
    to_beat = (_error_ratios(_against_pca(copy, [k]))[0] for copy in copies)  # trained only as needed
    is_curved = ratio < CLEAR_GAIN and all(ratio < CLEAR_GAIN * other for other in to_beat)
    return Curvature(comparison, k, ratio, is_curved)


def neighbour_map(Z: Matrix) -> Map:
    points = UMAP().fit_transform(Z)
    flat = PCA(2).fit_transform(Z)
    return Map(points, trustworthiness(Z[:1000], points[:1000]), trustworthiness(Z[:1000], flat[:1000]))


def looks_like_counts(table: Table, numeric: list[str]) -> bool:
    """A few rows with names, and nothing beside them but whole numbers from 0 up."""
    first, *others = table
    is_counts = all(table[name].dtype.kind == "i" and table[name].min() >= 0 for name in others)
    has_names = names_rows(first, table[first]) and len(set(table[first])) == len(table[first]) <= 50
    return is_counts and has_names and set(others) <= set(numeric)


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


def _standardised(X: Matrix) -> Matrix:
    return scaling("standard", X, *mean_and_sd(X)).apply(X)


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


def _straightened(Z: Matrix, rng: np.random.Generator) -> Matrix:
    """A copy with the same values in each column and much the same correlations, but no other link.

    Shuffle the principal components and turn them back into columns. Then swap each cell for the real
    value of the same rank.
    """
    mean, _, V = pca.by_svd(Z)
    mixed = pca.reconstruct(shuffled(pca.scores(Z, mean, V), rng), mean, V)
    ranks = mixed.argsort(axis=0).argsort(axis=0)
    return np.take_along_axis(np.sort(Z, axis=0), ranks, axis=0)


def _against_pca(Z: Matrix, sizes: list[int]) -> Table:
    n, p = Z.shape
    epochs = int(np.clip(150_000 // n, 20, 300) * min(1, 100 / p) + 5)  # under a second's worth
    return compare({"PCA": PCA(), "Autoencoder": Autoencoder(epochs=epochs)}, Z, n_components=sizes)


def _error_ratios(comparison: Table) -> Vector:
    """The autoencoder's error over PCA's, at each size. It is 1 where PCA leaves nothing to gain."""
    linear, curved = comparison["error"].reshape(2, -1)
    return np.divide(curved, linear, out=np.ones(len(linear)), where=linear > 1e-6)
