"""How any embedding relates to columns that did not shape it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...maths.analysis.association import compare_groups
from ...maths.analysis.correlation import pairwise_correlation
from ...maths.notation import Matrix, Vector
from ...tables.categories import Level, factorize, level_name
from ...tables.cells import is_numeric, to_numbers
from ...tables.columns import Columns, Table
from ...tables.rows import aligned
from ..core.summary import Summary, displayed


@displayed
class Description(NamedTuple):
    """Each array has a column, or an entry, for each axis."""

    correlations: dict[str, Vector]  # by numeric column
    eta2: dict[str, Vector]  # by categorical column: the share of variance between its categories
    categories: list[tuple[str, Level]]  # (column, value)
    coordinates: Matrix  # each category's position
    v_test: Matrix  # each category's distance from the centre, in standard errors

    def tables(self, axes: Sequence[str]) -> dict[str, Table]:
        """The same, as dicts of columns, given the axes' names."""
        tables = {}
        for heading, by_column in (("Correlations", self.correlations), ("Eta squared", self.eta2)):
            if by_column:
                values = np.array(list(by_column.values()))
                tables[heading] = {"column": np.array(list(by_column)), **dict(zip(axes, values.T))}
        if self.categories:
            for heading, values in (("Coordinates", self.coordinates), ("V-tests", self.v_test)):
                tables[heading] = category_columns(self.categories) | dict(zip(axes, values.T))
        return tables

    def summary(self) -> Summary:
        axes = [f"Dim{a + 1}" for a in range(self.coordinates.shape[1])]
        return Summary("How the axes relate to other columns", [], self.tables(axes))


def category_columns(categories: Sequence[tuple[str, Level]]) -> Table:
    return {
        "column": np.array([name for name, _ in categories], object),
        "category": np.array([level_name(level) for _, level in categories], object),
    }


def supplementary_tables(description: Description | None, axes: Sequence[str]) -> dict[str, Table]:
    tables = description.tables(axes) if description else {}
    return {f"Supplementary {heading.lower()}": table for heading, table in tables.items()}


def describe(scores: Any, table: Any) -> Description:
    """Relate scores, (n, k), to the columns of a table with the same rows.

    Numeric columns get correlations. Others get eta², and each category its mean score and v-test.
    Rows with NaN scores, and cells that are missing, are left out.

    >>> from minidr import PCA, datasets
    >>> flowers = datasets.load("iris")
    >>> scores = PCA(2, scale="standard").fit_transform(flowers.data)
    >>> describe(scores, flowers.labels).eta2["species"].round(2).tolist()
    [0.93, 0.17]
    """
    Y, others = Columns(scores).matrix().astype(float), Columns(aligned(table, scores, "the table"))
    if len(Y) != others.n_rows:
        raise ValueError(f"There are {len(Y)} rows of scores, but the table has {others.n_rows}.")
    return relate(Y, {name: others[name] for name in others.names})


def relate(Y: Matrix, columns: Mapping[str, Any], weights: Vector | None = None) -> Description:
    """`describe` for checked input. With weights, as in MCA, every column counts as categorical."""
    k = Y.shape[1]
    correlations, eta2, categories = {}, {}, []
    means, v_tests = [np.empty((0, k))], [np.empty((0, k))]
    w = np.ones(len(Y)) if weights is None else weights
    is_scored = ~np.isnan(Y).any(axis=1) & (w > 0)
    for name, column in columns.items():
        if weights is None and is_numeric(column):
            x = to_numbers(column, name).astype(float)
            if np.isinf(x).any():
                raise ValueError(f"There are infinite values in {name!r}. Correct them, or make them NaN.")
            correlations[name] = pairwise_correlation(x[:, None], Y)[0]
            continue
        factor = factorize(column)
        rows = is_scored & factor.is_known()
        if rows.any():
            levels, codes = factor.rows(rows)
            groups = compare_groups(Y[rows], codes, w[rows])
            eta2[name] = groups.eta2
            categories += [(name, level) for level in levels]
            means.append(groups.means)
            v_tests.append(groups.v_test)
    return Description(correlations, eta2, categories, np.vstack(means), np.vstack(v_tests))
