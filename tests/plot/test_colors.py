"""Colours mean something: a date, a step of a scale, or a group that keeps its colour."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import to_hex, to_rgb
from matplotlib.dates import date2num

from minidr import plot

from ..helpers import close
from .cases import IRIS, ODD, SPECIES, legend_names, pca

DAYS = np.datetime64("2001-01-01") + 30 * np.arange(150)
PALETTE = {"setosa": "#ff0000", "versicolor": "#00ff00", "virginica": "#0000ff"}


def colors(ax):
    return dict(zip(legend_names(ax), (to_hex(key.get_color()) for key in ax.get_legend().legend_handles)))


def dates_of(kind):
    if kind in ("numpy", "text"):
        return DAYS if kind == "numpy" else DAYS.astype(str)
    if kind == "polars":
        return pytest.importorskip("polars").Series(DAYS)
    series = pytest.importorskip("pandas").Series(DAYS)
    return {
        "pandas": series,
        "zone": series.dt.tz_localize("Asia/Tokyo"),
        "period": series.dt.to_period("D"),
    }[kind]


@pytest.mark.parametrize("kind", ["numpy", "text", "pandas", "zone", "period", "polars"])
def test_dates_get_a_colour_bar_of_years(kind):
    ax = plot.embedding(IRIS, dates_of(kind))
    ax.figure.canvas.draw()
    close(np.sort(np.asarray(ax.collections[0].get_array())), date2num(DAYS))
    assert ax.get_legend() is None and "2006" in [t.get_text() for t in ax.figure.axes[1].get_yticklabels()]


def test_a_row_without_a_date_is_still_drawn_and_a_season_is_no_date():
    ax = plot.embedding(IRIS, [None, *DAYS[1:].astype(str)])
    assert np.ma.count(ax.collections[0].get_offsets()) == 300
    assert len(legend_names(plot.embedding(IRIS, [f"20{y:02}-{y + 1:02}" for y in range(15)] * 10))) == 15


@pytest.mark.parametrize(
    "draw",
    [
        lambda **options: plot.scores(pca, ODD, **options),
        lambda **options: plot.scores(pca, ODD, components=1, **options),
        lambda **options: plot.biplot(pca, ODD, **options),
        lambda **options: plot.diagnostics(pca, ODD, **options),
        lambda **options: plot.embeddings({"a": IRIS}, **options)[0],
        lambda **options: plot.pairs(dict(list(IRIS.items())[:2]), ax=plt.subplots(2, 2)[1], **options)[0, 1],
        lambda **options: plot.overview(pca, ODD, **options).axes[2],
    ],
)
def test_every_plot_of_rows_takes_a_palette(draw):
    assert colors(draw(color=SPECIES, palette=PALETTE)) == PALETTE


def test_points_and_ellipses_have_the_colours_of_a_list():
    ax = plot.embedding(IRIS, SPECIES, palette=["red", "lime", "blue", "black"], ellipses=True)
    assert [to_hex(dots.get_facecolor()[0]) for dots in ax.collections] == list(PALETTE.values())
    assert [to_hex(line.get_color()) for line in ax.lines] == list(PALETTE.values())
    scale = plot.embedding(IRIS, np.arange(150), palette=["red", "blue"]).collections[0].cmap
    assert (to_hex(scale(0.0)), to_hex(scale(1.0))) == ("#ff0000", "#0000ff")


@pytest.mark.parametrize("palette", [{"setosa": "red", "versicolor": "blue"}, ["red", "blue"]])
def test_a_palette_needs_a_colour_for_each_group(palette):
    with pytest.raises(ValueError, match="no colour for 'virginica'"):
        plot.embedding(IRIS, SPECIES, palette=palette)


def test_the_name_of_a_colour_map_is_not_read_as_a_list_of_letters():
    with pytest.raises(TypeError, match="a dict"):
        plot.embedding(IRIS, SPECIES, palette="rgb")


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("palette", [None, ["red", "lime", "blue"]])
def test_a_declared_category_keeps_its_colour_when_others_are_absent(ordered, palette):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(IRIS).assign(kind=pd.Categorical(SPECIES, ordered=ordered))
    whole, part = (colors(plot.embedding(rows, "kind", palette=palette)) for rows in (frame, frame[50:]))
    assert part == {name: whole[name] for name in ("versicolor", "virginica")}


@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_ordered_categories_run_from_dark_to_light(style):
    pd, steps = pytest.importorskip("pandas"), ["never", "seldom", "sometimes", "often", "always"]
    for color in (np.arange(150) % 5 + 1, pd.Categorical(steps * 30, steps, ordered=True)):
        with plt.style.context(style):
            shades = np.array([to_rgb(shade) for shade in colors(plot.embedding(IRIS, color)).values()])
        assert np.all(np.diff(shades @ [0.2126, 0.7152, 0.0722]) > 0.08)


@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_twenty_groups_differ_and_are_listed_as_a_person_would_count_them(style):
    sites = [f"site{i}" for i in range(1, 21)]
    with plt.style.context(style):
        ax = plot.embedding(IRIS, np.resize(sites, 150), ellipses=True)
    assert legend_names(ax) == sites
    outlines = [np.array(to_rgb(line.get_color())) for line in ax.lines]
    assert len(outlines) == 20 and min(np.linalg.norm(a - b) for a, b in combinations(outlines, 2)) > 0.1
    assert ax.lines[0].get_linestyle() != ax.lines[10].get_linestyle()
