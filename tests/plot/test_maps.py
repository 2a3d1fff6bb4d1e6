"""Maps of columns and categories."""

from itertools import combinations

import pytest
from matplotlib.text import Annotation

from minidr import MCA, plot

from ..helpers import load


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
