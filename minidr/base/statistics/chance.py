"""The eigenvalues that chance would give a table, for parallel analysis (maths/analysis/parallel.py)."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Literal

import numpy as np

from ...maths.analysis import parallel
from ...maths.analysis.correlation import rescaled, unit_columns
from ...maths.analysis.shuffling import shuffled
from ...maths.factors import efa
from ...maths.large.moments import mean_and_covariance
from ...maths.notation import Matrix, Vector
from ..checks import require_rows
from ..progress import progress
from ..rows import MISSING, Rows
from .correlations import (
    MAX_COLUMNS,
    Correlation,
    Source,
    Summarised,
    check_rows,
    correlate,
    correlations,
    is_pairwise,
    numbers_for,
    require_width,
    rows_in_pairs,
)
from .incomplete_rows import mixed_scaling, rescaled_root

Kind = Literal["components", "factors"]
MAX_SLOW_COLUMNS = 200  # where each draw is itself a search: for polychoric correlations, or common factors


def real_and_chance(
    source: Source, correlation: Correlation, kind: Kind, draws: int | None, seed: int | None
) -> tuple[Vector, Matrix]:
    """The table's own eigenvalues, and a row of them for each random table."""
    is_slow = kind == "factors" or correlation == "polychoric"
    n, p = (
        source.n,
        source.width - len(source.categorical) if isinstance(source, Rows) else len(source.numeric),
    )
    require_countable(n, p, is_slow)
    rng = np.random.default_rng(seed)

    by_em = isinstance(source, Rows) and is_pairwise(source) and not is_slow
    if isinstance(source, Summarised) or (correlation == "pearson" and _is_like_normal(source)):
        real = _spectrum_by_em(source) if by_em else _spectrum(correlations(source), kind)
        chance, cells = _normal_spectra(source, kind, rng), min(n, p) * p
    else:
        is_mixed = by_em or source.categorical
        numbers, spectrum = _mixed_statistic(source) if is_mixed else _statistic(source, correlation, kind)
        real, cells = spectrum(numbers), n * p
        chance = (spectrum(shuffled(numbers, rng)) for _ in count())

    steps = range(draws or _affordable_draws(cells, len(real), is_slow or by_em))
    rank = min(p, n - 1)
    return real[:rank], np.array([next(chance)[:rank] for _ in progress("Parallel analysis, draw")(steps)])


def require_countable(n: int, p: int, is_slow: bool) -> None:
    """Refuse a table that parallel analysis cannot take."""
    require_rows(n, 2)
    if p < 2:
        require_width(p)
    if is_slow and p > MAX_SLOW_COLUMNS:
        raise ValueError(
            f"Parallel analysis of polychoric correlations, or of common factors, takes at most"
            f" {MAX_SLOW_COLUMNS} columns, but there are {p:,}. Count with its defaults, and pass that number."
        )
    if min(n, p) > MAX_COLUMNS:
        raise ValueError(
            f"Parallel analysis takes at most {MAX_COLUMNS:,} rows or at most {MAX_COLUMNS:,} columns, but"
            f" the table is {n:,} by {p:,}. Give the number of components, or a fraction of the variance."
        )


def _affordable_draws(cells: int, size: int, is_slow: bool) -> int:
    """From 20 to 100. A large table needs fewer, since its draws differ little. False alarms are 5% either way."""
    operations = cells * (400 + size) + 5 * size**3  # to shuffle, to correlate, and to find the eigenvalues
    if is_slow:
        operations *= 5
    return int(np.clip(8e9 / operations, 20, 100))


def _spectrum(R: Matrix, kind: Kind) -> Vector:
    return efa.common_eigenvalues(R) if kind == "factors" else np.linalg.eigvalsh(R)[::-1]


def _statistic(rows: Rows, correlation: Correlation, kind: Kind) -> tuple[Matrix, Callable[[Matrix], Vector]]:
    """The table to shuffle, and the quickest way from it to the eigenvalues."""
    if kind == "factors" or correlation == "polychoric":
        check_rows(rows, correlation)
        return numbers_for(rows, correlation), lambda X: _spectrum(correlate(rows, X, correlation), kind)
    if rows.has_gaps or rows.weights is not None:
        return rows.X, lambda X: parallel.eigenvalues_of_columns(unit_columns(X, rows.weights))
    Z = np.asfortranarray(unit_columns(rows.X))  # shuffling leaves these columns centred, and of length 1
    return Z, parallel.eigenvalues_of_columns


def _mixed_statistic(rows: Rows) -> tuple[Matrix, Callable[[Matrix], Vector]]:
    """The same for FAMD, or with missing values. For categories alone, the eigenvalues are MCA's."""
    p, unit = len(rows.numeric), mixed_scaling(*rows.scaling(ddof=0), rows.shares()).unit
    cells = np.hstack([rows.X, np.where(rows.codes == MISSING, np.nan, rows.codes)])

    def spectrum(cells: Matrix) -> Vector:
        codes = np.nan_to_num(cells[:, p:], nan=MISSING).astype(np.int32)
        mixed = rows._replace(numbers=cells[:, :p], codes=codes)
        if rows.has_gaps:
            eigenvalues = _spectrum_by_em(mixed)
        else:
            C = mean_and_covariance(mixed.coded(), rows.weights)[1] / np.outer(unit, unit)
            eigenvalues = np.linalg.eigvalsh(C)[::-1] * (rows.n - 1) / rows.n
        return eigenvalues if p else eigenvalues / len(rows.categorical)

    return cells, spectrum


def _spectrum_by_em(rows: Any) -> Vector:
    eigenvalues, size = parallel.eigenvalues_of_columns(rescaled_root(rows)[1]), min(rows.n, rows.width)
    return np.append(eigenvalues, np.zeros(size))[:size]  # a root leaves out the zeros


def _is_like_normal(rows: Rows) -> bool:
    """Whether random normal tables can stand in for shuffled ones."""
    if rows.categorical or rows.unfilled or rows.weights is not None or rows.n <= rows.width:
        return False
    return parallel.are_rows_plenty(rows.X, max(rows_in_pairs(rows).min(), 1))


def _normal_spectra(source: Source, kind: Kind, rng: np.random.Generator) -> Iterator[Vector]:
    n, p = source.n, len(source.numeric)
    # Chance moves a correlation further if fewer rows are behind it.
    spread = np.sqrt((n - 1) / (rows_in_pairs(source) - 1))
    while True:
        Z = parallel.normal_columns(n, p, rng)
        if kind == "components" and np.all(spread == 1):
            yield parallel.eigenvalues_of_columns(Z)
        else:
            yield _spectrum(rescaled(Z.T @ Z, spread), kind)
