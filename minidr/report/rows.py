"""Do the rows fall into groups, and are more of them unusual than in shuffled copies of the table?"""

from typing import NamedTuple

import numpy as np

from ..analysis.diagnostics import Diagnosis, diagnose
from ..analysis.traits import Grouping, find_groups
from ..maths.analysis.kmeans import kmeans
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.distributions import normal_quantile
from ..tables.categories import Level
from ..tables.columns import Table
from .study import Study

DRAWS = 19  # of 20 tables alike, the real one comes first once in 20


class Oddness(NamedTuple):
    diagnosis: Diagnosis
    share: float  # of the rows, by weight, that are unusual
    by_chance: float  # the greatest share in any shuffled copy
    is_excess: bool
    overlooked: int | None  # a row that is within the limits, though one of its numbers is extreme


class Cell(NamedTuple):
    column: str
    value: Level
    distance: float  # from the column's mean, in standard deviations
    share: float | None  # of the rows, for a category


def find_unusual(study: Study, k: int, names: Vector) -> Oddness:
    def diagnosis(rows: Study, labels: Vector | bool = False) -> Diagnosis:
        return diagnose(rows.fit(k), rows.X, labels=labels, weights=rows.weights)

    def share_in(copy: Study) -> float:
        return float(np.average(diagnosis(copy).unusual, weights=copy.weights))

    found = diagnosis(study, names)
    share = float(np.average(found.unusual, weights=study.weights))
    chance = float(study.sample().by_chance(share_in, DRAWS).max())
    return Oddness(found, share, chance, share > max(chance, 0.01), _overlooked(study, found.unusual))


def _overlooked(study: Study, unusual: Vector) -> int | None:
    """Rare answers widen the limits. So look also for a number that only one normal table in 100 would hold."""
    if not study.numbers:
        return None
    furthest = np.zeros(study.n_rows)
    for x in study.numbers.values():
        furthest = np.fmax(furthest, np.abs(_standardised(x, study.weights)))
    furthest[unusual] = 0
    limit = -normal_quantile(np.array(0.005 / (study.n_rows * len(study.numbers))))
    return int(furthest.argmax()) if furthest.max() > limit else None


def _standardised(x: Vector, weights: Vector | None) -> Vector:
    known = ~np.isnan(x)
    w = None if weights is None else weights[known]
    deviations = x - np.average(x[known], weights=w)
    return ratio(deviations, np.sqrt(np.average(deviations[known] ** 2, weights=w)))


def extreme_cells(study: Study, rows: Vector) -> list[list[Cell]]:
    """Each of these rows' cells, from the furthest from its column's mean. A rare answer is far, as it is to FAMD."""
    w = np.ones(study.n_rows) if study.weights is None else study.weights
    cells: list[list[Cell]] = [[] for _ in rows]
    for name, x in study.numbers.items():
        z = _standardised(x, study.weights)[rows]
        for place in np.flatnonzero(~np.isnan(x[rows])).tolist():
            cells[place].append(Cell(name, float(x[rows[place]]), float(z[place]), None))
    for name, (levels, codes) in study.answers.items():
        shares = np.bincount(codes, w) / w.sum()
        for place, code in enumerate(codes[rows]):
            if levels[code] is not None:
                distance = float(np.sqrt(max(1 / shares[code] - 1, 0)))
                cells[place].append(Cell(name, levels[code], distance, float(shares[code])))
    return [sorted(own, key=lambda cell: -abs(cell.distance)) for own in cells]


def find_real_groups(study: Study, Y: Matrix, related: Table) -> Grouping | None:
    """Groups among the scores Y that have gaps between them, and are tighter than in any shuffled copy.

    Categories and rare values make clumps of their own, which shuffling keeps.
    """
    found, k = find_groups(Y, study.X | related, study.weights), Y.shape[1]
    if len(found.sizes) == 1:
        return None

    def within(rows: Study) -> float:
        """The share of the scores' variance that is left inside as many groups."""
        scores = rows.fit(k).transform(rows.X)
        groups = kmeans(scores, len(found.sizes), 3, np.random.default_rng(0))
        return float(groups.within / (len(scores) * scores.var(axis=0).sum()))

    sample = study.sample(2_000)
    return found if within(sample) < sample.by_chance(within, DRAWS).min() - 1e-9 else None
