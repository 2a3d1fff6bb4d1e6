"""k-means: which k centres lie closest to the rows?

Give row i the label g(i), and group g the centre c_g. We want the least sum of squares within groups,

    W = Σᵢ ‖yᵢ − c_g(i)‖²

With the centres fixed, W is least when each row joins its nearest centre. With the labels fixed, it is
least when each centre is its group's mean. Lloyd's method does the two in turn. Neither can raise W, and
there are only so many ways to label the rows, so it stops. At the end, as for any groups and their means,

    total sum of squares = W + Σ_g n_g ‖c_g − mean‖²

so the tightest groups are also the furthest apart. It may stop at a poor local minimum, so we start with
centres that are spread out (k-means++), and keep the best of several starts.

Arthur and Vassilvitskii (2007), k-means++: the advantages of careful seeding.
"""

from typing import NamedTuple

import numpy as np

from ..large.blocks import blocks
from ..notation import Matrix, Vector, ratio
from .distances import estimates, rounding_error, squared_lengths


class Groups(NamedTuple):
    labels: Vector  # (n,)
    centres: Matrix  # (k, p)
    within: float  # W


def kmeans(Y: Matrix, k: int, starts: int, rng: np.random.Generator) -> Groups:
    """Run each start until it has nearly settled, and the best of them to the end."""
    Y = np.asfortranarray(Y)  # a narrow table is quicker to read column by column
    tries = (lloyd(Y, spread_centres(Y, k, rng), tolerance=1e-3) for _ in range(starts))
    best = min(tries, key=lambda groups: groups.within)
    return lloyd(Y, best.centres)


def lloyd(Y: Matrix, centres: Matrix, tolerance: float = 0, steps: int = 300) -> Groups:
    """Move the centres and relabel the rows, until W falls by no more than this share of itself."""
    groups = assign(Y, centres)
    for _ in range(steps):
        before = groups.within
        groups = assign(Y, means(Y, groups))
        if groups.within >= (1 - tolerance) * before:
            break
    return groups


def assign(Y: Matrix, centres: Matrix) -> Groups:
    """Each row joins its nearest centre. ‖y − c‖² is least where y·c − ‖c‖²/2 is greatest."""
    labels, half_squares = np.empty(len(Y), np.intp), squared_lengths(centres) / 2
    for rows in blocks(len(Y), len(centres), cells=2**18):
        labels[rows] = (Y[rows] @ centres.T - half_squares).argmax(axis=1)
    squared = squared_lengths(Y - centres.T.take(labels, axis=1).T)
    # Rounding could have chosen between centres that are very close to a row (distances.py), so measure those.
    doubtful = np.flatnonzero((squared > 0) & (squared < (1000 * rounding_error(centres))[labels]))
    for part in blocks(len(doubtful), centres.size):
        i = doubtful[part]
        D = ((Y[i, None] - centres) ** 2).sum(axis=2)
        labels[i], squared[i] = D.argmin(axis=1), D.min(axis=1)
    return Groups(labels, centres, float(squared.sum()))


def means(Y: Matrix, groups: Groups) -> Matrix:
    """Each group's mean. The centre of an empty group moves to the row that is served worst."""
    labels, centres, _ = groups
    sizes = np.bincount(labels, minlength=len(centres))
    sums = np.array([np.bincount(labels, column, len(centres)) for column in Y.T]).T
    moved = sums / np.maximum(sizes, 1)[:, None]
    if not sizes.all():
        empty = np.flatnonzero(sizes == 0)
        worst_first = np.argsort(-squared_lengths(Y - centres[labels]))
        moved[empty] = Y[worst_first[: len(empty)]]
    return moved


def spread_centres(Y: Matrix, k: int, rng: np.random.Generator) -> Matrix:
    """k-means++: draw rows with chances in proportion to their squared distance from the centres so far.

    Of a few such draws, the one that lowers W most becomes the next centre. Y needs k distinct rows.
    """
    chosen = [int(rng.integers(len(Y)))]
    squared = squared_lengths(Y - Y[chosen[0]])  # from each row to its nearest centre
    while len(chosen) < k:
        draws = rng.choice(len(Y), size=2 + int(np.log(k)), p=squared / squared.sum())
        outcomes = [np.minimum(squared, squared_lengths(Y - Y[i])) for i in draws]
        best = np.argmin([outcome.sum() for outcome in outcomes])
        chosen.append(draws[best])
        squared = outcomes[best]
    return Y[chosen]


def is_near(Y: Matrix) -> Vector:
    """False for a few rows that lie so far out that each would claim a centre, or drag one away.

    They are at most 9, and at most 1 row in 20, and are over three times as far from the middle as the others.
    """
    squared = squared_lengths(Y - np.median(Y, axis=0))
    few = min(9, len(Y) // 20)
    return squared <= 3**2 * np.sort(squared)[-1 - few]


def silhouette(Y: Matrix, labels: Vector) -> float:
    """The mean of (b − a) / max(a, b), from −1 to 1 (Rousseeuw, 1987).

    a is a row's mean distance from the others of its group, and b that from the rows of the next nearest group.
    """
    members = labels[:, None] == np.unique(labels)  # (n, groups)
    sums = np.vstack([np.sqrt(D.clip(0)) @ members for _, D, _ in estimates(Y, Y)])
    means = ratio(sums, members.sum(axis=0) - members)
    a, b = means[members], np.where(members, np.inf, means).min(axis=1)
    return float(np.mean((b - a) / np.maximum(a, b) * (members @ members.sum(axis=0) > 1)))
