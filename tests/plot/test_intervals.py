"""Intervals on plots, and the rules that a scree plot shows."""

import numpy as np
import pytest

from minidr import EFA, MCA, PCA, bootstrap, cross_validate_components, parallel_analysis, plot

from ..helpers import close, load
from .cases import IRIS, legend_names

TESTS, TEA = load("holzinger_swineford").data, load("tea").data
pca = PCA(2, scale="standard").fit(IRIS)
intervals = bootstrap(pca, IRIS, n_draws=20)


def ends(lines):
    return np.array(lines.get_segments())


def test_scree_and_loadings_draw_the_intervals():
    close(ends(plot.scree(pca, intervals=intervals).collections[0])[:, :, 1], intervals.explained_variance)
    [panel] = plot.loadings(pca, components=2, intervals=intervals)
    close(ends(panel.collections[0])[:, :, 0], intervals.loadings[:, 1])


@pytest.mark.parametrize("model", [EFA(3), PCA(3, scale="standard", rotation="varimax")])
def test_rotated_variances_are_marked_apart_from_the_eigenvalues(model):
    ax = plot.scree(model.fit(TESTS), intervals=bootstrap(model, TESTS, n_draws=3))
    close(ax.lines[-1].get_ydata(), model.explained_variance_)
    assert ax.patches[0].get_height() > 1.3 * model.explained_variance_[0]


def test_an_ellipse_holds_its_share_of_the_draws():
    few = {name: TEA[name] for name in ("form", "where", "sugar")}
    mca = MCA().fit(few)
    found = bootstrap(mca, few, n_draws=100, level=0.8)
    ax = plot.category_map(mca, intervals=found)
    assert len(ax.patches) == 8 and "80%" in ax.get_title()
    for ellipse in ax.patches:
        centre = ellipse.get_xy()[:360].mean(axis=0)
        j = np.linalg.norm(mca.category_coordinates_ - centre, axis=1).argmin()
        close(centre, mca.category_coordinates_[j])
        draws = found.category_draws[:, j] - found.category_draws[:, j].mean(axis=0) + centre
        assert ellipse.get_path().contains_points(draws).sum() == 80


@pytest.mark.parametrize(
    "other", [PCA(2), PCA(3, scale="standard"), PCA(2, scale="standard", rotation="varimax")]
)
@pytest.mark.parametrize("draw", [plot.scree, plot.loadings])
def test_intervals_of_another_model_are_refused(draw, other):
    with pytest.raises(ValueError, match="another model"):
        draw(other.fit(IRIS), intervals=intervals)


def test_intervals_are_not_drawn_on_bars_of_another_scale():
    unscaled = PCA("parallel").fit(IRIS)
    own = bootstrap(unscaled, IRIS, n_draws=3)
    close(plot.scree(unscaled, intervals=own).patches[0].get_height(), unscaled.explained_variance_[0])
    with pytest.raises(ValueError, match="different scales"):
        plot.scree(unscaled, parallel=parallel_analysis(IRIS), intervals=own)


def test_cross_validation_is_drawn_as_an_error_with_a_lowest_point():
    advice, model = cross_validate_components(TESTS), PCA("cv", scale="standard").fit(TESTS)
    for ax in (plot.scree(advice), plot.scree(model), plot.scree(PCA(2).fit(TESTS), parallel=advice)):
        curve, lowest = ax.figure.axes[1].lines
        close(curve.get_ydata(), advice.values)
        assert lowest.get_xydata().tolist() == [[advice.values.argmin() + 1, advice.values.min()]]
        assert legend_names(ax)[1:] == ["held-out error", "lowest (keep 4)"]


def test_a_scree_plot_says_when_it_stops_short():
    assert plot.scree(pca).get_xlabel() == "component" and "3 of 4" in plot.scree(pca, top=3).get_xlabel()


def test_an_overview_of_factors_lists_the_columns_by_factor():
    model = EFA(3).fit(TESTS)
    [grid] = [ax for ax in plot.overview(model, TESTS).axes if ax.images]
    L = grid.images[0].get_array().data
    close(L, model.loadings_[[model.columns_.index(tick.get_text()) for tick in grid.get_yticklabels()]])
    assert np.all(np.diff(np.abs(L).argmax(axis=1)) >= 0)
