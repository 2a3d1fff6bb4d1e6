"""Maps with a point for each row."""

import numpy as np

from minidr import plot

from ..helpers import close
from .cases import GROUPS, ODD, SPECIES, pca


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


def test_evenly_used_steps_of_a_scale_give_a_level_histogram():
    scores = np.repeat(np.linspace(1, 6, 26), 3)
    assert plot.embedding(scores[:, None]).patches[0].get_data().values.tolist() == [3] * 26


def test_prorated_scores_leave_no_false_gaps_in_a_histogram():
    scores = np.append(np.repeat(np.arange(17) / 8, 10), [1 / 7, 6 / 7])
    heights = plot.embedding(scores[:, None]).patches[0].get_data().values
    assert heights.tolist() == [10, 11, *[10] * 5, 11, *[10] * 9]
