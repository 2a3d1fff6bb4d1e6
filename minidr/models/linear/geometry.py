"""Where rows lie beside the axes of a PCA, a CA or an MCA: what `diagnose` and `PCA.score` work from."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...maths.analysis.diagnostics import Limits, answer_distances, hotelling, profile_distances
from ...maths.analysis.validation import log_likelihoods
from ...maths.notation import EPSILON, Matrix
from ...tables.columns import Columns
from ..analysis.diagnostics import Geometry, residuals_from, sample_rows
from . import answers

if TYPE_CHECKING:
    from .ca import CA
    from .mca import MCA
    from .pca import PCA

ENOUGH_FOR_LIMITS = 500  # rows, for their own quantiles to be a better guide than the normal distribution


def of_pca(model: "PCA", table: Columns) -> Geometry:
    return _pca_geometry(model, model._for_each_row(table, lambda block: _scores_and_residual(model, block)))


def pca_limits(model: "PCA", rows: Matrix) -> Limits | None:
    n, p = rows.shape
    if n < max(ENOUGH_FOR_LIMITS, p):
        return None
    return _pca_geometry(model, _scores_and_residual(model, rows[sample_rows(n)])).observed_limits(n)


def pca_score(self: "PCA", X: Any, y: Any = None) -> float:
    """The rows' mean log-likelihood under probabilistic PCA, in scaled units, as in scikit-learn."""
    Y, residual, _, covariance, _ = of_pca(self, self._match(X))
    p, kept = len(self.columns_), self.eigenvalues_[: self.n_components_]
    n_dropped = max(min(self.n_rows_, p) - len(kept), 1)
    s2 = max((self.total_variance_ - kept.sum()) / n_dropped, EPSILON * kept[-1])
    return float(np.nanmean(log_likelihoods(hotelling(Y, covariance), residual, kept, s2, p)))


def _scores_and_residual(model: "PCA", X: Matrix) -> Matrix:
    """Each row's unwhitened scores, and last its squared distance from the axes."""
    Y = model._encode(X) * model.score_units_
    residuals = model.scaling_.apply(X) - Y @ model.components_
    return np.column_stack([Y, np.einsum("ij,ij->i", residuals, residuals)])


def _pca_geometry(model: "PCA", found: Matrix) -> Geometry:
    sd = np.sqrt(model.explained_variance_)
    covariance = model.component_correlations_ * np.outer(sd, sd)
    overlaps = model.components_ @ model.components_.T
    return Geometry(found[:, :-1], found[:, -1], 1 / (model.n_rows_ - 1), covariance, overlaps)


def of_ca(model: "CA", table: Columns) -> Geometry:
    def scores_distance_and_total(N: Matrix) -> Matrix:
        totals = N.sum(axis=1)
        distances = np.where(totals > 0, profile_distances(N, model.map_.c), 0)
        return np.column_stack([model._encode(N), distances, totals])

    found = model._for_each_row(table, scores_distance_and_total)
    F, distances, totals = found[:, :-2], found[:, -2], found[:, -1]
    grand_total = model.chi2_ / model._inertia()
    return Geometry(F, residuals_from(distances, F), totals / grand_total, np.diag(model.map_.inertias))


def ca_limits(model: "CA", N: Matrix) -> Limits:
    """Rows with few counts stray further by chance, so limits from the inertias would be far too tight."""
    counted = np.flatnonzero(N.any(axis=1))
    sample = N[counted[sample_rows(len(counted))]]
    F = model._encode(sample)
    residual = residuals_from(profile_distances(sample, model.map_.c), F)
    masses = sample.sum(axis=1) / N.sum()
    return Geometry(F, residual, masses, np.diag(model.map_.inertias)).observed_limits(len(counted))


def of_mca(model: "MCA", table: Columns) -> Geometry:
    codes, used = model._codes(table)
    return _mca_geometry(model, codes).only(used)


def mca_limits(model: "MCA", codes: Matrix) -> Limits:
    return _mca_geometry(model, codes[sample_rows(len(codes))]).observed_limits(len(codes))


def _mca_geometry(model: "MCA", codes: Matrix) -> Geometry:
    categories, Q = model.all_categories_, len(model.columns_)
    distances = (
        answer_distances(Q * model.map_.c, model._active(categories), answers.questions(categories)) / Q
    )
    sums = answers.add_up(codes, np.column_stack([model.answer_scores_, distances]))
    F = sums[:, :-1]
    return Geometry(F, residuals_from(sums[:, -1], F), 1 / model.n_rows_, np.diag(model.map_.inertias))
