"""What the report finds by an autoencoder and a map: are the data curved, or would a flat cloud do as well?"""

from typing import NamedTuple

import numpy as np

from .. import trustworthiness
from ..analysis.comparison import compare
from ..maths import pca
from ..maths.analysis.shuffling import shuffled
from ..maths.large.moments import mean_and_sd
from ..maths.maps.neighbors import nearest
from ..maths.notation import Matrix, Vector
from ..maths.numerics.scaling import scaling
from ..models.cleaning.imputer import Imputer
from ..models.linear.pca import PCA
from ..models.maps.neighbor_maps import distinct_rows
from ..models.maps.umap import UMAP
from ..models.neural.autoencoder import Autoencoder
from ..tables.columns import Columns, Table

MOST_ROWS = 2_000
FEWEST_ROWS = 30  # the autoencoder and the map need this many different rows
THIN = 0.95  # flat clouds, even skewed ones, have a thickness above this
CLEAR_GAIN = 0.8  # a network must get its error below this share of PCA's to be worth its opacity


class Sample(NamedTuple):
    rows: Vector  # which of the table's
    Z: Matrix  # standardised, with the gaps filled


class Curvature(NamedTuple):
    comparison: Table  # of PCA and then the autoencoder, from `compare`
    k: int  # the size at which the autoencoder does best
    ratio: float  # its held-out error there, over PCA's
    is_curved: bool


class Map(NamedTuple):
    points: Matrix
    trust: float
    pca_trust: float


def sample_of(X: Table, weights: Vector | None = None) -> Sample | None:
    """Rows for the autoencoder and the map, or None if too few of them differ.

    Neither takes weights, so a row's weight sets its chance of being drawn, up to 1 for the heaviest tenth.
    """
    matrix = Columns(X).matrix().astype(float)
    rng = np.random.default_rng(0)
    is_drawn = ~np.isnan(matrix).all(axis=1)
    if weights is not None:
        is_drawn &= rng.random(len(weights)) * np.quantile(weights, 0.9) < weights
    rows = rng.permutation(np.flatnonzero(is_drawn))[:MOST_ROWS]
    sample = matrix[rows]
    if len(distinct_rows(np.nan_to_num(sample))[0]) < FEWEST_ROWS:
        return None
    if np.isnan(sample).any():  # means would lie off a straight line, and pass for a bend in it
        sample = Imputer("pca").fit_transform(sample)
    return Sample(rows, scaling("standard", sample, *mean_and_sd(sample)).apply(sample))


def curvature(Z: Matrix, n_components: int) -> Curvature:
    """Whether an autoencoder beats PCA by more than it does where there is no curve.

    It can gain without one: a winding line covers more of any cloud than a straight line does, and more
    still of a few distinct values or a long tail. So it must gain more than it does on the shuffled columns,
    and the rows must lie closer together than those of a flat cloud would.
    """
    sizes = np.unique(np.clip([1, 2, n_components], 1, min(Z.shape[1] - 1, 10))).tolist()
    comparison = _against_pca(Z, sizes)
    ratios = _error_ratios(comparison)
    k, ratio = sizes[ratios.argmin()], float(ratios.min())

    rng = np.random.default_rng(0)
    is_curved = (
        ratio < CLEAR_GAIN
        and thickness(Z[:500], sizes[-1] + 2, rng) < THIN
        and ratio < _error_ratios(_against_pca(shuffled(Z, rng), [k]))[0]
    )
    return Curvature(comparison, k, ratio, is_curved)


def thickness(Z: Matrix, n_axes: int, rng: np.random.Generator) -> float:
    """How far rows lie from their neighbours, on the leading axes, over the least in 19 straightened copies."""
    steps = np.array([np.median(np.diff(np.unique(z))) if np.ptp(z) else 0 for z in Z.T])
    Z = Z + steps * rng.uniform(-0.5, 0.5, Z.shape)  # undo rounding, which would stack rows on one another
    axes = pca.by_svd(Z).V[:, :n_axes]

    def spacing(X: Matrix) -> float:
        return float(np.mean(nearest(X @ axes, 3).squared_distance ** 0.25))  # the root tames outliers

    return spacing(Z) / min(spacing(_straightened(Z, rng)) for _ in range(19))


def neighbour_map(Z: Matrix) -> Map:
    points = UMAP().fit_transform(Z)
    flat = PCA(2).fit_transform(Z)
    return Map(points, trustworthiness(Z[:1000], points[:1000]), trustworthiness(Z[:1000], flat[:1000]))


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
