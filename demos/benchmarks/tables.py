"""Lay out benchmark results as Markdown tables and as a chart."""

import numpy as np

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


def draw_chart(results, path):
    from matplotlib.figure import Figure

    shown = [result for result in results if result["target"] and result["peer"]]
    places, ratios = np.arange(len(shown)), [ratio(result) for result in shown]
    ax = Figure(figsize=(10, 1.2 + 0.27 * len(shown)), layout="constrained").add_subplot()
    ax.barh(
        places,
        np.subtract(ratios, 1),
        left=1,
        color=["#0072B2" if r >= 1 else "#D55E00" for r in ratios],
        label="measured",
    )
    ax.plot([result["target"] for result in shown], places, "k|", markersize=14, label="target")
    for place, result, r in zip(places, shown, ratios):
        ax.text(
            1.1 * max(r, 1, result["target"]), place, f"{r:.1f}× {result['peer']}", va="center", fontsize=8
        )
    ax.set_yticks(places, [result["job"].split(" (")[0] for result in shown], fontsize=8)
    ax.set(
        xscale="log",
        xlim=(0.3, 5 * max(ratios)),
        ylim=(len(shown) - 0.4, -0.6),
        xlabel="the peer's time ÷ minidr's",
    )
    ax.set_xticks([0.5, 1, 2, 5, 10, 20, 50, 100], ["0.5", "1", "2", "5", "10", "20", "50", "100"])
    ax.axvline(1, color="grey", linewidth=0.8)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(loc="upper right", fontsize=8)
    ax.figure.savefig(path, dpi=100)
