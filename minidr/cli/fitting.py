"""Turn a command's flags and table into a fitted model, with a note about each choice that is made for the user."""

from argparse import Namespace
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from ..base.options import WAYS, options_of
from ..base.rows import Category, read_rows
from ..maths.notation import Matrix, Vector
from ..relatives.factors import gaps
from ..tables.categories import factorize, is_known, known_values, level_name, median_cut, split_at
from ..tables.cells import listed
from ..tables.columns import Columns, Table, with_logarithms
from ..tables.guess.labels import is_text
from .matrix import chosen_matrix
from .methods import command_for
from .outputs import note
from .selection import refuse_codes, weights_in
from .source import Source, find_columns, read_source


def fit_model(args: Namespace) -> tuple[Any, Table, Source]:
    """The fitted model, the table X that it was fitted on, and the source of that table."""
    command = command_for(args.estimator)
    if "model" in args and "~" not in args.model:  # CFA's model is in a file
        args.model = Path(args.model).read_text("utf-8-sig")
    source = command.choose(args) if args.matrix is None else read_source(args)
    model = _new_model(args, source)
    if args.matrix is None:
        X = _fit_rows(model, source, args)
    else:
        X = chosen_matrix(source.table, args)
        model.fit_covariance(X, args.matrix)
    # The diagonal of a correlation matrix holds 1 or NaN.
    has_units = args.matrix is None or any(abs(Columns(X).matrix().diagonal() - 1) > 0)
    if hasattr(model, "scale") and "scale" not in args and has_units and command.scale_matters:
        note(args, "Standardised each column. --scale none would keep their units.")
    note(args, *model.notes_)
    return model, X, source


def _new_model(args: Namespace, source: Source) -> Any:
    """The estimator, with the options that the flags give. By default, a command standardises its columns."""
    given = {"scale": "standard", **vars(args)}
    given |= {"supplementary": source.supplementary or None, "categorical": source.categorical or None}
    if args.diagnostics and "n_components" not in args and args.estimator().n_components is None:
        raise ValueError("--diagnostics measures how far rows lie from the kept axes. Say how many, with -k.")
    for name in {"hidden", "limits"} & set(given):
        given[name] = [number for word in vars(args)[name] for number in word]
    names = (option.name for option in options_of(args.estimator))
    return args.estimator(**{name: given[name] for name in names if name in given})


def _fit_rows(model: Any, source: Source, args: Namespace) -> Table:
    """Fit the model, and return the table X that its `transform` would take."""
    command, X = command_for(args.estimator), source.part(source.active)
    weights = source.weights = weights_in(source.table, args.weights)
    if weights is not None and not weights.all():
        note(
            args, f"Rows with a weight of 0 in {args.weights!r} do not affect the fit: {sum(weights == 0):,}."
        )
    checks_codes = command.has_quantities and "limits" not in args  # ScaleScore checks its own limits
    refuse_codes(X, args, source.categorical, only_glaring=not (checks_codes or args.median_split))
    logged = columns_to_log(args, X | source.part(source.supplementary), source.categorical)

    if hasattr(model, "missing"):
        if "missing" not in args:
            suits_fiml = weights is None and _suits_fiml(model, with_logarithms(X, logged))
            model.missing = "fiml" if suits_fiml else default_missing(X, command.missing)
        note_missing(args, X, model.missing)
    if hasattr(model, "supplementary"):
        X |= source.part(source.supplementary)
    cuts = _median_cuts(X, weights, args) if args.median_split else {}
    X |= {name: split_at(X[name], cut) for name, cut in cuts.items()}
    if "reverse" in args:
        model.reverse = find_columns(args.reverse, X, "--reverse")
    if "exclude" in args:
        model.exclude = [_category(word, X) for word in args.exclude]

    fit_options = {} if weights is None else {"sample_weight": weights}
    model.fit(with_logarithms(X, logged), source.table.get(args.group), **fit_options)
    model.coding_ = model.coding_._replace(logged=logged)
    # This is saved with the model, so that `minidr transform` can treat new rows in the same way.
    model.command_line_ = {
        "na": args.na,
        "keep_na": source.keep_na,
        "codes_checked": checks_codes,
        "median_cuts": cuts,
        "carried": source.carried,
        "dropped": source.dropped,
        "label": source.label,
        "weights": args.weights,
    }
    return X


def scores_of(model: Any, X: Table) -> Matrix:
    """A row with no values at all stays blank, though missing="impute" would give it the average scores."""
    Y = model.transform(X)
    if getattr(model.options_, "missing", None) == "impute":
        used = model.columns_ if model.coding_.has_names else X
        Y[~np.any([is_known(X[name]) for name in used], axis=0)] = np.nan
    return Y


def columns_to_log(args: Namespace, X: Table, coded: Collection[str] = ()) -> list[str]:
    numeric = [name for name in X if not is_text(X[name]) and name not in coded]
    names = find_columns(args.log, numeric, "--log")
    if names:
        note(args, f"Took the logarithms of {listed(names)}.")
    return names


def _incomplete_rows(X: Table) -> Vector:
    return ~np.all(list(map(is_known, X.values())), axis=0)


def default_missing(X: Table, ways: tuple[str, str]) -> str:
    """The first way to treat missing values, or the second if more than a tenth of the rows are incomplete."""
    return ways[int(_incomplete_rows(X).mean() > 0.1)]


def note_missing(args: Namespace, X: Table, way: str) -> None:
    rows = _incomplete_rows(X)
    if rows.any() and way in WAYS:
        names = listed(name for name in X if not is_known(X[name]).all())
        note(
            args,
            f"{rows.sum():,} of {len(rows):,} rows have missing values, in {names}. --missing {way} {WAYS[way]}.",
        )


def _suits_fiml(model: Any, X: Table) -> bool:
    """Whether to use full information maximum likelihood. The model must assume normal data, with enough known."""
    options = model.get_params()
    is_normal = options.get("robust") is False or options.get("correlation") == "pearson"
    if not is_normal or any(map(is_text, X.values())):
        return False
    rows = read_rows(Columns(X))
    return rows.has_gaps and gaps.is_feasible(rows)


def _median_cuts(X: Table, weights: Vector | None, args: Namespace) -> dict[str, float]:
    cuts = {
        name: median_cut(x, weights)
        for name, x in X.items()
        if not is_text(x) and len(set(known_values(x))) > 2
    }
    if cuts:
        note(
            args,
            f"Split {listed(cuts)} at the {'weighted ' if args.weights else ''}median, into high and low.",
        )
    return cuts


def _category(word: str, X: Table) -> Category:
    """The category that a word such as price=cheap names."""
    for name in filter(word.startswith, X):
        for level in factorize(X[name]).levels:
            if word == f"{name}={level_name(level)}":
                return name, level
    raise ValueError(
        f"--exclude names {word!r}, which is not COLUMN=VALUE for any category that is analysed."
    )
