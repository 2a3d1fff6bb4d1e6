"""Plots of tables with numbers and categories, and overviews of models with unusual parts."""

import numpy as np
import pytest

from minidr import CA, FAMD, MCA, PCA, cluster, plot

from ..helpers import close, load, matrix
from .cases import IRIS, SPECIES, legend_names, shown_labels

MIXED = IRIS | {"species": SPECIES}
ANSWERS = {name: load("tea").data[name] for name in ("form", "where", "sugar")}
famd = FAMD().fit(MIXED)


def test_a_biplot_puts_each_category_at_the_mean_of_its_rows():
    labels, Y = shown_labels(plot.biplot(famd, MIXED)), famd.transform(MIXED)
    Y = Y / Y.std(axis=0)
    assert set(IRIS) < set(labels)
    for name in set(SPECIES):
        close(np.array(labels[f"species: {name}"].xy), Y[name == SPECIES].mean(axis=0))


def test_associations_are_squared_correlations_and_correlation_ratios():
    model = FAMD(supplementary="sepal_width").fit(MIXED)
    labels, Y = shown_labels(plot.associations(model)), model.transform(MIXED)
    for name, x in IRIS.items():
        close(np.array(labels[name].xy), np.corrcoef(x, Y.T)[0, 1:] ** 2)
    means = np.array([Y[name == SPECIES].mean(axis=0) for name in set(SPECIES)])
    close(np.array(labels["species"].xy), means.var(axis=0) / Y.var(axis=0))
    assert set(shown_labels(plot.associations(MCA().fit(ANSWERS)))) == set(ANSWERS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "k", "titles"),
    [
        (MIXED, 2, ["association", "category means"]),
        (MIXED, 1, ["Contributions"]),
        (IRIS, 2, ["Correlation circle"]),
        (ANSWERS, 2, ["Category map"]),
        (ANSWERS, 1, ["Contributions"]),
    ],
)
def test_the_overview_of_famd_suits_its_columns(table, k, titles):
    figure = plot.overview(FAMD(k).fit(table), table)
    figure.canvas.draw()
    assert all(any(title in ax.get_title() for ax in figure.axes) for title in titles)


@pytest.mark.parametrize("draw", [plot.loadings, plot.correlation_circle])
def test_plots_of_numbers_say_what_to_use_for_categories(draw):
    with pytest.raises(ValueError, match="category_map"):
        draw(FAMD().fit(ANSWERS))


def test_a_model_of_a_matrix_has_an_overview_without_rows():
    model = PCA(2).fit_covariance(np.corrcoef(matrix(IRIS).T), 150)
    assert plot.overview(model).axes[1].get_title() == "Correlation circle"
    with pytest.raises(ValueError, match="no rows"):
        plot.overview(model, color=SPECIES)


def test_the_overview_of_a_ca_colours_its_rows():
    figure = plot.overview(CA().fit(IRIS), IRIS, SPECIES)
    assert legend_names(figure.axes[2]) == sorted(set(SPECIES))


def test_clusters_are_groups_however_many_and_rows_without_one_are_grey():
    Y = matrix(IRIS)[:, :2]
    gappy = np.where(np.arange(150)[:, None] < 5, np.nan, Y)
    labels, numbers = cluster(gappy, 14).labels, [str(g) for g in range(14)]
    ax = plot.embedding(Y, labels, ellipses=True)
    assert legend_names(ax) == [*numbers, "(none)"] and len(ax.lines) <= 14
    assert np.ptp(ax.collections[-1].get_facecolor()[0, :3]) == 0
    assert legend_names(plot.embedding(gappy, labels)) == numbers
