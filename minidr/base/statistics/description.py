"""How any embedding relates to columns that did not shape it. See maths/analysis/association.py."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...maths.analysis.association import compare_groups, correlate, exact_tests, p_value
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.distributions import normal_cdf
from ...tables.categories import Level, factorize, level_name
from ...tables.cells import is_numeric, to_numbers
from ...tables.columns import Table
from ..gaps import find_gaps
from ..summary import Summary, displayed
from .chance_links import Tested, beat_shuffles

LEVEL = 0.05  # the chance that a summary lists anything at all about unrelated columns


class Link(NamedTuple):
    """One thing that characterises an axis."""

    column: str
    category: str  # empty for the column as a whole
    measure: str
    value: float
    p_value: float
    share: float  # of the axis's variance


@displayed
class Description(NamedTuple):
    """Each array has a column, or an entry, for each axis."""

    correlations: dict[str, Vector]  # by numeric column
    eta2: dict[str, Vector]  # by categorical column: the share of variance between its categories
    categories: list[tuple[str, Level]]  # (column, value)
    coordinates: Matrix  # each category's position
    v_test: Matrix  # each category's distance from the centre, in standard errors
    p_values: dict[str, Vector]  # by column, of its correlation or its eta²
    axes: list[str]  # their names
    is_clear: dict[str, Vector]  # by column: whether its link is beyond chance, allowing for all the others
    of_groups: bool = False  # whether each axis is a group: 1 inside it, and 0 outside

    @property
    def category_p_values(self) -> Matrix:
        """Of the v-tests."""
        return 2 * normal_cdf(-np.abs(self.v_test))

    def shares(self, column: str) -> Vector:
        """The share of each axis's variance that a column accounts for: r², or η²."""
        return self.eta2[column] if column in self.eta2 else self.correlations[column] ** 2

    def tables(self, axes: Sequence[str] | None = None) -> dict[str, Table]:
        """The same, as dicts of columns. `axes` renames the axes."""
        names = self.axes if axes is None else axes
        tables = {}
        for heading, by_column in (("Correlations", self.correlations), ("Eta squared", self.eta2)):
            if by_column:
                values = np.array(list(by_column.values()))
                tables[heading] = {"column": np.array(list(by_column)), **dict(zip(names, values.T))}
        if self.categories:
            for heading, values in (("Coordinates", self.coordinates), ("V-tests", self.v_test)):
                tables[heading] = category_columns(self.categories) | dict(zip(names, values.T))
        return tables

    def links(self, a: int) -> list[Link]:
        """The columns that characterise axis a (from 0), strongest first, each followed by its own categories."""
        clear = [name for name in self.p_values if self.is_clear[name][a]]
        v, p = self.v_test[:, a].tolist(), self.category_p_values[:, a].tolist()
        telling = [j for j in np.argsort(-np.abs(v), kind="stable") if p[j] < LEVEL]
        links = []
        for name in sorted(clear, key=lambda name: -self.shares(name)[a]):
            share = float(self.shares(name)[a])
            measure, value = (
                ("eta squared", share) if name in self.eta2 else ("correlation", self.correlations[name][a])
            )
            links.append(Link(name, "", measure, float(value), float(self.p_values[name][a]), share))
            own = [j for j in telling if self.categories[j][0] == name]
            links += [Link(name, level_name(self.categories[j][1]), "v-test", v[j], p[j], share) for j in own]
        return links

    def summary(self) -> Summary:
        """What characterises each axis or group, strongest first."""
        one, many = ("group", "groups") if self.of_groups else ("axis", "axes")
        tables, plain = {}, []
        for a, axis in enumerate(self.axes):
            if links := self.links(a):
                shown = ("column", "category", "measure", "value", "p_value")
                tables[axis] = {name: np.array([getattr(link, name) for link in links]) for name in shown}
            else:
                plain.append(axis)
        if not self.p_values:  # a model file of format 1 has none
            return Summary("How the axes relate to other columns", [], self.tables())
        lines = [
            f"Listed if p is below {LEVEL} after allowing for the number of columns and {many}, and shuffled rows"
            " seldom give as much."
        ]
        if self.of_groups:
            lines.append("A positive correlation or v-test means more of it inside the group than outside.")
        if plain:
            lines.append(f"No column is clearly related to {', '.join(plain)}.")
        return Summary(f"What characterises each {one}", lines, tables)


def category_columns(categories: Sequence[tuple[str, Level]]) -> Table:
    return {
        "column": np.array([name for name, _ in categories], object),
        "category": np.array([level_name(level) for _, level in categories], object),
    }


def supplementary_tables(description: Description | None, axes: Sequence[str]) -> dict[str, Table]:
    tables = description.tables(axes) if description else {}
    return {f"Supplementary {heading.lower()}": table for heading, table in tables.items()}


def relate(
    Y: Matrix,
    columns: Mapping[str, Any],
    weights: Vector | None,
    axes: list[str],
    categorical: Collection[str] = (),
    are_counts: bool = False,
    of_groups: bool = False,
) -> Description:
    """`describe` for checked input. `categorical` names columns of codes. With `are_counts`, weights count rows."""
    Y, k = np.asfortranarray(Y), Y.shape[1]  # sums run down the columns
    correlations, eta2, p_values, categories = {}, {}, {}, []
    means, v_tests = [np.empty((0, k))], [np.empty((0, k))]
    w = np.ones(len(Y)) if weights is None else weights
    squares = w if are_counts else w**2
    is_scored = ~np.isnan(Y).any(axis=1) & (w > 0)
    tested: dict[str, Tested] = {}
    for name, column in columns.items():
        if name not in categorical and is_numeric(column):
            x = to_numbers(column, name).astype(float)
            find_gaps(x[:, None], [name])
            correlations[name], p_values[name] = np.zeros(k), np.ones(k)
            if (known := is_scored & ~np.isnan(x)).any():
                rows = slice(None) if known.all() else known  # a slice copies nothing
                r, expected = correlate(Y[rows], x[rows], w[rows], squares[rows])
                correlations[name], p_values[name] = r, p_value(r**2, 1, expected)
                if of_groups and len(values := np.unique(x[rows])) == 2:
                    p_values[name] = exact_tests(Y[rows], (x[rows] == values[0]).astype(int), w[rows])[1]
                tested[name] = Tested(x, known, ratio(r**2, expected))
            continue
        factor = factorize(column)
        if (known := is_scored & factor.is_known()).any():
            levels, codes = factor.rows(known)
            groups = compare_groups(Y[known], codes, w[known], squares[known])
            eta2[name], p_values[name] = groups.eta2, p_value(groups.eta2, len(levels) - 1, groups.expected)
            categories += [(name, level) for level in levels]
            means.append(groups.means)
            v_tests.append(groups.v_test)
            if of_groups:
                v_tests[-1], p_values[name] = exact_tests(Y[known], codes, w[known])
            # Like its coordinate, a v-test starts from the mean of all the rows.
            elif known.sum() < is_scored.sum():
                everyone = factor.rows(is_scored).codes
                with_missing = compare_groups(Y[is_scored], everyone, w[is_scored], squares[is_scored])
                v_tests[-1] = with_missing.v_test[:-1]  # the last group is that of the missing values
            tested[name] = Tested(factor.codes, known, ratio(groups.eta2, groups.expected))

    threshold = LEVEL / max(1, len(p_values) * k)  # Bonferroni's, for so many tests
    is_clear = {name: p < threshold for name, p in p_values.items()}
    if not are_counts and any(map(np.any, is_clear.values())):  # rows that stand for many cannot be shuffled
        for name, beats_chance in zip(tested, beat_shuffles(Y, list(tested.values()), w, is_scored, LEVEL)):
            is_clear[name] &= beats_chance
    coordinates, v_test = np.vstack(means), np.vstack(v_tests)
    return Description(
        correlations, eta2, categories, coordinates, v_test, p_values, axes, is_clear, of_groups
    )
