"""Plots with a coloured cell for each entry of a matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm

from ...base.gaps import find_gaps
from ...maths.analysis.correlation import pairwise_correlation
from ...tables.categories import is_known
from ...tables.columns import Columns
from ...tables.index import aligned
from ..colors import GREY, SIGNED
from ..parts.style import distinct, largest, name_ticks, number, one_axes, plain

MOST_NAMES, MOST_BANDS = 60, 400


def heatmap(
    values: Any,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    label: str = "correlation",
    limit: float | None = None,
    ax: Any = None,
) -> Axes:
    """A matrix of signed numbers, coloured from −limit to limit. A small matrix also shows its values."""
    A = np.asarray(values, float)
    limit = limit or float(np.nanmax(np.abs(A))) or 1.0
    height, width = (min(size, MOST_NAMES) for size in A.shape)
    ax = one_axes(ax, max(5.5, 3.2 + 0.19 * width, 2.6 + 0.42 * min(width, 12)), max(4, 2 + 0.19 * height))
    colors = SIGNED.with_extremes(bad=GREY)  # so that a missing value is not taken for 0
    cells = ax.imshow(A, cmap=colors, vmin=-limit, vmax=limit, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(cells, label=label, aspect=30)
    name_ticks(ax.yaxis, rows, MOST_NAMES)
    name_ticks(ax.xaxis, columns, MOST_NAMES, rotation=90 if sum(map(len, columns)) > 30 else 0)
    if width <= 12 and height <= 30:
        for (i, j), value in np.ndenumerate(A):
            ink = "white" if abs(value) > 0.45 * limit else "black"
            ax.text(j, i, number(value), ha="center", va="center", fontsize=7.5, color=ink, in_layout=False)
    return ax


def correlation_heatmap(X: Any, Y: Any = None, *, ax: Any = None) -> Axes:
    """The correlations among the columns of X, or between those of X and Y. Each pair uses its complete rows."""
    first, second = Columns(X), Columns(X if Y is None else aligned(Y, X, "Y"))
    if first.n_rows != second.n_rows:
        raise ValueError(f"X has {first.n_rows} rows, but Y has {second.n_rows}.")
    A = first.matrix()
    B = A if Y is None else second.matrix()
    find_gaps(A, first.names)  # it refuses infinite values
    find_gaps(B, second.names)
    return heatmap(pairwise_correlation(A, B), first.names, second.names, limit=1, ax=ax)


def missing(X: Any, *, ax: Any = None) -> Axes:
    """Where the missing values are. Each column is a stripe along the rows, labelled with its share missing."""
    table = Columns(X)
    gaps = np.array([~is_known(table[name]) for name in table.names])
    (p, n), shares = gaps.shape, gaps.mean(axis=1)
    shown = np.sort(largest(shares, MOST_NAMES))
    edges = np.linspace(0, n, min(n, MOST_BANDS) + 1, dtype=int)
    bands = np.add.reduceat(gaps[shown], edges[:-1], axis=1, dtype=float) / np.diff(edges)
    ax = one_axes(ax, 8, max(3, 1.3 + 0.19 * len(shown)))
    cells = ax.imshow(
        100 * bands,
        cmap="Blues",
        norm=PowerNorm(0.5, 0, 100 * bands.max() or 100),  # so that one missing value in a long run shows
        aspect="auto",
        interpolation="nearest",
        extent=(0.5, n + 0.5, len(shown) - 0.5, -0.5),
    )
    if n > MOST_BANDS:
        ax.figure.colorbar(
            cells, label=f"missing in each run of about {n / MOST_BANDS:,.0f} rows (%)", aspect=30
        )
    names = distinct([table.names[j] for j in shown])
    ax.set_yticks(
        range(len(shown)), [f"{name}  {shares[j]:.1%}" for name, j in zip(names, shown)], fontsize=8
    )
    which = "" if len(shown) == p else f"the {len(shown)} emptiest of {p:,} columns"
    ax.set(
        xlabel="row", ylabel=which, title=f"{gaps.sum():,} missing cells, in {gaps.any(axis=0).sum():,} rows"
    )
    return ax


def images(
    rows: Any,
    shape: tuple[int, int],
    *,
    per_row: int = 10,
    names: Sequence[str] = (),
    signed: bool = False,
    ax: Any = None,
) -> Axes:
    """Each row of pixels as a picture of this shape, with `names` for the lines. Use `signed` for components."""
    pictures = Columns(rows).matrix().astype(float)
    if pictures.shape[1] != shape[0] * shape[1]:
        raise ValueError(
            f"A picture of shape {shape} has {shape[0] * shape[1]} pixels, not {pictures.shape[1]}."
        )
    per_row = min(per_row, len(pictures))
    pictures = np.pad(pictures, ((0, -len(pictures) % per_row), (0, 0)), constant_values=np.nan)
    tiles = pictures.reshape(-1, per_row, *shape).swapaxes(1, 2).reshape(-1, per_row * shape[1])
    ax = one_axes(ax, 7.4 + 0.1 * max(map(len, names), default=0), 0.5 + 6.4 * len(tiles) / tiles.shape[1])
    limit = np.nanmax(np.abs(tiles))
    style = {"cmap": SIGNED, "vmin": -limit, "vmax": limit} if signed else {"cmap": "gray_r"}
    ax.imshow(tiles, interpolation="nearest", **style)
    ax.set(xticks=[], frame_on=False)
    ax.set_yticks(shape[0] * (np.arange(len(names)) + 0.5), [plain(name) for name in names])
    ax.tick_params(length=0)
    return ax
