"""Run the benchmarks. Close other programs first."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from . import sizes, tables
from .harness import run_group

GROUPS = ["linear", "analysis", "networks", "maps", "factors", "interfaces", "commands", "scale"]
DOCS = Path(__file__).parents[2] / "docs"


def with_table(page, name, table):
    before, start, rest = page.partition(f"<!-- {name} -->\n")
    return before + start + table + rest[rest.index("\n<!-- end -->") :]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)"
    )
    parser.add_argument("--match", default="", help="time only the jobs whose names match this pattern")
    parser.add_argument(
        "--write", action="store_true", help="rewrite these groups' tables in docs/performance.md"
    )
    args = parser.parse_args()
    if set(args.groups) - set(GROUPS) or (args.write and args.match):
        parser.error(f"choose groups from {', '.join(GROUPS)}, and use --write only for whole groups")
    results = {}
    # Each in a new process, so that no library's threads disturb the next.
    for group in args.groups or GROUPS:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            results[group] = process.submit(run_group, group, args.match).result()
    if args.write:
        page = (DOCS / "performance.md").read_text("utf-8")
        for group, rows in results.items():
            if any(row["peer"] for row in rows):
                page = with_table(page, group, tables.table(rows))
        series = sizes.read(page)
        page = with_table(page, "sizes", sizes.table(series))
        (DOCS / "performance.md").write_text(page, "utf-8")
        sizes.draw_chart(series, DOCS / "images" / "speed.png")


if __name__ == "__main__":
    main()
