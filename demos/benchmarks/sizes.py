"""How the ratios change with size. They are read from the page's own tables, so that the two always agree."""

import re
from typing import NamedTuple

from matplotlib.figure import Figure

from .tables import two_figures

SIZE = r"(?P<size>[\d,]+×[\d,]+)"
JOBS = {
    "PCA, standardised": r"PCA, standardised, (?P<size>[\d,]+×50), k = 10",
    "PCA, sparse": rf"PCA, sparse, {SIZE}, k = 10",
    "MCA": rf"MCA, {SIZE}, text",
    "FAMD": rf"FAMD, {SIZE}, pandas",
    "Autoencoder, to equal error": rf"Autoencoder [\d-]+, {SIZE}, (1,000 steps|to the error)[^|]*",
    "t-SNE": rf"t-SNE, {SIZE}",
    "UMAP": rf"UMAP, {SIZE}",
    "Kernel PCA": rf"Kernel PCA, {SIZE}, k = \d+",
    "LDA": rf"LDA, {SIZE}",
    "EFA": rf"EFA, (bfi, )?{SIZE}, ML with oblimin",
}


class Point(NamedTuple):
    size: str
    peer: str
    ratio: float

    def rows(self):
        return int(self.size.partition("×")[0].replace(",", ""))


def read(page):
    """Each method's points, fewest rows first."""
    series = {}
    for method, job in JOBS.items():
        found = re.finditer(rf"(?m)^\| {job} \| [^|]+ \| (?P<peer>[\w-]+), [^|]+ \| (?P<ratio>[\d.]+)×", page)
        points = [Point(row["size"], row["peer"], float(row["ratio"])) for row in found]
        series[method] = sorted(points, key=Point.rows)
    return series


def table(series):
    lines = ["| Method | Times as fast as | Small | Medium | Large |", "|---|---|--:|--:|--:|"]
    for method, points in series.items():
        peers = " or ".join(dict.fromkeys(point.peer for point in points))
        small, *between, large = (f"**{two_figures(point.ratio)}** at {point.size}" for point in points)
        medium = between[len(between) // 2] if between else ""
        lines.append(f"| {method} | {peers} | {small} | {medium} | {large} |")
    return "\n".join(lines)


def draw_chart(series, path):
    """The methods that were timed at three sizes or more."""
    ax = Figure(figsize=(8, 4.2), layout="constrained").add_subplot()
    drawn = {method: points for method, points in series.items() if len(points) > 2}
    for (method, points), marker in zip(drawn.items(), "osD^vP*X"):
        rows, ratios = [point.rows() for point in points], [point.ratio for point in points]
        ax.plot(rows, ratios, marker=marker, label=method)
    ax.set(xscale="log", yscale="log", xlabel="rows", ylabel="the peer's time ÷ minidr's")
    ticks = [1, 2, 5, 10, 20]
    ax.set_yticks(ticks, map(str, ticks))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.axhline(1, color="grey", linewidth=0.8)
    ax.spines[["top", "right"]].set_visible(False)
    ax.figure.legend(loc="outside right upper", frameon=False)
    ax.figure.savefig(path, dpi=100)
