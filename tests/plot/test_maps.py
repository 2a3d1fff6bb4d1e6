"""Maps of columns and categories."""

import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import to_hex

from minidr import CA, FAMD, MCA, PCA, bootstrap, plot

from ..helpers import load, matrix
from .cases import IRIS, ODD, legend_names, pca, remark, shown_labels

TEA, EXTRA = load("tea"), ["sex", "occupation", "age_group"]
mca = MCA(supplementary=EXTRA).fit(TEA.data | {name: TEA.labels[name] for name in EXTRA})


def test_there_is_room_for_every_category_of_the_tea_survey():
    ax = plot.category_map(mca, top=100)
    assert len(shown_labels(ax)) == 59 and remark(ax) == ""


@pytest.mark.slow
@pytest.mark.parametrize("size", [(10, 8.5), (7, 6), (4, 4)])
def test_a_crowded_map_labels_the_furthest_categories_and_says_so(size):
    ax = plot.category_map(mca)
    ax.figure.set_size_inches(size)
    labels = shown_labels(ax)
    assert "where: tea shop" in labels and f"{len(labels)} of 59 categories" in remark(ax)


def test_supplementary_categories_in_the_crowded_middle_go_unnamed():
    model = MCA(supplementary=list(TEA.labels)).fit(TEA.data | TEA.labels)
    ax = plot.category_map(model)
    assert min(np.linalg.norm(text.xy) for text in shown_labels(ax).values()) > 0.25
    assert legend_names(ax) == ["active", "supplementary"]


def test_many_rows_do_not_crowd_out_the_names_of_the_columns():
    assert set(IRIS) <= set(shown_labels(plot.category_map(CA().fit(IRIS))))


def test_each_category_says_which_question_it_answers_and_has_its_colour():
    ax = plot.category_map(MCA().fit(TEA.data), top=100)
    labels = shown_labels(ax)
    questions = [question.replace("_", " ") for question in TEA.data]
    assert all(any(question in label for question in questions) for label in labels)
    assert legend_names(ax) == list(TEA.data)
    assert labels["form: tea bag"].get_color() == labels["form: unpackaged"].get_color()
    assert labels["form: tea bag"].get_color() != labels["where: tea shop"].get_color()


def test_a_biplots_labels_leave_its_points_in_sight():
    tests = load("holzinger_swineford").data
    model = PCA(2, scale="standard").fit(tests)
    ax = plot.biplot(model, tests)
    boxes = [text.get_window_extent() for text in shown_labels(ax).values()]
    points = ax.transData.transform(ax.collections[0].get_offsets())
    assert len(boxes) == 24 and sum(box.count_contains(points) for box in boxes) <= 0.01 * len(points)


@pytest.mark.slow
@pytest.mark.parametrize(
    "draw",
    [
        lambda: plot.scores(pca, ODD, components=(1, 3)),
        lambda: plot.embedding(matrix(IRIS) * [2, 1.5, 1, 1]),
        lambda: plot.embedding(IRIS, ax=plt.subplots(1, 2, sharex=True, sharey=True)[1][0]),
        lambda: plot.embeddings({"a": pca, "b": IRIS}, X=ODD)[1],
        lambda: plot.overview(pca, ODD).axes[2],
        lambda: plot.biplot(pca, ODD),
        lambda: plot.correlation_circle(pca),
        lambda: plot.category_map(CA().fit(matrix(IRIS)[::20])),
    ],
)
def test_a_unit_is_as_long_across_as_up(draw):
    ax = draw()
    ax.figure.canvas.draw()
    across, up = np.diff(ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up, rel=0.01)


def test_a_unit_is_as_long_on_each_of_three_axes():
    ax = plot.scores(pca, ODD, components=(1, 2, 3))
    ax.figure.canvas.draw()
    units = ax.get_box_aspect() / np.ptp([ax.get_xlim(), ax.get_ylim(), ax.get_zlim()], axis=1)
    assert units == pytest.approx(units[0])


def joined(model, **options):
    """Each line's categories in order, and its colour, by column. The two lines through the origin are last."""
    ax = plot.category_map(model, **options)
    places = map(tuple, model.category_coordinates_)
    category_at = dict(zip(places, model.categories_))
    lines = {}
    for line in (line for line in ax.lines[:-2] if line.get_linestyle() == "-"):
        columns, levels = zip(*(category_at[tuple(point)] for point in line.get_xydata()))
        [column] = set(columns)
        lines[column] = list(levels)
        key = ax.get_legend().legend_handles[legend_names(ax).index(column)]
        assert to_hex(line.get_color()) == to_hex(key.get_color())
    return lines


def test_a_line_joins_the_ratings_of_each_item_but_not_its_missing_answers():
    items = {name: load("bfi").data[name] for name in ("A1", "A2")}
    model = MCA(missing="category").fit(items | {"two numbers": load("bfi").data["A3"] // 4})
    assert ("A1", None) in model.categories_
    assert joined(model) == {"A1": [1, 2, 3, 4, 5, 6], "A2": [1, 2, 3, 4, 5, 6]}


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
@pytest.mark.parametrize("method", [MCA, FAMD])
def test_a_line_joins_words_only_in_a_declared_order(method, library):
    pd, other = pytest.importorskip("pandas"), pytest.importorskip(library)
    order = ["tea shop", "chain store+tea shop", "chain store"]
    where = pd.Categorical(TEA.data["where"], order, ordered=True)
    if library == "polars":
        where = other.Series(list(where), dtype=other.Enum(order))
    elif library == "pyarrow":
        where = other.array(where)
    assert joined(method().fit({"form": TEA.data["form"], "where": where})) == {"where": order}


SURVEY = MCA(missing="drop").fit({name: x[:400] for name, x in list(load("bfi").data.items())[:8]})


def test_a_long_survey_is_coloured_by_answer_and_says_why_it_has_no_lines():
    ax = plot.category_map(SURVEY)
    assert legend_names(ax) == list("123456") and "8 ordered columns" in ax.get_title()
    assert not [line for line in ax.lines[:-2] if line.get_linestyle() == "-"]
    colors = {(name[-1], text.get_color()) for name, text in shown_labels(ax).items()}
    assert len(colors) == len(dict(colors)) > 1


def test_chosen_questions_are_drawn_alone_with_their_lines_and_ellipses():
    assert joined(SURVEY, columns=["A2", "C1"]) == {name: [1, 2, 3, 4, 5, 6] for name in ("A2", "C1")}
    model = MCA().fit(TEA.data)
    ax = plot.category_map(model, columns="where", intervals=bootstrap(model, TEA.data, n_draws=5))
    assert len(ax.patches) == 3 and set(shown_labels(ax)) == {f"where: {x}" for x in TEA.data["where"]}
    assert legend_names(plot.category_map(mca, columns=["form", "sex"])) == ["form", "sex (suppl.)"]
    with pytest.raises(ValueError, match="columns must name"):
        plot.category_map(SURVEY, columns=["A2", "a3"])


@pytest.mark.parametrize("components", [(1, 2), (1, 2, 3)])
def test_a_sliver_is_stretched_and_its_axis_says_so(components):
    ax = plot.embedding(matrix(IRIS) * [30, 1, 1, 1], components=components)
    ax.figure.canvas.draw()
    assert np.ptp(ax.get_ylim()) < 1.3 * np.ptp(IRIS["sepal_width"])
    assert "stretched" in ax.get_ylabel() and "stretched" not in ax.get_xlabel()
