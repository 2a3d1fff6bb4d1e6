"""`color=` and `labels=` reach the rows that they belong to."""

import numpy as np
import pytest

from minidr import PCA, plot

from ..helpers import close
from .cases import IRIS, SPECIES, legend_names, remark, shown_labels

pd = pytest.importorskip("pandas")
FLOWERS = pd.DataFrame(IRIS)
NAMES = [f"plant {i}" for i in range(15)]
FEW = FLOWERS[::10].set_axis(NAMES)
pca = PCA(3).fit(FLOWERS)
MAPS = {
    "scores": lambda X, **options: plot.scores(pca, X, **options),
    "one score": lambda X, **options: plot.scores(pca, X, components=[1], **options),
    "three scores": lambda X, **options: plot.scores(pca, X, components=[1, 2, 3], **options),
    "biplot": lambda X, **options: plot.biplot(pca, X, **options),
    "embedding": plot.embedding,
    "embeddings": lambda X, **options: plot.embeddings({"PCA": pca}, X=X, **options)[0],
    "overview": lambda X, **options: plot.overview(pca, X, **options).axes[2],
}


@pytest.mark.parametrize("draw", MAPS.values(), ids=MAPS)
@pytest.mark.slow
def test_rows_are_labelled_unasked_only_by_text(draw):
    def rows_named(X, **options):
        return set(shown_labels(draw(X, **options))) - set(IRIS)

    unnamed = FEW.reset_index(drop=True)
    assert rows_named(FEW) == rows_named(FEW.reset_index()) == set(NAMES)
    assert rows_named(FEW, labels=False) == rows_named(unnamed) == rows_named(FLOWERS[::10]) == set()
    assert rows_named(FLOWERS[::10], labels=True) == {str(i) for i in range(0, 150, 10)}
    assert rows_named(unnamed.assign(tag=["odd", *[None] * 14]), labels="tag") == {"odd"}


def test_each_label_belongs_to_its_own_row_in_a_shuffled_series():
    names = pd.Series([name.upper() for name in NAMES], NAMES).sample(frac=1, random_state=0)
    labels = shown_labels(plot.scores(pca, FEW, labels=names))
    close(np.array([labels[name.upper()].xy for name in NAMES]), pca.transform(FEW)[:, :2])


@pytest.mark.parametrize("name", ["scores", "biplot", "embedding", "embeddings", "overview"])
def test_colours_follow_the_index_or_come_from_a_column(name):
    def first_group(ax):
        return np.asarray(ax.collections[0].get_offsets())

    species = pd.Series(SPECIES[::10], NAMES)
    expected = first_group(MAPS[name](FEW, color=SPECIES[::10]))
    close(first_group(MAPS[name](FEW, color=species[::-1])), expected)
    by_name = MAPS[name](FEW.assign(kind=species), color="kind")
    close(first_group(by_name), expected)
    assert by_name.get_legend().get_title().get_text() == "kind"
    with pytest.raises(ValueError, match="index of color"):
        MAPS[name](FEW, color=species.set_axis([*NAMES[1:], "stranger"]))


def test_a_second_table_is_lined_up_by_its_index():
    cells = plot.correlation_heatmap(FEW, FEW[::-1]).images[0].get_array()
    close(np.asarray(cells), FEW.corr().to_numpy())


def test_a_crowded_map_labels_the_furthest_rows_and_says_so():
    Y = np.random.default_rng(0).standard_normal((100_000, 2))
    ax = plot.embedding(Y + 50, labels=True)
    furthest = np.argsort(np.linalg.norm(Y - Y.mean(axis=0), axis=1))[-20:]
    assert set(shown_labels(ax)) == {str(i + 1) for i in furthest}
    assert "20 of 100,000 rows" in remark(ax)


def test_a_row_without_scores_gets_no_label():
    gappy = FEW.copy()
    gappy.iloc[0, 0] = np.nan
    for components in (1, (1, 2)):
        ax = plot.scores(PCA(2, missing="drop").fit(gappy), gappy, components=components)
        assert set(shown_labels(ax)) == set(NAMES[1:]) and "not drawn: 1" in remark(ax)


def test_a_row_without_a_number_to_colour_it_is_still_drawn():
    ax = plot.embedding(IRIS, np.where(SPECIES == "setosa", np.nan, IRIS["petal_length"]))
    ax.figure.canvas.draw()
    dots = ax.collections[0]
    assert np.ma.count(dots.get_offsets()) == 300 and dots.get_facecolors()[:, 3].min() > 0


def test_legends_follow_the_order_of_the_levels():
    column = pd.Series(pd.Categorical(SPECIES, ["virginica", "setosa", "versicolor"], ordered=True))
    assert legend_names(plot.scores(pca, FLOWERS, column)) == ["virginica", "setosa", "versicolor"]
