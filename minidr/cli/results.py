"""What a command has to show of a fit: its summary, and whatever --diagnostics, --bootstrap and --clusters add."""

import argparse
from contextlib import suppress
from functools import cached_property

import numpy as np

from ..analysis.description import describe
from ..analysis.diagnostics import diagnose
from ..analysis.dimensions import bartlett, kmo
from ..analysis.resampling import Intervals, bootstrap
from ..analysis.traits import as_categories, find_groups, numbered
from ..maths.notation import Matrix
from ..models.core.summary import values_table
from ..models.factors.efa import EFA
from ..models.maps.neighbor_maps import NeighborMap
from ..models.protocols import HasSupplementary
from ..models.statistics.description import category_columns, supplementary_tables
from ..tables.cells import counted
from ..tables.columns import Table, with_logarithms
from .fitting import Fitted
from .outputs import in_flags

HEADLINES = ["explained_variance", "explained_variance_ratio", "eigenvalues", "fit_indices", "alpha"]
HEADLINES += ["kl_divergence", "validation_error", "pca_error", "converged", "improper", "dropped"]


class Results:
    def __init__(self, fitted: Fitted, args: argparse.Namespace) -> None:
        self.fitted, self.model = fitted, fitted.model
        self.summary = self.model.summary()
        self.summary.lines[:] = map(in_flags, self.summary.lines)
        self.by_row: Table = {}  # what follows the scores in a score file
        self.color: Table | None = args.group and {args.group: fitted.columns.source.table[args.group]}
        self.intervals: Intervals | None = None
        self.headlines = {
            name: vars(self.model)[f"{name}_"] for name in HEADLINES if f"{name}_" in vars(self.model)
        }

        if args.weights:
            self.summary.lines.append(f"Rows are weighted by {args.weights!r}.")
        if fitted.columns.supplementary and not isinstance(self.model, HasSupplementary):
            related = describe(
                self.scores, self._columns(fitted.columns.supplementary), weights=fitted.weights
            )
            self.summary.tables |= supplementary_tables(related, self.model.get_feature_names_out())
        if isinstance(self.model, EFA) and len(self.model.columns_) <= 200:  # each row of it is another fit
            self.summary.tables["Numbers of factors"] = self.model.compare_factors()
            if fitted.weights is None:
                self._add_adequacy(args.matrix)
        if args.bootstrap is not None:
            self._add_intervals(args.bootstrap)
        if args.diagnostics:
            self._add_diagnosis()
        if args.clusters is not None:
            # True if no N was given.
            self._add_clusters(None if args.clusters is True else args.clusters, args.group)

    @cached_property
    def scores(self) -> Matrix:
        return (
            self.model.embedding_
            if isinstance(self.model, NeighborMap)
            else self.model.transform(self.fitted.X)
        )

    def _columns(self, names: list[str]) -> Table:
        """As the model read them, so that codes stay categories."""
        table, coded = self.fitted.columns.source.table | self.fitted.X, self.fitted.columns.categorical
        coded = [*coded, *dict(vars(self.model).get("all_categories_", ()))]
        return {name: as_categories(table[name]) if name in coded else table[name] for name in names}

    def _add_adequacy(self, n_rows: int | None) -> None:
        """Neither measure exists if one column follows from the others."""
        with suppress(ValueError):
            X = with_logarithms(self.fitted.X, (self.model.command_line_ or {}).get("log", ()))
            overall, test = kmo(X, n_rows=n_rows).overall, bartlett(X, n_rows=n_rows)
            measures = {f"bartlett_{name}": value for name, value in test._asdict().items()}
            self.summary.tables["Sampling adequacy"] = values_table({"kmo": overall} | measures)

    def _add_intervals(self, n_draws: int) -> None:
        found = bootstrap(
            self.fitted.model, self.fitted.X, n_draws=n_draws, sample_weight=self.fitted.weights
        )
        self.intervals, shown = found, found.summary()
        self.summary.lines += [f"{shown.title}. {' '.join(shown.lines)}"]
        self.summary.tables["Variance intervals"] = shown[""]
        if numeric := self.model.numeric_columns_:
            bounds = _from_and_to(found.loadings, found.axes)
            self.summary.tables["Loading intervals"] = {"column": np.array(numeric)} | bounds
        if found.category_coordinates.size:
            bounds = _from_and_to(found.category_coordinates, found.axes)
            self.summary.tables["Coordinate intervals"] = category_columns(self.model.categories_) | bounds
        names = [
            "level",
            "explained_variance",
            "explained_variance_ratio",
            "loadings",
            "category_coordinates",
        ]
        self.headlines["intervals"] = {
            name: getattr(found, name) for name in [*names, "stability", "is_stable"]
        }

    def _add_diagnosis(self) -> None:
        _, X, columns, weights = self.fitted
        found = diagnose(self.model, X, labels=columns.row_names(), weights=weights)
        shown = found.summary()
        self.summary.lines += [f"{shown.title}. {' '.join(shown.lines)}"]
        if shown.tables:
            self.summary.tables["Unusual rows"] = shown[""]
        self.by_row |= found.columns()

    def _add_clusters(self, count: int | None, group: str | None) -> None:
        columns = self.fitted.columns
        described = self._columns([*self.model.columns_, *columns.supplementary, *filter(None, [group])])
        found = find_groups(self.scores, described, self.fitted.weights, count)
        clusters = found.clusters
        self.by_row["cluster"], self.headlines["n_clusters"] = numbered(clusters.labels), clusters.n_clusters
        self.model.command_line_["centres"] = clusters.centres
        if count is not None:
            line = f"The rows are cut into {counted(count, 'cluster')}, as asked. Any cloud can be cut so."
        elif clusters.n_clusters == 1:
            line = (
                f"{clusters.summary().lines[0] if clusters.best_cut else ''} --clusters N would cut the"
                " rows into N."
            )
        else:
            line = f"The rows form {clusters.n_clusters} clusters, with thinly filled gaps between them."
        self.summary.lines.append(line)
        if clusters.n_clusters > 1:
            self.summary.tables |= found.tables()
            self.color = self.color or found.colors()


def _from_and_to(bounds: Matrix, axes: list[str]) -> Table:
    table = {}
    for a, axis in enumerate(axes):
        table[f"{axis} from"], table[f"{axis} to"] = bounds[:, a].T
    return table
