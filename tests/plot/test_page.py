"""The report's page keeps its figures and tables readable."""

import re

import numpy as np

from minidr import plot
from minidr.report.page import Page

from .cases import pca


def test_a_figure_scrolls_before_its_smallest_labels_shrink_below_nine_pixels():
    page, panel = Page("Title", "Scope", []), plot.loadings(pca)[0]
    page.figure(panel, "Loadings")
    least = int(re.search(r'class="scroll"[^>]*><img [^>]*min-width:(\d+)px', page.html())[1])
    assert round(8 / 72 * least / panel.figure.get_figwidth(), 1) >= 9


def test_a_table_that_is_cut_says_so_and_its_numbers_line_up():
    page = Page("Title", "Scope", [])
    page.table({"name": np.array(["a", "b", "c"]), "its value": np.array([177, 13.25, 1], object)}, most=2)
    cells = re.findall(r'<td style="text-align:(\w+)">(.*?)<', page.html())
    assert cells == [("left", "a"), ("right", "177.000"), ("left", "b"), ("right", "13.250")]
    assert "… 1 more row<" in page.html()
