"""Compare different reductions of one table by the same measures, on rows that none of them was fitted on."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, Literal

import numpy as np

from ..maths.maps import trust
from ..maths.notation import Matrix
from ..maths.numerics.scaling import Scale
from ..models.core.options import check_value
from ..models.core.reducer import learn_scaling
from ..models.core.rows import complete_matrix, read_rows
from ..models.core.summary import PrintedTable
from ..models.linear.lda import LDA
from ..tables.columns import Columns
from ..tables.index import aligned
from ..tables.split import train_test_split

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

    `models` is a list, or a dict by name. With `n_components`, each model is tried at each of those sizes.
    `y` gives the classes that LDA needs. Errors and distances are measured with the columns in one
    `scale`: by default the one that the models share, or "standard" if theirs differ.

    Returns the columns model, k, error (held-out mean squared error; NaN for a model with no
    inverse), training_error and trustworthiness (of the test rows).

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
    tables = [complete_matrix(X)] if y is None else [complete_matrix(X), y]
    train, test, *labels = train_test_split(
        *tables, test_size=test_size, stratify=y, random_state=random_state
    )
    common = learn_scaling(train, scale, centre=False)
    judged = read_rows(Columns(test)).sample(MOST_JUDGED).X
    n_neighbors = min(n_neighbors, max(1, (len(judged) - 1) // 2))

    def as_table(rows: Matrix) -> Any:
        return dict(zip(table.names, rows.T)) if table.is_named else rows

    def error(model: Any, rows: Matrix) -> float:
        if not hasattr(model, "inverse_transform") or getattr(model, "columns_", table.names) != table.names:
            return np.nan
        rebuilt = np.asarray(model.inverse_transform(model.transform(as_table(rows))), float)
        return np.mean(((rebuilt - rows) / common.unit) ** 2)

    results = []
    sizes = [{}] if n_components is None else [{"n_components": k} for k in n_components]
    for (name, template), size in product(named, sizes):
        model = type(template)(**template.get_params(deep=False) | size).fit(as_table(train), *labels[:1])
        Y = np.asarray(model.transform(as_table(judged)))
        score = trustworthiness(common.apply(judged), Y, n_neighbors)
        results.append((name, Y.shape[1], error(model, test), error(model, train), score))
    headings = "model", "k", "error", "training_error", "trustworthiness"
    return PrintedTable(zip(headings, map(np.array, zip(*results))))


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
