"""PCA and CA of SciPy's sparse matrices. The mathematics is in maths/large/sparse.py."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...maths import ca
from ...maths.ca import ColumnMap
from ...maths.large import sparse
from ...maths.large.sparse import Centred, Sparse
from ...maths.notation import Matrix, Vector, ratio
from ...maths.numerics.rounding import EIGH_FLOOR, Decomposition, storage_noise
from ...maths.numerics.scaling import centring
from ...maths.numerics.spectrum import Axes
from ...tables.cells import listed
from ...tables.columns import Columns
from ..core.checks import require_rows
from ..core.weights import require_some_weight
from .pca_routes import without_rounding

if TYPE_CHECKING:
    from .pca import PCA

MAX_SIDE = 5_000  # for more than a few axes, which need the whole product of the shorter side
MAX_VALUES = 200_000_000  # in the axes


def compressed_rows(table: Columns, names: list[str] | None = None) -> Sparse:
    """The table in the one sparse format that is used here, with finite float entries, each stored once."""
    X = table.source.tocsr()
    if X.dtype.kind == "c":
        raise ValueError("Complex data not supported. Take its real part or its modulus.")
    X = sparse.with_entries(X, X.data.astype(float, copy=False))
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    if X.nnz and not (X.data.max() <= 1e100 and X.data.min() >= -1e100):
        columns = np.unique(X.indices[~(np.abs(X.data) <= 1e100)])
        raise ValueError(
            f"There are missing (NaN) or infinite values in {listed(table.names[j] for j in columns)}."
            " A sparse matrix may have neither: correct them, or make them 0."
        )
    return X if names in (None, table.names) else X[:, [table.position[name] for name in names or []]]


def require_plain(options: dict[str, Any]) -> None:
    """Refuse the options that need dense rows."""
    needs_rows = {
        "solver": options.get("solver") in ("svd", "power", "jacobi"),
        "n_components": isinstance(options["n_components"], str),
        "supplementary": options["supplementary"] is not None,
    }
    for name, is_refused in needs_rows.items():
        if is_refused:
            raise ValueError(
                f"{name}={options[name]!r} needs a dense table. Leave it out, or pass X.toarray()."
            )


def fit_pca(model: "PCA", table: Columns, weights: Vector) -> None:
    require_plain(model.get_params())
    require_some_weight(weights)
    X = compressed_rows(table)
    if not weights.all():
        X, weights = X[weights > 0], weights[weights > 0]
    n = model.n_rows_ = len(weights)
    require_rows(n, 2)
    k, fraction = model._wanted()
    _require_few_axes(X, k)

    w = weights / weights.mean()
    mean, squares = sparse.mean_and_squares(X, w)
    ends = np.zeros((2, 1))
    if model.scale == "minmax":
        ends = np.vstack([X.min(axis=0).toarray(), X.max(axis=0).toarray()])
    to_Z, variances = centring(model.scale, ends, mean, np.sqrt(squares / (n - 1)))
    axes = sparse.leading_axes(Centred(X, mean, np.sqrt(w / (n - 1)), 1 / to_Z.unit), k)

    noise = storage_noise(table.source, mean, squares / (n - 1))
    route = "eigh" if len(axes.variances) == min(X.shape) else "krylov"
    model._keep(
        without_rounding(Decomposition(to_Z, variances, axes), EIGH_FLOOR, noise, route, None), k, fraction
    )
    if model.missing == "impute":
        model.fill_values_ = mean


def pca_scores(model: "PCA", table: Columns) -> Matrix:
    """pca.scores, centred after the product."""
    X, mean = sparse.without_offsets(compressed_rows(table, model.columns_), model.mean_)
    return X @ model.weights_ - mean @ model.weights_


def solve_ca(N: Sparse, k: int | None) -> tuple[ColumnMap, Vector]:
    """At least k axes, and each column's squared distance from the origin."""
    _require_few_axes(N, k)
    profiles, totals = sparse.profiles(N)
    r = totals / totals.sum()
    c, squares = sparse.mean_and_squares(profiles, r)
    inertias, V = sparse.leading_axes(Centred(profiles, c, np.sqrt(r), ratio(np.ones_like(c), np.sqrt(c))), k)
    found = Axes(inertias, V).first(min(V.shape[1], int(np.sum(inertias > 1e-12))))
    sigma = np.sqrt(found.variances)
    return ca.column_map(sigma, found.V * sigma, c), ratio(squares, c**2)


def row_coordinates(N: Sparse, columns: ColumnMap) -> Matrix:
    """ca.row_coordinates."""
    return sparse.profiles(N)[0] @ columns.G / np.sqrt(columns.inertias)


def _require_few_axes(X: Sparse, k: int | None) -> None:
    side = min(X.shape)
    if (side > MAX_SIDE and (k is None or k > MAX_SIDE / 10)) or (k or side) * X.shape[1] > MAX_VALUES:
        most = min(MAX_SIDE // 10, MAX_VALUES // X.shape[1])
        raise ValueError(
            f"So many axes of a sparse {X.shape[0]:,} × {X.shape[1]:,} matrix would be as large as a dense table."
            f" Pass a whole number for n_components, of at most {most}."
        )
