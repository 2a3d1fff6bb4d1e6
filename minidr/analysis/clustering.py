"""Groups among the rows. The mathematics is in maths/analysis/kmeans.py and valleys.py."""

from typing import Any, NamedTuple

import numpy as np

from ..base.checks import require_rows
from ..base.options import check_value
from ..base.rows import read_rows
from ..base.summary import Summary, displayed
from ..maths.analysis import kmeans, valleys
from ..maths.analysis.distances import middle
from ..maths.notation import Matrix, Vector, ratio
from ..tables.cells import GroupNumbers
from ..tables.columns import Columns

MAX_CLUSTERS = 1000


@displayed
class Clusters(NamedTuple):
    """Groups are numbered from 0, largest first."""

    labels: Vector  # each row's group, or −1 if it has no scores
    centres: Matrix  # each group's mean, without any gross outliers
    n_clusters: int
    sizes: Vector
    explained: float  # the share of the variance that lies between the groups
    axes: list[str]  # the names of the columns of `centres`
    best_cut: int | None = None  # if no gaps were found: the number of groups with the highest silhouette

    def predict(self, scores: Any) -> Vector:
        """The label of each row's nearest centre, or −1 for a row with NaN scores."""
        table = Columns(scores).matched(self.axes, self.axes, by_name=False, model="cluster")
        return nearest_centres(table.matrix(self.axes), self.centres)

    def summary(self) -> Summary:
        """Each group's size and centre."""
        n = self.sizes.sum()
        if self.n_clusters == 1:
            title, lines = f"One group of {n:,} rows", []
            if self.best_cut:
                lines.append(
                    "The rows fall into no clear groups with gaps between them, but groups may"
                    " touch. Any cloud can be cut into pieces, and by the"
                    f" silhouette, the best cut of this one is into {self.best_cut}."
                )
        else:
            title = f"{self.n_clusters} groups of {n:,} rows"
            lines = [f"The differences between them hold {self.explained:.0%} of the variance."]
        if n < len(self.labels):
            lines.append(f"Rows without scores, and so without a group: {len(self.labels) - n:,}.")
        table = {"group": np.arange(self.n_clusters), "rows": self.sizes}
        for name, values in zip(self.axes, self.centres.T):
            table[f"mean {name}" if name in table else name] = values
        return Summary(title, lines, {"Centres": table})


def cluster(scores: Any, n_clusters: int | None = None, *, random_state: int | None = 0) -> Clusters:
    """Put the rows of scores, (n, k), into groups by k-means.

    Gives `labels`, from 0 for the largest group, and −1 for a row with NaN scores; `centres`; `n_clusters`;
    `sizes`; and `explained`, the share of the variance between groups. `describe` and the plots treat the
    labels as categories, and `describe(labels, table)` says what characterises each group.
    `predict(scores)` gives the labels of new rows.

    A few rows that lie far from all the others get no group of their own: they join the nearest.
    Without `n_clusters`, it counts the groups that have a thinly filled gap between them, and says 1 if
    there are none. Groups may still touch, so `best_cut` is then the number, from 2 to 8, with the highest
    silhouette. It can find up to 24, each with at least 2% of the rows and about ten rows or more.
    Repeats of a single point, as one categorical column gives, are not counted as a group.

    >>> from minidr import PCA, datasets
    >>> scores = PCA(2).fit_transform(datasets.load("iris").data)
    >>> cluster(scores, 3).sizes.tolist()
    [61, 50, 39]
    """
    table = Columns(scores)
    rows = read_rows(table).usable("drop", needs_values=False)
    Y = rows.X.astype(float)
    require_rows(len(Y), 1, ", with no NaN scores")
    check_value("n_clusters", n_clusters, int | None, at_least=1, at_most=MAX_CLUSTERS)
    origin = middle(Y)  # sums far from the origin would lose digits
    Y -= origin
    rng = np.random.default_rng(random_state)
    if n_clusters is None:
        groups = valleys.natural_groups(Y, rng)
    else:
        core = next(
            (part for part in (Y[kmeans.is_near(Y)], Y) if _has_distinct_rows(part, n_clusters)), None
        )
        if core is None:
            raise ValueError(
                f"n_clusters={n_clusters} is more than the {len(np.unique(Y, axis=0))} distinct rows."
            )
        starts = 30 if len(Y) <= 5000 else 10
        groups = kmeans.assign(Y, kmeans.kmeans(core, int(n_clusters), starts, rng).centres)
    centres = groups.centres
    sizes = np.bincount(groups.labels, minlength=len(centres))
    total = len(Y) * Y.var(axis=0).sum()

    largest_first = np.argsort(-sizes, kind="stable")
    labels = np.full(table.n_rows, -1)
    labels[rows.used] = np.argsort(largest_first)[groups.labels]
    is_one_cloud = n_clusters is None and len(centres) == 1
    return Clusters(
        labels=labels.view(GroupNumbers),
        centres=centres[largest_first] + origin,
        n_clusters=len(centres),
        sizes=sizes[largest_first],
        explained=float(ratio(total - groups.within, total).clip(0)),
        axes=table.axis_names(),
        best_cut=_best_cut(rows.sample(1000).X - origin, rng) if is_one_cloud else None,
    )


def nearest_centres(Y: Matrix, centres: Matrix) -> Vector:
    rows = read_rows(Columns(Y)).usable("drop", needs_values=False)
    labels = rows.each(lambda part: kmeans.assign(part.X, centres).labels[:, None], 1)
    return np.nan_to_num(labels[:, 0], nan=-1).astype(int).view(GroupNumbers)


def _has_distinct_rows(Y: Matrix, count: int) -> bool:
    """The first column is quicker to count than whole rows are, and nearly always has enough values."""
    return len(np.unique(Y[:, 0])) >= count or len(np.unique(Y, axis=0)) >= count


def _best_cut(Y: Matrix, rng: np.random.Generator) -> int | None:
    counts = range(2, min(9, len(np.unique(Y, axis=0))))
    return max(counts, key=lambda k: kmeans.silhouette(Y, kmeans.kmeans(Y, k, 5, rng).labels), default=None)
