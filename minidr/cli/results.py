"""What a command adds to a model's own summary."""

from argparse import Namespace
from contextlib import suppress

import numpy as np

from .. import EFA, bartlett, kmo
from ..analysis.resampling import Intervals
from ..analysis.traits import Grouping
from ..base.statistics.description import category_columns
from ..base.summary import Summary, values_table
from ..tables.cells import counted
from ..tables.columns import Table, with_logarithms


def add_summary(summary: Summary, heading: str, other: Summary) -> None:
    """Add the text of another summary, and its table if it has one."""
    summary.lines.append(f"{other.title}. {' '.join(other.lines)}")
    if other.tables:
        summary.tables[heading] = other[""]


def add_factor_checks(summary: Summary, model: EFA, X: Table, args: Namespace) -> None:
    """Nearby numbers of factors, the KMO measure and Bartlett's test."""
    summary.tables["Numbers of factors"] = model.compare_factors()
    if not args.weights:
        with suppress(ValueError):  # neither exists if one column is a combination of the others
            X = with_logarithms(X, model.coding_.logged)
            test = bartlett(X, n_rows=args.matrix)._asdict()
            values = {"kmo": kmo(X, n_rows=args.matrix).overall} | {
                f"bartlett_{key}": test[key] for key in test
            }
            summary.tables["Sampling adequacy"] = values_table(values)


def add_intervals(summary: Summary, found: Intervals) -> None:
    add_summary(summary, "Variance intervals", found.summary())
    for heading, table, bounds in (
        ("Loading intervals", {"column": np.array(found.estimate.columns)}, found.loadings),
        ("Coordinate intervals", category_columns(found.estimate.categories), found.category_coordinates),
    ):
        if table["column"].size:
            for a, axis in enumerate(found.axes):
                table[f"{axis} from"], table[f"{axis} to"] = bounds[:, a].T
            summary.tables[heading] = table


def add_clusters(summary: Summary, found: Grouping, were_asked_for: bool) -> None:
    count = found.clusters.n_clusters
    if were_asked_for:
        line = f"The rows are cut into {counted(count, 'cluster')}, as asked. They may not form real groups."
    elif count == 1:
        line = f"{' '.join(found.clusters.summary().lines)} --clusters N would cut the rows into N groups."
    else:
        line = f"The rows form {count} clusters, with few rows in the space between them."
    summary.lines.append(line)
    if count > 1:
        summary.tables |= found.tables()
