"""Lay out benchmark results as Markdown tables and as a chart."""

import re

import numpy as np
from matplotlib.figure import Figure

HEADER = "| Job | minidr | Peer | Ratio | Target | Peak MB (peer) | Quality |\n|---|--:|---|--:|--:|--:|---|"


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def ratio(result):
    return result["peer_seconds"] / result["seconds"]


def row(result):
    has_peer, target = bool(result["peer"]), result["target"]
    ours, theirs = (
        result[key] and f"{result[key]:,.{int(result[key] < 10)}f}" for key in ("megabytes", "peer_megabytes")
    )
    cells = [
        result["job"],
        duration(result["seconds"]),
        f"{result['peer']}, {duration(result['peer_seconds'])}" if has_peer else "",
        f"{ratio(result):.{1 + (ratio(result) < 1.5)}f}×" if has_peer else "",
        (f"{target:g}×" + " **missed**" * (ratio(result) < target)) if target and has_peer else "",
        (ours or "") + (f" ({theirs})" if theirs else ""),
        result["quality"],
    ]
    return f"| {' | '.join(cells)} |"


def table(results):
    """Jobs with nothing but a time are set out by input size."""
    if any(result["megabytes"] for result in results):
        return "\n".join([HEADER, *map(row, results)])
    times = {}
    for result in results:
        name, size = result["job"].split(", ", 1)
        times.setdefault(name, []).append(f"{duration(result['seconds'])} for {size}")
    rows = [f"| `{name}` | {' | '.join([*cells, ''][:2])} |" for name, cells in times.items()]
    return "\n".join(["| Job | Small input | Large input |\n|---|--:|--:|", *rows])


def draw_chart(page, path):
    """The jobs that have a target, read from the page's own tables so that the two always agree."""
    jobs, peers, *numbers = zip(
        *re.findall(r"(?m)^\| ([^|]+) \| [^|]+ \| ([\w-]+), [^|]+ \| ([\d.]+)× \| ([\d.]+)×", page)
    )
    (ratios, targets), places = np.array(numbers, float), np.arange(len(jobs))
    ax = Figure(figsize=(10, 1.2 + 0.27 * len(jobs)), layout="constrained").add_subplot()
    ax.barh(places, ratios - 1, left=1, color="#56B4E9", label="measured")
    ax.plot(targets, places, "k|", markersize=14, label="target")
    for place, peer, measured, target in zip(places, peers, ratios, targets):
        ax.text(1.1 * max(measured, 1, target), place, f"{measured:g}× {peer}", va="center", fontsize=8)
    ax.set_yticks(places, [job.split(" (")[0] for job in jobs], fontsize=8)
    ax.set(
        xscale="log",
        xlim=(0.3, 5 * max(ratios)),
        ylim=(len(jobs) - 0.4, -0.6),
        xlabel="the peer's time ÷ minidr's",
    )
    ticks = [0.5, 1, 2, 5, 10, 20, 50, 100]
    ax.set_xticks(ticks, map(str, ticks))
    ax.axvline(1, color="grey", linewidth=0.8)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(loc="upper right", fontsize=8)
    ax.figure.savefig(path, dpi=100)
