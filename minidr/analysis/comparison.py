"""Compare different reductions of one table by the same measures, on rows that none of them was fitted on."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, Literal

import numpy as np

from ..base.checks import require_rows
from ..base.options import check_value
from ..base.rows import complete_matrix, read_rows
from ..base.summary import PrintedTable
from ..maths.large.moments import mean_and_sd
from ..maths.maps import trust
from ..maths.numerics.scaling import Scale, scaling
from ..relatives.lda import LDA
from ..tables.cells import is_quantity, listed
from ..tables.columns import Columns
from ..tables.index import aligned
from ..tables.split import first_copies, take_rows, train_test_split
from .hidden_values import hidden_error

MOST_JUDGED = 2_000  # test rows. The cost of trustworthiness grows with the square of their number


def trustworthiness(X: Any, embedding: Any, n_neighbors: int = 5) -> float:
    """Measure whether neighbours on a map are also neighbours in X: 1 if all are, and about 0.5 by chance.

    Scale X in the same way as the model did.

    >>> trustworthiness([[0, 0], [1, 0], [3, 0], [7, 0], [15, 0]], [[0], [1], [3], [7], [15]], n_neighbors=2)
    1.0
    """
    A, Y = complete_matrix(X), complete_matrix(aligned(embedding, X, "the embedding"))
    if len(A) != len(Y):
        raise ValueError(f"X has {len(A)} rows, but the embedding has {len(Y)}.")
    check_value("n_neighbors", n_neighbors, int, above=0, below=len(A) / 2)
    return trust.trustworthiness(A, Y, n_neighbors)


def compare(
    models: Iterable[Any] | Mapping[str, Any],
    X: Any,
    y: Any = None,
    *,
    n_components: Iterable[int] | None = None,
    scale: Scale | Literal["auto"] = "auto",
    test_size: float = 0.25,
    n_neighbors: int = 5,
    random_state: int | None = 0,
) -> PrintedTable:
    """Fit a copy of each model on the same training rows, and judge them all on the same test rows.

    X holds numbers, categories or both. `models` is a list, or a dict by name. With `n_components`, each model
    is tried at each of those sizes. `y` gives the classes that LDA needs. Copies of a row stay on one side of
    the split. Errors and distances are measured with the columns in one `scale`: by default the one that the
    models share, or "standard" if theirs differ or if X has categories.

    Returns the columns model, k, error (held-out mean squared error; NaN for a model with no inverse),
    training_error, trustworthiness (of the test rows), hidden_error and hidden_error_se.

    A flexible model gets a lower `error` even on noise, but not a lower `hidden_error`. For that, the values of
    each test row are hidden one at a time (at most 20 of them), and the model must `fill` them in. A number costs
    its squared error, and a category is right or wrong. Guessing each column's mean or commonest answer scores
    1, and a model without `fill` gets NaN. `hidden_error_se` is the standard error over the test rows.

    >>> from minidr import PCA, datasets
    >>> compare([PCA(scale="standard")], datasets.load("iris").data, n_components=[1, 2])["k"].tolist()
    [1, 2]
    """
    named = list(models.items()) if isinstance(models, Mapping) else _named(list(models))
    if not named:
        raise ValueError("Pass at least one model to compare.")
    if scale == "auto":  # LDA's results do not depend on its scale
        scales = {getattr(model, "scale", None) for _, model in named if not isinstance(model, LDA)}
        scale = scales.pop() if len(scales) == 1 else "standard"
    check_value("scale", scale, Scale | Literal["auto"])
    table, y = Columns(X), aligned(y, X, "y")
    rows = read_rows(table, categorical=_categorical(table, [model.get_params() for _, model in named]))
    if names := rows.gappy_columns():
        raise ValueError(
            f"There are missing values (NaN) in {listed(names)}. Drop those rows, or fill them with Imputer."
        )
    copies = first_copies(np.hstack([rows.X, rows.codes]))
    _, drawn = train_test_split(np.arange(rows.n), test_size=test_size, stratify=y, random_state=random_state)
    is_test = np.isin(copies, drawn)  # a row goes where its first copy goes
    train, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    require_rows(
        min(len(train), len(test)), 3, ", on each side of a split that keeps copies of a row together"
    )
    X_train, X_test = take_rows(table.source, train), take_rows(table.source, test)
    labels = [] if y is None else [take_rows(y, train)]

    judged = np.sort(np.random.default_rng(random_state).permutation(test)[:MOST_JUDGED])
    X_judged, n_neighbors = take_rows(table.source, judged), min(n_neighbors, (len(judged) - 1) // 2)
    unit = scaling("standard" if rows.categories else scale, rows.X[train], *mean_and_sd(rows.X[train])).unit
    # As in FAMD, a category's indicator is divided by the root of its share.
    Z_judged = rows.take(judged).coded() / np.append(unit, np.sqrt(rows.shares()))

    def error(model: Any, part: Any) -> float:
        if not hasattr(model, "inverse_transform") or getattr(model, "columns_", table.names) != table.names:
            return np.nan
        if rows.categories:
            return model.reconstruction_error(part).mean()
        rebuilt = np.asarray(model.inverse_transform(model.transform(part)), float)
        return np.mean(((rebuilt - complete_matrix(part)) / unit) ** 2)

    results = []
    sizes = [{}] if n_components is None else [{"n_components": k} for k in n_components]
    for (name, template), size in product(named, sizes):
        options = template.get_params(deep=False) | size
        if "unknown" in options:  # a rare answer may be among the test rows alone
            options["unknown"] = "ignore"
        model = type(template)(**options).fit(X_train, *labels)
        Y = np.asarray(model.transform(X_judged))
        errors = error(model, X_test), error(model, X_train)
        score = trustworthiness(Z_judged, Y, n_neighbors)
        hidden = np.nan, np.nan
        if hasattr(model, "fill") and model.columns_ == table.names:
            hidden = hidden_error(model, rows.take(train), rows.take(judged), unit, copies[judged])
        results.append((name, Y.shape[1], *errors, score, *hidden))
    headings = "model", "k", "error", "training_error", "trustworthiness", "hidden_error", "hidden_error_se"
    return PrintedTable(zip(headings, map(np.array, zip(*results))))


def _categorical(table: Columns, options: list[dict[str, Any]]) -> list[str]:
    """The columns to judge as categories, given each model's options. There are none unless all can take them."""
    if not all("unknown" in own for own in options):
        return []
    coded = [name for own in options for name in table.resolve(own.get("categorical"), "categorical")]
    return [name for name in table.names if name in coded or not is_quantity(table[name])]


def _named(models: list[Any]) -> list[tuple[str, Any]]:
    """Name each model by its class, and by the options in which it differs from other models of that class."""
    named = []
    for model in models:
        same_class = [other.get_params() for other in models if type(other) is type(model)]
        differences = ", ".join(
            f"{option}={value!r}"
            for option, value in model.get_params().items()
            if option != "n_components" and any(repr(other[option]) != repr(value) for other in same_class)
        )
        named.append((f"{type(model).__name__}({differences})".removesuffix("()"), model))
    return named
