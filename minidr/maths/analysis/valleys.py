"""How many groups are there?

k-means cuts any cloud into k pieces, and a long or skewed cloud into pieces that fit well. So a good fit
is no sign of groups. A valley is: between real groups there are fewer rows than in either.

Lay a tube from one centre to the next, and count the rows in short lengths of it: at each centre, and
on the way. In a cloud with one peak, the count on the way is not below both ends. Let `peak` be the lower
end and `valley` the lowest count on the way. A count's square root has a variance of about 1/4, so

    z = √2 (√peak − √valley)

is the depth of the valley in standard errors. We start with too many groups, and join the closest two
that are not clearly apart, until every group has a valley on all sides or only one is left.

Hartigan (1975), Clustering Algorithms, on clusters as regions of high density.
"""

from itertools import combinations

import numpy as np

from ..notation import Matrix, Vector
from .distances import estimates, squared_lengths
from .kmeans import Groups, assign, lloyd, spread_centres

MOST_GROUPS = 24
MOST_ROWS = 5000  # a sample of this many decides
LEAST_SHARE = 0.02  # of the rows, for a group
LEAST_Z, LEAST_Z_OF_SEVERAL = 2.5, 1.9  # chance seldom digs several wide valleys at once
HIGHEST_VALLEY = 0.7  # of the peak: with many rows, the slightest dip would be significant
LEAST_GAP, WIDE_GAP = 2.6, 3.5  # between centres, in standard deviations along the groups' longest axis


def natural_groups(Y: Matrix, rng: np.random.Generator) -> Groups:
    """The groups that valleys set apart. Outliers have no say, and join the nearest."""
    sample = _blurred(Y[rng.permutation(len(Y))[:MOST_ROWS]], rng)
    # Rows that are strewn far from any others would each claim a centre, or drag one away.
    spacing = _spacing(sample, max(3, len(sample) // 100))
    sample = sample[spacing <= 2 * np.quantile(spacing, 0.95, method="lower")]
    k = min(MOST_GROUPS, len(sample) // 5 + 1, len(np.unique(sample, axis=0)))
    groups = lloyd(sample, spread_centres(sample, k, rng), tolerance=1e-3)
    while pair := _closest_pair_to_join(sample, groups):
        joined = sample[np.isin(groups.labels, pair)].mean(axis=0)
        others = np.delete(groups.centres, pair, axis=0)
        groups = lloyd(sample, np.vstack([others, joined]), tolerance=1e-3)
    middle = sample.mean(axis=0)
    is_near = squared_lengths(Y - middle) <= 9 * squared_lengths(sample - middle).max()
    return assign(Y, lloyd(Y[is_near], groups.centres).centres)


def _closest_pair_to_join(Y: Matrix, groups: Groups) -> tuple[int, int] | None:
    centres = groups.centres
    D = np.array([squared_lengths(centres - centre) for centre in centres])
    for a, b in sorted(combinations(range(len(centres)), 2), key=lambda pair: D[pair]):
        has_group_between = np.any(D[a] + D[b] < D[a, b])  # a centre inside the ball with diameter ab
        if not has_group_between and not _are_apart(Y, groups, a, b):
            return a, b
    return None


def _are_apart(Y: Matrix, groups: Groups, a: int, b: int) -> bool:
    in_a, in_b = groups.labels == a, groups.labels == b
    if min(in_a.sum(), in_b.sum()) < LEAST_SHARE * len(Y):
        return False
    in_pair = in_a | in_b
    line = groups.centres[b] - groups.centres[a]
    residuals = Y[in_pair] - groups.centres[groups.labels[in_pair]]
    longest_sd = np.linalg.norm(residuals, 2) / np.sqrt(len(residuals))
    distance = np.linalg.norm(line)
    if distance <= LEAST_GAP * longest_sd:
        return False  # one yes-or-no column slices any cloud into sheets, which lie close for their size
    is_one_of_several = len(groups.centres) > 2 and distance > WIDE_GAP * longest_sd
    least_z = LEAST_Z_OF_SEVERAL if is_one_of_several else LEAST_Z
    return has_valley(Y - groups.centres[a], line, in_pair, least_z)


def has_valley(Y: Matrix, line: Vector, is_member: Vector, least_z: float) -> bool:
    """Whether the rows thin out between the origin and `line`, in a tube wide enough for 95% of the members."""
    along = Y @ line / (line @ line)  # from 0 at one centre to 1 at the other
    aside = squared_lengths(Y - np.outer(along, line))
    rounding = 1e-12 * (line @ line)  # in one dimension, nothing but this lies aside
    squared_radius = np.quantile(aside[is_member], 0.95) + rounding
    in_tube = along[aside <= squared_radius]

    def count(place: float) -> int:
        return int(np.count_nonzero(np.abs(in_tube - place) < 0.18))

    peak = min(count(0), count(1))
    valley = min(count(0.4), count(0.5), count(0.6))
    z = np.sqrt(2) * (np.sqrt(peak + 3 / 8) - np.sqrt(valley + 3 / 8))  # 3/8 keeps it true of small counts
    return bool(z > least_z and valley < HIGHEST_VALLEY * peak)


def _blurred(Y: Matrix, rng: np.random.Generator) -> Matrix:
    """Ratings and categories pile rows on the points of a lattice, whose gaps are no valleys.

    So scatter the copies of a point widely enough to meet those of its second-nearest neighbour.
    """
    points, kind, copies = np.unique(Y, axis=0, return_inverse=True, return_counts=True)
    if len(points) == len(Y):
        return Y
    sd = np.where(copies > 1, 0.6 * _spacing(points, 2), 0)[kind.ravel()]
    return Y + sd[:, None] * rng.standard_normal(Y.shape)


def _spacing(Y: Matrix, m: int) -> Vector:
    """Each row's distance from its m-th nearest neighbour. The row itself comes first, at place 0."""
    m = min(m, len(Y) - 1)
    squared = np.empty(len(Y))
    for rows, D, _ in estimates(Y, Y):
        squared[rows] = np.partition(D, m, axis=1)[:, m]
    return np.sqrt(squared.clip(0))
