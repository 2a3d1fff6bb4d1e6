"""Lines along ordered columns and rows."""

import numpy as np
import pytest
from matplotlib.dates import date2num

from minidr import FAMD, MCA, PCA, Autoencoder, plot

from ..helpers import close, load, matrix
from .cases import IRIS, SPECIES, legend_names

rng = np.random.default_rng(0)
MONTHS = np.arange(1.0, 31) ** 1.5
DAYS = np.datetime64("2020-01-01") + np.arange(80) * 30
CURVES = rng.standard_normal((80, 3)) * [5, 1, 0.2] @ np.cos(np.outer([0, 1, 2], np.linspace(0, np.pi, 30)))
pca = PCA(3).fit(CURVES)


def test_loading_curves_are_the_eigenvectors_along_x():
    ax = plot.loading_curves(pca, {"months": MONTHS})
    eigenvectors = np.linalg.eigh(np.cov(CURVES.T))[1].T[::-1]
    for line, v in zip(ax.lines[:3], eigenvectors):
        close(line.get_xdata(), MONTHS)
        close(abs(line.get_ydata() @ v), 1)
    assert ax.get_xlabel() == "months" and [name[:3] for name in legend_names(ax)] == ["PC1", "PC2", "PC3"]


def test_without_x_the_columns_are_named():
    ax = plot.loading_curves(PCA(2).fit(IRIS))
    assert [tick.get_text() for tick in ax.get_xticklabels()] == list(IRIS)


@pytest.mark.parametrize("days", [DAYS, DAYS.astype(str), DAYS.tolist()], ids=["numpy", "text", "date"])
def test_score_curves_follow_the_dates_whatever_the_order_of_the_rows(days):
    order = rng.permutation(80)
    panels = plot.score_curves(pca, CURVES[order], [days[i] for i in order])
    for panel, y in zip(panels, pca.transform(CURVES).T, strict=True):
        close(panel.lines[0].get_xydata(), np.column_stack([date2num(DAYS), y]))
    panels[0].figure.canvas.draw()
    assert "2022" in [tick.get_text() for tick in panels[-1].get_xticklabels()]


def test_score_curves_use_a_column_or_else_the_index_or_else_the_row_number():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(CURVES).add_prefix("x")
    model = PCA(2).fit(frame)
    for X, x, expected in (
        (frame.assign(year=np.arange(1900, 1980)), "year", np.arange(1900, 1980)),
        (frame.set_axis(DAYS), None, date2num(DAYS)),
        (frame.set_index([DAYS, DAYS]), None, np.arange(1, 81)),
        (CURVES, None, np.arange(1, 81)),
    ):
        close(plot.score_curves(model, X, x, components=1)[0].lines[0].get_xydata()[:, 0], expected)


def test_a_reconstruction_is_the_row_of_the_truncated_svd():
    U, s, Vt = np.linalg.svd(CURVES - CURVES.mean(axis=0))
    expected = CURVES.mean(axis=0) + U[:, :2] * s[:2] @ Vt[:2]
    panels = plot.reconstructions(PCA(2).fit(CURVES), CURVES, [5, -1], MONTHS)
    for panel, i in zip(panels, [5, 79], strict=True):
        close(np.array([line.get_ydata() for line in panel.lines]), [CURVES[i], expected[i]])


@pytest.mark.parametrize("model", [Autoencoder(epochs=2), FAMD()])
def test_a_mixed_row_is_rebuilt_along_its_numeric_columns(model):
    table = {"species": SPECIES} | IRIS
    [panel] = plot.reconstructions(model.fit(table), table, 60)
    close(panel.lines[0].get_ydata(), matrix(IRIS)[60])
    close(panel.lines[1].get_ydata(), model.inverse_transform(model.transform(table))[60, 1:].astype(float))


def test_an_array_may_hold_columns_that_are_not_rebuilt():
    [panel] = plot.reconstructions(PCA(2, supplementary=[0]).fit(IRIS), matrix(IRIS), 3)
    close(panel.lines[0].get_ydata(), matrix(IRIS)[3, 1:])


def test_rows_may_be_chosen_by_name():
    frame = pytest.importorskip("pandas").DataFrame(CURVES, DAYS)
    [panel] = plot.reconstructions(pca, frame, "2020-01-31")
    close(panel.lines[0].get_ydata(), CURVES[1])
    assert "2020-01-31" in panel.get_title()


def test_the_overview_has_curves_only_if_neighbouring_columns_are_alike():
    def has_curves(X):
        return any("unit length" in ax.get_ylabel() for ax in plot.overview(PCA(2).fit(X), X).axes)

    assert has_curves(CURVES)
    both = plot.overview(PCA(2, supplementary=[0]).fit(CURVES), CURVES)
    assert "Correlation circle" in [ax.get_title() for ax in both.axes]  # for the supplementary column
    assert not has_curves(CURVES[:, rng.permutation(30)]) and not has_curves(rng.standard_normal((50, 8)))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.loading_curves(pca, [1, 2]), "each of the 30 columns"),
        (lambda: plot.score_curves(pca, CURVES, DAYS[:9]), "each of the 80 rows"),
        (lambda: plot.reconstructions(pca, CURVES, [80]), "from 0 to 79"),
        (lambda: plot.reconstructions(pca, CURVES, "nobody"), "from 0 to 79"),
        (lambda: plot.reconstructions(pca, CURVES, [1.0]), "from 0 to 79"),
        (lambda: plot.reconstructions(pca, CURVES, range(13)), "1 to 12"),
        (lambda: plot.reconstructions(MCA().fit(load("tea").data), load("tea").data, 0), "numeric columns"),
    ],
)
def test_curves_that_cannot_be_drawn_say_why(draw, message):
    with pytest.raises((ValueError, TypeError), match=message):
        draw()
