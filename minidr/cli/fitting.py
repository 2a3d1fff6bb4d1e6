"""Turn a command's flags and table into a fitted model, with a note of each choice made for the user."""

from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..maths.notation import Vector
from ..models.core.gaps import columns_where
from ..models.core.options import options_of
from ..models.core.reducer import WAYS
from ..models.factors import gaps
from ..models.statistics.correlations import Sample
from ..tables.categories import factorize, is_known, level_name, median_cuts, split_at
from ..tables.cells import listed
from ..tables.columns import Columns, Table, with_logarithms
from ..tables.guess.labels import is_text
from .matrix import check_matrix_flags, chosen_matrix, has_units
from .methods import command_for
from .outputs import note
from .selection import Selection, refuse_codes, weights_in
from .source import find_columns, read_source

COLUMN_OPTIONS = ("supplementary", "categorical")  # these come from the selection


class Fitted(NamedTuple):
    model: Any
    X: Table  # what it was fitted on
    columns: Selection
    weights: Vector | None


def fit_model(args: Namespace) -> Fitted:
    if "model" in args and "~" not in args.model:  # CFA's syntax is in a file
        args.model = Path(args.model).read_text("utf-8-sig")
    fitted = _fit_rows(args) if args.matrix is None else _fit_matrix(args)
    note(args, *fitted.model.notes_)
    return fitted


def _model(args: Namespace, has_units: bool) -> Any:
    """The estimator, with the options that the flags give. Columns are standardised unless they say otherwise."""
    names = [option.name for option in options_of(args.estimator)]
    if "scale" in names and "scale" not in args:
        args.scale = "standard"
        if has_units and command_for(args.estimator).scale_matters:
            note(args, "Standardised each column. --scale none would keep their units.")
    options = {name: getattr(args, name) for name in names if name in args and name not in COLUMN_OPTIONS}
    for name in {"hidden", "limits"} & set(options):
        options[name] = [number for word in options[name] for number in word]
    return args.estimator(**options)


def _fit_matrix(args: Namespace) -> Fitted:
    check_matrix_flags(args)
    source = read_source(args)
    C = chosen_matrix(source.table, args)
    model = _model(args, has_units(C)).fit_covariance(C, args.matrix)
    return Fitted(model, C, Selection(source, model.columns_, [], [], [], {}, [], None), None)


def _fit_rows(args: Namespace) -> Fitted:
    command = command_for(args.estimator)
    columns = command.choose(args)
    table, X = columns.source.table, columns.part(columns.active)
    weights = weights_in(table, args.weights)
    if weights is not None and not weights.all():
        note(
            args,
            f"Rows with a weight of 0 in {args.weights!r} do not shape the result: {np.sum(weights == 0):,}.",
        )
    checks_codes = (
        command.has_quantities and "limits" not in args
    )  # ScaleScore checks answers against its limits
    refuse_codes(X, args, columns.categorical, only_glaring=not (checks_codes or args.median_split))

    logged = columns_to_log(args, X, columns.categorical)
    model = _model(args, has_units=True)
    options = model.get_params()
    if "missing" in options:
        if "missing" not in args:
            model.missing = (
                "fiml"
                if weights is None and _suits_fiml(model, with_logarithms(X, logged))
                else default_missing(X, command.missing)
            )
        note_missing(args, X, model.missing)
    if "supplementary" in options:
        X |= columns.part(columns.supplementary)
    model.set_params(**{name: getattr(columns, name) or None for name in COLUMN_OPTIONS if name in options})
    cuts = _median_cuts(X, weights, args) if args.median_split else {}
    X |= split_at(X, cuts)
    if "reverse" in args:
        model.reverse = find_columns(args.reverse, X, "--reverse")
    if "exclude" in args:
        model.exclude = [_category(word, X) for word in args.exclude]

    model.fit(
        with_logarithms(X, logged),
        table.get(args.group),
        **{} if weights is None else {"sample_weight": weights},
    )
    # Saved with the model, so that `minidr transform` treats new rows as these were treated.
    model.command_line_ = {
        "na": args.na,
        "keep_na": columns.source.keep_na,
        "codes_checked": checks_codes,
        "median_cuts": cuts,
        "log": logged,
        "carried": columns.carried,
        "dropped": columns.dropped,
        "label": columns.label,
        "weights": args.weights,
    }
    return Fitted(model, X, columns, weights)


def columns_to_log(args: Namespace, X: Table, coded: list[str]) -> list[str]:
    numeric = [name for name in X if not is_text(X[name]) and name not in coded]
    names = find_columns(args.log, numeric, "--log")
    if names:
        note(args, f"Took the logarithms of {listed(names)}.")
    return names


def _incomplete(X: Table) -> tuple[Vector, list[str]]:
    """Which rows have missing values, and the columns that hold them."""
    is_missing = ~np.array([is_known(column) for column in X.values()])
    return np.any(is_missing, axis=0), columns_where(is_missing.any(axis=1), list(X))


def default_missing(X: Table, ways: tuple[str, str]) -> str:
    """The first way, unless over a tenth of the rows are incomplete."""
    return ways[bool(_incomplete(X)[0].mean() > 0.1)]


def note_missing(args: Namespace, X: Table, way: str) -> None:
    rows, names = _incomplete(X)
    if names and way in WAYS:
        note(
            args,
            f"{rows.sum():,} of {len(rows):,} rows have missing cells, in {listed(names)}. --missing"
            f" {way} {WAYS[way]}.",
        )


def _suits_fiml(model: Any, X: Table) -> bool:
    """Whether there are gaps, in columns that are taken for normal, and the known cells can make up for them."""
    options = model.get_params()
    is_normal = options.get("robust") is False or options.get("correlation") == "pearson"
    if not is_normal or any(map(is_text, X.values())):
        return False
    sample = Sample(Columns(X).matrix(), list(X))
    return sample.has_gaps and gaps.is_feasible(sample)


def _median_cuts(X: Table, weights: Vector | None, args: Namespace) -> dict[str, float]:
    numeric = {name: x for name, x in X.items() if not is_text(x) and len(np.unique(x[is_known(x)])) > 2}
    if not numeric:
        return {}
    median = "median" if weights is None else "weighted median"
    note(args, f"Split {listed(numeric)} at the {median}, into high and low.")
    return median_cuts(numeric, weights)


def _category(word: str, X: Table) -> tuple[str, Any]:
    for name in (name for name in X if word.startswith(f"{name}=")):
        for level in factorize(X[name]).levels:
            if word == f"{name}={level_name(level)}":
                return name, level
    raise ValueError(
        f"--exclude names {word!r}, which is not COLUMN=VALUE for any category that is analysed."
    )
