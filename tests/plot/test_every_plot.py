"""What holds for every plot."""

import pytest
from matplotlib import pyplot as plt

from minidr import PCA, plot

from ..helpers import load, matrix
from .cases import GROUPS, IRIS, ODD, SINGLE, pca


@pytest.mark.parametrize("name", SINGLE)
def test_each_plot_draws_on_the_given_axes_whatever_the_names(name):
    ax = plt.subplots()[1]
    assert SINGLE[name](ax) is ax and len(plt.get_fignums()) == 1
    ax.figure.canvas.draw()  # raises if a $ was taken for mathematics
    assert ax.has_data() or ax.texts


def test_plots_with_panels():
    for axes, count in (
        (plot.pairs(ODD, GROUPS), 16),
        (plot.loadings(pca), 3),
        (plot.embeddings({"$a^$": pca, "array": matrix(IRIS)}, GROUPS, X=ODD), 2),
    ):
        axes.flat[0].figure.canvas.draw()
        assert axes.size == count


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.scores(pca, ODD, components=(0, 1)), "numbered from 1 to 3"),
        (lambda: plot.scores(pca, ODD, "species"), "not a column"),
        (lambda: plot.scores(pca), "Pass the table"),
        (lambda: plot.biplot(PCA(1).fit(ODD), ODD), "two components"),
        (lambda: plot.loss_curves(pca), "PCA has none"),
        (lambda: plot.scree(PCA()), "not fitted"),
        (lambda: plot.pairs(load("holzinger_swineford").data), "2 to 12 columns"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(draw, message):
    with pytest.raises((ValueError, TypeError), match=message):
        draw()
