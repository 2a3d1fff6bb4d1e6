"""Colours that show on the background that matplotlib's style has set, whether light or dark."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_hex, to_rgb, to_rgba

# Okabe and Ito's colours for colour-blind readers, then three of Paul Tol's. Markers differ too, for print.
BLUE, RED, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#777777"
ON_LIGHT = [BLUE, "#E69F00", GREEN, "#CC79A7", "#56B4E9", RED, "#222222", "#999933", "#882255", "#332288"]
ON_DARK = ["#2E94E0", "#E69F00", GREEN, "#CC79A7", "#8FE0E8", RED, "#EEEEEE", "#999933", "#EE6677", "#9988EE"]
# For groups 11 to 20. Each is as far from those before it, in CIELAB, as a colour that suits both styles can be.
MORE = [
    "#33AA22",
    "#BB22AA",
    "#884422",
    "#EEAA77",
    "#226611",
    "#EE2288",
    "#CC1122",
    "#FF88EE",
    "#88CC77",
    "#666633",
]
MARKERS = "o^sDvP<X>p*"
SIGNED = LinearSegmentedColormap.from_list("signed", ["#8C3A00", RED, "white", BLUE, "#003F63"], 255)


def ink() -> str:
    """The colour of text."""
    return to_hex(matplotlib.rcParams["text.color"])


def is_dark() -> bool:
    """Whether the style writes light on dark."""
    return sum(to_rgb(ink())) > 1.5


def paper() -> str:
    """The colour behind the marks. For transparent axes, the one that the text would suit."""
    background = to_rgba(matplotlib.rcParams["axes.facecolor"])
    if background[3] > 0:
        return to_hex(background)
    return "#000000" if is_dark() else "#ffffff"


def mix(start: Any, end: str, share: float) -> str:
    return to_hex((1 - share) * np.array(to_rgb(start)) + share * np.array(to_rgb(end)))


def shade(strength: float) -> str:
    """A grey, from the paper at 0 to the ink at 1."""
    return mix(paper(), ink(), strength)


def for_text(color: str) -> str:
    """Thin letters need more contrast than the mark that they name."""
    return mix(color, ink(), 0.35)


def group_look(g: int) -> dict[str, Any]:
    colors = (ON_DARK if is_dark() else ON_LIGHT) + MORE
    return {"color": colors[g % len(colors)], "marker": MARKERS[g % len(MARKERS)]}


def number_scale(colors: Any = None) -> Colormap:
    """Through these colours, or else viridis without the end that would fade into the paper. NaN is grey."""
    if colors is None:
        low, high = (0.25, 1.0) if is_dark() else (0.0, 0.85)
        colors = matplotlib.colormaps["viridis"](np.linspace(low, high, 64))
    return LinearSegmentedColormap.from_list("numbers", colors).with_extremes(bad=shade(0.4))
