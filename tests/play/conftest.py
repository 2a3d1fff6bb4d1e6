"""Each test gets its file's `DEMO`, freshly reset, and must leave it in a state that can be drawn and read."""

from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from mouse import Mouse


class Canvas(FigureCanvasAgg):
    def draw_idle(self):
        """Agg would draw after every event. Once for each test is enough."""


@pytest.fixture(scope="module")
def built(request):
    return request.module.DEMO(Canvas)


@pytest.fixture
def demo(built):
    Mouse(built).push("Reset")
    yield built
    built.canvas.draw()
    assert_legible(built.figure)


@pytest.fixture
def mouse(demo):
    return Mouse(demo)


def assert_legible(figure):
    """No text is cut off by the figure's edge, covers another, or shows a NaN."""
    texts = [*figure.texts, *(text for ax in figure.axes for text in (*ax.texts, ax.title))]
    texts += [label for ax in figure.axes for label in (ax.xaxis.label, ax.yaxis.label)]
    boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in texts if text.get_text()]
    for words, box in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), words
        assert words not in ("nan", "nan%", "inf")
    assert [(a, b) for (a, box), (b, other) in combinations(boxes, 2) if box.overlaps(other)] == []
