"""Lay out benchmark results as Markdown tables."""

HEADER = "| Job | minidr | Peer | Ratio | Peak MB (peer) | Quality |\n|---|--:|---|--:|--:|---|"


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def ratio(result):
    return result["peer_seconds"] / result["seconds"]


def row(result):
    has_peer = bool(result["peer"])
    ours, theirs = (
        result[key] and f"{result[key]:,.{int(result[key] < 10)}f}" for key in ("megabytes", "peer_megabytes")
    )
    cells = [
        result["job"],
        duration(result["seconds"]),
        f"{result['peer']}, {duration(result['peer_seconds'])}" if has_peer else "",
        f"{ratio(result):.{1 + (ratio(result) < 1.5)}f}×" if has_peer else "",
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
