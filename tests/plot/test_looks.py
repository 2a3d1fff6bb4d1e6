"""Figures can be read on light and dark backgrounds, and appear once in a notebook."""

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import to_rgb

from minidr import CFA, plot

from ..helpers import load
from .cases import IRIS, ODD, SINGLE, legend_names, pca

styles = pytest.mark.parametrize("style", ["default", "dark_background"])


def contrast(a, b):
    """The ratio that the Web Content Accessibility Guidelines define, from 1 to 21."""
    rgb = np.array([to_rgb(a), to_rgb(b)])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    darker, lighter = np.sort(linear @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


@styles
@pytest.mark.parametrize("name", sorted(set(SINGLE) - {"correlation_heatmap"}))  # whose text is on its cells
@pytest.mark.slow
def test_text_and_lines_stand_out_from_what_is_behind_them(name, style):
    with plt.style.context(style):
        ax = SINGLE[name](None)
    for text in ax.texts:
        backing = text.get_bbox_patch() or ax
        assert contrast(text.get_color(), backing.get_facecolor()) > 4, text
    for line in ax.lines:
        assert contrast(line.get_color(), ax.get_facecolor()) > 1.5


@styles
@pytest.mark.parametrize("color", [np.arange(150) % 10, np.arange(150)], ids=["groups", "numbers"])
def test_every_mark_stands_out(color, style):
    with plt.style.context(style):
        ax = plot.embedding(IRIS, color)
        ax.figure.canvas.draw()
    fills = np.vstack([dots.get_facecolors() for dots in ax.collections])
    assert min(contrast(fill, ax.get_facecolor()) for fill in fills) > 1.4


def test_negative_numbers_have_a_true_minus_sign():
    diagram = plot.path_diagram(CFA("A =~ A2 + A1 + A3 + A4", missing="drop").fit(load("bfi").data))
    for texts in (
        [text.get_text() for text in diagram.texts],
        [text.get_text() for text in plot.correlation_heatmap(IRIS).texts],
        legend_names(plot.embedding(IRIS, np.arange(150) % 3 - 1)),
    ):
        assert "−" in "".join(texts) and "-" not in "".join(texts)


def test_a_figure_that_a_notebook_shows_as_a_value_is_not_left_open_to_show_again(monkeypatch):
    figure = plot.overview(pca, ODD)
    figure._repr_mimebundle_()
    assert plt.get_fignums()  # a window must stay open
    monkeypatch.setattr(matplotlib, "get_backend", lambda: "module://matplotlib_inline.backend_inline")
    figure._repr_mimebundle_()
    assert not plt.get_fignums()
