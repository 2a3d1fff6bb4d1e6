"""Turn a command's flags and table into a fitted model, with a note of each choice made for the user."""

import argparse
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from .. import CA, CFA, EFA, FAMD, LDA, MCA, FeatureFilter, Imputer, ScaleScore
from ..maths.notation import Vector
from ..models.analysis.correlations import Sample
from ..models.core.gaps import columns_where
from ..models.core.options import options_of
from ..models.factors import gaps
from ..models.factors.cfa_syntax import named_variables
from ..tables.categories import factorize, is_known, level_name, level_of, median_cuts, split_at
from ..tables.cells import listed
from ..tables.columns import Columns, Table
from ..tables.labels import has_words, is_text, kind_of_label, names_rows
from . import selection
from .abilities import takes_weights
from .matrix import check_matrix_flags, chosen_matrix, has_units, refuse_matrix
from .selection import ROW_NAMES, Objection, Selection, refuse_codes, select
from .source import Source, find_columns, mentions, read_source
from .weights import weight_notes, weights_in

# Why each of these methods might refuse a column. See `_objections` for the rest.
OBJECTIONS: dict[type, tuple[Objection, ...]] = {
    CA: (selection.not_numbers, selection.empty, selection.totals),
    ScaleScore: (selection.unusable_weight, selection.not_numbers, selection.empty),
    Imputer: (selection.empty, selection.unguessable),
    FeatureFilter: (),
}
COLUMN_OPTIONS = ("supplementary", "categorical")  # these come from the selection
REMEDIES = {
    "drop": "Those rows are left out, and get no scores",
    "impute": "Each gap is filled with its column's mean, or commonest answer",
    "category": "A gap counts as one more answer",
    "mask": "The network learns from the known cells",
    "fiml": "Every known cell counts, by maximum likelihood",
    "pairwise": "Each pair of columns is correlated over the rows that have both",
    "prorate": "A row is scored from its other answers, if it has at least half",
}


class Fitted(NamedTuple):
    model: Any
    X: Table  # what it was fitted on
    source: Source
    columns: Selection
    weights: Vector | None


def fit_model(args: argparse.Namespace, notes: list[str]) -> Fitted:
    """Adds to `notes` as it goes, so that they can be shown even if the fit then fails."""
    names = [option.name for option in options_of(args.estimator) if option.name not in COLUMN_OPTIONS]
    options = {name: getattr(args, name) for name in names if hasattr(args, name)}
    if args.estimator is CFA:
        options["model"] = args.model if "~" in args.model else Path(args.model).read_text("utf-8-sig")
    for name in {"hidden", "limits"} & set(options):
        options[name] = [number for word in options[name] for number in word]
    fitted = _fit_rows(args, options, notes) if args.matrix is None else _fit_matrix(args, options, notes)
    notes += fitted.model.notes_
    return fitted


def _fit_matrix(args: argparse.Namespace, options: dict[str, Any], notes: list[str]) -> Fitted:
    check_matrix_flags(args)
    source = read_source(args)
    notes += source.notes
    C = chosen_matrix(source.table, args)
    if _standardise(args.estimator, options) and has_units(C):
        notes.append("Standardised the covariances into correlations. --scale none would keep their units.")
    model = args.estimator(**options).fit_covariance(C, args.matrix)
    return Fitted(model, C, source, Selection(model.columns_, [], [], [], {}, [], [], None), None)


def _fit_rows(args: argparse.Namespace, options: dict[str, Any], notes: list[str]) -> Fitted:
    cls = args.estimator
    declared = {option.name: option for option in options_of(cls)}
    source, columns = _read_and_select(args, options.get("model"), notes)
    table = source.table
    weights = weights_in(table, args.weights)
    notes += weight_notes(weights, args.weights)
    X = {name: table[name] for name in columns.active}
    # To MCA a 9 is one more category, and ScaleScore checks answers against its limits.
    quantities = {name: column for name, column in X.items() if name not in columns.categorical}
    refuse_codes(quantities, args, only_glaring=(cls is MCA and not args.median_split) or "limits" in options)
    if cls is CA:
        X = _with_row_names(X, table, columns)
    if "supplementary" in declared:
        X |= {name: table[name] for name in columns.supplementary}
    options |= {name: getattr(columns, name) or None for name in COLUMN_OPTIONS if name in declared}
    cuts = _median_cuts(X, weights, notes) if args.median_split else {}
    X |= split_at(X, cuts)

    if _standardise(cls, options):
        notes.append("Standardised each column. --scale none would keep their units.")
    if "missing" in declared:
        choices = ("drop",) if cls in (CA, CFA, LDA) else get_args(declared["missing"].type)
        if "missing" not in options and cls in (CFA, EFA) and weights is None and _suits_fiml(X, options):
            options["missing"] = "fiml"
        options.setdefault("missing", sensible_missing(columns.active, X, choices))
        notes += missing_notes(columns.active, X, options["missing"])
    if "reverse" in options:
        options["reverse"] = find_columns(options["reverse"], X, "--reverse")
    if "exclude" in options:
        options["exclude"] = [_category(word, X) for word in options["exclude"]]
    weighting = {} if weights is None else {"sample_weight": weights}
    model = cls(**options).fit(X, table[args.group] if cls is LDA else None, **weighting)
    if cls in (Imputer, FeatureFilter):  # they return the table, so nothing else may fall out of it
        columns = columns._replace(carried=[name for name in table if name not in {*X, *columns.dropped}])
    # Saved with the model, so that `minidr transform` treats new rows as these were treated.
    model.command_line_ = {
        "na": args.na,
        "keep_na": source.keep_na,
        "codes_checked": cls is not MCA and "limits" not in options,
        "median_cuts": cuts,
        "carried": columns.carried,
        "dropped": columns.dropped,
        "label": columns.label,
        "weights": args.weights,
    }
    return Fitted(model, X, source, columns, weights)


def _standardise(cls: type, options: dict[str, Any]) -> bool:
    """Make that the default. Returns whether it changes the results, and so deserves a note."""
    if "scale" in options or "scale" not in [option.name for option in options_of(cls)]:
        return False
    options["scale"] = "standard"
    return cls not in (EFA, LDA)


def sensible_missing(names: list[str], table: Table, choices: tuple[str, ...]) -> str:
    """A way that uses every answer, if the method has one. Otherwise drop rows, unless over a tenth would go."""
    is_costly = np.mean(~np.all([is_known(table[name]) for name in names], axis=0)) > 0.1
    fills = ["mask", "impute"] if is_costly else []
    preferred = ["pairwise", "prorate", *fills, "drop"]
    return next(way for way in preferred if way in choices)


def _suits_fiml(X: Table, options: dict[str, Any]) -> bool:
    """Whether there are gaps, in columns that are taken for normal, and the known cells can make up for them."""
    if options.get("robust") or options.get("correlation") == "polychoric" or any(map(is_text, X.values())):
        return False
    sample = Sample(Columns(X).matrix(), list(X))
    return sample.has_gaps and gaps.is_feasible(sample)


def missing_notes(names: list[str], table: Table, way: str) -> list[str]:
    known = np.array([is_known(table[name]) for name in names])
    gappy = columns_where(~known.all(axis=1), names)
    if not gappy or way not in REMEDIES:
        return []
    count = f"{np.sum(~known.all(axis=0)):,} of {known.shape[1]:,} rows"
    notes = [f"{count} have missing cells, in {listed(gappy)}. {REMEDIES[way]} (--missing {way})."]
    if way == "impute" and (blank := (np.flatnonzero(~known.any(axis=0)) + 1).tolist()):
        notes.append(
            f"A row with no values at all gets only the scores of an average row. That is so of {listed(blank)}."
        )
    return notes


def _read_and_select(
    args: argparse.Namespace, syntax: str | None, notes: list[str]
) -> tuple[Source, Selection]:
    if syntax is None:
        source = read_source(args)
    else:  # the model chooses the columns
        named = named_variables(syntax)
        source = read_source(
            args, lambda name: name in named or name == args.group or name in (args.supplementary or ())
        )
        args.columns = [name for name in source.table if name in named] or list(source.table)
    refuse_matrix(source.table)
    notes += source.notes
    if args.estimator is LDA and args.group is None:
        labels = [name for name, x in source.table.items() if has_words(x) and not kind_of_label(name, x)]
        if len(labels) != 1:
            raise ValueError("Name the column of classes with --group.")
        args.group = labels[0]
        notes.append(f"The classes are those of {args.group!r}.")
    if args.estimator is FAMD:  # the labels of a bundled data set are what make it a mixed one
        source = source._replace(labels=())
    columns = select(source, args, *_objections(args))
    if args.estimator is CA and args.label is None:
        columns = _without_row_names(columns, source.table, args)
    notes += columns.notes()
    return source, columns


def _objections(args: argparse.Namespace) -> tuple[Objection, ...]:
    if args.estimator in OBJECTIONS:
        return OBJECTIONS[args.estimator]
    weight = selection.unused_weight if takes_weights(args.estimator) else selection.unusable_weight
    counts_blanks = getattr(args, "missing", None) == "category"
    blanks = selection.empty if counts_blanks else selection.uninformative_answers
    if args.estimator is FAMD:
        return weight, blanks, selection.row_names
    if args.estimator is MCA:
        return (weight, blanks) if args.median_split else (weight, blanks, selection.not_categories)
    return weight, selection.not_numbers, selection.uninformative


def _without_row_names(columns: Selection, table: Table, args: argparse.Namespace) -> Selection:
    """Set aside the first column of a table of counts, if it names the rows and was not asked for."""
    first = next(iter(table))
    if mentions(args.columns, first) or first in columns.supplementary or not names_rows(first, table[first]):
        return columns
    return columns._replace(
        active=[name for name in columns.active if name != first],
        set_aside=columns.set_aside | {first: ROW_NAMES},
        counters=[],
        label=None if first in columns.dropped else first,
        carried=[name for name in table if name in {first, *columns.carried} - {*columns.dropped}],
    )


def _with_row_names(X: Table, table: Table, columns: Selection) -> Table:
    """Put text first, which CA takes as the rows' names. Then it has no need to guess about any numbers."""
    if (label := columns.label) is not None and label not in {*X, *columns.supplementary}:
        return {label: np.array([level_name(level_of(name)) for name in table[label]], object)} | X
    if any(is_text(column) for column in X.values()):
        return X
    return {"(row)": np.arange(1, Columns(table).n_rows + 1).astype(str)} | X


def _median_cuts(X: Table, weights: Vector | None, notes: list[str]) -> dict[str, float]:
    numeric = {name: x for name, x in X.items() if not is_text(x) and len(np.unique(x[is_known(x)])) > 2}
    if numeric:
        median = "median" if weights is None else "weighted median"
        notes.append(f"Split {listed(numeric)} at the {median}, into high and low.")
    return median_cuts(numeric, weights) if numeric else {}


def _category(word: str, X: Table) -> tuple[str, Any]:
    for name in (name for name in X if word.startswith(f"{name}=")):
        for level in factorize(X[name]).levels:
            if word == f"{name}={level_name(level)}":
                return name, level
    raise ValueError(
        f"--exclude names {word!r}, which is not COLUMN=VALUE for any category that is analysed."
    )
