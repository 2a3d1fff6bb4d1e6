"""Lay out benchmark results as Markdown tables."""

import re

HEADER = "| Job | minidr | Peer | Ratio | Peak MB (peer) | Quality |\n|---|--:|---|--:|--:|---|"
AGREEMENT = re.compile(r"[^|]*(agree to|differs from R by) (0e\+00|\de-(0[6-9]|1\d)) (?=\|)")


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def ratio(result):
    return result["peer_seconds"] / result["seconds"]


def two_figures(number):
    """A ratio varies by a third between runs, so a third figure would mean nothing."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:.0f}" if rounded >= 10 else f"{rounded:#.2g}"


def row(result):
    has_peer = bool(result["peer"])
    ours, theirs = (
        result[key] and f"{result[key]:,.{int(result[key] < 10)}f}" for key in ("megabytes", "peer_megabytes")
    )
    cells = [
        result["job"],
        duration(result["seconds"]),
        f"{result['peer']}, {duration(result['peer_seconds'])}" if has_peer else "",
        f"{two_figures(ratio(result))}×" if has_peer else "",
        (ours or "") + (f" ({theirs})" if theirs else ""),
        result["quality"],
    ]
    return f"| {' | '.join(cells)} |"


def table(results):
    """The manual keeps only the jobs that have a peer, and does not spell out agreement to five digits or more."""
    return "\n".join(
        [HEADER, *(AGREEMENT.sub(" same ", row(result)) for result in results if result["peer"])]
    )
