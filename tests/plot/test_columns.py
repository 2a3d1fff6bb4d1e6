"""Arrows and bars tell the truth about the columns, however many there are."""

import re

import numpy as np
import pytest
from matplotlib.quiver import Quiver

from minidr import CA, CFA, FAMD, MCA, PCA, Autoencoder, plot

from ..helpers import close, load, matrix
from .cases import IRIS, SPECIES, remark, shown_labels

TESTS = matrix(load("holzinger_swineford").data)
WIDE = np.random.default_rng(0).standard_normal((20, 300))


def inner_products(ax):
    """Of each point with each column's arrow, without the factor that the title gives."""
    labels = shown_labels(ax)
    tips = np.array([labels[name].xy for name in sorted(labels, key=lambda name: (len(name), name))])
    [points] = [dots.get_offsets() for dots in ax.collections if not isinstance(dots, Quiver)]
    order = np.random.default_rng(0).permutation(len(points))  # in which points are drawn
    return np.asarray(points)[order.argsort()] @ tips.T / float(re.search(r"× ([\d.]+)", ax.get_title())[1])


@pytest.mark.parametrize("options", [{}, {"whiten": True}, {"rotation": "varimax"}, {"rotation": "promax"}])
def test_a_biplot_is_the_best_approximation_of_rank_two(options):
    X = TESTS[:, :9]
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0))
    model, best = PCA(2, **options).fit(X), U[:, :2] * s[:2] @ Vt[:2]
    ax = plot.biplot(model, X)
    close(inner_products(ax), best)
    close(inner_products(plot.biplot(model, X[:5])), best[:5])  # new rows do not set their own scale
    assert "standardised" in ax.get_xlabel() and "standardised" in ax.get_ylabel()


def test_a_networks_biplot_is_the_regression_on_its_latent_variables():
    X = matrix(IRIS)
    model, Z = Autoencoder(epochs=5).fit(X), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    Y = np.column_stack([model.transform(X), np.ones(150)])
    close(inner_products(plot.biplot(model, X)), Y @ np.linalg.lstsq(Y, Z, rcond=None)[0], 0.02)


def test_a_cfas_biplot_does_not_keep_the_units_of_its_columns():
    model = CFA("a =~ x0 + x1 + x2; b =~ x5 + x6 + x8").fit(100 * TESTS)
    close(plot.biplot(model, 100 * TESTS).collections[0].get_offsets().data.std(axis=0), [1, 1], 0.01)


def test_a_wide_circle_has_a_dot_for_every_column_and_arrows_all_round():
    model = PCA(2).fit(WIDE)
    ax = plot.correlation_circle(model)
    close(ax.lines[0].get_xydata(), np.corrcoef(WIDE.T, model.transform(WIDE).T)[:300, 300:])
    tips = np.array([text.xy for text in shown_labels(ax).values()])
    assert len(np.unique(np.sign(tips), axis=0)) == 4 and "12 of 300 columns" in remark(ax)


@pytest.mark.parametrize(("rotation", "circles"), [(None, 1), ("varimax", 1), ("promax", 0), ("oblimin", 0)])
def test_only_uncorrelated_components_have_a_circle(rotation, circles):
    assert len(plot.correlation_circle(PCA(3, rotation=rotation).fit(TESTS[:, :9])).patches) == circles


def bars(ax):
    return {
        tick.get_text(): bar.get_width() for tick, bar in zip(ax.get_yticklabels(), ax.patches, strict=True)
    }


def test_each_panel_of_a_wide_table_has_its_own_largest_loadings_and_scale():
    X = WIDE + 30 * np.outer(np.arange(20) % 2, np.linspace(1, 2, 300))
    model = PCA(2).fit(X)
    panels = plot.loadings(model, top=8)
    for panel, L in zip(panels, model.loadings_.T, strict=True):
        expected = sorted(sorted(range(300), key=lambda j: -abs(L[j]))[:8], key=lambda j: -L[j])
        assert list(bars(panel).items()) == [(f"x{j}", L[j]) for j in expected]
        assert np.abs(panel.get_xlim()).max() < 1.2 * np.abs(L).max() and "8 of 300" in panel.get_ylabel()


@pytest.mark.parametrize(
    ("model", "table", "places"),
    [
        (PCA(2), IRIS, "loadings_"),
        (CA(), IRIS, "column_coordinates_"),
        (MCA(), {name: load("tea").data[name] for name in ("form", "where")}, "category_coordinates_"),
    ],
)
def test_a_contribution_lies_on_its_own_side_of_the_axis(model, table, places):
    signed = 100 * model.fit(table).contributions_[:, 0] * np.sign(getattr(model, places)[:, 0])
    close(np.array(list(bars(plot.contributions(model)).values())), np.sort(signed)[::-1])
    assert signed.min() < 0 and f"2 of {len(signed)}" in plot.contributions(model, top=2).get_ylabel()


def test_a_mixed_tables_categories_contribute_on_their_own_sides():
    model = FAMD().fit(IRIS | {"species": SPECIES})
    found = bars(plot.contributions(model))
    close(sum(abs(found[f"species: {name}"]) for name in set(SPECIES)), 100 * model.contributions_[4, 0])
    assert (
        found["species: setosa"] * found["petal_length"]
        < 0
        < found["species: virginica"] * found["petal_length"]
    )
