"""Figures draw what they are given, with labels that fit and stay text."""

from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.text import Annotation

from minidr import CA, CFA, MCA, PCA, Autoencoder, ScaleScore, compare, parallel_analysis, plot

from .helpers import close, load, matrix

IRIS, SPECIES = load("iris").data, load("iris").labels["species"]
ODD = dict(zip(["$x^$", "_hidden", "a $5 $6", "long " * 30], IRIS.values()))
GROUPS = np.array(["$\\bad$", "_first", "plain"])[np.arange(150) // 50]
pca = PCA(3, scale="standard").fit(ODD)
SINGLE = {
    "correlation_heatmap": lambda ax: plot.correlation_heatmap(ODD, pca.transform(ODD), ax=ax),
    "scree": lambda ax: plot.scree(pca, parallel=parallel_analysis(ODD), ax=ax),
    "scores": lambda ax: plot.scores(pca, ODD, GROUPS, ellipses=True, ax=ax),
    "scores by number": lambda ax: plot.scores(pca, ODD, IRIS["petal_length"], components=(3, 1), ax=ax),
    "one score": lambda ax: plot.scores(pca, ODD, GROUPS, components=[2], ax=ax),
    "biplot": lambda ax: plot.biplot(pca, ODD, color=GROUPS, ax=ax),
    "correlation_circle": lambda ax: plot.correlation_circle(PCA(supplementary=["_hidden"]).fit(ODD), ax=ax),
    "category_map": lambda ax: plot.category_map(CA().fit(matrix(ODD)[::20]), ax=ax),
    "contributions": lambda ax: plot.contributions(pca, component=2, ax=ax),
    "loss_curves": lambda ax: plot.loss_curves(Autoencoder(epochs=3).fit(ODD), ax=ax),
    "error_curves": lambda ax: plot.error_curves(compare({"$a^$": PCA()}, ODD, n_components=[1, 2]), ax=ax),
    "missing": lambda ax: plot.missing(ODD | {"gappy": np.where(np.arange(150) % 9, "x", None)}, ax=ax),
    "items": lambda ax: plot.items(ScaleScore().fit(ODD), ax=ax),
    "path_diagram": lambda ax: plot.path_diagram(CFA("$f^$ =~ $x^$ + _hidden + a $5 $6").fit(ODD), ax=ax),
    "images": lambda ax: plot.images(load("mnist").data[:12], (28, 28), names=["$a^$", "b"], ax=ax),
}


@pytest.fixture(autouse=True)
def no_side_effects():
    before = dict(matplotlib.rcParams)
    yield
    plt.close("all")
    assert dict(matplotlib.rcParams) == before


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


def test_scores_show_every_row_with_percentages_and_every_group():
    ax = plot.scores(pca, ODD, GROUPS)
    drawn = np.vstack([dots.get_offsets() for dots in ax.collections])
    close(np.sort(drawn, axis=0), np.sort(pca.transform(ODD)[:, :2], axis=0))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("PC1 (73.0%)", "PC2 (22.9%)")
    assert [text.get_text() for text in ax.get_legend().get_texts()][1:] == ["_first", "plain"]
    assert plot.scores(pca, ODD, SPECIES, components=(1, 2, 3), ellipses=True).get_zlabel() == "PC3 (3.7%)"


def test_long_names_that_differ_only_in_the_middle_stay_distinct():
    groups = np.array([f"Administrative region number {i} of the far north" for i in range(30)])[
        np.arange(150) % 30
    ]
    ax = plot.scores(pca, ODD, groups, ellipses=True)
    assert len({text.get_text() for text in ax.get_legend().get_texts()}) == 20 and len(ax.lines) == 19


def test_an_ellipse_holds_95_percent_of_a_normal_cloud():
    Y = np.random.default_rng(0).standard_normal((20_000, 2)) @ [[2, 1], [0, 1]]
    close(plot.embedding(Y, ellipses=True).lines[0].get_path().contains_points(Y).mean(), 0.95, 0.005)


@pytest.mark.parametrize("size", [(10, 8.5), (7, 6)])
def test_sixty_labels_neither_overlap_nor_leave_the_axes(size):
    tea, extra = load("tea"), ["sex", "occupation", "age_group"]
    model = MCA(supplementary=extra).fit(tea.data | {name: tea.labels[name] for name in extra})
    ax = plot.category_map(model)
    ax.figure.set_size_inches(size)
    ax.figure.canvas.draw()
    boxes = [
        text.get_window_extent() for text in ax.texts if isinstance(text, Annotation) and text.get_visible()
    ]
    assert len(boxes) == 59 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.scores(pca, ODD, components=(0, 1)), "numbered from 1 to 3"),
        (lambda: plot.scores(pca, ODD, "species"), "one value for each"),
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
