"""Get a table ready for a network: hold out some rows, choose the units, and find the axes to start from."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..base.checks import require_at_most
from ..base.gaps import columns_where
from ..base.rows import Rows, plain_rows, questions
from ..maths import em
from ..maths.incomplete import known_scaling
from ..maths.large.blocks import blocks
from ..maths.large.moments import extremes, mean_and_sd
from ..maths.notation import Matrix, Vector, ratio
from ..maths.numerics.scaling import Scaling, scaling
from ..maths.pca import Components, reconstruct, scores
from ..maths.space import Space
from ..pca import principal_axes
from ..tables.cells import listed
from ..tables.split import first_copies
from .units import Units

MAX_INDICATORS = 200_000_000  # rows times categories. A fit needs about 16 bytes for each


class Prepared(NamedTuple):
    rows: Rows
    T: Matrix  # the coded rows
    copies: Vector  # for each, the first row that equals it
    order: Vector  # the rows' numbers, shuffled
    n_held: int  # so many of the first in that order are for validation
    units: Units
    Z: Matrix  # what the encoder reads, in that order
    targets: Matrix  # what the decoder should give
    axes: Components  # the first k principal axes of Z's training rows, or zeros past their rank
    residual: float  # the mean squared error that they leave in Z


def prepare(rows: Rows, options: Any, rng: np.random.Generator) -> Prepared:
    k = int(options.n_components)
    require_at_most(k, rows.width, "the columns can give")
    if rows.n * len(rows.categories) > MAX_INDICATORS:
        raise ValueError(
            f"For a network, rows times categories may be at most {MAX_INDICATORS:,}, and there are {rows.n:,} rows"
            f" and {len(rows.categories):,} categories. Group the rare categories, or fit a sample of the rows."
        )
    T = rows.coded()
    copies = first_copies(T) if options.validation_fraction else np.arange(rows.n)
    order, held = _hold_out(copies, options.validation_fraction, rng)
    units = _learn_units(rows, T, options)

    # PCA is only a start and a yardstick, so a large sample of the training rows is enough for it.
    sample = units.inputs(T[order[held:][: max(10_000, 20 * rows.width)]])
    found = principal_axes(plain_rows(sample), k)
    variances, V = found.axes.first(k)
    spare = 0, k - len(variances)
    axes = Components(found.to_Z.origin, np.pad(variances, spare), np.pad(V, ((0, 0), spare)))
    residual = float(np.mean((by_pca(sample[:2000], axes) - sample[:2000]) ** 2))
    if not rows.has_gaps:  # new rows may have some
        space = Space(
            units.to_Z.origin, 1 / units.to_Z.unit, axes.V, axes.variances, found.column_variances.sum()
        )
        units = units._replace(gap_model=em.gap_model(space, found.column_variances, rows.n))

    # float32 is twice as fast, but its seven digits would lose whatever is tiny beside the largest spread.
    Z = np.empty(T.shape, np.float32 if min(residual, axes.variances[-1]) > 1e-9 else float)
    is_plain = not (rows.categories or rows.has_gaps) and units.to_targets is units.to_Z
    targets = Z if is_plain else np.empty_like(Z)
    for block in blocks(*T.shape, cells=2**17):
        Z[block] = units.inputs(T[order[block]])
        if not is_plain:
            targets[block] = units.targets(T[order[block]])
    return Prepared(rows, T, copies, order, held, units, Z, targets, axes, residual)


def by_pca(Z: Matrix, axes: Components) -> Matrix:
    mean, _, V = axes
    return reconstruct(scores(Z, mean, V), mean, V)


def _hold_out(copies: Vector, fraction: float, rng: np.random.Generator) -> tuple[Vector, int]:
    """A random order of the rows, and how many of the first are held out. Copies of a row stay together."""
    order = rng.permutation(len(copies))
    # A first copy counts them all, and the later copies have size 0.
    sizes = np.bincount(copies, minlength=len(copies))[order]
    different = np.count_nonzero(sizes)
    count = min(math.ceil(fraction * different), max(different - 2, 0))
    can_be_spared = (sizes > 0) & (sizes <= math.ceil(fraction * len(copies)))
    is_held = np.isin(copies[order], order[can_be_spared][:count])
    return np.append(order[is_held], order[~is_held]), int(is_held.sum())


def _learn_units(rows: Rows, T: Matrix, options: Any) -> Units:
    """Beside categories, numbers are standardised, as in FAMD. A complete table gets its gap model later."""
    p, shares, limits = len(rows.numeric), rows.shares(), extremes(T)
    mean, sd = known_scaling(T, np.ones(rows.n)) if rows.has_gaps else mean_and_sd(T)
    origin, unit = scaling(options.scale or ("standard" if rows.categories else None), limits, mean, sd)
    size = float(np.sqrt(np.mean((sd / unit)[:p] ** 2))) if sd[:p].any() else 1.0
    low, high = Scaling(origin, unit).apply(limits)
    if options.loss == "bce" and (names := columns_where((low < 0) | (high > 1 + 1e-9), rows.numeric)):
        raise ValueError(
            f'loss="bce" needs values from 0 to 1, unlike those in {listed(names)}. Pass scale="minmax".'
        )
    to_Z = Scaling(mean, np.append(unit[:p] * size, np.sqrt(shares)))
    to_targets = {"bce": Scaling(origin, unit), "cosine": Scaling(origin, to_Z.unit)}.get(options.loss, to_Z)
    gap_model: Any = _iterative_pca(T, mean, sd, options.n_components) if rows.has_gaps else None
    question = questions(rows.categories)
    return Units(to_Z, to_targets, size, options.loss, p, question, shares, limits, gap_model)


def _iterative_pca(T: Matrix, mean: Vector, sd: Vector, k: int) -> em.GapModel:
    """Find k axes of the standardised columns, and fill the gaps from them, in turn. EM takes minutes on images."""
    metric, filled = ratio(np.ones(len(sd)), sd), np.where(np.isnan(T), mean, T)
    for _ in range(5):
        found = principal_axes(plain_rows((filled - mean) * metric), k)
        variances, V = found.axes.first(k)
        space = Space(mean + sd * found.to_Z.origin, metric, V, variances, np.sign(sd).sum())
        model = em.gap_model(space, np.sign(sd), len(T))
        filled = em.fill(T, model)
    return model
