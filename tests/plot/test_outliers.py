"""The plot of T² against the residual."""

import numpy as np
import pytest

from minidr import MCA, PCA, diagnose, plot

from ..helpers import close, load, matrix
from .cases import IRIS, remark, shown_labels

X = matrix(IRIS)
pca = PCA(2).fit(X)


def drawn(ax):
    return np.sort(np.vstack([dots.get_offsets() for dots in ax.collections]), axis=0)


def test_every_row_and_both_limits_are_drawn_and_only_unusual_rows_are_named():
    rows = np.vstack([X, [8, 2, 3, 1], [9, 5, 6, 2]])
    found = diagnose(pca, rows)
    for ax in (plot.diagnostics(pca, rows), plot.diagnostics(found)):
        close(drawn(ax), np.sort(np.column_stack([found.robust_t2, found.residual]), axis=0))
        assert (ax.lines[0].get_xdata()[0], ax.lines[1].get_ydata()[0]) == found.limits
        assert set(shown_labels(ax)) == set(np.array(found.names)[found.unusual]) != set()
    assert not shown_labels(plot.diagnostics(found, labels=False))


def test_a_wild_row_leaves_room_for_the_ordinary_ones():
    ax = plot.diagnostics(pca, np.vstack([X, [999, 3, 4, 1]]), labels=[None] * 150 + ["typo"])
    assert set(shown_labels(ax)) == {"typo"} and "compressed" in ax.get_xlabel()
    corner = (ax.transData + ax.transAxes.inverted()).transform(diagnose(pca, X).limits)
    assert corner.min() > 0.2  # on a plain scale, under 0.001


def test_many_unusual_rows_are_counted():
    ax = plot.diagnostics(pca, 3 * X)
    assert f"{len(shown_labels(ax))} of 150 unusual rows" in remark(ax)


@pytest.mark.parametrize(("model", "table"), [(PCA(), IRIS), (MCA(None), load("tea").data)])
def test_with_every_axis_kept_t2_is_drawn_by_row(model, table):
    ax = plot.diagnostics(model.fit(table), table)
    close(drawn(ax)[:, 1], np.sort(diagnose(model, table).robust_t2))
    assert ax.get_xlabel().startswith("row")
