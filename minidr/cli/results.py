"""What a command shows about a fit: its summary, and whatever --diagnostics, --bootstrap and --clusters add."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from .. import EFA, bartlett, bootstrap, describe, diagnose, kmo
from ..analysis.resampling import Intervals
from ..analysis.traits import find_groups, numbered
from ..base.statistics.description import category_columns, supplementary_tables
from ..base.summary import Summary, values_table
from ..maths.notation import Matrix
from ..relatives.maps.neighbor_maps import NeighborMap
from ..tables.cells import counted
from ..tables.columns import Table, with_logarithms
from ..tables.files import replacing
from ..tables.names import row_names
from .fitting import fit_model, scores_of
from .outputs import draw_without_windows, in_flags, plot_format

# The results, and the parts of a bootstrap, that have their own keys in the JSON.
HEADLINES = ["explained_variance", "explained_variance_ratio", "eigenvalues", "fit_indices", "alpha"]
HEADLINES += ["kl_divergence", "validation_error", "pca_error", "converged", "improper", "dropped"]
INTERVALS = ["level", "explained_variance", "explained_variance_ratio", "loadings", "category_coordinates"]
INTERVALS += ["stability", "is_stable"]


class Results:
    """Fit the model that the flags describe, and answer the questions that they ask."""

    def __init__(self, args: Namespace) -> None:
        model, self.X, source = fit_model(args)
        self.args, self.model, self.source, self.summary = args, model, source, model.summary()
        self.summary.lines = list(map(in_flags, self.summary.lines))
        self.by_row: Table = {}  # the columns that follow the scores in a score file
        self.color = source.part(filter(None, [args.group]))
        self.intervals: Intervals | None = None
        self.headlines = {
            name: getattr(model, f"{name}_") for name in HEADLINES if hasattr(model, f"{name}_")
        }

        if args.weights:
            self.summary.lines.append(f"Rows are weighted by {args.weights!r}.")
        if source.supplementary and not hasattr(model, "supplementary"):
            extra = with_logarithms(
                source.part(source.supplementary, source.categorical), model.coding_.logged
            )
            related = describe(self.scores, extra, weights=source.weights)
            self.summary.tables |= supplementary_tables(related, model.get_feature_names_out())
        if isinstance(model, EFA) and len(model.columns_) <= 200:  # each row of this table needs another fit
            self.summary.tables["Numbers of factors"] = model.compare_factors()
            if source.weights is None:
                self._add_adequacy(args.matrix)
        if args.bootstrap:
            self._add_intervals(args.bootstrap)
        if args.diagnostics:
            found = diagnose(model, self.X, labels=source.row_names(), weights=source.weights)
            self._add("Unusual rows", found.summary())
            self.by_row |= found.columns()
        if args.clusters:
            self._add_clusters(None if args.clusters is True else args.clusters)  # True if no N was given

    @cached_property
    def scores(self) -> Matrix:
        return self.model.embedding_ if isinstance(self.model, NeighborMap) else scores_of(self.model, self.X)

    def draw(self, path: str) -> None:
        pyplot = draw_without_windows()
        from ..plot import overview

        args, source, labels = self.args, self.source, None
        if not hasattr(self.model, "row_names_"):  # CA's map already names its rows
            if source.label:
                labels = row_names(args.label, source.part([source.label]), len(self.scores))
            if labels is None and args.diagnostics:
                labels = np.where(self.by_row["unusual"], source.row_names(), np.array(None))
        X = None if args.matrix else self.X
        figure = overview(self.model, X, self.color or None, labels=labels, intervals=self.intervals)
        with replacing(path) as scratch:
            figure.savefig(scratch, format=plot_format(path), dpi=130)
        pyplot.close(figure)

    def _add(self, heading: str, other: Summary) -> None:
        """Add the text of another summary, and its table if it has one."""
        self.summary.lines.append(f"{other.title}. {' '.join(other.lines)}")
        if other.tables:
            self.summary.tables[heading] = other[""]

    def _add_adequacy(self, n_rows: int | None) -> None:
        """The KMO measure and Bartlett's test. Neither exists if one column is a combination of the others."""
        with suppress(ValueError):
            X = with_logarithms(self.X, self.model.coding_.logged)
            test = {f"bartlett_{name}": value for name, value in bartlett(X, n_rows=n_rows)._asdict().items()}
            self.summary.tables["Sampling adequacy"] = values_table(
                {"kmo": kmo(X, n_rows=n_rows).overall} | test
            )

    def _add_intervals(self, n_draws: int) -> None:
        found = self.intervals = bootstrap(
            self.model, self.X, n_draws=n_draws, sample_weight=self.source.weights
        )
        self._add("Variance intervals", found.summary())
        for heading, table, bounds in (
            ("Loading intervals", {"column": np.array(found.estimate.columns)}, found.loadings),
            ("Coordinate intervals", category_columns(found.estimate.categories), found.category_coordinates),
        ):
            if table["column"].size:
                for a, axis in enumerate(found.axes):
                    table[f"{axis} from"], table[f"{axis} to"] = bounds[:, a].T
                self.summary.tables[heading] = table
        self.headlines["intervals"] = {name: getattr(found, name) for name in INTERVALS}

    def _add_clusters(self, count: int | None) -> None:
        source = self.source
        # The groups are described by the columns as the model read them, so codes stay categories.
        names = [*self.model.columns_, *source.supplementary, *self.color]
        coded = {*source.categorical, *dict(self.model.coding_.categories)}
        table = replace(source, table=source.table | self.X).part(names, coded)
        found = find_groups(self.scores, table, source.weights, count)
        clusters = found.clusters
        self.by_row["cluster"], self.headlines["n_clusters"] = numbered(clusters.labels), clusters.n_clusters
        self.model.command_line_["centres"] = clusters.centres
        if count:
            line = (
                f"The rows are cut into {counted(count, 'cluster')}, as asked. They may not form real groups."
            )
        elif clusters.n_clusters == 1:
            advice = clusters.summary().lines[0] if clusters.best_cut else ""
            line = f"{advice} --clusters N would cut the rows into N groups."
        else:
            line = f"The rows form {clusters.n_clusters} clusters, with few rows in the space between them."
        self.summary.lines.append(line)
        if clusters.n_clusters > 1:
            self.summary.tables |= found.tables()
            self.color = self.color or found.colors()
