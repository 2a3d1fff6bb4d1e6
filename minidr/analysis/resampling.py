"""Intervals for a model's axes, by refitting it to resampled rows. See maths/analysis/bootstrap.py."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..base.coding import read_new
from ..base.options import check_value
from ..base.progress import progress
from ..base.protocols import AxisSet, axis_set
from ..base.rows import UNKNOWN, Rows
from ..base.summary import Summary, displayed
from ..maths.analysis.bootstrap import interval, pair_axes, variance_interval
from ..maths.notation import Matrix, Vector
from ..pca import PCA
from ..tables.cells import joined

STABLE = 0.9  # a stability below this means that the axis often comes back well mixed with others
MAX_VALUES = 100_000_000  # kept from all the draws together


@displayed
class Intervals(NamedTuple):
    """Each interval is low and then high, in the last dimension."""

    explained_variance: Matrix  # (k, 2)
    explained_variance_ratio: Matrix
    loadings: Matrix  # (p, k, 2); for MCA, the same as category_coordinates
    category_coordinates: Matrix  # (J, k, 2)
    category_draws: Matrix  # (draws, J, k), with NaN where a draw lacked the category
    stability: Vector  # (k,)
    level: float
    axes: list[str]
    estimate: AxisSet  # the model's own values, which the intervals surround
    is_tied_with_next: Vector  # (k,): whether the two axes' intervals overlap, even if the next was dropped

    @property
    def is_stable(self) -> Vector:
        """Resamples lean towards our own axes, so even tied ones agree well. Their intervals give them away."""
        is_tied_with_previous = np.append(False, self.is_tied_with_next[:-1])
        return (self.stability >= STABLE) & ~self.is_tied_with_next & ~is_tied_with_previous

    def require_for(self, model: Any) -> None:
        """Raise an error unless these are the intervals of this fit."""
        ours = self.estimate.values
        theirs = axis_set(model).values if hasattr(model, "refitted") else np.zeros(0)
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, atol=1e-6 * np.abs(ours).max()):
            raise ValueError(
                "These intervals belong to another model. Pass bootstrap(model, X) for this one."
            )

    def summary(self) -> Summary:
        table = {"component": np.array(self.axes)}
        table["variance from"], table["variance to"] = self.explained_variance.T
        table["percent from"], table["percent to"] = 100 * self.explained_variance_ratio.T
        table["stability"] = self.stability
        shaky = [axis for axis, is_stable in zip(self.axes, self.is_stable) if not is_stable]
        verdict = "Every axis comes back in other samples."
        if shaky:
            how = "it alone" if len(shaky) == 1 else "them one by one"
            verdict = (
                f"Another sample could mix {joined(shaky, len(shaky))} with other axes, so do not read {how}."
            )
        title = f"{self.level:.0%} intervals, from {len(self.category_draws):,} resamples"
        return Summary(title, [verdict], {"": table})


def bootstrap(
    model: Any,
    X: Any,
    *,
    n_draws: int = 200,
    level: float = 0.95,
    sample_weight: Any = None,
    random_state: int | None = 0,
) -> Intervals:
    """How far the axes of a PCA, MCA, FAMD or EFA would move in another sample. X is its training table.

    Gives intervals, low then high: `explained_variance` and `explained_variance_ratio` (k, 2); `loadings`
    (p, k, 2), which for MCA are the categories' coordinates; and `category_coordinates` (J, k, 2). Each axis's
    `stability` is its median squared cosine with its resampled self. Interpret it alone only if it `is_stable`:
    that is 0.9 or more, and its interval is clear of those of the axes on either side. Rotated axes need only be
    clear of those that were dropped. A model that filled in missing values is refused.
    Pass the result to `plot.scree`, `plot.loadings` or `plot.category_map` as `intervals`.

    >>> from minidr import PCA, datasets
    >>> flowers = datasets.load("iris").data
    >>> bootstrap(PCA(2, scale="standard").fit(flowers), flowers).stability.round(1).tolist()
    [1.0, 1.0]
    """
    if not hasattr(model, "refitted"):
        raise TypeError(f"bootstrap takes a PCA, MCA, FAMD or EFA, not a {type(model).__name__}.")
    check_value("n_draws", n_draws, int, above=1)
    check_value("level", level, float, above=0, below=1)
    if not model.__sklearn_is_fitted__():
        model = type(model)(**model.get_params()).fit(X, sample_weight=sample_weight)
    ours = axis_set(model)
    if n_draws * ours.values.size > MAX_VALUES:
        raise ValueError(
            f"The draws would hold over {MAX_VALUES:,} numbers. Use fewer components, or fewer draws."
        )

    rows = read_new(model, X, sample_weight)
    if rows.unfilled is not None and rows.unfilled.has_gaps:
        raise ValueError(
            "This model filled in its missing values, so its intervals would be too narrow, and in the wrong place."
            ' Fit it with missing="em", or "pairwise" if it is an EFA.'
        )
    # Unless they are rotated, a resample keeps spare axes, since one may swap places with ours.
    k = model.n_components_ + 2 * _is_ordered(model)
    next_variance = _fitted_again(model, rows, k)[model.n_components_ :].max(initial=0)
    refits = _refits(model, rows._replace(numbers=rows.X), k, n_draws, np.random.default_rng(random_state))
    paired = [_paired(ours, theirs) for theirs in refits]

    variances, shares, values, cosines, spare_variances = map(np.array, zip(*paired))
    p, bounds = len(ours.columns), interval(ours.values, values, level)
    if _loadings_are_correlations(model):
        bounds[:p] = bounds[:p].clip(-1, 1)
    variance_bounds = variance_interval(ours.variances, variances, level)
    low, high = np.vstack([variance_bounds, variance_interval(next_variance, spare_variances, level)]).T
    is_tied = (low[:-1] <= high[1:]) & (high[1:] > 0)
    if not _is_ordered(model):
        is_tied = _in_doubt(model, rows, n_draws=n_draws, level=level, random_state=random_state)
    return Intervals(
        variance_bounds,
        variance_interval(ours.shares, shares, level).clip(max=1),
        bounds[:p] if p else bounds,
        bounds[p:],
        values[:, p:],
        np.median(cosines**2, axis=0),
        float(level),
        list(model.get_feature_names_out()),
        ours,
        is_tied,
    )


def _is_ordered(model: Any) -> bool:
    """Whether the axes are told apart by their variances alone."""
    return hasattr(model, "eigenvalues_") and model.options_.get_params().get("rotation") is None


def _in_doubt(model: Any, rows: Rows, **options: Any) -> Vector:
    """Rotated axes may have equal variances, but they span the space of the unrotated ones.

    So as many are in doubt as there are principal components tied with the first one that was dropped.
    """
    scale = model.options_.scale if isinstance(model, PCA) else "standard"
    plain = PCA(model.n_components_, scale=scale, missing="em")
    is_tied = bootstrap(plain, rows.X, sample_weight=rows.weights, **options).is_tied_with_next
    return np.logical_and.accumulate(is_tied[::-1])[::-1]


def _loadings_are_correlations(model: Any) -> bool:
    """They are for standardised columns and uncorrelated axes. FAMD and EFA always standardise."""
    options = model.options_.get_params()
    is_standardised = options.get("scale", "standard") == "standard" or "correlation" in options
    return is_standardised and options.get("rotation") not in ("promax", "oblimin")


def _refits(model: Any, rows: Rows, k: int, n_draws: int, rng: np.random.Generator) -> Iterator[AxisSet]:
    """The axes of each resample. A few may fail, as when a column comes out constant, but not many."""
    are_counts = getattr(model.options_, "frequency_weights", False) and rows.weights is not None
    failures = 0
    for _ in progress("Resample")(range(n_draws)):
        if are_counts:
            counts = rng.multinomial(round(rows.w.sum()), rows.w / rows.w.sum())
            drawn = rows._replace(weights=counts).where(counts > 0)
        else:
            chosen = np.sort(rng.integers(rows.n, size=rows.n))  # in order, they are quicker to read
            drawn = rows.take(chosen)
        try:
            yield axis_set(model.refitted(drawn.with_own_categories(), k))
        except ValueError as error:
            failures += 1
            if failures > n_draws / 4:
                raise ValueError(f"Too many resamples could not be fitted. {error}") from None


def _fitted_again(model: Any, rows: Rows, k: int) -> Vector:
    """The variances of k axes of these rows, which must begin with the model's own."""
    if rows.n == model.n_rows_ and rows.totals(None).all() and rows.codes.min(initial=0) > UNKNOWN:
        ours, again = model.explained_variance_, model.refitted(rows, k).explained_variance_
        if len(again) >= len(ours) and np.allclose(again[: len(ours)], ours, rtol=1e-3):
            return again
    raise ValueError("These are not the rows, or the weights, that the model was fitted on. Pass the same.")


def _paired(ours: AxisSet, theirs: AxisSet) -> tuple[Vector, Vector, Matrix, Vector, float]:
    """Their variances, shares, values and cosines, in the order and with the signs of our rows and axes.

    Last comes the largest variance of their spare axes.
    """
    p, k, found = len(ours.columns), len(ours.variances), len(theirs.variances)
    place = {category: p + j for j, category in enumerate(ours.categories)}
    rows = [*range(p), *(place[category] for category in theirs.categories)]
    width = max(k, found)  # an axis that the resample lacks has no variance, and agrees with nothing
    values, directions = np.full((len(ours.values), width), np.nan), np.zeros((len(ours.values), width))
    variances, shares = np.zeros((2, width))
    values[rows], variances[:found], shares[:found] = 0, theirs.variances, theirs.shares
    values[rows, :found], directions[rows, :found] = theirs.values, theirs.directions
    partner, cosine = pair_axes(ours.directions, directions)
    turned, spare = values[:, partner] * np.where(cosine < 0, -1, 1), np.delete(variances, partner)
    return variances[partner], shares[partner], turned, cosine, spare.max(initial=0)
